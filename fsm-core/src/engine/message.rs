//! A message's way up from the innermost states.

use super::Call;
use crate::base::hook::Hook;
use crate::base::id::{Owner, StateId};
use crate::chart::data::RuleKind;
use crate::chart::key::FsmEnum;
use crate::observe::{FsmEvent, FsmObserver};
use crate::run::Global;
use crate::run::request::{Order, Origin, Via};
use crate::state::hook_type;
use crate::state_set::FsmStateSet;

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Delivers a message from outside, and those that it leads to. Then the queued states are tried.
    pub(crate) fn send(&mut self, message: &E::Message) -> bool {
        if !self.run().is_running() {
            self.refuse_if_unused(None);
            return false;
        }
        let handled = self.deliver(message);
        self.run_waiting();
        if self.run().is_urgent() {
            self.retry_queued(0);
        }
        handled
    }

    pub(super) fn deliver(&mut self, message: &E::Message) -> bool {
        if !self.count_step(Owner::Root, None, Origin::OUTSIDE) {
            return false;
        }
        self.report(|_| Some(FsmEvent::Message { message }));
        let run = &mut *self.fsm.run;
        run.mark_all_old();
        if run.global == Global::New {
            run.global = Global::On;
        }
        let handled = self.with_message(Some(message), |call| {
            call.offer_below(Owner::Root, message) || call.offer_to(Owner::Root, message)
        });
        if !handled {
            self.report(|_| Some(FsmEvent::Unhandled { message }));
        }
        handled
    }

    /// Offers it to each active child of `parent`, each after its own descendants.
    fn offer_below(&mut self, parent: Owner, message: &E::Message) -> bool {
        let node = *self.chart().node_of(parent);
        let (mut next, mut handled) = (self.run().state_in(node.next_slot), false);
        while let Some(child) = next {
            if self.is_still_there(child) {
                let is_leaf = self.chart().node(child).is_leaf();
                handled |= (!is_leaf && self.offer_below(child.owner(), message))
                    || (self.is_still_there(child) && self.offer_to(child.owner(), message));
            }
            let is_last = !node.parallel || child.is(node.last_child);
            next = if is_last { None } else { Some(self.chart().node(child).end) };
        }
        handled
    }

    /// Whether `state` has been active since the delivery began.
    pub(super) fn is_still_there(&self, state: StateId) -> bool {
        state.is(self.run().old_state_in(self.chart().node(state).slot))
    }

    /// Offers it to one hook, and then to the rules of its owner.
    fn offer_to(&mut self, owner: Owner, message: &E::Message) -> bool {
        if !self.run().is_running() || self.has_given_up() {
            return false;
        }
        self.fsm.begin(owner, Hook::Message);
        let mut origin = Origin::hook(owner, Hook::Message);
        let has_hook =
            owner != Owner::Root || (self.has_global() && self.run().global != Global::New);
        let mut handled = has_hook && self.hook::<hook_type::Message>(owner);
        if handled {
            self.report(|run| Some(FsmEvent::Handled { state: run.value(owner), message }));
        } else if let Some((mut rule, fields)) = self.on_rule(owner, message) {
            // The rule counts as the hook's last request.
            if S::__HAS_TERMS && self.chart().terms(rule).is_some() {
                rule = self.take_rule(owner, RuleKind::On, rule);
            } else {
                let request = self.take_request(owner, RuleKind::On, rule);
                self.fsm.request(Order { request, fields });
            }
            (handled, origin.via) = (true, Via::Rule(rule));
        }
        if self.fsm.requests.any() {
            self.serve(origin);
        }
        handled
    }
}
