//! The machines that wait for a brain: says why one will never come, and which names no brain has.

use std::marker::PhantomData;

use bevy_asset::{AssetServer, Assets, LoadState};
use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::prelude::*;
use bevy_utils::prelude::ShortName;
use fsm_brain::{BrainKey, BrainTypes};

use super::{BrainAsset, BrainMachine, BrainOf};
use crate::context::EcsEnum;
use crate::machine::Phase;
use crate::report::Named;
use crate::show::{Recipes, Selector};

#[derive(Resource)]
pub(super) struct Waits<G: BrainTypes> {
    /// Those that have been given a brain, until it is known what came of that.
    entities: EntityIndexSet,
    /// The states of markers and children, less those that have been warned of.
    names: Vec<String>,
    types: PhantomData<fn() -> G>,
}

impl<G: BrainTypes> Waits<G>
where
    BrainKey<G>: EcsEnum,
{
    pub fn new(recipes: &Recipes<BrainKey<G>>) -> Self {
        let Recipes { markers, children, .. } = recipes;
        let states = markers.iter().map(|it| &it.0).chain(children.iter().map(|it| &it.0));
        let name = |state: &Selector<_>| match state {
            Selector::Name(name) => Some(name.clone()),
            Selector::Key(_) => None,
        };
        let mut names: Vec<_> = states.filter_map(name).collect();
        names.sort_unstable();
        names.dedup();
        Self { entities: EntityIndexSet::default(), names, types: PhantomData }
    }

    pub fn add(&mut self, entity: Entity) {
        self.entities.insert(entity);
    }

    pub fn has_any(world: &World) -> bool {
        world
            .resource::<Self>()
            .entities
            .iter()
            .any(|&it| Self::is_on_its_way(world, it) == Ok(true))
    }

    pub fn check(world: &mut World) {
        let mut entities = std::mem::take(&mut world.resource_mut::<Self>().entities);
        let Some(&example) = entities.first() else { return };
        entities.retain(|&entity| {
            Self::is_on_its_way(world, entity).unwrap_or_else(|reason| {
                log::warn!("the machine of {} waits, since {reason}", Named::of(world, entity));
                false
            })
        });
        if entities.is_empty() {
            Self::check_names(world, example);
        }
        world.resource_mut::<Self>().entities = entities;
    }

    /// Whether the entity's brain is still loading, or why it will not come.
    fn is_on_its_way(world: &World, entity: Entity) -> Result<bool, String> {
        let kind = ShortName::of::<BrainOf<G>>();
        let is_empty =
            world.get::<BrainMachine<G>>(entity).is_some_and(|it| it.phase == Phase::Empty);
        let Some(BrainOf::<G>(handle)) = world.get(entity) else {
            return if is_empty { Err(format!("it needs a `{kind}`")) } else { Ok(false) };
        };
        if let Some(asset) = world.resource::<Assets<BrainAsset<G>>>().get(handle) {
            // The loader has told of a mistake.
            return Ok(is_empty && asset.brain().is_some());
        }
        match world.resource::<AssetServer>().get_load_state(handle) {
            Some(LoadState::Failed(error)) => Err(format!("its brain has not loaded: {error}")),
            Some(_) => Ok(true),
            None => {
                Err(format!("its `{kind}` names no brain: get the handle from `AssetServer::load`"))
            }
        }
    }

    fn check_names(world: &mut World, example: Entity) {
        world.resource_scope(|world, mut waits: Mut<Self>| {
            let assets = world.resource::<Assets<BrainAsset<G>>>();
            let brains = || assets.iter().filter_map(|(_, it)| it.brain());
            // A brain with a mistake may be the one that has the state.
            if assets.is_empty() || brains().count() < assets.len() {
                return;
            }
            let is_unknown = |name: &mut String| brains().all(|it| it.state(name).is_none());
            for name in waits.names.extract_if(.., is_unknown) {
                let mut loaded: Vec<_> = brains().map(|it| format!("`{}`", it.name())).collect();
                loaded.sort_unstable();
                log::warn!(
                    "no loaded brain has the state `{name}`, so its marker or child never comes to {} or any other. The brains are {}",
                    Named::of(world, example),
                    loaded.join(", ")
                );
            }
        });
    }
}
