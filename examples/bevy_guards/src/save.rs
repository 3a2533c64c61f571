//! Saving the corridor as text, and going back to it.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use fsm_bevy::Save;
use fsm_bevy::prelude::*;
use fsm_brain::BrainKey;
use serde::{Deserialize, Serialize};

use crate::world::{Health, Position};
use crate::{Guard, Hero};

/// Each by name. Torches, blades and markers are not here: they follow the machines.
#[derive(Serialize, Deserialize)]
struct Saved {
    bodies: BTreeMap<String, (Position, Health)>,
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
    bodies: Query<(&Name, &Position, &Health)>,
    hero: Single<&Machine<Hero>>,
    guards: Query<(&Name, &BrainMachine<Guard>)>,
) -> Result<String> {
    Ok(serde_json::to_string(&Saved {
        bodies: bodies.iter().map(|(name, &at, &health)| (name.into(), (at, health))).collect(),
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
    mut bodies: Query<(&Name, &mut Position, &mut Health)>,
    mut hero: Single<&mut Machine<Hero>>,
    mut guards: Query<(&Name, &mut BrainMachine<Guard>)>,
) -> Result {
    let saved: Saved = serde_json::from_str(&text)?;
    hero.load(&saved.hero)?;
    for (name, mut guard) in &mut guards {
        guard.load(saved.guards.get(name.as_str()).ok_or("the save lacks a guard")?)?;
    }
    for (name, mut at, mut health) in &mut bodies {
        (*at, *health) = *saved.bodies.get(name.as_str()).ok_or("the save lacks a body")?;
    }
    Ok(())
}
