//! A machine at one moment, and putting it back.

mod copy;
mod facts;
mod fit;
mod machines;
mod reload;
mod restore;
#[cfg(feature = "serde")]
mod stored;

use alloc::vec::Vec;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;
use core::time::Duration;

#[cfg(feature = "serde")]
pub use self::stored::Fitted;
use crate::error::FsmError;
use crate::key::FsmKey;
use crate::manager::FsmManager;
use crate::record::{Record, Value};
use crate::state_data::{Change, Misfit};
use crate::state_set::FsmStateSet;
use crate::time::nanos;

/// A machine at one moment: its active states and their times, previous states, history, timers,
/// queued states, cooldowns, what is paused, and whether the global state is enabled. Of a state's own
/// fields it holds what [`on_save`](crate::FsmState::on_save) puts there.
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
pub struct Snapshot<E> {
    record: Record,
    key: PhantomData<E>,
}

impl<E> Snapshot<E> {
    /// The same snapshot with every time in state cut down to `limit`. Timers and cooldowns keep their
    /// time left.
    ///
    /// If no hook tells longer times apart, this makes situations that behave alike compare alike.
    #[doc(hidden)]
    #[must_use]
    pub fn __with_time_limit(mut self, limit: Duration) -> Self {
        self.record.limit_times(nanos(limit));
        self
    }

    /// The names of the states that were in the middle of something that it
    /// [cannot hold](crate::save::Saver::note_unsaved), such as a running `Script`. `None` is the global
    /// state.
    #[doc(hidden)]
    pub fn __unsaved_states(&self) -> impl Iterator<Item = Option<&str>> {
        let unsaved = self.record.data.values().filter(|(_, value)| value.is_unsaved());
        let (owners, mut last) = (unsaved.map(|(label, _)| label.owner), None);
        owners.filter(move |&it| last.replace(it) != Some(it)).map(|it| self.record.name_of(it))
    }

    /// Hashes the clues that those states gave. `Hash` and `==` leave them out, as a save does.
    #[doc(hidden)]
    pub fn __hash_clues<H: Hasher>(&self, hasher: &mut H) {
        self.record.hash_clues(hasher);
    }
}

impl Record {
    fn hash_clues<H: Hasher>(&self, hasher: &mut H) {
        for (label, value) in self.data.values() {
            match value {
                Value::Bytes(_) => {}
                Value::Machine(record) => record.hash_clues(hasher),
                Value::Clue(clue) => (self.name_of(label.owner), label.visit, clue).hash(hasher),
            }
        }
    }

    fn limit_times(&mut self, limit: u64) {
        let excerpts = self.paused.iter_mut().chain([&mut self.active]);
        for visit in excerpts.flat_map(|excerpt| &mut excerpt.visits) {
            visit.nanos = visit.nanos.min(limit);
        }
        self.data.machines_mut().iter_mut().for_each(|record| record.limit_times(limit));
    }
}

impl<E: FsmKey, S: FsmStateSet<Key = E>, O> FsmManager<E, S, O> {
    /// Records the machine as it stands.
    #[must_use]
    pub fn snapshot(&self) -> Snapshot<E> {
        let mut record = Record::of(&self.machine.run);
        self.machine.save_data(&mut record.data);
        Snapshot { record, key: PhantomData }
    }

    /// As [`snapshot`](Self::snapshot), in the space of an old one. A rollback game that keeps its
    /// snapshots allocates nothing to save or restore, once they have grown to size.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<E>) {
        snapshot.record.copy_from(&self.machine.run);
        self.machine.save_data(&mut snapshot.record.data);
    }

    /// Puts the machine back as it stood. No state is entered or exited; each is told through
    /// [`on_restore`](crate::FsmState::on_restore).
    ///
    /// The chart may have changed since. A running timer keeps the time it had left, the timer of a
    /// new `after` counts from its state's entry, and that of a removed one is gone. A previous
    /// state or a remembered child that has moved is forgotten.
    ///
    /// # Errors
    ///
    /// [`UnknownState`](FsmError::UnknownState), [`NotRegistered`](FsmError::NotRegistered),
    /// [`ImpossibleSnapshot`](FsmError::ImpossibleSnapshot),
    /// [`UnreadableData`](FsmError::UnreadableData) or
    /// [`SnapshotVersion`](FsmError::SnapshotVersion) if the snapshot does not fit. Nothing changes.
    pub fn restore(&mut self, snapshot: &Snapshot<E>) -> Result<(), FsmError<E>> {
        self.machine.restore(&snapshot.record, Misfit::Refuse).map(drop)
    }

    /// As [`restore`](Self::restore), but it fits what it can of a save from another version of the
    /// game, and returns what it changed.
    ///
    /// Saved leaves that still exist stay active. The parents, layers and initial children that
    /// they now need become active too, and the next call begins by entering those. If none of the
    /// leaves is left, the machine starts afresh in the same way.
    ///
    /// # Errors
    ///
    /// [`NotRegistered`](FsmError::NotRegistered) if a leaf that would be active has no state, or
    /// [`SnapshotVersion`](FsmError::SnapshotVersion). Nothing changes.
    pub fn restore_fitted(&mut self, snapshot: &Snapshot<E>) -> Result<Vec<Change>, FsmError<E>> {
        self.machine.restore(&snapshot.record, Misfit::Report)
    }
}

/// `clone_from` reuses the space of the snapshot that it overwrites.
impl<E> Clone for Snapshot<E> {
    fn clone(&self) -> Self {
        Self { record: self.record.clone(), key: PhantomData }
    }

    fn clone_from(&mut self, source: &Self) {
        self.record.clone_from(&source.record);
    }
}

impl<E> PartialEq for Snapshot<E> {
    fn eq(&self, other: &Self) -> bool {
        self.record.facts().eq(other.record.facts())
    }
}

impl<E> Eq for Snapshot<E> {}

impl<E> Hash for Snapshot<E> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // The `None` marks the end, so that what follows cannot pass for another fact.
        self.record.facts().map(Some).chain([None]).for_each(|fact| fact.hash(state));
    }
}

impl<E> fmt::Debug for Snapshot<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Snapshot").field(&self.record.facts().collect::<Vec<_>>()).finish()
    }
}
