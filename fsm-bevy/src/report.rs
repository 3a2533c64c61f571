//! Telling the developer of a mistake: whose it is, and only once.

use std::any::TypeId;
use std::collections::HashSet;
use std::fmt;

use bevy_ecs::error::ErrorContext;
use bevy_ecs::prelude::*;

/// An entity's id, after its `Name` if it has one.
pub(crate) struct Named<'a>(pub Entity, pub Option<&'a Name>);

#[derive(Resource, Default)]
struct Warned(HashSet<(TypeId, usize)>);

impl<'a> Named<'a> {
    pub(crate) fn of(world: &'a World, entity: Entity) -> Self {
        Self(entity, world.get(entity))
    }
}

impl fmt::Display for Named<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self(entity, Some(name)) => write!(f, "`{name}` ({entity})"),
            Self(entity, None) => write!(f, "{entity}"),
        }
    }
}

/// Logs a warning, unless the same closure has done so for this `case`, such as the index of an entity's archetype.
pub(crate) fn warn_once<F: FnOnce(&World) -> String + 'static>(
    world: &mut World,
    case: usize,
    text: F,
) {
    if world.get_resource_or_init::<Warned>().0.insert((TypeId::of::<F>(), case)) {
        log::warn!("{}", text(world));
    }
}

/// Gives Bevy's error handler an error, as a failed command would.
pub(crate) fn handle(world: &World, error: BevyError) {
    world.fallback_error_handler()(error, ErrorContext::Command { name: "fsm_bevy".into() });
}
