//! Our boxed states, registered at start-up.

use super::states::{Duty, Global, GuardKey, TimedDuty, Work};
use super::{BOXED, BOXED_CROWD};
use crate::case::{Agent, Case, common_cases, handle, plain_loop};
use crate::setting::Setting;
use crate::workload::{ATTACK, CHASE, CHURN, CROWD, Guard, IDLE, PATROL, SETTLED, STEADY};
use fsm_core::prelude::*;
use std::time::Duration;

pub fn cases() -> Vec<Case> {
    let mut cases = common_cases::<Flat<STEADY>, Flat<CHURN>, Flat<CROWD>>(BOXED);
    cases.extend([
        Case::single::<Equipped>(Setting::Equipped, BOXED),
        Case::single::<HookTimers>(Setting::HookTimers, BOXED),
        Case::crowd::<Flat<CROWD>>(Setting::Crowd16, BOXED, plain_loop),
        Case::crowd::<Flat<CROWD>>(Setting::Crowd16, BOXED_CROWD, crowd),
        Case::crowd::<Flat<CROWD>>(Setting::Crowd100k, BOXED_CROWD, crowd),
        Case::crowd::<Flat<CROWD>>(Setting::Crowd1m, BOXED_CROWD, crowd),
        Case::crowd::<Flat<SETTLED>>(Setting::Settled, BOXED, plain_loop),
        Case::crowd::<Flat<SETTLED>>(Setting::Settled, BOXED_CROWD, crowd),
    ]);
    cases
}

type Flat<const MASK: u32> = Machine<Duty, MASK, false, false>;
type Equipped = Machine<TimedDuty, STEADY, true, false>;
type HookTimers = Machine<Duty, STEADY, true, true>;

struct Machine<E: FsmKey, const MASK: u32, const GLOBAL: bool, const SETS_TIMER: bool> {
    fsm: FsmManager<E>,
    guard: Guard,
}

impl<E: GuardKey + FsmSendKey, const MASK: u32, const GLOBAL: bool, const SETS_TIMER: bool> Agent
    for Machine<E, MASK, GLOBAL, SETS_TIMER>
{
    fn spawn(mut guard: Guard, state: u8) -> Self {
        let mut fsm = FsmManager::<E>::new();
        handle(fsm.add_state(E::of(IDLE), Work::<IDLE, MASK, SETS_TIMER>));
        handle(fsm.add_state(E::of(PATROL), Work::<PATROL, MASK, SETS_TIMER>));
        handle(fsm.add_state(E::of(CHASE), Work::<CHASE, MASK, SETS_TIMER>));
        handle(fsm.add_state(E::of(ATTACK), Work::<ATTACK, MASK, SETS_TIMER>));
        if GLOBAL {
            handle(fsm.set_global_state(&mut guard, Global));
        }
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

fn crowd<const MASK: u32>(agents: &mut [Flat<MASK>], dt: Duration) {
    handle(FsmManager::<Duty, _>::update_crowd(agents, dt, |agent, turn| {
        turn.run(&mut agent.fsm, &mut agent.guard);
    }));
}
