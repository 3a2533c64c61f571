//! The machines that the tests share.

use fsm_brain::{Brain, BrainTypes, Registry};
use fsm_core::{chart::Chart, prelude::*};
use fsm_tools::Coverage;
use std::time::Duration;

pub const SECOND: Duration = Duration::from_secs(1);

/// Has a rule of each kind but `done`, and leaves `Chase` by code. The context is its health.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = u8, message = &'static str, state = (), when(is_dead => Dead))]
pub enum Guard {
    #[fsm(history, on("hit" => Stunned))]
    Duty,
    #[fsm(parent = Duty, on("noise" => Chase))]
    Patrol,
    #[fsm(parent = Duty, state = Chase)]
    Chase,
    #[fsm(after(2 * SECOND => Duty))]
    Stunned,
    Dead,
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "a condition borrows the context")]
fn is_dead(health: &u8) -> bool {
    *health == 0
}

struct Chase;

impl FsmState<Guard> for Chase {
    fn on_update(&mut self, _: &mut u8, fsm: &mut FsmControl<Guard>) {
        fsm.set_current_state(Guard::Patrol);
    }

    fn can_exit(&self, _: &u8, _: &FsmControl<Guard>) -> bool {
        false
    }
}

/// Two chases and a blow.
pub fn guard_coverage() -> Coverage<Guard> {
    let mut coverage = Coverage::new(&Chart::new());
    let fsm = FsmManager::<Guard>::new().with_observer(&mut coverage);
    let mut test = fsm_core::testing::FsmTest::new(fsm, 1);
    test.start().send("noise").tick().send("noise").tick().send("hit");
    coverage
}

/// A brain's context is a flag, and its messages are text.
pub struct Flag;

impl BrainTypes for Flag {
    type Context<'a> = bool;
    type Message = String;
}

pub fn brain(file: &str, text: &str) -> Brain<Flag> {
    let mut registry = Registry::<Flag>::new();
    registry.decision("flag", |flag| *flag);
    registry.message_with("says", |word: &String, message| word == message);
    Brain::parse(&registry, file, text).unwrap_or_else(|error| panic!("{error}"))
}

pub fn rat() -> Brain<Flag> {
    let text = r#"
        version = 1

        [[state]]
        name = "sniffs about for something to eat"
        transitions = [{ on = { says = "boo" }, to = "flees" }]

        [[state]]
        name = "flees"
        transitions = [
            { when = "flag", to = "caught" },
            { after = "1s", to = "sniffs about for something to eat" },
        ]

        [[state]]
        name = "caught"
    "#;
    brain("rat.toml", text)
}
