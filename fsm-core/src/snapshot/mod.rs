//! All that the engine knows about a run, by the names of its states.

mod migrate;
mod restore;
#[cfg(feature = "serde")]
mod serde_impls;

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;
use core::time::Duration;

use crate::chart::History;
use crate::chart::node::{Index, NONE, ROOT};
use crate::error::FsmError;
use crate::key::FsmKey;
use crate::manager::FsmManager;
use crate::run::{Global, Run, nanos};
use crate::set::FsmStateSet;

/// The format that this release writes.
const VERSION: u32 = 1;

/// A machine at one moment: its active states and their times, previous states, history, timers,
/// queued states, and whether the global state is enabled. It holds no state's own fields.
///
/// Equal situations compare and hash alike, however they were reached. With the `serde` feature it
/// can be saved; it names its states, so it still opens after variants are reordered or added.
///
/// ```
/// use fsm_core::prelude::*;
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// #[fsm(state = ())]
/// enum Door { Shut, Open }
///
/// let mut fsm = FsmManager::<Door>::new();
/// fsm.start(&mut ())?;
/// let before = fsm.snapshot();
/// fsm.set_current_state(&mut (), Door::Open)?;
/// fsm.restore(&before)?;
/// assert_eq!(fsm.current_state(), Some(Door::Shut));
/// # Ok::<(), FsmError<Door>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Snapshot<E> {
    saved: Saved,
    key: PhantomData<E>,
}

type Name = Cow<'static, str>;

/// These types are the save format, field for field and in order.
macro_rules! format_types {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
        $item
    )*};
}

format_types! {
    struct Saved {
        #[cfg_attr(feature = "serde", serde(deserialize_with = "serde_impls::version"))]
        version: u32,
        global_enabled: bool,
        active: Vec<SavedVisit>,
        /// The remembered children of inactive parents.
        history: Vec<Name>,
        timers: Vec<SavedTimer>,
        /// The targets; each one's owner follows from the active states.
        queued: Vec<Name>,
        bookmarks: Vec<SavedBookmark>,
    }

    struct SavedVisit {
        state: Name,
        nanos: u64,
        previous: Option<Name>,
    }

    struct SavedTimer {
        /// `None` for the global state, here and below.
        owner: Option<Name>,
        to: Name,
        nanos_left: u64,
    }

    struct SavedBookmark {
        owner: Option<Name>,
        step: u32,
        nanos: u64,
    }
}

impl<E> Snapshot<E> {
    /// The same snapshot with every time in state cut down to `limit`. Timers keep their time left.
    ///
    /// If no hook tells longer times apart, this makes situations that behave alike compare alike.
    #[must_use]
    pub fn with_time_limit(mut self, limit: Duration) -> Self {
        for visit in &mut self.saved.active {
            visit.nanos = visit.nanos.min(nanos(limit));
        }
        self
    }
}

impl<E> Hash for Snapshot<E> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.saved.hash(state);
    }
}

impl<E> fmt::Debug for Snapshot<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Snapshot").field(&self.saved).finish()
    }
}

impl<E: FsmKey, S: FsmStateSet<Key = E>, O> FsmManager<E, S, O> {
    /// Records the machine as it stands.
    #[must_use]
    pub fn snapshot(&self) -> Snapshot<E> {
        Snapshot { saved: save(&self.machine.run), key: PhantomData }
    }

    /// Puts the machine back as it stood. No hook runs, and the states' own fields stay as they are.
    ///
    /// # Errors
    ///
    /// [`UnknownState`](FsmError::UnknownState), [`NotRegistered`](FsmError::NotRegistered),
    /// [`ImpossibleSnapshot`](FsmError::ImpossibleSnapshot) or
    /// [`SnapshotVersion`](FsmError::SnapshotVersion) if the snapshot does not fit. Nothing changes.
    pub fn restore(&mut self, snapshot: &Snapshot<E>) -> Result<(), FsmError<E>> {
        self.machine.run = restore::load(&snapshot.saved, self.chart(), self.states())?;
        Ok(())
    }
}

fn save<E: FsmKey>(run: &Run<E>) -> Saved {
    let name = |state: Index| run.chart.name_at(state).clone();
    let optional = |state: Index| (state != NONE).then(|| name(state));
    let mut active = Vec::with_capacity(run.active().count());
    active.extend(run.active().map(|state| run.visit(state)).map(|visit| SavedVisit {
        state: name(visit.state),
        nanos: visit.nanos,
        previous: optional(visit.previous),
    }));
    let timers = run.timers().map(|timer| SavedTimer {
        owner: optional(timer.owner),
        to: name(timer.target),
        nanos_left: timer.nanos_left,
    });
    let bookmarks = run.bookmarks().iter().map(|&(owner, bookmark)| SavedBookmark {
        owner: optional(owner),
        step: bookmark.step,
        nanos: bookmark.nanos,
    });
    let history = run.memory.as_ref().iter().filter(|&&child| can_resume(run, child));
    Saved {
        version: VERSION,
        global_enabled: run.global != Global::Off,
        active,
        history: history.map(|&child| name(child)).collect(),
        timers: timers.collect(),
        queued: run.queued().iter().map(|queued| name(queued.target)).collect(),
        bookmarks: bookmarks.collect(),
    }
}

/// Whether a remembered child can still make a difference, beyond what the active states imply.
fn can_resume<E: FsmKey>(run: &Run<E>, child: Index) -> bool {
    if child == NONE || run.is_active(child) {
        return false;
    }
    let parent = run.chart.node(child).parent;
    let mut state = parent;
    let mut wanted = run.chart.node(parent).history.is_some();
    // Otherwise it counts only on the path that a deep history remembers.
    while !wanted && run.chart.node(state).parent != ROOT {
        let above = run.chart.node(run.chart.node(state).parent);
        if !above.parallel && run.remembered(&above) != state {
            break;
        }
        wanted = above.history == Some(History::Deep);
        state = run.chart.node(state).parent;
    }
    wanted
}
