//! A transition: check, exit, switch, enter.

use super::Call;
use crate::chart::node::{Index, NONE, ROOT};
use crate::error::FsmError;
use crate::key::FsmKey;
use crate::observe::FsmObserver;
use crate::run::backlog::{Origin, Request, Verb, Via};
use crate::set::FsmStateSet;
use crate::state::{Occasion, hook};

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, E, S, O> {
    /// Makes a transition on a running machine. What its hooks request is left waiting.
    #[inline(always)]
    pub(super) fn transition(
        &mut self,
        request: Request,
        origin: Origin,
        message: Option<&E::Message>,
    ) {
        let target = request.target;
        if request.verb == Verb::Change && self.run().is_active(target) {
            return;
        }
        let entered = self.run().outermost_entered(target);
        let exited = self.run().visit(entered).state;
        if !self.admits(entered, request, origin) || !self.count_step(exited, request, origin) {
            return;
        }
        self.report_transition(exited, request, origin);
        self.exit_states(exited, self.run().last_leaf(exited), target, message);
        let states = &self.machine.states;
        self.machine.run.switch(exited, entered, target, registered(states));
        self.enter_states(entered, self.chart().node(entered).end, message);
    }

    /// Whether the transition is declared and its leaves are registered. If not, it is refused.
    #[inline(always)]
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
            && let Some(leaf) = run.missing_leaf(entered, target, registered(&self.machine.states))
        {
            self.cold(move |call| call.refuse_missing(leaf, request, origin));
            return false;
        }
        true
    }

    /// Exits the active states from `last` back to `first`.
    #[inline(always)]
    pub(super) fn exit_states(
        &mut self,
        first: Index,
        last: Index,
        next: Index,
        message: Option<&E::Message>,
    ) {
        let mut state = last;
        loop {
            self.exit(state, next, message);
            if state == first {
                return;
            }
            state = self.run().before(state);
        }
    }

    /// Enters the active states from `first` up to, but not including, `end`.
    #[inline(always)]
    pub(super) fn enter_states(&mut self, first: Index, end: Index, message: Option<&E::Message>) {
        let mut state = first;
        loop {
            self.machine.run.set_declared_timers(state);
            self.enter(state, message);
            state = self.run().after(state);
            if state == NONE || (self.chart().uses().layers && state >= end) {
                return;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn enter(&mut self, owner: Index, message: Option<&E::Message>) {
        let (_, order) = self.hook::<hook::Enter>(owner, Occasion::Event { message, next: NONE });
        self.defer(order);
    }

    #[inline(always)]
    pub(crate) fn exit(&mut self, owner: Index, next: Index, message: Option<&E::Message>) {
        let (_, order) = self.hook::<hook::Exit>(owner, Occasion::Event { message, next });
        self.machine.run.end_visit(owner);
        if order.is_some() || self.backlog.is_some() {
            self.cold(move |call| {
                if let Some((request, origin)) = order {
                    let error = match call.chart().key(owner) {
                        Some(state) => {
                            FsmError::RequestInExit { state, chart: call.chart().clone() }
                        }
                        None => FsmError::RequestInGlobalExit,
                    };
                    call.refuse(error, request, origin);
                }
                if let Some(backlog) = call.backlog {
                    backlog.end_batch();
                    backlog.lapse(owner);
                }
            });
        }
    }
}

#[inline(always)]
pub(super) fn registered<S: FsmStateSet>(states: &S) -> impl Fn(Index) -> bool + Copy {
    |leaf| S::__COMPLETE || states.__has(leaf)
}
