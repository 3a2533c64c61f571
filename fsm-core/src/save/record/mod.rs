//! What a snapshot holds, and how a state puts data of its own there.

#[cfg(feature = "serde")]
pub(crate) mod cbor;
mod change;
mod data;
mod fields;
mod restorer;
pub(crate) mod saved;
mod saver;
mod scope;

use alloc::boxed::Box;
use core::any::{Any, TypeId};

pub use self::change::Change;
pub(crate) use self::change::{Who, without_a_state};
pub(crate) use self::data::{Label, Lack, StateData, Value};
use self::fields::AnyValues;
pub use self::fields::{AnyType, FieldType, FieldValues, SavedField, SavedFields};
pub(crate) use self::fields::{AnyValue, NO_CODEC, Role, Spot};
pub use self::restorer::Restorer;
pub(crate) use self::restorer::{Misfit, Outcome, Policy, Round};
use self::saved::Saved;
pub use self::saver::Saver;
pub(crate) use self::scope::{VisitTable, Visits};
use crate::chart::Chart;
use crate::chart::erased_key::ErasedKey;
use crate::chart::fields::Value as _;
use crate::chart::key::FsmEnum;
use crate::run::Run;
use crate::run::fields::Values;

pub(crate) enum Record {
    /// A copy of a run. It goes back into a run of the same chart as it is.
    Taken(Taken),
    /// A save, which names its states and may say anything. It has to be fitted.
    Read(Saved),
}

pub(crate) struct Taken {
    /// That of the key, since a constant chart may have several addresses.
    key: TypeId,
    pub(crate) run: Run<ErasedKey>,
    /// Those of the run, if its enum has fields.
    pub(crate) values: Option<Box<dyn AnyValues>>,
    pub(crate) data: StateData,
}

impl Taken {
    /// Its values, if they are those of `E` and there can be any.
    #[inline]
    pub(crate) fn values_of<E: FsmEnum>(&self) -> Option<&Values<E::__Value>> {
        <dyn Any>::downcast_ref(self.values.as_deref().filter(|_| E::__Value::EXISTS)?)
    }

    fn copy_values(&self, place: &mut Option<Box<dyn AnyValues>>) {
        match &self.values {
            Some(values) => values.copy_into(place),
            None => *place = None,
        }
    }
}

impl Record {
    /// That of a stopped machine.
    pub(crate) fn stopped<E: FsmEnum>(chart: &Chart<E>) -> Self {
        Self::Taken(Taken {
            key: TypeId::of::<E>(),
            run: Run::new(chart.erased()),
            values: None,
            data: StateData::default(),
        })
    }

    /// Copies `run` into the space that it has, and gives the room for the states' own data.
    #[inline]
    pub(crate) fn take<E: FsmEnum>(&mut self, run: &Run<E>) -> &mut StateData {
        if self.of(&run.chart).is_none() {
            *self = Self::stopped(&run.chart);
        }
        let Self::Taken(taken) = self else { unreachable!("it has just been replaced") };
        taken.run.copy_without_values(run);
        if E::__Value::EXISTS {
            run.values.copy_into(&mut taken.values);
        }
        &mut taken.data
    }

    /// The copy, if it is that of a run of `chart`.
    #[inline]
    pub(crate) fn of<E: FsmEnum>(&self, chart: &Chart<E>) -> Option<&Taken> {
        let taken = self.taken()?;
        let is_same =
            || size_of::<E::__Handle>() == 0 || core::ptr::eq(taken.run.chart.data(), chart.data());
        (taken.key == TypeId::of::<E>() && is_same()).then_some(taken)
    }

    /// Only such a one can be partial, since no other could have been written.
    #[inline]
    pub(crate) fn taken(&self) -> Option<&Taken> {
        if let Self::Taken(taken) = self { Some(taken) } else { None }
    }
}

impl Clone for Record {
    fn clone(&self) -> Self {
        match self {
            Self::Taken(taken @ Taken { key, run, data, .. }) => {
                let mut values = None;
                taken.copy_values(&mut values);
                Self::Taken(Taken { key: *key, run: run.clone(), values, data: data.clone() })
            }
            Self::Read(saved) => Self::Read(saved.clone()),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        if let (Self::Taken(own), Self::Taken(taken @ Taken { key, run, data, .. })) =
            (&mut *self, source)
        {
            taken.copy_values(&mut own.values);
            own.key = *key;
            own.run.clone_from(run);
            own.data.clone_from(data);
        } else {
            *self = source.clone();
        }
    }
}
