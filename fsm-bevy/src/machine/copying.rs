//! A machine in a clone of its entity, or in a scene.

use std::any::TypeId;
use std::marker::PhantomData;
use std::sync::Arc;

use bevy_ecs::entity::{ComponentCloneCtx, EntityMapper, MapEntities, SourceComponent};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::RelationshipHookMode;
use bevy_ecs::world::DeferredWorld;

use super::saving::{Loaded, PendingSave};
use super::{Driver, Gate, Machine, Phase};
use crate::context::{EcsEnum, EcsStates};
use crate::mapping::MappedEnum;
use crate::visit_child;

const HANDMADE: &str = "has states that the game put together, which no copy can make: \
    name them in `#[fsm(state = ..)]`, or spawn a new machine `with_save`";

/// What a copy of a machine takes. `Component` cannot ask it of the machine's types.
pub(crate) struct Copier<E: EcsEnum, S: EcsStates<E>> {
    pub make: fn() -> Machine<E, S>,
    pub map: fn(&mut Machine<E, S>, &mut dyn EntityMapper),
}

/// Stands beside each machine, and goes into any clone or scene. So a copy that lacks the machine is noticed.
#[derive(Component)]
#[component(on_insert = Self::on_insert, clone_behavior = Custom(Self::clone_component))]
#[cfg_attr(
    feature = "reflect",
    derive(bevy_reflect::Reflect),
    reflect(Component, type_path = false)
)]
pub(crate) struct HasMachine<E: EcsEnum, S: EcsStates<E>> {
    #[cfg_attr(feature = "reflect", reflect(ignore, clone))]
    machine: PhantomData<fn() -> (E, S)>,
}

#[cfg(feature = "reflect")]
impl_type_path!(HasMachine<E: EcsEnum, S: EcsStates<E>>);

impl<E: EcsEnum, S: EcsStates<E>> HasMachine<E, S> {
    fn clone_component(_: &SourceComponent, ctx: &mut ComponentCloneCtx) {
        ctx.write_target_component(Self::default());
    }

    fn on_insert(mut world: DeferredWorld, context: HookContext) {
        let entity = context.entity;
        if world.get::<Machine<E, S>>(entity).is_some() {
            return;
        }
        let Some(mut driver) = world.get_resource_mut::<Driver<E, S>>() else { return };
        if matches!(context.relationship_hook_mode, RelationshipHookMode::Skip) {
            // A scene writes one component after another, so the machine may yet come.
            driver.arrivals.push(entity);
        } else {
            let clear = driver.clear;
            world.commands().queue(move |world: &mut World| clear(world, entity));
        }
    }
}

impl<E: EcsEnum, S: EcsStates<E>> Default for HasMachine<E, S> {
    fn default() -> Self {
        Self { machine: PhantomData }
    }
}

impl<E: EcsEnum, S: EcsStates<E>> Machine<E, S> {
    /// Has `copy` go on from where this machine is. If that cannot be, `copy` says so when it is to run.
    pub(super) fn copy_onto(&self, copy: &mut Self) {
        let mut snapshot = self.manager.snapshot();
        let is_handmade = self.copier.is_none() || self.manager.observer().is_edited;
        let is_new = !is_handmade && self.complete(&mut snapshot);
        if is_handmade {
            snapshot.__lack(HANDMADE);
        }
        // States that have yet to run hold nothing that new ones would lack.
        let is_plain = |it: &super::Waiting<E, S>| it.save.is_none() && !it.mailbox.has_call();
        let is_alike = is_new && !copy.is_running() && self.waiting.as_deref().is_none_or(is_plain);
        let waiting = copy.waiting();
        waiting.save = (!is_alike).then_some(PendingSave { snapshot, is_new, is_copy: true });
        waiting.mailbox.refill(self.messages().map(|(left, it)| (left, Arc::clone(it))));
    }

    pub(super) fn clone_component(source: &SourceComponent, ctx: &mut ComponentCloneCtx) {
        let Some(machine) = source.read::<Self>() else { return };
        let (from, to) = (ctx.source(), ctx.target());
        if ctx.moving() {
            ctx.queue_deferred(move |world, _| Self::move_over(world, from, to));
        } else if let Some(copier) = machine.copier {
            let mut copy = (copier.make)();
            machine.copy_onto(&mut copy);
            if !ctx.linked_cloning() {
                return ctx.write_target_component(copy);
            }
            // By then the mapper knows the children's clones.
            ctx.queue_deferred(move |world, mut mapper| {
                copy.map_if_able(&mut mapper);
                copy.shut_in(Gate::Copied);
                world.entity_mut(to).insert(copy);
            });
        } else {
            let mut snapshot = machine.manager.snapshot();
            snapshot.__lack(HANDMADE);
            let refusal = Loaded(snapshot.check().map(|()| Vec::new()));
            ctx.queue_deferred(move |world, _| refusal.report(world, to));
        }
    }

    /// Bevy's own move would look like a removal, and stop it.
    fn move_over(world: &mut World, from: Entity, to: Entity) {
        let Some(mut machine) = world.get_mut::<Self>(from) else { return };
        let phase = std::mem::replace(&mut machine.phase, Phase::Forgotten);
        visit_child::disown(world, from, TypeId::of::<Self>());
        let Some(mut machine) = world.entity_mut(from).take::<Self>() else { return };
        machine.phase = phase;
        if phase == Phase::Live {
            machine.note_states();
        }
        machine.shut_in(Gate::Copied);
        world.entity_mut(to).insert(machine);
    }

    pub(super) fn map_if_able(&mut self, mapper: &mut impl EntityMapper) {
        if let Some(copier) = self.copier {
            (copier.map)(self, mapper);
        }
    }
}

/// It maps a save of the machine, and loads that. So observers get a [`Restored`](crate::Restored), and a machine
/// whose save is partial reports that and stays as it is.
impl<E: EcsEnum + MappedEnum, S: EcsStates<E>> MapEntities for Machine<E, S> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        let mut save = self.save();
        save.map_entities(mapper);
        let waiting = self.waiting();
        let (pending, has_call) = (waiting.save.as_ref(), waiting.mailbox.has_call());
        let (is_pending, is_copy) = (pending.is_some(), pending.is_some_and(|it| it.is_copy));
        if save.is_new && !is_pending && !has_call {
            waiting.mailbox.refill(save.messages.into_iter().map(|it| (it.0, Arc::new(it.1))));
        } else if is_pending {
            self.keep(save, is_copy);
        } else if let Err(error) = self.load(&save) {
            log::error!("the entities in a machine have not been mapped: {error}");
        }
    }
}
