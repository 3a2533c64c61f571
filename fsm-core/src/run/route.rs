//! What a transition exits and enters, and the switch between the two.

use super::Run;
use crate::base::id::{Owner, StateId};
use crate::base::tuning::inlined;
use crate::chart::Chart;
use crate::chart::data::{History, Node};
use crate::chart::key::FsmEnum;
use crate::run::visit::FirstTurn;

/// The outermost states that a transition exits and enters. They share a slot.
#[derive(Clone, Copy)]
pub(crate) struct Route {
    pub(crate) exited: StateId,
    pub(crate) entered: StateId,
}

/// Where a switch is heading. Wherever it leaves the choice open, history or the initial child
/// decides.
pub(crate) trait Course: Copy {
    /// The child that `parent` has to enter, if any.
    fn child_of<E: FsmEnum>(self, parent: Owner, chart: &Chart<E>) -> Option<StateId>;

    /// Whether a leaf has a state, since the run cannot see the state set.
    fn is_registered(self, leaf: StateId) -> bool;
}

/// The course of a transition. The root, as a target, leaves every choice open.
#[derive(Clone, Copy)]
pub(crate) struct Toward<F> {
    pub(crate) target: Owner,
    pub(crate) is_registered: F,
}

/// A state on the way in.
#[derive(Clone, Copy)]
struct Entry {
    state: StateId,
    /// It lies on the path that a deep history above it remembers.
    deep: bool,
    /// It is the target, lies on the way there, or is remembered. Any other takes its `default`.
    keeps_fields: bool,
}

#[inlined]
impl Entry {
    /// The outermost state of a route.
    fn top(state: StateId) -> Self {
        Self { state, deep: false, keeps_fields: true }
    }
}

#[inlined]
impl<F: Fn(StateId) -> bool + Copy> Course for Toward<F> {
    fn child_of<E: FsmEnum>(self, parent: Owner, chart: &Chart<E>) -> Option<StateId> {
        let target = self.target.state()?;
        let is_below = parent.number() < target.number() && target < chart.node_of(parent).end;
        if is_below { Some(chart.child_toward(parent, target)) } else { None }
    }

    fn is_registered(self, leaf: StateId) -> bool {
        (self.is_registered)(leaf)
    }
}

#[inlined]
impl<E: FsmEnum> Run<E> {
    /// The route of a transition to `target`. A stopped machine has none.
    pub(crate) fn route(&self, target: StateId) -> Option<Route> {
        let mut entered = target;
        while let Owner::State(parent) = self.chart.node(entered).parent
            && !self.is_active(parent)
        {
            entered = parent;
        }
        Some(Route { exited: self.visit(entered).state?, entered })
    }

    /// The first unregistered leaf among those that `route` would enter.
    pub(crate) fn missing_leaf(&self, route: Route, course: impl Course) -> Option<StateId> {
        self.missing_at(Entry::top(route.entered), course)
    }

    /// Records `state` as its parent's last child. Doing so on entry rather than on exit means that
    /// a parent that is re-entered is already remembered when its route is checked. After a final
    /// state, the parent starts afresh.
    pub(crate) fn remember(&mut self, state: StateId) {
        if !self.history.as_ref().is_empty()
            && let Some(cell) = self.chart.node_of(self.chart.node(state).parent).history_cell
        {
            self.history.as_mut()[cell.index()] = self.chart.resumable(state);
        }
    }

    pub(crate) fn remembered(&self, parent: &Node) -> Option<StateId> {
        *self.history.as_ref().get(parent.history_cell?.index())?
    }

    /// The child that `parent` enters. A remembered one that would enter an unregistered leaf is
    /// passed over.
    fn choose(&self, parent: Owner, deep: bool, course: impl Course) -> Option<Entry> {
        match self.choices(parent, deep, course)? {
            (child, Some(other)) if self.missing_at(child, course).is_some() => Some(other),
            (child, _) => Some(child),
        }
    }

    /// The child that `parent` would enter, and the initial one if history chose another.
    fn choices(
        &self,
        parent: Owner,
        deep: bool,
        course: impl Course,
    ) -> Option<(Entry, Option<Entry>)> {
        let node = self.chart.node_of(parent);
        let deep = is_deep(deep, node);
        let remembered = if deep || node.history.is_some() { self.remembered(node) } else { None };
        let entry = |state: StateId| Entry {
            state,
            deep: deep && state.is(remembered),
            keeps_fields: state.is(remembered),
        };
        Some(match (course.child_of(parent, &self.chart), remembered) {
            (Some(child), _) => (Entry { keeps_fields: true, ..entry(child) }, None),
            (None, Some(child)) if !child.is(node.initial) => {
                (entry(child), node.initial.map(entry))
            }
            (None, _) => (entry(node.initial?), None),
        })
    }

