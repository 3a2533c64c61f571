//! What a script's future and its hook share: the steps that are being awaited, and the script's time.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;
use core::mem::replace;
use core::task::Waker;
use core::time::Duration;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::base::time::{SLACK, nanos};
use crate::chart::key::FsmEnum;
use crate::state::FsmControl;

pub(super) type Answer = Box<dyn Any + Send>;
type Action<E> =
    Box<dyn FnOnce(&mut <E as FsmEnum>::Context<'_>, &mut FsmControl<'_, E>) -> Answer + Send>;
type Condition<E> = Box<dyn FnMut(&<E as FsmEnum>::Context<'_>) -> bool + Send>;
type MessageTest<E> = Box<dyn FnMut(&<E as FsmEnum>::Message) -> bool + Send>;

/// No closure of the user's runs, or is dropped, while it is locked.
pub(super) struct SharedStage<E: FsmEnum>(Arc<Mutex<Stage<E>>>);

pub(super) struct Stage<E: FsmEnum> {
    /// In the order in which they were first awaited.
    steps: Vec<Step<E>>,
    /// How many steps there have been.
    pub(super) begun: u64,
    /// The moment that the script has reached. It is behind the visit's time while it makes up for a frame.
    pub(super) reached: Duration,
    pub(super) ticks: u64,
    mark: u32,
    /// The moment of that mark.
    marked_at: Duration,
    pub(super) restored: Option<u32>,
    /// After a restore, until the script has made its way back to the step at which it was saved.
    is_returning: bool,
}

/// As much of a script's progress as a snapshot holds.
#[derive(Clone, Copy, Default)]
pub(super) struct Bookmark {
    pub(super) mark: u32,
    /// The time since that mark, if it is in a wait.
    pub(super) waited: Duration,
    /// Its own time, if it is in a wait. That of its visit may be another, and may move before its next hook.
    pub(super) now: Option<Duration>,
    pub(super) has_pushed: bool,
}

struct Step<E: FsmEnum> {
    id: u64,
    work: Work<E>,
    /// The tick in which it began, or was last tried.
    tick: Option<u64>,
    /// Some combinators poll only the futures that have woken them.
    waker: Waker,
}

pub(super) enum Work<E: FsmEnum> {
    Run(Action<E>),
    /// The stage works out when it is due.
    Wait {
        length: Duration,
        due: Duration,
    },
    NextTick,
    Until(Condition<E>),
    Message(MessageTest<E>),
    /// Its closure is running.
    Taken,
    Done(Answer),
}

impl<E: FsmEnum> SharedStage<E> {
    /// One that starts again does so at `reached`, which is at least the time that it had waited.
    pub(super) fn new(reached: Duration, restored: Option<Bookmark>) -> Self {
        let Bookmark { mark, waited, .. } = restored.unwrap_or_default();
        Self(Arc::new(Mutex::new(Stage {
            steps: Vec::new(),
            begun: 0,
            reached,
            ticks: 0,
            mark,
            marked_at: reached.saturating_sub(waited),
            restored: restored.map(|it| it.mark),
            is_returning: restored.is_some(),
        })))
    }

    #[inline(always)]
    pub(super) fn lock(&self) -> MutexGuard<'_, Stage<E>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs a closure that is waiting, or asks a new condition. Failing that, it ends the first wait that
    /// is due by `now`. Says whether it ended a step.
    pub(super) fn take_step(
        &self,
        now: Duration,
        ctx: &mut E::Context<'_>,
        fsm: &mut FsmControl<'_, E>,
    ) -> bool {
        if self.try_steps(|step, _| step.tick.is_none(), ctx, fsm) {
            return true;
        }
        let mut stage = self.lock();
        let due_by = now.saturating_add(Duration::from_nanos(fsm.chart().slack()));
        let near = stage.waits().filter(|&(due, ..)| due <= due_by);
        let over = near
            .filter(|&(due, _, length)| due <= now || fsm.chart().slack_of_wait(nanos(length)) > 0);
        let Some((due, id, _)) = over.min() else {
            return false;
        };
        stage.reached = stage.reached.max(due.min(now));
        drop(stage);
        self.end_wait(id);
        true
    }

    /// Ends the first step that waited for this tick, or for a condition that now holds.
    pub(super) fn take_tick_step(
        &self,
        ctx: &mut E::Context<'_>,
        fsm: &mut FsmControl<'_, E>,
    ) -> bool {
        let is_old = |step: &Step<E>, ticks| {
            matches!(step.work, Work::NextTick | Work::Until(_)) && step.tick < Some(ticks)
        };
        self.try_steps(is_old, ctx, fsm)
    }

    /// Ends every step that waits for such a message, and says whether there was one.
    pub(super) fn take_message(&self, message: &E::Message) -> bool {
        let (mut last, mut is_taken) = (0, false);
        while let Some((id, Work::Message(mut test))) =
            self.take_work(|step, _| step.id > last && matches!(step.work, Work::Message(_)))
        {
            last = id;
            if test(message) {
                is_taken = true;
                self.end_wait(id);
            } else {
                self.give_back(id, Work::Message(test));
            }
        }
        is_taken
    }

    /// Tries the chosen steps in order, until one ends.
    fn try_steps(
        &self,
        is_chosen: impl Fn(&Step<E>, u64) -> bool,
        ctx: &mut E::Context<'_>,
        fsm: &mut FsmControl<'_, E>,
    ) -> bool {
        while let Some((id, mut work)) = self.take_work(&is_chosen) {
            if let Work::Until(holds) = &mut work
                && !holds(ctx)
            {
                self.give_back(id, work);
                continue;
            }
            match work {
                Work::Run(action) => self.end(id, action(ctx, fsm)),
                _ => self.end_wait(id),
            }
            return true;
        }
        false
    }

    fn take_work(&self, is_chosen: impl Fn(&Step<E>, u64) -> bool) -> Option<(u64, Work<E>)> {
        let Stage { steps, ticks, .. } = &mut *self.lock();
        let step = steps.iter_mut().find(|step| is_chosen(step, *ticks))?;
        step.tick = Some(*ticks);
        Some((step.id, replace(&mut step.work, Work::Taken)))
    }

    fn give_back(&self, id: u64, work: Work<E>) -> Option<Waker> {
        let mut stage = self.lock();
        let step = stage.steps.iter_mut().find(|step| step.id == id)?;
        step.work = work;
        Some(step.waker.clone())
    }

    fn end_wait(&self, id: u64) {
        self.lock().is_returning = false;
        self.end(id, Box::new(()));
    }

    fn end(&self, id: u64, answer: Answer) {
        if let Some(waker) = self.give_back(id, Work::Done(answer)) {
            waker.wake();
        }
    }

    /// Forgets a step, ended or not.
    pub(super) fn withdraw(&self, id: u64) {
        let mut stage = self.lock();
        let step =
            stage.steps.iter().position(|step| step.id == id).map(|at| stage.steps.remove(at));
        drop(stage);
        drop(step);
    }
}

impl<E: FsmEnum> Stage<E> {
    /// Adds a step, and returns its id.
    pub(super) fn begin(&mut self, mut work: Work<E>) -> u64 {
        if let Work::Wait { length, due } = &mut work {
            *due = self.counts_from().saturating_add(*length);
        }
        let tick = match work {
            Work::Run(_) => None,
            // It is the step that was being awaited before the tick under way.
            _ if self.is_returning => Some(0),
            Work::Until(_) => None,
            _ => Some(self.ticks),
        };
        self.begun += 1;
        self.steps.push(Step { id: self.begun, work, tick, waker: Waker::noop().clone() });
        self.begun
    }

    /// False only if no step can end at `now`.    #[inline(always)]
    pub(super) fn may_step(&self, now: Duration) -> bool {
        self.steps.iter().any(|step| match step.work {
            Work::Wait { due, .. } => due.as_nanos() <= now.as_nanos() + u128::from(SLACK),
            Work::Message(_) => false,
            _ => true,
        })
    }

    pub(super) fn catch_up(&mut self, now: Duration) {
        (self.reached, self.is_returning) = (now, false);
    }

    pub(super) fn set_mark(&mut self, mark: u32) {
        (self.mark, self.marked_at) = (mark, self.counts_from());
    }

    pub(super) fn bookmark(&self, now: Duration, has_pushed: bool) -> Bookmark {
        let now = self.first_due().map(|_| now);
        let waited = now.unwrap_or_default().saturating_sub(self.marked_at);
        Bookmark { mark: self.mark, waited, now, has_pushed }
    }

    /// The moment from which a wait that begins now counts.
    fn counts_from(&self) -> Duration {
        if self.is_returning { self.marked_at } else { self.reached }
    }

    /// What the step gives, if it has ended. Otherwise `waker` is told when it does.
    #[inline]
    pub(super) fn take_answer(&mut self, id: u64, waker: &Waker) -> Option<Answer> {
        let step = self.steps.iter_mut().find(|step| step.id == id)?;
        if matches!(step.work, Work::Done(_))
            && let Work::Done(answer) = replace(&mut step.work, Work::Taken)
        {
            return Some(answer);
        }
        step.waker.clone_from(waker);
        None
    }

    /// The due moment, the id and the length of each wait.
    fn waits(&self) -> impl Iterator<Item = (Duration, u64, Duration)> {
        self.steps.iter().filter_map(|step| match step.work {
            Work::Wait { length, due } => Some((due, step.id, length)),
            _ => None,
        })
    }

    pub(super) fn first_due(&self) -> Option<Duration> {
        self.waits().map(|(due, ..)| due).min()
    }

    /// What it waits for, in words.
    pub(super) fn describe(&self, now: Duration) -> String {
        let describe = |step: &Step<E>| match step.work {
            Work::Wait { due, .. } => format!("{:?} more", due.saturating_sub(now)),
            Work::Until(_) => "its condition".into(),
            Work::Message(_) => "a message".into(),
            _ => "the next tick".into(),
        };
        let all: Vec<_> = self.steps.iter().map(describe).collect();
        if all.is_empty() { "a future".into() } else { all.join(", ") }
    }
}

impl<E: FsmEnum> Clone for SharedStage<E> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}
