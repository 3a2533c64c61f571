//! What states put in a snapshot of their own accord, and how they get it back.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Display};
use core::ops::Range;

use crate::id::Owner;

/// Named values, sorted by owner. They share two buffers, so that a kept snapshot allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct StateData {
    entries: Vec<Entry>,
    names: String,
    bytes: Vec<u8>,
    /// The first value that could not be written, in words.
    pub(crate) failure: Option<String>,
}

#[derive(Clone, Debug)]
struct Entry {
    owner: Owner,
    name: Range<usize>,
    bytes: Range<usize>,
}

/// Takes the values that a state puts in a snapshot, in [`on_save`](crate::FsmState::on_save).
///
/// Each value has a name, which need be unique only within its state.
pub struct Saver<'a> {
    data: &'a mut StateData,
    owner: Owner,
    is_active: &'a dyn Fn(Owner) -> bool,
}

/// Gives a state back what it saved, in [`on_restore`](crate::FsmState::on_restore).
///
/// A value that cannot be read comes back as `None`. Then [`restore`](crate::FsmManager::restore)
/// fails, and [`restore_fitted`](crate::FsmManager::restore_fitted) reports it.
pub struct Restorer<'a> {
    data: &'a StateData,
    owner: Owner,
    is_active: &'a dyn Fn(Owner) -> bool,
    /// The states that are told in this round.
    is_told: &'a dyn Fn(Owner) -> bool,
    /// Each value that could not be read: whose it is, and why.
    pub(crate) failures: Vec<(Owner, String)>,
}

impl StateData {
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.names.clear();
        self.bytes.clear();
        self.failure = None;
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Adds a value, which `write` appends to the buffer. [`sort`](Self::sort) must follow.
    pub(crate) fn push(&mut self, owner: Owner, name: &str, write: impl FnOnce(&mut Vec<u8>)) {
        let (name_start, start) = (self.names.len(), self.bytes.len());
        self.names.push_str(name);
        write(&mut self.bytes);
        let (name, bytes) = (name_start..self.names.len(), start..self.bytes.len());
        self.entries.push(Entry { owner, name, bytes });
    }

    #[inline]
    pub(crate) fn sort(&mut self) {
        self.entries.sort_unstable_by_key(|entry| (entry.owner, entry.name.start, entry.name.end));
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = (Owner, &str, &[u8])> {
        self.entries.iter().map(|entry| self.value(entry))
    }

    pub(crate) fn values_of(
        &self,
        owner: Owner,
    ) -> impl DoubleEndedIterator<Item = (Owner, &str, &[u8])> {
        debug_assert!(self.entries.is_sorted_by_key(|entry| entry.owner));
        let start = self.entries.partition_point(|entry| entry.owner < owner);
        let end = self.entries.partition_point(|entry| entry.owner <= owner);
        self.entries[start..end].iter().map(|entry| self.value(entry))
    }

    #[inline]
    pub(crate) fn has(&self, owner: Owner) -> bool {
        self.entries.binary_search_by_key(&owner, |entry| entry.owner).is_ok()
    }

    fn value(&self, entry: &Entry) -> (Owner, &str, &[u8]) {
        (entry.owner, &self.names[entry.name.clone()], &self.bytes[entry.bytes.clone()])
    }
}

impl Clone for StateData {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        let Self { entries, names, bytes, failure } = source;
        self.entries.clone_from(entries);
        self.names.clone_from(names);
        self.bytes.clone_from(bytes);
        self.failure.clone_from(failure);
    }
}

impl<'a> Saver<'a> {
    #[inline]
    pub(crate) fn new(data: &'a mut StateData, is_active: &'a dyn Fn(Owner) -> bool) -> Self {
        Self { data, owner: Owner::Root, is_active }
    }

    /// Saves a value, as CBOR. Its fields go by name, so its type can change as serde allows.
    ///
    /// If the value's `Serialize` fails, so does any attempt to restore or write the snapshot.
    #[cfg(feature = "serde")]
    pub fn put<T: serde::Serialize + ?Sized>(&mut self, name: &str, value: &T) {
        let mut written = Ok(());
        self.data.push(self.owner, name, |bytes| written = ciborium::into_writer(value, bytes));
        if let Err(ciborium::ser::Error::Value(reason)) = written {
            self.data
                .failure
                .get_or_insert(format!("the value {name:?} could not be saved: {reason}"));
        }
    }

    /// Saves a value that the state has encoded by itself.
    pub fn put_bytes(&mut self, name: &str, bytes: &[u8]) {
        self.data.push(self.owner, name, |buffer| buffer.extend_from_slice(bytes));
    }

    /// Whether this state is active; for the global state, enabled.
    #[must_use]
    pub fn is_active(&self) -> bool {
        (self.is_active)(self.owner)
    }

    /// The saver of another state of the machine.
    #[doc(hidden)]
    #[inline]
    pub fn __of(&mut self, owner: Owner) -> &mut Self {
        self.owner = owner;
        self
    }
}

impl<'a> Restorer<'a> {
    #[inline]
    pub(crate) fn new(
        data: &'a StateData,
        is_active: &'a dyn Fn(Owner) -> bool,
        is_told: &'a dyn Fn(Owner) -> bool,
    ) -> Self {
        Self { data, owner: Owner::Root, is_active, is_told, failures: Vec::new() }
    }

    /// The value that [`Saver::put`] saved under this name, if the snapshot has one.
    #[cfg(feature = "serde")]
    pub fn get<T: serde::de::DeserializeOwned>(&mut self, name: &str) -> Option<T> {
        use ciborium::de::Error;

        self.get_bytes(name, |bytes| {
            ciborium::from_reader(bytes).map_err(|error| match error {
                Error::Semantic(_, reason) => reason,
                Error::RecursionLimitExceeded => "it is nested over 256 deep".into(),
                Error::Io(_) | Error::Syntax(_) => "it is not CBOR".into(),
            })
        })
    }

    /// What `decode` makes of the bytes that were saved under this name, if the snapshot has any.
    pub fn get_bytes<T, Error: Display>(
        &mut self,
        name: &str,
        decode: impl FnOnce(&'a [u8]) -> Result<T, Error>,
    ) -> Option<T> {
        let (.., bytes) = self.data.values_of(self.owner).rfind(|value| value.1 == name)?;
        let note = |error| (self.owner, format!("its value {name:?} cannot be read: {error}"));
        decode(bytes).map_err(|error| self.failures.push(note(error))).ok()
    }

    /// Whether this state is active after the restore; for the global state, enabled.
    #[must_use]
    pub fn is_active(&self) -> bool {
        (self.is_active)(self.owner)
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.data.values_of(self.owner).map(|(_, name, bytes)| (name, bytes))
    }

    /// The restorer of another state of the machine, if that is to be told now.
    #[doc(hidden)]
    #[inline]
    pub fn __of(&mut self, owner: Owner) -> Option<&mut Self> {
        self.owner = owner;
        (self.is_told)(owner).then_some(self)
    }
}

impl fmt::Debug for Saver<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Saver").field("is_active", &self.is_active()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Restorer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.values().map(|(name, _)| name).collect();
        f.debug_struct("Restorer")
            .field("is_active", &self.is_active())
            .field("names", &names)
            .finish()
    }
}
