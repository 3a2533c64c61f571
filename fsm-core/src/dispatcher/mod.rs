//! Messages between agents, at once or after a delay.

#[cfg(feature = "serde")]
mod serde_impls;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;
use core::mem::take;
use core::time::Duration;

use crate::base::time::SLACK;

const TOLERANCE: Duration = Duration::from_nanos(SLACK);
/// Any shorter delay would be over as it began, and a reply that has one would be instant.
const SHORTEST_DELAY: Duration = Duration::from_nanos(SLACK + 1);
/// A 16-bit target cannot count further.
const DEFAULT_REPLY_LIMIT: usize = 1_000_usize.saturating_mul(1_000);

/// A message with its sender and its receiver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Telegram<Id, M> {
    /// The sender.
    pub from: Id,
    /// The receiver.
    pub to: Id,
    /// What it says.
    pub message: M,
}

/// Names a waiting telegram, to [cancel](Dispatcher::cancel) it. Tickets sort in delivery order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ticket {
    due: Duration,
    number: u64,
}

/// Carries telegrams between agents that are named by an `Id` of your choice.
///
/// Delivery is by due time, ties in the order sent. A delay is over once 0.1 ms or less is left, so
/// 100 ms takes six frames of `1s / 60`. Each telegram costs O(log n) in the number waiting. Put
/// the dispatcher in the context, so that hooks can send.
///
/// ```
/// use fsm_core::prelude::*;
/// use std::time::Duration;
///
/// type Post = Dispatcher<usize, &'static str>;
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// #[fsm(context = Post, message = Telegram<usize, &'static str>, state = ())]
/// enum Guard {
///     #[fsm(on(Telegram { message: "alarm", .. } => Alert))]
///     Calm,
///     Alert,
/// }
///
/// let mut post = Post::new();
/// let mut guards = [FsmManager::<Guard>::new(), FsmManager::new()];
/// guards[1].start(&mut post)?;
///
/// post.send_after(0, 1, "alarm", Duration::from_secs(2));
/// post.advance(Duration::from_secs(2));
/// let report = post.deliver(|post, telegram| {
///     let guard = guards.get_mut(telegram.to)?;
///     Some(guard.send(post, *telegram))
/// })?;
///
/// assert!(report.undelivered.is_empty());
/// assert_eq!(guards[1].current_state(), Some(Guard::Alert));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dispatcher<Id, M> {
    now: Duration,
    next_number: u64,
    waiting: BTreeMap<Ticket, Telegram<Id, M>>,
    /// Kept over a call that fails, so that the next report has them.
    undelivered: Vec<Telegram<Id, M>>,
    reply_limit: usize,
}

/// What one [`deliver`](Dispatcher::deliver) did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "it lists the telegrams whose receiver is gone"]
#[non_exhaustive]
pub struct DeliveryReport<Id, M> {
    /// How many telegrams reached their receiver.
    pub delivered: usize,
    /// Those whose receiver is gone.
    pub undelivered: Vec<Telegram<Id, M>>,
}

/// Why a [`deliver`](Dispatcher::deliver) stopped early.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DispatchError<Id, M, X> {
    /// A receiver returned an error. The other telegrams wait for the next call.
    #[non_exhaustive]
    Receiver {
        /// What it was given.
        telegram: Telegram<Id, M>,
        /// What it returned.
        error: X,
    },
    /// Receivers sent more instant replies than the [limit](Dispatcher::set_reply_limit).
    /// Telegrams that have a delay, or were sent before the call, wait for the next call.
    #[non_exhaustive]
    EndlessReplies {
        /// The limit that they passed.
        limit: usize,
        /// The replies still to deliver, taken out so that the next call can go on.
        dropped: Vec<Telegram<Id, M>>,
    },
}

