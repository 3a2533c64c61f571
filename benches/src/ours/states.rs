//! The flat charts and their states, which both state sets share.

use crate::workload::{Guard, PATIENCE, next};
use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Guard)]
pub enum Duty {
    Idle,
    Patrol,
    Chase,
    Attack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Guard)]
pub enum TimedDuty {
    #[fsm(after(PATIENCE => Patrol))]
    Idle,
    #[fsm(after(PATIENCE => Chase))]
    Patrol,
    #[fsm(after(PATIENCE => Attack))]
    Chase,
    #[fsm(after(PATIENCE => Idle))]
    Attack,
}

/// A key whose variants are the workload's four states.
pub trait GuardKey: for<'a> FsmKey<Context<'a> = Guard> {
    const ALL: [Self; 4];

    #[inline(always)]
    fn of(state: u8) -> Self {
        Self::ALL[usize::from(state)]
    }
}

impl GuardKey for Duty {
    const ALL: [Self; 4] = [Self::Idle, Self::Patrol, Self::Chase, Self::Attack];
}

impl GuardKey for TimedDuty {
    const ALL: [Self; 4] = [Self::Idle, Self::Patrol, Self::Chase, Self::Attack];
}

/// One of the four states. With `SETS_TIMER`, its `on_enter` limits the visit.
#[derive(Clone, Default)]
pub struct Work<const STATE: u8, const MASK: u32, const SETS_TIMER: bool = false>;

impl<E: GuardKey, const STATE: u8, const MASK: u32, const SETS_TIMER: bool> FsmState<E>
    for Work<STATE, MASK, SETS_TIMER>
{
    fn on_enter(&mut self, guard: &mut Guard, fsm: &mut FsmControl<E>) {
        guard.enter(STATE);
        if SETS_TIMER {
            fsm.set_current_state_after(E::of(next(STATE)), PATIENCE);
        }
    }

    fn on_update(&mut self, guard: &mut Guard, fsm: &mut FsmControl<E>) {
        if guard.update::<MASK>(STATE) {
            fsm.set_current_state(E::of(next(STATE)));
        }
    }

    fn on_exit(&mut self, guard: &mut Guard, _: &mut FsmControl<E>) {
        guard.exit(STATE);
    }
}

#[derive(Default)]
pub struct Global;

impl<E: GuardKey> FsmState<E> for Global {
    fn on_update(&mut self, guard: &mut Guard, _: &mut FsmControl<E>) {
        guard.global_update();
    }
}
