//! The record of a run: what is active, for how long, and what waits. Nothing here calls a hook.

mod active;
mod cooldowns;
mod due;
mod endings;
pub(crate) mod fields;
mod hop;
mod inline_timers;
mod inner;
mod invariants;
pub(crate) mod paused;
mod queued;
pub(crate) mod request;
mod route;
mod schedule;
mod stack;
mod timers;
pub(crate) mod visit;
pub(crate) mod waiting;
pub(crate) mod walk;

use alloc::boxed::Box;

pub(crate) use self::cooldowns::Hindrance;
pub(crate) use self::due::DueTimers;
use self::fields::Values;
pub(crate) use self::inline_timers::LoneTimer;
pub(crate) use self::route::{Course, Route, Toward};
use self::schedule::Schedule;
pub(crate) use self::timers::{RunningTimer, to_come};
use self::visit::{FirstTurn, Visit};
use crate::base::id::{Owner, Slot, StateId, VisitId};
use crate::base::table::Table;
use crate::base::tuning::{FEW_SLOTS, apart, inlined, out_of_line};
use crate::chart::Chart;
use crate::chart::key::FsmEnum;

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
pub(crate) struct Run<E: FsmEnum> {
    pub(crate) chart: Chart<E>,
    /// By slot. They hold a valid configuration whenever a hook runs, or are all vacant.
    pub(crate) visits: E::__Visits,
    /// The last child entered, for each parent that history can ask about.
    pub(crate) history: E::__History,
    inline_timers: E::__InlineTimers,
    pub(crate) values: Values<E::__Value>,
    pub(crate) global: Global,
    pub(crate) usage: Usage,
    /// Allocated on first use, and then kept.
    pub(crate) schedule: Option<Box<Schedule>>,
    /// Blank between hooks.
    pub(crate) lent: E::__Lent,
}

impl<E: FsmEnum> Run<E> {
    #[inline]
    pub(crate) fn new(chart: Chart<E>) -> Self {
        Self {
            visits: Table::with_len(chart.uses().slots),
            history: Table::with_len(chart.uses().history_cells),
            inline_timers: Table::with_len(chart.uses().inline_timers),
            values: Values::new(),
            global: Global::Off,
            usage: Usage::Unused,
            schedule: None,
            lent: Default::default(),
            chart,
        }
    }

    /// From now on, being stopped is no mistake.
    #[inline]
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
        self.inline_timers.as_mut().fill_with(Default::default);
        self.values.clear();
        self.global = Global::Off;
        if let Some(schedule) = &mut self.schedule {
            schedule.clear();
        }
    }
}

#[inlined]
impl<E: FsmEnum> Run<E> {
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
        self.each_slot(|run, slot| {
            let visit = &mut run.visits.as_mut()[slot];
            let overflowed;
            (visit.nanos, overflowed) = visit.nanos.overflowing_add(dt);
            // A branch that is never taken is half the instructions of `saturating_add`.
            if overflowed {
                out_of_line(run, move |run| run.saturate(slot));
            }
        });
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

    /// Says whether the visits that have just begun at and below `top` are owed a turn.
    pub(crate) fn mark_begun(&mut self, top: Owner, first_turn: FirstTurn) {
        self.change_within(top, |run, state| {
            if run.visit(state).first_turn == FirstTurn::Unknown {
                run.visit_mut(state).first_turn = first_turn;
            }
        });
    }

    /// The state in `slot`, if it has been active since the pass or the delivery began.
    pub(crate) fn old_state_in(&self, slot: Slot) -> Option<StateId> {
        let visit = *self.visits.as_ref().get(slot.index())?;
        visit.state.filter(|_| !visit.is_new || self.has_one_slot())
    }

    /// The first such state in `slot` or a later one.
    pub(crate) fn first_old_from(&self, mut slot: Slot) -> Option<StateId> {
        while slot.index() < self.visits.as_ref().len() {
            if let Some(state) = self.old_state_in(slot) {
                return Some(state);
            }
            slot = self.slot_after(slot);
        }
        None
    }

    fn each_visit(&mut self, change: impl Fn(&mut Visit)) {
        self.each_slot(|run, slot| change(&mut run.visits.as_mut()[slot]));
    }

    /// Calls `change` with the index of each slot that is in use, and perhaps with others.
    fn each_slot(&mut self, change: impl Fn(&mut Self, usize)) {
        let count = self.visits.as_ref().len();
        if count == 1 {
            return change(self, 0);
        } else if count <= FEW_SLOTS {
            for slot in 0..count {
                change(self, slot);
            }
            return;
        }
        let mut slot = Slot::FIRST;
        while let Some(state) = self.state_in(slot) {
            change(self, slot.index());
            slot = self.chart.node(state).next_slot;
        }
    }

    /// Takes all but the chart from a run of the same chart, in the space that it has. Its key may be another.
    pub(crate) fn copy_from<K: FsmEnum<__Value = E::__Value>>(&mut self, source: &Run<K>) {
        self.copy_without_values(source);
        self.values.clone_from(&source.values);
    }
    pub(crate) fn copy_without_values<K: FsmEnum>(&mut self, source: &Run<K>) {
        let Run {
            chart: _,
            values: _,
            lent: _,
            visits,
            history,
            inline_timers,
            global,
            usage,
            schedule,
        } = source;
        self.visits.overwrite(visits.as_ref());
        self.history.overwrite(history.as_ref());
        self.inline_timers.overwrite(inline_timers.as_ref());
        (self.global, self.usage) = (*global, *usage);
        if self.schedule.is_some() || schedule.is_some() {
            let (own, slots) = (&mut self.schedule, visits.as_ref().len());
            // A flat enum seldom has one, and the rest of its copy is a few moves.
            if E::__FLAT {
                apart(|| Schedule::overwrite(own, schedule.as_deref(), slots));
            } else {
                Schedule::overwrite(own, schedule.as_deref(), slots);
            }
        }
    }
}

impl<E: FsmEnum> Clone for Run<E> {
    fn clone(&self) -> Self {
        Self {
            chart: self.chart.clone(),
            visits: self.visits.clone(),
            history: self.history.clone(),
            inline_timers: self.inline_timers.clone(),
            values: self.values.clone(),
            schedule: self.schedule.clone(),
            lent: Default::default(),
            ..*self
        }
    }

    #[inline(always)]
    fn clone_from(&mut self, source: &Self) {
        self.chart.handle.clone_from(&source.chart.handle);
        self.copy_from(source);
    }
}
