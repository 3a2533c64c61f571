//! Nesting, history, sequences, a script and a sub-machine: a boss with three phases. `done` chains
//! the patterns and the phases. A heavy hit staggers the boss, and deep history then takes it back
//! to the start of the attack that was interrupted. In the last phase a script summons minions,
//! who share the boss's combat machine. The boss's own machine is in `boss.rs`.

mod boss;
mod combat;
mod minion;
#[cfg(test)]
mod tests;

use boss::{Act, Boss};
use combat::Hit;
use fsm_core::prelude::*;
use std::error::Error;
use std::time::Duration;

const TICK: Duration = Duration::from_millis(100);

/// The tick and the damage of each hit that the player lands on the boss.
const HITS: [(u32, u32); 7] =
    [(3, 10), (9, 25), (42, 15), (58, 35), (86, 15), (104, 30), (124, 15)];
/// The ticks at which the player hits the first minion.
const MINION_HITS: [u32; 2] = [93, 107];

fn fight() -> Result<Vec<String>, Box<dyn Error>> {
    let (mut fsm, mut boss) = (FsmManager::<Act>::new(), Boss::new(130));
    let mut story = Vec::new();
    fsm.start(&mut boss)?;
    for tick in 1..=125 {
        for minion in &mut boss.minions {
            minion.fsm.update(&mut minion.fighter, TICK)?;
        }
        fsm.update(&mut boss, TICK)?;

        if let Some(&(_, damage)) = HITS.iter().find(|&&(at, _)| at == tick) {
            hit_boss(&mut fsm, &mut boss, damage)?;
        }
        if let Some(minion) = boss.minions.first_mut().filter(|_| MINION_HITS.contains(&tick)) {
            minion.fighter.note("is hit");
            minion.fsm.send(&mut minion.fighter, Hit { damage: 1 })?;
        }

        let minions = boss.minions.iter_mut().map(|minion| &mut minion.fighter);
        let deeds = minions.chain([&mut boss.fighter]).flat_map(|it| it.deeds.drain(..));
        story.extend(deeds.map(|deed| format!("{:4.1}s {deed}", (tick * TICK).as_secs_f32())));
    }
    Ok(story)
}

fn hit_boss(fsm: &mut FsmManager<Act>, boss: &mut Boss, damage: u32) -> Result<(), FsmError<Act>> {
    boss.health = boss.health.saturating_sub(damage);
    let path: Vec<_> = fsm.active_states().map(|act| fsm.chart().name(act)).collect();
    boss.fighter.note(&format!("is hit down to {} in {}", boss.health, path.join(" > ")));
    fsm.send(boss, Hit { damage })?;
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", fight()?.join("\n"));
    Ok(())
}
