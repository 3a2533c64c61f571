//! What states have put in a record of their own accord, and what they have not.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::Record;
use crate::base::id::Owner;
use crate::base::pool::{Pool, clone_in_place};

/// Named values, sorted by label. They share their buffers, so that a kept snapshot allocates nothing.
#[derive(Default)]
pub(crate) struct StateData {
    entries: Vec<Entry>,
    names: String,
    bytes: Vec<u8>,
    pub(crate) machines: Pool<Record>,
    /// The first value that could not be written, in words.
    pub(crate) failure: Option<String>,
    /// With any, the snapshot is partial.
    pub(crate) lacks: Vec<Lack>,
}

/// A state that may hold data which it has not saved.
#[derive(Clone)]
pub(crate) struct Lack {
    /// `None` if it is no state, but whatever drives the machine.
    pub(crate) owner: Option<Owner>,
    /// The name of the state, if it is in a machine that `owner` runs.
    pub(crate) inner: Option<String>,
    /// Words that follow the name.
    pub(crate) reason: String,
}

/// Whose a value is, and what it is called.
#[derive(Clone, Copy, PartialEq, Eq)]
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

#[derive(Clone)]
struct Entry {
    owner: Owner,
    visit: Option<usize>,
    name: Range<usize>,
    spot: Spot,
}

/// Where a [`Value`] is in the buffers.
#[derive(Clone)]
enum Spot {
    Bytes(Range<usize>),
    Machine(usize),
    Clue(Range<usize>),
}

impl StateData {
    #[inline]
    pub(crate) fn clear(&mut self) {
        if !self.is_empty() {
            self.truncate([0; 4]);
            self.lacks.clear();
            self.failure = None;
        }
    }

    /// Whether it has no value, and nothing wrong with it.
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.lacks.is_empty() && self.failure.is_none()
    }

    /// Adds a value, which `write` appends to the buffer. [`sort`](Self::sort) must follow.
    pub(crate) fn write(&mut self, label: Label<'_>, write: impl FnOnce(&mut Vec<u8>)) {
        let bytes = self.append(write);
        self.add(label, Spot::Bytes(bytes));
    }

    /// The same, for a copy of any value.
    pub(crate) fn push(&mut self, label: Label<'_>, value: Value<'_>) {
        match value {
            Value::Bytes(bytes) => self.write(label, |buffer| buffer.extend_from_slice(bytes)),
            Value::Machine(record) => {
                self.machines.add(|| record.clone()).clone_from(record);
                self.label_last_machine(label);
            }
            Value::Clue(bytes) => {
                let bytes = self.append(|buffer| buffer.extend_from_slice(bytes));
                self.add(label, Spot::Clue(bytes));
            }
        }
    }

    pub(crate) fn label_last_machine(&mut self, label: Label<'_>) {
        self.add(label, Spot::Machine(self.machines.len() - 1));
    }

    /// How full its buffers are, for [`truncate`](Self::truncate).
    pub(super) fn lengths(&self) -> [usize; 4] {
        [self.entries.len(), self.names.len(), self.bytes.len(), self.machines.len()]
    }

    pub(super) fn truncate(&mut self, [entries, names, bytes, machines]: [usize; 4]) {
        self.entries.truncate(entries);
        self.names.truncate(names);
        self.bytes.truncate(bytes);
        self.machines.truncate(machines);
    }

    /// The values of one visit stay in the order in which they were put.
    #[inline]
    pub(crate) fn sort(&mut self) {
        self.entries.sort_unstable_by_key(|it| (it.owner, it.visit, it.name.start, it.name.end));
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = (Label<'_>, Value<'_>)> {
        self.entries.iter().map(|entry| self.value(entry))
    }

    pub(crate) fn edit_bytes(&mut self, edit: &mut dyn FnMut(&str, &mut [u8])) {
        for entry in &self.entries {
            if let Spot::Bytes(bytes) = &entry.spot {
                edit(&self.names[entry.name.clone()], &mut self.bytes[bytes.clone()]);
            }
        }
    }

    /// Those of a state, or of one of its visits.
    pub(crate) fn values_of(
        &self,
        owner: Owner,
        visit: Option<usize>,
    ) -> impl DoubleEndedIterator<Item = (Label<'_>, Value<'_>)> {
        let start = self.entries.partition_point(|it| (it.owner, it.visit) < (owner, visit));
        let end = self.entries.partition_point(|it| (it.owner, it.visit) <= (owner, visit));
        self.entries[start..end].iter().map(|entry| self.value(entry))
    }

    #[inline]
    pub(crate) fn has(&self, owner: Owner) -> bool {
        self.entries.binary_search_by_key(&owner, |entry| entry.owner).is_ok()
    }

    /// The owners that are in the middle of something that a restore cannot bring back, in order.
    pub(crate) fn fragile_owners(&self) -> impl Iterator<Item = Owner> {
        self.values().filter(|(_, value)| value.is_fragile()).map(|(label, _)| label.owner)
    }

    fn append(&mut self, write: impl FnOnce(&mut Vec<u8>)) -> Range<usize> {
        let start = self.bytes.len();
        write(&mut self.bytes);
        start..self.bytes.len()
    }

    fn add(&mut self, Label { owner, visit, name }: Label<'_>, spot: Spot) {
        let start = self.names.len();
        self.names.push_str(name);
        self.entries.push(Entry { owner, visit, name: start..self.names.len(), spot });
    }

    fn value(&self, entry: &Entry) -> (Label<'_>, Value<'_>) {
        let Entry { owner, visit, name, spot } = entry.clone();
        let value = match spot {
            Spot::Bytes(bytes) => Value::Bytes(&self.bytes[bytes]),
            Spot::Machine(index) => Value::Machine(&self.machines[index]),
            Spot::Clue(bytes) => Value::Clue(&self.bytes[bytes]),
        };
        (Label { owner, visit, name: &self.names[name] }, value)
    }
}

impl Value<'_> {
    fn is_fragile(self) -> bool {
        match self {
            Self::Bytes(_) => false,
            Self::Machine(record) => {
                record.taken().is_some_and(|it| it.data.fragile_owners().next().is_some())
            }
            Self::Clue(_) => true,
        }
    }
}

clone_in_place!(StateData { entries, names, bytes, machines, failure, lacks });
