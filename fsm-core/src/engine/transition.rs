//! A transition: exit, switch, enter. A start, a stop and a reload take the same steps.

use super::Call;
use crate::base::hook::Hook;
use crate::base::id::{Owner, StateId};
use crate::base::tuning::inlined;
use crate::chart::data::Target;
use crate::chart::fields::Value;
use crate::chart::key::FsmEnum;
use crate::error::FsmError;
use crate::observe::FsmObserver;
use crate::run::request::{Origin, Request, Transition, Verb, Via};
use crate::run::walk::{Anywhere, Walk};
use crate::run::{Route, Run};
use crate::state::hook_type;
use crate::state_set::{FsmStateSet, toward};

/// A transition that is admitted. It is passed by reference, since by value its fields would be packed into one
/// register, where the compiler cannot follow them.
pub(super) struct Move<V> {
    pub(super) route: Route,
    /// The last active state that it exits.
    pub(super) last: StateId,
    pub(super) transition: Transition<V>,
}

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
    /// Makes a transition that is admitted, as if `overdue` nanoseconds ago. What its hooks request is left waiting.
    /// False if the call has made too many.
    pub(super) fn make<W: Walk>(
        &mut self,
        walk: W,
        it: &Move<E::__Value>,
        origin: Origin,
        overdue: u64,
    ) -> bool {
        let Move { route, last, transition } = *it;
        // A hop's leaf spares the observer a search for it.
        if !self.begin(
            if W::IS_QUICK { last } else { route.exited },
            transition,
            Target::State,
            origin,
        ) {
            return false;
        }
        let (exited, departure) = (route.exited.owner(), Departure::to(transition, overdue));
        self.exit_states(walk, exited, last, departure, |_, _| true);
        if !W::IS_QUICK
            && self.run().has_pushes()
            && let Some(earliest) = self.run().push_ended_by(route)
        {
            self.rarely(move |call| call.end_paused(route.exited, earliest, exited, departure));
        }
        self.arrive(walk, it, overdue);
        true
    }

    /// The switch and the entries.
    pub(super) fn arrive<W: Walk>(&mut self, walk: W, it: &Move<E::__Value>, overdue: u64) {
        let Move { route, last, transition: Transition { target, fields, .. } } = *it;
        // Just before the first entry, the switch shares its dispatch.
        self.enter_states(walk, route.entered.owner(), route.entered, |call, entered| {
            call.fsm.run.values.put(if W::IS_FLAT { entered } else { target }, fields);
            let course = toward(target.owner(), &*call.states);
            call.fsm.run.switch::<W>(Route { entered, ..route }, last, overdue, course);
        });
    }

    /// Whether the exits and entries of a flat chart gain from having their state as a constant.
    fn unrolls(&self) -> bool {
        E::__Value::EXISTS || self.chart().uses().timers || self.chart().uses().cooldown_cells > 0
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

    /// Exits the active states at and below `top` that `is_entered`, in reverse chart order from `last`. What is
    /// paused under them ends.
    pub(super) fn exit_states<W: Walk>(
        &mut self,
        walk: W,
        top: Owner,
        last: StateId,
        departure: Departure<E::__Value>,
        is_entered: impl Fn(&Run<E>, StateId) -> bool,
    ) {
        let may_end_paused = !W::IS_QUICK && self.run().has_pushes();
        walk.unrolled_if(self.unrolls()).up::<E>(last, |state| {
            if is_entered(self.run(), state) {
                self.exit_within(top, state, departure);
            }
            if may_end_paused && state.owner() != top {
                self.rarely(move |call| call.end_paused(state, 0, top, departure));
            }
            if W::IS_FLAT || (W::IS_QUICK && self.chart().is_layer(state)) {
                None
            } else {
                self.run().prior_within(top, state)
            }
        });
    }

    /// Enters the active states at and below `top`, in chart order from `first`. `prepare` comes before that.
    pub(super) fn enter_states<W: Walk>(
        &mut self,
        walk: W,
        top: Owner,
        first: StateId,
        prepare: impl Fn(&mut Self, StateId),
    ) {
        walk.unrolled_if(self.unrolls()).down::<E>(first, |state| {
            if state == first {
                prepare(self, state);
            }
            self.enter_within(top, state);
            if W::IS_FLAT || (W::IS_QUICK && self.chart().node(state).initial.is_none()) {
                None
            } else if W::IS_QUICK {
                self.run().active_after(state)
            } else {
                self.run().next_within(top, state)
            }
        });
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
            self.set_declared_timers(state);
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
        if let Owner::State(state) = owner
            && let Some(_) = self.chart().cooldown_cell(state)
        {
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
    /// [`make`](Self::make), of which a debug build has one copy.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn make_shared<W: Walk>(
        &mut self,
        walk: W,
        it: &Move<E::__Value>,
        origin: Origin,
        overdue: u64,
    ) -> bool {
        self.make(walk, it, origin, overdue)
    }

    /// Makes any transition on a running machine, unless it is refused or in vain, and says whether it did.
    #[inline(never)]
    pub(super) fn transition(
        &mut self,
        transition: Transition<E::__Value>,
        origin: Origin,
        overdue: u64,
    ) -> bool {
        let Transition { verb, target, .. } = transition;
        let route =
            self.run().route(target).filter(|route| route.exited != target || verb != Verb::Change);
        let admitted = route.and_then(|route| self.admit(route, transition, origin));
        admitted.is_some_and(|it| self.make_shared(Anywhere, &it, origin, overdue))
    }

    /// [`exit_states`](Self::exit_states), compiled once for what is rare.
    #[inline(never)]
    pub(super) fn exit_all(&mut self, top: Owner, departure: Departure<E::__Value>) {
        if let Some(last) = self.run().last_within(top) {
            self.exit_states(Anywhere, top, last, departure, |run, state| {
                !run.is_unentered(state.owner())
            });
        }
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
