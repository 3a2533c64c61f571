//! Saving a value that holds entities: a state's own data, or the memory of a brain's action.

use bevy_ecs::entity::MapEntities;
use fsm_core::save::{Restorer, Saver};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::list;

/// For a state's `on_save`, where a value holds entities.
pub trait PutMapped {
    /// As [`Saver::put`]. When the save's entities are mapped, so are those of `value`.
    fn put_mapped(&mut self, name: &str, value: &(impl Serialize + MapEntities + Clone));
}

impl PutMapped for Saver<'_> {
    fn put_mapped(&mut self, name: &str, value: &(impl Serialize + MapEntities + Clone)) {
        self.put(name, value);
        list::put(self, name, value.clone());
    }
}

/// For a state's `on_restore`, where a value holds entities.
pub trait GetMapped {
    /// As [`Restorer::get`], for a value from [`put_mapped`](PutMapped::put_mapped).
    fn get_mapped<T: DeserializeOwned + MapEntities>(&mut self, name: &str) -> Option<T>;
}

impl GetMapped for Restorer<'_> {
    fn get_mapped<T: DeserializeOwned + MapEntities>(&mut self, name: &str) -> Option<T> {
        let mut value = self.get::<T>(name)?;
        value.map_entities(&mut list::get(self, name)?);
        Some(value)
    }
}

/// For a registry, where an action's memory holds entities.
#[cfg(feature = "brain")]
pub trait SaveMappedMemory {
    /// As [`save_memory`](fsm_brain::Registry::save_memory). When a save's entities are mapped, so are those of each `M`.
    fn save_mapped_memory<M>(&mut self) -> &mut Self
    where
        M: Serialize + DeserializeOwned + MapEntities + Clone + 'static;
}

#[cfg(feature = "brain")]
impl<G: fsm_brain::BrainTypes> SaveMappedMemory for fsm_brain::Registry<G> {
    fn save_mapped_memory<M>(&mut self) -> &mut Self
    where
        M: Serialize + DeserializeOwned + MapEntities + Clone + 'static,
    {
        self.__save_memory_with::<M>(
            |save, name, memory| save.put_mapped(name, memory),
            |save, name| save.get_mapped(name),
        )
    }
}
