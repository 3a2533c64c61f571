//! The list that stands beside a saved value whose type the snapshot does not know. For each entity in the value, it has
//! the id with which that was saved and the id that it has now, in eight bytes each.

use bevy_ecs::entity::{EntityHashMap, EntityHashSet, EntityMapper, MapEntities};
use bevy_ecs::prelude::*;
use fsm_core::save::{Restorer, Saver};

/// The list's name is this, and then the value's.
const PREFIX: &str = "(entities) ";

pub(super) fn put(save: &mut Saver<'_>, name: &str, mut value: impl MapEntities) {
    let mut finder = Finder::default();
    value.map_entities(&mut finder);
    let mut pairs: Vec<_> = finder.0.into_iter().map(|it| [encode(it); 2]).collect();
    // Equal situations give equal snapshots.
    pairs.sort_unstable();
    save.put_bytes(&format!("{PREFIX}{name}"), pairs.as_flattened().as_flattened());
}

/// Leaves a value that is no such list as it is.
pub(super) fn map(name: &str, bytes: &mut [u8], mapper: &mut impl EntityMapper) {
    if name.starts_with(PREFIX) {
        for now in bytes.as_chunks_mut().0.iter_mut().skip(1).step_by(2) {
            *now = decode(*now).map_or(*now, |it| encode(mapper.get_mapped(it)));
        }
    }
}

/// `None` if the list is damaged. A save from before the value was mapped has no list, and so moves no entity.
pub(super) fn get(save: &mut Restorer<'_>, name: &str) -> Option<EntityHashMap<Entity>> {
    let name = format!("{PREFIX}{name}");
    if !save.contains(&name) {
        return Some(EntityHashMap::default());
    }
    save.get_bytes(&name, |bytes| read_pairs(bytes).ok_or("it is no list of entities"))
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

fn read_pairs(bytes: &[u8]) -> Option<EntityHashMap<Entity>> {
    let (ids, []) = bytes.as_chunks() else { return None };
    let (pairs, []) = ids.as_chunks() else { return None };
    pairs.iter().map(|&[saved, now]| decode(saved).zip(decode(now))).collect()
}

fn encode(entity: Entity) -> [u8; 8] {
    entity.to_bits().to_le_bytes()
}

fn decode(bytes: [u8; 8]) -> Option<Entity> {
    Entity::try_from_bits(u64::from_le_bytes(bytes))
}
