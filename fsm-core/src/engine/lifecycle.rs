//! Starting, stopping, and the global state.

use super::transition::registered;
use super::{Call, OUTSIDE};
use crate::chart::node::{Index, NONE, ROOT};
use crate::key::FsmKey;
use crate::observe::FsmObserver;
use crate::run::Global;
use crate::run::request::{Origin, Request, Verb};
use crate::set::FsmStateSet;

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Starts a stopped machine at `target`, or in its initial states if that is the root.
    pub(super) fn start_at(&mut self, target: Index) {
        let request = Request { verb: Verb::Set, target };
        let missing = self.run().missing_at_start(target, registered(&*self.states));
        if let Some(leaf) = missing {
            return self.refuse_missing(leaf, request, OUTSIDE);
        }
        self.steps += 1;
        self.fsm.run.switch_on(target, registered(&*self.states));
        let target = if target == ROOT { self.run().current(ROOT) } else { target };
        self.report_transition(NONE, Request { target, ..request }, OUTSIDE);
        self.enter_global();
        self.enter_states(self.run().state_in(0), Index::MAX);
    }

    pub(super) fn stop(&mut self, origin: Origin) {
        let (first, root) = (self.run().state_in(0), self.chart().node_or_root(ROOT));
        let last = self.run().last_leaf(if root.parallel { root.last_child } else { first });
        self.report_transition(first, Request::new(Verb::Stop), origin);
        self.exit_states(first, last, NONE);
        self.exit_global();
        self.fsm.run.reset();
        self.drop_waiting();
    }

    pub(super) fn switch_global(&mut self, request: Request, origin: Origin) {
        let enable = request.verb == Verb::EnableGlobal;
        // It counts as a step, since its own hooks could switch it for ever.
        if enable == (self.run().global == Global::Off) && self.count_step(ROOT, request, origin) {
            if enable { self.enter_global() } else { self.exit_global() }
        }
    }

    /// Exits the global state, lets `replace` change it, and enters the new one.
    pub(crate) fn replace_global(&mut self, replace: impl FnOnce(&mut S)) {
        self.exit_global();
        replace(self.states);
        if self.run().is_running() {
            self.enter_global();
            self.catch_up();
        }
    }

    /// Whether there is a global state to call.
    #[inline(always)]
    pub(super) fn has_global(&self) -> bool {
        self.states.__has(ROOT) && self.run().global != Global::Off
    }

    fn enter_global(&mut self) {
        self.fsm.run.global = Global::New;
        if self.has_global() {
            self.enter(ROOT);
        }
    }

    fn exit_global(&mut self) {
        if self.has_global() {
            self.exit(ROOT, NONE);
        } else {
            self.end_visit(ROOT, None);
        }
        self.fsm.run.global = Global::Off;
    }
}
