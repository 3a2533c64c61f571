//! Whose values are being saved or restored, and which visits it has.

use core::fmt;
use core::ops::Range;

use super::Label;
use crate::base::id::Owner;
use crate::base::time::Moment;
use crate::chart::key::FsmEnum;
use crate::run::Run;

/// The visits of one state that are under way. The paused ones are the earlier.
#[derive(Clone, Copy)]
pub(crate) struct Visits {
    pub(crate) paused: usize,
    pub(crate) is_active: bool,
}

/// What a saver or a restorer has to know of a run, whose key it cannot name.
pub(crate) trait VisitTable {
    fn visits_of(&self, owner: Owner) -> Visits;

    /// The time of the visit at `depth`.
    fn time_of(&self, owner: Owner, depth: usize) -> Moment;

    /// Whether it is marked `unsaved`.
    fn is_unsaved(&self, owner: Owner) -> bool;
}

impl<E: FsmEnum> VisitTable for Run<E> {
    fn visits_of(&self, owner: Owner) -> Visits {
        Visits { paused: self.paused_visits(owner), is_active: self.has_visit(owner) }
    }

    fn time_of(&self, owner: Owner, depth: usize) -> Moment {
        let active = || if self.has_visit(owner) { self.now_of(owner) } else { Moment::ZERO };
        self.paused_times(owner).get(depth).map_or_else(active, |it| it.1)
    }

    fn is_unsaved(&self, owner: Owner) -> bool {
        self.chart.node_of(owner).is_unsaved || self.chart.node_of(Owner::Root).is_unsaved
    }
}

/// A state, or one of its visits.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub(super) owner: Owner,
    pub(super) visit: Option<usize>,
    pub(super) table: &'a dyn VisitTable,
}

impl<'a> Scope<'a> {
    #[inline]
    pub(super) fn new(table: &'a dyn VisitTable) -> Self {
        Self { owner: Owner::Root, visit: None, table }
    }

    pub(super) fn label(self, name: &str) -> Label<'_> {
        Label { owner: self.owner, visit: self.visit, name }
    }

    pub(super) fn visits(self) -> Range<usize> {
        let Visits { paused, is_active } = self.table.visits_of(self.owner);
        let end = paused + usize::from(is_active);
        self.visit.map_or(0..end, |depth| depth..end.clamp(depth, depth.saturating_add(1)))
    }

    pub(super) fn is_paused(self) -> bool {
        self.visit.unwrap_or(0) < self.table.visits_of(self.owner).paused
    }

    pub(super) fn now(self) -> Moment {
        self.table.time_of(self.owner, self.visit.unwrap_or(0))
    }
}

impl fmt::Debug for Scope<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.visits().fmt(f)
    }
}
