//! The steps that a script can await.

use alloc::boxed::Box;
use core::fmt;
use core::future::{pending, poll_fn};
use core::time::Duration;

use super::stage::{SharedStage, Work};
use crate::key::FsmKey;
use crate::state::FsmControl;

/// What the body of a [`Script`](super::Script) awaits its steps through. Pass it on to `async fn`s of
/// your own.
///
/// A step begins when it is first polled, and is cancelled if it is dropped, so steps can be raced and joined.
pub struct Cue<E: FsmKey>(pub(super) SharedStage<E>);

/// A step that has begun.
struct Begun<'a, E: FsmKey> {
    stage: &'a SharedStage<E>,
    id: u64,
}

impl<E: FsmKey> Cue<E> {
    /// Lends the context and the control to a closure, and gives what it returns. It takes no game time.
    ///
    /// If the closure requests a transition, the script goes no further in that hook.
    pub fn run<T, F>(&self, action: F) -> impl Future<Output = T> + Send
    where
        T: Send + 'static,
        F: FnOnce(&mut E::Context<'_>, &mut FsmControl<'_, E>) -> T + Send + 'static,
    {
        self.step(Work::Run(Box::new(|ctx, fsm| Box::new(action(ctx, fsm)))))
    }

    /// Waits for this much game time. Time left over from one wait counts toward the next.
    pub fn wait(&self, time: Duration) -> impl Future<Output = ()> + Send {
        self.step(Work::Wait(time))
    }

    /// Waits for the next tick of the clock.
    pub fn next_tick(&self) -> impl Future<Output = ()> + Send {
        self.step(Work::NextTick)
    }

    /// Waits until a condition holds. It is asked at once, and then on each tick.
    pub fn wait_until<F>(&self, condition: F) -> impl Future<Output = ()> + Send
    where
        F: FnMut(&E::Context<'_>) -> bool + Send + 'static,
    {
        self.step(Work::Until(Box::new(condition)))
    }

    /// Waits for a message that passes the test, and handles it. A [`run`](Self::run) that follows at
    /// once can read it through [`FsmControl::message`].
    pub fn wait_for_message<F>(&self, test: F) -> impl Future<Output = ()> + Send
    where
        F: FnMut(&E::Message) -> bool + Send + 'static,
    {
        self.step(Work::Message(Box::new(test)))
    }

    /// Notes how far the script has come. Snapshots hold the number.
    pub fn mark(&self, number: u32) {
        self.0.lock().mark = number;
    }

    /// If the script is starting again after a restore, the last [`mark`](Self::mark) before the snapshot,
    /// or zero. On an ordinary entry, `None`.
    #[must_use]
    pub fn restored(&self) -> Option<u32> {
        self.0.lock().restored
    }

    async fn step<T: 'static>(&self, work: Work<E>) -> T {
        let id = self.0.lock().begin(work);
        let step = Begun { stage: &self.0, id };
        let answer = poll_fn(|poller| step.stage.lock().poll(step.id, poller.waker())).await;
        match answer.downcast() {
            Ok(answer) => *answer,
            Err(_) => pending().await,
        }
    }
}

impl<E: FsmKey> Drop for Begun<'_, E> {
    fn drop(&mut self) {
        self.stage.withdraw(self.id);
    }
}

impl<E: FsmKey> Clone for Cue<E> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<E: FsmKey> fmt::Debug for Cue<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Cue(..)")
    }
}
