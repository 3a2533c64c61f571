//! Push, pop and reset: transitions that pause visits, resume them, or end them.

use super::Call;
use super::transition::Departure;
use crate::base::hook::Hook;
use crate::base::id::{Owner, StateId};
use crate::chart::data::Target;
use crate::chart::key::FsmEnum;
use crate::error::{FsmError, STACK_LIMIT};
use crate::observe::FsmObserver;
use crate::run::Route;
use crate::run::request::{Origin, Transition, Verb};
use crate::run::visit::Owed;
use crate::state::hook_type;
use crate::state_set::FsmStateSet;

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// The paused visits give back `lag` nanoseconds, of which the new ones get `overdue`.
    #[inline(never)]
    pub(super) fn push(
        &mut self,
        transition: Transition<E::__Value>,
        origin: Origin,
        lag: u64,
        overdue: u64,
    ) {
        let (route, target) = (self.run().route(transition.target), transition.target);
        let Some(route) = route.filter(|&route| self.goes_ahead(route, transition, origin)) else {
            return;
        };
        if self.run().pushes().len() >= STACK_LIMIT
            && let Some(to) = self.chart().key_of(target)
        {
            let error = FsmError::StackFull { to, chart: self.chart().clone() };
            return self.refuse(error, Some(target), origin);
        }
        if self.begin(route.exited, transition, Target::Push, origin) {
            self.pause_states(route.exited.owner(), Departure::to(transition, overdue));
            self.fsm.run.put_aside(route.exited, lag);
            self.arrive(route, transition, overdue);
        }
    }

    #[inline(never)]
    pub(super) fn reset(
        &mut self,
        transition: Transition<E::__Value>,
        origin: Origin,
        overdue: u64,
    ) {
        let route = self.run().reset_route(transition.target);
        let Some(route) = route.filter(|&route| self.goes_ahead(route, transition, origin)) else {
            return;
        };
        if self.begin(route.exited, transition, Target::Reset, origin) {
            let (top, departure) = (route.exited.owner(), Departure::to(transition, overdue));
            self.exit_all(top, departure);
            self.end_paused(route.exited, 0, top, departure);
            self.arrive(route, transition, overdue);
        }
    }

    /// Undoes the latest push in the place of `top`. If none is there, it is the latest within reach.
    #[inline(never)]
    pub(super) fn pop(&mut self, top: Option<StateId>, origin: Origin, overdue: u64) {
        let run = self.run();
        let top = top.filter(|&top| run.push_in_place_of(top).is_some());
        if let Some(top) = top.or_else(|| run.top_to_pop(origin.owner))
            && let Some(index) = run.push_in_place_of(top)
            && let Some(target) = run.first_paused_leaf(index)
            && let Some(exited) = run.visit(top).state
            && let transition =
                (Transition { verb: Verb::Set, target, fields: run.fields_in_push(index, target) })
            && self.begin(exited, transition, |_| Target::Pop, origin)
        {
            self.exit_all(exited.owner(), Departure::to(transition, overdue));
            self.fsm.run.switch_back(index, exited, overdue);
            self.run_owed_hooks();
            self.note_resumed_finals(top, overdue);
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
        if self.has_global() {
            self.pause(Owner::Root);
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

    pub(super) fn resume(&mut self, owner: Owner) {
        self.hook::<hook_type::Resume>(owner);
        if self.fsm.requests.any() {
            self.leave_waiting(Origin::hook(owner, Hook::Resume));
        }
    }

    /// Whether it has anything to do, and is not refused.
    fn goes_ahead(
        &mut self,
        route: Route,
        transition: Transition<E::__Value>,
        origin: Origin,
    ) -> bool {
        !(transition.verb == Verb::Change && self.run().is_active(transition.target))
            && self.admits(route, transition, origin)
    }

    fn arrive(&mut self, route: Route, transition: Transition<E::__Value>, overdue: u64) {
        self.switch(route, transition, overdue);
        self.enter_all(route.entered.owner());
    }

    /// In reverse chart order.
    fn pause_states(&mut self, top: Owner, departure: Departure<E::__Value>) {
        (self.fsm.target, self.fsm.target_fields) = (departure.target, departure.fields);
        let mut next = self.run().last_within(top);
        while let Some(state) = next {
            self.pause(state.owner());
            next = self.run().prior_within(top, state);
        }
    }

    /// If a later hook panics, the visit stays active, and the next call resumes it.
    fn pause(&mut self, owner: Owner) {
        self.hook::<hook_type::Pause>(owner);
        self.after_leaving(owner, Hook::Pause);
        self.fsm.run.owe(owner, Owed::Resume);
    }
}