impl<Id, M> Dispatcher<Id, M> {
    /// A dispatcher with nothing waiting, at time zero.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            now: Duration::ZERO,
            next_number: 0,
            waiting: BTreeMap::new(),
            undelivered: Vec::new(),
            reply_limit: DEFAULT_REPLY_LIMIT,
        }
    }

    /// Sets how many instant replies one [`deliver`](Self::deliver) allows: the telegrams that its
    /// receivers send with no delay. The default is 1,000,000.
    ///
    /// The limit is not saved, so a dispatcher that is deserialized has the default.
    pub fn set_reply_limit(&mut self, limit: usize) {
        self.reply_limit = limit;
    }

    /// Sends a telegram that is due now: in the delivery under way, or else the next. It follows
    /// all that are due already.
    pub fn send(&mut self, from: Id, to: Id, message: M) -> Ticket {
        self.send_after(from, to, message, Duration::ZERO)
    }

    /// Sends a telegram that is due after `delay` of game time.
    ///
    /// A delay above zero always waits for the clock to [advance](Self::advance): one of 0.1 ms or
    /// less is raised to just over that.
    pub fn send_after(&mut self, from: Id, to: Id, message: M, delay: Duration) -> Ticket {
        let due = if delay.is_zero() {
            self.due_by()
        } else {
            self.now.saturating_add(delay.max(SHORTEST_DELAY))
        };
        let ticket = Ticket { due, number: self.next_number };
        self.next_number += 1;
        self.waiting.insert(ticket, Telegram { from, to, message });
        ticket
    }

    /// Takes back a telegram, if it is still waiting.
    pub fn cancel(&mut self, ticket: Ticket) -> Option<Telegram<Id, M>> {
        self.waiting.remove(&ticket)
    }

    /// Advances the dispatcher's clock.
    pub fn advance(&mut self, dt: Duration) {
        self.now = self.now.saturating_add(dt);
    }

    /// Cancels the waiting telegrams that fail the test, such as those for an agent that has died.
    pub fn retain(&mut self, mut keep: impl FnMut(&Telegram<Id, M>) -> bool) {
        self.waiting.retain(|_, telegram| keep(telegram));
    }

    /// The waiting telegrams, in delivery order.
    pub fn waiting(&self) -> impl Iterator<Item = (Ticket, &Telegram<Id, M>)> {
        self.waiting.iter().map(|(&ticket, telegram)| (ticket, telegram))
    }

    /// What is left of a telegram's delay, if it is still waiting. It is zero once the telegram is due.
    #[must_use]
    pub fn time_left(&self, ticket: Ticket) -> Option<Duration> {
        let left = ticket.due.saturating_sub(self.now);
        let left = if left > TOLERANCE { left } else { Duration::ZERO };
        self.waiting.contains_key(&ticket).then_some(left)
    }

    /// Delivers all that is due, instant replies included.
    ///
    /// `receive` gets the dispatcher back, to lend to the receiver's hooks. It returns what the
    /// receiver's `send` did, or `None` if the receiver is gone.
    ///
    /// # Errors
    ///
    /// The first error of a receiver, or [`EndlessReplies`](DispatchError::EndlessReplies).
    pub fn deliver<T, X>(
        &mut self,
        receive: impl FnMut(&mut Self, &Telegram<Id, M>) -> Option<Result<T, X>>,
    ) -> Result<DeliveryReport<Id, M>, DispatchError<Id, M, X>> {
        Self::deliver_in(self, |this| this, receive)
    }

    /// As [`deliver`](Self::deliver), for a dispatcher that is a field of the context: `find`
    /// reaches it, and `receive` gets the whole of `world`.
    ///
    /// # Errors
    ///
    /// The first error of a receiver, or [`EndlessReplies`](DispatchError::EndlessReplies).
    pub fn deliver_in<W: ?Sized, T, X>(
        world: &mut W,
        find: impl Fn(&mut W) -> &mut Self,
        mut receive: impl FnMut(&mut W, &Telegram<Id, M>) -> Option<Result<T, X>>,
    ) -> Result<DeliveryReport<Id, M>, DispatchError<Id, M, X>> {
        let first_reply = find(world).next_instant_ticket();
        let (mut delivered, mut replies) = (0, 0);
        while let Some(telegram) = find(world).pop_due(first_reply.due) {
            let next_reply = find(world).next_instant_ticket();
            match receive(world, &telegram) {
                Some(Ok(_)) => delivered += 1,
                Some(Err(error)) => return Err(DispatchError::Receiver { telegram, error }),
                None => find(world).undelivered.push(telegram),
            }
            // Replies count as they are sent: those that multiply would fill the memory before
            // their turn came.
            let this = find(world);
            replies += this.count_replies_from(next_reply);
            if replies > this.reply_limit {
                let dropped = this.take_replies_from(first_reply);
                return Err(DispatchError::EndlessReplies { limit: this.reply_limit, dropped });
            }
        }
        Ok(DeliveryReport { delivered, undelivered: take(&mut find(world).undelivered) })
    }

    /// The latest time that counts as due.
    fn due_by(&self) -> Duration {
        self.now.saturating_add(TOLERANCE)
    }

    /// The ticket that `send` would give.
    fn next_instant_ticket(&self) -> Ticket {
        Ticket { due: self.due_by(), number: self.next_number }
    }

    fn pop_due(&mut self, due_at_start: Duration) -> Option<Telegram<Id, M>> {
        // A receiver may have advanced the clock, or rewound it by loading a save.
        let due_by = due_at_start.min(self.due_by());
        let first = self.waiting.first_entry()?;
        (first.key().due <= due_by).then(|| first.remove())
    }

    fn count_replies_from(&self, first: Ticket) -> usize {
        if self.next_number == first.number {
            return 0;
        }
        self.waiting.range(first..).take_while(|(ticket, _)| ticket.due == first.due).count()
    }

    #[cold]
    fn take_replies_from(&mut self, first: Ticket) -> Vec<Telegram<Id, M>> {
        let mut replies = self.waiting.split_off(&first);
        let mut delayed = replies.split_off(&Ticket { number: u64::MAX, ..first });
        self.waiting.append(&mut delayed);
        replies.into_values().collect()
    }
}

impl<Id, M> Default for Dispatcher<Id, M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Id: fmt::Debug, M, X: fmt::Display> fmt::Display for DispatchError<Id, M, X> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Receiver { telegram: Telegram { from, to, .. }, error } => {
                write!(f, "{to:?} failed on a telegram from {from:?}: {error}")
            }
            Self::EndlessReplies { limit, dropped } => {
                write!(f, "agents passed the limit of {limit} instant replies")?;
                if let Some(Telegram { from, to, .. }) = dropped.first() {
                    write!(f, ", {from:?} and {to:?} among them")?;
                }
                f.write_str(": send one of the replies with a delay, or call `set_reply_limit`")
            }
        }
    }
}

/// `X` need not be an `Error` itself, so that it can be a `Box<dyn Error>`.
impl<Id: fmt::Debug, M: fmt::Debug, X: fmt::Debug + fmt::Display> core::error::Error
    for DispatchError<Id, M, X>
{
}
