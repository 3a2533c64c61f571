//! An update: the clock, the global state, the active states, and what comes after them.

use core::mem::take;
use core::time::Duration;

use super::{Call, Machine};
use crate::base::hook::Hook;
use crate::base::id::{Owner, Slot, StateId};
use crate::base::tuning::inlined;
use crate::chart::data::Turn;
use crate::chart::key::FsmEnum;
use crate::observe::{FsmEvent, FsmObserver};
use crate::run::request::{HookRequests, Origin, Request, Via};
use crate::state::{HookType, hook_type};
use crate::state_set::FsmStateSet;

#[inlined]
impl<E: FsmEnum, S, O> Machine<E, S, O> {
    /// The clock adds `dt` to the active visits before any hook runs. Returns what was added.
    pub(super) fn advance_visits<H: HookType>(&mut self, dt: u64) -> u64 {
        if !self.run.chart.is_clock(H::HOOK) {
            return 0;
        }
        // On a stopped machine this reaches only vacant slots.
        self.run.advance_visits(dt);
        dt
    }
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// An update of the kind `H`, once the visits have advanced by `elapsed`.
    pub(super) fn update<H: HookType>(&mut self, elapsed: u64) {
        self.fsm.run.advance_timers(elapsed);
        if !self.run().is_running() {
            return self.refuse_if_unused(None);
        }
        self.report_tick::<H>();
        if self.run().is_urgent() {
            self.run_owed();
        }
        if !self.run().is_running() {
            return;
        }
        self.fsm.requests = HookRequests::NONE;
        let origin = self.take_first_turn::<H>(Owner::Root);
        self.after_global_turn::<H>(origin);
    }

    /// Runs updates that take no time, until one makes no transition.
    pub(crate) fn settle(&mut self) {
        loop {
            if self.chart().is_clock(Hook::Update) {
                self.update::<hook_type::Update>(0);
            } else {
                self.update::<hook_type::FixedUpdate>(0);
            }
            // Each round is a step, since the transitions of a sub-machine are not.
            if !take(&mut self.has_moved)
                || !self.run().is_running()
                || self.has_given_up()
                || !self.count_step(Owner::Root, None, Origin::OUTSIDE)
            {
                return;
            }
        }
    }

    /// The pass goes over the states that are active once the global state has been served.
    pub(super) fn after_global_turn<H: HookType>(&mut self, origin: Origin) {
        if self.fsm.requests.any() {
            self.serve_turn(origin);
        }
        self.fsm.run.mark_all_old();
        self.pass_from::<H>(Slot::FIRST);
        self.after_pass(H::HOOK);
    }

    /// Serves the first turn in this pass that has asked for something, and goes on.
    pub(super) fn after_turn<H: HookType>(&mut self, origin: Origin) {
        let slot = self.chart().node_of(origin.owner).next_slot;
        self.fsm.run.mark_all_old();
        self.serve_turn(origin);
        self.pass_from::<H>(slot);
    }

    /// Serves what the hooks of this pass's latest hop have asked for, and goes on with `layer`.
    pub(super) fn after_hop<H: HookType>(&mut self, layer: StateId) {
        self.fsm.run.mark_all_old();
        self.run_waiting_requests();
        self.pass_from::<H>(self.chart().node(layer).slot);
    }

    /// A state exited during the pass is skipped, and one entered during it waits.
    pub(super) fn pass_from<H: HookType>(&mut self, mut slot: Slot) {
        while slot.index() < self.run().visits.as_ref().len() && !self.has_given_up() {
            if let Some(state) = self.run().old_state_in(slot) {
                self.give_turns::<H>(state);
            }
            slot = self.run().slot_after(slot);
        }
    }

    /// Sent messages, then queued states, then due timers.
    pub(super) fn after_pass(&mut self, pass: Hook) {
        self.run_waiting();
        if !self.run().is_awake() && !self.run().is_inline_timer_due() {
            return;
        }
        if self.run().is_urgent() {
            self.retry_queued(0);
        }
        if self.run().is_inline_timer_due() || self.run().has_planned_timers() {
            self.fire_timers(self.chart().is_clock(pass));
        }
        self.fsm.run.sleep();
    }
}

#[inlined]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Takes and serves the turn of `state`, and its second if it has one.
    pub(super) fn give_turns<H: HookType>(&mut self, state: StateId) {
        let origin = self.take_first_turn::<H>(state.owner());
        if self.fsm.requests.any() {
            self.serve_turn(origin);
        }
        if S::__HAS_TERMS && self.has_terms_in_passes() {
            self.take_second_turn(state, H::HOOK);
        }
    }

    /// Serves a turn. If a `when` queues a state that has to wait, the search goes on.
    pub(super) fn serve_turn(&mut self, mut origin: Origin) {
        while self.chart().uses().queues
            && let (Via::Rule(rule), Some(Request::Queue(_))) =
                (origin.via, self.fsm.requests.last())
        {
            let steps = self.steps;
            self.serve(origin);
            self.fsm.begin(origin.owner, self.chart().clock());
            let later =
                (self.steps == steps).then(|| self.take_when_rule(origin.owner, Some(rule)));
            let Some(later) = later.flatten() else { return };
            origin.via = Via::Rule(later);
        }
        self.serve(origin);
    }

    /// Runs one owner's hook, and then its `when` rules. Returns who made any request.
    pub(super) fn take_turn<H: HookType>(&mut self, owner: Owner) -> Origin {
        if self.begin_turn::<H>(owner)
            && let Some(rule) = self.take_when_rule(owner, None)
        {
            return Origin { owner, via: Via::Rule(rule) };
        }
        Origin::hook(owner, H::HOOK)
    }

    /// The same, where its rules may have terms.
    fn take_first_turn<H: HookType>(&mut self, owner: Owner) -> Origin {
        if !(S::__HAS_TERMS && self.has_terms_in_passes()) {
            self.take_turn::<H>(owner)
        } else if self.begin_turn::<H>(owner) {
            self.take_when_rules(owner, Turn::First)
        } else {
            Origin::hook(owner, H::HOOK)
        }
    }

    /// Runs the hook, and says whether the `when` rules are to be tried.
    fn begin_turn<H: HookType>(&mut self, owner: Owner) -> bool {
        let is_clock = self.chart().is_clock(H::HOOK);
        if matches!(owner, Owner::Root) && !self.has_global() {
            debug_assert!(!self.fsm.requests.any());
            self.fsm.begin(owner, H::HOOK);
        } else {
            self.hook::<H>(owner);
        }
        is_clock && !self.fsm.requests.has_last()
    }
}

#[inlined]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    pub(super) fn has_terms_in_passes(&self) -> bool {
        S::__HAS_TERMS && self.chart().uses().terms_in_passes
    }

    pub(super) fn report_tick<H: HookType>(&mut self) {
        let dt = self.fsm.dt;
        self.report(|run| {
            run.chart.is_clock(H::HOOK).then(|| FsmEvent::Tick { dt: Duration::from_nanos(dt) })
        });
    }
}
