//! When requests run: after their hook, in order, and not for ever.

use super::Call;
use crate::chart::node::{Index, ROOT};
use crate::error::{FsmError, STEP_LIMIT};
use crate::key::FsmKey;
use crate::observe::FsmObserver;
use crate::run::backlog::{Ask, Backlog};
use crate::run::request::{Origin, Request, Verb, Via};
use crate::set::FsmStateSet;
use crate::state::Hook;

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Carries out a request that no hook made, and all that follows from it.
    #[inline(never)]
    pub(crate) fn order(&mut self, request: Request, origin: Origin) {
        self.carry_out(request, origin);
        self.catch_up();
    }

    /// Ends a turn outside any transition: its requests run, and then all those that they lead to.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn settle(&mut self, origin: Origin) {
        // No other request waits between turns, so a lone one can skip the backlog.
        if self.fsm.asked.is_lone_transition() {
            self.transition(self.fsm.asked.last(), origin);
        } else {
            self.cold(move |call| call.end_turn(origin));
        }
        if self.is_eventful && self.fsm.backlog.is_some() {
            self.cold(|call| call.run_requests());
        }
    }

    /// Leaves a hook's requests waiting, as one batch.
    pub(super) fn end_turn(&mut self, origin: Origin) {
        let run = &mut *self.fsm.run;
        if let Some(request) = self.fsm.asked.request() {
            Backlog::open(self.fsm.backlog, run).ask(request, origin, &run.chart);
        }
        if let Some(backlog) = self.fsm.backlog {
            backlog.end_batch();
        }
    }

    /// Runs the waiting requests. A message reaches only the transitions asked for in answer to it.
    fn run_requests(&mut self) {
        while let Some(Ask { request, origin, .. }) =
            self.fsm.backlog.as_mut().and_then(Backlog::next_ask)
        {
            let in_answer = matches!(origin.via, Via::Hook(Hook::Message) | Via::Rule(_))
                && !matches!(request.verb, Verb::EnableGlobal | Verb::DisableGlobal);
            let message = self.fsm.message.filter(|_| in_answer);
            self.about(message, |call| call.carry_out(request, origin));
        }
    }

    /// Runs the waiting requests, and delivers the waiting messages.
    pub(crate) fn catch_up(&mut self) {
        self.run_requests();
        while let Some(message) = self.fsm.backlog.as_mut().and_then(Backlog::next_message) {
            self.deliver(&message);
        }
    }

    #[inline(never)]
    pub(super) fn carry_out(&mut self, request: Request, origin: Origin) {
        let chart = || self.chart().clone();
        match request.verb {
            Verb::Foreign => self.refuse(FsmError::ForeignKey { chart: chart() }, request, origin),
            Verb::Set if !self.run().is_running() => self.start_at(request.target),
            _ if !self.run().is_running() => {}
            Verb::Finish if request.target == ROOT => {
                let state = self.chart().key(origin.owner);
                self.refuse(FsmError::NoDone { state, chart: chart() }, request, origin);
            }
            Verb::Set | Verb::Change | Verb::Revert | Verb::Finish => {
                self.transition(request, origin);
            }
            Verb::Queue => self.queue(request.target, origin),
            Verb::Stop => self.stop(origin),
            Verb::EnableGlobal | Verb::DisableGlobal => self.switch_global(request, origin),
        }
    }

    /// Counts a transition or a message. Past the limit it ends the call, and returns false.
    #[inline(always)]
    pub(super) fn count_step(&mut self, near: Index, request: Request, origin: Origin) -> bool {
        self.steps += 1;
        if self.has_given_up() {
            self.cold(move |call| {
                call.refuse_at(call.run().current(near), request, origin, |state, chart| {
                    FsmError::TransitionLoop { state, chart }
                });
                call.drop_waiting();
            });
            return false;
        }
        true
    }

    #[inline(always)]
    pub(super) fn has_given_up(&self) -> bool {
        self.steps > STEP_LIMIT
    }

    pub(super) fn drop_waiting(&mut self) {
        if let Some(backlog) = self.fsm.backlog {
            backlog.drop_waiting();
        }
    }
}
