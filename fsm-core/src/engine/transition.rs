//! A transition: check, exit, switch, enter.

use super::Call;
use crate::chart::node::{Index, NONE, ROOT};
use crate::error::FsmError;
use crate::key::FsmKey;
use crate::observe::FsmObserver;
use crate::run::request::{Origin, Request, Verb, Via};
use crate::set::FsmStateSet;
use crate::state::{Hook, hook};

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Makes a transition on a running machine. What its hooks request is left waiting.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn transition(&mut self, request: Request, origin: Origin) {
        let target = request.target;
        let entered = self.run().outermost_entered(target);
        // Only an active state can ask, and a flat chart has just one.
        let is_own = E::__FLAT && origin.owner != ROOT;
        let exited = if is_own { origin.owner } else { self.run().visit(entered).state };
        if exited == target {
            // Keeps the two tests apart, so that the second is seldom reached.
            core::hint::black_box(());
            if request.verb == Verb::Change {
                return;
            }
        }
        if !self.admits(entered, request, origin) || !self.count_step(exited, request, origin) {
            return;
        }
        self.report_transition(exited, request, origin);
        self.exit_states(exited, self.run().last_leaf(exited), target);
        let states = &*self.states;
        self.fsm.run.switch(exited, entered, target, registered(states));
        self.enter_states(entered, self.chart().node(entered).end);
    }

    /// Whether the transition is declared and its leaves are registered. If not, it is refused.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn admits(&mut self, entered: Index, request: Request, origin: Origin) -> bool {
        let (run, target) = (self.run(), request.target);
        let needs_declaring = run.chart.uses().closed
            && request.verb != Verb::Revert
            && !matches!(origin.via, Via::Rule(_));
        let declares = |owner| run.chart.declares(owner, target);
        if needs_declaring && !run.active().any(declares) && !declares(ROOT) {
            self.cold(move |call| call.refuse_undeclared(request, origin));
            return false;
        }
        if !S::__COMPLETE
            && let Some(leaf) = run.missing_leaf(entered, target, registered(&*self.states))
        {
            self.cold(move |call| call.refuse_missing(leaf, request, origin));
            return false;
        }
        true
    }

    /// Exits the active states from `last` back to `first`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn exit_states(&mut self, first: Index, last: Index, next: Index) {
        let mut state = last;
        loop {
            self.exit(state, next);
            if state == first {
                return;
            }
            state = self.run().before(state);
        }
    }

    /// Enters the active states from `first` up to, but not including, `end`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn enter_states(&mut self, first: Index, end: Index) {
        let mut state = first;
        loop {
            if self.chart().uses().timers {
                self.fsm.run.set_declared_timers(state);
                self.is_eventful |= self.run().agenda.is_some();
            }
            self.enter(state);
            state = self.run().after(state);
            if state == NONE || (self.chart().uses().layers && state >= end) {
                return;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn enter(&mut self, owner: Index) {
        self.hook::<hook::Enter>(owner);
        if !self.fsm.asked.is_nothing() {
            self.cold(move |call| call.end_turn(Origin { owner, via: Via::Hook(Hook::Enter) }));
        }
    }

    #[inline(always)]
    pub(crate) fn exit(&mut self, owner: Index, next: Index) {
        self.fsm.next = next;
        self.hook::<hook::Exit>(owner);
        self.fsm.run.cancel_deadline(owner);
        if !self.fsm.asked.is_nothing() || self.is_eventful {
            self.cold(move |call| call.end_visit(owner, call.fsm.asked.request()));
        }
    }

    /// Refuses what `on_exit` requested, and drops what the visit had arranged.
    pub(super) fn end_visit(&mut self, owner: Index, request: Option<Request>) {
        if let Some(request) = request {
            let error = match self.chart().key(owner) {
                Some(state) => FsmError::RequestInExit { state, chart: self.chart().clone() },
                None => FsmError::RequestInGlobalExit,
            };
            self.refuse(error, request, Origin { owner, via: Via::Hook(Hook::Exit) });
        }
        self.fsm.run.forget(owner);
        if let Some(backlog) = self.fsm.backlog {
            backlog.end_batch();
            backlog.lapse(owner);
        }
    }
}

#[inline(always)]
pub(super) fn registered<S: FsmStateSet>(states: &S) -> impl Fn(Index) -> bool + Copy {
    |leaf| S::__COMPLETE || states.__has(leaf)
}
