//! A transition: check, exit, switch, enter. A start, a stop and a reload take the same steps.

use super::Call;
use crate::base::hook::Hook;
use crate::base::id::{Owner, StateId};
use crate::base::tuning::{both, inlined};
use crate::chart::data::Target;
use crate::chart::key::FsmEnum;
use crate::error::FsmError;
use crate::observe::FsmObserver;
use crate::run::request::{Origin, Request, Transition, Verb, Via};
use crate::run::{Route, Run};
use crate::state::hook_type;
use crate::state_set::{FsmStateSet, toward};

/// What the exits of one transition share.
#[derive(Clone, Copy)]
pub(super) struct Departure<V> {
    pub(super) target: Option<StateId>,
    pub(super) fields: Option<V>,
    /// In nanoseconds.
    pub(super) overdue: u64,
}

#[inlined]
impl<V> Departure<V> {
    pub(super) const STOP: Self = Self { target: None, fields: None, overdue: 0 };

    pub(super) fn to(transition: Transition<V>, overdue: u64) -> Self {
        Self { target: Some(transition.target), fields: transition.fields, overdue }
    }
}

#[inlined]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Makes a transition on a running machine, as if `overdue` nanoseconds ago, and says whether it did.
    /// What its hooks request is left waiting.
    pub(super) fn transition(
        &mut self,
        transition: Transition<E::__Value>,
        origin: Origin,
        overdue: u64,
    ) -> bool {
        let Transition { verb, target, .. } = transition;
        let Some(route) = self.run().route(target) else { return false };
        let (exited, departure) = (route.exited.owner(), Departure::to(transition, overdue));
        if both(route.exited == target, verb == Verb::Change)
            || !self.admits(route, transition, origin)
            || !self.begin(route.exited, transition, Target::State, origin)
        {
            return false;
        }
        self.exit_states(exited, departure, |_, _| true);
        if self.run().has_pushes()
            && let Some(earliest) = self.run().push_ended_by(route)
        {
            self.rarely(move |call| call.end_paused(route.exited, earliest, exited, departure));
        }
        self.switch(route, transition, overdue);
        self.enter_states(route.entered.owner());
        true
    }

    /// Counts and reports a transition. False if the call has made too many.
    pub(super) fn begin(
        &mut self,
        exited: StateId,
        transition: Transition<E::__Value>,
        how: fn(E) -> Target<E>,
        origin: Origin,
    ) -> bool {
        let has_room = self.count_step(exited.owner(), Some(transition.target), origin);
        if has_room {
            self.has_moved = true;
            self.report_transition(Some(exited.owner()), Some(transition), how, origin);
        }
        has_room
    }

    pub(super) fn switch(
        &mut self,
        route: Route,
        transition: Transition<E::__Value>,
        overdue: u64,
    ) {
        self.fsm.run.values.put(transition.target, transition.fields);
        self.fsm.run.switch(route, toward(transition.target.owner(), &*self.states));
        if overdue > 0 {
            self.fsm.run.give_head_start(route.entered, overdue);
        }
    }

    /// Whether the transition is declared, its leaves are registered and its states have their fields. If not, it is refused.
    pub(super) fn admits(
        &mut self,
        route: Route,
        transition: Transition<E::__Value>,
        origin: Origin,
    ) -> bool {
        let (run, Transition { verb, target, .. }) = (self.run(), transition);
        let declares = |owner| run.chart.declares(owner, target);
        if self.needs_declaring(verb, origin)
            && !run.active().map(Owner::State).any(declares)
            && !declares(Owner::Root)
        {
            self.rarely(move |call| call.refuse_undeclared(route, target, origin));
            return false;
        }
        if !S::__COMPLETE
            && let Some(leaf) = run.missing_leaf(route, toward(target.owner(), &*self.states))
        {
            self.rarely(move |call| call.refuse_missing(leaf, Some(target), origin));
            return false;
        }
        self.has_all_fields(transition, origin)
    }

    pub(super) fn has_all_fields(
        &mut self,
        transition: Transition<E::__Value>,
        origin: Origin,
    ) -> bool {
        let Some(ancestor) = self.run().lacks_fields(transition) else { return true };
        self.rarely(move |call| call.refuse_fieldless(ancestor, transition.target, origin));
        false
    }

    pub(super) fn needs_declaring(&self, verb: Verb, origin: Origin) -> bool {
        !E::__OPEN
            && self.chart().uses().closed
            && verb != Verb::Revert
            && !matches!(origin.via, Via::Rule(_))
    }

    /// Exits the active states at and below `top` that `is_entered`, in reverse chart order. What is
    /// paused under them ends.
    pub(super) fn exit_states(
        &mut self,
        top: Owner,
        departure: Departure<E::__Value>,
        is_entered: impl Fn(&Run<E>, StateId) -> bool,
    ) {
        let (mut next, may_end_paused) = (self.run().last_within(top), self.run().has_pushes());
        while let Some(state) = next {
            if is_entered(self.run(), state) {
                self.exit_within(top, state, departure);
            }
            if may_end_paused && state.owner() != top {
                self.rarely(move |call| call.end_paused(state, 0, top, departure));
            }
            next = self.run().prior_within(top, state);
        }
    }

    /// Enters the active states at and below `top`, in chart order.
    pub(super) fn enter_states(&mut self, top: Owner) {
        let mut next = self.run().first_within(top);
        while let Some(state) = next {
            self.enter_within(top, state);
            next = self.run().next_within(top, state);
        }
    }

    /// One of the exits at and below `top`.
    pub(super) fn exit_within(
        &mut self,
        top: Owner,
        state: StateId,
        departure: Departure<E::__Value>,
    ) {
        let mut call = self.on_panic(move |run| run.strand_after(state, top, |_| true));
        call.exit(state.owner(), departure);
        call.disarm();
    }

    /// One of the entries at and below `top`.
    pub(super) fn enter_within(&mut self, top: Owner, state: StateId) {
        let mut call = self.on_panic(move |run| run.strand_after(state, top, |_| true));
        call.enter(state.owner());
        call.disarm();
    }

    pub(super) fn enter(&mut self, owner: Owner) {
        if self.chart().uses().timers
            && let Owner::State(state) = owner
        {
            // Inlined, the ways in which terms set a timer would crowd the registers of every update.
            if S::__HAS_TERMS {
                self.rarely(move |call| call.set_declared_timers(state));
            } else {
                self.set_declared_timers(state);
            }
        }
        self.hook::<hook_type::Enter>(owner);
        if self.fsm.requests.any() {
            self.rarely(move |call| call.leave_waiting(Origin::hook(owner, Hook::Enter)));
        }
        self.note_if_final(owner);
    }

    pub(super) fn exit(&mut self, owner: Owner, departure: Departure<E::__Value>) {
        (self.fsm.target, self.fsm.target_fields) = (departure.target, departure.fields);
        self.hook::<hook_type::Exit>(owner);
        if let Owner::State(state) = owner {
            self.start_cooldown(state, departure.overdue);
        }
        if self.fsm.requests.any() || self.has_waiting() {
            self.rarely(move |call| call.after_exit(owner));
        } else if self.may_have_plans() {
            self.fsm.run.end_visit(owner);
        } else {
            self.fsm.run.end_unplanned_visit(owner);
        }
    }
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// [`transition`](Self::transition), compiled once for queued states and finishes.
    #[inline(never)]
    pub(super) fn go(
        &mut self,
        transition: Transition<E::__Value>,
        origin: Origin,
        overdue: u64,
    ) -> bool {
        self.transition(transition, origin, overdue)
    }

    /// [`exit_states`](Self::exit_states), compiled once for all but the ordinary transition.
    #[inline(never)]
    pub(super) fn exit_all(&mut self, top: Owner, departure: Departure<E::__Value>) {
        self.exit_states(top, departure, |run, state| !run.is_unentered(state.owner()));
    }

    /// The same for [`enter_states`](Self::enter_states).
    #[inline(never)]
    pub(super) fn enter_all(&mut self, top: Owner) {
        self.enter_states(top);
    }

    /// Drops what the visit had planned or left waiting.
    pub(super) fn after_exit(&mut self, owner: Owner) {
        self.after_leaving(owner, Hook::Exit);
        self.fsm.run.end_visit(owner);
    }

    /// Refuses what `on_exit` or `on_pause` requested, and lets the visit's earlier requests lapse.
    #[inline]
    pub(super) fn after_leaving(&mut self, owner: Owner, hook: Hook) {
        if let Some(waiting) = self.fsm.waiting {
            waiting.end_batch();
            waiting.lapse(owner);
            self.report_outcome(owner, hook);
        }
        if let Some(request) = self.fsm.requests.last() {
            self.refuse_leaving(request, Origin::hook(owner, hook));
        }
    }

    #[cold]
    fn refuse_leaving(&mut self, request: Request, origin: Origin) {
        let (state, chart) = (self.chart().key_of(origin.owner), self.chart().clone());
        let error = match origin.via {
            Via::Hook(Hook::Pause) => FsmError::RequestInPause { state, chart },
            _ => FsmError::RequestInExit { state, chart },
        };
        self.refuse(error, request.target(), origin);
    }
}
