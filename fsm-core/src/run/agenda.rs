//! What visits have arranged for later. Each item ends with the visit that owns it.

use alloc::vec::Vec;

use super::Run;
use super::backlog::Ask;
use super::timers::Alarm;
use crate::chart::node::{Index, ROOT};
use crate::key::FsmKey;

#[derive(Clone, Debug, Default)]
pub(crate) struct Agenda {
    /// The timers' clock, in nanoseconds. Wide enough never to saturate, which would lose their order.
    pub(super) now: u128,
    /// Soonest first, ties in the order set.
    pub(super) alarms: Vec<Alarm>,
    /// In chart order of their owners.
    pub(crate) queued: Vec<Queued>,
    /// In chart order of their owners.
    pub(crate) bookmarks: Vec<(Index, Bookmark)>,
    /// An empty buffer, kept from a call that had more requests waiting than fit inline.
    pub(crate) spare_asks: Vec<Ask>,
}

/// A transition that waits for `can_exit`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Queued {
    /// The outermost state that it would exit.
    pub(crate) owner: Index,
    pub(crate) target: Index,
}

/// A state's place within its visit, kept here so that snapshots hold it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bookmark {
    pub(crate) step: u32,
    pub(crate) nanos: u64,
}

impl<E: FsmKey> Run<E> {
    pub(crate) fn agenda_mut(&mut self) -> &mut Agenda {
        self.agenda.get_or_insert_default()
    }

    /// Whether anything here may be ready to fire after a pass.
    #[inline(always)]
    pub(crate) fn has_work(&self) -> bool {
        self.agenda.as_ref().is_some_and(|agenda| {
            agenda.alarms.first().is_some_and(|alarm| alarm.due <= agenda.now)
                || !agenda.queued.is_empty()
        })
    }

    /// Drops what a visit that has ended had here.
    pub(crate) fn forget(&mut self, owner: Index) {
        if let Some(agenda) = &mut self.agenda {
            agenda.alarms.retain(|alarm| alarm.owner != owner);
            agenda.queued.retain(|queued| queued.owner != owner);
            agenda.bookmarks.retain(|(state, _)| *state != owner);
        }
    }

    pub(crate) fn queued(&self) -> &[Queued] {
        self.agenda.as_ref().map_or(&[], |agenda| &agenda.queued)
    }

    /// Replaces what its owner had queued.
    pub(crate) fn queue(&mut self, new: Queued) {
        put(&mut self.agenda_mut().queued, new, |queued| queued.owner);
    }

    pub(crate) fn unqueue(&mut self, owner: Index) {
        if let Some(agenda) = &mut self.agenda {
            agenda.queued.retain(|queued| queued.owner != owner);
        }
    }

    /// Cancels what is queued on `state`, its ancestors and its descendants.
    pub(crate) fn unqueue_around(&mut self, state: Index) {
        while let Some(&Queued { owner, .. }) =
            self.queued().iter().find(|queued| self.are_related(state, queued.owner))
        {
            self.unqueue(owner);
        }
    }

    /// Whether one is at or below the other.
    pub(crate) fn are_related(&self, owner: Index, state: Index) -> bool {
        owner == ROOT || self.chart.contains(owner, state) || self.chart.contains(state, owner)
    }

    /// The target of the innermost queued transition that would exit `state`.
    pub(crate) fn queued_exit(&self, state: Index) -> Option<Index> {
        let mut innermost_first = self.queued().iter().rev();
        innermost_first.find(|queued| self.chart.contains(queued.owner, state)).map(|q| q.target)
    }

    pub(crate) fn bookmarks(&self) -> &[(Index, Bookmark)] {
        self.agenda.as_ref().map_or(&[], |agenda| &agenda.bookmarks)
    }

    pub(crate) fn bookmark(&self, owner: Index) -> Bookmark {
        let own = self.bookmarks().iter().find(|(state, _)| *state == owner);
        own.map(|(_, bookmark)| *bookmark).unwrap_or_default()
    }

    pub(crate) fn set_bookmark(&mut self, owner: Index, bookmark: Bookmark) {
        put(&mut self.agenda_mut().bookmarks, (owner, bookmark), |(owner, _)| *owner);
    }
}

/// Puts `new` into a list that is sorted by owner and has one item for each.
fn put<T>(list: &mut Vec<T>, new: T, owner: impl Fn(&T) -> Index) {
    match list.binary_search_by_key(&owner(&new), owner) {
        Ok(position) => list[position] = new,
        Err(position) => list.insert(position, new),
    }
}
