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
    /// False only if its plans are just the resume that every paused visit is owed. Most are, and need no copying.
    pub(super) has_plans: bool,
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
    #[inline(never)]
    fn keep(&mut self, plans: Option<&Plans>) {
        self.plans.clone_from(plans.unwrap_or(&Plans::default()));
        self.has_plans = !self.plans.is_empty();
        self.plans.owed.get_or_insert(Owed::Resume);
    }
    #[inline]
    pub(crate) fn now(&self) -> Moment {
        self.plans.excess.plus(self.visit.nanos)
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

    #[inline(always)]
    pub(super) fn begin_push(&mut self) {
        self.pushes.add(Push::default).truncate(0);
    }

    /// Adds a visit to the latest push.
    #[inline(always)]
    pub(super) fn add(&mut self, state: StateId, visit: Visit, plans: Option<&Plans>) {
        let blank = || PausedVisit { state, visit, plans: Plans::default(), has_plans: true };
        let paused = self.pushes.latest_mut().add(blank);
        (paused.state, paused.visit) = (state, visit);
        let mut time = Moment::ZERO.plus(visit.nanos);
        if paused.has_plans || plans.is_some() {
            paused.keep(plans);
            time = paused.now();
        }
        match end_of(&self.times, state) {
            end if end == self.times.len() => self.times.push((state, time)),
            end => self.times.insert(end, (state, time)),
        }
    }

    /// Takes out a push, and shows `take` each of its visits. Those are the latest paused ones of their states.
    #[inline(always)]
    pub(super) fn remove(&mut self, index: usize, mut take: impl FnMut(&PausedVisit)) {
        for paused in self.pushes.remove(index).iter() {
            match end_of(&self.times, paused.state) {
                end if end == self.times.len() => self.times.truncate(end.wrapping_sub(1)),
                end => _ = self.times.remove(end - 1),
            }
            take(paused);
        }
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

clone_in_place!(PausedVisit { state, visit, plans, has_plans });
clone_in_place!(Stack { pushes, times });
