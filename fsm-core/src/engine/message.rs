//! A message's way up from the innermost states.

use super::{Call, OUTSIDE};
use crate::chart::node::{Index, NONE, ROOT};
use crate::key::FsmKey;
use crate::observe::{FsmEvent, FsmObserver};
use crate::run::Global;
use crate::run::request::{Origin, Request, Verb, Via};
use crate::set::FsmStateSet;
use crate::state::{Hook, hook};

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Delivers a message from outside, and those that it leads to.
    pub(crate) fn send(&mut self, message: &E::Message) -> bool {
        let handled = self.run().is_running() && self.deliver(message);
        self.catch_up();
        handled
    }

    pub(super) fn deliver(&mut self, message: &E::Message) -> bool {
        if !self.count_step(ROOT, Request::new(Verb::Set), OUTSIDE) {
            return false;
        }
        self.report(|_| Some(FsmEvent::Message { message }));
        let run = &mut *self.fsm.run;
        run.mark_all_old();
        if run.global == Global::New {
            run.global = Global::On;
        }
        let handled = self.about(Some(message), |call| {
            call.offer_below(ROOT, message) || call.offer_to(ROOT, message)
        });
        if !handled {
            self.report(|_| Some(FsmEvent::Unhandled { message }));
        }
        handled
    }

    /// Offers it to each active child of `parent`, each after its own descendants.
    fn offer_below(&mut self, parent: Index, message: &E::Message) -> bool {
        let node = *self.chart().node_or_root(parent);
        let mut child = self.run().state_in(node.next_slot);
        let mut handled = false;
        loop {
            if self.is_still_there(child) {
                let is_leaf = self.chart().node(child).is_leaf();
                handled |= (!is_leaf && self.offer_below(child, message))
                    || (self.is_still_there(child) && self.offer_to(child, message));
            }
            if !node.parallel || child == node.last_child {
                return handled;
            }
            child = self.chart().node(child).end;
        }
    }

    /// Whether `state` has been active since the delivery began.
    fn is_still_there(&self, state: Index) -> bool {
        let run = self.run();
        state != NONE && run.is_active(state) && run.is_due_a_turn(run.visit(state))
    }

    /// Offers it to one hook, and then to the rules of its owner.
    fn offer_to(&mut self, owner: Index, message: &E::Message) -> bool {
        if !self.run().is_running() || self.has_given_up() {
            return false;
        }
        self.fsm.asked.begin(Hook::Message);
        let mut handled = false;
        let mut origin = Origin { owner, via: Via::Hook(Hook::Message) };
        if owner != ROOT || (self.has_global() && self.run().global != Global::New) {
            handled = self.hook::<hook::Message>(owner);
        }
        if !handled && let Some(rule) = E::__on(&self.chart().handle, owner, message) {
            let verb = if owner == ROOT { Verb::Change } else { Verb::Set };
            // The rule counts as the hook's last request.
            self.fsm.request(Request { verb, target: self.chart().edge(rule).to });
            (handled, origin.via) = (true, Via::Rule(rule));
        }
        if !self.fsm.asked.is_nothing() {
            self.settle(origin);
        }
        handled
    }
}
