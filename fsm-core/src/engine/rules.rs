//! Declared rules: which `on` or `when` matches, and the timers of `after`.

use super::Call;
use crate::chart_data::RuleKind;
use crate::hook::Hook;
use crate::id::{DelayId, Owner, RuleId, StateId};
use crate::key::{FsmKey, RuleSearch};
use crate::observe::FsmObserver;
use crate::run::Run;
use crate::state_set::FsmStateSet;
use crate::time::nanos;
use crate::tuning::{inlined, keep_branch};

/// Takes the first rule that holds and is not held back.
pub(super) struct FirstMatch<'a, E: FsmKey> {
    pub(super) run: &'a Run<E>,
    pub(super) owner: Owner,
    pub(super) kind: RuleKind,
}

#[inlined]
impl<E: FsmKey> RuleSearch for FirstMatch<'_, E> {
    fn takes(&mut self, rule: RuleId, holds: bool) -> bool {
        let Self { run, owner, kind } = *self;
        let is_hindered = || {
            keep_branch();
            run.hindrance(run.rule_request(owner, kind, rule)).is_some()
        };
        holds && !(run.chart.uses().hindrances && is_hindered())
    }

    fn is_idle(&self, rule: RuleId) -> bool {
        self.run.is_idle(self.run.rule_request(self.owner, self.kind, rule))
    }
}

// Closures read the control as the hook of their owner would, so it is lent to that owner first.
#[inlined]
impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// The first `when` rule of `owner` that matches.
    pub(super) fn when_rule(&self, owner: Owner) -> Option<RuleId> {
        let search = &mut FirstMatch { run: self.run(), owner, kind: RuleKind::When };
        self.states.__when(owner, self.ctx, self.fsm, search)
    }

    /// The first `on` rule of `owner` that matches.
    pub(super) fn on_rule(&self, owner: Owner, message: &E::Message) -> Option<RuleId> {
        let search = &mut FirstMatch { run: self.run(), owner, kind: RuleKind::On };
        self.states.__on(owner, message, self.ctx, self.fsm, search)
    }

    /// Comes just before `on_enter`.
    pub(super) fn set_declared_timers(&mut self, state: StateId) {
        self.fsm.begin(state.owner(), Hook::Enter);
        for rule in self.chart().rules_of(state.owner()) {
            if let Some(target) = self.chart().timer_of(rule, self.chart().rule_data(rule)) {
                let delay = self.delay_of(state, rule);
                self.fsm.run.set_declared_timer(state, rule, target, delay);
            }
        }
        self.note_plans();
    }

    /// In nanoseconds.
    fn delay_of(&mut self, state: StateId, rule: RuleId) -> u64 {
        if S::__HAS_TERMS
            && self.chart().fixed_delay(DelayId::After(rule)).is_none()
            && let Some(code) = self.states.__terms()
        {
            return nanos(code.draw_delay(state.owner(), rule, self.ctx));
        }
        self.fsm.delay(DelayId::After(rule), self.ctx)
    }
}

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Sets the timers that a restore could not. They count from their states' entries.
    pub(super) fn set_unset_timers(&mut self) {
        while let Some((state, target)) = self.fsm.run.take_unset_timer() {
            self.fsm.begin(state.owner(), Hook::Enter);
            let chart = self.chart().clone();
            for (rule, _) in chart.declared_timers(state.owner()).filter(|it| it.1 == target) {
                let delay = self.delay_of(state, rule);
                let due = self.run().due_in(delay, self.run().visit(state).nanos);
                self.fsm.run.set_timer(state.owner(), target, due, Some(rule));
            }
        }
    }
}
