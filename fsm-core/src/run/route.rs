//! What a transition exits and enters, and the switch between the two.

use super::Run;
use crate::base::id::{Owner, StateId};
use crate::base::tuning::inlined;
use crate::chart::Chart;
use crate::chart::data::{History, Node};
use crate::chart::key::FsmEnum;
use crate::run::visit::FirstTurn;
use crate::run::walk::{Anywhere, Walk};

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

/// What the new visits of one switch share.
#[derive(Clone, Copy)]
struct Arrival {
    /// The leaf that was current.
    from: Option<StateId>,
    head_start: u64,
    /// No exited state lies in a slot beyond these.
    used_slots: usize,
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

#[inlined(in_release)]
impl<E: FsmEnum> Run<E> {
    /// The route of a transition to `target`. A stopped machine has none.
    pub(crate) fn route(&self, target: StateId) -> Option<Route> {
        let entered = self.chart.climb(target, |parent| self.is_active(parent));
        Some(Route { exited: self.visit(entered).state?, entered })
    }

    /// The first unregistered leaf among those that `route` would enter on its way to `target`.
    #[inline(always)]
    pub(crate) fn missing_leaf(
        &self,
        route: Route,
        target: StateId,
        course: impl Course,
    ) -> Option<StateId> {
        let chart = &self.chart;
        if E::__FLAT
            || (chart.node(target).is_leaf()
                && chart.layer_of(target) == chart.layer_of(route.entered))
        {
            return if course.is_registered(target) { None } else { Some(target) };
        }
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
    #[inline]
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

#[inlined(in_release)]
impl<E: FsmEnum> Run<E> {
    /// Replaces the exited states with the entered ones, in one step. `last` is the last of the former, and the latter
    /// begin with a time of `head_start`.
    #[inline(always)]
    pub(crate) fn switch<W: Walk>(
        &mut self,
        Route { exited, entered }: Route,
        last: StateId,
        head_start: u64,
        course: impl Course,
    ) {
        if W::IS_FLAT {
            let visit = &mut self.visits.as_mut()[0];
            if exited != entered {
                visit.previous = Some(exited);
            }
            (visit.state, visit.nanos) = (Some(entered), head_start);
            return;
        }
        let from = match (W::IS_QUICK, self.chart.is_layer(exited)) {
            (true, _) => Some(last),
            (false, is_layer) => (!is_layer).then(|| self.first_leaf(exited)),
        };
        let used_slots = self.chart.node(last).slot.index() + 1;
        self.activate::<W>(Entry::top(entered), Arrival { from, head_start, used_slots }, course);
    }

    /// The switch of a start.
    pub(crate) fn switch_on(&mut self, course: impl Course) {
        debug_assert!(!self.is_running());
        self.note_use();
        let arrival = Arrival { from: None, head_start: 0, used_slots: 0 };
        if self.chart.is_parallel_node(self.chart.node_of(Owner::Root)) {
            self.activate_layers(Owner::Root, false, arrival, course);
        } else if let Some(top) = self.choose(Owner::Root, false, course) {
            self.activate::<Anywhere>(top, arrival, course);
        }
    }

    /// Begins the visits of `entry` and its descendants.
    fn activate<W: Walk>(&mut self, mut entry: Entry, arrival: Arrival, course: impl Course) {
        // As in `climb`, the loop has a length that the compiler knows.
        for _ in 0..self.chart.uses().depth {
            let (state, node) = (entry.state, self.chart.node(entry.state));
            self.begin_visit(state, arrival);
            self.give_default(state, entry.keeps_fields);
            if node.initial.is_none() {
                self.vacate_past(state, arrival.used_slots);
                if !W::IS_QUICK && self.chart.is_parallel_node(&node) {
                    self.activate_layers(state.owner(), entry.deep, arrival, course);
                }
                return;
            }
            let Some(child) = self.choose(state.owner(), entry.deep, course) else { return };
            entry = child;
        }
    }

    fn begin_visit(&mut self, state: StateId, Arrival { from, head_start, .. }: Arrival) {
        let is_re_entered = from.is_some_and(|from| self.chart.contains(state, from));
        let visit = self.visit_mut(state);
        if !is_re_entered {
            visit.previous = from;
        }
        (visit.state, visit.nanos, visit.first_turn) =
            (Some(state), head_start, FirstTurn::Unknown);
        if !E::__FLAT {
            visit.is_new = true;
        }
        self.remember(state);
    }

    /// Vacates the slots of its layer that lie beyond `state` and its descendants.
    fn vacate_past(&mut self, state: StateId, used_slots: usize) {
        if E::__FLAT {
            return;
        }
        // The layer's own end tells the compiler that mostly there are none.
        let (node, layer) =
            (self.chart.node(state), self.chart.node_of(self.chart.layer_of(state)));
        let room = layer.next_slot.index() + usize::from(layer.slots_below);
        let room = if layer.is_leaf() { 0 } else { room };
        for slot in node.slot.index() + 1 + usize::from(node.slots_below)..room.min(used_slots) {
            self.visits.as_mut()[slot].state = None;
        }
    }
}

impl<E: FsmEnum> Run<E> {
    /// The first unregistered leaf among those that a start would enter.
    #[inline(always)]
    pub(crate) fn missing_at_start(&self, course: impl Course) -> Option<StateId> {
        let is_parallel = self.chart.is_parallel_node(self.chart.node_of(Owner::Root));
        match self.choices(Owner::Root, false, course).filter(|_| !is_parallel) {
            Some((top, None)) => self.missing_at(top, course),
            _ => self.missing_below(Owner::Root, false, course),
        }
    }

    /// Activates the layers of `parent`, which have no previous state.
    fn activate_layers(
        &mut self,
        parent: Owner,
        deep: bool,
        arrival: Arrival,
        course: impl Course,
    ) {
        let (node, arrival) = (*self.chart.node_of(parent), Arrival { from: None, ..arrival });
        let (mut state, deep) = (parent.following(), is_deep(deep, &node));
        while state < node.end {
            let keeps_fields = deep || state.is(course.child_of(parent, &self.chart));
            self.activate::<Anywhere>(Entry { state, deep, keeps_fields }, arrival, course);
            state = self.chart.node(state).end;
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
