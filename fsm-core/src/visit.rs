//! A visit: all that the engine keeps for a state from its entry to its exit.
//!
//! Every visit has a [`Visit`], inline in the manager. Most machines never plan anything, so its
//! [`Plans`] are allocated on first use. One [`VisitId`](crate::id::VisitId) finds both, and
//! `Run::end_visit` ends them.

use smallvec::SmallVec;

use crate::chart_data::Target;
use crate::id::{RuleId, StateId};
use crate::time::Moment;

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
#[derive(Debug, Default)]
pub(crate) struct Plans {
    /// For each target, at most one that a rule set and one that a hook set.
    pub(crate) timers: SmallVec<[Timer; 1]>,
    /// This is the outermost visit that it exits.
    pub(crate) queued: Option<Queued>,
    pub(crate) place: Option<Place>,
    pub(crate) owed: Option<Owed>,
}

/// A hook that an active visit has yet to get. The next call begins with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owed {
    /// It is unentered, after a panic or a fitted save.
    Enter,
    /// It has had its `on_pause`.
    Resume,
}

/// A transition that a visit makes at a set time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timer {
    pub(crate) due: Moment,
    /// How many timers the machine had set before it.
    pub(crate) number: u64,
    pub(crate) target: Target<StateId>,
    /// The `after` that set it, unless a hook did.
    pub(crate) rule: Option<RuleId>,
    /// It is due, and has found no outcome ready.
    pub(crate) has_waited: bool,
}

/// A transition that waits for `can_exit`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Queued {
    pub(crate) target: StateId,
    /// The last moment at which it is tried, or [`Moment::NEVER`].
    pub(crate) until: Moment,
    /// The rule that queued it, for tools. A save leaves it out.
    pub(crate) rule: Option<RuleId>,
}

/// The timer of a flat chart's first `after`, as the time in state from which it may fire. It spares
/// the machine its plans, for as long as it is the only timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InlineTimer(pub(crate) u64);

/// How far a `Sequence` has come.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub(crate) step: u32,
    /// What has been waited and not yet spent.
    pub(crate) nanos: u64,
    /// The time that its visit began or resumed with. It matters only in that call, so no snapshot holds it.
    pub(crate) head_start: u64,
    /// Its latest step asked for a push, so the message that causes the pop is its answer.
    pub(crate) has_pushed: bool,
}

impl Plans {
    /// Empties them, and keeps their space.
    pub(crate) fn clear(&mut self) {
        self.timers.clear();
        (self.queued, self.place, self.owed) = (None, None, None);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.timers.is_empty() && self.place.is_none() && !self.need_every_call()
    }

    /// Whether something here waits for no set time.
    pub(crate) fn need_every_call(&self) -> bool {
        self.queued.is_some() || self.owed.is_some()
    }

    /// Adds a timer, unless one of its kind is no later.
    #[inline]
    pub(crate) fn add_timer(&mut self, new: Timer) {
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

    /// Whether another timer reaches its target first, and ends it. It is kept only for a later
    /// version of the chart, which may lack that other one.
    pub(crate) fn is_overtaken(&self, timer: &Timer) -> bool {
        self.timers.iter().any(|it| it.target == timer.target && it.rank() < timer.rank())
    }
}

impl Clone for Plans {
    fn clone(&self) -> Self {
        Self { timers: SmallVec::from_slice(&self.timers), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        let Self { timers, queued, place, owed } = source;
        match (&mut self.timers[..], &timers[..]) {
            ([], []) => {}
            ([own], [timer]) => *own = *timer,
            _ => self.timers.clone_from(timers),
        }
        (self.queued, self.place, self.owed) = (*queued, *place, *owed);
    }
}

impl Timer {
    /// Its target, and whether a rule set it.
    fn kind(&self) -> (Target<StateId>, bool) {
        (self.target, self.rule.is_some())
    }

    /// Timers fire soonest first, ties in the order set.
    pub(crate) fn rank(&self) -> (Moment, u64) {
        (self.due, self.number)
    }
}

impl InlineTimer {
    /// No visit lasts longer, so an update need not ask whether there is a timer.
    pub(crate) const NEVER: Self = Self(u64::MAX);
}

impl Default for InlineTimer {
    fn default() -> Self {
        Self::NEVER
    }
}
