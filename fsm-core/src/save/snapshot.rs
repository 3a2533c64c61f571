//! A machine at one moment, and putting it back.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;
use core::time::Duration;

use super::record::{Change, FieldValues, Lack, Misfit, Record, Taken, Value};
use crate::base::id::Owner;
use crate::base::time::nanos;
use crate::chart::Chart;
use crate::chart::key::FsmEnum;
use crate::error::FsmError;
use crate::manager::FsmManager;
use crate::observe::{FsmEvent, FsmObserver};
use crate::run::Usage;
use crate::state_set::FsmStateSet;

/// A machine at one moment: its active states with their times and their variants' fields, previous states, history, timers,
/// queued states, cooldowns, what is paused, and whether the global state is enabled. Of a state's own
/// fields it holds what [`on_save`](crate::FsmState::on_save) puts there. If a state may hold more than that, the snapshot
/// is [partial](Self::check), and can be neither restored nor written.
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
    pub(super) record: Record,
    pub(super) key: PhantomData<E>,
}

impl<E: FsmEnum> Snapshot<E> {
    /// Says whether it can be restored and written. A format such as postcard drops the text of a serializer's
    /// error, and this has it.
    ///
    /// # Errors
    ///
    /// [`Unsaved`](FsmError::Unsaved) if it is *partial*: some state, active or not, may hold data that it has not
    /// saved. That is a state with fields and no `on_save`, a closure that captures something, or a `Script`,
    /// unless its variant is marked `#[fsm(unsaved)]`.
    ///
    /// [`ImpossibleSnapshot`](FsmError::ImpossibleSnapshot) if a value could not be serialized.
    pub fn check(&self) -> Result<(), FsmError<E>> {
        self.record.check()
    }
}

impl<E> Snapshot<E> {
    /// The names of the states that it does not hold all of, whether or not that is meant, and of those that tell
    /// apart times beyond `limit`. `None` is the global state.
    #[doc(hidden)]
    pub fn __unseen_states(&self, limit: Duration) -> impl Iterator<Item = Option<&str>> {
        let taken = self.record.taken().into_iter();
        taken.flat_map(move |it| {
            it.unseen(limit)
                .into_iter()
                .map(|owner| owner.state().map(|state| it.run.chart.name_of(state)))
        })
    }

    /// The values of its variants that have fields, which their bytes or their `Debug` may not tell apart.
    #[doc(hidden)]
    #[must_use]
    pub fn __field_values(&self) -> FieldValues {
        self.record.field_values()
    }

    /// Hashes it with every time in state cut down to `limit`, and with the clues that those states gave. If no hook
    /// tells longer times apart, situations that behave alike then hash alike.
    #[doc(hidden)]
    pub fn __hash_situation(&self, limit: Duration, hasher: &mut impl Hasher) {
        self.record.saved(true).into_owned().into_facts(nanos(limit)).hash(hasher);
    }
}

impl Record {
    #[inline]
    pub(super) fn check<E: FsmEnum>(&self) -> Result<(), FsmError<E>> {
        self.taken().filter(|it| !it.data.is_empty()).map_or(Ok(()), Taken::check)
    }
}

impl Taken {
    fn unseen(&self, limit: Duration) -> Vec<Owner> {
        let is_unseen = |value| match value {
            Value::Bytes(_) => false,
            Value::Machine(inner) => inner.taken().is_some_and(|it| !it.unseen(limit).is_empty()),
            Value::Clue(_) => true,
        };
        let by_value =
            self.data.values().filter(|&(_, value)| is_unseen(value)).map(|(label, _)| label.owner);
        let by_time =
            self.run.chart.data().horizons.iter().filter(|it| it.1 > limit).map(|it| it.0);
        by_value.chain(by_time).chain(self.data.lacks.iter().filter_map(|it| it.owner)).collect()
    }
    fn check<E: FsmEnum>(&self) -> Result<(), FsmError<E>> {
        if let Some(reason) = self.data.failure.clone() {
            return Err(FsmError::ImpossibleSnapshot { reason });
        }
        let (mut states, mut reasons) = (Vec::new(), String::new());
        for lack in &self.data.lacks {
            let name = lack.name(&self.run.chart);
            _ = write!(reasons, "\n- {name} {}", lack.reason);
            states.push(name);
        }
        if states.is_empty() { Ok(()) } else { Err(FsmError::Unsaved { states, reasons }) }
    }
}

impl Lack {
    pub(super) fn name<E: FsmEnum>(&self, chart: &Chart<E>) -> String {
        let own = match self.owner {
            None => format!("the machine of {}", chart.title()),
            Some(Owner::Root) => format!("the global state of {}", chart.title()),
            Some(Owner::State(state)) => format!("{}::{}", chart.title(), chart.name_of(state)),
        };
        self.inner.as_ref().map_or(own.clone(), |inner| format!("{inner} in {own}"))
    }
}

/// # Saving and rewinding
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O> FsmManager<E, S, O> {
    /// Records the machine as it stands.
    #[must_use]
    pub fn snapshot(&self) -> Snapshot<E> {
        let mut snapshot = Snapshot { record: Record::stopped(self.chart()), key: PhantomData };
        self.snapshot_into(&mut snapshot);
        snapshot
    }

    /// As [`snapshot`](Self::snapshot), in the space of an old one. A rollback game that keeps its
    /// snapshots allocates nothing to save or restore, once they have grown to size.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<E>) {
        self.machine.save_data(snapshot.record.take(&self.machine.run), false);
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
    /// [`SnapshotVersion`](FsmError::SnapshotVersion) if the snapshot does not fit, and [`Unsaved`](FsmError::Unsaved) if it is
    /// [partial](Snapshot::check). Nothing changes.
    pub fn restore(&mut self, snapshot: &Snapshot<E>) -> Result<(), FsmError<E>> {
        self.machine.restore(&snapshot.record, Misfit::Refuse.into()).map(drop)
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
    /// [`NotRegistered`](FsmError::NotRegistered) if a leaf that would be active has no state, [`Unsaved`](FsmError::Unsaved) or
    /// [`SnapshotVersion`](FsmError::SnapshotVersion). Nothing changes.
    pub fn restore_fitted(&mut self, snapshot: &Snapshot<E>) -> Result<Vec<Change>, FsmError<E>> {
        self.machine.restore(&snapshot.record, Misfit::Report.into())
    }
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> FsmManager<E, S, O> {
    /// Whether the observer has yet to hear of a restore.
    #[doc(hidden)]
    #[must_use]
    pub fn __has_untold_restore(&self) -> bool {
        matches!(self.machine.run.usage, Usage::RestoredUntold)
    }

    /// Tells the observer of a restore now, and not in the next call, which needs a context.
    #[doc(hidden)]
    pub fn __report_restore(&mut self) {
        if self.machine.run.take_untold_restore() {
            self.machine.report(&FsmEvent::Restored);
        }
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
        let (own, other) = (&self.record, &other.record);
        let has_values = own.taken().and(other.taken()).is_some();
        own.facts() == other.facts() && (!has_values || own.field_values() == other.field_values())
    }
}

impl<E> Eq for Snapshot<E> {}

impl<E> Hash for Snapshot<E> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.record.facts().hash(state);
    }
}

impl<E> fmt::Debug for Snapshot<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Snapshot").field(&self.record.facts()).finish()
    }
}
