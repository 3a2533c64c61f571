//! A chart as plain data: a constant from the derive, or built at run time.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;

use super::node::{END, Index, Node, link};

/// The most states in one chart.
pub const MAX_STATES: usize = 65_000;
/// The most levels of nesting, which bounds the engine's recursion.
pub const MAX_DEPTH: usize = 100;

/// A declared transition's position in [`ChartData`].
pub type EdgeId = u32;

/// The option that declared a transition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named after its option")]
pub enum EdgeKind {
    To,
    On,
    When,
    After,
    Done,
}

/// A declared transition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    /// What takes it.
    pub kind: EdgeKind,
    /// Its target.
    pub to: Index,
    /// The pattern or condition, as the user wrote it.
    pub label: Cow<'static, str>,
}

/// Nodes and names are in chart order, after the root's; edges are grouped by node.
#[derive(Debug, PartialEq, Eq)]
pub struct ChartData {
    pub(crate) nodes: Cow<'static, [Node]>,
    pub(crate) names: Cow<'static, [Cow<'static, str>]>,
    /// The states sorted by name.
    pub(crate) by_name: Cow<'static, [Index]>,
    pub(crate) edges: Cow<'static, [Edge]>,
    pub(crate) fixed_clock: bool,
    pub(crate) uses: Uses,
}

/// What a chart needs. For an enum these are constants, so what it does not need compiles away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Uses {
    pub(crate) slots: usize,
    pub(crate) memories: usize,
    pub(crate) layers: bool,
    pub(crate) timers: bool,
    pub(crate) closed: bool,
}

impl Uses {
    const fn of(mut nodes: &[Node], mut edges: &[Edge]) -> Self {
        let slots = nodes[0].slots_below as usize;
        let mut uses = Self { slots, memories: 0, layers: false, timers: false, closed: false };
        while let [node, rest @ ..] = nodes {
            uses.memories += (node.memory != END) as usize;
            uses.layers |= node.parallel;
            nodes = rest;
        }
        while let [edge, rest @ ..] = edges {
            uses.timers |= matches!(edge.kind, EdgeKind::After);
            uses.closed |= matches!(edge.kind, EdgeKind::To);
            edges = rest;
        }
        uses
    }
}

impl ChartData {
    /// A chart made at compile time, from nodes that are already linked.
    #[must_use]
    pub const fn constant(
        nodes: &'static [Node],
        names: &'static [Cow<'static, str>],
        by_name: &'static [Index],
        edges: &'static [Edge],
        fixed_clock: bool,
    ) -> Self {
        Self {
            nodes: Cow::Borrowed(nodes),
            names: Cow::Borrowed(names),
            by_name: Cow::Borrowed(by_name),
            edges: Cow::Borrowed(edges),
            fixed_clock,
            uses: Uses::of(nodes, edges),
        }
    }

    /// A chart made at run time. The caller has checked it as the derive would.
    #[must_use]
    pub fn build(
        mut nodes: Vec<Node>,
        names: Vec<String>,
        edges: Vec<Edge>,
        fixed_clock: bool,
    ) -> Self {
        link(&mut nodes);
        let mut by_name: Vec<Index> = (1..nodes[0].end).collect();
        by_name.sort_unstable_by_key(|&state| &names[usize::from(state)]);
        Self {
            uses: Uses::of(&nodes, &edges),
            nodes: nodes.into(),
            names: names.into_iter().map(Cow::Owned).collect(),
            by_name: by_name.into(),
            edges: edges.into(),
            fixed_clock,
        }
    }

    /// The most states that can be active at once.
    #[must_use]
    pub const fn slots(&self) -> usize {
        self.uses.slots
    }

    /// How many parents remember their last child.
    #[must_use]
    pub const fn memories(&self) -> usize {
        self.uses.memories
    }
}
