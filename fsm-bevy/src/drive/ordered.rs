//! The turns of one kind of machine, in an order of the game's choosing.

use bevy_ecs::prelude::*;
use bevy_ecs::system::ScheduleSystem;

use super::{Machines, News, ParamAndFrame, Pass};
use crate::context::{EcsEnum, EcsStates};

impl<const KIND: u8> Pass<KIND> {
    pub fn in_order<E: EcsEnum, S: EcsStates<E>, C: Component + Ord>() -> ScheduleSystem {
        Box::new(IntoSystem::into_system(Self::drive_in_order::<E, S, C>))
    }

    fn drive_in_order<E: EcsEnum, S: EcsStates<E>, C: Component + Ord>(
        mut news: Deferred<News<E, S>>,
        mut machines: Machines<E, S>,
        ranks: Query<&C>,
        mut param: ParamAndFrame<E, S>,
        mut commands: Commands,
    ) {
        let round = Self::round(&param.p1());
        let Some(world) = news.context(param.p0(), &machines) else { return };
        let mut all: Vec<_> = machines.iter_mut().collect();
        all.sort_by_cached_key(|&(entity, ..)| ranks.get(entity).ok());
        Self::turns(all.into_iter(), (world, commands.reborrow()), round, &mut news.entities);
    }
}
