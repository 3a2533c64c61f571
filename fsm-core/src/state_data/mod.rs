//! How a state puts data of its own in a snapshot, and gets it back.

mod change;
mod restorer;
mod saver;

use core::fmt;
use core::ops::Range;

pub use self::change::Change;
pub(crate) use self::change::{Who, without_a_state};
pub use self::restorer::Restorer;
pub(crate) use self::restorer::{Misfit, Outcome, Round};
pub use self::saver::Saver;
use crate::id::Owner;
use crate::record::{Label, Visits};

/// Whose values are being saved or restored: a state's, or those of one of its visits.
#[derive(Clone, Copy)]
struct Scope<'a> {
    owner: Owner,
    visit: Option<usize>,
    visits_of: &'a dyn Fn(Owner) -> Visits,
}

impl<'a> Scope<'a> {
    #[inline]
    fn new(visits_of: &'a dyn Fn(Owner) -> Visits) -> Self {
        Self { owner: Owner::Root, visit: None, visits_of }
    }

    fn label(self, name: &str) -> Label<'_> {
        Label { owner: self.owner, visit: self.visit, name }
    }

    fn visits(self) -> Range<usize> {
        let Visits { paused, is_active } = (self.visits_of)(self.owner);
        let end = paused + usize::from(is_active);
        self.visit.map_or(0..end, |depth| depth..end.clamp(depth, depth.saturating_add(1)))
    }

    fn is_paused(self) -> bool {
        self.visit.unwrap_or(0) < (self.visits_of)(self.owner).paused
    }
}

impl fmt::Debug for Scope<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.visits().fmt(f)
    }
}
