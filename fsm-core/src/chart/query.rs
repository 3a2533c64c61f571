//! What the engine asks of a chart, by index.

use alloc::borrow::Cow;
use core::iter::successors;

use super::Chart;
use super::data::{ChartData, Edge, EdgeId, EdgeKind, Uses};
use super::node::{Index, NONE, Node, ROOT};
use crate::key::FsmKey;

impl<E: FsmKey> Chart<E> {
    #[inline(always)]
    pub(crate) fn data(&self) -> &ChartData {
        E::__chart(&self.handle)
    }

    #[inline(always)]
    pub(crate) fn uses(&self) -> &Uses {
        &self.data().uses
    }

    #[inline(always)]
    pub(crate) fn index(&self, key: E) -> Option<Index> {
        E::__index(&self.handle, key)
    }

    #[inline(always)]
    pub(crate) fn key(&self, state: Index) -> Option<E> {
        E::__key(&self.handle, state)
    }

    pub(crate) fn name_at(&self, state: Index) -> &Cow<'static, str> {
        &self.data().names[usize::from(state)]
    }

    pub(crate) fn index_named(&self, name: &str) -> Option<Index> {
        let by_name = &self.data().by_name;
        let found = by_name.binary_search_by_key(&name, |&state| self.name_at(state));
        found.ok().map(|position| by_name[position])
    }

    /// The node of a state, never of the root. For a flat enum it is a constant: this is the one
    /// place that turns every walk of the tree into straight-line code.
    #[inline(always)]
    pub(crate) fn node(&self, state: Index) -> Node {
        if E::__FLAT { Node::flat(state) } else { *self.node_or_root(state) }
    }

    #[inline(always)]
    pub(crate) fn node_or_root(&self, owner: Index) -> &Node {
        &self.data().nodes[usize::from(owner)]
    }

    #[inline(always)]
    pub(crate) fn is_parallel_node(&self, node: &Node) -> bool {
        self.uses().layers && node.parallel
    }

    #[inline(always)]
    pub(crate) fn is_layer(&self, state: Index) -> bool {
        self.uses().layers && self.node(state).layer == state
    }

    /// Whether `inner` is the state `outer`, or below it.
    #[inline(always)]
    pub(crate) fn contains(&self, outer: Index, inner: Index) -> bool {
        if E::__FLAT { outer == inner } else { outer <= inner && inner < self.node(outer).end }
    }

    pub(crate) fn child_indices(&self, parent: Index) -> impl Iterator<Item = Index> {
        let end = self.node_or_root(parent).end;
        let within = move |child: Index| (child < end).then_some(child);
        successors(within(parent + 1), move |&child| within(self.node(child).end))
    }

    /// `state` and its ancestors, innermost first and without the root.
    pub(crate) fn lineage(&self, state: Index) -> impl Iterator<Item = Index> {
        let real = |state: Index| (state != ROOT).then_some(state);
        successors(real(state), move |&state| real(self.node(state).parent))
    }

    /// The child of `parent` on the way to `descendant`.
    #[inline(always)]
    pub(crate) fn child_toward(&self, parent: Index, mut descendant: Index) -> Index {
        while self.node(descendant).parent != parent {
            descendant = self.node(descendant).parent;
        }
        descendant
    }

    /// Whether the two lie in different layers of one parallel state.
    pub(crate) fn in_different_layers(&self, a: Index, b: Index) -> bool {
        let shared = self.lineage(a).find(|&above| self.contains(above, b)).unwrap_or(ROOT);
        a != NONE && b != NONE && shared != a && shared != b && self.node_or_root(shared).parallel
    }

    #[inline(always)]
    pub(crate) fn edge(&self, id: EdgeId) -> &Edge {
        &self.data().edges[id as usize]
    }

    #[inline(always)]
    pub(crate) fn edges(&self, owner: Index) -> core::ops::Range<EdgeId> {
        let node = self.node_or_root(owner);
        node.first_edge..node.first_edge + node.edge_count
    }

    /// The target of the first rule of this kind that `owner` declares.
    pub(crate) fn first_target(&self, owner: Index, kind: EdgeKind) -> Option<Index> {
        self.edges(owner).map(|id| self.edge(id)).find(|edge| edge.kind == kind).map(|edge| edge.to)
    }

    #[inline]
    pub(crate) fn declares(&self, owner: Index, target: Index) -> bool {
        self.edges(owner).any(|id| self.edge(id).to == target)
    }

    /// Where `finish` leads from `state`.
    pub(crate) fn done_target(&self, state: Index) -> Option<Index> {
        self.lineage(state).find_map(|owner| self.first_target(owner, EdgeKind::Done))
    }
}
