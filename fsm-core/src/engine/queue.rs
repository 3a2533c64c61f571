//! Transitions that wait for `can_exit`.

use super::Call;
use crate::id::StateId;
use crate::key::FsmKey;
use crate::observe::{FsmEvent, FsmObserver};
use crate::run::request::{Origin, Request, Timing, Transition, Verb, Via};
use crate::state::hook_type;
use crate::state_set::FsmStateSet;

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Makes the transition now if it can, and otherwise keeps it for later.
    pub(super) fn queue(&mut self, target: StateId, origin: Origin, timing: Timing) {
        let transition = Transition { verb: Verb::Set, target };
        let Some(route) = self.run().route(target) else { return };
        if !self.admits(route, transition, origin) {
            return;
        }
        if self.all_can_exit(route.exited, target) {
            self.carry_out(Request::Go(Verb::Set, target), origin, Timing::Plain);
        } else {
            let lasts = match timing {
                Timing::Within(nanos) => Some(nanos.saturating_add(self.chart().slack())),
                _ => None,
            };
            self.fsm.run.queue(route.exited, target, lasts);
            self.report(|chart| {
                Some(FsmEvent::Queued {
                    state: chart.key_of(route.exited)?,
                    to: chart.key_of(target)?,
                })
            });
        }
    }

    /// Drops those whose time has passed, before any hook can see them.
    pub(super) fn drop_expired(&mut self) {
        while let Some((state, target)) = self.fsm.run.take_expired() {
            self.report(|chart| {
                Some(FsmEvent::Expired { state: chart.key_of(state)?, to: chart.key_of(target)? })
            });
        }
    }

    /// Tries each queued transition once, in chart order of the states waited for.
    pub(super) fn retry_queued(&mut self) {
        let mut tried = None;
        while let Some((state, target)) = self.first_queued_after(tried)
            && !self.has_given_up()
        {
            tried = Some(state);
            if self.all_can_exit(state, target) {
                self.fsm.run.unqueue(state);
                let origin = Origin { owner: state.owner(), via: Via::Queue };
                self.perform(Request::Go(Verb::Set, target), origin);
            }
        }
    }

    fn first_queued_after(&self, tried: Option<StateId>) -> Option<(StateId, StateId)> {
        let (state, queued) = self.run().queued().find(|&(state, _)| Some(state) > tried)?;
        Some((state, queued.target))
    }

    /// Asks `top` and the active states below it, innermost first.
    fn all_can_exit(&mut self, top: StateId, target: StateId) -> bool {
        self.fsm.target = Some(target);
        let mut next = self.run().last_within(top.owner());
        while let Some(state) = next {
            if !self.hook::<hook_type::CanExit>(state.owner()) {
                return false;
            }
            next = self.run().prior_within(top.owner(), state);
        }
        true
    }
}
