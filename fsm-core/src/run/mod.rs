//! The record of a run: what is active, for how long, and what waits. Nothing here calls a hook.

pub(crate) mod agenda;
pub(crate) mod backlog;
pub(crate) mod request;
mod route;
mod table;
mod timers;

use alloc::boxed::Box;
use core::iter::successors;
use core::time::Duration;

use self::agenda::Agenda;
pub use self::table::Table;
pub use self::timers::Deadline;
use crate::chart::Chart;
use crate::chart::node::{Index, NONE, ROOT, Slot};
use crate::key::FsmKey;

/// The active state in one slot.
// Packed, so that the tail padding can hold `Run::global` and a flat manager stays at 24 bytes.
#[derive(Clone, Copy, Debug, Default)]
#[repr(Rust, packed(2))]
pub struct Visit {
    pub(crate) nanos: u64,
    pub(crate) state: Index,
    /// The last leaf of its layer that was current outside it.
    pub(crate) previous: Index,
    /// Entered since the pass or the delivery under way began, which therefore skips it.
    pub(crate) is_new: bool,
}

/// Whether the global state is enabled, even if the machine has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Global {
    Off,
    On,
    /// On, in the sense of [`Visit::is_new`].
    New,
}

#[derive(Clone)]
pub(crate) struct Run<E: FsmKey> {
    pub(crate) chart: Chart<E>,
    pub(crate) visits: E::__Visits,
    /// The last child entered, for each parent that history can ask about.
    pub(crate) memory: E::__Memory,
    pub(crate) deadline: E::__Deadline,
    pub(crate) global: Global,
    /// Allocated on first use, and then kept.
    pub(crate) agenda: Option<Box<Agenda>>,
}

/// Whole nanoseconds, saturating.
#[inline(always)]
#[allow(clippy::cast_possible_truncation, reason = "it is clamped; `try_from` would branch")]
pub(crate) fn nanos(time: Duration) -> u64 {
    time.as_nanos().min(u64::MAX.into()) as u64
}

impl<E: FsmKey> Run<E> {
    pub(crate) fn new(chart: Chart<E>) -> Self {
        Self {
            visits: Table::with_len(chart.uses().slots),
            memory: Table::with_len(chart.uses().memories),
            deadline: Table::with_len(0),
            global: Global::Off,
            agenda: None,
            chart,
        }
    }

    /// Forgets a run whose visits have all ended.
    pub(crate) fn reset(&mut self) {
        self.visits.as_mut().fill(Visit::default());
        self.memory.as_mut().fill(NONE);
    }

    #[inline(always)]
    pub(crate) fn is_running(&self) -> bool {
        self.state_in(0) != NONE
    }

    #[inline(always)]
    pub(crate) fn state_in(&self, slot: Slot) -> Index {
        self.visits.as_ref().get(usize::from(slot)).map_or(NONE, |visit| visit.state)
    }

    /// The visit in the slot of `state`, which is its own if it is active.
    #[inline(always)]
    pub(crate) fn visit(&self, state: Index) -> Visit {
        self.visits.as_ref()[usize::from(self.chart.node(state).slot)]
    }

    #[inline(always)]
    pub(crate) fn visit_mut(&mut self, state: Index) -> &mut Visit {
        &mut self.visits.as_mut()[usize::from(self.chart.node(state).slot)]
    }

    #[inline(always)]
    pub(crate) fn is_active(&self, state: Index) -> bool {
        self.visit(state).state == state
    }

    /// The index of `key`, if it is active.
    #[inline(always)]
    pub(crate) fn active_index(&self, key: E) -> Option<Index> {
        self.chart.index(key).filter(|&state| self.is_active(state))
    }

    /// The next active state in chart order; after a parent, its first active child.
    #[inline(always)]
    pub(crate) fn after(&self, state: Index) -> Index {
        self.state_in(self.chart.node(state).next_slot)
    }

    /// The active state before `state` in chart order.
    #[inline(always)]
    pub(crate) fn before(&self, state: Index) -> Index {
        let node = self.chart.node(state);
        if self.chart.uses().layers && node.elder_layer != NONE {
            self.last_leaf(node.elder_layer)
        } else {
            node.parent
        }
    }

