//! Calls of one machine, outside its turns.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;

use super::{Machines, Param, collect, own};
use crate::context::{Ctx, EcsEnum, EcsStates};
use crate::machine::{Machine, Phase, check};
use crate::show::{self, News};
use crate::watch::Note;

/// Does what waits for a machine, if it has a context now.
pub(crate) fn attend<E: EcsEnum, S: EcsStates<E>>(world: &mut World, entity: Entity) {
    fn system<E: EcsEnum, S: EcsStates<E>>(
        In(entity): In<Entity>,
        mut machines: Machines<E, S>,
        mut param: Param<E>,
        mut commands: Commands,
    ) {
        let (Ok((_, mut machine, me)), mut news) = (machines.get_mut(entity), News::new()) else {
            return;
        };
        let mut ctx =
            Ctx { entity, me: own::<E>(me), world: param.p0(), commands: commands.reborrow() };
        machine.bypass_change_detection().attend(&mut ctx);
        collect(entity, &mut machine, &mut news, 0);
        show::queue::<E, S>(&mut ctx.commands, news);
    }
    // A resource that is missing may yet come. If it does not, the system of the turns says so.
    _ = world.run_system_cached_with(system::<E, S>, entity);
}

/// `Discard` comes while the entity still has all its components.
pub(crate) fn stop<E: EcsEnum, S: EcsStates<E>>(
    discarded: On<Discard<Machine<E, S>>>,
    mut machines: Machines<E, S, Allow<Disabled>>,
    param: Option<Param<E>>,
    mut commands: Commands,
) {
    let (entity, mut news) = (discarded.entity, News::new());
    if let (Ok((_, mut machine, me)), Some(mut param)) = (machines.get_mut(entity), param)
        && machine.phase == Phase::Live
    {
        let mut ctx =
            Ctx { entity, me: own::<E>(me), world: param.p0(), commands: commands.reborrow() };
        let stopped = machine.manager.stop(E::__lend(&mut ctx));
        check(&mut ctx, stopped);
        collect(entity, &mut machine, &mut news, 0);
    }
    news.push((entity, Note::Unsure));
    show::queue::<E, S>(&mut commands, news);
}
