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
use crate::hook::Hook;
use crate::id::{Owner, RuleId, StateId};
use crate::key::{FsmKey, RuleSearch};
use crate::run::request::{Transition, Verb};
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
        let transition = Transition::of_rule(self.owner, self.kind, rule, &self.run.chart);
        let hindrance = self.run.hindrance(transition).filter(|_| holds);
        for it in self.judged.iter_mut().filter(|it| it.rule.index == rule.index()) {
            it.verdict = match hindrance {
                Some(Hindrance::Cooling { nanos_left }) => {
                    Verdict::Cooling(Duration::from_nanos(nanos_left))
                }
                Some(Hindrance::WouldRestart) => Verdict::WouldRestart,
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
        let verdict = self.make(Transition::of_rule(owner, self.kind, rule, self.chart));
        for it in self.judged[first..].iter_mut().filter(|it| it.rule.index == rule.index()) {
            it.verdict = verdict;
        }
        true
    }

    fn make(&mut self, Transition { verb, target }: Transition) -> Verdict<E> {
        let (run, course) = (&*self.fsm.run, toward(target.owner(), self.states));
        let route =
            run.route(target).filter(|route| route.exited != target || verb != Verb::Change);
        let Some(route) = route else { return Verdict::TargetActive };
        if let Some(leaf) = self.chart.key_of(run.missing_leaf(route, course)) {
            return Verdict::NotRegistered(leaf);
        }
        self.fsm.target = Some(target);
        for state in self.active().into_iter().rev() {
            if self.chart.contains(route.exited, state) {
                self.fsm.begin(state.owner(), Hook::Exit);
                self.fsm.start_cooldown(state, self.ctx, 0);
                self.fsm.run.end_visit(state.owner());
                self.exited.push(state);
            }
        }
        self.fsm.run.switch(route, course);
        Verdict::Fires
    }
}
