//! Saving the corridor as text, and going back to it.

use std::collections::BTreeMap;

use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::world::{Health, Position};
use crate::{Guard, Hero};

/// Each by name. Torches, blades and markers are not here: they follow the machines.
#[derive(Serialize, Deserialize)]
struct Saved {
    bodies: BTreeMap<String, (Entity, Position, Health)>,
    hero: Save<Hero>,
    guards: BTreeMap<String, Save<BrainKey<Guard>>>,
}

/// A system that gives the game as text.
///
/// # Errors
///
/// If a machine cannot be written.
#[allow(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]
pub fn save(
    bodies: Query<(Entity, &Name, &Position, &Health)>,
    hero: Single<&Machine<Hero>>,
    guards: Query<(&Name, &BrainMachine<Guard>)>,
) -> Result<String> {
    Ok(serde_json::to_string(&Saved {
        bodies: bodies
            .iter()
            .map(|(id, name, &at, &health)| (name.into(), (id, at, health)))
            .collect(),
        hero: hero.save(),
        guards: guards.iter().map(|(name, guard)| (name.into(), guard.save())).collect(),
    })?)
}

/// A system that goes back to such a text.
///
/// # Errors
///
/// If it is no save of this corridor.
pub fn load(
    In(text): In<String>,
    mut bodies: Query<(Entity, &Name, &mut Position, &mut Health)>,
    mut hero: Single<&mut Machine<Hero>>,
    mut guards: Query<(&Name, &mut BrainMachine<Guard>)>,
) -> Result {
    let mut saved: Saved = serde_json::from_str(&text)?;
    let mut new_ids = EntityHashMap::default();
    for (id, name, mut at, mut health) in &mut bodies {
        let old_id;
        (old_id, *at, *health) = *saved.bodies.get(name.as_str()).ok_or("the save lacks a body")?;
        new_ids.insert(old_id, id);
    }
    // The hero's target has another id in this run of the game.
    saved.hero.map_entities(&mut new_ids);
    hero.load(&saved.hero)?;
    for (name, mut guard) in &mut guards {
        guard.load(saved.guards.get(name.as_str()).ok_or("the save lacks a guard")?)?;
    }
    Ok(())
}
