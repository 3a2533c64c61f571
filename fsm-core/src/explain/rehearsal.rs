//! A pass or a delivery without its hooks, on a copy of the run.
//!
//! The engine cannot do this, since it needs a context that it may change. Which rule matches, and
//! what a transition exits and enters, are the engine's own code; only the order is repeated here.

use alloc::vec::Vec;
use core::mem::take;
use core::time::Duration;

use super::{Clause, JudgedRule, Verdict};
use crate::chart::Chart;
use crate::chart_data::{RuleKind, Target, Turn};
use crate::error::STACK_LIMIT;
use crate::hook::Hook;
use crate::id::{Owner, RuleId, StateId};
use crate::key::{FsmKey, RuleSearch};
use crate::run::request::{Request, Verb};
use crate::run::{Hindrance, Run};
use crate::state::FsmControl;
use crate::state_set::{Asking, FsmStateSet, toward};

struct Rehearsal<'a, 'r, 'm, 'c, E: FsmKey, S> {
    chart: &'a Chart<E>,
    states: &'r S,
    ctx: &'r E::Context<'c>,
    fsm: &'r mut FsmControl<'m, E>,
    kind: RuleKind,
    /// Those whose turn will not come.
    exited: Vec<StateId>,
    judged: Vec<JudgedRule<'a, E>>,
}

/// The engine's search among one owner's rules, which also notes why each is passed over.
struct NotedSearch<'a, 'r, E: FsmKey> {
    run: &'r Run<E>,
    owner: Owner,
    kind: RuleKind,
    judged: &'r mut [JudgedRule<'a, E>],
}

impl<E: FsmKey> RuleSearch for NotedSearch<'_, '_, E> {
    fn takes(&mut self, rule: RuleId, holds: bool) -> bool {
        let request = self.run.rule_request(self.owner, self.kind, rule);
        let hindrance = self.run.hindrance(request).filter(|_| holds);
        let stays = matches!(request, Request::Stay);
        for it in self.judged.iter_mut().filter(|it| it.rule.index == rule.index()) {
            it.verdict = match hindrance {
                Some(Hindrance::Cooling { nanos_left }) => {
                    Verdict::Cooling(Duration::from_nanos(nanos_left))
                }
                Some(Hindrance::WouldRestart) => Verdict::WouldRestart,
                Some(Hindrance::NothingToPop) => Verdict::NothingToPop,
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
}

/// The `on` rules if the control has a message, and otherwise the `when` rules.
pub(super) fn judge<'a, E: FsmKey>(
    chart: &'a Chart<E>,
    states: &impl FsmStateSet<Key = E>,
    ctx: &E::Context<'_>,
    fsm: &mut FsmControl<'_, E>,
) -> Vec<JudgedRule<'a, E>> {
    let kind = if fsm.message.is_some() { RuleKind::On } else { RuleKind::When };
    let mut rehearsal =
        Rehearsal { chart, states, ctx, fsm, kind, exited: Vec::new(), judged: Vec::new() };
    if kind == RuleKind::On {
        let audience = rehearsal.active();
        rehearsal.offer(Owner::Root, &audience);
    } else {
        rehearsal.pass();
    }
    rehearsal.judged
}

impl<E: FsmKey, S: FsmStateSet<Key = E>> Rehearsal<'_, '_, '_, '_, E, S> {
    fn active(&self) -> Vec<StateId> {
        self.fsm.run.active().collect()
    }

    /// The active states at and below `top`, in the order in which they would exit.
    fn innermost_first(&self, top: StateId) -> Vec<StateId> {
        let mut states: Vec<_> = self.fsm.run.within(top.owner()).collect();
        states.reverse();
        states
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
        if S::__HAS_TERMS {
            self.retry_waiting_timers();
        }
    }

