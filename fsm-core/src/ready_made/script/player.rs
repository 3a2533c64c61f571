//! Taking one visit's future as far as it can go in a hook.

use alloc::boxed::Box;
use alloc::string::String;
use core::error::Error;
use core::mem::take;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};
use core::time::Duration;
use std::sync::{Mutex, PoisonError};

use super::Cue;
use super::stage::{Bookmark, SharedStage};
use crate::chart::key::FsmEnum;
use crate::state::FsmControl;

/// The most steps in one hook. Time that has not been made up for by then is dropped.
const STEP_LIMIT: u32 = 10_000;

pub(super) type Outcome = Result<(), Box<dyn Error + Send + Sync>>;
pub(super) type Body = Pin<Box<dyn Future<Output = Outcome> + Send>>;

pub(super) struct Player<E: FsmEnum> {
    /// Never locked: it only makes the manager `Sync`.
    body: Mutex<Body>,
    pub(super) stage: SharedStage<E>,
    /// The time of its visit.
    now: Duration,
    /// It has more to do at the moment that it has reached.
    pub(super) is_interrupted: bool,
    /// It was interrupted by a push of its own, so the message that causes the pop is its answer.
    pub(super) has_pushed: bool,
}

impl<E: FsmEnum> Player<E> {
    /// It starts at its visit's entry, which under exact time may lie behind.
    pub(super) fn new(body: impl FnOnce(Cue<E>) -> Body, fsm: &FsmControl<'_, E>) -> Self {
        let now = fsm.own_state().map_or(Duration::ZERO, |_| fsm.time_in_state());
        Self::on(SharedStage::new(Duration::ZERO, None), now, body)
    }

    /// It starts at the moment of the snapshot, which was `elapsed` ago.
    pub(super) fn restored(
        body: impl FnOnce(Cue<E>) -> Body,
        bookmark: Bookmark,
        elapsed: Duration,
        fsm: &FsmControl<'_, E>,
    ) -> Self {
        let in_state = fsm.own_state().map(|_| fsm.time_in_state().saturating_sub(elapsed));
        let now = bookmark.now.or(in_state).unwrap_or_default();
        Self {
            has_pushed: bookmark.has_pushed,
            ..Self::on(SharedStage::new(now, Some(bookmark)), now, body)
        }
    }

    fn on(stage: SharedStage<E>, now: Duration, body: impl FnOnce(Cue<E>) -> Body) -> Self {
        Self {
            body: Mutex::new(body(Cue(stage.clone()))),
            stage,
            now,
            is_interrupted: true,
            has_pushed: false,
        }
    }

    pub(super) fn bookmark(&self) -> Bookmark {
        self.stage.lock().bookmark(self.now, self.has_pushed)
    }

    /// In most ticks no step can end. It has then caught up, and says how many have begun.
    #[inline(always)]
    pub(super) fn begin_tick(&mut self, fsm: &FsmControl<'_, E>) -> Option<u64> {
        self.now = if fsm.own_state().is_some() {
            fsm.time_in_state()
        } else {
            self.now.saturating_add(fsm.dt())
        };
        let mut stage = self.stage.lock();
        stage.ticks += 1;
        if self.is_interrupted || stage.may_step(self.now) || fsm.overrun() > 0 {
            return None;
        }
        stage.catch_up(self.now);
        Some(stage.begun)
    }

    /// Reads the time of its visit, which a push or a pop may have moved. The global state has none.
    pub(super) fn read_clock(&mut self, fsm: &FsmControl<'_, E>) {
        if fsm.own_state().is_some() {
            self.now = fsm.time_in_state();
        }
    }

    /// First come the waits that have fallen due, each at its own moment, and then all that happens now.
    /// `idle_steps` is what `begin_tick` has said.
    #[inline(always)]
    pub(super) fn play(
        &mut self,
        idle_steps: Option<u64>,
        ctx: &mut E::Context<'_>,
        fsm: &mut FsmControl<'_, E>,
    ) -> Poll<Outcome> {
        self.has_pushed = false;
        if let Some(begun) = idle_steps {
            let polled = self.poll();
            if polled.is_ready() || self.stage.lock().begun == begun {
                return polled;
            }
        }
        self.take_steps(idle_steps.is_some(), ctx, fsm)
    }

    #[inline(never)]
    fn take_steps(
        &mut self,
        mut is_caught_up: bool,
        ctx: &mut E::Context<'_>,
        fsm: &mut FsmControl<'_, E>,
    ) -> Poll<Outcome> {
        let (mut has_news, mut steps) = (take(&mut self.is_interrupted), 0);
        while steps < STEP_LIMIT {
            let horizon = match fsm.overrun() {
                0 => self.now,
                overrun => self.now.saturating_sub(Duration::from_nanos(overrun)),
            };
            if has_news && let Poll::Ready(outcome) = self.poll() {
                return Poll::Ready(outcome);
            }
            has_news = true;
            if self.stage.take_step(horizon, ctx, fsm)
                || (is_caught_up && self.stage.take_tick_step(ctx, fsm))
            {
                steps += 1;
            } else if is_caught_up {
                return Poll::Pending;
            } else {
                self.stage.lock().catch_up(horizon);
                is_caught_up = true;
            }
            if steps > 0 && fsm.has_requested() {
                (self.is_interrupted, self.has_pushed) = (true, fsm.has_pushed());
                fsm.carry_time(self.time_to_spare());
                return Poll::Pending;
            }
        }
        (self.stage.lock().reached, self.is_interrupted) = (self.now, true);
        Poll::Pending
    }

    /// How far it is behind its visit's time.
    pub(super) fn time_to_spare(&self) -> Duration {
        self.now.saturating_sub(self.stage.lock().reached)
    }

    pub(super) fn waits_for(&self) -> String {
        if self.is_interrupted {
            "the next tick".into()
        } else {
            self.stage.lock().describe(self.now)
        }
    }

    /// What can be seen of its progress: the number of its steps, and the time until the next wait ends.
    pub(super) fn clue(&self) -> [u8; 32] {
        let (stage, mut clue) = (self.stage.lock(), [0; 32]);
        let left = stage.first_due().map_or(Duration::ZERO, |due| due.saturating_sub(self.now));
        let progress = u128::from(stage.begun) << 1 | u128::from(self.is_interrupted);
        clue[..16].copy_from_slice(&progress.to_le_bytes());
        clue[16..].copy_from_slice(&left.as_nanos().to_le_bytes());
        clue
    }

    #[inline(always)]
    fn poll(&mut self) -> Poll<Outcome> {
        let body = self.body.get_mut().unwrap_or_else(PoisonError::into_inner);
        body.as_mut().poll(&mut Context::from_waker(Waker::noop()))
    }
}
