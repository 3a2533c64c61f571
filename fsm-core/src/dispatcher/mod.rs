//! Messages between agents, at once or after a delay.

mod limit;
#[cfg(feature = "serde")]
mod serde_impls;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;
use core::mem::take;
use core::time::Duration;

use self::limit::ReplyLimit;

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
/// Delivery is by due time, ties in the order sent. Each telegram costs O(log n) in the number
/// waiting. Put the dispatcher in the context, so that hooks can send.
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
    /// Agents kept answering each other. One call allows 100,000 instant replies, and 16 more for
    /// each telegram that was due before it. It ends once it has delivered more than that, or about
    /// a million more than that are waiting, or four million in all.
    ///
    /// A receiver's largest broadcast, up to a million, is delivered on top, with an answer to each
    /// of its telegrams. Telegrams that are not yet due never count, and those sent before the call
    /// are never dropped.
    #[non_exhaustive]
    EndlessReplies {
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
        }
    }

    /// Sends a telegram that is due now: in the delivery under way, or else the next.
    pub fn send(&mut self, from: Id, to: Id, message: M) -> Ticket {
        self.send_after(from, to, message, Duration::ZERO)
    }

    /// Sends a telegram that is due after `delay` of game time.
    pub fn send_after(&mut self, from: Id, to: Id, message: M, delay: Duration) -> Ticket {
        let ticket = Ticket { due: self.now.saturating_add(delay), number: self.next_number };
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

    /// The game time until a telegram is due, if it is still waiting.
    #[must_use]
    pub fn time_left(&self, ticket: Ticket) -> Option<Duration> {
        self.waiting.contains_key(&ticket).then(|| ticket.due.saturating_sub(self.now))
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
        let (now, mut limit, mut delivered) = (find(world).now, ReplyLimit::new(find(world)), 0);
        while let Some((ticket, telegram)) = find(world).pop_due(now) {
            let this = find(world);
            if !limit.admits(ticket, this) {
                this.waiting.insert(ticket, telegram);
                let dropped = this.take_replies(now, &limit);
                return Err(DispatchError::EndlessReplies { dropped });
            }
            match receive(world, &telegram) {
                Some(Ok(_)) => delivered += 1,
                Some(Err(error)) => return Err(DispatchError::Receiver { telegram, error }),
                None => find(world).undelivered.push(telegram),
            }
        }
        Ok(DeliveryReport { delivered, undelivered: take(&mut find(world).undelivered) })
    }

    #[cold]
    fn take_replies(&mut self, now: Duration, limit: &ReplyLimit) -> Vec<Telegram<Id, M>> {
        let (mut replies, mut originals) = (Vec::new(), Vec::new());
        while let Some((ticket, telegram)) = self.pop_due(now) {
            if limit.is_reply(ticket) {
                replies.push(telegram);
            } else {
                originals.push((ticket, telegram));
            }
        }
        self.waiting.extend(originals);
        replies
    }

    fn pop_due(&mut self, now: Duration) -> Option<(Ticket, Telegram<Id, M>)> {
        let first = self.waiting.first_entry()?;
        (first.key().due <= now).then(|| first.remove_entry())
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
            Self::EndlessReplies { dropped } => {
                f.write_str("agents answer each other for ever")?;
                if let Some(Telegram { from, to, .. }) = dropped.first() {
                    write!(f, ", {from:?} and {to:?} among them")?;
                }
                f.write_str(": send one of the replies with a delay")
            }
        }
    }
}

/// `X` need not be an `Error` itself, so that it can be a `Box<dyn Error>`.
impl<Id: fmt::Debug, M: fmt::Debug, X: fmt::Debug + fmt::Display> core::error::Error
    for DispatchError<Id, M, X>
{
}