    /// The next slot that may hold an active state, whatever became of the one in `slot`.
    #[inline(always)]
    pub(crate) fn slot_after(&self, slot: Slot) -> Slot {
        let state = self.state_in(slot);
        if self.chart.uses().layers && state != NONE {
            self.chart.node(state).next_slot
        } else {
            slot + 1
        }
    }

    #[inline]
    pub(crate) fn active(&self) -> impl Iterator<Item = Index> {
        let real = |state: Index| (state != NONE).then_some(state);
        successors(real(self.state_in(0)), move |&state| real(self.after(state)))
    }

    #[inline(always)]
    pub(crate) fn first_leaf(&self, mut state: Index) -> Index {
        while !self.chart.node(state).is_leaf() {
            state = self.after(state);
        }
        state
    }

    #[inline(always)]
    pub(crate) fn last_leaf(&self, mut state: Index) -> Index {
        loop {
            let node = self.chart.node(state);
            if node.is_leaf() {
                return state;
            }
            let parallel = self.chart.is_parallel_node(&node);
            state = if parallel { node.last_child } else { self.after(state) };
        }
    }

    /// The current state as the hook of `owner` sees it; the root also stands for the outside.
    #[inline(always)]
    pub(crate) fn current(&self, owner: Index) -> Index {
        match if owner == ROOT { self.state_in(0) } else { owner } {
            NONE => NONE,
            state => self.first_leaf(state),
        }
    }

    /// The previous state as the hook of `owner` sees it.
    #[inline]
    pub(crate) fn previous(&self, owner: Index) -> Index {
        let mut state = self.own_or_current(owner);
        if state != NONE && self.chart.is_layer(state) {
            // The innermost state of a layer keeps the layer's previous state.
            while self.chart.node(state).initial != NONE {
                state = self.after(state);
            }
        }
        if state == NONE { NONE } else { self.visit(state).previous }
    }

    #[inline]
    pub(crate) fn time(&self, owner: Index) -> Duration {
        match self.own_or_current(owner) {
            NONE => Duration::ZERO,
            state => Duration::from_nanos(self.visit(state).nanos),
        }
    }

    #[inline(always)]
    fn own_or_current(&self, owner: Index) -> Index {
        if owner == ROOT { self.current(ROOT) } else { owner }
    }

    #[inline]
    pub(crate) fn current_in(&self, key: E) -> Option<E> {
        self.chart.key(self.first_leaf(self.active_index(key)?))
    }

    /// Adds `dt` to every active visit.
    #[inline(always)]
    pub(crate) fn advance(&mut self, dt: u64) {
        #[cold]
        #[inline(never)]
        fn saturate(visit: &mut Visit) {
            visit.nanos = u64::MAX;
        }

        // A branch that is never taken is half the instructions of `saturating_add`.
        self.each_visit(|visit| {
            let (sum, overflowed) = visit.nanos.overflowing_add(dt);
            visit.nanos = sum;
            if overflowed {
                saturate(visit);
            }
        });
    }

    /// Begins a pass or a delivery. With one slot there is no later state to skip.
    #[inline(always)]
    pub(crate) fn mark_all_old(&mut self) {
        if self.visits.as_ref().len() > 1 {
            self.each_visit(|visit| visit.is_new = false);
        }
    }

    #[inline(always)]
    pub(crate) fn is_due_a_turn(&self, visit: Visit) -> bool {
        visit.state != NONE && !(visit.is_new && self.visits.as_ref().len() > 1)
    }

    /// Calls `change` on each active visit, and perhaps on vacant slots.
    #[inline(always)]
    fn each_visit(&mut self, change: impl Fn(&mut Visit)) {
        // Sweeping a few slots is cheaper than finding out which are in use.
        const FEW: usize = 4;
        let visits = self.visits.as_mut();
        if let [only] = visits {
            return change(only);
        } else if visits.len() <= FEW {
            return visits.iter_mut().for_each(change);
        }
        let mut slot = 0;
        while let Some(visit) = visits.get_mut(usize::from(slot)) {
            change(visit);
            if visit.state == NONE {
                break;
            }
            slot = self.chart.node(visit.state).next_slot;
        }
    }
}
