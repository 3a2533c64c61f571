//! Queued states, each kept by the outermost visit that it would exit.

use super::{Route, Run};
use crate::id::{Owner, RuleId, StateId};
use crate::key::FsmKey;
use crate::time::Moment;
use crate::visit::Queued;

impl<E: FsmKey> Run<E> {
    /// Each with the state that keeps it, in chart order of those.
    pub(crate) fn queued(&self) -> impl Iterator<Item = (StateId, Queued)> {
        self.all_plans().filter_map(|(owner, plans)| owner.state().zip(plans.queued))
    }

    /// Replaces what was queued on `state`. It is tried until `lasts` nanoseconds from now.
    pub(crate) fn queue(
        &mut self,
        state: StateId,
        target: StateId,
        lasts: Option<u64>,
        rule: Option<RuleId>,
    ) {
        debug_assert_eq!(self.route(target).map(|route| route.exited), Some(state));
        let until = lasts.map_or(Moment::NEVER, |nanos| self.now().plus(nanos));
        self.urgent_plans(state.owner()).queued = Some(Queued { target, until, rule });
    }

    /// For how many nanoseconds more it is tried.
    pub(crate) fn lasts(&self, queued: Queued) -> Option<u64> {
        (queued.until != Moment::NEVER).then(|| queued.until.since(self.now()))
    }

    /// Takes out the first whose time has passed, and returns it with the state that kept it.
    pub(crate) fn take_expired(&mut self) -> Option<(StateId, StateId)> {
        let (state, queued) = self.queued().find(|(_, queued)| queued.until < self.now())?;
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

    /// The innermost queued transition that would exit `owner`, with the state that keeps it.
    pub(crate) fn queued_exit(&self, owner: Owner) -> Option<(StateId, Queued)> {
        let mut active = self.chart.lineage(owner).filter(|&state| self.is_active(state));
        active.find_map(|state| Some((state, self.plans(state.owner())?.queued?)))
    }

    /// Whether a finish that has taken `route` passes on what `holder` had queued.
    pub(crate) fn hands_on_queued(&self, route: Route, holder: StateId) -> bool {
        self.chart.contains(route.exited, holder) && !self.has_final_within(route.entered)
    }
}
