//! An update: the clock, the global state, the active states, and what comes after them.

use core::time::Duration;

use super::{Call, Machine};
use crate::chart_data::{RuleKind, Turn};
use crate::hook::Hook;
use crate::id::{Owner, Slot};
use crate::key::FsmKey;
use crate::observe::{FsmEvent, FsmObserver};
use crate::run::request::{HookRequests, Origin, Via};
use crate::state::HookType;
use crate::state_set::FsmStateSet;
use crate::tuning::inlined;

#[inlined]
impl<E: FsmKey, S, O> Machine<E, S, O> {
    /// The clock adds `dt` to the active visits before any hook runs. Returns what was added.
    pub(super) fn advance_visits<H: HookType>(&mut self, dt: u64) -> u64 {
        if H::HOOK != self.run.chart.clock() {
            return 0;
        }
        // On a stopped machine this reaches only vacant slots.
        self.run.advance_visits(dt);
        dt
    }
}

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// An update of the kind `H`, once the visits have advanced by `elapsed`. Each function below
    /// leads into the next.
    pub(super) fn update<H: HookType>(&mut self, elapsed: u64) {
        self.fsm.run.advance_timers(elapsed);
        if !self.run().is_running() {
            return;
        }
        self.report_tick::<H>();
        if self.run().is_urgent() {
            self.drop_expired();
            self.settle_owed();
        }
        if !self.run().is_running() {
            return;
        }
        self.fsm.requests = HookRequests::NONE;
        let origin = self.take_first_turn::<H>(Owner::Root);
        self.after_global_turn::<H>(origin);
    }

    /// The pass goes over the states that are active once the global state has been served.
    pub(super) fn after_global_turn<H: HookType>(&mut self, origin: Origin) {
        if self.fsm.requests.any() {
            self.serve(origin);
        }
        self.fsm.run.mark_all_old();
        self.pass_from::<H>(Slot::FIRST);
    }

    /// A state exited during the pass is skipped, and one entered during it waits.
    pub(super) fn pass_from<H: HookType>(&mut self, mut slot: Slot) {
        while slot.index() < self.run().visits.as_ref().len() && !self.has_given_up() {
            if let Some(state) = self.run().old_state_in(slot) {
                let origin = self.take_first_turn::<H>(state.owner());
                if self.fsm.requests.any() {
                    self.serve(origin);
                }
                if S::__HAS_TERMS && self.has_terms_in_passes() {
                    self.take_second_turn(state, H::HOOK);
                }
            }
            slot = self.run().slot_after(slot);
        }
        self.after_pass(H::HOOK);
    }

    /// Sent messages, then queued states, then due timers.
    pub(super) fn after_pass(&mut self, pass: Hook) {
        self.run_waiting();
        if !self.run().is_awake() && !self.run().is_inline_timer_due() {
            return;
        }
        if self.run().is_urgent() {
            self.retry_queued();
        }
        self.fire_timers(pass == self.chart().clock());
        self.fsm.run.sleep();
    }
}

#[inlined(in_release)]
impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Runs one owner's hook, and then its `when` rules. Returns who made any request.
    pub(super) fn take_turn<H: HookType>(&mut self, owner: Owner) -> Origin {
        if self.begin_turn::<H>(owner)
            && let Some(rule) = self.when_rule(owner)
        {
            let request = self.run().rule_request(owner, RuleKind::When, rule);
            self.fsm.requests.set_last(request);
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
        let has_hook = owner != Owner::Root || self.has_global();
        debug_assert!(has_hook || !self.fsm.requests.any());
        if has_hook {
            self.hook::<H>(owner);
        } else {
            self.fsm.begin(owner, H::HOOK);
        }
        (!has_hook || self.fsm.requests.last().is_none()) && self.is_clock::<H>()
    }
}

#[inlined]
impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    pub(super) fn has_terms_in_passes(&self) -> bool {
        S::__HAS_TERMS && self.chart().uses().terms_in_passes
    }

    fn is_clock<H: HookType>(&self) -> bool {
        H::HOOK == self.chart().clock()
    }

    pub(super) fn report_tick<H: HookType>(&mut self) {
        let (is_clock, dt) = (self.is_clock::<H>(), self.fsm.dt);
        self.report(|_| is_clock.then(|| FsmEvent::Tick { dt: Duration::from_nanos(dt) }));
    }
}
