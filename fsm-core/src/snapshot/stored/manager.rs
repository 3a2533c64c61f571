//! Saving a manager: a snapshot, and its struct of states.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Read;
use super::by_name::{ByField, ByName};
use crate::error::FsmError;
use crate::key::FsmKey;
use crate::manager::FsmManager;
use crate::record::{Record, Source};
use crate::snapshot::Snapshot;
use crate::state_data::{Change, Misfit};
use crate::state_set::FsmStateSet;
use crate::versioned::{present, read_map};

/// Reads the save of a manager as [`restore_fitted`](FsmManager::restore_fitted) would, where
/// reading the manager itself is as strict as [`restore`](FsmManager::restore).
///
/// ```
/// use fsm_core::{prelude::*, save::Fitted};
///
/// # #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// # enum Duty { Patrol }
/// # #[derive(serde::Deserialize, FsmStateSet)]
/// # #[fsm(key = Duty)]
/// # struct Duties { patrol: () }
/// #[derive(serde::Deserialize)]
/// struct SavedGuard { fsm: Fitted<FsmManager<Duty, Duties>> }
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fitted<M> {
    /// The machine.
    pub manager: M,
    /// What had to change.
    pub changes: Vec<Change>,
}

#[derive(Serialize)]
#[serde(bound = "S: FsmStateSet + Serialize")]
struct SavedManager<'a, S: FsmStateSet> {
    snapshot: Snapshot<S::Key>,
    states_by_name: ByName<&'a S>,
}

/// The fields of every version, for formats that name them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "S: FsmStateSet + Deserialize<'de>")]
struct AnyVersion<S> {
    snapshot: Read,
    #[serde(default, deserialize_with = "present")]
    states: Option<ByField<S>>,
    #[serde(default, deserialize_with = "present")]
    states_by_name: Option<ByName<S>>,
}

struct ManagerVisitor<S>(PhantomData<S>);

impl<'de, S: FsmStateSet + Deserialize<'de>> Visitor<'de> for ManagerVisitor<S> {
    type Value = (Record, S);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a manager")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(Record, S), A::Error> {
        let any = read_map::<AnyVersion<S>, Read, _>(map, "snapshot")?;
        match (any.states, any.states_by_name) {
            (Some(ByField(states)), None) | (None, Some(ByName(states))) => {
                Ok((any.snapshot.record, states))
            }
            (None, None) if any.snapshot.version == 1 => Err(Error::missing_field("states")),
            (None, None) => Err(Error::missing_field("states_by_name")),
            (Some(_), Some(_)) => {
                Err(Error::custom("the manager has both `states` and `states_by_name`"))
            }
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<(Record, S), A::Error> {
        let Read { version, record } =
            seq.next_element()?.ok_or_else(|| Error::missing_field("snapshot"))?;
        let states = match (record.source, version) {
            (Source::UnknownVersion(_), _) => {
                return Err(Error::custom(FsmError::<S::Key>::SnapshotVersion { version }));
            }
            (_, 1) => seq.next_element()?,
            _ => seq.next_element()?.map(|ByName(states)| states),
        };
        Ok((record, states.ok_or_else(|| Error::missing_field("states"))?))
    }
}

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: Default> Fitted<FsmManager<E, S, O>> {
    fn read<'de, D: Deserializer<'de>>(deserializer: D, misfit: Misfit) -> Result<Self, D::Error>
    where
        S: Deserialize<'de>,
    {
        const FIELDS: &[&str] = &["snapshot", "states", "states_by_name"];
        let (record, states) =
            deserializer.deserialize_struct("SavedManager", FIELDS, ManagerVisitor(PhantomData))?;
        let mut manager = FsmManager::from_set(states).__map_observer(|()| O::default());
        let changes = manager.machine.restore(&record, misfit).map_err(Error::custom)?;
        Ok(Self { manager, changes })
    }
}

/// Writes a [`Snapshot`], and then each state under its name. The observer is not saved.
impl<E: FsmKey, S: FsmStateSet<Key = E> + Serialize, O> Serialize for FsmManager<E, S, O> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        SavedManager { snapshot: self.snapshot(), states_by_name: ByName(self.states()) }
            .serialize(serializer)
    }
}

/// Fails where [`restore`](FsmManager::restore) would.
impl<'de, E, S, O> Deserialize<'de> for FsmManager<E, S, O>
where
    E: FsmKey,
    S: FsmStateSet<Key = E> + Deserialize<'de>,
    O: Default,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Fitted::read(deserializer, Misfit::Refuse)?.manager)
    }
}

impl<'de, E, S, O> Deserialize<'de> for Fitted<FsmManager<E, S, O>>
where
    E: FsmKey,
    S: FsmStateSet<Key = E> + Deserialize<'de>,
    O: Default,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(deserializer, Misfit::Report)
    }
}
