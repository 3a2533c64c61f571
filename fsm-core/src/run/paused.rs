//! Paused visits, which are out of their slots.

use alloc::vec::Vec;

use super::RunningTimer;
use super::visit::{Owed, Plans, Visit};
use crate::base::id::StateId;
use crate::base::pool::{Pool, clone_in_place};
use crate::base::time::Moment;

pub(crate) struct PausedVisit {
    pub(crate) state: StateId,
    pub(crate) visit: Visit,
    pub(crate) plans: Plans,
}

/// The visits that one push has paused, in chart order.
pub(crate) type Push = Pool<PausedVisit>;

#[derive(Default)]
pub(crate) struct Stack {
    /// The earliest first.
    pub(super) pushes: Pool<Push>,
    /// The time of each of their visits, by state and then by depth, so that no search grows with the stack.
    times: Vec<(StateId, Moment)>,
}

impl PausedVisit {
    #[inline]
    pub(crate) fn now(&self) -> Moment {
        self.plans.excess.plus(self.visit.nanos)
    }

    /// Whether it has any, beside the resume that every paused visit is owed.
    #[inline]
    pub(super) fn has_plans(&self) -> bool {
        let Plans { timers, queued, place, owed, excess } = &self.plans;
        !timers.is_empty()
            || queued.is_some()
            || place.is_some()
            || *owed != Some(Owed::Resume)
            || *excess != Moment::ZERO
    }

    #[inline]
    pub(crate) fn timers(&self) -> impl Iterator<Item = RunningTimer> {
        self.plans.timers.iter().map(|&it| RunningTimer::new(self.state.owner(), it, self.now()))
    }
}

impl Push {
    #[inline]
    pub(crate) fn holds(&self, state: StateId) -> bool {
        self.binary_search_by_key(&state, |visit| visit.state).is_ok()
    }

    #[inline]
    pub(crate) fn states(&self) -> impl Iterator<Item = StateId> {
        self.iter().map(|visit| visit.state)
    }

    /// Its outermost state.
    #[inline]
    pub(crate) fn top(&self) -> Option<StateId> {
        self.states().next()
    }
}

impl Stack {
    /// The times of the paused visits of `state`, by depth.
    #[inline]
    pub(super) fn times_of(&self, state: StateId) -> &[(StateId, Moment)] {
        &self.times[self.times.partition_point(|it| it.0 < state)..end_of(&self.times, state)]
    }

    /// Adds a push, whose visits `fill` adds.
    #[inline(always)]
    pub(super) fn push(&mut self, fill: impl FnOnce(&mut Push)) {
        let push = self.pushes.add(Push::default);
        push.truncate(0);
        fill(push);
        for visit in push.iter() {
            match (end_of(&self.times, visit.state), (visit.state, visit.now())) {
                (end, time) if end == self.times.len() => self.times.push(time),
                (end, time) => self.times.insert(end, time),
            }
        }
    }

    /// It holds the latest paused visit of each of its states.
    #[inline(always)]
    pub(super) fn remove(&mut self, index: usize) -> &mut Push {
        let push = self.pushes.remove(index);
        for state in push.states() {
            match end_of(&self.times, state) {
                end if end == self.times.len() => _ = self.times.pop(),
                end => _ = self.times.remove(end - 1),
            }
        }
        push
    }
}

/// One past the last time of `state`. In a shallow stack that is mostly the end.
#[inline(always)]
fn end_of(times: &[(StateId, Moment)], state: StateId) -> usize {
    match times.last() {
        Some(last) if last.0 > state => times.partition_point(|it| it.0 <= state),
        _ => times.len(),
    }
}

clone_in_place!(PausedVisit { state, visit, plans });
clone_in_place!(Stack { pushes, times });