    fn retry_waiting_timers(&mut self) {
        self.kind = RuleKind::After;
        for it in self.fsm.run.timers_of(self.fsm.run.active_owners()) {
            if let Some(first) = it.timer.rule.filter(|_| it.timer.has_waited) {
                let rules: Vec<_> = self.chart.outcomes(it.owner, first).collect();
                self.try_rules(it.owner, &rules, |states, asking, ctx| {
                    states.__terms()?.after(asking, first, ctx)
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

    fn pass_over(&mut self, owner: Owner, verdict: Verdict<E>) {
        let rules: Vec<_> = self.chart.declared(owner, self.kind).map(|(rule, _)| rule).collect();
        self.list(owner, &rules, verdict);
    }

    fn list(&mut self, owner: Owner, rules: &[RuleId], verdict: Verdict<E>) {
        let chart = self.chart;
        let rules = rules.iter().filter_map(|&rule| chart.rule(owner, rule));
        self.judged.extend(rules.map(|rule| JudgedRule { rule, verdict, clauses: Vec::new() }));
    }

    fn take_turn(&mut self, owner: Owner, turn: Turn) -> bool {
        let turn_of = |rule| self.chart.terms(rule).map_or(Turn::First, |terms| terms.turn);
        let rules = self.chart.declared(owner, self.kind).map(|(rule, _)| rule);
        let rules: Vec<_> = rules.filter(|&rule| turn_of(rule) == turn).collect();
        self.try_rules(owner, &rules, |states, mut asking, ctx| {
            match (asking.fsm.message, states.__terms()) {
                (Some(message), _) => {
                    states.__on(owner, message, ctx, asking.fsm, &mut asking.search)
                }
                (None, Some(code)) => code.when(asking, turn, None, ctx),
                (None, None) => states.__when(owner, ctx, asking.fsm, &mut asking.search),
            }
        })
    }

    /// Judges `rules`, makes the transition of the one that `find` takes, and says whether it took one.
    fn try_rules(
        &mut self,
        owner: Owner,
        rules: &[RuleId],
        find: impl FnOnce(&S, Asking<'_, '_, E>, &E::Context<'_>) -> Option<RuleId>,
    ) -> bool {
        if owner.state().is_some_and(|state| self.exited.contains(&state)) {
            self.list(owner, rules, Verdict::StateLeft);
            return false;
        }
        let first = self.judged.len();
        let is_on = self.kind == RuleKind::On;
        self.list(owner, rules, if is_on { Verdict::OtherMessage } else { Verdict::DoesNotHold });
        self.fsm.begin(owner, if is_on { Hook::Message } else { self.chart.clock() });

        let (ctx, fsm, own) = (self.ctx, &*self.fsm, &mut self.judged[first..]);
        let search = &mut NotedSearch { run: fsm.run, owner, kind: self.kind, judged: own };
        let taken = find(self.states, Asking { owner, fsm, search }, ctx);

        let chart = self.chart;
        let choice = |rule| chart.terms(rule).filter(|it| it.is_choice).map(|it| it.first);
        let is_rival = |rule| choice(rule).is_some() && choice(rule) == taken.and_then(choice);
        for (it, &rule) in own.iter_mut().zip(rules) {
            if taken.is_some_and(|taken| taken.index() < rule.index()) && !is_rival(rule) {
                it.verdict = Verdict::EarlierRuleHolds;
            } else if let Some(code) = self.states.__terms() {
                code.clauses(owner, rule, ctx, fsm, &mut |text, holds, values| {
                    let values = values.iter().map(|&(name, value)| (name.into(), value)).collect();
                    it.clauses.push(Clause { text: text.into(), holds, values });
                });
            }
        }
        let Some(taken) = taken else { return false };
        if chart.rule_data(taken).to == Target::Stay {
            return true;
        }
        let verdict = self.make(self.fsm.run.rule_request(owner, self.kind, taken));
        let own = &mut self.judged[first..];
        let is_open = own.iter().filter(|it| it.verdict == Verdict::MayBeDrawn).count() > 1;
        for (it, &rule) in own.iter_mut().zip(rules) {
            if rule == taken && !is_open {
                it.verdict = verdict;
            } else if is_rival(rule) && verdict == Verdict::TargetActive {
                it.verdict = Verdict::ChoiceActive;
            }
        }
        true
    }

    fn make(&mut self, request: Request) -> Verdict<E> {
        let run = &*self.fsm.run;
        let (verb, target, route) = match request {
            Request::Go(verb, target) | Request::Push(verb, target) => {
                (verb, target, run.route(target))
            }
            Request::Reset(verb, target) => (verb, target, run.reset_route(target)),
            Request::Pop(top) => {
                return self.pop(top).map_or(Verdict::NothingToPop, |()| Verdict::Fires);
            }
            _ => return Verdict::NothingToPop,
        };
        let route = route.filter(|_| verb != Verb::Change || !run.is_active(target));
        let (Some(route), course) = (route, toward(target.owner(), self.states)) else {
            return Verdict::TargetActive;
        };
        if let Some(leaf) = self.chart.key_of(run.missing_leaf(route, course)) {
            return Verdict::NotRegistered(leaf);
        } else if matches!(request, Request::Push(..)) && run.pushes().len() >= STACK_LIMIT {
            return Verdict::StackFull;
        }
        self.fsm.target = Some(target);
        self.exited.extend(self.innermost_first(route.exited));
        match request {
            Request::Push(..) => self.fsm.run.put_aside(route.exited, 0),
            _ => self.exit(route.exited),
        }
        if matches!(request, Request::Reset(..)) {
            self.end_paused(route.exited);
        }
        self.fsm.run.switch(route, course);
        Verdict::Fires
    }

    fn pop(&mut self, top: StateId) -> Option<()> {
        let run = &*self.fsm.run;
        let (index, exited) = (run.push_in_place_of(top)?, run.visit(top).state?);
        self.fsm.target = run.pushes()[index].first_leaf();
        self.exited.extend(self.innermost_first(exited));
        self.exit(exited);
        self.fsm.run.switch_back(index, exited, 0);
        Some(())
    }

    fn exit(&mut self, top: StateId) {
        for state in self.innermost_first(top) {
            self.fsm.begin(state.owner(), Hook::Exit);
            self.fsm.start_cooldown(state, self.ctx, 0);
            self.fsm.run.end_visit(state.owner());
            if state != top {
                self.end_paused(state);
            }
        }
    }

    fn end_paused(&mut self, exited: StateId) {
        let ended = self.fsm.run.ended_within(exited);
        while let Some(index) = self.fsm.run.push_in_place_of(exited)
            && let Some(paused) = self.fsm.run.bring_back(index)
        {
            self.exit(paused);
            self.fsm.run.put_back(exited, &ended);
        }
    }
}
