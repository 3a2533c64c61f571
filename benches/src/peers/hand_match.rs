//! The baseline: an enum and a `match`.

use crate::case::{Agent, Case, SAVES_PER_FRAME, common_cases, on_threads, plain_loop};
use crate::setting::Setting;
use crate::workload::{
    ATTACK, CHASE, CHURN, CROWD, Guard, IDLE, PATIENCE, PATROL, SETTLED, STEADY,
};
use std::hint::black_box;
use std::time::Duration;

pub const NAME: &str = "match";

pub fn cases() -> Vec<Case> {
    let mut cases = common_cases::<Plain<STEADY>, Plain<CHURN>, Plain<CROWD>>(NAME);
    cases.extend([
        // By hand there is only one way to keep a timer.
        Case::single::<Timed>(Setting::Equipped, NAME),
        Case::single::<Timed>(Setting::HookTimers, NAME),
        Case::crowd::<Rolled>(Setting::Rollback, NAME, plain_loop),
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
pub enum State {
    Idle,
    Patrol,
    Chase,
    Attack,
}

impl State {
    pub const ALL: [Self; 4] = [Self::Idle, Self::Patrol, Self::Chase, Self::Attack];

    /// Returns whether the state changed. A due timer counts only if the update stayed put, and
    /// leads to the same place.
    #[inline(always)]
    pub fn step<const MASK: u32>(&mut self, guard: &mut Guard, timer_due: bool) -> bool {
        match self {
            Self::Idle => self.visit::<MASK>(guard, IDLE, Self::Patrol, timer_due),
            Self::Patrol => self.visit::<MASK>(guard, PATROL, Self::Chase, timer_due),
            Self::Chase => self.visit::<MASK>(guard, CHASE, Self::Attack, timer_due),
            Self::Attack => self.visit::<MASK>(guard, ATTACK, Self::Idle, timer_due),
        }
    }

    #[inline(always)]
    fn visit<const MASK: u32>(
        &mut self,
        guard: &mut Guard,
        state: u8,
        next: Self,
        timer_due: bool,
    ) -> bool {
        let leave = guard.update::<MASK>(state) || timer_due;
        if leave {
            guard.exit(state);
            *self = next;
            guard.enter(next as u8);
        }
        leave
    }
}

struct Plain<const MASK: u32> {
    state: State,
    guard: Guard,
}

impl<const MASK: u32> Agent for Plain<MASK> {
    fn spawn(mut guard: Guard, state: u8) -> Self {
        guard.enter(state);
        Self { state: State::ALL[usize::from(state)], guard }
    }

    #[inline(always)]
    fn tick(&mut self, _: Duration) {
        self.state.step::<MASK>(&mut self.guard, false);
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
        if self.plain.state.step::<STEADY>(&mut self.plain.guard, timer_due) {
            self.nanos_in_state = 0;
        }
    }

    fn checksum(&self) -> u64 {
        self.plain.checksum()
    }
}

/// A state and its time, which are copied to save them.
struct Rolled {
    guard: Guard,
    machine: (State, u64),
    frames: [(State, u64); SAVES_PER_FRAME],
}

impl Agent for Rolled {
    fn spawn(guard: Guard, state: u8) -> Self {
        let Plain::<STEADY> { state, guard } = Plain::spawn(guard, state);
        Self { guard, machine: (state, 0), frames: [(state, 0); SAVES_PER_FRAME] }
    }

    #[expect(clippy::cast_possible_truncation, reason = "a frame is short")]
    fn tick(&mut self, dt: Duration) {
        let (state, nanos) = &mut self.machine;
        *nanos += dt.as_nanos() as u64;
        if state.step::<STEADY>(&mut self.guard, *nanos >= PATIENCE.as_nanos() as u64) {
            *nanos = 0;
        }
        for frame in &mut self.frames {
            *frame = *black_box(&self.machine);
        }
        self.machine = black_box(&self.frames)[0];
    }

    fn checksum(&self) -> u64 {
        self.guard.checksum()
    }
}
