//! Refusals, and the one seam through which the engine tells what it does.

use super::Call;
use crate::chart::Chart;
use crate::chart::data::{EdgeId, EdgeKind};
use crate::chart::node::{Index, NONE, ROOT};
use crate::error::FsmError;
use crate::key::FsmKey;
use crate::observe::{Cause, FsmEvent, FsmObserver, FsmView};
use crate::run::Run;
use crate::run::backlog::Backlog;
use crate::run::request::{Origin, Request, Verb, Via};
use crate::set::FsmStateSet;

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    #[inline(always)]
    pub(super) fn report<'m>(&mut self, event: impl FnOnce(&Chart<E>) -> Option<FsmEvent<'m, E>>) {
        if self.observer.is_listening()
            && let Some(event) = event(&self.fsm.run.chart)
        {
            self.observer.observe(&event, FsmView::new(self.fsm.run));
        }
    }

    /// Reports a transition out of `exited`, which is no state for a start.
    #[inline(always)]
    pub(super) fn report_transition(&mut self, exited: Index, request: Request, origin: Origin) {
        if self.observer.is_listening() {
            let (run, chart) = (&*self.fsm.run, &self.fsm.run.chart);
            let from = if exited == NONE { NONE } else { run.first_leaf(exited) };
            let rule = if from == NONE { None } else { rule_taken(run, request, origin) };
            let event = FsmEvent::Transition {
                from: chart.key(from),
                to: chart.key(request.target),
                cause: cause(chart, origin),
                rule: rule.and_then(|(owner, id)| chart.rule(owner, id)),
            };
            self.observer.observe(&event, FsmView::new(run));
        }
    }

    pub(super) fn refuse(&mut self, error: FsmError<E>, request: Request, origin: Origin) {
        self.report(|chart| {
            let (to, cause) = (chart.key(request.target), cause(chart, origin));
            Some(FsmEvent::Refused { to, cause, error: &error })
        });
        Backlog::open(self.fsm.backlog, &mut *self.fsm.run).fail(error);
    }

    /// Refuses with an error about `state`, which is never the root.
    pub(super) fn refuse_at(
        &mut self,
        state: Index,
        request: Request,
        origin: Origin,
        error: impl FnOnce(E, Chart<E>) -> FsmError<E>,
    ) {
        if let Some(state) = self.chart().key(state) {
            self.refuse(error(state, self.chart().clone()), request, origin);
        }
    }

    pub(super) fn refuse_missing(&mut self, leaf: Index, request: Request, origin: Origin) {
        self.refuse_at(leaf, request, origin, |state, chart| FsmError::NotRegistered {
            state,
            chart,
        });
    }

    pub(super) fn refuse_undeclared(&mut self, request: Request, origin: Origin) {
        let leaf = self.run().first_leaf(self.run().outermost_exited(request.target));
        if let Some(to) = self.chart().key(request.target) {
            self.refuse_at(leaf, request, origin, |from, chart| FsmError::Undeclared {
                from,
                to,
                chart,
            });
        }
    }
}

fn cause<E: FsmKey>(chart: &Chart<E>, origin: Origin) -> Cause<E> {
    let state = chart.key(origin.owner);
    match origin.via {
        Via::Outside => Cause::Outside,
        Via::Hook(hook) => Cause::Hook { state, hook },
        Via::Rule(id) if chart.edge(id).kind == EdgeKind::On => Cause::MessageRule { state },
        Via::Rule(_) => Cause::WhenRule { state },
        Via::Timer => Cause::Timer { state },
        Via::Queue => Cause::Queue { state },
    }
}

/// The declared transition that a request takes, with its owner.
fn rule_taken<E: FsmKey>(
    run: &Run<E>,
    request: Request,
    origin: Origin,
) -> Option<(Index, EdgeId)> {
    let chart = &run.chart;
    let declared = |owner: Index, kind: EdgeKind| {
        let mut edges = chart.edges(owner);
        let id =
            edges.find(|&id| chart.edge(id).kind == kind && chart.edge(id).to == request.target);
        id.map(|id| (owner, id))
    };
    let exact = match (origin.via, request.verb) {
        (Via::Rule(id), _) => Some((origin.owner, id)),
        (Via::Timer, _) => declared(origin.owner, EdgeKind::After),
        (_, Verb::Finish) => {
            chart.lineage(origin.owner).find_map(|it| declared(it, EdgeKind::Done))
        }
        _ => None,
    };
    // Code may be permitted by several `to` lists. The nearest to whoever asked is credited.
    let permitting = chart.lineage(origin.owner).chain(run.active()).chain([ROOT]);
    exact.or_else(|| permitting.into_iter().find_map(|owner| declared(owner, EdgeKind::To)))
}
