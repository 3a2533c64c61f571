//! Whether `parallel`, `history`, `final` and `initial` fit the tree.

use crate::{Declared, History, StateId, Tree};

/// An option that does not fit its state's place in the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionFault {
    /// A parallel state has no children.
    ParallelLeaf {
        /// The leaf.
        state: StateId,
    },
    /// A state with history has no children.
    HistoryOnLeaf {
        /// The leaf.
        state: StateId,
    },
    /// A parallel state has shallow history, though it enters all its children anyway.
    ShallowHistoryOnParallel {
        /// The parallel state.
        state: StateId,
    },
    /// A layer is final, though it is active for as long as its parent is.
    FinalLayer {
        /// The layer.
        state: StateId,
    },
    /// A parallel state has an initial child.
    InitialOfParallel {
        /// The parallel state.
        state: StateId,
        /// What was given.
        initial: StateId,
    },
    /// What was given as the initial child is no child.
    InitialNotAChild {
        /// The state that it was given for.
        state: StateId,
        /// What was given.
        initial: StateId,
    },
    /// A state has more than one initial child.
    SecondInitial {
        /// Their parent.
        state: StateId,
        /// The one given first.
        first: StateId,
        /// A later one.
        second: StateId,
    },
}

impl Tree {
    /// Every option that does not fit, with the states as declared.
    ///
    /// A wrong parent makes right options look wrong. So there are none while there is a cycle, and
    /// a front end asks only if it has read every state's parent.
    #[must_use]
    pub fn option_faults(&self) -> Vec<OptionFault> {
        let mut faults = Vec::new();
        if !self.has_cycle() {
            for state in self.states() {
                self.check_parallel_and_history(state, &mut faults);
                self.check_initial(state, &mut faults);
                let is_layer = self.parent(state).is_some_and(|it| self.declared(it).parallel);
                if is_layer && self.declared(state).is_final {
                    faults.push(OptionFault::FinalLayer { state });
                }
            }
        }
        faults
    }

    fn check_parallel_and_history(&self, state: StateId, faults: &mut Vec<OptionFault>) {
        let &Declared { parallel, history, .. } = self.declared(state);
        let is_leaf = self.children(state).is_empty();
        if is_leaf && parallel {
            faults.push(OptionFault::ParallelLeaf { state });
        }
        if is_leaf && history.is_some() {
            faults.push(OptionFault::HistoryOnLeaf { state });
        }
        if !is_leaf && parallel && history == Some(History::Shallow) {
            faults.push(OptionFault::ShallowHistoryOnParallel { state });
        }
    }

    fn check_initial(&self, state: StateId, faults: &mut Vec<OptionFault>) {
        let declared = self.declared(state);
        let mut first = None;
        for &initial in &declared.initial {
            if declared.parallel {
                faults.push(OptionFault::InitialOfParallel { state, initial });
            } else if self.parent(initial) != Some(state) {
                faults.push(OptionFault::InitialNotAChild { state, initial });
            } else if let Some(first) = first {
                faults.push(OptionFault::SecondInitial { state, first, second: initial });
            } else {
                first = Some(initial);
            }
        }
    }
}
