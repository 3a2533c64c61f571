//! The baseline: an enum and a `match`.

use crate::case::{Agent, Case, common_cases, on_threads, plain_loop};
use crate::setting::Setting;
use crate::workload::{
    ATTACK, CHASE, CHURN, CROWD, Guard, IDLE, PATIENCE, PATROL, SETTLED, STEADY,
};
use std::time::Duration;

pub const NAME: &str = "match";

pub fn cases() -> Vec<Case> {
    let mut cases = common_cases::<Plain<STEADY>, Plain<CHURN>, Plain<CROWD>>(NAME);
    cases.extend([
        // By hand there is only one way to keep a timer.
        Case::single::<Timed>(Setting::Equipped, NAME),
        Case::single::<Timed>(Setting::HookTimers, NAME),
        Case::crowd::<Plain<CROWD>>(Setting::Crowd16, NAME, plain_loop),
        Case::crowd::<Plain<SETTLED>>(Setting::Settled, NAME, plain_loop),
    ]);
    cases.extend([Setting::Crowd100k, Setting::Crowd1m].map(|setting| {
        Case::crowd::<Plain<CROWD>>(setting, "match-threads", |agents, dt| {
            on_threads(agents, dt, plain_loop);
        })
    }));
    cases
}

#[derive(Clone, Copy)]
enum State {
    Idle,
    Patrol,
    Chase,
    Attack,
}

struct Plain<const MASK: u32> {
    state: State,
    guard: Guard,
}

impl<const MASK: u32> Plain<MASK> {
    /// Returns whether the state changed. A due timer counts only if the update stayed put, and
    /// leads to the same place.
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
        let leave = self.guard.update::<MASK>(state) || timer_due;
        if leave {
            self.guard.exit(state);
            self.state = next;
            self.guard.enter(next as u8);
        }
        leave
    }
}

impl<const MASK: u32> Agent for Plain<MASK> {
    fn spawn(mut guard: Guard, state: u8) -> Self {
        guard.enter(state);
        let state = [State::Idle, State::Patrol, State::Chase, State::Attack][usize::from(state)];
        Self { state, guard }
    }

    #[inline(always)]
    fn tick(&mut self, _: Duration) {
        self.step(false);
    }

    fn checksum(&self) -> u64 {
        self.guard.checksum()
    }
}

struct Timed {
    plain: Plain<STEADY>,
    nanos_in_state: u64,
}

impl Agent for Timed {
    fn spawn(guard: Guard, state: u8) -> Self {
        Self { plain: Plain::spawn(guard, state), nanos_in_state: 0 }
    }

    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "a frame is short")]
    fn tick(&mut self, dt: Duration) {
        self.nanos_in_state += dt.as_nanos() as u64;
        self.plain.guard.global_update();
        let timer_due = self.nanos_in_state >= PATIENCE.as_nanos() as u64;
        if self.plain.step(timer_due) {
            self.nanos_in_state = 0;
        }
    }

    fn checksum(&self) -> u64 {
        self.plain.checksum()
    }
}
