//! An update: the clock, the global state, the active states, and what comes after them.

use core::time::Duration;

use super::{Call, Machine};
use crate::chart::node::{Index, NONE, ROOT, Slot};
use crate::error::FsmError;
use crate::key::FsmKey;
use crate::observe::{FsmEvent, FsmObserver};
use crate::run::request::{Origin, Request, Verb, Via};
use crate::set::FsmStateSet;
use crate::state::{FsmControl, HookType};

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Machine<E, S, O> {
    /// `dt` is in nanoseconds. `known` is the first active state, where a crowd's loop has it as a
    /// constant.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn update<H: HookType>(
        &mut self,
        known: Option<Index>,
        ctx: &mut E::Context<'_>,
        dt: u64,
    ) -> Result<(), FsmError<E>> {
        if H::HOOK == self.run.chart.clock() {
            // On a stopped machine this reaches only vacant slots.
            self.run.advance(dt);
        }
        let (Self { run, states, observer }, mut backlog) = (self, None);
        let had_agenda = run.agenda.is_some();
        let fsm = &mut FsmControl::new(run, &mut backlog, dt, None);
        let call = Call { fsm, states, observer, ctx, steps: 0, had_agenda, is_eventful: false };
        // Each branch is compiled knowing whether there is an agenda to attend to.
        let result = if had_agenda {
            Call { had_agenda: true, ..call }.update::<H>(known, dt)
        } else {
            Call { had_agenda: false, ..call }.update::<H>(known, dt)
        };
        // It is `None` again by now, which the compiler would check.
        core::mem::forget(backlog);
        result
    }
}

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn update<H: HookType>(mut self, known: Option<Index>, dt: u64) -> Result<(), FsmError<E>> {
        let is_clock = H::HOOK == self.chart().clock();
        if is_clock && self.had_agenda {
            self.fsm.run.advance_timers(dt);
        }
        let first = known.unwrap_or(self.run().state_in(0));
        if first == NONE {
            return Ok(());
        }
        self.report(|_| is_clock.then_some(FsmEvent::Tick { dt: Duration::from_nanos(dt) }));

        let origin = self.take_turn::<H>(ROOT);
        if self.fsm.asked.is_nothing() {
            return self.pass::<H>(first);
        }
        self.finish_with(move |call| {
            call.settle(origin);
            call.fsm.run.mark_all_old();
            call.resume_pass::<H>(0);
        })
    }

    /// Gives the active states their turns, for as long as none of them asks for anything.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pass<H: HookType>(mut self, mut state: Index) -> Result<(), FsmError<E>> {
        let mut slot = 0;
        let origin = loop {
            let origin = self.take_turn::<H>(state);
            // A flat chart that was built at run time has one slot, and no need to look further.
            (slot, state) = if self.run().visits.as_ref().len() == 1 {
                (1, NONE)
            } else {
                let next = self.run().slot_after(slot);
                (next, self.run().state_in(next))
            };
            if !self.fsm.asked.is_nothing() {
                break origin;
            } else if state == NONE {
                return self.finish();
            }
        };
        // With an agenda, a visit has things to forget when it ends, which is out of line.
        if state == NONE && !self.had_agenda {
            self.settle(origin);
            return self.finish();
        }
        self.finish_with(move |call| {
            call.fsm.run.mark_all_old();
            call.settle(origin);
            call.resume_pass::<H>(slot);
        })
    }

    /// Ends an update whose pass is over.
    #[inline(always)]
    fn finish(self) -> Result<(), FsmError<E>> {
        let run = self.run();
        if self.is_eventful || run.is_deadline_due() || (self.had_agenda && run.has_work()) {
            return self.finish_with(|_| {});
        }
        Ok(())
    }

    /// Ends an update out of line, where `rest` completes its pass.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish_with(
        mut self,
        rest: impl FnOnce(&mut Call<'_, '_, '_, E, S, O>),
    ) -> Result<(), FsmError<E>> {
        let error = self.cold(|call| {
            rest(call);
            call.after_pass();
            call.close()
        });
        error.map_or(Ok(()), |error| Err(*error))
    }

    /// Goes on from `slot` once states may have come and gone.
    fn resume_pass<H: HookType>(&mut self, mut slot: Slot) {
        while let Some(&visit) = self.run().visits.as_ref().get(usize::from(slot))
            && !self.has_given_up()
        {
            if self.run().is_due_a_turn(visit) {
                let origin = self.take_turn::<H>(visit.state);
                if !self.fsm.asked.is_nothing() {
                    self.settle(origin);
                }
            }
            slot = self.run().slot_after(slot);
        }
    }

    /// Runs one owner's hook, and then its `when` rules.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take_turn<H: HookType>(&mut self, owner: Index) -> Origin {
        if owner != ROOT || self.has_global() {
            self.hook::<H>(owner);
        }
        if self.fsm.asked.request().is_none()
            && H::HOOK == self.chart().clock()
            && let Some(rule) = E::__when(&self.chart().handle, owner, self.ctx)
        {
            let target = self.chart().edge(rule).to;
            self.fsm.asked.replace(Request { verb: Verb::Change, target });
            return Origin { owner, via: Via::Rule(rule) };
        }
        Origin { owner, via: Via::Hook(H::HOOK) }
    }

    fn after_pass(&mut self) {
        self.catch_up();
        self.retry_queued();
        let mut begun = false;
        while !self.has_given_up() {
            let run = &mut *self.fsm.run;
            let due = if begun { run.take_ripe_timer() } else { run.begin_firing() };
            let Some(timer) = due else { return };
            begun = true;
            let request = Request { verb: Verb::Set, target: timer.target };
            self.order(request, Origin { owner: timer.owner, via: Via::Timer });
        }
    }
}
