//! One state's place in the tree, and the links that let the engine walk only what is active.

use super::inline_timers::{InlineAfter, place_timers};
use super::{CooldownData, RuleData};
use crate::base::id::{Cell, Owner, Slot, StateId};
use crate::base::tuning::inlined;

/// What a state resumes when it is entered again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum History {
    /// Its last active child: `history`.
    Shallow,
    /// All its last active descendants: `history = deep`.
    Deep,
}

/// A state or the root. [`Node::new`] holds what was declared, and [`link`] fills in the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
pub struct Node {
    pub(crate) parent: Owner,
    pub(crate) initial: Option<StateId>,
    pub(crate) parallel: bool,
    pub(crate) history: Option<History>,
    pub(crate) is_final: bool,
    /// A snapshot need not hold its state's data. On the root it covers every state.
    pub(crate) is_unsaved: bool,
    pub(crate) rule_count: u32,

    pub(crate) first_rule: u32,
    /// One past the last descendant.
    pub(crate) end: StateId,
    pub(crate) last_child: Option<StateId>,
    /// The innermost layer at or above this state.
    pub(crate) layer: Option<StateId>,
    /// For a layer, the layer declared before it.
    pub(crate) elder_layer: Option<StateId>,
    /// The layer that comes next in chart order, after this state and its descendants.
    pub(crate) later_layer: Option<StateId>,
    pub(crate) slot: Slot,
    /// The slot of the next active state in chart order, while this one is active.
    pub(crate) next_slot: Slot,
    /// Where its last active child is kept, if some history can ask for it.
    pub(crate) history_cell: Option<Cell>,
    /// Where its cooldown is kept, if it has one.
    pub(crate) cooldown_cell: Option<Cell>,
    /// Its `after`s, if they are kept inline.
    pub(crate) inline_timers: [Option<InlineAfter>; 2],
    /// It has `after`s that are not.
    pub(crate) plans_timers: bool,
    /// It or a descendant is parallel.
    pub(crate) has_layers: bool,
    pub(crate) levels_below: u8,
    /// How many slots its descendants need.
    pub(crate) slots_below: u16,
}

#[inlined]
impl Node {
    /// `initial` is the child entered by default, which a leaf and a parallel state lack.
    #[must_use]
    pub const fn new(
        parent: Owner,
        initial: Option<StateId>,
        parallel: bool,
        history: Option<History>,
        rule_count: u32,
    ) -> Self {
        Self {
            parent,
            initial,
            parallel,
            history,
            is_final: false,
            is_unsaved: false,
            rule_count,
            first_rule: 0,
            end: Owner::Root.following(),
            last_child: None,
            layer: None,
            elder_layer: None,
            later_layer: None,
            slot: Slot::FIRST,
            next_slot: Slot::END,
            history_cell: None,
            cooldown_cell: None,
            inline_timers: [None; 2],
            plans_timers: false,
            has_layers: parallel,
            levels_below: 0,
            slots_below: 0,
        }
    }

    /// The same state, marked `final`.
    #[must_use]
    pub const fn made_final(self) -> Self {
        Self { is_final: true, ..self }
    }

    /// The same state, marked `unsaved`.
    #[must_use]
    pub const fn made_unsaved(self) -> Self {
        Self { is_unsaved: true, ..self }
    }

    /// Any state of a flat chart.
    pub(crate) const fn flat(state: StateId) -> Self {
        Self { end: state.owner().following(), ..Self::new(Owner::Root, None, false, None, 0) }
    }

    pub(crate) const fn is_leaf(&self) -> bool {
        self.last_child.is_none()
    }
}

/// Completes `nodes`: the root and then every state in chart order, within the stated limits.
pub const fn link(nodes: &mut [Node], rules: &[RuleData], cooldowns: &[CooldownData]) {
    measure(nodes);
    place_cooldowns(nodes, cooldowns);
    nodes[0].next_slot = Slot::FIRST;
    let mut cell = Cell::FIRST;
    let mut state = Owner::Root.following();
    while state.index() < nodes.len() {
        let (index, following) = (state.index(), state.owner().following());
        let mut node = nodes[index];
        let (before, parent) = (nodes[index - 1], nodes[node.parent.index()]);
        node.first_rule = before.first_rule + before.rule_count;
        node.slot = parent.next_slot;
        (node.layer, node.later_layer) = (parent.layer, parent.later_layer);
        if parent.parallel {
            if node.end.number() < parent.end.number() {
                node.later_layer = Some(node.end);
            }
            node.layer = Some(state);
            node.elder_layer = parent.last_child;
            if let Some(elder) = node.elder_layer {
                node.slot = slot_past(&nodes[elder.index()]);
            }
        }
        let is_leaf = node.end.number() == following.number();
        nodes[node.parent.index()].last_child = Some(state);
        nodes[index] = node;
        nodes[index].next_slot =
            if is_leaf { next_layer_slot(nodes, &node) } else { node.slot.plus(1) };
        if !is_leaf && !node.parallel && is_remembered(nodes, &node) {
            nodes[index].history_cell = Some(cell);
            cell = cell.next();
        }
        state = following;
    }
    place_timers(nodes, rules);
}

/// Sizes every subtree, children first.
#[allow(clippy::cast_possible_truncation, reason = "there are at most MAX_STATES")]
const fn measure(nodes: &mut [Node]) {
    let mut index = nodes.len();
    while index > 1 {
        index -= 1;
        if nodes[index].slots_below == 0 {
            nodes[index].end = Owner::new(index as u16).following();
        }
        let node = nodes[index];
        let parent = &mut nodes[node.parent.index()];
        parent.has_layers |= node.has_layers;
        if parent.levels_below <= node.levels_below {
            parent.levels_below = node.levels_below + 1;
        }
        // The last child comes first here.
        if parent.slots_below == 0 {
            parent.end = node.end;
        }
        if parent.parallel {
            parent.slots_below += node.slots_below + 1;
        } else if parent.slots_below <= node.slots_below {
            parent.slots_below = node.slots_below + 1;
        }
    }
}

const fn place_cooldowns(nodes: &mut [Node], mut cooldowns: &[CooldownData]) {
    let mut cell = Cell::FIRST;
    while let [cooldown, rest @ ..] = cooldowns {
        nodes[cooldown.state.index()].cooldown_cell = Some(cell);
        (cell, cooldowns) = (cell.next(), rest);
    }
}

const fn slot_past(node: &Node) -> Slot {
    node.slot.plus(1 + node.slots_below)
}

/// Where the first layer after `leaf` begins.
const fn next_layer_slot(nodes: &[Node], leaf: &Node) -> Slot {
    let mut innermost = leaf.layer;
    while let Some(layer) = innermost {
        let node = &nodes[layer.index()];
        let parent = &nodes[node.parent.index()];
        if node.end.number() < parent.end.number() {
            return slot_past(node);
        }
        innermost = parent.layer;
    }
    Slot::END
}

const fn is_remembered(nodes: &[Node], node: &Node) -> bool {
    let mut above = node.parent;
    while let Owner::State(ancestor) = above {
        if matches!(nodes[ancestor.index()].history, Some(History::Deep)) {
            return true;
        }
        above = nodes[ancestor.index()].parent;
    }
    node.history.is_some()
}
