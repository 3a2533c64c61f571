//! An update: the clock, the global state, the active states, and what comes after them.

use core::time::Duration;

use super::timers::Round;
use super::transition::Move;
use super::{Call, Machine};
use crate::base::hook::Hook;
use crate::base::id::{Owner, StateId};
use crate::base::tuning::inlined;
use crate::chart::data::Turn;
use crate::chart::key::FsmEnum;
use crate::observe::{FsmEvent, FsmObserver};
use crate::run::request::{HookRequests, Origin, Request, Via};
use crate::run::walk::{Anywhere, Walk};
use crate::state::HookType;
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
        let origin = self.take_turn::<H, Anywhere>(Owner::Root);
        self.after_global_turn::<H>(origin);
    }

    /// The pass goes over the states that are active once the global state has been served.
    pub(super) fn after_global_turn<H: HookType>(&mut self, origin: Origin) {
        if self.fsm.requests.any() {
            self.serve_turn(origin);
        }
        self.fsm.run.mark_all_old();
        self.pass_from::<H>(self.run().first_active());
        self.after_pass(H::HOOK);
    }

    fn pass_from<H: HookType>(&mut self, mut next: Option<StateId>) {
        while let Some(state) = next.filter(|_| !self.has_given_up()) {
            next = self.turns_from::<H, _>(Anywhere, state);
        }
    }

    /// Serves a turn, and takes the second of its state if that has one.
    pub(super) fn serve_turns(&mut self, origin: Origin, pass: Hook) {
        if self.fsm.requests.any() {
            self.serve_turn(origin);
        }
        if let (true, Owner::State(state)) = (self.has_terms_in_passes(), origin.owner) {
            self.take_second_turn(state, pass);
        }
    }

    /// If a `when` queues a state that has to wait, the search goes on.
    fn serve_turn(&mut self, mut origin: Origin) {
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

    /// Sent messages, then queued states, then due timers.
    pub(super) fn after_pass(&mut self, pass: Hook) {
        self.run_waiting();
        if !self.run().is_awake() && !self.run().is_inline_timer_due() {
            return;
        }
        if self.run().is_urgent() {
            // Those that have run out in this update get a last try.
            self.retry_queued(if self.chart().has_exact_time() { u64::MAX } else { 0 });
        }
        if self.run().is_inline_timer_due() || self.run().has_planned_timers() {
            self.fire_timers(Round::new(self.chart().is_clock(pass)));
        }
        self.fsm.run.sleep();
    }
}

#[inlined]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Gives turns from `first` on, until one asks for something or the walk ends. Returns where the pass goes on: a
    /// state exited during it is skipped, and one entered during it waits.
    pub(super) fn turns_from<H: HookType, W: Walk>(
        &mut self,
        walk: W,
        first: StateId,
    ) -> Option<StateId> {
        let (mut asker, mut hop, mut next) = (None, None, None);
        walk.unrolled_if(S::__STATIC).down::<E>(first, |state| {
            let origin = self.take_turn::<H, W>(state.owner());
            if self.has_asked::<W>(state, || self.run().first_leaf(state), origin, &mut hop)
                || (!W::IS_QUICK && self.has_terms_in_passes())
            {
                asker = Some(origin);
                // After a hop no turn may be due in its layer.
                if !W::IS_FLAT
                    && let Some(Move { route, .. }) = hop
                    && self.chart().node(route.exited).slot.0 > self.chart().node(state).slot.0 + 1
                {
                    hop = None;
                }
                return None;
            } else if W::IS_FLAT {
                return None;
            } else if !W::IS_QUICK {
                return self.run().first_old_from(self.chart().node(state).next_slot);
            } else if self.chart().ends_layer(state) {
                next = self.run().active_after(state);
                return None;
            }
            self.run().active_after(state)
        });
        let Some(origin) = asker else { return next };
        let Some(hop) = &hop else {
            return self.aside::<H, W>(move |call| {
                call.serve_turns(origin, H::HOOK);
                call.run().first_old_from(call.chart().node_of(origin.owner).next_slot)
            });
        };
        self.make(walk, hop, origin, 0);
        let later = if W::IS_FLAT { None } else { self.chart().later_layer(walk.layer()) };
        if !self.is_eventful {
            return later;
        }
        self.aside::<H, W>(move |call| {
            call.run_waiting_requests();
            call.run().first_old_from(call.chart().node(later?).slot)
        })
    }

    /// Runs `work`, which says where the pass goes on. A quick pass ends here, and leaves the rest to the general walk.
    fn aside<H: HookType, W: Walk>(
        &mut self,
        work: impl FnOnce(&mut Call<'_, '_, '_, E, S, O>) -> Option<StateId>,
    ) -> Option<StateId> {
        if !W::IS_QUICK {
            return work(self);
        }
        self.rarely(|call| {
            call.fsm.run.mark_all_old();
            let next = work(call);
            call.pass_from::<H>(next);
        });
        None
    }

    /// Runs one owner's hook, and then its `when` rules. Returns who made any request.
    pub(super) fn take_turn<H: HookType, W: Walk>(&mut self, owner: Owner) -> Origin {
        if self.begin_turn::<H>(owner) {
            if !W::IS_QUICK && self.has_terms_in_passes() {
                return self.take_when_rules(owner, Turn::First);
            } else if let Some(rule) = self.take_when_rule(owner, None) {
                return Origin { owner, via: Via::Rule(rule) };
            }
        }
        Origin::hook(owner, H::HOOK)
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
        let (dt, tells_turns) = (self.fsm.dt, self.tells_turns);
        self.report(|run| {
            (tells_turns && run.chart.is_clock(H::HOOK))
                .then(|| FsmEvent::Tick { dt: Duration::from_nanos(dt) })
        });
    }
}
