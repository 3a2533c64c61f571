//! Layers: a platformer hero whose form changes independently of how it moves, so no form needs a
//! walking state of its own. One button enters the ability of whichever form is active. The chart
//! is in `hero.rs`.

mod hero;
#[cfg(test)]
mod tests;

use fsm_core::prelude::*;
use hero::{Body, Hero, Input};
use std::time::Duration;

const TICK: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug)]
enum Cue {
    Send(Input),
    Steer(bool),
    InAir(bool),
    Ticks(u32),
}

#[rustfmt::skip]
const SCRIPT: &[Cue] = {
    use Cue::{InAir, Send, Steer, Ticks};
    use Input::{Ability, Cancel, Killed, Snatch};
    &[
        // A dash, which a new form does not interrupt.
        Steer(true), Ticks(1), Send(Ability), Ticks(1), Send(Snatch(Hero::Wing)), Ticks(2),
        // Off a ledge, the same button is an air dash.
        InAir(true), Ticks(1), Send(Ability), Ticks(3), InAir(false), Ticks(1),
        // The cloak has its own idle and move.
        Send(Snatch(Hero::Invisibility)), Send(Ability), Ticks(1), Send(Cancel),
        // Death, with two timers running and an ability queued.
        Send(Snatch(Hero::Wing)), Send(Ability), Send(Ability), Send(Killed), Ticks(50),
    ]
};

/// Each cue, and the active leaves after it.
fn play(script: &[Cue]) -> Result<Vec<String>, FsmError<Hero>> {
    let (mut fsm, mut body, mut log) = (hero::machine()?, Body::default(), Vec::new());
    fsm.start(&mut body)?;
    for &cue in script {
        match cue {
            Cue::Send(input) => _ = fsm.send(&mut body, input)?,
            Cue::Steer(is_steering) => body.is_steering = is_steering,
            Cue::InAir(is_in_air) => body.is_in_air = is_in_air,
            Cue::Ticks(count) => (0..count).try_for_each(|_| fsm.update(&mut body, TICK))?,
        }
        let leaves = fsm.active_states().filter(|&state| fsm.current_in(state) == Some(state));
        let hidden = if body.is_hidden { " hidden" } else { "" };
        log.push(format!("{:27}{:?}{hidden}", format!("{cue:?}"), leaves.collect::<Vec<_>>()));
    }
    Ok(log)
}

fn main() -> Result<(), FsmError<Hero>> {
    println!("{}", play(SCRIPT)?.join("\n"));
    Ok(())
}
