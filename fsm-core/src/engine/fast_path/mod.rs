//! The common update, inlined into the game's loop.
//!
//! Most updates give each state its turn, and nobody asks for anything. In most others a state asks
//! for one transition within its layer. This module does that much inline, with the engine's own
//! steps. As soon as anything else happens it hands over to `update`, out of line, which goes on
//! from the same point.

mod flat;
mod tree;

use alloc::boxed::Box;

use super::lifecycle::refuse_if_unused;
use super::{Call, Machine};
use crate::base::id::{Owner, StateId};
use crate::base::tuning::{apart, inlined, out_of_line};
use crate::chart::key::FsmEnum;
use crate::error::FsmError;
use crate::observe::{FsmEvent, FsmObserver};
use crate::state::{FsmControl, HookType};
use crate::state_set::FsmStateSet;

/// The first error of a call. Boxed, it fits in a register.
type Failure<E> = Option<Box<FsmError<E>>>;

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Machine<E, S, O> {
    /// `dt` is in nanoseconds. `known` is the active state, where a crowd's loop has it as a
    /// constant.
    // A debug build would only grow by a copy for each caller.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn update<H: HookType>(
        &mut self,
        known: Option<StateId>,
        ctx: &mut E::Context<'_>,
        dt: u64,
    ) -> Result<(), FsmError<E>> {
        if !self.prepare() {
            return Err(self.foreign_states());
        }
        let failure = if E::__FLAT {
            self.fast_update::<H, true>(known, ctx, dt)
        } else if const { size_of::<E::__Handle>() == 0 } {
            self.fast_update::<H, false>(None, ctx, dt)
        } else if self.run.has_one_slot() {
            // Only now does a chart that was built at run time turn out to be flat.
            self.fast_update::<H, true>(self.run.first_active(), ctx, dt)
        } else {
            apart(|| self.fast_update::<H, false>(None, ctx, dt))
        };
        self.report(&FsmEvent::CallEnded);
        match failure {
            Some(error) => Err(*error),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn fast_update<H: HookType, const FLAT: bool>(
        &mut self,
        known: Option<StateId>,
        ctx: &mut E::Context<'_>,
        dt: u64,
    ) -> Failure<E> {
        let elapsed = self.advance_visits::<H>(dt);
        let is_plain = !(S::__HAS_TERMS && self.run.chart.uses().terms_in_passes);
        let Self { run, states, observer } = self;
        let mut waiting = None;
        let fsm = &mut FsmControl::new(run, &mut waiting, dt, None);
        let call = &mut Call { is_eventful: false, ..Call::new(fsm, states, observer, ctx) };
        // A flat pass is short enough to be compiled again for a machine that has no schedule.
        let failure = if FLAT && is_plain && call.fsm.run.schedule.is_none() {
            call.has_schedule = false;
            call.fast_pass::<H, FLAT>(known)
        } else if is_plain && call.fsm.run.sleep_through(elapsed) {
            call.fast_pass::<H, FLAT>(known)
        } else {
            call.hand_over(move |call| call.update::<H>(elapsed))
        };
        // Nothing waits by now, which the compiler would check. A debug build would do so in a call, and
        // copies what it forgets.
        if !cfg!(debug_assertions) {
            core::mem::forget(waiting);
        } else if let Some(waiting) = waiting {
            drop(waiting);
        }
        failure
    }
}

#[inlined]
impl<'c, E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, 'c, E, S, O> {
    fn fast_pass<H: HookType, const FLAT: bool>(&mut self, known: Option<StateId>) -> Failure<E> {
        let ((Some(first), _) | (None, Some(first))) = (known, self.run().first_active()) else {
            return refuse_if_unused(self.fsm.run, self.observer, None);
        };
        self.report_tick::<H>();
        if self.states.__has_root_turn() {
            let origin = self.take_turn::<H>(Owner::Root);
            if self.fsm.requests.any() {
                return self.hand_over(move |call| call.after_global_turn::<H>(origin));
            }
        }
        if FLAT {
            return self.flat_pass::<H>(first);
        }
        self.tree_pass::<H>(first);
        self.end_pass::<H>()
    }

    /// Ends an update whose pass is over.
    fn end_pass<H: HookType>(&mut self) -> Failure<E> {
        if self.is_eventful || self.run().is_inline_timer_due() {
            return self.hand_over(|call| call.after_pass(H::HOOK));
        }
        None
    }

    /// Leaves the rest of the update to `rest`.
    fn hand_over(&mut self, rest: impl FnOnce(&mut Call<'_, '_, 'c, E, S, O>)) -> Failure<E> {
        self.rarely(|call| {
            rest(call);
            call.close()
        })
    }

    /// Runs `work` now, out of line. Since it gets a copy, the call can stay in registers. The call
    /// counts as eventful afterwards.
    pub(super) fn rarely<T>(
        &mut self,
        work: impl FnOnce(&mut Call<'_, '_, 'c, E, S, O>) -> T,
    ) -> T {
        self.with_message(self.fsm.message, |call| out_of_line(call, work))
    }
}

// The compiler can follow the call's flags through an inlined update, as it cannot what waits and the
// plans themselves, and so it drops the tests of both.
#[inlined]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Whether anything waits.
    pub(super) fn has_waiting(&self) -> bool {
        debug_assert!(self.is_eventful || self.fsm.waiting.is_none());
        self.is_eventful && self.fsm.waiting.is_some()
    }

    /// Whether a visit that ends may have plans to drop.
    pub(super) fn may_have_plans(&self) -> bool {
        self.is_eventful || self.has_schedule
    }

    /// Whether a transition may have a paused visit to end.
    pub(super) fn may_end_paused(&self) -> bool {
        self.has_schedule && self.run().has_pushes()
    }

    /// Follows the setting of timers that no hook asked for.
    pub(super) fn note_plans(&mut self) {
        self.is_eventful |= self.run().is_awake();
    }
}
