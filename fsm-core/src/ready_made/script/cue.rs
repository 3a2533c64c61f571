//! The steps that a script can await.

use alloc::boxed::Box;
use core::fmt;
use core::marker::PhantomData;
use core::pin::Pin;
use core::task::{Context, Poll};
use core::time::Duration;

use super::stage::{SharedStage, Work};
use crate::chart::key::FsmEnum;
use crate::state::FsmControl;

/// What the body of a [`Script`](super::Script) awaits its steps through. Pass it on to `async fn`s of
/// your own.
///
/// A step begins when it is first polled, and is cancelled if it is dropped, so steps can be raced and joined.
pub struct Cue<E: FsmEnum>(pub(super) SharedStage<E>);

/// One step of a script, as a future that gives a `T`.
#[must_use = "a step does nothing until it is awaited"]
pub struct CueStep<'a, E: FsmEnum, T> {
    stage: &'a SharedStage<E>,
    /// It goes to the stage when the step begins.
    work: Option<Work<E>>,
    id: Option<u64>,
    answer: PhantomData<fn() -> T>,
}

impl<E: FsmEnum> Cue<E> {
    /// Lends the context and the control to a closure, and gives what it returns. It takes no game time.
    ///
    /// If the closure requests a transition, the script goes no further in that hook.
    pub fn run<T, F>(&self, action: F) -> CueStep<'_, E, T>
    where
        T: Send + 'static,
        F: FnOnce(&mut E::Context<'_>, &mut FsmControl<'_, E>) -> T + Send + 'static,
    {
        self.step(Work::Run(Box::new(|ctx, fsm| Box::new(action(ctx, fsm)))))
    }

    /// Waits for this much game time. Time left over from one wait counts toward the next.
    pub fn wait(&self, time: Duration) -> CueStep<'_, E, ()> {
        self.step(Work::Wait { length: time, due: Duration::MAX })
    }

    /// Waits for the next tick of the clock.
    pub fn next_tick(&self) -> CueStep<'_, E, ()> {
        self.step(Work::NextTick)
    }

    /// Waits until a condition holds. It is asked at once, and then on each tick.
    pub fn wait_until<F>(&self, condition: F) -> CueStep<'_, E, ()>
    where
        F: FnMut(&E::Context<'_>) -> bool + Send + 'static,
    {
        self.step(Work::Until(Box::new(condition)))
    }

    /// Waits for a message that passes the test, and handles it. A [`run`](Self::run) that follows at
    /// once can read it through [`FsmControl::message`].
    ///
    /// After a `run` that pushes, it is offered the message that causes the pop: a dialog's answer.
    pub fn wait_for_message<F>(&self, test: F) -> CueStep<'_, E, ()>
    where
        F: FnMut(&E::Message) -> bool + Send + 'static,
    {
        self.step(Work::Message(Box::new(test)))
    }

    /// Notes how far the script has come. Snapshots hold the number, and the time since.
    ///
    /// After a restore that time counts toward the first [`wait`](Self::wait). So a script goes on exactly if it
    /// marks just before each step that waits, and skips to there when it is [`restored`](Self::restored).
    pub fn mark(&self, number: u32) {
        self.0.lock().set_mark(number);
    }

    /// If the script is starting again after a restore, the last [`mark`](Self::mark) before the snapshot,
    /// or zero. On an ordinary entry, `None`.
    #[must_use]
    pub fn restored(&self) -> Option<u32> {
        self.0.lock().restored
    }

    fn step<T>(&self, work: Work<E>) -> CueStep<'_, E, T> {
        CueStep { stage: &self.0, work: Some(work), id: None, answer: PhantomData }
    }
}

impl<E: FsmEnum, T: 'static> Future for CueStep<'_, E, T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, poller: &mut Context<'_>) -> Poll<T> {
        let mut stage = self.stage.lock();
        if self.id.is_none()
            && let Some(work) = self.work.take()
        {
            self.id = Some(stage.begin(work));
        }
        let answer = self.id.and_then(|id| stage.take_answer(id, poller.waker()));
        answer.and_then(|it| it.downcast().ok()).map_or(Poll::Pending, |it| Poll::Ready(*it))
    }
}

impl<E: FsmEnum, T> Drop for CueStep<'_, E, T> {
    fn drop(&mut self) {
        if let Some(id) = self.id {
            self.stage.withdraw(id);
        }
    }
}

impl<E: FsmEnum, T> fmt::Debug for CueStep<'_, E, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("CueStep(..)")
    }
}

impl<E: FsmEnum> Clone for Cue<E> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<E: FsmEnum> fmt::Debug for Cue<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Cue(..)")
    }
}