    fn missing_at(&self, Entry { state, deep, .. }: Entry, course: impl Course) -> Option<StateId> {
        if self.chart.node(state).is_leaf() {
            (!course.is_registered(state)).then_some(state)
        } else {
            self.missing_below(state.owner(), deep, course)
        }
    }
}

#[inlined]
impl<E: FsmEnum> Run<E> {
    /// Replaces the exited states with the entered ones, in one step.
    pub(crate) fn switch(&mut self, Route { exited, entered }: Route, course: impl Course) {
        // The slot of `exited` is about to be reused; those below it may not be.
        let (mut first_leaf, mut below) = (exited, self.next_within(exited.owner(), exited));
        while let Some(state) = below {
            if !self.chart.uses().layers || !self.chart.node(first_leaf).is_leaf() {
                first_leaf = state;
            }
            self.visit_mut(state).state = None;
            below = self.next_within(exited.owner(), state);
        }
        let from = (!self.chart.is_layer(exited)).then_some(first_leaf);
        self.activate(Entry::top(entered), from, course);
    }

    /// `from` is the leaf that was current.
    pub(super) fn begin_visit(&mut self, state: StateId, from: Option<StateId>) {
        let is_re_entered = from.is_some_and(|from| self.chart.contains(state, from));
        let visit = self.visit_mut(state);
        if !is_re_entered {
            visit.previous = from;
        }
        (visit.state, visit.nanos, visit.first_turn) = (Some(state), 0, FirstTurn::Unknown);
        if !E::__FLAT {
            visit.is_new = true;
        }
        self.remember(state);
    }

    /// Begins the visits of `entry` and its descendants.
    fn activate(&mut self, mut entry: Entry, from: Option<StateId>, course: impl Course) {
        loop {
            let Entry { state, deep, keeps_fields } = entry;
            self.begin_visit(state, from);
            self.give_default(state, keeps_fields);

            let node = self.chart.node(state);
            if node.is_leaf() {
                return;
            } else if self.chart.is_parallel_node(&node) {
                return self.activate_below(state.owner(), deep, course);
            }
            let Some(child) = self.choose(state.owner(), deep, course) else { return };
            entry = child;
        }
    }
}

impl<E: FsmEnum> Run<E> {
    /// The first unregistered leaf among those that a start would enter.
    pub(crate) fn missing_at_start(&self, course: impl Course) -> Option<StateId> {
        self.missing_below(Owner::Root, false, course)
    }

    /// The switch of a start.
    pub(crate) fn switch_on(&mut self, course: impl Course) {
        debug_assert!(!self.is_running());
        self.note_use();
        self.activate_below(Owner::Root, false, course);
    }

    /// Activates new layers, or the top level: states with no previous state.
    fn activate_below(&mut self, parent: Owner, deep: bool, course: impl Course) {
        let node = *self.chart.node_of(parent);
        if node.parallel {
            let (mut state, deep) = (parent.following(), is_deep(deep, &node));
            while state < node.end {
                let keeps_fields = deep || state.is(course.child_of(parent, &self.chart));
                self.activate(Entry { state, deep, keeps_fields }, None, course);
                state = self.chart.node(state).end;
            }
        } else if let Some(child) = self.choose(parent, deep, course) {
            self.activate(child, None, course);
        }
    }

    fn missing_below(&self, parent: Owner, deep: bool, course: impl Course) -> Option<StateId> {
        let node = self.chart.node_of(parent);
        let missing = |entry| self.missing_at(entry, course);
        if node.parallel {
            let deep = is_deep(deep, node);
            return self
                .chart
                .children_of(parent)
                .find_map(|state| missing(Entry { deep, ..Entry::top(state) }));
        }
        let (child, other) = self.choices(parent, deep, course)?;
        missing(child).and_then(|leaf| other.map_or(Some(leaf), missing))
    }
}

/// Whether deep history applies below `node`.
#[inline]
fn is_deep(from_above: bool, node: &Node) -> bool {
    from_above || node.history == Some(History::Deep)
}
