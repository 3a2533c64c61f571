//! When the instant replies of one delivery count as endless.
//!
//! Replies that go round are caught by how many were delivered. Replies that multiply would fill
//! the memory long before that, so they are caught by how many wait.

use core::time::Duration;

use super::{Dispatcher, Ticket};

/// Any call may deliver this many replies.
const REPLIES: u64 = 100_000;
/// It may deliver this many more for each telegram that was due before it.
const REPLIES_EACH: u64 = 16;
/// The largest broadcast that a receiver is sure to get through.
const BROADCAST: u64 = 1_000_000;
/// However many telegrams were due, no more replies than this may wait, which bounds their memory.
const MOST_WAITING: u64 = 4_000_000;

pub(super) struct ReplyLimit {
    now: Duration,
    first_reply: u64,
    /// Of the telegrams delivered so far, those sent before the call and those sent during it.
    originals: u64,
    replies: u64,
    /// The most telegrams that a receiver has sent in answer to one.
    widest_broadcast: u64,
    /// The dispatcher's, before the last receiver ran.
    next_number: u64,
    /// The length of the queue past which its replies are counted.
    count_at: u64,
}

impl ReplyLimit {
    pub(super) fn new<Id, M>(post: &Dispatcher<Id, M>) -> Self {
        Self {
            now: post.now,
            first_reply: post.next_number,
            originals: 0,
            replies: 0,
            widest_broadcast: 0,
            next_number: post.next_number,
            count_at: post.waiting.len() as u64 + BROADCAST,
        }
    }

    pub(super) fn is_reply(&self, ticket: Ticket) -> bool {
        ticket.number >= self.first_reply
    }

    /// Counts a telegram just taken from `post`, and says whether it may be delivered.
    pub(super) fn admits<Id, M>(&mut self, ticket: Ticket, post: &Dispatcher<Id, M>) -> bool {
        // A receiver may have put an older dispatcher in its place.
        let just_sent = post.next_number.saturating_sub(self.next_number);
        self.next_number = post.next_number;
        self.widest_broadcast = self.widest_broadcast.max(just_sent.min(BROADCAST));
        if self.is_reply(ticket) {
            self.replies += 1;
        } else {
            self.originals += 1;
        }
        // Room for each further telegram of that broadcast, and for an answer to it.
        let for_broadcast = 2 * self.widest_broadcast.saturating_sub(1);
        self.replies <= allowance(self.originals) + for_broadcast && !self.is_flooded(post)
    }

    /// Counting walks the queue, so it waits until that has grown enough to matter.
    fn is_flooded<Id, M>(&mut self, post: &Dispatcher<Id, M>) -> bool {
        let waiting = post.waiting.len() as u64;
        if waiting <= self.count_at {
            return false;
        }
        let (mut originals, mut replies) = (self.originals, 0);
        for &ticket in post.waiting.keys().take_while(|ticket| ticket.due <= self.now) {
            if self.is_reply(ticket) {
                replies += 1;
            } else {
                originals += 1;
            }
        }
        let Some(room) = (allowance(originals) + BROADCAST).min(MOST_WAITING).checked_sub(replies)
        else {
            return true;
        };
        self.count_at = waiting + room.max(REPLIES);
        false
    }
}

fn allowance(originals: u64) -> u64 {
    REPLIES + REPLIES_EACH * originals
}
