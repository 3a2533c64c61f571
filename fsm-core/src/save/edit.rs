//! Changing a snapshot, for a game engine whose ids differ from one run to the next.

use alloc::borrow::ToOwned;
use alloc::vec::Vec;
use core::any::Any;

use super::record::saved::{Name, Saved, SavedValue};
use super::record::{AnyValue, Lack, Record, Role};
use super::snapshot::Snapshot;
use crate::chart::Chart;
use crate::chart::fields::{Codec, FieldReader, Value};
use crate::chart::key::FsmEnum;
use crate::run::Run;
use crate::run::fields::Values;

impl<E: FsmEnum> Snapshot<E> {
    /// Lends `edit` each value of a variant with fields. It must leave the variant as it is.
    #[doc(hidden)]
    pub fn __edit_fields(&mut self, mut edit: impl FnMut(&mut E::__Value)) {
        match &mut self.record {
            _ if !E::__Value::EXISTS => {}
            Record::Taken(taken) => {
                let values = taken.values.as_deref_mut().and_then(|it| <dyn Any>::downcast_mut(it));
                values.into_iter().flat_map(Values::all_mut).for_each(edit);
            }
            Record::Read(saved) => {
                // The fields of one value follow each other.
                for fields in saved.data.chunk_by_mut(|a, b| holder(a) == holder(b)) {
                    edit_stored::<E>(fields, &mut edit);
                }
            }
        }
    }

    /// Lends `edit` the name and the bytes of each value that a state has saved, in its sub-machines too.
    #[doc(hidden)]
    pub fn __edit_values(&mut self, mut edit: impl FnMut(&str, &mut [u8])) {
        self.record.edit_values(&mut edit);
    }

    /// Makes one that has just been taken partial, for something that the machine's driver holds.
    #[doc(hidden)]
    pub fn __lack(&mut self, reason: &str) {
        if let Record::Taken(taken) = &mut self.record {
            let reason = reason.to_owned();
            taken.data.lacks.push(Lack { owner: None, inner: None, reason });
        }
    }
}

impl<E: FsmEnum> Run<E> {
    /// The values of variants with fields that a snapshot of it would store.
    pub(crate) fn saved_values(&self) -> impl Iterator<Item = E::__Value> {
        let mut record = Record::stopped(&self.chart);
        record.take(self);
        let values = record.field_values().0.into_iter();
        values.filter_map(|it| <dyn Any>::downcast_ref(&*it).copied())
    }
}

impl Record {
    fn edit_values(&mut self, edit: &mut dyn FnMut(&str, &mut [u8])) {
        match self {
            Self::Taken(taken) => {
                taken.data.edit_bytes(edit);
                taken.data.machines.iter_mut().for_each(|inner| inner.edit_values(edit));
            }
            Self::Read(Saved { data, machines, .. }) => {
                for value in machines.iter_mut().flat_map(|it| &mut it.data).chain(data) {
                    edit(&value.name, &mut value.bytes);
                }
            }
        }
    }
}

fn holder(field: &SavedValue) -> Option<(Option<&Name>, Option<usize>, Role<'_>)> {
    Some((field.owner.as_ref(), field.visit, Role::split(&field.name)?.0))
}

/// `None` for a value that cannot be read, which no restore will use either.
fn edit_stored<E: FsmEnum>(
    fields: &mut [SavedValue],
    edit: impl FnOnce(&mut E::__Value),
) -> Option<()> {
    let state = match holder(fields.first()?)? {
        (_, _, Role::Queued(to) | Role::Timer(to)) => to,
        (owner, ..) => owner?,
    };
    let mut reader = Reader { fields, read: Vec::new() };
    let mut value = E::__Value::read(Chart::<E>::new().id_once_named(state)?, &mut reader)?;
    edit(&mut value);
    for (position, (_, bytes)) in reader.read.into_iter().zip(value.encoded()) {
        if let (Some(position), Ok(bytes)) = (position, bytes) {
            fields[position].bytes = bytes;
        }
    }
    Some(())
}

struct Reader<'a> {
    fields: &'a [SavedValue],
    /// Where each of the variant's fields came from, unless that was its `default`.
    read: Vec<Option<usize>>,
}

impl FieldReader for Reader<'_> {
    fn field<T>(&mut self, name: &str, codec: Option<Codec<T>>, default: Option<T>) -> Option<T> {
        let is_named = |it: &SavedValue| Role::split(&it.name).is_some_and(|it| it.1 == name);
        let position = self.fields.iter().position(is_named);
        let value = position.and_then(|at| (codec?.read)(&self.fields[at].bytes).ok());
        self.read.push(position.filter(|_| value.is_some()));
        value.or(default)
    }
}
