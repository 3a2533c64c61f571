//! The turns of one kind of machine, on Bevy's threads.

use std::sync::{Mutex, PoisonError};

use bevy_ecs::prelude::*;
use bevy_ecs::system::{ParamBuilder, ReadOnlySystemParam, ScheduleSystem};

use super::{Frame, Machines, News, Param, Pass, own};
use crate::context::{Ctx, EcsEnum, EcsStates};

impl<const KIND: u8> Pass<KIND> {
    pub fn in_parallel<E: EcsEnum<Param: ReadOnlySystemParam>, S: EcsStates<E>>() -> ScheduleSystem
    {
        // A context needs its parameter to itself, so there is one for each thread, and for the one that waits.
        let threads = std::thread::available_parallelism().map_or(1, usize::from) + 1;
        let params: Vec<_> = (0..threads).map(|_| ParamBuilder).collect();
        let builder = (ParamBuilder, ParamBuilder, params, ParamBuilder, ParamBuilder);
        Box::new(IntoSystem::into_system(builder.build_system(Self::drive_in_parallel::<E, S>)))
    }

    fn drive_in_parallel<E: EcsEnum, S: EcsStates<E>>(
        mut news: Deferred<News<E, S>>,
        mut machines: Machines<E, S>,
        mut params: Vec<Param<E>>,
        commands: ParallelCommands,
        frame: Frame<E, S>,
    ) {
        if news.context(params[0].p0(), &machines).is_none() {
            return;
        }
        let (round, news) = (Self::round(&frame), Mutex::new(&mut news.entities));
        let params: Vec<_> = params.into_iter().map(Mutex::new).collect();
        let take_param = || {
            let free = params.iter().find_map(|it| it.try_lock().ok());
            free.unwrap_or_else(|| params[0].lock().unwrap_or_else(PoisonError::into_inner))
        };
        machines.par_iter_mut().for_each_init(take_param, |param, (entity, mut machine, me)| {
            commands.command_scope(|mut commands| {
                let Ok(world) = param.p0() else { return };
                let mut ctx =
                    Ctx { entity, me: own::<E>(me), world, commands: commands.reborrow() };
                if Self::turn(&mut machine, &mut ctx, round) {
                    news.lock().unwrap_or_else(PoisonError::into_inner).push(entity);
                }
            });
        });
    }
}
