//! The nested chart in statig, with superstates.

use super::statig::NAME;
use crate::case::{Agent, Case};
use crate::setting::Setting;
use crate::workload::{
    ALERT, ATTACK, CALM, CHASE, CHURN, Guard, IDLE, NestedGuard, PATROL, STEADY,
};
use statig::blocking::InitializedStateMachine;
use statig::prelude::*;
use std::time::Duration;

pub fn cases() -> Vec<Case> {
    vec![
        Case::single::<Machine<STEADY>>(Setting::NestedSteady, NAME),
        Case::single::<Machine<CHURN>>(Setting::NestedChurn, NAME),
    ]
}

struct Duties<const MASK: u32>(NestedGuard);

#[state_machine(initial = "State::idle()")]
impl<const MASK: u32> Duties<MASK> {
    #[superstate(entry_action = "enter_calm", exit_action = "exit_calm")]
    fn calm(&mut self) -> Outcome<State> {
        self.0.update_parent(CALM);
        Handled
    }

    #[superstate(entry_action = "enter_alert", exit_action = "exit_alert")]
    fn alert(&mut self) -> Outcome<State> {
        self.0.update_parent(ALERT);
        Handled
    }

    #[state(superstate = "calm", entry_action = "enter_idle", exit_action = "exit_idle")]
    fn idle(&mut self) -> Outcome<State> {
        self.visit(CALM, IDLE, State::patrol())
    }

    #[state(superstate = "calm", entry_action = "enter_patrol", exit_action = "exit_patrol")]
    fn patrol(&mut self) -> Outcome<State> {
        self.visit(CALM, PATROL, State::chase())
    }

    #[state(superstate = "alert", entry_action = "enter_chase", exit_action = "exit_chase")]
    fn chase(&mut self) -> Outcome<State> {
        self.visit(ALERT, CHASE, State::attack())
    }

    #[state(superstate = "alert", entry_action = "enter_attack", exit_action = "exit_attack")]
    fn attack(&mut self) -> Outcome<State> {
        self.visit(ALERT, ATTACK, State::idle())
    }

    #[action]
    fn enter_calm(&mut self) {
        self.0.guard.enter(CALM);
    }

    #[action]
    fn exit_calm(&mut self) {
        self.0.guard.exit(CALM);
    }

    #[action]
    fn enter_alert(&mut self) {
        self.0.guard.enter(ALERT);
    }

    #[action]
    fn exit_alert(&mut self) {
        self.0.guard.exit(ALERT);
    }

    #[action]
    fn enter_idle(&mut self) {
        self.0.guard.enter(IDLE);
    }

    #[action]
    fn exit_idle(&mut self) {
        self.0.guard.exit(IDLE);
    }

    #[action]
    fn enter_patrol(&mut self) {
        self.0.guard.enter(PATROL);
    }

    #[action]
    fn exit_patrol(&mut self) {
        self.0.guard.exit(PATROL);
    }

    #[action]
    fn enter_chase(&mut self) {
        self.0.guard.enter(CHASE);
    }

    #[action]
    fn exit_chase(&mut self) {
        self.0.guard.exit(CHASE);
    }

    #[action]
    fn enter_attack(&mut self) {
        self.0.guard.enter(ATTACK);
    }

    #[action]
    fn exit_attack(&mut self) {
        self.0.guard.exit(ATTACK);
    }

    #[inline(always)]
    fn visit(&mut self, parent: u8, state: u8, next: State) -> Outcome<State> {
        if self.0.guard.update::<MASK>(state) {
            // A transition keeps the event from the superstate, whose work is still due.
            self.0.update_parent(parent);
            Transition(next)
        } else {
            Super
        }
    }
}

type Machine<const MASK: u32> = InitializedStateMachine<Duties<MASK>>;

impl<const MASK: u32> Agent for Machine<MASK> {
    fn spawn(guard: Guard, state: u8) -> Self {
        let mut machine = Duties(NestedGuard::new(guard)).uninitialized_state_machine();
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
