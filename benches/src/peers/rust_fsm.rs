//! rust-fsm is a transition table with no hooks, so its user matches on the state.

use crate::case::{Agent, Case, common_cases, handle};
use crate::workload::{ATTACK, CHASE, CHURN, CROWD, Guard, IDLE, PATROL, STEADY, next};
use duty::{Input, State};
use std::time::Duration;

pub fn cases() -> Vec<Case> {
    common_cases::<Machine<STEADY>, Machine<CHURN>, Machine<CROWD>>("rust-fsm")
}

rust_fsm::state_machine! {
    duty(Idle)

    Idle(Next) => Patrol,
    Patrol(Next) => Chase,
    Chase(Next) => Attack,
    Attack(Next) => Idle,
}

struct Machine<const MASK: u32> {
    fsm: duty::StateMachine,
    guard: Guard,
}

impl<const MASK: u32> Machine<MASK> {
    #[inline(always)]
    fn visit(&mut self, state: u8) {
        if self.guard.update::<MASK>(state) {
            self.guard.exit(state);
            handle(self.fsm.consume(&Input::Next));
            self.guard.enter(next(state));
        }
    }
}

impl<const MASK: u32> Agent for Machine<MASK> {
    fn spawn(mut guard: Guard, state: u8) -> Self {
        guard.enter(state);
        let fsm = duty::StateMachine::from_state(match state {
            IDLE => State::Idle,
            PATROL => State::Patrol,
            CHASE => State::Chase,
            _ => State::Attack,
        });
        Self { fsm, guard }
    }

    #[inline(always)]
    fn tick(&mut self, _: Duration) {
        match self.fsm.state() {
            State::Idle => self.visit(IDLE),
            State::Patrol => self.visit(PATROL),
            State::Chase => self.visit(CHASE),
            State::Attack => self.visit(ATTACK),
        }
    }

    fn checksum(&self) -> u64 {
        self.guard.checksum()
    }
}
