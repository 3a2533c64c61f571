//! The baseline for trees: a `match` on the leaf, which knows its parent.

use super::hand_match::{NAME, State};
use crate::case::{Agent, Case, plain_loop};
use crate::setting::Setting;
use crate::workload::{
    ALERT, ATTACK, CALM, CHASE, CHURN, CROWD, Guard, IDLE, NestedGuard, PATIENCE, PATROL, STEADY,
};
use std::time::Duration;

pub fn cases() -> Vec<Case> {
    vec![
        Case::single::<Nested<STEADY>>(Setting::NestedSteady, NAME),
        Case::single::<Nested<CHURN>>(Setting::NestedChurn, NAME),
        Case::single::<Timed<STEADY>>(Setting::TimedSteady, NAME),
        Case::single::<Timed<CHURN>>(Setting::TimedChurn, NAME),
        Case::single::<Layered<STEADY>>(Setting::LayeredSteady, NAME),
        Case::single::<Layered<CHURN>>(Setting::LayeredChurn, NAME),
        Case::crowd::<Layered<CROWD>>(Setting::Heroes100k, NAME, plain_loop),
    ]
}

const fn parent(state: u8) -> u8 {
    if state < CHASE { CALM } else { ALERT }
}

struct Nested<const MASK: u32> {
    state: State,
    nested: NestedGuard,
}

impl<const MASK: u32> Nested<MASK> {
    /// Returns whether the state changed.
    #[inline(always)]
    fn step(&mut self, timer_due: bool) -> bool {
        match self.state {
            State::Idle => self.visit(IDLE, State::Patrol, timer_due),
            State::Patrol => self.visit(PATROL, State::Chase, timer_due),
            State::Chase => self.visit(CHASE, State::Attack, timer_due),
            State::Attack => self.visit(ATTACK, State::Idle, timer_due),
        }
    }

    #[inline(always)]
    fn visit(&mut self, state: u8, next: State, timer_due: bool) -> bool {
        self.nested.update_parent(parent(state));
        let guard = &mut self.nested.guard;
        let leave = guard.update::<MASK>(state) || timer_due;
        if leave {
            guard.exit(state);
            if parent(state) != parent(next as u8) {
                guard.exit(parent(state));
                guard.enter(parent(next as u8));
            }
            self.state = next;
            guard.enter(next as u8);
        }
        leave
    }
}

impl<const MASK: u32> Agent for Nested<MASK> {
    fn spawn(mut guard: Guard, state: u8) -> Self {
        guard.enter(parent(state));
        guard.enter(state);
        Self { state: State::ALL[usize::from(state)], nested: NestedGuard::new(guard) }
    }

    #[inline(always)]
    fn tick(&mut self, _: Duration) {
        self.step(false);
    }

    fn checksum(&self) -> u64 {
        self.nested.checksum()
    }
}

struct Timed<const MASK: u32> {
    tree: Nested<MASK>,
    nanos_in_state: u64,
}

impl<const MASK: u32> Agent for Timed<MASK> {
    fn spawn(guard: Guard, state: u8) -> Self {
        Self { tree: Nested::spawn(guard, state), nanos_in_state: 0 }
    }

    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "a frame is short")]
    fn tick(&mut self, dt: Duration) {
        self.nanos_in_state += dt.as_nanos() as u64;
        if self.tree.step(self.nanos_in_state >= PATIENCE.as_nanos() as u64) {
            self.nanos_in_state = 0;
        }
    }

    fn checksum(&self) -> u64 {
        self.tree.checksum()
    }
}

struct Layered<const MASK: u32> {
    body: Nested<MASK>,
    arms: State,
}

impl<const MASK: u32> Agent for Layered<MASK> {
    fn spawn(guard: Guard, state: u8) -> Self {
        let mut body = Nested::spawn(guard, state);
        body.nested.arms.enter(IDLE);
        Self { body, arms: State::Idle }
    }

    #[inline(always)]
    fn tick(&mut self, _: Duration) {
        self.body.step(false);
        self.arms.step::<MASK>(&mut self.body.nested.arms, false);
    }

    fn checksum(&self) -> u64 {
        self.body.checksum()
    }
}
