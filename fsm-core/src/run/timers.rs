//! Timers: a sorted list, and one inline deadline that spares a flat machine the allocation.

use core::time::Duration;

use super::agenda::Agenda;
use super::{Run, nanos};
use crate::chart::data::EdgeKind;
use crate::chart::node::{Index, ROOT};
use crate::key::FsmKey;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Timer {
    /// Nanoseconds until it is due. It runs below zero, so that overdue timers keep their order.
    left: i128,
    pub(crate) owner: Index,
    pub(crate) target: Index,
    /// It was due when the firing began, and not set meanwhile.
    ripe: bool,
}

/// The time in state at which the current state's first declared timer is due.
///
/// It is in use only while that is the machine's one timer, so it is never ordered against the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deadline(u64);

impl Deadline {
    const NEVER: Self = Self(u64::MAX);
}

impl Default for Deadline {
    fn default() -> Self {
        Self::NEVER
    }
}

impl Timer {
    #[inline(always)]
    pub(crate) fn is_due(&self) -> bool {
        self.left <= 0
    }

    pub(crate) fn nanos_left(&self) -> u64 {
        u64::try_from(self.left).unwrap_or(0)
    }
}

impl Agenda {
    #[inline(always)]
    pub(super) fn count_down(&mut self, dt: u64) {
        for timer in &mut self.timers {
            timer.left -= i128::from(dt);
        }
    }

    fn add(&mut self, new: Timer) {
        let same = |timer: &Timer| (timer.owner, timer.target) == (new.owner, new.target);
        match self.timers.iter().position(same) {
            Some(old) if self.timers[old].left <= new.left => return,
            Some(old) => _ = self.timers.remove(old),
            None => {}
        }
        self.timers.insert(self.timers.partition_point(|timer| timer.left <= new.left), new);
    }
}

impl<E: FsmKey> Run<E> {
    /// Soonest first.
    pub(crate) fn timers(&self) -> impl Iterator<Item = Timer> {
        self.deadline_timer().into_iter().chain(self.listed_timers().iter().copied())
    }

    #[inline(never)]
    pub(crate) fn set_timer(&mut self, owner: Index, target: Index, delay: Duration) {
        if let Some(timer) = self.take_deadline() {
            self.agenda_mut().add(timer);
        }
        self.agenda_mut().add(Timer { left: nanos(delay).into(), owner, target, ripe: false });
    }

    /// Sets the timers of a state that has just been entered.
    #[inline(always)]
    pub(crate) fn set_declared_timers(&mut self, state: Index) {
        if !self.chart.uses().timers {
            return;
        }
        for id in self.chart.edges(state) {
            let edge = self.chart.edge(id);
            if edge.kind == EdgeKind::After {
                let (target, delay) = (edge.to, E::__delay(&self.chart.handle, id));
                let due = Deadline(nanos(delay));
                let fits = due != Deadline::NEVER && self.listed_timers().is_empty();
                match self.deadline.as_mut() {
                    [inline @ Deadline::NEVER] if fits => *inline = due,
                    _ => self.set_timer(state, target, delay),
                }
            }
        }
    }

    pub(crate) fn cancel_timers(&mut self, owner: Index) {
        self.cancel_deadline(owner);
        if let Some(agenda) = &mut self.agenda {
            agenda.timers.retain(|timer| timer.owner != owner);
        }
    }

    /// Marks the timers that are due now, and takes the first.
    pub(crate) fn begin_firing(&mut self) -> Option<Timer> {
        if self.is_deadline_due()
            && let Some(timer) = self.take_deadline()
        {
            return Some(timer);
        }
        for timer in &mut self.agenda.as_mut()?.timers {
            timer.ripe = timer.is_due();
        }
        self.take_ripe_timer()
    }

    pub(crate) fn take_ripe_timer(&mut self) -> Option<Timer> {
        let timers = &mut self.agenda.as_mut()?.timers;
        timers.first()?.ripe.then(|| timers.remove(0))
    }

    #[inline(always)]
    pub(super) fn is_deadline_due(&self) -> bool {
        self.deadline.as_ref().iter().any(|due| due.0 <= self.visits.as_ref()[0].nanos)
    }

    #[inline(always)]
    pub(super) fn cancel_deadline(&mut self, owner: Index) {
        if owner != ROOT {
            self.deadline.as_mut().fill(Deadline::NEVER);
        }
    }

    #[inline(always)]
    fn listed_timers(&self) -> &[Timer] {
        self.agenda.as_ref().map_or(&[], |agenda| &agenda.timers)
    }

    #[inline]
    fn deadline_timer(&self) -> Option<Timer> {
        let due = self.deadline.as_ref().first().filter(|&&due| due != Deadline::NEVER)?;
        let visit = self.visits.as_ref()[0];
        Some(Timer {
            left: i128::from(due.0) - i128::from(visit.nanos),
            owner: visit.state,
            target: self.chart.first_target(visit.state, EdgeKind::After)?,
            ripe: false,
        })
    }

    #[inline]
    fn take_deadline(&mut self) -> Option<Timer> {
        self.deadline_timer().inspect(|timer| self.cancel_deadline(timer.owner))
    }
}
