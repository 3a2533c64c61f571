//! States made of closures, on a fixed clock: a traffic light that keeps exact time however uneven
//! the frames are, because an accumulator turns them into calls of `fixed_update`.

use fsm_core::prelude::*;
use std::time::Duration;

const STEP: Duration = Duration::from_millis(100);

#[derive(Default)]
struct Junction {
    clock: Duration,
    log: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Junction, clock = fixed)]
enum Light {
    Red,
    Green,
    Amber,
}

struct TrafficLight {
    fsm: FsmManager<Light>,
    junction: Junction,
    /// Frame time that does not yet add up to a step.
    unspent: Duration,
}

impl TrafficLight {
    fn new() -> Result<Self, FsmError<Light>> {
        let mut fsm = FsmManager::new();
        for (light, seconds, next) in [
            (Light::Red, 3, Light::Green),
            (Light::Green, 4, Light::Amber),
            (Light::Amber, 1, Light::Red),
        ] {
            let state = FnState::<Light>::new()
                .enter(move |junction, _| {
                    junction.log.push(format!("{:4.1}s {light:?}", junction.clock.as_secs_f32()));
                })
                .fixed_update(move |_, fsm| {
                    if fsm.time_in_state() >= Duration::from_secs(seconds) {
                        fsm.set_current_state(next);
                    }
                });
            fsm.add_state(light, state)?;
        }

        let mut junction = Junction::default();
        fsm.start(&mut junction)?;
        Ok(Self { fsm, junction, unspent: Duration::ZERO })
    }

    fn frame(&mut self, dt: Duration) -> Result<(), FsmError<Light>> {
        self.unspent += dt;
        while let Some(rest) = self.unspent.checked_sub(STEP) {
            self.unspent = rest;
            self.junction.clock += STEP;
            self.fsm.fixed_update(&mut self.junction, STEP)?;
        }
        Ok(())
    }
}

fn main() -> Result<(), FsmError<Light>> {
    let mut light = TrafficLight::new()?;
    for millis in [16, 17, 250, 33, 684].repeat(16) {
        light.frame(Duration::from_millis(millis))?;
    }
    println!("{}", light.junction.log.join("\n"));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lights_change_at_the_same_times_at_any_frame_rate() -> Result<(), FsmError<Light>> {
        // Each is eleven seconds in all.
        for frames in [[8].repeat(1375), [16, 17, 250, 33, 684].repeat(11), vec![11_000]] {
            let mut light = TrafficLight::new()?;
            for millis in frames {
                light.frame(Duration::from_millis(millis))?;
            }
            let expected = [" 0.0s Red", " 3.0s Green", " 7.0s Amber", " 8.0s Red", "11.0s Green"];
            assert_eq!(light.junction.log, expected);
        }
        Ok(())
    }

    #[test]
    fn less_than_a_step_waits_for_the_next_frame() -> Result<(), FsmError<Light>> {
        let mut light = TrafficLight::new()?;
        light.frame(Duration::from_millis(2999))?;
        assert_eq!(
            (light.fsm.current_state(), light.fsm.time_in_state()),
            (Some(Light::Red), 29 * STEP)
        );
        light.frame(Duration::from_millis(1))?;
        assert_eq!(light.fsm.current_state(), Some(Light::Green));
        Ok(())
    }
}
