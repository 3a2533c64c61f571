//! statig, initialised beforehand so that a tick skips its check for a first call.

use crate::case::{Agent, Case, common_cases};
use crate::workload::{ATTACK, CHASE, CHURN, CROWD, Guard, IDLE, PATROL, STEADY};
use statig::blocking::InitializedStateMachine;
use statig::prelude::*;
use std::time::Duration;

pub const NAME: &str = "statig";

pub fn cases() -> Vec<Case> {
    common_cases::<Machine<STEADY>, Machine<CHURN>, Machine<CROWD>>(NAME)
}

struct Duties<const MASK: u32>(Guard);

#[state_machine(initial = "State::idle()")]
impl<const MASK: u32> Duties<MASK> {
    #[state(entry_action = "enter_idle", exit_action = "exit_idle")]
    fn idle(&mut self) -> Outcome<State> {
        self.visit(IDLE, State::patrol())
    }

    #[state(entry_action = "enter_patrol", exit_action = "exit_patrol")]
    fn patrol(&mut self) -> Outcome<State> {
        self.visit(PATROL, State::chase())
    }

    #[state(entry_action = "enter_chase", exit_action = "exit_chase")]
    fn chase(&mut self) -> Outcome<State> {
        self.visit(CHASE, State::attack())
    }

    #[state(entry_action = "enter_attack", exit_action = "exit_attack")]
    fn attack(&mut self) -> Outcome<State> {
        self.visit(ATTACK, State::idle())
    }

    #[action]
    fn enter_idle(&mut self) {
        self.0.enter(IDLE);
    }

    #[action]
    fn exit_idle(&mut self) {
        self.0.exit(IDLE);
    }

    #[action]
    fn enter_patrol(&mut self) {
        self.0.enter(PATROL);
    }

    #[action]
    fn exit_patrol(&mut self) {
        self.0.exit(PATROL);
    }

    #[action]
    fn enter_chase(&mut self) {
        self.0.enter(CHASE);
    }

    #[action]
    fn exit_chase(&mut self) {
        self.0.exit(CHASE);
    }

    #[action]
    fn enter_attack(&mut self) {
        self.0.enter(ATTACK);
    }

    #[action]
    fn exit_attack(&mut self) {
        self.0.exit(ATTACK);
    }

    #[inline(always)]
    fn visit(&mut self, state: u8, next: State) -> Outcome<State> {
        if self.0.update::<MASK>(state) { Transition(next) } else { Handled }
    }
}

type Machine<const MASK: u32> = InitializedStateMachine<Duties<MASK>>;

impl<const MASK: u32> Agent for Machine<MASK> {
    fn spawn(guard: Guard, state: u8) -> Self {
        let mut machine = Duties(guard).uninitialized_state_machine();
        *machine.state_mut() = match state {
            IDLE => State::idle(),
            PATROL => State::patrol(),
            CHASE => State::chase(),
            _ => State::attack(),
        };
        machine.init()
    }

    #[inline(always)]
    fn tick(&mut self, _: Duration) {
        self.step();
    }

    fn checksum(&self) -> u64 {
        self.0.checksum()
    }
}
