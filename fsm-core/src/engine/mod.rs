//! The rules, written once for every chart and state set.
//!
//! The common case is inlined into the caller, where the constants of the chart remove what it does
//! not use. Everything else runs the same functions behind [`Call::cold`]. A debug build folds
//! nothing, so there the large functions are not inlined: it would only lengthen the build.

#![allow(clippy::redundant_closure_for_method_calls, reason = "a path would fix its lifetimes")]

mod lifecycle;
mod message;
mod pass;
mod queue;
mod report;
mod requests;
mod transition;

use alloc::boxed::Box;

use crate::chart::Chart;
use crate::chart::node::{Index, ROOT};
use crate::error::FsmError;
use crate::key::FsmKey;
use crate::observe::{FsmEvent, FsmObserver};
use crate::run::Run;
use crate::run::request::{Origin, Via};
use crate::set::FsmStateSet;
use crate::state::{FsmControl, Hook, HookType};

/// Everything that outlasts a call.
// The run comes first, so that a pointer to the machine is also one to the run.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct Machine<E: FsmKey, S, O> {
    pub(crate) run: Run<E>,
    pub(crate) states: S,
    pub(crate) observer: O,
}

/// One call of the manager. What waits belongs to the call, so a hook's panic leaves none behind.
pub(crate) struct Call<'a, 'm, 'c, E: FsmKey, S, O> {
    /// Lent to each hook in turn. It holds the run, the backlog, and the message under way.
    fsm: &'a mut FsmControl<'m, E>,
    states: &'a mut S,
    observer: &'a mut O,
    ctx: &'a mut E::Context<'c>,
    /// Transitions and messages so far.
    steps: u16,
    // The compiler can follow these two through an inlined update, as it cannot the backlog and the
    // agenda themselves, and so it drops the tests of both.
    /// The machine may have had an agenda when the call began.
    had_agenda: bool,
    /// There may be a backlog, or an agenda to bring up to date. Always true out of line.
    is_eventful: bool,
}

pub(crate) const OUTSIDE: Origin = Origin { owner: ROOT, via: Via::Outside };

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Machine<E, S, O> {
    /// Runs `body` as one call, and returns the call's first error.
    pub(crate) fn call<'c, T>(
        &mut self,
        ctx: &mut E::Context<'c>,
        body: impl FnOnce(&mut Call<'_, '_, 'c, E, S, O>) -> T,
    ) -> Result<T, FsmError<E>> {
        let (Self { run, states, observer }, mut backlog) = (self, None);
        let fsm = &mut FsmControl::new(run, &mut backlog, 0, None);
        let mut call =
            Call { fsm, states, observer, ctx, steps: 0, had_agenda: true, is_eventful: true };
        let output = body(&mut call);
        call.close().map_or(Ok(output), |error| Err(*error))
    }
}

impl<'c, E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, 'c, E, S, O> {
    /// Ends the call, with its first error.
    fn close(&mut self) -> Option<Box<FsmError<E>>> {
        let error = self.fsm.backlog.as_mut()?.close(self.fsm.run);
        *self.fsm.backlog = None;
        error
    }

    /// Runs `work` on a copy of the call, whose hooks see `message`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn about<T>(
        &mut self,
        message: Option<&E::Message>,
        work: impl FnOnce(&mut Call<'_, '_, 'c, E, S, O>) -> T,
    ) -> T {
        let Self { fsm, states, observer, ctx, steps, .. } = self;
        let fsm = &mut FsmControl {
            asked: fsm.asked,
            ..FsmControl::new(fsm.run, fsm.backlog, fsm.dt, message)
        };
        let mut copy = Call {
            fsm,
            states: &mut **states,
            observer: &mut **observer,
            ctx,
            steps: *steps,
            had_agenda: true,
            is_eventful: true,
        };
        let output = work(&mut copy);
        (self.steps, self.is_eventful) = (copy.steps, true);
        output
    }

    /// Runs `work` out of line. Since it gets a copy, the original can stay in registers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn cold<T>(&mut self, work: impl FnOnce(&mut Call<'_, '_, 'c, E, S, O>) -> T) -> T {
        #[cold]
        #[inline(never)]
        fn out_of_line<C, T>(call: &mut C, work: impl FnOnce(&mut C) -> T) -> T {
            work(call)
        }

        self.about(
            self.fsm.message,
            #[inline(always)]
            |call| out_of_line(call, work),
        )
    }

    #[inline(always)]
    fn run(&self) -> &Run<E> {
        self.fsm.run
    }

    #[inline(always)]
    fn chart(&self) -> &Chart<E> {
        &self.fsm.run.chart
    }

    /// Runs one hook, and returns its answer. What it asked for is left in the control.
    #[inline(always)]
    fn hook<H: HookType>(&mut self, owner: Index) -> bool {
        if H::HOOK != Hook::CanExit {
            self.report(|chart| Some(FsmEvent::Hook { state: chart.key(owner), hook: H::HOOK }));
        }
        self.fsm.owner = owner;
        self.fsm.asked.begin(H::HOOK);
        self.states.__call::<H>(owner, self.ctx, self.fsm)
    }
}
