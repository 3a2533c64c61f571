//! A pass or a delivery without its hooks, on a copy of the run.
//!
//! It differs from the engine's in judging every rule, even one that is not tried. Which rule matches, and
//! what its transition does, are the engine's own code.
use alloc::vec::Vec;
use core::mem::take;
use core::time::Duration;

use super::{Clause, JudgedRule, Verdict};
use crate::base::hook::Hook;
use crate::base::id::{Owner, RuleId, StateId};
use crate::chart::Chart;
use crate::chart::data::{RuleKind, Target, Turn};
use crate::chart::fields::Fields;
use crate::chart::key::FsmEnum;
use crate::chart::rules::{Match, RuleSearch, Rules};
use crate::run::request::{Order, Origin, Request, Via};
use crate::run::{Hindrance, Run};
use crate::state::FsmControl;
use crate::state_set::FsmStateSet;

pub(super) struct Rehearsal<'a, 'r, 'm, 'c, E: FsmEnum, S> {
    pub(super) chart: &'a Chart<E>,
    pub(super) states: &'r S,
    pub(super) ctx: &'r E::Context<'c>,
    pub(super) fsm: &'r mut FsmControl<'m, E>,
    kind: RuleKind,
    /// Those whose turn will not come.
    pub(super) exited: Vec<StateId>,
    judged: Vec<JudgedRule<'a, E::Key>>,
}

/// The engine's search among one owner's rules, which also notes why each is passed over.
struct NotedSearch<'a, 'r, E: FsmEnum> {
    run: &'r Run<E>,
    owner: Owner,
    kind: RuleKind,
    past: Option<RuleId>,
    judged: &'r mut [JudgedRule<'a, E::Key>],
}

impl<E: FsmEnum> RuleSearch for NotedSearch<'_, '_, E> {
    fn takes(&mut self, rule: RuleId, holds: bool) -> bool {
        let request = self.run.rule_request(self.owner, self.kind, rule);
        let hindrance = self.run.hindrance(self.owner, request).filter(|_| holds);
        let stays = matches!(request, Request::Stay);
        for it in self.judged.iter_mut().filter(|it| it.rule.index == rule.index()) {
            it.verdict = match hindrance {
                Some(Hindrance::Cooling { nanos_left }) => {
                    Verdict::Cooling(Duration::from_nanos(nanos_left))
                }
                Some(Hindrance::WouldRestart) => Verdict::WouldRestart,
                Some(Hindrance::NothingToPop) => Verdict::NothingToPop,
                Some(Hindrance::Final(state)) => {
                    self.run.chart.key_of(state).map_or(it.verdict, Verdict::Final)
                }
                None if holds && stays => Verdict::Acts,
                // Unless it proves to be the only one.
                None if holds => Verdict::MayBeDrawn,
                None if it.verdict == Verdict::OtherMessage => Verdict::DoesNotHold,
                // Another alternative of its pattern may have come further.
                None => it.verdict,
            };
        }
        holds && hindrance.is_none() && !(stays && self.kind == RuleKind::When)
    }

    fn is_idle(&self, rule: RuleId) -> bool {
        self.run.is_idle(self.run.rule_request(self.owner, self.kind, rule))
    }

    fn is_past(&self, rule: RuleId) -> bool {
        self.past.is_some_and(|past| rule.0 <= past.0)
    }
}

