//! The common update, inlined into the game's loop.
//!
//! Most updates give each state its turn, and nobody asks for anything. Of the rest, most end with
//! one transition. This file does that much inline, with the steps of `update`. As soon as anything
//! else happens it hands over to `update`, out of line, which goes on from the same point.

use super::{Call, Machine};
use crate::error::FsmError;
use crate::id::{Owner, Slot, StateId};
use crate::key::FsmKey;
use crate::observe::FsmObserver;
use crate::state::{FsmControl, HookType};
use crate::state_set::FsmStateSet;
use crate::tuning::{inlined, out_of_line};

#[inlined(in_release)]
impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Machine<E, S, O> {
    /// `dt` is in nanoseconds. `known` is the first active state, where a crowd's loop has it as a
    /// constant.
    pub(crate) fn update<H: HookType>(
        &mut self,
        known: Option<StateId>,
        ctx: &mut E::Context<'_>,
        dt: u64,
    ) -> Result<(), FsmError<E>> {
        debug_assert!(known.is_none() || known == self.run.first_active());
        self.prepare()?;
        let elapsed = self.advance_visits::<H>(dt);
        let (Self { run, states, observer }, mut waiting) = (&mut *self, None);
        let fsm = &mut FsmControl::new(run, &mut waiting, dt, None);
        let call = Call { fsm, states, observer, ctx, steps: 0, is_eventful: false };
        let is_plain = !call.has_terms_in_passes();
        // Each arm is compiled knowing whether the machine has plans.
        let result = match &mut call.fsm.run.schedule {
            None if is_plain => call.fast_update::<H>(known, false),
            Some(schedule) if is_plain && schedule.clock.sleeps_through(elapsed) => {
                schedule.clock.advance(elapsed);
                call.fast_update::<H>(known, true)
            }
            _ => call.hand_over(move |call| call.update::<H>(elapsed)),
        };
        // The compiler would check that there is nothing to drop.
        debug_assert!(waiting.is_none());
        core::mem::forget(waiting);
        self.report_end();
        result
    }
}

#[inlined(in_release)]
impl<'c, E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, 'c, E, S, O> {
    fn fast_update<H: HookType>(
        mut self,
        known: Option<StateId>,
        has_plans: bool,
    ) -> Result<(), FsmError<E>> {
        debug_assert_eq!(has_plans, self.run().schedule.is_some());
        let Some(mut state) = known.or(self.run().first_active()) else { return Ok(()) };
        self.report_tick::<H>();

        if self.states.__has_root_turn() {
            let origin = self.take_turn::<H>(Owner::Root);
            if self.fsm.requests.any() {
                return self.hand_over(move |call| call.after_global_turn::<H>(origin));
            }
        }
        // Until somebody asks for something, no state is new.
        let mut slot = Slot::FIRST;
        let origin = loop {
            let origin = self.take_turn::<H>(state.owner());
            if self.fsm.requests.any() {
                break origin;
            }
            let Some(next) = self.move_on(&mut slot) else { return self.end_pass::<H>() };
            state = next;
        };
        let is_last = self.move_on(&mut slot).is_none();
        if is_last
            && (!has_plans || (self.expects_plans() && (E::__FLAT || !self.run().has_pushes())))
        {
            self.serve(origin);
            return self.end_pass::<H>();
        }
        self.hand_over(move |call| {
            call.fsm.run.mark_all_old();
            call.serve(origin);
            call.pass_from::<H>(slot);
        })
    }

    /// Moves `slot` on to the next active state, and returns that.
    fn move_on(&self, slot: &mut Slot) -> Option<StateId> {
        let is_only = self.run().has_one_slot();
        *slot = if is_only { Slot::END } else { self.run().slot_after(*slot) };
        if is_only { None } else { self.run().state_in(*slot) }
    }

    /// Ends an update whose pass is over.
    fn end_pass<H: HookType>(self) -> Result<(), FsmError<E>> {
        if self.is_eventful || self.run().is_inline_timer_due() {
            return self.hand_over(|call| call.after_pass(H::HOOK));
        }
        debug_assert!(self.fsm.waiting.is_none() && !self.run().is_awake());
        Ok(())
    }

    /// Leaves the rest of the update to `rest`.
    fn hand_over(
        mut self,
        rest: impl FnOnce(&mut Call<'_, '_, 'c, E, S, O>),
    ) -> Result<(), FsmError<E>> {
        let error = self.rarely(|call| {
            rest(call);
            call.close()
        });
        error.map_or(Ok(()), |error| Err(*error))
    }

    /// Runs `work` now, out of line. Since it gets a copy, the call can stay in registers. The call
    /// counts as eventful afterwards.
    pub(super) fn rarely<T>(
        &mut self,
        work: impl FnOnce(&mut Call<'_, '_, 'c, E, S, O>) -> T,
    ) -> T {
        self.with_message(
            self.fsm.message,
            #[inline(always)]
            |call| out_of_line(call, work),
        )
    }
}

// The compiler can follow `is_eventful` through an inlined update, as it cannot what waits and the
// plans themselves, and so it drops the tests of both.
#[inlined]
impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Whether anything waits.
    pub(super) fn has_waiting(&self) -> bool {
        debug_assert!(self.is_eventful || self.fsm.waiting.is_none());
        self.is_eventful && self.fsm.waiting.is_some()
    }

    /// Whether a visit that ends may have plans to drop.
    pub(super) fn may_have_plans(&self) -> bool {
        self.is_eventful || self.expects_plans()
    }

    /// Whether an exit may end paused visits.
    pub(super) fn may_end_paused(&self) -> bool {
        debug_assert!(self.is_eventful || !self.run().has_pushes());
        self.is_eventful && self.run().has_pushes()
    }

    /// Whether the chart itself needs a schedule. Only then is dropping plans worth inlining.
    fn expects_plans(&self) -> bool {
        let uses = self.chart().uses();
        uses.cooldown_cells > 0 || (uses.timers && !E::__FLAT)
    }

    /// Follows the setting of timers that no hook asked for.
    pub(super) fn note_plans(&mut self) {
        self.is_eventful |= self.run().is_awake();
    }
}
