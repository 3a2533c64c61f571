//! The turns of one kind of machine, in an order of the game's choosing.

use bevy_ecs::prelude::*;
use bevy_ecs::system::ScheduleSystem;

use super::{Clocks, Machines, Pass};
use crate::context::{EcsEnum, EcsStates};
use crate::show::{self, News};

impl<const KIND: u8> Pass<KIND> {
    pub fn in_order<E: EcsEnum, S: EcsStates<E>, C: Component + Ord>(
        _: &mut World,
    ) -> ScheduleSystem {
        Box::new(IntoSystem::into_system(Self::drive_in_order::<E, S, C>))
    }

    fn drive_in_order<E: EcsEnum, S: EcsStates<E>, C: Component + Ord>(
        mut machines: Machines<E, S>,
        ranks: Query<&C>,
        mut param: ParamSet<(E::Param, Clocks<'static, E, S>)>,
        mut commands: Commands,
    ) {
        let (dt, mut news) = (Self::dt(&param.p1()), News::new());
        let mut all: Vec<_> = machines.iter_mut().collect();
        all.sort_by_cached_key(|&(entity, ..)| ranks.get(entity).ok());
        Self::turns(all.into_iter(), (param.p0(), commands.reborrow()), dt, &mut news, 0);
        show::queue::<E, S>(&mut commands, news);
    }
}
