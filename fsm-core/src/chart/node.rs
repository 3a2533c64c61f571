//! One state's place in the tree, and the links that let the engine walk only what is active.

use super::History;

/// A state's position in chart order, counted from 1.
pub type Index = u16;

/// The parent of the top-level states. It owns the global state and the enum's own rules.
pub const ROOT: Index = 0;
/// No state, wherever the root cannot be meant.
pub(crate) const NONE: Index = 0;

/// A place in the table of active states. States that are never active together share one, and
/// among active states, slot order is chart order.
pub(crate) type Slot = u16;
/// Past every slot and every memory.
pub(crate) const END: u16 = u16::MAX;

/// A state or the root. [`Node::new`] holds what was declared, and [`link`] fills in the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    pub(crate) parent: Index,
    pub(crate) initial: Index,
    pub(crate) parallel: bool,
    pub(crate) history: Option<History>,
    pub(crate) edge_count: u32,

    pub(crate) first_edge: u32,
    /// One past the last descendant.
    pub(crate) end: Index,
    pub(crate) last_child: Index,
    /// The innermost layer at or above this state, or the root.
    pub(crate) layer: Index,
    /// For a layer, the layer declared before it.
    pub(crate) elder_layer: Index,
    pub(crate) slot: Slot,
    /// The slot of the next active state in chart order, while this one is active.
    pub(crate) next_slot: Slot,
    /// Where its last active child is kept, if some history can ask for it.
    pub(crate) memory: u16,
    /// How many slots its descendants need.
    pub(crate) slots_below: u16,
}

impl Node {
    /// `initial` is the child entered by default; 0 for a leaf or a parallel state.
    #[must_use]
    pub const fn new(
        parent: Index,
        initial: Index,
        parallel: bool,
        history: Option<History>,
        edge_count: u32,
    ) -> Self {
        Self {
            parent,
            initial,
            parallel,
            history,
            edge_count,
            first_edge: 0,
            end: 0,
            last_child: NONE,
            layer: ROOT,
            elder_layer: NONE,
            slot: 0,
            next_slot: END,
            memory: END,
            slots_below: 0,
        }
    }

    /// Any state of a flat chart.
    #[inline(always)]
    pub(crate) const fn flat(state: Index) -> Self {
        Self { end: state + 1, ..Self::new(ROOT, NONE, false, None, 0) }
    }

    #[inline(always)]
    pub(crate) const fn is_leaf(&self) -> bool {
        self.last_child == NONE
    }
}

/// Completes `nodes`: the root and then every state in chart order, within the stated limits.
pub const fn link(nodes: &mut [Node]) {
    measure(nodes);
    nodes[0].next_slot = 0;
    let mut memories = 0;
    let mut index: Index = 1;
    while (index as usize) < nodes.len() {
        let mut node = nodes[index as usize];
        let (before, parent) = (nodes[index as usize - 1], nodes[node.parent as usize]);
        node.first_edge = before.first_edge + before.edge_count;
        node.slot = parent.next_slot;
        node.layer = parent.layer;
        if parent.parallel {
            node.layer = index;
            node.elder_layer = parent.last_child;
            if node.elder_layer != NONE {
                node.slot = slot_past(&nodes[node.elder_layer as usize]);
            }
        }
        let is_leaf = node.end == index + 1;
        nodes[node.parent as usize].last_child = index;
        nodes[index as usize] = node;
        nodes[index as usize].next_slot =
            if is_leaf { next_layer_slot(nodes, index) } else { node.slot + 1 };
        if !is_leaf && !node.parallel && is_remembered(nodes, index) {
            nodes[index as usize].memory = memories;
            memories += 1;
        }
        index += 1;
    }
}

/// Sizes every subtree, children first.
#[allow(clippy::cast_possible_truncation, reason = "there are at most MAX_STATES")]
const fn measure(nodes: &mut [Node]) {
    let mut index = nodes.len();
    while index > 1 {
        index -= 1;
        if nodes[index].end == 0 {
            nodes[index].end = index as Index + 1;
        }
        let node = nodes[index];
        let parent = &mut nodes[node.parent as usize];
        if parent.end == 0 {
            parent.end = node.end;
        }
        if parent.parallel {
            parent.slots_below += node.slots_below + 1;
        } else if parent.slots_below <= node.slots_below {
            parent.slots_below = node.slots_below + 1;
        }
    }
}

const fn slot_past(node: &Node) -> Slot {
    node.slot + 1 + node.slots_below
}

/// Where the first layer after `state` begins.
const fn next_layer_slot(nodes: &[Node], state: Index) -> Slot {
    let mut layer = nodes[state as usize].layer;
    while layer != ROOT {
        let node = &nodes[layer as usize];
        let parent = &nodes[node.parent as usize];
        if node.end < parent.end {
            return slot_past(node);
        }
        layer = parent.layer;
    }
    END
}

const fn is_remembered(nodes: &[Node], state: Index) -> bool {
    let mut above = nodes[state as usize].parent;
    while above != ROOT && !matches!(nodes[above as usize].history, Some(History::Deep)) {
        above = nodes[above as usize].parent;
    }
    above != ROOT || nodes[state as usize].history.is_some()
}
