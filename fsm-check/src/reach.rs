//! Which states no declared transition leads to.

use std::mem::replace;

use crate::{History, StateId, Tree};

impl Tree {
    /// The outermost states that can never be active, as declared. `targets` gives where the rules
    /// of one state, or of the root, lead; it is asked at most once for each.
    ///
    /// It errs towards reachable: the order of events is ignored, and once a parallel state with
    /// several layers is active, each counts as entered at its initial state.
    pub fn unreachable<T: IntoIterator<Item = StateId>>(
        &self,
        mut targets: impl FnMut(StateId) -> T,
    ) -> Vec<StateId> {
        // Being a target and being active differ: the way to a child skips its parent's initial state.
        let mut entered = vec![false; self.order().len()];
        let mut active = entered.clone();
        let mut pending = vec![StateId::ROOT];
        // Shallow history enters any child that has been active, and that one its initial state.
        let resumes = |state| self.declared(state).history == Some(History::Shallow);
        while let Some(target) = pending.pop() {
            if replace(&mut entered[target.index()], true) {
                continue;
            }
            match self.initial(target) {
                Some(initial) => pending.push(initial),
                None => pending.extend(self.children(target)),
            }
            if resumes(target) {
                pending.extend(self.children(target).iter().filter(|it| active[it.index()]));
            }
            let mut next = Some(target);
            while let Some(state) = next.filter(|it| !active[it.index()]) {
                active[state.index()] = true;
                pending.extend(targets(state));
                // The way into one layer enters the others.
                if self.declared(state).parallel && self.children(state).len() > 1 {
                    pending.extend(self.children(state));
                }
                next = self.parent(state);
                if next.is_some_and(|parent| resumes(parent) && entered[parent.index()]) {
                    pending.push(state);
                }
            }
        }
        let is_active = |state: StateId| active[state.index()];
        self.states()
            .filter(|&it| !is_active(it) && self.parent(it).is_some_and(is_active))
            .collect()
    }
}
