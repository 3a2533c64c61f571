//! Rules with terms, as a brain's have: choices, chances, actions, reactions and second turns.

use super::Call;
use super::rules::FirstMatch;
use crate::base::hook::Hook;
use crate::base::id::{Owner, RuleId, StateId};
use crate::chart::data::{Fate, RuleKind, Turn};
use crate::chart::key::FsmEnum;
use crate::chart::rules::{ActionList, RuleSearch, Rules};
use crate::observe::FsmObserver;
use crate::run::request::{Order, Origin, Request, Via};
use crate::state_set::FsmStateSet;

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Takes a rule that has matched, or a choice in its place, and returns which. Its actions run,
    /// and then its target is the last request.
    pub(super) fn take_rule(&mut self, owner: Owner, kind: RuleKind, mut rule: RuleId) -> RuleId {
        let search = &mut FirstMatch::new(self.fsm.run, owner, kind);
        let is_idle = search.is_idle(rule);
        if !is_idle
            && self.chart().terms(rule).is_some_and(|terms| terms.is_choice)
            && let Some(rules) = self.states.__rules_mut()
        {
            rule = rules.draw(owner, rule, self.ctx, self.fsm, search);
        }
        self.report_if_acted(owner, rule);
        let request = self.run().rule_request(owner, kind, rule);
        if (kind == RuleKind::On || !is_idle)
            && let Some(rules) = self.states.__rules_mut()
        {
            rules.act(owner, ActionList::Rule(rule), self.ctx, self.fsm);
        }
        if !matches!(request, Request::Stay) {
            let fields = self.target_fields(owner, rule);
            self.fsm.request(Order { request, fields });
        }
        rule
    }

    /// Draws for a rule that would be taken, if it has a chance.
    pub(super) fn wins(&mut self, owner: Owner, rule: RuleId) -> bool {
        !self.chart().terms_of(rule).has_chance
            || self.states.__rules_mut().is_none_or(|rules| rules.wins(owner, rule, self.ctx))
    }

    /// Takes each reaction of `owner` that matches, from `first` on, and one transition if the message has caused none.
    /// Returns what has become of the message, and who made any request.
    pub(super) fn take_on_rules(
        &mut self,
        owner: Owner,
        first: RuleId,
        message: &E::Message,
        mut fate: Fate,
    ) -> (Fate, Via) {
        let (mut matched, mut via) = (Some(first), Via::Hook(Hook::Message));
        while let Some(rule) = matched {
            let terms = self.chart().terms_of(rule);
            if (terms.is_reaction || fate < Fate::Answered) && self.wins(owner, rule) {
                let had_requested = self.fsm.has_requested();
                let taken = self.take_rule(owner, RuleKind::On, rule);
                via = if had_requested { via } else { Via::Rule(taken) };
                let least = if self.fsm.has_requested() { Fate::Answered } else { fate };
                fate = terms.fate.max(least);
            }
            if fate == Fate::Consumed {
                break;
            }
            let search = &mut FirstMatch::new(self.run(), owner, RuleKind::On).past(matched);
            matched =
                self.states.__rules().on(owner, message, self.ctx, self.fsm, search).map(|it| it.0);
        }
        (fate, via)
    }

    /// Takes each `when` of one turn that matches, until something is requested.
    pub(super) fn take_when_rules(&mut self, owner: Owner, turn: Turn) -> Origin {
        let mut past = None;
        while let Some(matched) = self.later_when_rule(owner, turn, past) {
            let rule = self.take_rule(owner, RuleKind::When, matched);
            if self.fsm.has_requested() {
                return Origin { owner, via: Via::Rule(rule) };
            }
            past = Some(rule);
        }
        Origin::hook(owner, self.chart().clock())
    }

    /// Comes once the first turn of `state` has been served, if its visit has lasted.
    pub(super) fn take_second_turn(&mut self, state: StateId, pass: Hook) {
        if !self.is_still_there(state) || self.has_given_up() {
            return;
        }
        let owner = state.owner();
        self.fsm.begin(owner, pass);
        if let Some(rules) = self.states.__rules_mut() {
            rules.act(owner, ActionList::SecondTurn(pass), self.ctx, self.fsm);
        }
        let mut origin = Origin::hook(owner, pass);
        if self.chart().is_clock(pass) && !self.fsm.has_requested() {
            origin = self.take_when_rules(owner, Turn::Second);
        }
        if self.fsm.requests.any() {
            self.serve(origin);
        }
    }

    fn later_when_rule(&self, owner: Owner, turn: Turn, past: Option<RuleId>) -> Option<RuleId> {
        let search = &mut FirstMatch::new(self.run(), owner, RuleKind::When).past(past);
        self.states.__rules().when(owner, turn, self.ctx, self.fsm, search).map(|(rule, _)| rule)
    }
}
