//! One child for each visit of a state.

use std::any::TypeId;
use std::ops::Range;

use bevy_ecs::prelude::*;
use fsm_core::Hook;
use smallvec::SmallVec;

use super::{Edit, Selector};
use crate::context::{EcsEnum, EcsStates};
use crate::machine::Machine;
use crate::report::{Named, warn_once};
use crate::visit_child::{self, Visit};
use crate::watch::{Note, depth};

type Recipes<E> = [(Selector<E>, Edit)];

/// The children whose visits are over. A new visit at the same depth is to have a new child.
pub(super) fn ended<E: EcsEnum, S: EcsStates<E>>(
    recipes: &Recipes<E>,
    world: &World,
    owner: Entity,
    changes: &[Note<E>],
) -> SmallVec<[Entity; 2]> {
    if recipes.is_empty() {
        return SmallVec::new();
    }
    let has_ended = |visit: Visit| {
        let state = &recipes[visit.recipe].0;
        changes.iter().filter(|it| state.is_concerned(it)).any(|note| match *note {
            Note::Visit { hook, depth, .. } => hook == Hook::Exit && depth == visit.depth,
            _ => visit.depth >= visits::<E, S>(state, world, owner),
        })
    };
    let own = visit_child::all_of(world, owner).filter(|it| it.1.machine == kind::<E, S>());
    own.filter(|it| has_ended(it.1)).map(|it| it.0).collect()
}

pub(super) fn spawn_missing<E: EcsEnum, S: EcsStates<E>>(
    recipes: &Recipes<E>,
    world: &mut World,
    owner: Entity,
    changes: &[Note<E>],
) {
    for (recipe, (state, build)) in recipes.iter().enumerate() {
        for note in changes.iter().filter(|it| state.is_concerned(it)) {
            for depth in depths(note) {
                if depth >= visits::<E, S>(state, world, owner) {
                    warn_if_skipped(note, recipe, world, owner);
                    break;
                }
                let visit = Visit { machine: kind::<E, S>(), recipe, depth };
                if visit_child::all_of(world, owner).all(|it| it.1 != visit) {
                    let mut child = visit_child::spawn(world, owner, visit);
                    if !child.is_despawned() {
                        build(&mut child);
                    }
                }
            }
        }
    }
}

/// A hitbox that a slow frame has skipped would otherwise miss in silence.
fn warn_if_skipped<E: EcsEnum>(note: &Note<E>, recipe: usize, world: &mut World, owner: Entity) {
    if let Note::Visit { hook: Hook::Enter, state, chart, .. } = note
        && world.get_entity(owner).is_ok()
    {
        let (name, title) = (chart.name(*state).to_owned(), chart.title().to_owned());
        warn_once(world, recipe, move |world| {
            format!(
                "`{title}::{name}` of {} began and ended within one call, so it had no child: deal a hit that must \
                 never miss in its `on_enter`, or in an observer of `Entered`",
                Named::of(world, owner)
            )
        });
    }
}

/// Those at which a state may now have another visit than before.
fn depths<E: EcsEnum>(note: &Note<E>) -> Range<u16> {
    match *note {
        Note::Visit { hook: Hook::Enter | Hook::Exit, depth, .. } => depth..depth.saturating_add(1),
        Note::Visit { .. } => 0..0,
        _ => 0..u16::MAX,
    }
}

/// How many visits the state has now, paused or active.
fn visits<E: EcsEnum, S: EcsStates<E>>(state: &Selector<E>, world: &World, owner: Entity) -> u16 {
    let Some(machine) = world.get::<Machine<E, S>>(owner) else { return 0 };
    let key = state.key_in(machine.chart());
    key.map_or(0, |key| depth(key, machine.view()).saturating_add(machine.is_in(key).into()))
}

fn kind<E: EcsEnum, S: EcsStates<E>>() -> TypeId {
    TypeId::of::<Machine<E, S>>()
}
