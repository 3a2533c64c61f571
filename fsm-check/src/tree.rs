//! From parent links to a tree in chart order.

use std::iter::successors;

use crate::{Declared, StateId};

/// The most levels of nesting. `fsm-brain` asserts that the engine has the same limit.
pub const MAX_DEPTH: usize = 100;

/// How states nest. It answers for every state even if the parents are at fault, so that a front end
/// can go on to find other mistakes.
#[derive(Debug)]
pub struct Tree {
    /// As declared, like `places`.
    declared: Vec<Declared>,
    places: Vec<Place>,
    /// Holds each state once. It is the inverse of `Place::position`.
    order: Vec<StateId>,
    parent_faults: Vec<ParentFault>,
}

#[derive(Clone, Debug, Default)]
struct Place {
    children: Vec<StateId>,
    /// `None` if its parents never lead to the root.
    depth: Option<usize>,
    position: usize,
}

/// A mistake in the parent links. It holds even if a link that could not be read was left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParentFault {
    /// A state lies one level beyond [`MAX_DEPTH`].
    TooDeep {
        /// It stands for its later siblings and all that is below them.
        state: StateId,
    },
    /// Some states are inside themselves.
    Cycle {
        /// The one declared first, then its parent, and so on around.
        states: Vec<StateId>,
    },
}

impl Tree {
    /// Nests `declared`, which is the root and then every state.
    ///
    /// # Panics
    ///
    /// If there is no root, or a parent is not among them.
    #[must_use]
    pub fn new(declared: Vec<Declared>) -> Self {
        let places = vec![Place::default(); declared.len()];
        let mut tree = Self { declared, places, order: Vec::new(), parent_faults: Vec::new() };
        for state in tree.states() {
            if let Some(parent) = tree.parent(state) {
                tree.places[parent.index()].children.push(state);
            }
        }
        tree.descend_from_root();
        tree.find_cycles();
        tree
    }

    /// Each branch that is too deep, in chart order, and then each cycle.
    #[must_use]
    pub fn parent_faults(&self) -> &[ParentFault] {
        &self.parent_faults
    }

    /// Whether any of the parent faults is a cycle.
    #[must_use]
    pub fn has_cycle(&self) -> bool {
        self.parent_faults.iter().any(|fault| matches!(fault, ParentFault::Cycle { .. }))
    }

    /// The root and the states in chart order, and then any that are in or below a cycle.
    #[must_use]
    pub fn order(&self) -> &[StateId] {
        &self.order
    }

    /// Where `state` is in [`order`](Self::order).
    #[must_use]
    pub fn position(&self, state: StateId) -> usize {
        self.places[state.index()].position
    }

    /// `None` for the root alone.
    #[must_use]
    pub fn parent(&self, state: StateId) -> Option<StateId> {
        (state != StateId::ROOT).then(|| self.declared(state).parent.unwrap_or(StateId::ROOT))
    }

    /// The states directly inside `state`, as declared.
    #[must_use]
    pub fn children(&self, state: StateId) -> &[StateId] {
        &self.places[state.index()].children
    }

    /// How many levels `state` is below the root; `None` in or below a cycle.
    #[must_use]
    pub fn depth(&self, state: StateId) -> Option<usize> {
        self.places[state.index()].depth
    }

    /// The child entered by default: the one given, or else the first. `None` for a leaf or a
    /// parallel state.
    #[must_use]
    pub fn initial(&self, state: StateId) -> Option<StateId> {
        let Declared { initial, parallel, .. } = self.declared(state);
        let given = initial.first().filter(|&&child| self.parent(child) == Some(state));
        given.or(self.children(state).first()).copied().filter(|_| !parallel)
    }

    pub(crate) fn declared(&self, state: StateId) -> &Declared {
        &self.declared[state.index()]
    }

    /// The root and the states, as declared.
    pub(crate) fn states(&self) -> impl Iterator<Item = StateId> + use<> {
        (0..self.declared.len()).map(StateId::new)
    }

    fn descend_from_root(&mut self) {
        let mut stack = vec![(StateId::ROOT, 0)];
        while let Some((state, depth)) = stack.pop() {
            self.append(state, Some(depth));
            stack.extend(self.children(state).iter().rev().map(|&child| (child, depth + 1)));
            if let (MAX_DEPTH, Some(&child)) = (depth, self.children(state).first()) {
                self.parent_faults.push(ParentFault::TooDeep { state: child });
            }
        }
    }

    /// Climbs from each state that the descent missed. A climb ends where any has been before, and
    /// one that meets itself has found a new cycle.
    fn find_cycles(&mut self) {
        let mut climbed_from = vec![None; self.declared.len()];
        for start in self.states() {
            if self.depth(start).is_some() {
                continue;
            }
            self.append(start, None);
            for state in successors(Some(start), |&it| self.parent(it)) {
                let Some(earlier) = climbed_from[state.index()] else {
                    climbed_from[state.index()] = Some(start);
                    continue;
                };
                if earlier == start {
                    let states = self.cycle_through(state);
                    self.parent_faults.push(ParentFault::Cycle { states });
                }
                break;
            }
        }
    }

    fn cycle_through(&self, member: StateId) -> Vec<StateId> {
        let around =
            |start| successors(Some(start), move |&it| self.parent(it).filter(|&up| up != start));
        around(around(member).fold(member, StateId::min)).collect()
    }

    fn append(&mut self, state: StateId, depth: Option<usize>) {
        let place = &mut self.places[state.index()];
        (place.depth, place.position) = (depth, self.order.len());
        self.order.push(state);
    }
}
