//! The turns of one kind of machine, on Bevy's threads.

use std::sync::{Mutex, PoisonError};

use bevy_ecs::prelude::*;
use bevy_ecs::system::{ParamBuilder, ReadOnlySystemParam, ScheduleSystem};

use super::{Clocks, Machines, Param, Pass, collect, own};
use crate::context::{Ctx, EcsEnum, EcsStates};
use crate::show::{self, News};

impl<const KIND: u8> Pass<KIND> {
    pub fn in_parallel<E: EcsEnum<Param: ReadOnlySystemParam>, S: EcsStates<E>>(
        world: &mut World,
    ) -> ScheduleSystem {
        // A context needs its parameter to itself, so there is one for each thread, and for the one that waits.
        let threads = std::thread::available_parallelism().map_or(1, usize::from) + 1;
        let params: Vec<_> = (0..threads).map(|_| ParamBuilder).collect();
        let builder = (ParamBuilder, params, ParamBuilder, ParamBuilder);
        Box::new(builder.build_state(world).build_system(Self::drive_in_parallel::<E, S>))
    }

    fn drive_in_parallel<E: EcsEnum, S: EcsStates<E>>(
        mut machines: Machines<E, S>,
        params: Vec<Param<E>>,
        commands: ParallelCommands,
        clocks: Clocks<E, S>,
    ) {
        let (dt, params) =
            (Self::dt(&clocks), params.into_iter().map(Mutex::new).collect::<Vec<_>>());
        let take_param = || {
            let free = params.iter().find_map(|it| it.try_lock().ok());
            free.unwrap_or_else(|| params[0].lock().unwrap_or_else(PoisonError::into_inner))
        };
        machines.par_iter_mut().for_each_init(take_param, |param, (entity, mut machine, me)| {
            commands.command_scope(|mut commands| {
                let mut ctx = Ctx {
                    entity,
                    me: own::<E>(me),
                    world: param.p0(),
                    commands: commands.reborrow(),
                };
                let mut news = News::new();
                Self::turn(machine.bypass_change_detection(), &mut ctx, dt);
                collect(entity, &mut machine, &mut news, 0);
                show::queue::<E, S>(&mut ctx.commands, news);
            });
        });
    }
}
