//! Queued states, each kept by the outermost visit that it would exit.

use super::{Route, Run};
use crate::id::{Owner, RuleId, StateId};
use crate::key::FsmKey;
use crate::time::Moment;
use crate::visit::Queued;

impl<E: FsmKey> Run<E> {
    /// Those that had time left `ago` nanoseconds ago, each with the state that keeps it, in chart order.
    pub(crate) fn queued(&self, ago: u64) -> impl Iterator<Item = (StateId, Queued)> {
        let all = self.all_plans().filter_map(|(owner, plans)| owner.state().zip(plans.queued));
        all.filter(move |(_, queued)| queued.until >= self.now().minus(ago))
    }

    fn queued_on(&self, state: StateId, ago: u64) -> Option<Queued> {
        self.plans(state.owner())?.queued.filter(|it| it.until >= self.now().minus(ago))
    }

    /// One that is tried until `lasts` nanoseconds from now.
    pub(crate) fn to_queue(
        &self,
        target: StateId,
        lasts: Option<u64>,
        rule: Option<RuleId>,
    ) -> Queued {
        Queued { target, until: lasts.map_or(Moment::NEVER, |nanos| self.now().plus(nanos)), rule }
    }

    /// Replaces what was queued on `state`.
    pub(crate) fn queue(&mut self, state: StateId, queued: Queued) {
        debug_assert_eq!(self.route(queued.target).map(|route| route.exited), Some(state));
        self.urgent_plans(state.owner()).queued = Some(queued);
    }

    /// For how many nanoseconds more it is tried.
    pub(crate) fn lasts(&self, queued: Queued) -> Option<u64> {
        (queued.until != Moment::NEVER).then(|| queued.until.since(self.now()))
    }

    /// Takes out the first whose time has passed, and returns it with the state that kept it.
    pub(crate) fn take_expired(&mut self) -> Option<(StateId, StateId)> {
        let (state, queued) =
            self.queued(u64::MAX).find(|(_, queued)| queued.until < self.now())?;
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
