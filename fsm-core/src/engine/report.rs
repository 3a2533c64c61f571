//! Refusals, and the one seam through which the engine tells what it does.

use core::mem::take;

use super::Call;
use super::admission::Refusal;
use crate::base::hook::Hook;
use crate::base::id::{Owner, RuleId, StateId};
use crate::base::tuning::inlined;
use crate::chart::Chart;
use crate::chart::data::{RuleKind, Target};
use crate::chart::inner::Relayed;
use crate::chart::key::FsmEnum;
use crate::error::FsmError;
use crate::observe::{Cause, FsmEvent, FsmObserver, FsmView};
use crate::run::Run;
use crate::run::request::{Origin, Transition, Verb, Via};
use crate::run::waiting::{HookFailure, Waiting};
use crate::state_set::FsmStateSet;

#[inlined]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    pub(super) fn report<'m>(&mut self, event: impl FnOnce(&Run<E>) -> Option<FsmEvent<'m, E>>) {
        if O::is_listening(self.observer)
            && let Some(event) = event(self.fsm.run)
        {
            self.observer.observe(&event, FsmView::new(self.fsm.run));
        }
    }

    /// No transition will name a rule that stays, or one that finishes.
    pub(super) fn report_if_acted(&mut self, owner: Owner, rule: RuleId) {
        if O::is_listening(self.observer)
            && let Target::Stay | Target::Finish = self.chart().rule_data(rule).to
            && let Some(rule) = self.fsm.run.chart.rule(owner, rule)
        {
            self.observer.observe(&FsmEvent::Acted { rule }, FsmView::new(self.fsm.run));
        }
    }

    /// A start exits nothing, and a stop is no transition to anywhere.
    pub(super) fn report_transition(
        &mut self,
        exited: Option<Owner>,
        transition: Option<Transition<E::__Value>>,
        how: fn(E) -> Target<E>,
        origin: Origin,
    ) {
        if O::is_listening(self.observer) {
            let (run, chart) = (&*self.fsm.run, &self.fsm.run.chart);
            let to = transition.and_then(|it| chart.value(it.target, it.fields));
            let target = to.map(how);
            // A `to` list names where code may go, and a pop needs none.
            let is_listed = chart.uses().closed && target != Some(Target::Pop);
            let is_finish = transition.is_some_and(|it| it.verb == Verb::Finish);
            let has_rule = is_listed || is_finish || origin.rule().is_some();
            let rule = exited.and(transition).filter(|_| has_rule);
            let rule = rule.and_then(|it| rule_taken(run, it, target == Some(Target::Pop), origin));
            let event = FsmEvent::Transition {
                from: run.value(exited.and_then(|exited| run.current(exited))),
                to: target,
                resumed: to.filter(|_| target == Some(Target::Pop)),
                cause: cause(chart, origin),
                rule: rule.and_then(|rule| chart.find_rule(rule)),
            };
            self.observer.observe(&event, FsmView::new(run));
        }
    }
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// The call goes on, and returns its first error.
    pub(super) fn refuse(&mut self, error: FsmError<E>, to: Option<StateId>, origin: Origin) {
        self.report(|Run { chart, .. }| {
            let (to, cause) = (chart.key_of(to), cause(chart, origin));
            Some(FsmEvent::Refused { to, cause, error: &error })
        });
        Waiting::open(self.fsm.waiting, &mut *self.fsm.run).fail(error);
    }

    pub(super) fn report_queued(&mut self, holder: StateId, target: StateId, origin: Origin) {
        if O::is_listening(self.observer)
            && let run @ Run { chart, .. } = &*self.fsm.run
            && let Some((state, to)) =
                run.value(holder).zip(chart.value(target, run.queued_fields(holder)))
        {
            let rule = origin.rule().and_then(|rule| chart.find_rule(rule));
            self.observer
                .observe(&FsmEvent::Queued { state, to, rule }, FsmView::new(self.fsm.run));
        }
    }

    /// Tells what the hook that has just run did beside its requests: what its inner machines did, and
    /// how it failed.
    pub(super) fn report_outcome(&mut self, owner: Owner, hook: Hook) {
        let has_failed = self.fsm.waiting.as_ref().is_some_and(|it| !it.failures.is_empty());
        if has_failed || self.run().has_relayed() {
            self.report_relayed_and_failures(owner, hook);
        }
    }

    #[cold]
    fn report_relayed_and_failures(&mut self, owner: Owner, hook: Hook) {
        if self.run().has_relayed() {
            let mut relayed = take(self.fsm.run.relayed_mut());
            for it in relayed.drain(..) {
                match it {
                    Relayed::Hook(inner, hook) => {
                        self.has_moved = true;
                        self.report(|run| {
                            Some(FsmEvent::Inner { state: run.value(owner), inner: &inner, hook })
                        });
                    }
                    Relayed::Event(mut event) => {
                        event.machines[0].0 = owner.state().map(|it| it.index() - 1);
                        self.report(|_| Some(FsmEvent::__Inner { event: &event }));
                    }
                }
            }
            *self.fsm.run.relayed_mut() = relayed;
        }
        for failure in take(&mut Waiting::open(self.fsm.waiting, self.fsm.run).failures) {
            let chart = self.chart().clone();
            let error = match failure {
                HookFailure::Own(error) => {
                    FsmError::Failed { state: chart.key_of(owner), hook, error, chart }
                }
                HookFailure::Refused(error) => {
                    self.refuse(error, None, Origin::hook(owner, hook));
                    continue;
                }
            };
            self.report(|_| Some(FsmEvent::Failed { error: &error }));
            Waiting::open(self.fsm.waiting, self.fsm.run).fail(error);
        }
    }

    /// `exited` is the outermost state that it would have exited, and a start has no `target`.
    pub(super) fn refuse_transition(
        &mut self,
        refusal: Refusal,
        exited: impl Into<Option<StateId>>,
        target: impl Into<Option<StateId>>,
        origin: Origin,
    ) {
        let (chart, target) = (self.chart().clone(), target.into());
        let (from, to) =
            (chart.key_of(exited.into().map(|it| self.run().first_leaf(it))), chart.key_of(target));
        let error = match refusal {
            Refusal::Undeclared => {
                from.zip(to).map(|(from, to)| FsmError::Undeclared { from, to, chart })
            }
            Refusal::StackFull => to.map(|to| FsmError::StackFull { to, chart }),
            Refusal::Missing(leaf) => {
                chart.key_of(leaf).map(|state| FsmError::NotRegistered { state, chart })
            }
            Refusal::Fieldless(ancestor) => chart
                .key_of(ancestor)
                .zip(to)
                .map(|(state, to)| FsmError::NeedsFields { state, to, chart }),
        };
        if let Some(error) = error {
            self.refuse(error, target, origin);
        }
    }
}

