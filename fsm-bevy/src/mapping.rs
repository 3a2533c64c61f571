//! Finding the entities in a snapshot, so that a load can point them at the new ones.

use bevy_ecs::entity::{EntityMapper, MapEntities};
use bevy_ecs::prelude::*;
use fsm_core::__private::{HeldValues, Value};
use fsm_core::{FsmEnum, Snapshot};

/// It begins the name of a list that stands beside a state's value. For each entity in the value, the list has the id
/// with which it was saved and the id that it has now, in eight bytes each.
const ENTITIES: &str = "(entities) ";

/// An enum in whose variants and messages the entities can be mapped.
///
/// Its message implements `MapEntities` and `Clone`. If it has fields, it implements `MapEntities` too.
#[diagnostic::on_unimplemented(
    message = "the entities in a machine of `{Self}` cannot be mapped",
    note = "derive `MapEntities` and `Clone` on its message, and `MapEntities` on the enum if that has fields",
    note = "mark each field that holds an `Entity` with `#[entities]`"
)]
pub trait MappedEnum: FsmEnum<Message: MapEntities + Clone> {
    #[doc(hidden)]
    fn __map_fields(snapshot: &mut Snapshot<Self>, mapper: &mut impl EntityMapper);
}

/// Implemented for a list that has one item if the enum has fields, and otherwise none. That tells the two apart.
pub trait MapFields<V> {
    fn map(value: &mut V, mapper: &mut impl EntityMapper);
}

impl<V> MapFields<V> for [HeldValues<V>; 0] {
    fn map(_: &mut V, _: &mut impl EntityMapper) {}
}

impl<V: MapEntities> MapFields<V> for [HeldValues<V>; 1] {
    fn map(value: &mut V, mapper: &mut impl EntityMapper) {
        value.map_entities(mapper);
    }
}

#[diagnostic::do_not_recommend]
impl<E: FsmEnum<Message: MapEntities + Clone>> MappedEnum for E
where
    <E::__Value as Value>::Held: MapFields<E::__Value>,
{
    fn __map_fields(snapshot: &mut Snapshot<E>, mapper: &mut impl EntityMapper) {
        snapshot.__edit_fields(|value| <E::__Value as Value>::Held::map(value, mapper));
    }
}

pub(crate) fn map_snapshot<E: MappedEnum>(
    snapshot: &mut Snapshot<E>,
    mapper: &mut impl EntityMapper,
) {
    E::__map_fields(snapshot, mapper);
    snapshot.__edit_values(|name, bytes| {
        if name.starts_with(ENTITIES) {
            for now in bytes.as_chunks_mut().0.iter_mut().skip(1).step_by(2) {
                *now = decode(*now).map_or(*now, |it| encode(mapper.get_mapped(it)));
            }
        }
    });
}

fn encode(entity: Entity) -> [u8; 8] {
    entity.to_bits().to_le_bytes()
}

fn decode(bytes: [u8; 8]) -> Option<Entity> {
    Entity::try_from_bits(u64::from_le_bytes(bytes))
}

#[cfg(feature = "serde")]
pub use self::state_data::{GetMapped, PutMapped};

#[cfg(feature = "serde")]
mod state_data {
    use bevy_ecs::entity::{EntityHashMap, EntityHashSet, EntityMapper, MapEntities};
    use bevy_ecs::prelude::*;
    use fsm_core::save::{Restorer, Saver};
    use serde::Serialize;
    use serde::de::DeserializeOwned;

    use super::{ENTITIES, decode, encode};

    /// For a state's `on_save`, where a value holds entities.
    pub trait PutMapped {
        /// As [`Saver::put`]. When the save's entities are mapped, so are those of `value`.
        fn put_mapped(&mut self, name: &str, value: &(impl Serialize + MapEntities + Clone));
    }

    /// For a state's `on_restore`, where a value holds entities.
    pub trait GetMapped {
        /// As [`Restorer::get`], for a value from [`put_mapped`](PutMapped::put_mapped).
        fn get_mapped<T: DeserializeOwned + MapEntities>(&mut self, name: &str) -> Option<T>;
    }

    #[derive(Default)]
    struct Finder(EntityHashSet);

    impl EntityMapper for Finder {
        fn get_mapped(&mut self, source: Entity) -> Entity {
            self.0.insert(source);
            source
        }

        fn set_mapped(&mut self, _: Entity, _: Entity) {}
    }

    impl PutMapped for Saver<'_> {
        fn put_mapped(&mut self, name: &str, value: &(impl Serialize + MapEntities + Clone)) {
            let mut finder = Finder::default();
            value.clone().map_entities(&mut finder);
            let mut pairs: Vec<_> = finder.0.into_iter().map(|it| [encode(it); 2]).collect();
            // Equal situations give equal snapshots.
            pairs.sort_unstable();
            self.put(name, value);
            self.put_bytes(&format!("{ENTITIES}{name}"), pairs.as_flattened().as_flattened());
        }
    }

    impl GetMapped for Restorer<'_> {
        fn get_mapped<T: DeserializeOwned + MapEntities>(&mut self, name: &str) -> Option<T> {
            let (mut value, list) = (self.get::<T>(name)?, format!("{ENTITIES}{name}"));
            // A save from before the state called `put_mapped` has no list.
            if self.contains(&list) {
                let read = |bytes| read_pairs(bytes).ok_or("it is no list of entities");
                value.map_entities(&mut self.get_bytes(&list, read)?);
            }
            Some(value)
        }
    }

    fn read_pairs(bytes: &[u8]) -> Option<EntityHashMap<Entity>> {
        let (ids, []) = bytes.as_chunks() else { return None };
        let (pairs, []) = ids.as_chunks() else { return None };
        pairs.iter().map(|&[saved, now]| decode(saved).zip(decode(now))).collect()
    }
}
