//! A pass or a delivery without its hooks, on a copy of the run.
//!
//! It differs from the engine's in judging every rule, even one that is not tried. Which rule matches, and
//! what its transition does, are the engine's own code.
use alloc::vec::Vec;
use core::mem::{replace, take};
use core::ops::Range;
use core::time::Duration;

use super::working_copy::WorkingCopy;
use super::{Clause, JudgedRule, Verdict};
use crate::base::hook::Hook;
use crate::base::id::{Owner, RuleId, StateId};
use crate::chart::Chart;
use crate::chart::data::{Fate, RuleKind, Turn};
use crate::chart::key::FsmEnum;
use crate::chart::rules::{ActionList, Match, NoteClause, RuleSearch, Rules};
use crate::run::request::{Order, Origin, Request, Via};
use crate::run::{Hindrance, Run};
use crate::state::FsmControl;
use crate::state_set::FsmStateSet;

pub(super) struct Rehearsal<'a, 'r, 'm, 'c, E: FsmEnum, S> {
    pub(super) chart: &'a Chart<E>,
    pub(super) states: &'r WorkingCopy<'r, S>,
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
        let acts = matches!(request, Request::Stay) && !self.run.chart.terms_of(rule).has_chance;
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
                None if holds && acts => Verdict::Acts,
                // Unless it proves to be the only one.
                None if holds => Verdict::MayBeDrawn,
                None if it.verdict == Verdict::OtherMessage => Verdict::DoesNotHold,
                // Another alternative of its pattern may have come further.
                None => it.verdict,
            };
        }
        holds && hindrance.is_none()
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
    let (states, (exited, judged)) = (&WorkingCopy::of(states), Default::default());
    let mut rehearsal = Rehearsal { chart, states, ctx, fsm, kind, exited, judged };
    if kind == RuleKind::On {
        let audience = rehearsal.active();
        rehearsal.offer(Owner::Root, &audience);
    } else {
        rehearsal.pass();
    }
    rehearsal.judged
}

