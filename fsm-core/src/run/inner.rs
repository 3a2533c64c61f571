//! What a run knows of the machines that its states run: their active states, and for the inspector the rest.

use alloc::vec::Vec;
use core::mem::swap;
#[cfg(target_has_atomic = "8")]
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Run;
use crate::base::id::{Owner, StateId};
use crate::chart::facts::Fact;
use crate::chart::inner::{InnerState, Relayed, Shown};
use crate::chart::key::FsmEnum;

/// How each inner machine stood after its last call. Only an inspected run keeps that.
#[derive(Default)]
pub(super) struct InnerFacts {
    /// An observer, which has only a view, sets it. A target without atomics has no inspector to want them.
    #[cfg(target_has_atomic = "8")]
    are_wanted: AtomicBool,
    by_visit: Vec<((Owner, usize), Vec<Fact>)>,
}

/// The facts are no part of a snapshot, and a restore leaves none that are out of date.
impl Clone for InnerFacts {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {
        self.by_visit.clear();
    }
}

impl<E: FsmEnum> Run<E> {
    pub(crate) fn want_inner_facts(&self) {
        #[cfg(target_has_atomic = "8")]
        self.extras().inspect(|it| it.inner_facts.are_wanted.store(true, Relaxed));
    }

    #[inline]
    pub(crate) fn wants_inner_facts(&self) -> bool {
        #[cfg(target_has_atomic = "8")]
        if let Some(extras) = self.extras() {
            return extras.inner_facts.are_wanted.load(Relaxed);
        }
        false
    }

    pub(crate) fn inner_facts(&self, holder: Owner, visit: usize) -> Option<&[Fact]> {
        let all = &self.extras()?.inner_facts.by_visit;
        all.iter().find(|it| it.0 == (holder, visit)).map(|it| &it.1[..])
    }

    pub(crate) fn inner_facts_mut(&mut self, holder: Owner, visit: usize) -> &mut Vec<Fact> {
        let all = &mut self.extras_mut().inner_facts.by_visit;
        let place = all.iter().position(|it| it.0 == (holder, visit)).unwrap_or_else(|| {
            all.push(((holder, visit), Vec::new()));
            all.len() - 1
        });
        &mut all[place].1
    }

    pub(crate) fn has_inner_machine(&self, holder: Owner) -> bool {
        self.extras().is_some_and(|extras| extras.shown.iter().any(|it| it.holder == holder))
    }

    /// The active states inside one visit of `holder`, in chart order.
    pub(crate) fn shown_in(
        &self,
        holder: Owner,
        visit: usize,
    ) -> impl Iterator<Item = &InnerState> {
        let all = self.extras().into_iter().flat_map(|extras| &extras.shown);
        all.filter(move |it| it.holder == holder && it.visit == visit).map(|it| &it.inner)
    }

    pub(crate) fn shown_mut(&mut self) -> &mut Vec<Shown> {
        &mut self.extras_mut().shown
    }

    /// Adds this run's active states to what one visit of another machine shows.
    pub(crate) fn show(&self, holder: Owner, visit: usize, shown: &mut Vec<Shown>) {
        for owner in self.active_owners() {
            let own = owner.state().map(|state| self.as_inner(state));
            let below = self.shown_in(owner, self.paused_visits(owner));
            let all = own.into_iter().chain(below.map(|inner| self.lift(owner, inner)));
            shown.extend(all.map(|inner| Shown { holder, visit, inner }));
        }
    }

    /// One of its states, as a machine around it sees it.
    pub(crate) fn as_inner(&self, state: StateId) -> InnerState {
        let depth = self.chart.lineage(state.owner()).count() - 1;
        InnerState { chart: E::__erase(&self.chart.handle), state, depth }
    }

    /// The same for a state that is inside `holder`.
    pub(crate) fn lift(&self, holder: Owner, inner: &InnerState) -> InnerState {
        InnerState { depth: inner.depth + self.chart.lineage(holder).count(), ..inner.clone() }
    }

    /// Shows `shown` in place of what it did, which is left there.
    pub(crate) fn swap_shown(&mut self, shown: &mut Vec<Shown>) {
        if !shown.is_empty() || self.extras().is_some() {
            swap(self.shown_mut(), shown);
        }
    }

    #[inline]
    pub(crate) fn has_relayed(&self) -> bool {
        self.extras().is_some_and(|extras| !extras.relayed.is_empty())
    }

    /// What the observer has yet to hear of the inner machines.
    pub(crate) fn relayed_mut(&mut self) -> &mut Vec<Relayed> {
        &mut self.extras_mut().relayed
    }
}
