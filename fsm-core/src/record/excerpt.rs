//! Visits and their plans, out of the run: the active ones in a snapshot, or those that a push paused.

use alloc::vec::Vec;

use crate::chart_data::Target;
use crate::id::{Owner, RuleId, StateId};
use crate::time::Moment;
use crate::visit::{Owed, Place};

/// Its times are all relative, so they stand still.
#[derive(Debug, Default)]
pub(crate) struct Excerpt {
    /// In chart order.
    pub(crate) visits: Vec<RecordedVisit>,
    /// In the order in which they would fire.
    pub(crate) timers: Vec<RecordedTimer>,
    pub(crate) plans: Vec<Plan>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RecordedVisit {
    pub(crate) state: StateId,
    pub(crate) nanos: u64,
    pub(crate) previous: Option<StateId>,
    pub(crate) is_leaf: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RecordedTimer {
    pub(crate) owner: Owner,
    pub(crate) to: Target<StateId>,
    pub(crate) nanos_left: u64,
    pub(crate) setter: Setter,
    /// An earlier one has the same owner and target.
    pub(crate) is_overtaken: bool,
    pub(crate) has_waited: bool,
    pub(crate) rank: (Moment, u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setter {
    Hook,
    /// A save does not say which `after` it was.
    After(Option<RuleId>),
}

/// What a visit has, beside its timers. Queued states come first.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Plan {
    /// Its owner follows from the active states.
    Queued {
        to: StateId,
        /// For how many nanoseconds more it is tried.
        lasts: Option<u64>,
        rule: Option<RuleId>,
    },
    Sequence {
        owner: Owner,
        place: Place,
    },
    /// Every paused visit is owed something, so for those only an entry is listed.
    Owed {
        owner: Owner,
        hook: Owed,
    },
    /// An `after` that has fired or been cancelled, as have all others with its target. That tells it from
    /// one that is new.
    Spent {
        state: StateId,
        to: Target<StateId>,
    },
    /// A computed `after` that is new, and whose timer the next call sets.
    Unset {
        state: StateId,
        to: Target<StateId>,
    },
    /// The one thing here that belongs to no visit. It is listed with the active ones.
    Cooldown {
        state: StateId,
        nanos_left: u64,
    },
}

impl Excerpt {
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.visits.clear();
        self.timers.clear();
        self.plans.clear();
    }

    /// Whether it has a visit of `state`, if it fits its chart.
    #[inline]
    pub(crate) fn holds(&self, state: StateId) -> bool {
        self.visits.binary_search_by_key(&state, |visit| visit.state).is_ok()
    }

    #[inline]
    pub(crate) fn states(&self) -> impl DoubleEndedIterator<Item = StateId> {
        self.visits.iter().map(|visit| visit.state)
    }

    #[inline]
    pub(crate) fn leaves(&self) -> impl Iterator<Item = StateId> {
        self.visits.iter().filter(|visit| visit.is_leaf).map(|visit| visit.state)
    }

    #[inline]
    pub(crate) fn first_leaf(&self) -> Option<StateId> {
        self.leaves().next()
    }

    /// The outermost state of a push.
    #[inline]
    pub(crate) fn top(&self) -> Option<StateId> {
        self.states().next()
    }

    /// For a paused visit that has had its `on_exit`, and may be resumed all the same.
    pub(crate) fn mark_unentered(&mut self, owner: Owner) {
        self.timers.retain(|timer| timer.owner != owner);
        self.plans.push(Plan::Owed { owner, hook: Owed::Enter });
    }
}

impl Clone for Excerpt {
    fn clone(&self) -> Self {
        Self { visits: self.visits.clone(), timers: self.timers.clone(), plans: self.plans.clone() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        let Self { visits, timers, plans } = source;
        self.visits.clone_from(visits);
        self.timers.clone_from(timers);
        self.plans.clone_from(plans);
    }
}
