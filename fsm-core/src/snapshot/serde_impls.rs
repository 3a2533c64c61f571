//! Saving a snapshot, and a manager together with its struct of states.

use core::marker::PhantomData;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Saved, Snapshot, VERSION};
use crate::key::FsmKey;
use crate::manager::FsmManager;
use crate::set::FsmStateSet;

/// Refuses another version before its fields can confuse the message. A binary format may drop the
/// text of an error, so there it is left to `restore`, whose error keeps it.
pub(super) fn version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let keeps_text = deserializer.is_human_readable();
    match u32::deserialize(deserializer)? {
        version if keeps_text && version != VERSION => Err(D::Error::custom(format_args!(
            "the snapshot has format version {version}, and this release reads version {VERSION}"
        ))),
        version => Ok(version),
    }
}

impl<E> Serialize for Snapshot<E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.saved.serialize(serializer)
    }
}

impl<'de, E> Deserialize<'de> for Snapshot<E> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { saved: Saved::deserialize(deserializer)?, key: PhantomData })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedManager<S> {
    snapshot: Saved,
    states: S,
}

/// Writes a [`Snapshot`] and then the states. The observer is not saved.
impl<E: FsmKey, S: FsmStateSet<Key = E> + Serialize, O> Serialize for FsmManager<E, S, O> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        SavedManager { snapshot: self.snapshot().saved, states: self.states() }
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
        let SavedManager { snapshot, states } = SavedManager::<S>::deserialize(deserializer)?;
        let mut fsm = FsmManager::from_set(states).map_observer(|()| O::default());
        fsm.restore(&Snapshot { saved: snapshot, key: PhantomData }).map_err(D::Error::custom)?;
        Ok(fsm)
    }
}
