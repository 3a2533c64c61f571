//! The rules, written once for every chart and state set. Each file is a section of `rules.md`,
//! except `fast_path`, which only makes them quick, `admission` and `report`.

#![allow(clippy::redundant_closure_for_method_calls, reason = "a path would fix its lifetimes")]

mod admission;
mod endings;
mod fast_path;
mod lifecycle;
mod message;
mod panics;
mod queue;
mod reload;
mod report;
mod requests;
mod rules;
mod settling;
mod stack;
mod terms;
mod timers;
mod transition;
mod update;

use alloc::boxed::Box;

use crate::base::hook::Hook;
use crate::base::id::Owner;
use crate::base::tuning::inlined;
use crate::chart::Chart;
use crate::chart::key::FsmEnum;
use crate::error::FsmError;
use crate::observe::{FsmEvent, FsmObserver, FsmView};
use crate::run::Run;
use crate::run::waiting::Waiting;
use crate::state::{FsmControl, HookType};
use crate::state_set::FsmStateSet;

/// Everything that outlasts a call.
// The run comes first, so that a pointer to the machine is also one to the run.
#[repr(C)]
pub(crate) struct Machine<E: FsmEnum, S, O> {
    pub(crate) run: Run<E>,
    pub(crate) states: S,
    pub(crate) observer: O,
}

/// One call of the manager. What waits belongs to the call, so a hook's panic leaves none behind.
#[allow(clippy::struct_excessive_bools, reason = "the compiler follows each by itself")]
pub(crate) struct Call<'a, 'm, 'c, E: FsmEnum, S, O> {
    /// Lent to each hook in turn. It holds the run, what waits, and the message under way.
    fsm: &'a mut FsmControl<'m, E>,
    states: &'a mut S,
    observer: &'a mut O,
    ctx: &'a mut E::Context<'c>,
    /// Transitions and messages so far.
    steps: u16,
    /// A transition has begun, here or in a sub-machine. Only `settle` and `explain` ask.
    pub(crate) has_moved: bool,
    /// False only on the fast path, and only while nothing waits and nothing is due.
    is_eventful: bool,
    /// These two are false only on the fast path, once it has found none.
    may_have_plans: bool,
    may_have_pushes: bool,
    /// False only on the fast path, if the observer has no use for the events that every update has.
    tells_turns: bool,
}

#[inlined]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O> Machine<E, S, O> {
    /// The states are the user's to change, and a brain's could be swapped for another's.
    pub(crate) fn check_states(&self) -> Result<(), FsmError<E>> {
        if self.states.__are_of(&self.run.chart) {
            return Ok(());
        }
        Err(self.foreign_states())
    }

    fn foreign_states(&self) -> FsmError<E> {
        FsmError::ForeignStates { chart: self.run.chart.clone() }
    }

    /// Comes first in every call. False if the states are foreign.
    fn prepare(&mut self) -> bool
    where
        O: FsmObserver<E>,
    {
        if self.observer.is_listening() && self.run.take_untold_restore() {
            self.report(&FsmEvent::Restored);
        }
        self.states.__are_of(&self.run.chart)
    }

    /// Tells the observer of something that happens between calls.
    pub(crate) fn report(&mut self, event: &FsmEvent<'_, E>)
    where
        O: FsmObserver<E>,
    {
        if self.observer.is_listening() {
            self.observer.observe(event, FsmView::new(&self.run));
        }
    }
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Machine<E, S, O> {
    /// Runs `body` as one call, and returns the call's first error.
    pub(crate) fn call<'c, T>(
        &mut self,
        ctx: &mut E::Context<'c>,
        body: impl FnOnce(&mut Call<'_, '_, 'c, E, S, O>) -> T,
    ) -> Result<T, FsmError<E>> {
        self.call_as_is(ctx, None, |call| {
            call.run_any_owed();
            body(call)
        })
    }

    /// The same, without first running the hooks that are owed. The first hooks to run see `message`.
    #[inline]
    pub(crate) fn call_as_is<'c, T>(
        &mut self,
        ctx: &mut E::Context<'c>,
        message: Option<&E::Message>,
        body: impl FnOnce(&mut Call<'_, '_, 'c, E, S, O>) -> T,
    ) -> Result<T, FsmError<E>> {
        if !self.prepare() {
            return Err(self.foreign_states());
        }
        let Self { run, states, observer } = &mut *self;
        let mut waiting = None;
        let fsm = &mut FsmControl::new(run, &mut waiting, 0, message);
        let mut call = Call::new(fsm, states, observer, ctx);
        let output = body(&mut call);
        let error = call.close();
        self.report(&FsmEvent::CallEnded);
        error.map_or(Ok(output), |error| Err(*error))
    }
}

#[inlined]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    pub(crate) fn run(&self) -> &Run<E> {
        self.fsm.run
    }

    fn chart(&self) -> &Chart<E> {
        &self.fsm.run.chart
    }

    /// Ends the call, with its first error.
    fn close(&mut self) -> Option<Box<FsmError<E>>> {
        if self.run().is_urgent() {
            self.drop_expired();
        }
        self.run().debug_check();
        self.fsm.waiting.as_ref()?;
        Waiting::close(self.fsm.waiting, self.fsm.run)
    }

    /// Runs one hook, and returns its answer. What it requested is left in the control.
    fn hook<H: HookType>(&mut self, owner: Owner) -> bool {
        let is_turn =
            const { matches!(H::HOOK, Hook::Update | Hook::FixedUpdate | Hook::LateUpdate) };
        if const { !matches!(H::HOOK, Hook::CanExit) } && (!is_turn || self.tells_turns) {
            self.report(|run| Some(FsmEvent::Hook { state: run.value(owner), hook: H::HOOK }));
        }
        self.fsm.begin(owner, H::HOOK);
        self.states.__call::<H>(owner, self.ctx, self.fsm)
    }
}

#[inlined]
impl<'a, 'm, 'c, E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'a, 'm, 'c, E, S, O> {
    fn new(
        fsm: &'a mut FsmControl<'m, E>,
        states: &'a mut S,
        observer: &'a mut O,
        ctx: &'a mut E::Context<'c>,
    ) -> Self {
        let (has_moved, is_eventful, may_have_plans, may_have_pushes) = (false, true, true, true);
        Self {
            fsm,
            states,
            observer,
            ctx,
            steps: 0,
            has_moved,
            is_eventful,
            may_have_plans,
            may_have_pushes,
            tells_turns: true,
        }
    }
    /// Runs `work` on a copy of the call, whose hooks see `message`. Both are eventful afterwards.
    fn with_message<T>(
        &mut self,
        message: Option<&E::Message>,
        work: impl FnOnce(&mut Call<'_, '_, 'c, E, S, O>) -> T,
    ) -> T {
        let Self { fsm, states, observer, ctx, steps, .. } = self;
        let fsm = &mut FsmControl {
            requests: fsm.requests,
            ..FsmControl::new(fsm.run, fsm.waiting, fsm.dt, message)
        };
        let mut copy =
            Call { steps: *steps, ..Call::new(fsm, &mut **states, &mut **observer, ctx) };
        let output = work(&mut copy);
        self.has_moved |= copy.has_moved;
        (self.steps, self.is_eventful) = (copy.steps, true);
        output
    }
}

impl<E: FsmEnum, S: Clone, O: Clone> Clone for Machine<E, S, O> {
    fn clone(&self) -> Self {
        Self { run: self.run.clone(), states: self.states.clone(), observer: self.observer.clone() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.run.clone_from(&source.run);
        self.states.clone_from(&source.states);
        self.observer.clone_from(&source.observer);
    }
}
