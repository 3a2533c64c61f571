//! Saving a manager: a snapshot, and its struct of states.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::Read;
use super::by_name::{ByField, ByName};
use crate::chart::key::FsmEnum;
use crate::error::FsmError;
use crate::manager::FsmManager;
use crate::save::record::saved::VERSION;
use crate::save::record::{Change, Misfit, Policy, SavedFields};
use crate::save::record::{Record, cbor};
use crate::save::snapshot::Snapshot;
use crate::save::versioned::{present, read_map};
use crate::state_set::FsmStateSet;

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

/// The states as a binary format has them: in CBOR, which names what such a format may not.
struct Packed<S>(S);

impl<'de, S: FsmStateSet + Deserialize<'de>> Deserialize<'de> for Packed<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let ByName(states) =
            cbor::read_exact(&Vec::deserialize(deserializer)?).map_err(Error::custom)?;
        Ok(Self(states))
    }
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
    #[serde(default, deserialize_with = "present")]
    packed_states: Option<Packed<S>>,
}

struct ManagerVisitor<S> {
    is_human_readable: bool,
    states: PhantomData<S>,
}

impl<'de, S: FsmStateSet + Deserialize<'de>> Visitor<'de> for ManagerVisitor<S> {
    type Value = (Record, S);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a manager")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(Record, S), A::Error> {
        let any = read_map::<AnyVersion<S>, Read, _>(map, "snapshot")?;
        let forms = [
            any.states.map(|it| it.0),
            any.states_by_name.map(|it| it.0),
            any.packed_states.map(|it| it.0),
        ];
        let mut forms = forms.into_iter().flatten();
        match (forms.next(), forms.next()) {
            (Some(states), None) => Ok((any.snapshot.record, states)),
            (None, _) if any.snapshot.version == 1 => Err(Error::missing_field("states")),
            (None, _) => Err(Error::missing_field("states_by_name")),
            _ => Err(Error::custom("the manager has its states in two forms")),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<(Record, S), A::Error> {
        let Read { version, record } =
            seq.next_element()?.ok_or_else(|| Error::missing_field("snapshot"))?;
        let states = match version {
            1 => seq.next_element()?,
            VERSION if !self.is_human_readable => seq.next_element()?.map(|Packed(states)| states),
            2 | VERSION => seq.next_element()?.map(|ByName(states)| states),
            _ => return Err(Error::custom(FsmError::<S::Key>::SnapshotVersion { version })),
        };
        Ok((record, states.ok_or_else(|| Error::missing_field("states"))?))
    }
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: Default> Fitted<FsmManager<E, S, O>> {
    fn read<'de, D: Deserializer<'de>>(deserializer: D, misfit: Misfit) -> Result<Self, D::Error>
    where
        S: Deserialize<'de>,
    {
        const FIELDS: &[&str] = &["snapshot", "states", "states_by_name", "packed_states"];
        let visitor = ManagerVisitor {
            is_human_readable: deserializer.is_human_readable(),
            states: PhantomData,
        };
        let (record, states) = deserializer.deserialize_struct("SavedManager", FIELDS, visitor)?;
        let mut manager = FsmManager::from_set(states).__map_observer(|()| O::default());
        let policy = Policy { misfit, with_fields: true };
        let changes = manager.machine.restore(&record, policy).map_err(Error::custom)?;
        Ok(Self { manager, changes })
    }
}

/// Writes a [`Snapshot`], and then each state under its name. The observer is not saved.
impl<E: FsmEnum + SavedFields, S: FsmStateSet<Key = E> + Serialize, O> Serialize
    for FsmManager<E, S, O>
{
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let (mut record, is_human_readable) =
            (Record::stopped(self.chart()), serializer.is_human_readable());
        self.machine.save_data(record.take(&self.machine.run), true);
        let mut fields = serializer.serialize_struct("SavedManager", 2)?;
        fields.serialize_field("snapshot", &Snapshot::<E> { record, key: PhantomData })?;
        if is_human_readable {
            fields.serialize_field("states_by_name", &ByName(self.states()))?;
        } else {
            let mut packed = Vec::new();
            cbor::write(&ByName(self.states()), &mut packed).map_err(ser::Error::custom)?;
            fields.serialize_field("packed_states", &packed)?;
        }
        fields.end()
    }
}

/// Fails where [`restore`](FsmManager::restore) would.
impl<'de, E, S, O> Deserialize<'de> for FsmManager<E, S, O>
where
    E: FsmEnum + SavedFields,
    S: FsmStateSet<Key = E> + Deserialize<'de>,
    O: Default,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Fitted::read(deserializer, Misfit::Refuse)?.manager)
    }
}

impl<'de, E, S, O> Deserialize<'de> for Fitted<FsmManager<E, S, O>>
where
    E: FsmEnum + SavedFields,
    S: FsmStateSet<Key = E> + Deserialize<'de>,
    O: Default,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(deserializer, Misfit::Report)
    }
}
