//! What a pass leaves to be done when its commands are applied.

use std::marker::PhantomData;

use bevy_ecs::error::Severity;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemBuffer, SystemMeta, SystemParamValidationError};
use bevy_ecs::world::DeferredWorld;
use bevy_utils::prelude::ShortName;

use super::{Fallible, Machines};
use crate::context::{EcsEnum, EcsStates};
use crate::machine::Machine;
use crate::report::{Named, handle};
use crate::show::Stage;
use crate::visit_child;

/// What the passes of one plugin share.
#[derive(Resource)]
pub(crate) struct Passes<E: EcsEnum, S: EcsStates<E>> {
    pub is_real_time: bool,
    /// In this frame, and with a context.
    pub has_run: bool,
    /// Since the context was last whole.
    has_complained: bool,
    machine: PhantomData<fn() -> (E, S)>,
}

pub(super) struct News<E, S> {
    /// Those whose machines have notes. The notes stay there, so that nothing can overtake them.
    pub entities: Vec<Entity>,
    /// Whether the pass had its context; if not, a machine that waits for it, and what is missing.
    outcome: Option<Result<(), (Entity, SystemParamValidationError)>>,
    machine: PhantomData<fn() -> (E, S)>,
}

impl<E: EcsEnum, S: EcsStates<E>> Passes<E, S> {
    pub fn new(is_real_time: bool) -> Self {
        Self { is_real_time, has_run: false, has_complained: false, machine: PhantomData }
    }
}

impl<E: EcsEnum, S: EcsStates<E>> News<E, S> {
    /// A context that is not whole is a mistake only if some machine needs it.
    pub fn context<P>(&mut self, param: Fallible<P>, machines: &Machines<E, S>) -> Option<P> {
        match param {
            Ok(param) => {
                self.outcome = Some(Ok(()));
                Some(param)
            }
            Err(error) => {
                self.outcome = machines.iter().next().map(|(entity, ..)| Err((entity, error)));
                None
            }
        }
    }

    fn complain(world: &World, entity: Entity, error: &SystemParamValidationError) {
        let (kind, whose) = (ShortName::of::<Machine<E, S>>(), Named::of(world, entity));
        let text = format!(
            "the {kind} of {whose} waits, as do all of its kind, for a part of their context. {error}"
        );
        let severity = if error.skipped { Severity::Warning } else { Severity::Error };
        handle(world, BevyError::new(severity, text));
    }
}

impl<E: EcsEnum, S: EcsStates<E>> SystemBuffer for News<E, S> {
    fn apply(&mut self, _: &SystemMeta, world: &mut World) {
        if let Some(outcome) = self.outcome.take() {
            let mut passes = world.resource_mut::<Passes<E, S>>();
            passes.has_run |= outcome.is_ok();
            let has_complained = std::mem::replace(&mut passes.has_complained, outcome.is_err());
            if let (Err((entity, error)), false) = (outcome, has_complained) {
                Self::complain(world, entity, &error);
            }
        }
        if !self.entities.is_empty() {
            // As a command, where Bevy catches an observer's panic.
            self.queue_showing(&mut world.commands());
            world.flush();
        }
    }

    fn queue(&mut self, _: &SystemMeta, mut world: DeferredWorld) {
        self.queue_showing(&mut world.commands());
    }
}

impl<E: EcsEnum, S: EcsStates<E>> News<E, S> {
    fn queue_showing(&mut self, commands: &mut Commands) {
        let entities = self.entities.clone();
        self.entities.clear();
        commands.queue(move |world: &mut World| {
            visit_child::sweep(world);
            let stage = Stage::<E, S>::of(world);
            for entity in entities {
                stage.show(world, entity);
            }
        });
    }
}

impl<E, S> Default for News<E, S> {
    fn default() -> Self {
        Self { entities: Vec::new(), outcome: None, machine: PhantomData }
    }
}
