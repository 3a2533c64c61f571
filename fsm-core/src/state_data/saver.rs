//! What `on_save` is given.

use core::fmt;
use core::ops::Range;

use super::Scope;
use crate::id::Owner;
use crate::record::{Label, StateData, Value, Visits};

/// Takes the values that a state puts in a snapshot, in [`on_save`](crate::FsmState::on_save).
///
/// Each value has a name, which need be unique only within its state. Each [visit](Self::of_visit) may use
/// the same names, though not one that the state uses for itself.
pub struct Saver<'a> {
    pub(crate) data: &'a mut StateData,
    scope: Scope<'a>,
}

impl<'a> Saver<'a> {
    #[inline]
    pub(crate) fn new(data: &'a mut StateData, visits_of: &'a dyn Fn(Owner) -> Visits) -> Self {
        Self { data, scope: Scope::new(visits_of) }
    }

    /// Saves a value, as CBOR. Its fields go by name, so its type can change as serde allows.
    ///
    /// If the value's `Serialize` fails, so does any attempt to restore or write the snapshot.
    #[cfg(feature = "serde")]
    pub fn put<T: serde::Serialize + ?Sized>(&mut self, name: &str, value: &T) {
        let mut written = Ok(());
        self.data.write(self.label(name), |bytes| written = ciborium::into_writer(value, bytes));
        if let Err(ciborium::ser::Error::Value(reason)) = written {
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
    /// The explorer then names it, and goes by `clue`, so that should tell apart as many of its situations as it can.
    pub fn note_unsaved(&mut self, clue: &[u8]) {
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
        Saver { data: self.data, scope: Scope { visit: Some(depth), ..self.scope } }
    }

    pub(crate) fn label<'n>(&self, name: &'n str) -> Label<'n> {
        self.scope.label(name)
    }

    /// The saver of another state of the machine.
    #[doc(hidden)]
    #[inline]
    pub fn __of(&mut self, owner: Owner) -> &mut Self {
        self.scope.owner = owner;
        self
    }
}

impl fmt::Debug for Saver<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Saver").field("visits", &self.scope).finish_non_exhaustive()
    }
}
