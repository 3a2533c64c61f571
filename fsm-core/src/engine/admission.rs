//! Whether a transition may be made, and whether a quick walk can make it.

use super::Call;
use super::transition::Move;
use crate::base::id::StateId;
use crate::base::tuning::{both, inlined};
use crate::chart::fields::Value;
use crate::chart::key::FsmEnum;
use crate::observe::FsmObserver;
use crate::run::Route;
use crate::run::request::{Origin, Transition, Verb, Via};
use crate::run::walk::Walk;
use crate::state_set::{FsmStateSet, toward};

/// Why a transition is not admitted.
#[derive(Clone, Copy)]
pub(super) enum Refusal {
    Undeclared,
    /// This leaf has no state.
    Missing(StateId),
    /// This ancestor of the target has no value.
    Fieldless(StateId),
    StackFull,
}

#[inlined]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// The transition on this route, unless it is refused.
    pub(super) fn admit(
        &mut self,
        route: Route,
        transition: Transition<E::__Value>,
        origin: Origin,
    ) -> Option<Move<E::__Value>> {
        let last = self.run().last_leaf(route.exited);
        let Some(refusal) = self.refusal(route, last, transition, origin) else {
            return Some(Move { route, last, transition });
        };
        self.rarely(move |call| {
            call.refuse_transition(refusal, route.exited, transition.target, origin);
        });
        None
    }

    /// A transition must be declared, its leaves registered, and its states have their fields.
    fn refusal(
        &self,
        route: Route,
        last: StateId,
        transition: Transition<E::__Value>,
        origin: Origin,
    ) -> Option<Refusal> {
        let (run, Transition { verb, target, .. }) = (self.run(), transition);
        let needs_declaring = !E::__OPEN
            && run.chart.uses().closed
            && verb != Verb::Revert
            && !matches!(origin.via, Via::Rule(_));
        // The leaf's own rules are constants.
        if needs_declaring && !run.chart.declares(last.owner(), target) && !run.is_declared(target)
        {
            Some(Refusal::Undeclared)
        } else if !S::__COMPLETE
            && let Some(leaf) =
                run.missing_leaf(route, target, toward(target.owner(), &*self.states))
        {
            Some(Refusal::Missing(leaf))
        } else if E::__Value::EXISTS {
            run.lacks_fields(transition).map(Refusal::Fieldless)
        } else {
            None
        }
    }

    /// Whether the latest hook has left anything to do. For a quick walk a change to an active state is nothing, and a
    /// lone hop in the layer of `active` goes into `hop`. `last` is the innermost active state below that.
    pub(super) fn has_asked<W: Walk>(
        &self,
        active: StateId,
        last: impl FnOnce() -> StateId,
        origin: Origin,
        hop: &mut Option<Move<E::__Value>>,
    ) -> bool {
        if !self.fsm.requests.any() {
            return false;
        } else if W::IS_QUICK
            && let Some(transition @ Transition { verb, target, .. }) =
                self.fsm.requests.lone_transition()
        {
            let is_in_vain = if W::IS_FLAT {
                both(target == active, verb == Verb::Change)
            } else {
                both(verb == Verb::Change, self.run().is_active(target))
            };
            if is_in_vain {
                return false;
            }
            let last =
                if W::IS_FLAT || self.chart().node(active).is_leaf() { active } else { last() };
            self.find_hop::<W>(active, last, transition, origin, hop);
        }
        true
    }

    /// Puts the transition in `hop` if it is one, is admitted, and can end nothing paused.
    pub(super) fn find_hop<W: Walk>(
        &self,
        active: StateId,
        last: StateId,
        transition: Transition<E::__Value>,
        origin: Origin,
        hop: &mut Option<Move<E::__Value>>,
    ) {
        let route = if W::IS_FLAT {
            Some(Route { exited: active, entered: transition.target })
        } else {
            self.run().hop(active, last, transition.target)
        };
        if let Some(route) = route
            && !self.may_end_paused()
            && let None = self.refusal(route, last, transition, origin)
        {
            *hop = Some(Move { route, last, transition });
        }
    }
}
