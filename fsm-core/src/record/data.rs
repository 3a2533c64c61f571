//! What states have put in a record of their own accord.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::Record;
use crate::id::Owner;
use crate::pool::Pool;

/// Named values, sorted by owner. They share their buffers, so that a kept snapshot allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct StateData {
    entries: Vec<Entry>,
    names: String,
    bytes: Vec<u8>,
    machines: Pool<Record>,
    /// The first value that could not be written, in words.
    pub(crate) failure: Option<String>,
}

/// Whose a value is, and what it is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Label<'a> {
    pub(crate) owner: Owner,
    /// The depth of the visit that it belongs to, unless it is the state's.
    pub(crate) visit: Option<usize>,
    pub(crate) name: &'a str,
}

#[derive(Clone, Copy)]
pub(crate) enum Value<'a> {
    Bytes(&'a [u8]),
    Machine(&'a Record),
    /// Stands for something that cannot be saved. It is neither compared, stored nor given back.
    Clue(&'a [u8]),
}

#[derive(Clone, Debug)]
struct Entry {
    owner: Owner,
    visit: Option<usize>,
    name: Range<usize>,
    place: Place,
}

/// Where a [`Value`] is in the buffers.
#[derive(Clone, Debug)]
enum Place {
    Bytes(Range<usize>),
    Machine(usize),
    Clue(Range<usize>),
}

impl StateData {
    #[inline]
    pub(crate) fn clear(&mut self) {
        if !self.is_empty() {
            self.entries.clear();
            self.names.clear();
            self.bytes.clear();
            self.machines.clear();
        }
        self.failure = None;
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Adds a value, which `write` appends to the buffer. [`sort`](Self::sort) must follow.
    pub(crate) fn write(&mut self, label: Label<'_>, write: impl FnOnce(&mut Vec<u8>)) {
        let bytes = self.append(write);
        self.add(label, Place::Bytes(bytes));
    }

    /// The same, for a copy of any value.
    pub(crate) fn push(&mut self, label: Label<'_>, value: Value<'_>) {
        match value {
            Value::Bytes(bytes) => self.write(label, |buffer| buffer.extend_from_slice(bytes)),
            Value::Machine(record) => self.push_machine(label, record.clone()),
            Value::Clue(bytes) => {
                let bytes = self.append(|buffer| buffer.extend_from_slice(bytes));
                self.add(label, Place::Clue(bytes));
            }
        }
    }

    pub(crate) fn push_machine(&mut self, label: Label<'_>, record: Record) {
        if self.failure.is_none() {
            self.failure.clone_from(&record.data.failure);
        }
        self.add(label, Place::Machine(self.machines.len()));
        self.machines.push(record);
    }

    /// Records that are no longer in use, whose space can be.
    pub(crate) fn spare_machines(&mut self) -> &mut Pool<Record> {
        &mut self.machines
    }

    /// The machines, in no particular order.
    pub(crate) fn machines_mut(&mut self) -> &mut [Record] {
        &mut self.machines
    }

    #[inline]
    pub(crate) fn sort(&mut self) {
        self.entries.sort_unstable_by_key(|entry| (entry.owner, entry.name.start, entry.name.end));
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = (Label<'_>, Value<'_>)> {
        self.entries.iter().map(|entry| self.value(entry))
    }

    pub(crate) fn values_of(
        &self,
        owner: Owner,
    ) -> impl DoubleEndedIterator<Item = (Label<'_>, Value<'_>)> {
        debug_assert!(self.entries.is_sorted_by_key(|entry| entry.owner));
        let start = self.entries.partition_point(|entry| entry.owner < owner);
        let end = self.entries.partition_point(|entry| entry.owner <= owner);
        self.entries[start..end].iter().map(|entry| self.value(entry))
    }

    #[inline]
    pub(crate) fn has(&self, owner: Owner) -> bool {
        self.entries.binary_search_by_key(&owner, |entry| entry.owner).is_ok()
    }

    fn append(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Range<usize> {
        let start = self.bytes.len();
        write(&mut self.bytes);
        start..self.bytes.len()
    }

    fn add(&mut self, Label { owner, visit, name }: Label<'_>, place: Place) {
        let start = self.names.len();
        self.names.push_str(name);
        self.entries.push(Entry { owner, visit, name: start..self.names.len(), place });
    }

    fn value(&self, entry: &Entry) -> (Label<'_>, Value<'_>) {
        let Entry { owner, visit, name, place } = entry.clone();
        let value = match place {
            Place::Bytes(bytes) => Value::Bytes(&self.bytes[bytes]),
            Place::Machine(index) => Value::Machine(&self.machines[index]),
            Place::Clue(bytes) => Value::Clue(&self.bytes[bytes]),
        };
        (Label { owner, visit, name: &self.names[name] }, value)
    }
}

impl Value<'_> {
    /// Whether it is, or holds, something that a restore cannot bring back.
    pub(crate) fn is_unsaved(self) -> bool {
        match self {
            Self::Bytes(_) => false,
            Self::Machine(record) => record.data.values().any(|(_, value)| value.is_unsaved()),
            Self::Clue(_) => true,
        }
    }
}

impl Clone for StateData {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        let Self { entries, names, bytes, machines, failure } = source;
        self.entries.clone_from(entries);
        self.names.clone_from(names);
        self.bytes.clone_from(bytes);
        self.machines.overwrite(machines);
        self.failure.clone_from(failure);
    }
}
