//! The pieces that guard.toml is made of.

use fsm_brain::{BrainTypes, Registry};

pub struct Guard {
    pub hour: f32,
    keys: u8,
    /// Metres to the gate.
    distance: f32,
    rng: fastrand::Rng,
}

#[derive(Clone, Copy, Debug)]
pub enum Alarm {
    Noise,
    Pickpocket,
}

impl BrainTypes for Guard {
    type Context<'a> = Guard;
    type Message = Alarm;
}

impl Guard {
    pub fn new(rng: fastrand::Rng) -> Self {
        Self { hour: 0.0, keys: 1, distance: 0.0, rng }
    }
}

pub fn registry() -> Registry<Guard> {
    let mut registry = Registry::<Guard>::new();
    registry
        .action("lose_key", |guard, _| guard.keys = guard.keys.saturating_sub(1))
        .action("set_out", |guard, _| guard.distance = 3.0 + 4.0 * guard.rng.f32())
        .action("walk", |guard, fsm| guard.distance -= 3.0 * fsm.dt().as_secs_f32())
        .message("noise", |alarm| matches!(alarm, Alarm::Noise))
        .message("pickpocket", |alarm| matches!(alarm, Alarm::Pickpocket))
        .value("hour", |guard| guard.hour)
        .value("keys", |guard| f32::from(guard.keys))
        .value("distance", |guard| guard.distance)
        .random(|guard| guard.rng.f32());
    registry
}
