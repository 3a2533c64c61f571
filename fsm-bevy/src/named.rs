//! An entity as messages name it.

use std::fmt;

use bevy_ecs::prelude::*;

/// Its id, after its `Name` if it has one.
pub(crate) struct Named<'a>(pub Entity, pub Option<&'a Name>);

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
