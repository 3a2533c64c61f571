//! What a snapshot holds, and how a state puts data of its own there.

#[cfg(feature = "serde")]
pub(crate) mod cbor;
mod change;
mod data;
mod restorer;
pub(crate) mod saved;
mod saver;
mod scope;

use core::any::TypeId;

pub use self::change::Change;
pub(crate) use self::change::{Who, without_a_state};
pub(crate) use self::data::{Label, Lack, StateData, Value};
pub use self::restorer::Restorer;
pub(crate) use self::restorer::{Misfit, Outcome, Round};
use self::saved::Saved;
pub use self::saver::Saver;
pub(crate) use self::scope::{VisitTable, Visits};
use crate::chart::Chart;
use crate::chart::erased_key::ErasedKey;
use crate::chart::key::FsmKey;
use crate::run::Run;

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
    pub(crate) data: StateData,
}

impl Record {
    /// That of a stopped machine.
    pub(crate) fn stopped<E: FsmKey>(chart: &Chart<E>) -> Self {
        Self::Taken(Taken {
            key: TypeId::of::<E>(),
            run: Run::new(chart.erased()),
            data: StateData::default(),
        })
    }

    /// Copies `run` into the space that it has, and gives the room for the states' own data.
    #[inline]
    pub(crate) fn take<E: FsmKey>(&mut self, run: &Run<E>) -> &mut StateData {
        if self.of(&run.chart).is_none() {
            *self = Self::stopped(&run.chart);
        }
        let Self::Taken(taken) = self else { unreachable!("it has just been replaced") };
        taken.run.copy_from(run);
        &mut taken.data
    }

    /// The copy, if it is that of a run of `chart`.
    #[inline]
    pub(crate) fn of<E: FsmKey>(&self, chart: &Chart<E>) -> Option<&Taken> {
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
            Self::Taken(Taken { key, run, data }) => {
                Self::Taken(Taken { key: *key, run: run.clone(), data: data.clone() })
            }
            Self::Read(saved) => Self::Read(saved.clone()),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        if let (Self::Taken(own), Self::Taken(Taken { key, run, data })) = (&mut *self, source) {
            own.key = *key;
            own.run.clone_from(run);
            own.data.clone_from(data);
        } else {
            *self = source.clone();
        }
    }
}
