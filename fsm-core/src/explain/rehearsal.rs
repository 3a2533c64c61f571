//! A pass or a delivery without its hooks, on a copy of the run.
//!
//! The engine cannot do this, since it needs a context that it may change. Which rule matches, and
//! what a transition exits and enters, are the engine's own code; only the order is repeated here.

use alloc::vec::Vec;
use core::mem::take;
use core::time::Duration;

use super::{JudgedRule, Part, Verdict};
use crate::chart::Chart;
use crate::chart_data::RuleKind;
use crate::error::STACK_LIMIT;
use crate::hook::Hook;
use crate::id::{Owner, RuleId, StateId};
use crate::key::{FsmKey, RuleSearch};
use crate::run::request::{Request, Verb};
use crate::run::{Hindrance, Run};
use crate::state::FsmControl;
use crate::state_set::{FsmStateSet, toward};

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
        for it in self.judged.iter_mut().filter(|it| it.rule.index == rule.index()) {
            it.verdict = match hindrance {
                Some(Hindrance::Cooling { nanos_left }) => {
                    Verdict::Cooling(Duration::from_nanos(nanos_left))
                }
                Some(Hindrance::WouldRestart) => Verdict::WouldRestart,
                Some(Hindrance::NothingToPop) => Verdict::NothingToPop,
                None if it.verdict == Verdict::OtherMessage => Verdict::DoesNotHold,
                // Another alternative of its pattern may have come further.
                None => it.verdict,
            };
        }
        holds && hindrance.is_none()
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
        self.take_turn(Owner::Root);
        for state in take(&mut self.exited).into_iter().rev() {
            self.pass_over(state.owner(), Verdict::StateLeft);
        }
        for state in self.active() {
            self.take_turn(state.owner());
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
        handled || self.take_turn(owner)
    }

    fn pass_over(&mut self, owner: Owner, verdict: Verdict<E>) {
        let chart = self.chart;
        let rules =
            chart.declared(owner, self.kind).filter_map(|(rule, _)| chart.rule(owner, rule));
        self.judged.extend(rules.map(|rule| JudgedRule { rule, verdict, parts: Vec::new() }));
    }

    /// Judges the rules of `owner`, makes the transition of one that matches, and says whether one did.
    fn take_turn(&mut self, owner: Owner) -> bool {
        if owner.state().is_some_and(|state| self.exited.contains(&state)) {
            self.pass_over(owner, Verdict::StateLeft);
            return false;
        }
        let first = self.judged.len();
        let is_on = self.kind == RuleKind::On;
        self.pass_over(owner, if is_on { Verdict::OtherMessage } else { Verdict::DoesNotHold });
        self.fsm.begin(owner, if is_on { Hook::Message } else { self.chart.clock() });

        let (ctx, fsm, own) = (self.ctx, &*self.fsm, &mut self.judged[first..]);
        let search = &mut NotedSearch { run: fsm.run, owner, kind: self.kind, judged: own };
        let taken = match fsm.message {
            Some(message) => E::__on(owner, message, ctx, fsm, search),
            None => E::__when(owner, ctx, fsm, search),
        };

        for (it, (rule, _)) in own.iter_mut().zip(self.chart.declared(owner, self.kind)) {
            if taken.is_some_and(|taken| taken.index() < rule.index()) {
                it.verdict = Verdict::EarlierRuleHolds;
            } else {
                E::__parts(owner, rule, ctx, fsm, &mut |text, holds| {
                    it.parts.push(Part { text: text.into(), holds });
                });
            }
        }
        let Some(rule) = taken else { return false };
        let verdict = self.make(self.fsm.run.rule_request(owner, self.kind, rule));
        for it in self.judged[first..].iter_mut().filter(|it| it.rule.index == rule.index()) {
            it.verdict = verdict;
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
