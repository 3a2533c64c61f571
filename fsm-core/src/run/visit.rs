//! A visit: all that the engine keeps for a state from its entry to its exit.
//!
//! Every visit has a [`Visit`], inline in the manager. Most machines never plan anything, so its
//! [`Plans`] are allocated on first use. All its deadlines are moments of its own time. So a paused
//! visit simply stops, a push and a pop move it, and a snapshot copies it.

use smallvec::SmallVec;

use crate::base::id::{RuleId, StateId};
use crate::base::time::Moment;
use crate::chart::data::Target;

/// The visit in one slot.
// Packed, so that the run's flags fit beside it and a flat manager stays at 24 bytes.
#[derive(Clone, Copy, Debug, Default)]
#[repr(Rust, packed(2))]
pub struct Visit {
    pub(crate) nanos: u64,
    /// `None` while the slot is vacant, and then the other fields mean nothing.
    pub(crate) state: Option<StateId>,
    /// The last leaf of its layer that was current outside it.
    pub(crate) previous: Option<StateId>,
    /// Entered since the pass or the delivery under way began, which therefore skips it.
    pub(crate) is_new: bool,
    pub(crate) first_turn: FirstTurn,
}

/// Whether a visit must have a turn before a timer ends it. It means something only while timers fire.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum FirstTurn {
    /// It has had one, or no timer began it.
    #[default]
    Had,
    /// It has just begun, and whatever began it will say which.
    Unknown,
    Owed,
}

/// What a visit has arranged for later. Those of a vacant slot are empty.
#[derive(Default)]
pub(crate) struct Plans {
    /// For each target, at most one that a rule set and one that a hook set.
    pub(crate) timers: SmallVec<[Timer; 1]>,
    /// This is the outermost visit that it exits.
    pub(crate) queued: Option<Queued>,
    pub(crate) place: Option<Place>,
    pub(crate) owed: Option<Owed>,
    /// The time that the visit has had since its `nanos` were full, after 584 years.
    pub(crate) excess: Moment,
}

/// A hook that a visit has yet to get. If the visit is active, the next call begins with that hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owed {
    /// It is unentered, after a panic or a fitted save.
    Enter,
    /// It has had its `on_pause`.
    Resume,
}

/// A transition that a visit makes at a set time.
#[derive(Clone, Copy)]
pub(crate) struct Timer {
    /// [`Moment::NEVER`] for a computed `after` that is newer than the save that was restored. Only the
    /// next call has a context to compute it from.
    pub(crate) due: Moment,
    /// Higher than that of each timer that the machine has set before it.
    pub(crate) number: u64,
    pub(crate) target: Target<StateId>,
    /// The `after` that set it, unless a hook did.
    pub(crate) rule: Option<RuleId>,
    /// It is due, and has found no outcome ready.
    pub(crate) has_waited: bool,
}

/// A transition that waits for `can_exit`.
#[derive(Clone, Copy)]
pub(crate) struct Queued {
    pub(crate) target: StateId,
    /// The last moment at which it is tried, or [`Moment::NEVER`].
    pub(crate) until: Moment,
    /// The rule that queued it, for tools. A save leaves it out.
    pub(crate) rule: Option<RuleId>,
}

/// The timer of an `after`, in the manager itself. It spares the machine its plans.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InlineTimer {
    /// The time in state from which it may fire.
    pub(super) fires_from: u64,
    /// As in a [`Timer`]. It stays when the timer has gone, so that later numbers are higher.
    pub(super) number: u64,
}

/// How far a `Sequence` has come.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) step: u32,
    /// The moment from which that step counts.
    pub(crate) since: Moment,
    /// Its latest step asked for a push, so the message that causes the pop is its answer.
    pub(crate) has_pushed: bool,
    /// A fingerprint of the list that `step` counts in. Zero if that is not known.
    pub(crate) list: u32,
}

impl Place {
    /// The name of the value by which a restore shows a `Sequence` the `list` of its place.
    pub(crate) const LIST: &str = "(steps)";

    pub(crate) fn first(since: Moment) -> Self {
        Self { step: 0, since, has_pushed: false, list: 0 }
    }
}

impl Plans {
    /// Empties them, and keeps their space.
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.timers.clear();
        (self.queued, self.place, self.owed, self.excess) = (None, None, None, Moment::ZERO);
    }

    pub(crate) fn is_empty(&self) -> bool {
        let has_wait = !self.timers.is_empty() || self.place.is_some();
        !has_wait && !self.need_every_call() && self.excess == Moment::ZERO
    }

    /// Whether something here waits for no set time.
    #[inline]
    pub(crate) fn need_every_call(&self) -> bool {
        self.queued.is_some() || self.owed.is_some() || self.timers.iter().any(Timer::is_unset)
    }

    /// Adds a timer, unless one of its kind is no later.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn add_timer(&mut self, new: Timer) {
        if self.timers.is_empty() { self.timers.push(new) } else { self.add_further_timer(new) }
    }

    #[inline(never)]
    fn add_further_timer(&mut self, new: Timer) {
        match self.timers.iter_mut().find(|old| old.kind() == new.kind()) {
            Some(old) if old.due <= new.due => {}
            Some(old) => *old = new,
            None => self.timers.push(new),
        }
    }

    pub(crate) fn has_one_timer_of_each_kind(&self) -> bool {
        let is_first = |(position, timer): (usize, &Timer)| {
            self.timers[..position].iter().all(|earlier| earlier.kind() != timer.kind())
        };
        self.timers.iter().enumerate().all(is_first)
    }
}

impl Clone for Plans {
    fn clone(&self) -> Self {
        Self { timers: SmallVec::from_slice(&self.timers), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        let Self { timers, queued, place, owed, excess } = source;
        match (&mut self.timers[..], &timers[..]) {
            ([], []) => {}
            ([own], [timer]) => *own = *timer,
            _ => self.timers.clone_from(timers),
        }
        (self.queued, self.place, self.owed, self.excess) = (*queued, *place, *owed, *excess);
    }
}

impl Timer {
    /// It gets its number when it is set.
    #[inline(always)]
    pub(crate) fn new(target: Target<StateId>, due: Moment, rule: Option<RuleId>) -> Self {
        Self { due, number: 0, target, rule, has_waited: false }
    }

    #[inline]
    pub(crate) fn is_unset(&self) -> bool {
        self.due == Moment::NEVER
    }

    /// Its target, and whether a rule set it.
    #[inline]
    fn kind(&self) -> (Target<StateId>, bool) {
        (self.target, self.rule.is_some())
    }
}

impl Queued {
    /// One that is tried until `lasts` nanoseconds from now.
    pub(crate) fn new(target: StateId, lasts: Option<u64>, rule: Option<RuleId>) -> Self {
        Self { target, until: lasts.map_or(Moment::NEVER, |nanos| Moment::ZERO.plus(nanos)), rule }
    }

    /// For how many nanoseconds after `now` it is tried.
    pub(crate) fn lasts(self, now: Moment) -> Option<u64> {
        (self.until != Moment::NEVER).then(|| self.until.since(now))
    }
}

impl InlineTimer {
    /// No visit lasts longer, so an update need not ask whether there is a timer.
    pub(super) const NEVER: u64 = u64::MAX;
}

impl Default for InlineTimer {
    fn default() -> Self {
        Self { fires_from: Self::NEVER, number: 0 }
    }
}
