//! Walking the active states, and which of them are current and previous.

use core::iter::successors;
use core::time::Duration;

use super::{Global, Run};
use crate::base::id::{Owner, Slot, StateId};
use crate::base::tuning::inlined;
use crate::chart::key::FsmEnum;

#[inlined]
impl<E: FsmEnum> Run<E> {
    pub(crate) fn is_running(&self) -> bool {
        self.first_active().is_some()
    }

    pub(crate) fn state_in(&self, slot: Slot) -> Option<StateId> {
        self.visits.as_ref().get(slot.index())?.state
    }

    pub(crate) fn is_active(&self, state: StateId) -> bool {
        state.is(self.visit(state).state)
    }

    /// Whether `owner` is active; for the root, whether the global state is enabled.
    pub(crate) fn has_visit(&self, owner: Owner) -> bool {
        owner.state().map_or(self.global != Global::Off, |state| self.is_active(state))
    }

    /// The id of `key`, if it is active.
    pub(crate) fn active_id(&self, key: E::Key) -> Option<StateId> {
        self.chart.id(key).filter(|&state| self.is_active(state))
    }

    pub(crate) fn first_active(&self) -> Option<StateId> {
        if let [first, ..] = self.visits.as_ref() { first.state } else { None }
    }

    /// The next active state in chart order; after a parent, its first active child.
    pub(crate) fn active_after(&self, state: StateId) -> Option<StateId> {
        let node = self.chart.node(state);
        match node.last_child {
            _ if !self.chart.ends_layer(state) => self.state_in(node.next_slot),
            // Layers are active together, so no slot need be read.
            Some(_) => Some(state.owner().following()),
            None => node.later_layer,
        }
    }

    /// The same, where the root comes before all.
    pub(crate) fn owner_after(&self, owner: Owner) -> Option<Owner> {
        owner.state().map_or(self.first_active(), |it| self.active_after(it)).map(Owner::State)
    }

    pub(crate) fn active_before(&self, state: StateId) -> Option<StateId> {
        let node = self.chart.node(state);
        match node.elder_layer {
            Some(elder) if self.chart.uses().layers => Some(self.last_leaf(elder)),
            _ => node.parent.state(),
        }
    }

    /// The first active state at or below `top`.
    pub(crate) fn first_within(&self, top: Owner) -> Option<StateId> {
        match top {
            Owner::Root => self.first_active(),
            Owner::State(state) => Some(state),
        }
    }

    /// The last active state at or below `top`.
    pub(crate) fn last_within(&self, top: Owner) -> Option<StateId> {
        let branch = match top {
            Owner::Root if self.chart.node_of(top).parallel => self.chart.node_of(top).last_child,
            _ => self.first_within(top),
        };
        Some(self.last_leaf(branch?))
    }

    /// The next active state in chart order that is still within `top`.
    pub(crate) fn next_within(&self, top: Owner, state: StateId) -> Option<StateId> {
        // Only another layer can lie beyond.
        let is_within = |next| !self.chart.uses().layers || next < self.chart.node_of(top).end;
        self.active_after(state).filter(|&next| is_within(next))
    }

    /// The active state before `state` in chart order that is still within `top`.
    pub(crate) fn prior_within(&self, top: Owner, state: StateId) -> Option<StateId> {
        if state.is(top.state()) { None } else { self.active_before(state) }
    }

    /// The next slot that may hold an active state, whatever became of the one in `slot`.
    pub(crate) fn slot_after(&self, slot: Slot) -> Slot {
        match self.state_in(slot) {
            Some(state) if self.chart.uses().layers => self.chart.node(state).next_slot,
            _ => slot.plus(1),
        }
    }

    pub(crate) fn first_leaf(&self, mut state: StateId) -> StateId {
        // As in `climb`, the loop has a length that the compiler knows.
        let mut levels = self.chart.uses().depth;
        while levels > 1
            && !self.chart.node(state).is_leaf()
            && let Some(child) = self.active_after(state)
        {
            (state, levels) = (child, levels - 1);
        }
        state
    }

    pub(crate) fn last_leaf(&self, mut state: StateId) -> StateId {
        while let node = self.chart.node(state)
            && let Some(last) = node.last_child
            && let Some(child) = if self.chart.is_parallel_node(&node) {
                Some(last)
            } else {
                self.active_after(state)
            }
        {
            state = child;
        }
        state
    }

    /// The current state as the hook of `owner` sees it; the root also stands for the outside.
    pub(crate) fn current(&self, owner: Owner) -> Option<StateId> {
        Some(self.first_leaf(self.first_within(owner)?))
    }

    fn own_or_current(&self, owner: Owner) -> Option<StateId> {
        match owner {
            Owner::Root => self.current(owner),
            Owner::State(state) => Some(state),
        }
    }

    /// The time in state as the hook of `owner` sees it.
    pub(crate) fn time(&self, owner: Owner) -> Duration {
        Duration::from_nanos(self.own_or_current(owner).map_or(0, |state| self.visit(state).nanos))
    }
}

impl<E: FsmEnum> Run<E> {
    /// In chart order.
    #[inline]
    pub(crate) fn active(&self) -> impl Iterator<Item = StateId> {
        successors(self.first_active(), |&state| self.active_after(state))
    }

    /// The active states at and below `top`, in chart order.
    #[inline]
    pub(crate) fn within(&self, top: Owner) -> impl Iterator<Item = StateId> {
        successors(self.first_within(top), move |&state| self.next_within(top, state))
    }

    /// The root, and then the active states: all that can have a visit.
    #[inline]
    pub(crate) fn active_owners(&self) -> impl Iterator<Item = Owner> {
        successors(Some(Owner::Root), |&owner| self.owner_after(owner))
    }

    /// Whether an active state or the root declares `target`.
    #[inline(never)]
    pub(crate) fn is_declared(&self, target: StateId) -> bool {
        self.active_owners().any(|owner| self.chart.declares(owner, target))
    }

    /// The previous state as the hook of `owner` sees it.
    #[inline]
    pub(crate) fn previous(&self, owner: Owner) -> Option<StateId> {
        let mut state = self.own_or_current(owner)?;
        if self.chart.is_layer(state) {
            // The innermost state of a layer keeps the layer's previous state.
            while self.chart.node(state).initial.is_some() {
                state = self.active_after(state)?;
            }
        }
        self.visit(state).previous
    }

    #[inline]
    pub(crate) fn current_in(&self, key: E::Key) -> Option<E> {
        self.value(self.first_leaf(self.active_id(key)?))
    }
}