fn cause<E: FsmEnum>(chart: &Chart<E>, origin: Origin) -> Cause<E::Key> {
    let state = chart.key_of(origin.owner);
    match origin.via {
        Via::Outside => Cause::Outside,
        Via::Hook(hook) => Cause::Hook { state, hook },
        Via::Rule(rule) => match chart.rule_data(rule).kind {
            RuleKind::On => Cause::MessageRule { state },
            RuleKind::After => Cause::Timer { state },
            _ => Cause::WhenRule { state },
        },
        Via::Timer => Cause::Timer { state },
        Via::Queue | Via::QueueOf(_) => Cause::Queue { state },
        Via::Ending => Cause::Ending { state },
    }
}

/// The declared rule that a transition takes.
fn rule_taken<E: FsmEnum>(
    run: &Run<E>,
    Transition { verb, target, .. }: Transition<E::__Value>,
    is_pop: bool,
    origin: Origin,
) -> Option<RuleId> {
    let chart = &run.chart;
    // A rule's actions ask for transitions as code does.
    if let Some(rule) = origin.rule()
        && let to = chart.rule_data(rule).to
        && if is_pop { to == Target::Pop } else { target.is(to.state()) }
    {
        return Some(rule);
    } else if verb == Verb::Finish
        && let Some((_, (rule, done))) = chart.done_of(origin.owner)
        && done == target
    {
        return Some(rule);
    }
    // Code may be permitted by several `to` lists. The nearest to whoever asked is credited.
    let nearest_first = chart.lineage(origin.owner).chain(run.active()).map(Owner::State);
    nearest_first.chain([Owner::Root]).find_map(|owner| {
        let mut listed = chart.declared(owner, RuleKind::To);
        listed.find(|&(_, to)| to == Target::State(target)).map(|(rule, _)| rule)
    })
}
