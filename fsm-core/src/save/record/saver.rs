//! What `on_save` is given.

use alloc::string::String;
use core::fmt;
use core::ops::Range;

use super::scope::Scope;
use super::{Label, Lack, StateData, Value, VisitTable};
use crate::base::id::Owner;
use crate::base::time::Moment;

/// Takes the values that a state puts in a snapshot, in [`on_save`](crate::FsmState::on_save).
///
/// Each value has a name, which need be unique only within its state. Each [visit](Self::of_visit) may use
/// the same names, though not one that the state uses for itself.
pub struct Saver<'a> {
    pub(crate) data: &'a mut StateData,
    scope: Scope<'a>,
    /// serde saves the state's fields beside this snapshot, as it does for a whole manager.
    pub(crate) with_fields: bool,
    /// The same holds for the earlier visits of this `Fresh`.
    pub(crate) with_earlier_visits: bool,
}

impl<'a> Saver<'a> {
    #[inline]
    pub(crate) fn new(
        data: &'a mut StateData,
        table: &'a dyn VisitTable,
        with_fields: bool,
    ) -> Self {
        Self { data, scope: Scope::new(table), with_fields, with_earlier_visits: false }
    }

    /// Saves a value, as CBOR. Its fields go by name, so its type can change as serde allows.
    ///
    /// If the value's `Serialize` fails, or it is nested over 512 deep, so does any attempt to restore or write the snapshot.
    #[cfg(feature = "serde")]
    pub fn put<T: serde::Serialize + ?Sized>(&mut self, name: &str, value: &T) {
        let mut written = Ok(());
        self.data.write(self.label(name), |bytes| written = super::cbor::write(value, bytes));
        if let Err(reason) = written {
            let reason = alloc::format!("the value {name:?} could not be saved: {reason}");
            self.data.failure.get_or_insert(reason);
        }
    }

    /// Saves a value that the state has encoded by itself.
    pub fn put_bytes(&mut self, name: &str, bytes: &[u8]) {
        self.data.push(self.label(name), Value::Bytes(bytes));
    }

    /// Says that the state is in the middle of something that no snapshot can hold, such as a future.
    ///
    /// The snapshot is then [partial](crate::Snapshot::check), unless the state's variant is marked `unsaved`. The
    /// explorer goes by `clue`, so that should tell apart as many of its situations as it can.
    pub fn note_unsaved(&mut self, clue: &[u8]) {
        self.__lack("has called `note_unsaved`: if it may start again after a restore, mark its variant `#[fsm(unsaved)]`");
        self.data.push(self.label(""), Value::Clue(clue));
    }

    /// Whether this state is active or paused; for the global state, enabled.
    #[must_use]
    pub fn has_visit(&self) -> bool {
        !self.visits().is_empty()
    }

    /// The [depths](crate::FsmControl::visit_depth) of its visits: the paused ones, and then the
    /// active one.
    #[must_use]
    pub fn visits(&self) -> Range<usize> {
        self.scope.visits()
    }

    /// The saver of one of those. Its values follow that visit if a save is fitted, or go with it.
    pub fn of_visit(&mut self, depth: usize) -> Saver<'_> {
        Saver { data: self.data, scope: Scope { visit: Some(depth), ..self.scope }, ..*self }
    }

    /// The time of that visit.
    pub(crate) fn now(&self) -> Moment {
        self.scope.now()
    }

    /// Keeps only what `save` says that it lacks.
    pub(crate) fn without_values(&mut self, save: impl FnOnce(&mut Self)) {
        let lengths = self.data.lengths();
        save(self);
        self.data.truncate(lengths);
    }

    /// For a state that has fields, and no `on_save`.
    pub(crate) fn note_unsaved_fields(&mut self) {
        if !self.with_fields {
            self.__lack(
                "has fields and no `on_save`: if they are only settings, mark its variant or the enum `#[fsm(unsaved)]`; \
                 otherwise make them fields of its variant, move them to the context, or save them in `on_save`",
            );
        }
    }

    /// Makes the snapshot partial, unless the state is marked `unsaved`. `reason` follows its name.
    #[doc(hidden)]
    pub fn __lack(&mut self, reason: &str) {
        self.note_lack(None, reason);
    }

    /// The same, for the state of this name in a machine that it runs. One reason for each is enough.
    pub(crate) fn note_lack(&mut self, inner: Option<String>, reason: &str) {
        let owner = self.scope.owner;
        let mut own = self.data.lacks.iter().rev().take_while(|it| it.owner == Some(owner));
        if !self.scope.table.is_unsaved(owner) && !own.any(|it| it.inner == inner) {
            self.data.lacks.push(Lack { owner: Some(owner), inner, reason: reason.into() });
        }
    }

    pub(crate) fn label<'n>(&self, name: &'n str) -> Label<'n> {
        self.scope.label(name)
    }

    /// The saver of another state of the machine.
    #[doc(hidden)]
    #[inline]
    pub fn __of(&mut self, owner: Owner) -> &mut Self {
        (self.scope.owner, self.with_earlier_visits) = (owner, false);
        self
    }
}

impl fmt::Debug for Saver<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Saver").field("visits", &self.scope).finish_non_exhaustive()
    }
}
