//! A state that acts once a second, as a `Sequence` and as a `Script`.

use crate::case::{Agent, Case, handle};
use crate::setting::Setting;
use crate::workload::{ATTACK, CHURN, Guard, PATIENCE};
use fsm_core::prelude::*;
use std::time::Duration;

pub fn cases() -> Vec<Case> {
    vec![
        Case::single::<Machine<false>>(Setting::Waiting, "ours-sequence"),
        Case::single::<Machine<true>>(Setting::Waiting, "ours-script"),
    ]
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Guard)]
enum Duty {
    Attack,
}

struct Machine<const IS_SCRIPT: bool> {
    fsm: FsmManager<Duty>,
    guard: Guard,
}

fn strike(guard: &mut Guard, _: &mut FsmControl<Duty>) {
    guard.update::<CHURN>(ATTACK);
}

impl<const IS_SCRIPT: bool> Agent for Machine<IS_SCRIPT> {
    fn spawn(mut guard: Guard, _: u8) -> Self {
        let state = if IS_SCRIPT {
            BoxedState::new(Script::<Duty>::new(async |cue| {
                loop {
                    cue.wait(PATIENCE).await;
                    cue.run(strike).await;
                }
            }))
        } else {
            BoxedState::new(Sequence::<Duty>::new().wait(PATIENCE).run(strike).repeat())
        };
        let mut fsm = FsmManager::new();
        handle(fsm.add_state(Duty::Attack, state).and_then(|()| fsm.start(&mut guard)));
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
