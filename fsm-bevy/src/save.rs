//! A machine as a save holds it.

use std::fmt;
use std::time::Duration;

use bevy_ecs::entity::{EntityMapper, MapEntities};
use fsm_core::{FsmEnum, FsmError, Snapshot};

use crate::mapping::{MappedEnum, map_snapshot};

/// A machine's snapshot, and the messages that wait for it. With the `serde` feature it can be written and read.
///
/// Before it is loaded into new entities, its `map_entities` points those that it holds at them.
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound(
        serialize = "E: fsm_core::save::SavedFields, E::Message: serde::Serialize",
        deserialize = "E: fsm_core::save::SavedFields, E::Message: serde::Deserialize<'de>"
    ))
)]
pub struct Save<E: FsmEnum> {
    pub(crate) snapshot: Snapshot<E>,
    /// Soonest first, each with the time that it has left.
    pub(crate) messages: Vec<(Duration, E::Message)>,
    /// It had yet to start, which a snapshot cannot tell from having stopped.
    pub(crate) is_new: bool,
}

impl<E: FsmEnum> Save<E> {
    /// Says whether it can be written and loaded.
    ///
    /// # Errors
    ///
    /// As for [`Snapshot::check`]. A save is also partial if a [`call`](crate::FsmCommands::call) was waiting.
    pub fn check(&self) -> Result<(), FsmError<E>> {
        self.snapshot.check()
    }
}

impl<E: MappedEnum> MapEntities for Save<E> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        map_snapshot(&mut self.snapshot, mapper);
        self.messages.iter_mut().for_each(|(_, message)| message.map_entities(mapper));
    }
}

/// One with no messages.
impl<E: FsmEnum> From<Snapshot<E>> for Save<E> {
    fn from(snapshot: Snapshot<E>) -> Self {
        Self { snapshot, messages: Vec::new(), is_new: false }
    }
}

impl<E: FsmEnum<Message: Clone>> Clone for Save<E> {
    fn clone(&self) -> Self {
        Self {
            snapshot: self.snapshot.clone(),
            messages: self.messages.clone(),
            is_new: self.is_new,
        }
    }
}

impl<E: FsmEnum> fmt::Debug for Save<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Save")
            .field("snapshot", &self.snapshot)
            .field("messages", &self.messages.len())
            .field("is_new", &self.is_new)
            .finish()
    }
}
