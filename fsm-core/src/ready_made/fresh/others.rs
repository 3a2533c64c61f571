//! What a `Fresh` needs only after a restore, or a push over itself.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::record::StateData;

/// One pointer, allocated on first use.
pub(super) struct Others<T>(Option<Box<Slots<T>>>);

#[derive(Clone)]
struct Slots<T> {
    by_depth: Vec<Slot<T>>,
    /// That of the visit whose value is at hand, and so not in its slot.
    depth: usize,
    /// No hook has yet said whose the value at hand is. It may have come from serde, which saves the latest.
    is_unclaimed: bool,
}

#[derive(Clone)]
pub(super) struct Slot<T> {
    pub(super) state: Option<T>,
    /// What a restore gave to a state that is not built before its next hook.
    pub(super) restored: StateData,
}

impl<T> Others<T> {
    pub(super) fn depth(&self) -> usize {
        self.0.as_ref().map_or(0, |slots| slots.depth)
    }

    pub(super) fn get(&self, depth: usize) -> Option<&Slot<T>> {
        self.0.as_ref()?.by_depth.get(depth)
    }

    pub(super) fn slot(&mut self, depth: usize) -> &mut Slot<T> {
        let by_depth = &mut self.slots().by_depth;
        if by_depth.len() <= depth {
            by_depth
                .resize_with(depth + 1, || Slot { state: None, restored: StateData::default() });
        }
        &mut by_depth[depth]
    }

    /// Empties what a restore gave to one visit, and keeps its space.
    pub(super) fn forget_restored(&mut self, depth: usize) {
        if self.get(depth).is_some() {
            self.slot(depth).restored.clear();
        }
    }

    /// For a hook of the visit at `depth`: makes its value the one at hand.
    pub(super) fn claim(&mut self, at_hand: &mut Option<T>, depth: usize) {
        if depth > 0 || self.0.is_some() {
            self.slots().is_unclaimed = false;
            self.turn_to(at_hand, depth);
        }
    }

    /// The same for a restore. It drops no value, since it may yet be undone.
    pub(super) fn turn_to(&mut self, at_hand: &mut Option<T>, depth: usize) {
        let before = self.depth();
        if depth != before && !self.slots().is_unclaimed {
            self.slot(before).state = at_hand.take();
            *at_hand = self.slot(depth).state.take();
        }
        if let Some(slots) = &mut self.0 {
            slots.depth = depth;
        }
    }

    fn slots(&mut self) -> &mut Slots<T> {
        self.0.get_or_insert_with(|| {
            Box::new(Slots { by_depth: Vec::new(), depth: 0, is_unclaimed: true })
        })
    }
}

impl<T> Default for Others<T> {
    fn default() -> Self {
        Self(None)
    }
}

/// Spare room is not copied, so that a rollback by clones allocates nothing.
impl<T: Clone> Clone for Others<T> {
    fn clone(&self) -> Self {
        let is_used = |slot: &Slot<T>| slot.state.is_some() || !slot.restored.is_empty();
        Self(self.0.as_ref().filter(|it| it.depth > 0 || it.by_depth.iter().any(is_used)).cloned())
    }
}
