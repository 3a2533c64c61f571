//! The entities that live as long as a visit, and their link to its machine.

use std::any::TypeId;

use bevy_ecs::entity::{ComponentCloneCtx, SourceComponent};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use smallvec::SmallVec;

/// On each entity that [`child`](crate::FsmPlugin::child) has spawned. It ends with its visit, whatever its parent is
/// by then.
///
/// A save need not hold these, since they come back with their machine. One that arrives in a scene, or with a
/// clone of its machine, gives way to a new one.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(on_add = Self::on_add, clone_behavior = Custom(Self::clone_with_owner))]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Component, Clone),
    type_path = "fsm_bevy"
)]
pub struct VisitChild {
    #[cfg_attr(feature = "reflect", reflect(ignore))]
    owner: Option<Entity>,
}

/// No copy of an entity has this, which is how a copy is known.
#[derive(Component)]
#[relationship(relationship_target = VisitChildren)]
struct VisitOf {
    #[relationship]
    owner: Entity,
    visit: Option<Visit>,
}

#[derive(Component)]
#[relationship_target(relationship = VisitOf, linked_spawn)]
struct VisitChildren(SmallVec<[Entity; 2]>);

/// Which child of which visit it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Visit {
    pub machine: TypeId,
    /// Its place among the plugin's children.
    pub recipe: usize,
    pub depth: u16,
}

/// Children that belong to no visit. Bevy may still be writing to them, so they last until a system sweeps them up.
#[derive(Resource, Default)]
pub(crate) struct Strays(Vec<Entity>);

impl VisitChild {
    fn on_add(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
        if world.get::<VisitOf>(entity).is_none()
            && let Some(mut strays) = world.get_resource_mut::<Strays>()
        {
            strays.0.push(entity);
        }
    }

    /// A clone of the child alone is an ordinary entity.
    fn clone_with_owner(source: &SourceComponent, ctx: &mut ComponentCloneCtx) {
        let owner = source.read::<Self>().and_then(|it| it.owner);
        if owner.is_none_or(|it| ctx.entity_mapper().get_mapped(it) != it) {
            ctx.write_target_component(Self { owner: None });
        }
    }
}

pub(crate) fn spawn(world: &mut World, owner: Entity, visit: Visit) -> EntityWorldMut<'_> {
    let link = VisitOf { owner, visit: Some(visit) };
    world.spawn((link, VisitChild { owner: Some(owner) }, ChildOf(owner)))
}

/// Those of all the machines of `owner`.
pub(crate) fn all_of(world: &World, owner: Entity) -> impl Iterator<Item = (Entity, Visit)> {
    let children = world.get::<VisitChildren>(owner).into_iter().flat_map(|it| &it.0);
    children.filter_map(|&child| Some((child, world.get::<VisitOf>(child)?.visit?)))
}

/// Makes strays of the children of one machine.
pub(crate) fn disown(world: &mut World, owner: Entity, machine: TypeId) {
    let own = all_of(world, owner).filter(|it| it.1.machine == machine);
    for child in own.map(|it| it.0).collect::<Vec<_>>() {
        world.entity_mut(child).remove::<VisitOf>();
        world.resource_mut::<Strays>().0.push(child);
    }
}

pub(crate) fn sweep(world: &mut World) {
    while let Some(stray) = world.resource_mut::<Strays>().0.pop() {
        _ = world.try_despawn(stray);
    }
}