impl<'a, E: FsmEnum, S: FsmStateSet<Key = E>> Rehearsal<'a, '_, '_, '_, E, S> {
    fn active(&self) -> Vec<StateId> {
        self.fsm.run.active().collect()
    }

    fn pass(&mut self) {
        self.take_turn(Owner::Root, Turn::First, Fate::Unhandled);
        for state in take(&mut self.exited).into_iter().rev() {
            self.pass_over(state.owner(), Verdict::StateLeft);
        }
        for state in self.active() {
            self.take_turn(state.owner(), Turn::First, Fate::Unhandled);
            if S::__HAS_TERMS {
                self.take_turn(state.owner(), Turn::Second, Fate::Unhandled);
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
                self.try_rules(it.owner, &rules, Fate::Unhandled, |states, ctx, fsm, search| {
                    let rule = states.__rules().after(it.owner, first, ctx, fsm, search)?;
                    Some((rule, states.__rules().target(rule, ctx, fsm)))
                });
            }
        }
    }

    /// Returns what becomes of the message at and below `owner`.
    fn offer(&mut self, owner: Owner, audience: &[StateId]) -> Fate {
        let (chart, mut fate) = (self.chart, Fate::Unhandled);
        for child in audience.iter().filter(|&&state| chart.node(state).parent == owner) {
            fate = fate.max(self.offer(child.owner(), audience));
        }
        if fate == Fate::Consumed {
            self.pass_over(owner, Verdict::HandledBelow);
            return fate;
        }
        self.take_turn(owner, Turn::First, fate)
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

    fn has_left(&self, owner: Owner) -> bool {
        owner.state().is_some_and(|state| self.exited.contains(&state))
    }

    fn take_turn(&mut self, owner: Owner, turn: Turn, fate: Fate) -> Fate {
        let rules = self.chart.declared(owner, self.kind).map(|(rule, _)| rule);
        let rules: Vec<_> = rules.filter(|&rule| self.chart.terms_of(rule).turn == turn).collect();
        if self.kind == RuleKind::When && !self.has_left(owner) {
            let list = if turn == Turn::Second { ActionList::SecondTurn } else { ActionList::Hook };
            self.rehearse(owner, list(self.chart.clock()));
        }
        self.try_rules(owner, &rules, fate, |states, ctx, fsm, search| match fsm.message {
            Some(message) => states.__rules().on(owner, message, ctx, fsm, search),
            None => states.__rules().when(owner, turn, ctx, fsm, search),
        })
    }

    fn lend_control(&mut self, owner: Owner) {
        let hook = if self.kind == RuleKind::On { Hook::Message } else { self.chart.clock() };
        self.fsm.begin(owner, hook);
    }

    fn rehearse(&mut self, owner: Owner, list: ActionList) {
        self.lend_control(owner);
        self.states.rehearse(list, self.ctx, self.fsm);
    }

    /// Judges `rules`, and takes those that `find` matches as the engine would. Returns what becomes of a message.
    fn try_rules(
        &mut self,
        owner: Owner,
        rules: &[RuleId],
        below: Fate,
        find: impl Fn(
            &S,
            &E::Context<'_>,
            &FsmControl<'_, E>,
            &mut NotedSearch<'_, '_, E>,
        ) -> Option<Match<E>>,
    ) -> Fate {
        if self.has_left(owner) {
            self.list(owner, rules, Verdict::StateLeft);
            return below;
        }
        let (is_on, mut tried) = (self.kind == RuleKind::On, self.judged.len());
        self.list(owner, rules, if is_on { Verdict::OtherMessage } else { Verdict::DoesNotHold });
        let (mut fate, mut past, mut answer) = (below, None, None);
        while tried < self.judged.len() {
            self.lend_control(owner);
            let (fsm, judged) = (&*self.fsm, &mut self.judged[tried..]);
            let search = &mut NotedSearch { run: fsm.run, owner, kind: self.kind, past, judged };
            let found = self.states.read(|states| find(states, self.ctx, fsm, search));
            let reached = self.note_clauses(owner, tried, found.map(|it| it.0));
            let outcomes = replace(&mut tried, reached)..reached;
            let Some((rule, fields)) = found else { break };
            let terms = self.chart.terms_of(rule);
            past = Some(rule);
            if is_on && !terms.is_reaction && fate == Fate::Answered {
                let verdict =
                    if below == fate { Verdict::HandledBelow } else { Verdict::EarlierRuleHolds };
                self.outcomes(outcomes, rule).for_each(|it| it.verdict = verdict);
                continue;
            }
            let request = self.fsm.run.rule_request(owner, self.kind, rule);
            if is_on || !self.fsm.run.is_idle(request) {
                self.rehearse(owner, ActionList::Rule(rule));
            }
            let (order, stays) = (Order { request, fields }, matches!(request, Request::Stay));
            let goes_on = if is_on {
                // The state's later reactions run before the transition is made.
                answer = answer.or((!stays).then_some((rule, order, outcomes)));
                fate = fate.max(terms.fate);
                fate != Fate::Consumed
            } else {
                // A `when` whose queued state has to wait, or is refused, lets the search go on.
                let queues = matches!(request, Request::Queue(_)) && self.kind == RuleKind::When;
                if stays {
                    self.kind == RuleKind::When
                } else {
                    self.take(owner, rule, order, outcomes) != Verdict::Fires && queues
                }
            };
            if !goes_on {
                break;
            }
        }
        self.judged[tried..].iter_mut().for_each(|it| it.verdict = Verdict::EarlierRuleHolds);
        if let Some((rule, order, outcomes)) = answer {
            self.take(owner, rule, order, outcomes);
        }
        fate
    }

    /// Of the judged rules in `range`, `taken` and those that could be drawn in its place.
    fn outcomes(
        &mut self,
        range: Range<usize>,
        taken: RuleId,
    ) -> impl Iterator<Item = &mut JudgedRule<'a, E::Key>> {
        let chart = self.chart;
        self.judged[range].iter_mut().filter(move |it| is_outcome(chart, it, taken))
    }

    /// Notes the clauses of the judged rules from `start` to where the search has ended, and returns that place.
    fn note_clauses(&mut self, owner: Owner, start: usize, taken: Option<RuleId>) -> usize {
        let is_last = |it: &_| taken.is_none_or(|taken| is_outcome(self.chart, it, taken));
        let end = start + self.judged[start..].iter().rposition(is_last).map_or(0, |it| it + 1);
        for it in &mut self.judged[start..end] {
            let rule = id_of(it);
            let note: &mut NoteClause<'_> = &mut |text, holds, values| {
                let values = values.iter().map(|&(name, value)| (name.into(), value)).collect();
                it.clauses.push(Clause { text: text.into(), holds, values });
            };
            self.states.read(|it| it.__rules().clauses(owner, rule, self.ctx, self.fsm, note));
        }
        end
    }

    /// Makes the transition of a rule, and completes the verdicts on its outcomes, which lie in `range`.
    fn take(
        &mut self,
        owner: Owner,
        rule: RuleId,
        order: Order<E::__Value>,
        range: Range<usize>,
    ) -> Verdict<E::Key> {
        let verdict = self.make(order, Origin { owner, via: Via::Rule(rule) });
        let ready =
            self.outcomes(range.clone(), rule).filter(|it| it.verdict == Verdict::MayBeDrawn);
        let is_open = ready.count() > 1 || self.chart.terms_of(rule).has_chance;
        for it in self.outcomes(range, rule) {
            if id_of(it) == rule && !is_open {
                it.verdict = verdict;
            } else if verdict == Verdict::TargetActive {
                it.verdict = if id_of(it) == rule { verdict } else { Verdict::ChoiceActive };
            }
        }
        verdict
    }
}

#[allow(clippy::cast_possible_truncation, reason = "it was made of an id")]
fn id_of<K>(judged: &JudgedRule<'_, K>) -> RuleId {
    RuleId(judged.rule.index as u32)
}

fn is_outcome<E: FsmEnum>(
    chart: &Chart<E>,
    judged: &JudgedRule<'_, E::Key>,
    taken: RuleId,
) -> bool {
    let [own, other] = [id_of(judged), taken].map(|rule| chart.terms_of(rule));
    id_of(judged) == taken || (own.is_choice && other.is_choice && own.first == other.first)
}
