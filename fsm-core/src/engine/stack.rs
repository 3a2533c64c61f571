//! Push, pop and reset: transitions that pause visits, resume them, or end them.

use super::Call;
use super::admission::Refusal;
use super::transition::{Departure, Move};
use crate::base::hook::Hook;
use crate::base::id::{Owner, StateId};
use crate::base::tuning::inlined;
use crate::chart::data::Target;
use crate::chart::key::FsmEnum;
use crate::error::STACK_LIMIT;
use crate::observe::FsmObserver;
use crate::run::Route;
use crate::run::request::{Origin, Transition, Verb};
use crate::run::visit::Owed;
use crate::run::walk::Anywhere;
use crate::state::hook_type;
use crate::state_set::FsmStateSet;

#[inlined(in_release)]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// The paused visits give back `lag` nanoseconds, of which the new ones get `overdue`.
    pub(super) fn push(
        &mut self,
        transition: Transition<E::__Value>,
        origin: Origin,
        lag: u64,
        overdue: u64,
    ) {
        let Some(route) = self.run().route(transition.target) else { return };
        let Some(admitted) = self.admit_unless_idle(route, transition, origin) else { return };
        if self.run().push_count() >= STACK_LIMIT {
            return self.rarely(move |call| {
                call.refuse_transition(Refusal::StackFull, None, transition.target, origin);
            });
        }
        if self.begin(route.exited, transition, Target::Push, origin) {
            self.pause_states(route.exited.owner(), Departure::to(transition, overdue));
            self.fsm.run.put_aside(route.exited, lag);
            self.arrive(Anywhere, &admitted, overdue);
        }
    }

    /// Undoes the latest push in the place of `top`. If none is there, it is the latest within reach.
    pub(super) fn pop(&mut self, top: Option<StateId>, origin: Origin, overdue: u64) {
        let run = self.run();
        let index =
            top.and_then(|top| run.push_in_place_of(top)).or_else(|| run.push_to_pop(origin.owner));
        if let Some(index) = index
            && let Some(top) = run.pushes()[index].top()
            && let Some(target) = if E::__FLAT { Some(top) } else { run.first_paused_leaf(index) }
            && let Some(exited) = run.visit(top).state
            && let transition =
                (Transition { verb: Verb::Set, target, fields: run.fields_in_push(index, target) })
            && self.begin(exited, transition, |_| Target::Pop, origin)
        {
            let (last, departure) =
                (self.run().last_leaf(exited), Departure::to(transition, overdue));
            self.exit_states(Anywhere, exited.owner(), last, departure, |_, _| true);
            self.fsm.run.switch_back(index, Route { exited, entered: top }, overdue);
            if self.run().is_urgent() {
                self.rarely(move |call| {
                    call.fsm.run.owe_resumes(top.owner(), Some(top));
                    call.run_owed_hooks();
                });
            } else {
                self.resume_states(top);
            }
            if self.chart().uses().finals {
                self.rarely(move |call| call.note_resumed_finals(top, overdue));
            }
        }
    }

    pub(super) fn resume(&mut self, owner: Owner) {
        self.hook::<hook_type::Resume>(owner);
        if self.fsm.requests.any() {
            self.rarely(move |call| call.leave_waiting(Origin::hook(owner, Hook::Resume)));
        }
    }

    fn admit_unless_idle(
        &mut self,
        route: Route,
        transition: Transition<E::__Value>,
        origin: Origin,
    ) -> Option<Move<E::__Value>> {
        let is_idle = transition.verb == Verb::Change && self.run().is_active(transition.target);
        if is_idle { None } else { self.admit(route, transition, origin) }
    }

    /// In reverse chart order. If a hook panics, the visits stay active, and the next call resumes those that it follows.
    fn pause_states(&mut self, top: Owner, departure: Departure<E::__Value>) {
        (self.fsm.target, self.fsm.target_fields) = (departure.target, departure.fields);
        let mut next = self.run().last_within(top);
        while let Some(state) = next {
            let mut call =
                self.on_panic(move |run| run.owe_resumes(top, run.next_within(top, state)));
            call.pause(state.owner());
            call.disarm();
            next = self.run().prior_within(top, state);
        }
    }

    /// In chart order. If a hook panics, the next call resumes the rest.
    fn resume_states(&mut self, top: StateId) {
        let mut next = Some(top);
        while let Some(state) = next {
            next = self.run().next_within(top.owner(), state);
            let mut call = self.on_panic(move |run| run.owe_resumes(top.owner(), next));
            call.resume(state.owner());
            call.disarm();
        }
    }

    fn pause(&mut self, owner: Owner) {
        self.hook::<hook_type::Pause>(owner);
        if self.fsm.requests.any() || self.has_waiting() {
            self.rarely(move |call| call.after_leaving(owner, Hook::Pause));
        }
    }
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    #[inline(never)]
    pub(super) fn reset(
        &mut self,
        transition: Transition<E::__Value>,
        origin: Origin,
        overdue: u64,
    ) {
        let Some(route) = self.run().reset_route(transition.target) else { return };
        let Some(admitted) = self.admit_unless_idle(route, transition, origin) else { return };
        if self.begin(route.exited, transition, Target::Reset, origin) {
            let (top, departure) = (route.exited.owner(), Departure::to(transition, overdue));
            self.exit_all(top, departure);
            self.end_paused(route.exited, 0, top, departure);
            self.arrive(Anywhere, &admitted, overdue);
        }
    }

    /// Pauses the whole machine, until the next call.
    pub(crate) fn suspend(&mut self) {
        let run = self.run();
        if run.active().all(|state| run.owed(state.owner()) == Some(Owed::Resume)) {
            return;
        }
        self.run_any_owed();
        self.pause_states(Owner::Root, Departure::STOP);
        self.fsm.run.owe_resumes(Owner::Root, self.run().first_active());
        if self.has_global() {
            self.pause(Owner::Root);
            self.fsm.run.owe(Owner::Root, Owed::Resume);
        }
        self.drop_waiting();
    }

    /// Ends what is paused in the place of `exited`, from the latest push down to the `earliest`. The exit
    /// under way is that of `top`.
    #[inline(never)]
    pub(super) fn end_paused(
        &mut self,
        exited: StateId,
        earliest: usize,
        top: Owner,
        departure: Departure<E::__Value>,
    ) {
        let ended = self.run().ended_within(exited);
        while let Some(index) = self.run().push_in_place_of(exited).filter(|&it| it >= earliest)
            && let Some(paused) = self.fsm.run.bring_back(index)
        {
            let mut call = self.on_panic(move |run| run.strand_beyond(paused, top));
            call.exit_all(paused.owner(), departure);
            call.disarm();
            self.fsm.run.put_back(paused, &ended);
        }
    }
}
