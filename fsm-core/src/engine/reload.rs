//! A transition onto another chart.

use alloc::vec::Vec;

use super::Call;
use super::transition::Departure;
use crate::base::id::{Owner, StateId};
use crate::chart::key::FsmEnum;
use crate::observe::{FsmEvent, FsmObserver};
use crate::run::Run;
use crate::run::request::{Origin, Request};
use crate::state_set::FsmStateSet;

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Exits the visits that are lost, switches to `fitted`, and enters those that it has unentered.
    ///
    /// `is_lost` is given a state and the depth of its visit. `replace` must leave a state set of the
    /// new chart.
    pub(crate) fn reload(
        &mut self,
        is_lost: &dyn Fn(StateId, usize) -> bool,
        fitted: Run<E>,
        replace: impl FnOnce(&mut S),
    ) {
        let lost = self.lost_within(Owner::Root, is_lost);
        for &state in lost.iter().rev() {
            let lost = &lost;
            let strand = move |run: &mut Run<E>| {
                run.strand_after(state, Owner::Root, |state| lost.contains(&state));
            };
            let mut call = self.on_panic(strand);
            call.exit(state.owner(), Departure::STOP);
            call.disarm();
        }
        if self.run().has_pushes() {
            self.exit_lost_paused(&lost, is_lost);
        }
        let usage = self.run().usage;
        *self.fsm.run = fitted;
        self.fsm.run.usage = usage;
        replace(self.states);
        self.report(|_| Some(FsmEvent::Reloaded));
        self.run_owed();
    }

    /// A reload that keeps no visit: a running machine stops, and starts again on the new chart.
    pub(crate) fn restart(&mut self, stopped: Run<E>, replace: impl FnOnce(&mut S)) {
        self.stop(Origin::OUTSIDE);
        self.reload(&|_, _| true, stopped, replace);
        self.perform(Request::Start, Origin::OUTSIDE);
    }

    /// Unwinds the stack, so that each `on_exit` sees its own visit. A panic winds it up again.
    fn exit_lost_paused(&mut self, exited: &[StateId], is_lost: &dyn Fn(StateId, usize) -> bool) {
        let mut wound = self.run().clone();
        for state in exited {
            wound.strand(*state);
        }
        for index in (0..wound.pushes().len()).rev() {
            let top = self.fsm.run.bring_back(index);
            for state in self.lost_within(top.into(), is_lost).into_iter().rev() {
                let wound_up = &wound;
                let mut call = self.on_panic(move |run| run.clone_from(wound_up));
                call.exit(state.owner(), Departure::STOP);
                call.disarm();
                wound.strand_paused(index, state);
            }
        }
    }

    fn lost_within(&self, top: Owner, is_lost: &dyn Fn(StateId, usize) -> bool) -> Vec<StateId> {
        let run = self.run();
        let entered = run.within(top).filter(|state| !run.is_unentered(state.owner()));
        entered.filter(|&state| is_lost(state, run.paused_visits(state.owner()))).collect()
    }
}
