//! The messages and calls that wait in one machine, in the order in which they are due.

use std::sync::Arc;
use std::time::Duration;

use fsm_core::Dispatcher;

pub(crate) enum Errand<M, C> {
    /// Each of an entity's machines may get the same one.
    Message(Arc<M>),
    Call(C),
}

pub(crate) struct Mailbox<M, C>(Dispatcher<(), Errand<M, C>>);

impl<M, C> Mailbox<M, C> {
    pub const fn new() -> Self {
        Self(Dispatcher::new())
    }

    pub fn is_empty(&self) -> bool {
        self.0.waiting().next().is_none()
    }

    pub fn has_call(&self) -> bool {
        self.0.waiting().any(|(_, it)| matches!(it.message, Errand::Call(_)))
    }

    /// Each with the time that it has left.
    pub fn messages(&self) -> impl Iterator<Item = (Duration, &Arc<M>)> {
        self.0.waiting().filter_map(|(ticket, telegram)| match &telegram.message {
            Errand::Message(message) => Some((self.0.time_left(ticket)?, message)),
            Errand::Call(_) => None,
        })
    }

    pub fn post(&mut self, errand: Errand<M, C>, delay: Duration) {
        self.0.send_after((), (), errand, delay);
    }

    pub fn advance(&mut self, dt: Duration) {
        self.0.advance(dt);
    }

    pub fn take_due(&mut self) -> Option<Errand<M, C>> {
        let (first, _) = self.0.waiting().next()?;
        self.0.time_left(first)?.is_zero().then(|| Some(self.0.cancel(first)?.message))?
    }

    pub fn cancel_messages(&mut self) {
        self.0.retain(|it| matches!(it.message, Errand::Call(_)));
    }

    /// Drops all that waits, for these.
    pub fn refill(&mut self, messages: impl IntoIterator<Item = (Duration, Arc<M>)>) {
        self.0.retain(|_| false);
        for (left, message) in messages {
            self.post(Errand::Message(message), left);
        }
    }
}
