//! Timers: a sorted list, and one inline deadline that spares a flat machine the allocation.

use core::time::Duration;

use super::agenda::Agenda;
use super::{Run, nanos};
use crate::chart::data::EdgeKind;
use crate::chart::node::{Index, ROOT};
use crate::key::FsmKey;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Timer {
    pub(crate) owner: Index,
    pub(crate) target: Index,
    /// Zero once it is due.
    pub(crate) nanos_left: u64,
}

/// A timer in the agenda's list.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Alarm {
    /// On the agenda's clock.
    pub(super) due: u128,
    pub(super) owner: Index,
    target: Index,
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

impl Agenda {
    fn add(&mut self, Timer { owner, target, nanos_left }: Timer) {
        let due = self.now + u128::from(nanos_left);
        match self.alarms.iter().position(|old| (old.owner, old.target) == (owner, target)) {
            Some(old) if self.alarms[old].due <= due => return,
            Some(old) => _ = self.alarms.remove(old),
            None => {}
        }
        let position = self.alarms.partition_point(|alarm| alarm.due <= due);
        self.alarms.insert(position, Alarm { due, owner, target, ripe: false });
    }

    fn timer(&self, Alarm { due, owner, target, .. }: Alarm) -> Timer {
        let nanos_left = u64::try_from(due.saturating_sub(self.now)).unwrap_or(u64::MAX);
        Timer { owner, target, nanos_left }
    }
}

impl<E: FsmKey> Run<E> {
    /// Soonest first.
    pub(crate) fn timers(&self) -> impl Iterator<Item = Timer> {
        let listed =
            self.agenda.iter().flat_map(|it| it.alarms.iter().map(|&alarm| it.timer(alarm)));
        self.deadline_timer().into_iter().chain(listed)
    }

    #[inline(always)]
    pub(crate) fn advance_timers(&mut self, dt: u64) {
        if let Some(agenda) = &mut self.agenda {
            agenda.now += u128::from(dt);
        }
    }

    #[inline(never)]
    pub(crate) fn set_timer(&mut self, owner: Index, target: Index, delay: Duration) {
        if let Some(timer) = self.take_deadline() {
            self.agenda_mut().add(timer);
        }
        self.agenda_mut().add(Timer { owner, target, nanos_left: nanos(delay) });
    }

    /// Sets the timers of a state that has just been entered.
    #[inline(always)]
    pub(crate) fn set_declared_timers(&mut self, state: Index) {
        for id in self.chart.edges(state) {
            let edge = self.chart.edge(id);
            if edge.kind == EdgeKind::After {
                let (target, delay) = (edge.to, E::__delay(&self.chart.handle, id));
                let due = Deadline(nanos(delay));
                let fits = due != Deadline::NEVER
                    && self.agenda.as_ref().is_none_or(|it| it.alarms.is_empty());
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
            agenda.alarms.retain(|alarm| alarm.owner != owner);
        }
    }

    /// Marks the timers that are due now, and takes the first.
    pub(crate) fn begin_firing(&mut self) -> Option<Timer> {
        if self.is_deadline_due()
            && let Some(timer) = self.take_deadline()
        {
            return Some(timer);
        }
        let agenda = self.agenda.as_mut()?;
        for alarm in &mut agenda.alarms {
            alarm.ripe = alarm.due <= agenda.now;
        }
        self.take_ripe_timer()
    }

    pub(crate) fn take_ripe_timer(&mut self) -> Option<Timer> {
        let agenda = self.agenda.as_mut()?;
        let alarm = agenda.alarms.first()?.ripe.then(|| agenda.alarms.remove(0))?;
        Some(agenda.timer(alarm))
    }

    #[inline(always)]
    pub(crate) fn is_deadline_due(&self) -> bool {
        self.deadline.as_ref().iter().any(|due| due.0 <= self.visits.as_ref()[0].nanos)
    }

    #[inline(always)]
    pub(crate) fn cancel_deadline(&mut self, owner: Index) {
        if owner != ROOT {
            self.deadline.as_mut().fill(Deadline::NEVER);
        }
    }

    #[inline]
    fn deadline_timer(&self) -> Option<Timer> {
        let due = self.deadline.as_ref().first().filter(|&&due| due != Deadline::NEVER)?;
        let visit = self.visits.as_ref()[0];
        Some(Timer {
            nanos_left: due.0.saturating_sub(visit.nanos),
            owner: visit.state,
            target: self.chart.first_target(visit.state, EdgeKind::After)?,
        })
    }

    #[inline]
    fn take_deadline(&mut self) -> Option<Timer> {
        self.deadline_timer().inspect(|timer| self.cancel_deadline(timer.owner))
    }
}
