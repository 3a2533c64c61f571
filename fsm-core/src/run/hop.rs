//! Hops: transitions that exit and enter one chain of states within a layer. Most are.

use super::{Route, Run};
use crate::base::id::StateId;
use crate::base::tuning::inlined;
use crate::chart::key::FsmEnum;

#[inlined(in_release)]
impl<E: FsmEnum> Run<E> {
    /// The route to `target`, if it is a hop in the layer of `active`. `last` is the innermost active state below that.
    /// It reads the chart rather than the slots, so that constants give a constant.
    pub(crate) fn hop(&self, active: StateId, last: StateId, target: StateId) -> Option<Route> {
        let chart = &self.chart;
        let is_near =
            |state| chart.layer_of(state) == chart.layer_of(active) && !chart.has_layers(state);
        if !is_near(last) || !is_near(target) || chart.is_layer(target) {
            return None;
        }
        let inner = if active != target && chart.contains(active, target) { last } else { active };
        let entered = chart.climb(target, |parent| chart.contains(parent, inner));
        Some(Route { exited: chart.child_toward(chart.node(entered).parent, inner), entered })
    }
}
