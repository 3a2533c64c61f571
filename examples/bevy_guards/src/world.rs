//! What the hero and the guards have in common.

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use serde::{Deserialize, Serialize};

/// How far a blow reaches, in metres.
pub const REACH: f32 = 1.5;

/// Metres along the corridor.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position(pub f32);

/// How many more blows someone can take.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Health(pub u8);

/// What happens to someone, or what the player presses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, MapEntities)]
pub enum Signal {
    /// The attack button.
    Swing,
    /// A blow has landed.
    Hit,
}

/// What has happened, a line for each deed.
#[derive(Resource, Debug, Default)]
pub struct Journal(pub Vec<String>);

/// Someone's own components, as hooks get them.
#[derive(QueryData)]
#[query_data(mutable)]
#[allow(missing_debug_implementations, reason = "query data needs none")]
pub struct Body {
    pub(crate) name: &'static Name,
    pub(crate) at: &'static mut Position,
    pub(crate) health: &'static mut Health,
}

impl Journal {
    pub(crate) fn note(&mut self, who: &BodyItem, deed: &str) {
        self.0.push(format!("{} at {} m {deed}", who.name, who.at.0));
    }
}
