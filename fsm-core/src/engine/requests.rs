//! When requests run: after their hook, in order, and not for ever.
//!
//! `carry_out` does one request and no more. A request from a hook gets there through `serve`, and
//! any other through `perform`. Both go on to the requests that it leads to, but only `perform` to the
//! messages, since `serve` runs in the middle of a pass or a delivery.

use super::Call;
use crate::base::hook::Hook;
use crate::base::id::{Owner, StateId};
use crate::base::tuning::{apart, inlined};
use crate::chart::key::FsmEnum;
use crate::error::{CATCH_UP_LIMIT, FsmError, STEP_LIMIT};
use crate::observe::FsmObserver;
use crate::run::request::{Order, Origin, Request, Timing, Transition, Verb, Via, WaitingRequest};
use crate::run::waiting::Waiting;
use crate::state_set::FsmStateSet;

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Serves a hook that ran outside any transition: its requests run, and then all those that
    /// they lead to.
    pub(super) fn serve(&mut self, origin: Origin) {
        // No other request waits between turns, so a lone one need not wait either.
        if let Some(transition) = self.fsm.requests.lone_transition()
            && transition.verb != Verb::Finish
        {
            debug_assert!(!self.fsm.waiting.as_ref().is_some_and(Waiting::has_requests));
            self.transition(transition, origin, 0);
        } else {
            self.leave_waiting(origin);
        }
        if self.has_waiting() {
            self.run_waiting_requests();
        }
    }

    /// Carries out a request that no hook made, and all that follows from it.
    #[inline]
    pub(crate) fn perform(&mut self, order: impl Into<Order<E::__Value>>, origin: Origin) {
        self.perform_timed(order.into(), origin, Timing::default());
    }

    #[inline(never)]
    pub(crate) fn perform_timed(
        &mut self,
        order: Order<E::__Value>,
        origin: Origin,
        timing: Timing,
    ) {
        self.carry_out(order, origin, timing);
        self.run_waiting();
    }

    /// Reverts for the outside, if there is a previous state.
    pub(crate) fn revert(&mut self) {
        self.perform(
            self.run().revert_order(Owner::Root).unwrap_or(Request::Nowhere.into()),
            Origin::OUTSIDE,
        );
    }

    /// Leaves the requests of the hook that has just run waiting, as one batch.
    pub(super) fn leave_waiting(&mut self, origin: Origin) {
        if let Some(order) = self.fsm.requests.last_to_wait() {
            let timing = Timing { overdue: 0, within: self.limit_of(order.request, origin) };
            let run = &mut *self.fsm.run;
            Waiting::open(self.fsm.waiting, run).add(order, origin, timing, &run.chart);
        }
        if let Some(waiting) = self.fsm.waiting {
            waiting.end_batch();
            self.report_outcome(origin.owner, self.fsm.requests.hook);
        }
    }

    fn run_requests_then_messages(&mut self) {
        self.run_waiting_requests();
        while let Some(message) = self.fsm.waiting.as_mut().and_then(Waiting::next_message) {
            self.deliver_anywhere(&message);
        }
    }

    /// A message reaches only the transitions that were requested in answer to it.
    pub(super) fn run_waiting_requests(&mut self) {
        while let Some(WaitingRequest { request, fields, origin, timing, .. }) =
            self.fsm.waiting.as_mut().and_then(Waiting::next_request)
        {
            let is_answer = matches!(origin.via, Via::Hook(Hook::Message) | Via::Rule(_))
                && !request.switches_global()
                && !matches!(request, Request::Queue(_));
            let message = self.fsm.message.filter(|_| is_answer);
            self.with_message(message, |call| {
                call.carry_out(Order { request, fields }, origin, timing);
            });
        }
    }

    #[inline(never)]
    pub(super) fn carry_out(
        &mut self,
        Order { request, fields }: Order<E::__Value>,
        origin: Origin,
        timing: Timing,
    ) {
        let (is_running, chart) = (self.run().is_running(), || self.chart().clone());
        // A hook that carries time from each visit into the next would otherwise meet the step limit.
        let has_caught_up_enough =
            self.steps >= CATCH_UP_LIMIT && matches!(origin.via, Via::Hook(_));
        let lag = if self.chart().has_exact_time() { timing.overdue } else { 0 };
        let overdue = if has_caught_up_enough { 0 } else { lag };
        match request {
            Request::ForeignKey => {
                self.refuse(FsmError::ForeignKey { chart: chart() }, None, origin);
            }
            Request::Start | Request::Go(Verb::Set, _) if !is_running => {
                self.rarely(move |call| call.start_at(request.target().into(), fields));
            }
            Request::Stop | Request::EnableGlobal | Request::DisableGlobal if !is_running => {}
            _ if !is_running => self.refuse_if_unused(request.target()),
            Request::Start | Request::Nowhere | Request::Stay | Request::Moved => {}
            Request::Go(Verb::Finish, done) => self.finish(done, fields, origin, overdue),
            Request::Go(verb, target) => {
                _ = self.transition(Transition { verb, target, fields }, origin, overdue);
            }
            Request::Push(verb, target) => {
                apart(|| self.push(Transition { verb, target, fields }, origin, lag, overdue));
            }
            Request::Reset(verb, target) => {
                self.reset(Transition { verb, target, fields }, origin, overdue);
            }
            Request::Pop(top) => apart(|| self.pop(top, origin, overdue)),
            Request::Queue(target) => {
                self.queue(self.to_queue(target, origin, timing), fields, origin, overdue);
            }
            Request::Conclude => self.conclude(origin.owner, overdue),
            Request::Stop => {
                self.stop(origin);
                self.states.__forget_run();
            }
            Request::EnableGlobal => self.switch_global(true, origin),
            Request::DisableGlobal => self.switch_global(false, origin),
            Request::NoDone => {
                let state = self.chart().key_of(origin.owner);
                self.refuse(FsmError::NoDone { state, chart: chart() }, None, origin);
            }
        }
    }

    pub(super) fn drop_waiting(&mut self) {
        if let Some(waiting) = self.fsm.waiting {
            waiting.clear();
        }
    }

    fn give_up(&mut self, near: Owner, to: Option<StateId>, origin: Origin) {
        if let Some(state) = self.run().current(near).and_then(|it| self.chart().key_of(it)) {
            self.refuse(
                FsmError::TransitionLoop { state, chart: self.chart().clone() },
                to,
                origin,
            );
        }
        self.drop_waiting();
    }
}

#[inlined]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Runs the waiting requests, and delivers the waiting messages.
    pub(super) fn run_waiting(&mut self) {
        if self.has_waiting() {
            self.run_requests_then_messages();
        }
    }

    /// Counts a transition or a message. Past the limit it ends the call, and returns false.
    pub(super) fn count_step(&mut self, near: Owner, to: Option<StateId>, origin: Origin) -> bool {
        self.steps += 1;
        if self.has_given_up() {
            self.rarely(move |call| call.give_up(near, to, origin));
            return false;
        }
        true
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.steps > STEP_LIMIT
    }
}
