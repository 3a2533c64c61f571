//! Final states, and the layers that they end.

use super::{Model, Nanos, Request};
use crate::chart::{ROOT, State, Trigger};
use crate::coverage::Case;

impl Model<'_> {
    /// Whether a rule of `owner` may not lead to `to`, since that would exit a final state and keep its parent.
    pub(super) fn is_barred_by_final(&mut self, owner: State, to: State) -> bool {
        let exited = self.waited_for(to);
        let paused = self.run.pushes.iter().map(super::stack::Push::outermost);
        let mut in_place =
            paused.filter(|&it| self.chart.share_a_place(it, exited)).chain([exited]);
        let is_barred =
            in_place.any(|it| self.chart.nodes[it].is_final) && !self.chart.contains(exited, owner);
        self.coverage.note_if(is_barred, Case::RuleBarredByFinal);
        is_barred
    }

    /// Follows the `on_enter` of `state`, or the pop that resumes it.
    pub(super) fn note_if_final(&mut self, state: State, overdue: Nanos) {
        if self.chart.nodes[state].is_final {
            let mut wishes = self.no_wishes(state, None);
            (wishes.requests, wishes.overdue) = (vec![Request::Conclude], overdue);
            self.run.wishes.push_back(wishes);
        }
    }

    /// The state that is over now that `last` is active, and its `done`.
    pub(super) fn finished_by(&mut self, last: State) -> Option<(State, State)> {
        let chart = self.chart;
        let mut over = chart.nodes[last].parent?;
        if let Some(done) = chart.first_rule(over, |it| it == Trigger::Done) {
            self.coverage.note(Case::FinalFinishedParent);
            return Some((over, done));
        }
        while over != ROOT && chart.is_layer(over) {
            let parallel = chart.nodes[over].parent?;
            if !self.are_layers_over(parallel) {
                self.coverage.note(Case::LayerWaitedFor);
                return None;
            } else if let Some(done) = self.done_within_layer(parallel) {
                self.coverage.note(Case::LayersFinishedParallel);
                return Some((parallel, done));
            }
            over = chart.layer_of(parallel);
        }
        None
    }

    fn done_within_layer(&self, state: State) -> Option<State> {
        let chart = self.chart;
        let mut in_layer =
            chart.lineage(state).filter(|&it| chart.layer_of(it) == chart.layer_of(state));
        in_layer.find_map(|it| chart.first_rule(it, |it| it == Trigger::Done))
    }

    /// The states that end `layer`: its final children, and its parallel states that wait for layers and have no `done`.
    fn enders(&self, layer: State) -> Vec<State> {
        let ends = |&state: &State| {
            let node = &self.chart.nodes[state];
            let waits = || self.chart.children(state).any(|it| !self.enders(it).is_empty());
            node.is_final && node.parent == Some(layer)
                || node.parallel && self.done_within_layer(state).is_none() && waits()
        };
        self.chart.states().filter(|&it| self.chart.layer_of(it) == layer).filter(ends).collect()
    }

    fn are_layers_over(&self, parallel: State) -> bool {
        self.chart.children(parallel).all(|layer| {
            let is_over = |&it: &State| {
                let node = &self.chart.nodes[it];
                self.is_in(it)
                    && (node.is_final && node.parent == Some(layer) || self.are_layers_over(it))
            };
            let enders = self.enders(layer);
            enders.is_empty() || enders.iter().any(is_over)
        })
    }
}
