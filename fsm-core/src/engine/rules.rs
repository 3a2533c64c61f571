//! Declared rules: which `on` or `when` matches, and the timers of `after`.

use super::Call;
use crate::base::hook::Hook;
use crate::base::id::{Cell, DelayId, Owner, RuleId, StateId};
use crate::base::time::{Moment, nanos};
use crate::base::tuning::{inlined, keep_branch};
use crate::chart::data::{RuleKind, Turn};
use crate::chart::fields::{Fields, Value};
use crate::chart::key::FsmEnum;
use crate::chart::rules::{RuleSearch, Rules};
use crate::observe::FsmObserver;
use crate::run::Run;
use crate::run::request::{Order, Origin, Request, Via};
use crate::run::visit::Timer;
use crate::state_set::FsmStateSet;

/// Takes the first rule that holds and is not held back.
pub(super) struct FirstMatch<'a, E: FsmEnum> {
    run: &'a Run<E>,
    owner: Owner,
    kind: RuleKind,
    /// The rule after which the search goes on.
    past: Option<RuleId>,
    /// What the rule that it has taken asks for. Worked out at that rule, it is a constant.
    pub(super) request: Request,
}

#[inlined]
impl<'a, E: FsmEnum> FirstMatch<'a, E> {
    pub(super) fn new(run: &'a Run<E>, owner: Owner, kind: RuleKind) -> Self {
        Self { run, owner, kind, past: None, request: Request::Stay }
    }

    /// Among the rules that come after `past`.
    pub(super) fn past(self, past: Option<RuleId>) -> Self {
        Self { past, ..self }
    }
}

#[inlined]
impl<E: FsmEnum> RuleSearch for FirstMatch<'_, E> {
    fn takes(&mut self, rule: RuleId, holds: bool) -> bool {
        let Self { run, owner, kind, .. } = *self;
        if !holds {
            return false;
        } else if run.chart.uses().hindrances {
            keep_branch();
        }
        self.request = if E::__CONSTANT {
            run.constant_request(owner, kind, rule)
        } else {
            run.rule_request(owner, kind, rule)
        };
        !run.chart.uses().hindrances || run.hindrance(owner, self.request).is_none()
    }

    fn is_idle(&self, rule: RuleId) -> bool {
        self.run.is_idle(self.run.rule_request(self.owner, self.kind, rule))
    }

    fn is_past(&self, rule: RuleId) -> bool {
        self.past.is_some_and(|past| rule.0 <= past.0)
    }
}

// Closures read the control as the hook of their owner would, so it is lent to that owner first.
#[inlined]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Makes the request of the first `when` rule of `owner` after `past` that matches, and returns it.
    pub(super) fn take_when_rule(&mut self, owner: Owner, past: Option<RuleId>) -> Option<RuleId> {
        let search = &mut FirstMatch::new(self.run(), owner, RuleKind::When).past(past);
        #[allow(clippy::question_mark, reason = "without optimisation `?` is a call")]
        let Some((rule, fields)) =
            self.states.__rules().when(owner, Turn::Only, self.ctx, self.fsm, search)
        else {
            return None;
        };
        let request = search.request;
        self.report_if_acted(owner, rule);
        self.fsm.requests.set_last(Order { request, fields });
        Some(rule)
    }

    /// For how many nanoseconds a rule's `queue` waits, if it has a limit.
    pub(super) fn limit_of(&mut self, request: Request, origin: Origin) -> Option<u64> {
        let (true, Request::Queue(_), Via::Rule(rule)) =
            (self.chart().uses().queues, request, origin.via)
        else {
            return None;
        };
        self.fsm.owner = origin.owner;
        Some(self.delay(DelayId::Within(rule))).filter(|&limit| limit != u64::MAX)
    }

    /// The value of the target of an `after` that fires, or of a `done`.
    pub(super) fn target_fields(&mut self, owner: Owner, rule: RuleId) -> Fields<E> {
        self.fsm.owner = owner;
        self.states.__rules().target(rule, self.ctx, self.fsm)
    }

    /// The value of `done`, which is where `finisher` goes.
    pub(super) fn done_fields(&mut self, finisher: Owner, done: StateId) -> Fields<E> {
        E::__Value::cell(done)?;
        let (declarer, (rule, _)) = self.chart().done_of(finisher)?;
        self.fsm.begin(declarer.owner(), self.chart().clock());
        self.target_fields(declarer.owner(), rule)
    }

    /// A declared delay, in nanoseconds.
    fn delay(&self, id: DelayId) -> u64 {
        match self.chart().fixed_delay(id) {
            Some(fixed) => fixed,
            None => nanos(self.states.__rules().delay(id, self.ctx, self.fsm)),
        }
    }
}

#[inlined(in_release)]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Comes just before `on_enter`.
    pub(super) fn set_declared_timers(&mut self, state: StateId) {
        self.fsm.begin(state.owner(), Hook::Enter);
        if !self.chart().node_of(state.owner()).plans_timers {
            let [first, second] = self.chart().inline_afters(state.owner());
            self.set_inline_timer(state, first);
            self.set_inline_timer(state, second);
        } else if S::__HAS_TERMS {
            // Inlined, the ways in which terms set a timer would crowd the registers of every update.
            self.rarely(move |call| call.plan_declared_timers(state));
        } else {
            self.plan_declared_timers(state);
        }
    }

    fn plan_declared_timers(&mut self, state: StateId) {
        for rule in self.chart().rules_of(state.owner()) {
            if let Some(target) = self.chart().timer_of(rule, self.chart().rule_data(rule)) {
                let due = Moment::ZERO.plus(self.delay_of(state, rule));
                self.fsm.run.plan_timer(state.owner(), Timer::new(target, due, Some(rule)));
            }
        }
        self.note_plans();
    }

    fn set_inline_timer(&mut self, state: StateId, after: Option<(RuleId, Cell)>) {
        let Some((rule, cell)) = after else { return };
        let due = Moment::ZERO.plus(self.delay_of(state, rule));
        if !self.fsm.run.try_inline_timer(cell, due) {
            self.fsm.run.set_timer(
                state.owner(),
                Timer::new(self.chart().rule_data(rule).to, due, Some(rule)),
            );
            self.note_plans();
        }
    }

    /// In nanoseconds.
    fn delay_of(&mut self, state: StateId, rule: RuleId) -> u64 {
        if S::__HAS_TERMS && self.chart().fixed_delay(DelayId::After(rule)).is_none() {
            return nanos(self.states.__rules().draw_delay(state.owner(), rule, self.ctx));
        }
        self.delay(DelayId::After(rule))
    }

    /// Follows the `on_exit` of `state`, in a transition that was due `overdue` nanoseconds ago.
    pub(super) fn start_cooldown(&mut self, state: StateId, overdue: u64) {
        let left = self.delay(DelayId::Cooldown(state)).saturating_sub(overdue);
        self.fsm.run.start_cooldown(state, left);
    }
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Sets the timers that a restore could not. They count from their states' entries.
    pub(super) fn set_unset_timers(&mut self) {
        let mut next = self.run().first_active();
        while let Some(state) = next {
            let Some(target) = self.fsm.run.take_unset_timer(state.owner()) else {
                next = self.run().active_after(state);
                continue;
            };
            self.fsm.begin(state.owner(), Hook::Enter);
            let chart = self.chart().clone();
            for (rule, _) in chart.declared_timers(state.owner()).filter(|it| it.1 == target) {
                let due = Moment::ZERO.plus(self.delay_of(state, rule));
                self.fsm.run.set_timer(state.owner(), Timer::new(target, due, Some(rule)));
            }
        }
    }
}
