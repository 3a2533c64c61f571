//! Queued states, each kept by the outermost visit that it would exit.

use super::request::{Transition, Verb};
use super::visit::Queued;
use super::{Route, Run};
use crate::base::id::{Owner, Purpose, StateId};
use crate::base::time::Moment;
use crate::chart::fields::Fields;
use crate::chart::key::FsmEnum;

impl<E: FsmEnum> Run<E> {
    /// Those that had time left `ago` nanoseconds ago, each with the state that keeps it, in chart order.
    #[inline]
    pub(crate) fn queued(&self, ago: u64) -> impl Iterator<Item = (StateId, Queued)> {
        self.active().filter_map(move |state| Some((state, self.queued_on(state, ago)?)))
    }

    /// Its limit is counted from now, so that another visit can take it over.
    #[inline(always)]
    pub(crate) fn queued_on(&self, state: StateId, ago: u64) -> Option<Queued> {
        let queued = self.plans(state.owner())?.queued?;
        let until = queued.until.counted_from(self.now_of(state.owner()));
        (until.plus(ago) >= Moment::ZERO).then_some(Queued { until, ..queued })
    }

    /// The fields of the state that is queued on `state`, or that was last.
    #[inline(always)]
    pub(crate) fn queued_fields(&self, state: StateId) -> Fields<E> {
        self.held(state.owner(), Purpose::Queued)
    }

    pub(crate) fn queued_transition(
        &self,
        holder: StateId,
        queued: Queued,
    ) -> Transition<E::__Value> {
        Transition { verb: Verb::Set, target: queued.target, fields: self.queued_fields(holder) }
    }

    /// Replaces what was queued on `state`. The limit is counted from now.
    pub(crate) fn queue(&mut self, state: StateId, queued: Queued, fields: Fields<E>) {
        self.hold(state.owner(), Purpose::Queued, fields);
        debug_assert_eq!(self.route(queued.target).map(|route| route.exited), Some(state));
        let until =
            queued.until.counted_from(Moment::ZERO.counted_from(self.now_of(state.owner())));
        self.urgent_plans(state.owner()).queued = Some(Queued { until, ..queued });
    }

    /// Takes out the first whose time has passed, and returns it with the state that kept it.
    pub(crate) fn take_expired(&mut self) -> Option<(StateId, StateId)> {
        let (state, queued) = self.queued(u64::MAX).find(|it| it.1.until < Moment::ZERO)?;
        self.unqueue(state);
        Some((state, queued.target))
    }

    pub(crate) fn unqueue(&mut self, state: StateId) {
        if let Some(plans) = self.plans_mut(state.owner()) {
            plans.queued = None;
        }
    }

    /// Cancels what is queued on `owner`, its ancestors and its descendants.
    pub(crate) fn unqueue_around(&mut self, owner: Owner) {
        let mut next = self.first_active().filter(|_| self.is_urgent());
        while let Some(state) = next {
            if self.chart.are_related(owner, state) {
                self.unqueue(state);
            }
            next = self.active_after(state);
        }
    }

    /// The innermost of [`queued`](Self::queued) that would exit `owner`.
    pub(crate) fn queued_exit(&self, owner: Owner, ago: u64) -> Option<(StateId, Queued)> {
        let mut active = self.chart.lineage(owner).filter(|&state| self.is_active(state));
        active.find_map(|state| Some((state, self.queued_on(state, ago)?)))
    }

    /// Whether a finish that has taken `route` passes on what `holder` had queued.
    pub(crate) fn hands_on_queued(&self, route: Route, holder: StateId) -> bool {
        self.chart.contains(route.exited, holder) && !self.has_final_within(route.entered)
    }
}
