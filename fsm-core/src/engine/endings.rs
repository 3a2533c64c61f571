//! What follows when a final state becomes active.

use super::Call;
use crate::base::id::{Owner, StateId};
use crate::chart::key::FsmEnum;
use crate::observe::FsmObserver;
use crate::run::request::{Origin, Request, Timing, Via};
use crate::run::waiting::Waiting;
use crate::state_set::FsmStateSet;

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Follows the `on_enter` of `owner`.
    #[inline(always)]
    pub(super) fn note_if_final(&mut self, owner: Owner) {
        // A top-level state has no parent to finish.
        if !E::__FLAT
            && let Owner::State(state) = owner
            && self.chart().is_final_state(state)
        {
            // The parent was over when the visit began, which under exact time may lie behind.
            let overdue = self.fsm.head_start();
            self.rarely(move |call| call.leave_conclusion_waiting(state, overdue));
        }
    }

    /// Follows a pop in the place of `state`.
    pub(super) fn note_resumed_finals(&mut self, state: StateId, overdue: u64) {
        let Some(top) = self.run().visit(state).state.filter(|_| self.chart().uses().finals) else {
            return;
        };
        let mut next = Some(top);
        while let Some(state) = next {
            if self.chart().is_final_state(state) {
                self.leave_conclusion_waiting(state, overdue);
            }
            next = self.run().next_within(top.owner(), state);
        }
    }

    /// Finishes the parent of `last`, or the parallel state whose layers are now all over.
    pub(super) fn conclude(&mut self, last: Owner, overdue: u64) {
        if let Some((over, done)) = last.state().and_then(|last| self.run().finished_by(last)) {
            self.finish(done, None, Origin { owner: over.owner(), via: Via::Ending }, overdue);
        }
    }

    /// It comes after the requests of the hook, and like them it lapses with the visit.
    fn leave_conclusion_waiting(&mut self, last: StateId, overdue: u64) {
        let timing = Timing { overdue, within: None };
        let (run, origin) = (&mut *self.fsm.run, Origin { owner: last.owner(), via: Via::Ending });
        let waiting = Waiting::open(self.fsm.waiting, run);
        waiting.add(Request::Conclude.into(), origin, timing, &run.chart);
        waiting.end_batch();
    }
}
