//! The rules, written once for every chart and state set.
//!
//! The common case is inlined into the caller, where the constants of the chart remove what it does
//! not use. Everything else runs the same functions behind [`Call::cold`].

mod lifecycle;
mod message;
mod pass;
mod queue;
mod report;
mod transition;

use crate::chart::Chart;
use crate::chart::node::{Index, ROOT};
use crate::error::{FsmError, STEP_LIMIT};
use crate::key::FsmKey;
use crate::observe::{Event, FsmObserver};
use crate::run::Run;
use crate::run::backlog::{Ask, Backlog, Origin, Request, Verb, Via};
use crate::set::FsmStateSet;
use crate::state::{FsmControl, Hook, HookType, Occasion};

/// Everything that outlasts a call.
#[derive(Clone)]
pub(crate) struct Machine<E: FsmKey, S, O> {
    pub(crate) run: Run<E>,
    pub(crate) states: S,
    pub(crate) observer: O,
}

/// One call of the manager. What waits belongs to the call, so a hook's panic leaves none behind.
pub(crate) struct Call<'a, 'c, E: FsmKey, S, O> {
    machine: &'a mut Machine<E, S, O>,
    ctx: &'a mut E::Context<'c>,
    backlog: &'a mut Option<Backlog<E>>,
    /// Transitions and messages so far.
    steps: u16,
}

/// A request with who made it.
pub(crate) type Order = (Request, Origin);

pub(crate) const OUTSIDE: Origin = Origin { owner: ROOT, via: Via::Outside };

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Machine<E, S, O> {
    /// Runs `body` as one call, and returns the call's first error.
    #[inline(always)]
    pub(crate) fn call<'c, T>(
        &mut self,
        ctx: &mut E::Context<'c>,
        body: impl FnOnce(&mut Call<'_, 'c, E, S, O>) -> T,
    ) -> Result<T, FsmError<E>> {
        let mut backlog = None;
        let output = body(&mut Call { machine: self, ctx, backlog: &mut backlog, steps: 0 });
        let error =
            if backlog.is_some() { Backlog::close(&mut backlog, &mut self.run) } else { None };
        // It is `None` by now, and the compiler need not check again.
        core::mem::forget(backlog);
        error.map_or(Ok(output), Err)
    }
}

impl<'c, E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, 'c, E, S, O> {
    /// Carries out a request that no hook made, and all that follows from it.
    #[inline(never)]
    pub(crate) fn order(&mut self, request: Request, origin: Origin) {
        self.carry_out(request, origin, None);
        self.catch_up();
    }

    /// Runs `work` out of line. It gets a copy of the call, so the original stays in registers.
    #[inline(always)]
    fn cold(&mut self, work: impl FnOnce(&mut Call<'_, 'c, E, S, O>)) {
        #[cold]
        #[inline(never)]
        fn out_of_line<T>(value: &mut T, work: impl FnOnce(&mut T)) {
            work(value);
        }

        let mut copy =
            Call { machine: self.machine, ctx: self.ctx, backlog: self.backlog, steps: self.steps };
        out_of_line(&mut copy, work);
        self.steps = copy.steps;
    }

    #[inline(always)]
    fn run(&self) -> &Run<E> {
        &self.machine.run
    }

    #[inline(always)]
    fn chart(&self) -> &Chart<E> {
        &self.machine.run.chart
    }

    /// Runs one hook, and returns its answer and its last request.
    #[inline(always)]
    fn hook<H: HookType>(
        &mut self,
        owner: Index,
        occasion: Occasion<'_, E::Message>,
    ) -> (bool, Option<Order>) {
        if H::HOOK != Hook::CanExit {
            self.report(|chart| Some(Event::Hook { state: chart.key(owner), hook: H::HOOK }));
        }
        let Machine { run, states, .. } = &mut *self.machine;
        let mut fsm = FsmControl {
            run,
            backlog: self.backlog,
            owner,
            hook: H::HOOK,
            occasion,
            request: None,
        };
        let answer = states.__call::<H>(owner, self.ctx, &mut fsm);
        (answer, fsm.request.map(|request| (request, Origin { owner, via: Via::Hook(H::HOOK) })))
    }

    /// Ends the turn of a hook that ran within a transition: its requests wait.
    #[inline(always)]
    fn defer(&mut self, order: Option<Order>) {
        if order.is_some() || self.backlog.is_some() {
            self.cold(move |call| call.end_batch(order));
        }
    }

    /// Ends the turn of any other hook: its requests run, and then all those that they lead to.
    #[inline(always)]
    fn settle(&mut self, mut order: Option<Order>, message: Option<&E::Message>) {
        // With nothing else waiting, a plain transition need not wait either.
        if let Some((request, origin)) = order
            && matches!(request.verb, Verb::Set | Verb::Change)
            && self.backlog.is_none()
        {
            self.transition(request, origin, message);
            order = None;
        }
        if order.is_some() || self.backlog.is_some() {
            self.cold(move |call| {
                call.end_batch(order);
                call.run_requests(message);
            });
        }
    }

    fn end_batch(&mut self, order: Option<Order>) {
        let backlog = Backlog::open(self.backlog, &mut self.machine.run);
        if let Some((request, origin)) = order {
            backlog.ask(request, origin, &self.machine.run.chart);
        }
        backlog.end_batch();
    }

    /// Runs the waiting requests. `message` is the one being delivered.
    fn run_requests(&mut self, message: Option<&E::Message>) {
        while let Some(Ask { request, origin, .. }) =
            self.backlog.as_mut().and_then(Backlog::next_ask)
        {
            let in_answer = matches!(origin.via, Via::Hook(Hook::Message) | Via::Rule(_));
            self.carry_out(request, origin, message.filter(|_| in_answer));
        }
    }

    /// Runs the waiting requests, and delivers the waiting messages.
    pub(crate) fn catch_up(&mut self) {
        self.run_requests(None);
        while let Some(message) = self.backlog.as_mut().and_then(Backlog::next_message) {
            self.deliver(&message);
        }
    }

    #[inline(never)]
    fn carry_out(&mut self, request: Request, origin: Origin, message: Option<&E::Message>) {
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
                self.transition(request, origin, message);
            }
            Verb::Queue => self.queue(request.target, origin, message),
            Verb::Stop => self.stop(origin),
            Verb::EnableGlobal | Verb::DisableGlobal => self.switch_global(request, origin),
        }
    }

    /// Counts a transition or a message. Past the limit it ends the call, and returns false.
    #[inline(always)]
    fn count_step(&mut self, near: Index, request: Request, origin: Origin) -> bool {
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
    fn has_given_up(&self) -> bool {
        self.steps > STEP_LIMIT
    }

    fn drop_waiting(&mut self) {
        if let Some(backlog) = self.backlog {
            backlog.drop_waiting();
        }
    }
}
