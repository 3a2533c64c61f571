//! Hops: transitions from one leaf to another in the same layer. Most are, and they need no route.

use super::Run;
use crate::base::id::{Owner, StateId};
use crate::base::tuning::inlined;
use crate::chart::key::FsmEnum;

/// It exits `from` and enters `to`, each with its ancestors below the innermost that is kept.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    pub(crate) from: StateId,
    /// It is `to`, or an ancestor that leads there by initial children.
    pub(crate) target: StateId,
    pub(crate) to: StateId,
}

#[inlined]
impl<E: FsmEnum> Run<E> {
    /// A transition to `target` as a hop from the leaf at or below `asker`, if it is one and history
    /// has no say in it.
    pub(crate) fn hop(&self, asker: StateId, target: StateId) -> Option<Hop> {
        let (chart, from) = (&self.chart, self.first_leaf(asker));
        let mut to = target;
        while let Some(initial) = chart.node(to).initial
            && chart.node(to).history_cell.is_none()
        {
            to = initial;
        }
        let is_near = |state| chart.layer_of(state) == chart.layer_of(asker);
        let is_hop =
            chart.node(to).is_leaf() && is_near(from) && is_near(to) && !chart.is_layer(target);
        is_hop.then_some(Hop { from, target, to })
    }

    /// The parent of a state that `hop` exits or enters, unless the hop keeps it.
    pub(crate) fn parent_in(&self, hop: Hop, state: StateId) -> Option<StateId> {
        let (chart, Hop { from, target, .. }) = (&self.chart, hop);
        let parent = chart.node(state).parent.state()?;
        let is_kept =
            parent != target && chart.contains(parent, target) && chart.contains(parent, from);
        if chart.is_layer(parent) || is_kept { None } else { Some(parent) }
    }

    /// The switch of a hop in `layer`. Returns the outermost state that it enters.
    pub(crate) fn switch_leaves(&mut self, layer: Owner, hop: Hop) -> StateId {
        let mut entered = hop.to;
        E::__up(layer, hop.to, |state| {
            entered = state;
            if self.chart.node(state).is_leaf() {
                self.vacate_between(layer, state, hop.from);
            }
            self.begin_visit(state, Some(hop.from));
            if state > hop.target {
                self.give_default(state, false);
            }
            self.parent_in(hop, state)
        });
        entered
    }

    /// The switch of a flat chart.
    pub(crate) fn swap(&mut self, from: StateId, to: StateId) {
        let visit = &mut self.visits.as_mut()[0];
        if from != to {
            visit.previous = Some(from);
        }
        (visit.state, visit.nanos) = (Some(to), 0);
    }

    /// Vacates the slots by which the leaf `old` lies deeper than the leaf `new`.
    fn vacate_between(&mut self, layer: Owner, new: StateId, old: StateId) {
        // The layer's own end tells the compiler that mostly there are none.
        let layer = self.chart.node_of(layer);
        let room = layer.next_slot.index() + usize::from(layer.slots_below);
        let end = room.min(self.chart.node(old).slot.index() + 1);
        for slot in self.chart.node(new).slot.index() + 1..end {
            self.visits.as_mut()[slot].state = None;
        }
    }
}
