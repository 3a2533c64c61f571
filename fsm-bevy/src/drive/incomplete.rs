//! Says why a machine does not run.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_utils::prelude::ShortName;

use crate::context::{EcsEnum, EcsStates};
use crate::machine::Machine;
use crate::named::Named;

/// Warns once of each entity that lacks a component of its context, until it has had them all again.
#[allow(clippy::type_complexity, reason = "it is a system")]
pub(crate) fn warn<E: EcsEnum, S: EcsStates<E>>(
    all: Query<Entity, With<Machine<E, S>>>,
    complete: Query<<E::Data as QueryData>::ReadOnly, With<Machine<E, S>>>,
    mut warned: Local<EntityHashSet>,
    mut commands: Commands,
) {
    warned.retain(|&entity| all.contains(entity) && !complete.contains(entity));
    // Both counts come from whole tables, so most frames look at no entity.
    if all.count() == complete.count() + warned.len() {
        return;
    }
    for entity in all.iter().filter(|&it| !complete.contains(it)) {
        if warned.insert(entity) {
            commands.queue(move |world: &mut World| name_what_is_missing::<E, S>(world, entity));
        }
    }
}

fn name_what_is_missing<E: EcsEnum, S: EcsStates<E>>(world: &mut World, entity: Entity) {
    let query = world.query::<E::Data>();
    let Ok(present) = world.get_entity(entity) else { return };
    let missing = query.component_access().required().iter().filter(|&it| !present.contains_id(it));
    let names: Vec<_> = missing
        .filter_map(|it| Some(format!("`{}`", world.components().get_name(it)?.shortname())))
        .collect();
    let names = if names.is_empty() {
        format!("a part of `{}`", ShortName::of::<E::Data>())
    } else {
        names.join(" and ")
    };
    log::warn!(
        "the {} of {} waits, since its context needs {names}",
        ShortName::of::<Machine<E, S>>(),
        Named::of(world, entity)
    );
}
