//! Our struct of states.

use super::states::{Duty, Global, GuardKey, TimedDuty, Work};
use super::{STRUCT, STRUCT_CROWD};
use crate::case::{Agent, Case, common_cases, handle, on_threads, plain_loop};
use crate::setting::Setting;
use crate::workload::{ATTACK, CHASE, CHURN, CROWD, Guard, IDLE, PATROL, SETTLED, STEADY};
use fsm_core::prelude::*;
use std::time::Duration;

/// What the manager adds to its states: without timers, and with declared ones.
pub const MANAGER_BYTES: [usize; 2] = [
    size_of::<FsmManager<Duty, Plain<STEADY>>>() - size_of::<Plain<STEADY>>(),
    size_of::<FsmManager<TimedDuty, Equipped>>() - size_of::<Equipped>(),
];

pub fn cases() -> Vec<Case> {
    type Flat<const MASK: u32> = Machine<Duty, Plain<MASK>>;

    let mut cases = common_cases::<Flat<STEADY>, Flat<CHURN>, Flat<CROWD>>(STRUCT);
    cases.extend([
        Case::single::<Machine<TimedDuty, Equipped>>(Setting::Equipped, STRUCT),
        Case::single::<Machine<Duty, HookTimers>>(Setting::HookTimers, STRUCT),
        Case::crowd::<Flat<CROWD>>(Setting::Crowd16, STRUCT, plain_loop),
        Case::crowd::<Flat<CROWD>>(Setting::Crowd16, STRUCT_CROWD, crowd),
        Case::crowd::<Flat<SETTLED>>(Setting::Settled, STRUCT, plain_loop),
        Case::crowd::<Flat<SETTLED>>(Setting::Settled, STRUCT_CROWD, crowd),
    ]);
    for setting in [Setting::Crowd100k, Setting::Crowd1m] {
        cases.extend([
            Case::crowd::<Flat<CROWD>>(setting, STRUCT_CROWD, crowd),
            Case::crowd::<Flat<CROWD>>(setting, "ours-struct-threads", |agents, dt| {
                on_threads(agents, dt, crowd);
            }),
        ]);
    }
    cases
}

#[derive(Default, FsmStateSet)]
#[fsm(key = Duty)]
struct Plain<const MASK: u32> {
    idle: Work<IDLE, MASK>,
    patrol: Work<PATROL, MASK>,
    chase: Work<CHASE, MASK>,
    attack: Work<ATTACK, MASK>,
}

#[derive(Default, FsmStateSet)]
#[fsm(key = TimedDuty)]
struct Equipped {
    idle: Work<IDLE, STEADY>,
    patrol: Work<PATROL, STEADY>,
    chase: Work<CHASE, STEADY>,
    attack: Work<ATTACK, STEADY>,
    #[fsm(global)]
    global: Global,
}

#[derive(Default, FsmStateSet)]
#[fsm(key = Duty)]
struct HookTimers {
    idle: Work<IDLE, STEADY, true>,
    patrol: Work<PATROL, STEADY, true>,
    chase: Work<CHASE, STEADY, true>,
    attack: Work<ATTACK, STEADY, true>,
    #[fsm(global)]
    global: Global,
}

struct Machine<E: FsmKey, S> {
    fsm: FsmManager<E, S>,
    guard: Guard,
}

impl<E: GuardKey, S: FsmStateSet<Key = E> + Default + 'static> Agent for Machine<E, S>
where
    Self: Send,
{
    fn spawn(mut guard: Guard, state: u8) -> Self {
        let mut fsm = FsmManager::from_set(S::default());
        handle(fsm.set_current_state(&mut guard, E::of(state)));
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

fn crowd<const MASK: u32>(agents: &mut [Machine<Duty, Plain<MASK>>], dt: Duration) {
    handle(FsmManager::<Duty, _>::update_crowd(agents, dt, |agent, turn| {
        turn.run(&mut agent.fsm, &mut agent.guard);
    }));
}
