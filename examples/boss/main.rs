//! Nesting, history and sequences: a boss with two phases, each a cycle of attack patterns. `done`
//! chains the patterns and the phases. A heavy hit staggers the boss, and deep history then takes
//! it back to the start of the attack that was interrupted.

#[cfg(test)]
mod tests;

use fsm_core::prelude::*;
use std::time::Duration;

const TICK: Duration = Duration::from_millis(100);

struct Boss {
    health: u32,
    clock: Duration,
    log: Vec<String>,
}

impl Boss {
    fn new(health: u32) -> Self {
        Self { health, clock: Duration::ZERO, log: Vec::new() }
    }

    fn note(&mut self, line: &str) {
        self.log.push(format!("{:4.1}s {line}", self.clock.as_secs_f32()));
    }
}

struct Hit {
    damage: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Boss, message = Hit)]
#[rustfmt::skip]
enum Act {
    #[fsm(history = deep, on(Hit { damage } if *damage >= 20 => Staggered))]
    Fighting,
        #[fsm(parent = Fighting, state = phase_until(50), done = Enraged)]
        Armoured,
            #[fsm(parent = Armoured, done = Stomp)]
            Swordplay,
                #[fsm(parent = Swordplay, state = attack("slashes", 4).go_to(Act::Thrust))]
                Slash,
                #[fsm(parent = Swordplay, state = attack("thrusts", 6).finish())]
                Thrust,
            #[fsm(parent = Armoured, state = attack("stomps", 10).go_to(Act::Swordplay))]
            Stomp,
        #[fsm(parent = Fighting, state = phase_until(0), done = Defeated)]
        Enraged,
            #[fsm(parent = Enraged, state = says("roars"), after(5 * TICK => Fire))]
            Roar,
            #[fsm(parent = Enraged, done = Charge)]
            Fire,
                #[fsm(parent = Fire, state = attack("breathes fire", 5).go_to(Act::Volley))]
                Breath,
                #[fsm(parent = Fire, state = volley())]
                Volley,
            #[fsm(parent = Enraged, state = attack("charges", 8).go_to(Act::Fire))]
            Charge,
    #[fsm(state = says("staggers"), after(10 * TICK => Fighting))]
    Staggered,
    #[fsm(state = says("falls"))]
    Defeated,
}

/// A parent runs before its children, so a phase can end in the middle of any of its attacks.
fn phase_until(health: u32) -> FnState<Act> {
    FnState::<Act>::new().update(move |boss, fsm| {
        if boss.health <= health {
            fsm.finish();
        }
    })
}

/// Winds up, strikes, and recovers for two ticks.
fn attack(name: &'static str, wind_up_ticks: u32) -> Sequence<Act> {
    Sequence::<Act>::new()
        .wait(wind_up_ticks * TICK)
        .run(move |boss, _| boss.note(name))
        .wait(2 * TICK)
}

fn volley() -> Sequence<Act> {
    let throw = |steps: Sequence<Act>, _| {
        steps.wait(2 * TICK).run(|boss, _| boss.note("throws a fireball"))
    };
    (0..3).fold(Sequence::new(), throw).finish()
}

fn says(line: &'static str) -> FnState<Act> {
    FnState::<Act>::new().enter(move |boss, _| boss.note(line))
}

/// The tick and the damage of each hit that the player lands.
const HITS: [(u32, u32); 5] = [(3, 10), (9, 25), (42, 15), (58, 35), (86, 15)];

fn fight() -> Result<Boss, FsmError<Act>> {
    let (mut fsm, mut boss) = (FsmManager::<Act>::new(), Boss::new(100));
    fsm.start(&mut boss)?;
    for tick in 1..=120 {
        boss.clock += TICK;
        fsm.update(&mut boss, TICK)?;
        if let Some(&(_, damage)) = HITS.iter().find(|&&(at, _)| at == tick) {
            boss.health = boss.health.saturating_sub(damage);
            let path: Vec<_> = fsm.active_states().map(|act| fsm.chart().name(act)).collect();
            boss.note(&format!("is hit down to {} in {}", boss.health, path.join(" > ")));
            fsm.send(&mut boss, Hit { damage })?;
        }
    }
    Ok(boss)
}

fn main() -> Result<(), FsmError<Act>> {
    println!("{}", fight()?.log.join("\n"));
    Ok(())
}
