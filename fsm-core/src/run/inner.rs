//! What a run knows of the machines that its states run: their active states.

use alloc::vec::Vec;
use core::mem::swap;

use super::Run;
use crate::base::hook::Hook;
use crate::base::id::{Owner, StateId};
use crate::chart::inner::{InnerState, Shown};
use crate::chart::key::FsmEnum;

impl<E: FsmEnum> Run<E> {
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
    pub(crate) fn relayed_mut(&mut self) -> &mut Vec<(InnerState, Hook)> {
        &mut self.extras_mut().relayed
    }
}
