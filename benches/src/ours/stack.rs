//! A flat chart that pushes and pops in turn.

use super::STRUCT;
use super::rules::Work;
use crate::case::{Agent, Case, handle};
use crate::setting::Setting;
use crate::workload::{Guard, IDLE, PATROL};
use fsm_core::prelude::*;
use std::time::Duration;

pub fn cases() -> Vec<Case> {
    vec![Case::single::<Machine>(Setting::Stack, STRUCT)]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Guard)]
enum Duty {
    #[fsm(when(|_| true => push(Patrol)))]
    Idle,
    #[fsm(when(|_| true => pop()))]
    Patrol,
}

#[derive(Default, FsmStateSet)]
#[fsm(key = Duty)]
struct Duties {
    idle: Work<IDLE>,
    patrol: Work<PATROL>,
}

struct Machine {
    fsm: FsmManager<Duty, Duties>,
    guard: Guard,
}

impl Agent for Machine {
    fn spawn(mut guard: Guard, _: u8) -> Self {
        let mut fsm = FsmManager::from_set(Duties::default());
        handle(fsm.start(&mut guard));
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
