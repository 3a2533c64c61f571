//! The messages and calls that wait in one machine, in the order in which they are due.

use std::sync::Arc;
use std::time::Duration;

use fsm_core::Dispatcher;

pub(crate) enum Errand<M, C> {
    /// Each of an entity's machines may get the same one.
    Message(Arc<M>),
    Call(C),
}

/// In the order of their posting.
pub(crate) type Number = u64;

pub(crate) struct Mailbox<M, C> {
    /// Each is "from" its number.
    errands: Dispatcher<Number, Errand<M, C>>,
    posted: Number,
}

impl<M, C> Mailbox<M, C> {
    pub const fn new() -> Self {
        Self { errands: Dispatcher::new(), posted: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.errands.waiting().next().is_none()
    }

    pub fn has_call(&self) -> bool {
        self.errands.waiting().any(|(_, it)| matches!(it.message, Errand::Call(_)))
    }

    /// Each with the time that it has left.
    pub fn messages(&self) -> impl Iterator<Item = (Duration, &Arc<M>)> {
        self.errands.waiting().filter_map(|(ticket, telegram)| match &telegram.message {
            Errand::Message(message) => Some((self.errands.time_left(ticket)?, message)),
            Errand::Call(_) => None,
        })
    }

    pub fn post(&mut self, errand: Errand<M, C>, delay: Duration) {
        self.posted += 1;
        self.errands.send_after(self.posted, 0, errand, delay);
    }

    pub fn advance(&mut self, dt: Duration) {
        self.errands.advance(dt);
    }

    pub fn take_due(&mut self) -> Option<(Number, Errand<M, C>)> {
        let (first, _) = self.errands.waiting().next()?;
        let due =
            self.errands.time_left(first)?.is_zero().then(|| self.errands.cancel(first))??;
        Some((due.from, due.message))
    }

    pub fn cancel_messages_before(&mut self, number: Number) {
        self.errands.retain(|it| it.from >= number || matches!(it.message, Errand::Call(_)));
    }

    /// Drops all that waits, for these.
    pub fn refill(&mut self, messages: impl IntoIterator<Item = (Duration, Arc<M>)>) {
        self.errands.retain(|_| false);
        for (left, message) in messages {
            self.post(Errand::Message(message), left);
        }
    }
}
