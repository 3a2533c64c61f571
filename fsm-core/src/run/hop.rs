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
        let (from, to) = (chart.node(active), chart.node(target));
        // Most lead to a sibling, which needs no search where the target is not a constant.
        if from.is_leaf() && to.is_leaf() && from.parent == to.parent && !chart.is_layer(active) {
            return Some(Route { exited: active, entered: target });
        }
        let layer = chart.layer_of(active);
        if !chart.is_plain_in(layer, last)
            || !chart.is_plain_in(layer, target)
            || chart.is_layer(target)
        {
            return None;
        }
        let inner = if active != target && chart.contains(active, target) { last } else { active };
        let entered = chart.climb(target, |parent| chart.contains(parent, inner));
        Some(Route { exited: chart.child_toward(chart.node(entered).parent, inner), entered })
    }
}