/// The `on` rules if the control has a message, and otherwise the `when` rules.
pub(super) fn judge<'a, E: FsmEnum>(
    chart: &'a Chart<E>,
    states: &impl FsmStateSet<Key = E>,
    ctx: &E::Context<'_>,
    fsm: &mut FsmControl<'_, E>,
) -> Vec<JudgedRule<'a, E::Key>> {
    let kind = if fsm.message.is_some() { RuleKind::On } else { RuleKind::When };
    let (exited, judged) = Default::default();
    let mut rehearsal = Rehearsal { chart, states, ctx, fsm, kind, exited, judged };
    if kind == RuleKind::On {
        let audience = rehearsal.active();
        rehearsal.offer(Owner::Root, &audience);
    } else {
        rehearsal.pass();
    }
    rehearsal.judged
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>> Rehearsal<'_, '_, '_, '_, E, S> {
    fn active(&self) -> Vec<StateId> {
        self.fsm.run.active().collect()
    }

    fn pass(&mut self) {
        self.take_turn(Owner::Root, Turn::First);
        for state in take(&mut self.exited).into_iter().rev() {
            self.pass_over(state.owner(), Verdict::StateLeft);
        }
        for state in self.active() {
            self.take_turn(state.owner(), Turn::First);
            if S::__HAS_TERMS {
                self.take_turn(state.owner(), Turn::Second);
            }
        }
        self.retry_waiting_timers();
    }

    fn retry_waiting_timers(&mut self) {
        self.kind = RuleKind::After;
        let timers = self.fsm.run.timers();
        if timers.iter().any(|it| it.timer.has_waited) {
            self.exited.clear();
            self.retry_queued();
        }
        for it in timers {
            if let Some(first) = it.timer.rule.filter(|_| it.timer.has_waited) {
                let rules: Vec<_> = self.chart.outcomes(it.owner, first).collect();
                self.try_rules(it.owner, &rules, |states, ctx, fsm, search| {
                    let rule = states.__rules().after(it.owner, first, ctx, fsm, search)?;
                    Some((rule, states.__rules().target(rule, ctx, fsm)))
                });
            }
        }
    }

    /// Says whether the message is handled at or below `owner`.
    fn offer(&mut self, owner: Owner, audience: &[StateId]) -> bool {
        let (chart, mut handled) = (self.chart, false);
        for child in audience.iter().filter(|&&state| chart.node(state).parent == owner) {
            handled |= self.offer(child.owner(), audience);
        }
        if handled {
            self.pass_over(owner, Verdict::HandledBelow);
        }
        handled || self.take_turn(owner, Turn::First)
    }

    fn pass_over(&mut self, owner: Owner, verdict: Verdict<E::Key>) {
        let rules: Vec<_> = self.chart.declared(owner, self.kind).map(|(rule, _)| rule).collect();
        self.list(owner, &rules, verdict);
    }

    fn list(&mut self, owner: Owner, rules: &[RuleId], verdict: Verdict<E::Key>) {
        let chart = self.chart;
        let rules = rules.iter().filter_map(|&rule| chart.rule(owner, rule));
        self.judged.extend(rules.map(|rule| JudgedRule { rule, verdict, clauses: Vec::new() }));
    }

    fn take_turn(&mut self, owner: Owner, turn: Turn) -> bool {
        let turn_of = |rule| self.chart.terms(rule).map_or(Turn::First, |terms| terms.turn);
        let rules = self.chart.declared(owner, self.kind).map(|(rule, _)| rule);
        let rules: Vec<_> = rules.filter(|&rule| turn_of(rule) == turn).collect();
        self.try_rules(owner, &rules, |states, ctx, fsm, search| match fsm.message {
            Some(message) => states.__rules().on(owner, message, ctx, fsm, search),
            None => states.__rules().when(owner, turn, ctx, fsm, search),
        })
    }

    /// Judges `rules`, makes the transition of the one that `find` takes, and says whether it took one.
    fn try_rules(
        &mut self,
        owner: Owner,
        rules: &[RuleId],
        find: impl Fn(
            &S,
            &E::Context<'_>,
            &FsmControl<'_, E>,
            &mut NotedSearch<'_, '_, E>,
        ) -> Option<Match<E>>,
    ) -> bool {
        if owner.state().is_some_and(|state| self.exited.contains(&state)) {
            self.list(owner, rules, Verdict::StateLeft);
            return false;
        }
        let first = self.judged.len();
        let is_on = self.kind == RuleKind::On;
        self.list(owner, rules, if is_on { Verdict::OtherMessage } else { Verdict::DoesNotHold });
        let mut past = None;
        loop {
            self.fsm.begin(owner, if is_on { Hook::Message } else { self.chart.clock() });
            let (fsm, judged) = (&*self.fsm, &mut self.judged[first..]);
            let search = &mut NotedSearch { run: fsm.run, owner, kind: self.kind, past, judged };
            let (taken, fields) = find(self.states, self.ctx, fsm, search).unzip();
            let verdict = self.judge_taken(owner, rules, taken, fields.flatten());
            // A `when` whose queued state has to wait, or is refused, lets the search go on.
            let queues =
                taken.is_some_and(|it| matches!(self.chart.rule_data(it).to, Target::Queue(_)));
            let is_waiting = matches!(
                verdict,
                Some(Verdict::Queues | Verdict::NotRegistered(_) | Verdict::NeedsFields(_))
            );
            if !(self.kind == RuleKind::When && queues && is_waiting) {
                return taken.is_some();
            }
            past = taken;
            let later = self.judged[first..]
                .iter_mut()
                .filter(|it| it.verdict == Verdict::EarlierRuleHolds);
            later.for_each(|it| it.verdict = Verdict::DoesNotHold);
        }
    }

    /// Completes the verdicts on `rules`, which were listed last, and makes the transition of the one taken.
    fn judge_taken(
        &mut self,
        owner: Owner,
        rules: &[RuleId],
        taken: Option<RuleId>,
        fields: Fields<E>,
    ) -> Option<Verdict<E::Key>> {
        let first = self.judged.len() - rules.len();
        let (ctx, fsm, own) = (self.ctx, &*self.fsm, &mut self.judged[first..]);

        let chart = self.chart;
        let choice = |rule| chart.terms(rule).filter(|it| it.is_choice).map(|it| it.first);
        let is_rival = |rule| choice(rule).is_some() && choice(rule) == taken.and_then(choice);
        for (it, &rule) in own.iter_mut().zip(rules) {
            if taken.is_some_and(|taken| taken.index() < rule.index()) && !is_rival(rule) {
                it.verdict = Verdict::EarlierRuleHolds;
            } else {
                self.states.__rules().clauses(owner, rule, ctx, fsm, &mut |text, holds, values| {
                    let values = values.iter().map(|&(name, value)| (name.into(), value)).collect();
                    it.clauses.push(Clause { text: text.into(), holds, values });
                });
            }
        }
        let taken = taken.filter(|&taken| chart.rule_data(taken).to != Target::Stay)?;
        let verdict = self.make(
            Order { request: self.fsm.run.rule_request(owner, self.kind, taken), fields },
            Origin { owner, via: Via::Rule(taken) },
        );
        let own = &mut self.judged[first..];
        let is_open = own.iter().filter(|it| it.verdict == Verdict::MayBeDrawn).count() > 1;
        for (it, &rule) in own.iter_mut().zip(rules) {
            if rule == taken && !is_open {
                it.verdict = verdict;
            } else if is_rival(rule) && verdict == Verdict::TargetActive {
                it.verdict = Verdict::ChoiceActive;
            }
        }
        Some(verdict)
    }
}
