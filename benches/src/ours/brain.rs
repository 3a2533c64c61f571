//! The guard as a brain file, and the time that large files take to load.

use super::BRAIN;
use crate::case::{Agent, Case, handle};
use crate::setting::Setting;
use crate::workload::{ATTACK, CHASE, CHURN, Guard, IDLE, PATIENCE, PATROL, STEADY, next};
use fsm_brain::{Brain, BrainTypes, LoadError, Registry};
use std::fmt::Write;
use std::time::{Duration, Instant};

pub fn cases() -> Vec<Case> {
    vec![
        Case::single::<Machine<STEADY>>(Setting::Steady, BRAIN),
        Case::single::<Machine<CHURN>>(Setting::Churn, BRAIN),
    ]
}

/// The size of a file with so many states, and the fastest of several loads of it.
pub fn load_time(states: usize) -> Result<(usize, Duration), LoadError> {
    let (registry, text) = (registry::<STEADY>(), ring(states, None));
    Ok((text.len(), fastest(|| Brain::parse(&registry, "ring.toml", &text))?))
}

pub fn fastest(load: impl Fn() -> Result<Brain<Guard>, LoadError>) -> Result<Duration, LoadError> {
    let mut best = Duration::MAX;
    for _ in 0..20 {
        let start = Instant::now();
        let _brain = load()?;
        best = best.min(start.elapsed());
    }
    Ok(best)
}

/// The guard with a declared timer in each state.
pub fn timed() -> Brain<Guard> {
    let text = ring(4, Some(PATIENCE));
    Brain::parse(&registry::<STEADY>(), "guard.toml", &text).expect("it is valid")
}

impl BrainTypes for Guard {
    type Context<'a> = Guard;
    type Message = ();
}

pub fn registry<const MASK: u32>() -> Registry<Guard> {
    let mut registry = Registry::<Guard>::new();
    registry
        .action_with("enter", |&state, guard, _| guard.enter(state))
        .action_with("exit", |&state, guard, _| guard.exit(state))
        .action("idle", |guard, _| _ = guard.update::<MASK>(IDLE))
        .action("patrol", |guard, _| _ = guard.update::<MASK>(PATROL))
        .action("chase", |guard, _| _ = guard.update::<MASK>(CHASE))
        .action("attack", |guard, _| _ = guard.update::<MASK>(ATTACK))
        .decision("moves_on", Guard::moves_on::<MASK>);
    registry
}

/// The workload's four states, repeated to make a ring of any length.
fn ring(states: usize, patience: Option<Duration>) -> String {
    let (mut text, mut kind) = (String::from("version = 1\n"), IDLE);
    for state in 0..states {
        let work = ["idle", "patrol", "chase", "attack"][usize::from(kind)];
        let following = (state + 1) % states;
        let timer = patience.map(|it| format!(r#", {{ after = "{it:?}", to = "s{following}" }}"#));
        let timer = timer.unwrap_or_default();
        handle(writeln!(
            text,
            r#"
[[state]]
name = "s{state}"
enter = [{{ enter = {kind} }}]
update = ["{work}"]
exit = [{{ exit = {kind} }}]
transitions = [{{ when = "moves_on", to = "s{following}" }}{timer}]"#
        ));
        kind = next(kind);
    }
    text
}

struct Machine<const MASK: u32> {
    fsm: fsm_brain::Agent<Guard>,
    guard: Guard,
}

impl<const MASK: u32> Agent for Machine<MASK> {
    fn spawn(mut guard: Guard, state: u8) -> Self {
        let brain = Brain::parse(&registry::<MASK>(), "guard.toml", &ring(4, None));
        let brain = brain.expect("it is valid");
        let (mut fsm, state) = (brain.agent(), brain.state(&format!("s{state}")));
        handle(fsm.set_current_state(&mut guard, state.expect("it is one of the four")));
        Self { fsm, guard }
    }

    #[inline(always)]
    fn tick(&mut self, dt: Duration) {
        handle(self.fsm.update(&mut self.guard, dt));
    }

    fn checksum(&self) -> u64 {
        self.guard.checksum()
    }
}
