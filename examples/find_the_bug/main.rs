//! A character controller passes its tests, which take every declared transition, and still has a
//! bug. The explorer finds the steps to it, and then passes the corrected controller.

mod controller;
#[cfg(test)]
mod tests;

use controller::{Body, Dash, Event, FRAME, FixedDash, Move, Moves};
use fsm_core::prelude::*;
use fsm_tools::Explorer;

fn explorer<D: FsmState<Move> + Clone + Default>() -> Explorer<'static, Move, Moves<D>, Body> {
    let setup = || (FsmManager::from_set(Moves::default()), Body::default());
    // The states keep no data, so the body is the whole fingerprint.
    Explorer::new(setup, |_, body| body.clone())
        .by_cloning()
        // No hook compares the time in a state with anything longer.
        .time_limit(Dash::LENGTH)
        // What can happen.
        .tick(FRAME)
        .message(Event::JumpPressed)
        .message(Event::DashPressed)
        .message(Event::Hit)
        .message(Event::Landed)
        .message(Event::TouchedLedge)
        // What must hold.
        .invariant("only a dash is invulnerable", |fsm, body| {
            !body.invulnerable || fsm.is_in(Move::Dash)
        })
        .always_reachable(Move::Ground)
}

fn main() {
    let report = explorer::<Dash>().run();
    println!("The controller as first written\n\n{report}");
    for counterexample in report.counterexamples() {
        println!("\nWhat it did:\n{}", counterexample.timeline());
    }

    let report = explorer::<FixedDash>().run();
    println!("\nThe controller that cleans up in `on_exit`\n\n{report}");
    report.assert_clean();
}
