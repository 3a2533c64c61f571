//! The nested chart, in our struct of states.

use super::STRUCT;
use crate::case::{Agent, Case, handle};
use crate::setting::Setting;
use crate::workload::{
    ALERT, ATTACK, CALM, CHASE, CHURN, Guard, IDLE, NestedGuard, PATROL, STEADY, next,
};
use fsm_core::prelude::*;
use std::time::Duration;

pub fn cases() -> Vec<Case> {
    vec![
        Case::single::<Machine<STEADY>>(Setting::NestedSteady, STRUCT),
        Case::single::<Machine<CHURN>>(Setting::NestedChurn, STRUCT),
    ]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = NestedGuard)]
enum Duty {
    Calm,
    #[fsm(parent = Calm)]
    Idle,
    #[fsm(parent = Calm)]
    Patrol,
    Alert,
    #[fsm(parent = Alert)]
    Chase,
    #[fsm(parent = Alert)]
    Attack,
}

const LEAVES: [Duty; 4] = [Duty::Idle, Duty::Patrol, Duty::Chase, Duty::Attack];

#[derive(Default, FsmStateSet)]
#[fsm(key = Duty)]
struct Duties<const MASK: u32> {
    calm: Work<CALM, MASK>,
    idle: Work<IDLE, MASK>,
    patrol: Work<PATROL, MASK>,
    alert: Work<ALERT, MASK>,
    chase: Work<CHASE, MASK>,
    attack: Work<ATTACK, MASK>,
}

#[derive(Default)]
struct Work<const STATE: u8, const MASK: u32>;

impl<const STATE: u8, const MASK: u32> FsmState<Duty> for Work<STATE, MASK> {
    fn on_enter(&mut self, nested: &mut NestedGuard, _: &mut FsmControl<Duty>) {
        nested.guard.enter(STATE);
    }

    fn on_update(&mut self, nested: &mut NestedGuard, fsm: &mut FsmControl<Duty>) {
        if matches!(STATE, CALM | ALERT) {
            nested.update_parent(STATE);
        } else if nested.guard.update::<MASK>(STATE) {
            fsm.set_current_state(LEAVES[usize::from(next(STATE))]);
        }
    }

    fn on_exit(&mut self, nested: &mut NestedGuard, _: &mut FsmControl<Duty>) {
        nested.guard.exit(STATE);
    }
}

struct Machine<const MASK: u32> {
    fsm: FsmManager<Duty, Duties<MASK>>,
    nested: NestedGuard,
}

impl<const MASK: u32> Agent for Machine<MASK> {
    fn spawn(guard: Guard, state: u8) -> Self {
        let mut nested = NestedGuard::new(guard);
        let mut fsm = FsmManager::from_set(Duties::default());
        handle(fsm.set_current_state(&mut nested, LEAVES[usize::from(state)]));
        Self { fsm, nested }
    }

    #[inline(always)]
    fn tick(&mut self, dt: Duration) {
        handle(self.fsm.update(&mut self.nested, dt));
    }

    fn checksum(&self) -> u64 {
        self.nested.checksum()
    }
}
