//! Final states: the rules that they hold back, and the layers and parents that they end.

use super::Run;
use super::request::Request;
use crate::base::id::{Owner, StateId};
use crate::chart::key::FsmEnum;

impl<E: FsmEnum> Run<E> {
    /// The final state that a rule of `owner` would exit by this request, or leave paused for good, and may not.
    #[inline]
    pub(crate) fn final_in_the_way(&self, owner: Owner, request: Request) -> Option<StateId> {
        let (Request::Go(_, target) | Request::Queue(target)) = request else { return None };
        if !self.chart.uses().finals || self.is_idle(request) {
            return None;
        }
        let exited = self.route(target)?.exited;
        let is_its_own = owner.state().is_some_and(|it| self.chart.contains(exited, it));
        let mut in_place = [exited].into_iter().chain(self.paused_in_place_of(exited));
        in_place.find(|&state| self.chart.is_final_state(state)).filter(|_| !is_its_own)
    }

    /// Whether `top`, or an active state below it, is final.
    pub(crate) fn has_final_within(&self, top: StateId) -> bool {
        self.within(top.owner()).any(|state| self.chart.is_final_state(state))
    }

    /// The state that finishes now that the final state `last` is active, and where it goes.
    pub(crate) fn finished_by(&self, last: StateId) -> Option<(StateId, StateId)> {
        let chart = &self.chart;
        let mut over = chart.node(last).parent.state()?;
        if let Some((_, done)) = chart.own_done(over) {
            return Some((over, done));
        }
        while chart.is_layer(over)
            && let Owner::State(parallel) = chart.node(over).parent
            && self.awaited_layers(parallel.owner()).next().is_none()
        {
            if let Some(done) = chart.done_within_layer(parallel) {
                return Some((parallel, done));
            }
            over = chart.layer_of(parallel).state()?;
        }
        None
    }

    /// The layers of an active parallel state that can be over, and are not.
    pub(crate) fn awaited_layers(&self, parallel: Owner) -> impl Iterator<Item = StateId> {
        let layers = self.chart.children_of(parallel).map(Owner::State);
        layers.filter(|&it| self.chart.can_end(it) && !self.is_over(it)).filter_map(Owner::state)
    }

    /// Whether an active layer has come to its end. The root stands for the whole machine.
    pub(crate) fn is_over(&self, layer: Owner) -> bool {
        let chart = &self.chart;
        if chart.node_of(layer).parallel {
            return chart.can_end(layer) && self.awaited_layers(layer).next().is_none();
        }
        let mut own = self.within(layer).filter(|&state| chart.layer_of(state) == layer);
        own.any(|state| {
            chart.ends_its_layer(state)
                && (chart.is_final_child_of(layer, state)
                    || self.awaited_layers(state.owner()).next().is_none())
        })
    }
}
