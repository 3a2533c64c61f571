//! A scene as text, by the same calls of reflection that Bevy's `DynamicWorld` makes. That crate needs a renderer's types.

use bevy_asset::{
    AssetServer, EphemeralHandleBehavior, HandleDeserializeProcessor, HandleSerializeProcessor,
};
use bevy_ecs::entity::{EntityHashMap, SceneEntityMapper};
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::RelationshipHookMode;
use bevy_ecs::resource::IsResource;
use bevy_reflect::serde::{ReflectDeserializer, ReflectSerializer};
use serde::de::DeserializeSeed;
use serde_json::Value;

/// Each entity with its components.
pub type Scene = Vec<(Entity, Vec<Value>)>;

pub fn write(world: &mut World) -> serde_json::Result<Scene> {
    let registry = world.resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let handles =
        HandleSerializeProcessor { ephemeral_handle_behavior: EphemeralHandleBehavior::Error };
    let mut entities = world.query_filtered::<EntityRef, Without<IsResource>>();
    let write_entity = |entity: EntityRef| {
        let reflected = entity.archetype().components().iter().filter_map(|&id| {
            let kind = world.components().get_info(id)?.type_id()?;
            registry.get_type_data::<ReflectComponent>(kind)?.reflect(entity)
        });
        let values = reflected.map(|component| {
            let copy = component.reflect_clone().unwrap();
            let copy = copy.as_partial_reflect();
            serde_json::to_value(ReflectSerializer::with_processor(copy, &registry, &handles))
        });
        Ok((entity.id(), values.collect::<Result<_, _>>()?))
    };
    entities.iter(world).map(write_entity).collect()
}

/// Gives the new entity for each of the scene's.
pub fn read(world: &mut World, scene: &Scene) -> EntityHashMap<Entity> {
    let registry = world.resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    // So that no entity has the id that it had.
    world.spawn_batch([(); 100]);
    let mut map: EntityHashMap<_> =
        scene.iter().map(|it| (it.0, world.spawn_empty().id())).collect();
    for (old, value) in scene.iter().flat_map(|it| it.1.iter().map(|value| (it.0, value))) {
        let component = if let Some(mut server) = world.get_resource::<AssetServer>() {
            let mut handles = HandleDeserializeProcessor { load_from_path: &mut server };
            ReflectDeserializer::with_processor(&registry, &mut handles).deserialize(value)
        } else {
            ReflectDeserializer::new(&registry).deserialize(value)
        };
        let (component, new) = (component.unwrap(), map[&old]);
        let kind = component.get_represented_type_info().unwrap().type_id();
        SceneEntityMapper::world_scope(&mut map, world, |world, mapper| {
            registry.get_type_data::<ReflectComponent>(kind).unwrap().apply_or_insert_mapped(
                &mut world.entity_mut(new),
                &*component,
                &registry,
                mapper,
                RelationshipHookMode::Skip,
            );
        });
    }
    map
}

/// The same scene, with each entity's components the other way round.
pub fn reversed(mut scene: Scene) -> Scene {
    for (_, components) in &mut scene {
        components.reverse();
    }
    scene.reverse();
    scene
}
