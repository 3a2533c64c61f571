//! What a transition exits and enters, and the switch between the two.

use super::{Run, Visit};
use crate::chart::History;
use crate::chart::node::{Index, NONE, Node, ROOT};
use crate::key::FsmKey;

/// Says whether a leaf has a state, since the route cannot see the state set.
pub(crate) trait Registered: Fn(Index) -> bool + Copy {}

impl<F: Fn(Index) -> bool + Copy> Registered for F {}

/// A state on the way in.
#[derive(Clone, Copy)]
struct Entry {
    state: Index,
    /// It lies on the path that a deep history above it remembers.
    deep: bool,
}

impl<E: FsmKey> Run<E> {
    /// The outermost state that a transition to `target` enters, on a running machine.
    #[inline(always)]
    pub(crate) fn outermost_entered(&self, target: Index) -> Index {
        let mut state = target;
        loop {
            let parent = self.chart.node(state).parent;
            if parent == ROOT || self.is_active(parent) {
                return state;
            }
            state = parent;
        }
    }

    /// The outermost state that a transition to `target` exits, on a running machine.
    #[inline(always)]
    pub(crate) fn outermost_exited(&self, target: Index) -> Index {
        self.visit(self.outermost_entered(target)).state
    }

    /// The first leaf that is not `registered` among those that entering `top` would enter.
    #[inline(always)]
    pub(crate) fn missing_leaf(
        &self,
        top: Index,
        target: Index,
        registered: impl Registered,
    ) -> Option<Index> {
        self.missing_at(Entry { state: top, deep: false }, target, registered)
    }

    /// The same for a start. `target` is the root when the choice is all open.
    pub(crate) fn missing_at_start(
        &self,
        target: Index,
        registered: impl Registered,
    ) -> Option<Index> {
        self.missing_below(Entry { state: ROOT, deep: false }, target, registered)
    }

    /// Replaces `exited` and its descendants with `entered` and its own.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn switch(
        &mut self,
        exited: Index,
        entered: Index,
        target: Index,
        registered: impl Registered,
    ) {
        let from = if self.chart.is_layer(exited) { NONE } else { self.first_leaf(exited) };
        // The slot of `exited` is about to be reused; those below it may not be.
        let mut state = self.after(exited);
        while state > exited && self.chart.contains(exited, state) {
            self.visit_mut(state).state = NONE;
            state = self.after(state);
        }
        self.activate(Entry { state: entered, deep: false }, target, from, registered);
    }

    pub(crate) fn switch_on(&mut self, target: Index, registered: impl Registered) {
        self.activate_below(Entry { state: ROOT, deep: false }, target, registered);
    }

    /// Records `state` as its parent's last child. Doing so on entry rather than on exit means that
    /// a parent that is re-entered is already remembered when its route is checked.
    #[inline(always)]
    pub(crate) fn remember(&mut self, state: Index) {
        if !self.memory.as_ref().is_empty() {
            let place = self.chart.node_or_root(self.chart.node(state).parent).memory;
            if let Some(memory) = self.memory.as_mut().get_mut(usize::from(place)) {
                *memory = state;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn remembered(&self, parent: &Node) -> Index {
        self.memory.as_ref().get(usize::from(parent.memory)).copied().unwrap_or(NONE)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn activate(
        &mut self,
        mut entry: Entry,
        target: Index,
        from: Index,
        registered: impl Registered,
    ) {
        loop {
            let state = entry.state;
            let re_entered = self.chart.contains(state, from);
            let visit = self.visit_mut(state);
            let previous = if re_entered { visit.previous } else { from };
            *visit = Visit { nanos: 0, state, previous, is_new: visit.is_new || !E::__FLAT };
            self.remember(state);

            let node = self.chart.node(state);
            if node.is_leaf() {
                return;
            } else if self.chart.is_parallel_node(&node) {
                return self.activate_below(entry, target, registered);
            }
            entry = self.choose(entry, target, registered);
        }
    }

    /// Activates new layers, or the top level: states with no previous state.
    fn activate_below(&mut self, parent: Entry, target: Index, registered: impl Registered) {
        let node = *self.chart.node_or_root(parent.state);
        if node.parallel {
            let mut state = parent.state + 1;
            while state < node.end {
                self.activate(
                    Entry { state, deep: is_deep(parent, &node) },
                    target,
                    NONE,
                    registered,
                );
                state = self.chart.node(state).end;
            }
        } else {
            self.activate(self.choose(parent, target, registered), target, NONE, registered);
        }
    }

    #[inline(always)]
    fn choose(&self, parent: Entry, target: Index, registered: impl Registered) -> Entry {
        match self.choices(parent, target) {
            (child, Some(other)) if self.missing_at(child, target, registered).is_some() => other,
            (child, _) => child,
        }
    }

    /// The child that a parent enters, and the initial one if history chose another.
    #[inline(always)]
    fn choices(&self, parent: Entry, target: Index) -> (Entry, Option<Entry>) {
        let node = self.chart.node_or_root(parent.state);
        let deep = is_deep(parent, node);
        let remembered = if deep || node.history.is_some() { self.remembered(node) } else { NONE };
        let entry = |state| Entry { state, deep: deep && state == remembered };
        if parent.state < target && target < node.end {
            (entry(self.chart.child_toward(parent.state, target)), None)
        } else if remembered == NONE || remembered == node.initial {
            (entry(node.initial), None)
        } else {
            (entry(remembered), Some(entry(node.initial)))
        }
    }

    #[inline(always)]
    fn missing_at(
        &self,
        entry: Entry,
        target: Index,
        registered: impl Registered,
    ) -> Option<Index> {
        if self.chart.node(entry.state).is_leaf() {
            (!registered(entry.state)).then_some(entry.state)
        } else {
            self.missing_below(entry, target, registered)
        }
    }

    fn missing_below(
        &self,
        parent: Entry,
        target: Index,
        registered: impl Registered,
    ) -> Option<Index> {
        let node = self.chart.node_or_root(parent.state);
        let missing = |entry| self.missing_at(entry, target, registered);
        if node.parallel {
            let deep = is_deep(parent, node);
            return self
                .chart
                .child_indices(parent.state)
                .find_map(|state| missing(Entry { state, deep }));
        }
        let (child, other) = self.choices(parent, target);
        missing(child).and_then(|leaf| other.map_or(Some(leaf), missing))
    }
}

#[inline(always)]
fn is_deep(entry: Entry, node: &Node) -> bool {
    entry.deep || node.history == Some(History::Deep)
}
