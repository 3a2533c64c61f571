//! What a system or a hook can ask of any entity's machine.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_utils::prelude::ShortName;
use fsm_core::FsmError;

use crate::context::{EcsEnum, EcsStates};
use crate::machine::{Driver, Machine, Manager};
use crate::post;
use crate::report::{Named, warn_once};

/// Methods of `Commands`, for systems and for a hook's `ctx.commands`.
///
/// Each happens when the commands are applied, or else once the machine can run. It does nothing for an entity
/// that is gone. For one that has no such machine it logs a warning, once for all entities with the same components.
/// It is an error if no plugin drives any such machine.
pub trait FsmCommands {
    /// Sends `message` to each of the entity's machines that takes its type.
    fn send(&mut self, entity: Entity, message: impl Send + Sync + 'static) {
        self.send_after(entity, message, Duration::ZERO);
    }

    /// The same after `delay` on that machine's clock. The message waits in the machine, so it is paused, saved
    /// and despawned with it.
    fn send_after(&mut self, entity: Entity, message: impl Send + Sync + 'static, delay: Duration);

    /// Lends the entity's manager and its context to `call`, for any of the manager's methods.
    ///
    /// ```
    /// # use {bevy_ecs::prelude::*, fsm_bevy::prelude::*};
    /// # #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    /// # #[fsm(context = Ctx<'_, &'static Name>, state = ())]
    /// # enum Hero { Walk, Stunned }
    /// # fn stun(mut commands: Commands, hero: Entity) {
    /// commands.call(hero, |fsm: &mut Manager<Hero>, ctx| fsm.push_state(ctx, Hero::Stunned));
    /// # }
    /// ```
    fn call<E: EcsEnum, S: EcsStates<E>>(
        &mut self,
        entity: Entity,
        call: impl FnOnce(&mut Manager<E, S>, &mut E::Context<'_>) -> Result<(), FsmError<E>>
        + Send
        + Sync
        + 'static,
    );
}

impl FsmCommands for Commands<'_, '_> {
    fn send_after(&mut self, entity: Entity, message: impl Send + Sync + 'static, delay: Duration) {
        self.queue(move |world: &mut World| post::send(world, entity, message, delay));
    }

    fn call<E: EcsEnum, S: EcsStates<E>>(
        &mut self,
        entity: Entity,
        call: impl FnOnce(&mut Manager<E, S>, &mut E::Context<'_>) -> Result<(), FsmError<E>>
        + Send
        + Sync
        + 'static,
    ) {
        self.queue(move |world: &mut World| {
            let kind = ShortName::of::<Machine<E, S>>();
            let Some(&Driver::<E, S> { attend, .. }) = world.get_resource() else {
                let entity = Named::of(world, entity);
                return Err(BevyError::error(format!(
                    "{entity} was called as a `{kind}`, which no plugin drives: name its states, as in `Manager<Key, States>` or `BrainManager<Types>`"
                )));
            };
            if let Some(mut machine) = world.get_mut::<Machine<E, S>>(entity) {
                machine.bypass_change_detection().add_call(Box::new(call));
                attend(world, entity, None);
            } else if let Ok(archetype) = world.get_entity(entity).map(|it| it.archetype().id()) {
                warn_once(world, archetype.index(), move |world| {
                    format!("{} was called as a `{kind}`, and has none", Named::of(world, entity))
                });
            }
            Ok(())
        });
    }
}
