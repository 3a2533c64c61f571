//! The record of a run: what is active, for how long, and what waits. Nothing here calls a hook.

mod active;
mod cooldowns;
mod endings;
mod excerpts;
mod hop;
mod inner;
mod invariants;
mod queued;
pub(crate) mod request;
mod route;
mod schedule;
mod stack;
mod timers;
pub(crate) mod waiting;

use alloc::boxed::Box;

pub(crate) use self::cooldowns::Hindrance;
pub(crate) use self::hop::Hop;
pub(crate) use self::route::{Course, Route, Toward};
use self::schedule::Schedule;
pub(crate) use self::timers::RunningTimer;
use crate::chart::Chart;
use crate::id::{Owner, Slot, StateId, VisitId};
use crate::key::FsmKey;
use crate::table::Table;
use crate::tuning::{FEW_SLOTS, add_saturating, inlined};
use crate::visit::{FirstTurn, Visit};

/// Whether the global state is enabled, even if the machine has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Global {
    Off,
    On,
    /// On, in the sense of [`Visit::is_new`].
    New,
}

/// Two facts in one byte, which keeps a flat manager at 24.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Usage {
    /// It has never been started, stopped or restored.
    Unused,
    Used,
    /// It has been restored, and the observer has yet to hear of it.
    RestoredUntold,
}

/// `invariants` checks what holds between these fields.
pub(crate) struct Run<E: FsmKey> {
    pub(crate) chart: Chart<E>,
    /// By slot. They hold a valid configuration whenever a hook runs, or are all vacant.
    pub(crate) visits: E::__Visits,
    /// The last child entered, for each parent that history can ask about.
    pub(crate) history: E::__History,
    inline_timer: E::__InlineTimer,
    pub(crate) global: Global,
    pub(crate) usage: Usage,
    /// Allocated on first use, and then kept.
    pub(crate) schedule: Option<Box<Schedule>>,
}

impl<E: FsmKey> Run<E> {
    pub(crate) fn new(chart: Chart<E>) -> Self {
        Self {
            visits: Table::with_len(chart.uses().slots),
            history: Table::with_len(chart.uses().history_cells),
            inline_timer: Table::with_len(0),
            global: Global::Off,
            usage: Usage::Unused,
            schedule: None,
            chart,
        }
    }

    /// From now on, being stopped is no mistake.
    pub(crate) fn note_use(&mut self) {
        if self.usage == Usage::Unused {
            self.usage = Usage::Used;
        }
    }

    /// Says whether the observer had yet to hear of a restore.
    #[inline(always)]
    pub(crate) fn take_untold_restore(&mut self) -> bool {
        let is_untold = matches!(self.usage, Usage::RestoredUntold);
        if is_untold {
            self.usage = Usage::Used;
        }
        is_untold
    }

    /// Forgets the run, and keeps its space.
    #[inline]
    pub(crate) fn reset(&mut self) {
        self.visits.as_mut().fill(Visit::default());
        self.history.as_mut().fill(None);
        self.inline_timer.as_mut().fill_with(Default::default);
        self.global = Global::Off;
        if let Some(schedule) = &mut self.schedule {
            schedule.clear();
        }
    }
}

#[inlined]
impl<E: FsmKey> Run<E> {
    /// The visit in the slot of `state`, which is its own if it is active.
    pub(crate) fn visit(&self, state: StateId) -> Visit {
        self.visits.as_ref()[self.chart.node(state).slot.index()]
    }

    pub(crate) fn visit_mut(&mut self, state: StateId) -> &mut Visit {
        &mut self.visits.as_mut()[self.chart.node(state).slot.index()]
    }

    /// The visit of an owner that is active.
    pub(crate) fn visit_id(&self, owner: Owner) -> VisitId {
        debug_assert!(owner.state().is_none_or(|state| self.is_active(state)));
        match owner {
            Owner::Root => VisitId::GLOBAL,
            Owner::State(state) => VisitId::in_slot(self.chart.node(state).slot),
        }
    }

    /// Adds `dt` to every active visit.
    pub(crate) fn advance_visits(&mut self, dt: u64) {
        self.each_visit(|visit| add_saturating!(visit.nanos, dt));
    }

    /// Gives the visits that have just begun at and below `top` a time to start with.
    pub(crate) fn give_head_start(&mut self, top: StateId, nanos: u64) {
        self.change_within(top.owner(), |run, state| run.visit_mut(state).nanos = nanos);
    }

    /// Calls `change` for each active state at or below `top`, in chart order. It may vacate that state.
    pub(crate) fn change_within(&mut self, top: Owner, mut change: impl FnMut(&mut Self, StateId)) {
        let mut next = self.first_within(top);
        while let Some(state) = next {
            change(self, state);
            next = self.next_within(top, state);
        }
    }

    /// With one slot, a pass or a delivery has no later state to skip.
    pub(crate) fn has_one_slot(&self) -> bool {
        self.visits.as_ref().len() == 1
    }

    /// Begins a pass or a delivery.
    pub(crate) fn mark_all_old(&mut self) {
        if !self.has_one_slot() {
            self.each_visit(|visit| visit.is_new = false);
        }
    }

    /// Comes before the first timer of a call fires.
    pub(crate) fn forget_first_turns(&mut self) {
        self.each_visit(|visit| visit.first_turn = FirstTurn::Had);
    }

    /// Says whether the visits that have just begun are owed a turn.
    pub(crate) fn mark_begun(&mut self, first_turn: FirstTurn) {
        self.each_visit(|visit| {
            if visit.first_turn == FirstTurn::Unknown {
                visit.first_turn = first_turn;
            }
        });
    }

    /// The state in `slot`, if it has been active since the pass or the delivery began.
    pub(crate) fn old_state_in(&self, slot: Slot) -> Option<StateId> {
        let visit = *self.visits.as_ref().get(slot.index())?;
        visit.state.filter(|_| !visit.is_new || self.has_one_slot())
    }

    /// Calls `change` on each active visit, and perhaps on vacant slots.
    fn each_visit(&mut self, change: impl Fn(&mut Visit)) {
        let visits = self.visits.as_mut();
        if let [only] = visits {
            return change(only);
        } else if visits.len() <= FEW_SLOTS {
            return visits.iter_mut().for_each(change);
        }
        let mut slot = Slot::FIRST;
        while let Some(visit) = visits.get_mut(slot.index()) {
            change(visit);
            let Some(state) = visit.state else { break };
            slot = self.chart.node(state).next_slot;
        }
    }
}

impl<E: FsmKey> Clone for Run<E> {
    fn clone(&self) -> Self {
        Self {
            chart: self.chart.clone(),
            visits: self.visits.clone(),
            history: self.history.clone(),
            inline_timer: self.inline_timer.clone(),
            schedule: self.schedule.clone(),
            ..*self
        }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        let Self { chart, visits, history, inline_timer, global, usage, schedule } = source;
        self.chart.handle.clone_from(&chart.handle);
        self.visits.clone_from(visits);
        // Even an empty table would cost a call of `memcpy`.
        if !(self.history.as_ref().is_empty() && history.as_ref().is_empty()) {
            self.history.clone_from(history);
        }
        self.inline_timer.clone_from(inline_timer);
        (self.global, self.usage) = (*global, *usage);
        if self.schedule.is_some() || schedule.is_some() {
            Schedule::overwrite(&mut self.schedule, schedule.as_deref(), self.chart.uses());
        }
    }
}
