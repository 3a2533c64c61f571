//! The systems that give machines their turns.

pub(crate) mod incomplete;
pub(crate) mod lifecycle;
mod ordered;
mod parallel;

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryData, ReleaseStateQueryData};
use bevy_ecs::system::{ScheduleSystem, SystemParam};
use bevy_time::{Real, Time, Virtual};
use fsm_core::{FsmError, Hook};

use crate::context::{Ctx, CtxOf, EcsEnum, EcsStates};
use crate::machine::{Driver, Machine, Manager, check};
use crate::show::{self, News};

pub(crate) type Machines<'w, 's, E, S, F = ()> =
    Query<'w, 's, (Entity, &'static mut Machine<E, S>, <E as EcsEnum>::Data), F>;

type Item<'w, 's, E> = <<E as EcsEnum>::Data as QueryData>::Item<'w, 's>;

/// A set is the one way to shorten the lifetimes of any parameter to those of a context.
pub(crate) type Param<'w, 's, E> = ParamSet<'w, 's, (<E as EcsEnum>::Param,)>;

/// A kind of update.
pub(crate) struct Pass<const KIND: u8>;

pub(crate) const UPDATE: u8 = 0;
pub(crate) const FIXED: u8 = 1;
pub(crate) const LATE: u8 = 2;

#[derive(SystemParam)]
pub(crate) struct Clocks<'w, E: EcsEnum, S: EcsStates<E>> {
    driver: Res<'w, Driver<E, S>>,
    /// In `FixedUpdate` the fixed one, and otherwise the virtual one.
    schedule: Res<'w, Time>,
    game: Res<'w, Time<Virtual>>,
    real: Res<'w, Time<Real>>,
}

impl<const KIND: u8> Pass<KIND> {
    const HOOK: Hook = [Hook::Update, Hook::FixedUpdate, Hook::LateUpdate][KIND as usize];

    /// `None` while time stands still, when not even a `when` rule may fire.
    fn dt<E: EcsEnum, S: EcsStates<E>>(clocks: &Clocks<E, S>) -> Option<Duration> {
        match KIND {
            FIXED => Some(clocks.schedule.delta()),
            _ if clocks.driver.is_real_time => Some(clocks.real.delta()),
            _ => (!clocks.game.was_paused()).then(|| clocks.schedule.delta()),
        }
    }

    #[inline(always)]
    fn update<E: EcsEnum, S: EcsStates<E>>(
        fsm: &mut Manager<E, S>,
        ctx: &mut E::Context<'_>,
        dt: Duration,
    ) -> Result<(), FsmError<E>> {
        match KIND {
            UPDATE => fsm.update(ctx, dt),
            FIXED => fsm.fixed_update(ctx, dt),
            _ => fsm.late_update(ctx, dt),
        }
    }

    #[inline(always)]
    fn turn<E: EcsEnum, S: EcsStates<E>>(
        machine: &mut Machine<E, S>,
        ctx: &mut CtxOf<'_, E>,
        dt: Option<Duration>,
    ) {
        if machine.needs_attention && !machine.attend(ctx) {
            return;
        }
        let Some(dt) = dt else { return };
        let updated = Self::update(&mut machine.manager, E::__lend(ctx), dt);
        check(ctx, updated);
        if machine.needs_attention && machine.manager.chart().clock() == Self::HOOK {
            machine.deliver(dt, ctx);
        }
    }

    pub fn in_turn<E: EcsEnum, S: EcsStates<E>>(_: &mut World) -> ScheduleSystem {
        Box::new(IntoSystem::into_system(Self::drive::<E, S>))
    }

    fn drive<E: EcsEnum, S: EcsStates<E>>(
        mut machines: Machines<E, S>,
        // In one set, so that a context may have the clocks too, as a pause menu does.
        mut param: ParamSet<(E::Param, Clocks<'static, E, S>)>,
        mut commands: Commands,
        mut last_news: Local<usize>,
    ) {
        let (dt, mut news) = (Self::dt(&param.p1()), News::new());
        let shared = (param.p0(), commands.reborrow());
        Self::turns(machines.iter_mut(), shared, dt, &mut news, *last_news);
        *last_news = news.len();
        show::queue::<E, S>(&mut commands, news);
    }

    /// One context serves all. It cannot be made before the first entity, and that cannot be taken
    /// out beforehand: Bevy's `fold` is a tight loop only over tables that it has not begun.
    #[inline(always)]
    fn turns<'a, 'w: 'a, 's, E: EcsEnum, S: EcsStates<E>>(
        machines: impl Iterator<Item = (Entity, Mut<'w, Machine<E, S>>, Item<'w, 's, E>)>,
        shared: (<E::Param as SystemParam>::Item<'a, 'a>, Commands<'a, 'a>),
        dt: Option<Duration>,
        news: &mut News<E>,
        expected: usize,
    ) {
        let (shared, kept) = (&mut Some(shared), &mut None::<CtxOf<E>>);
        machines.fold(
            (),
            #[inline(always)]
            move |(), (entity, mut machine, me)| {
                let me = own::<E>(me);
                let ctx = if let Some(ctx) = kept {
                    (ctx.entity, ctx.me) = (entity, me);
                    ctx
                } else {
                    let Some((world, commands)) = shared.take() else { return };
                    kept.insert(Ctx { entity, me, world, commands })
                };
                Self::turn(machine.bypass_change_detection(), ctx, dt);
                collect(entity, &mut machine, news, expected);
            },
        );
    }
}

#[inline(always)]
pub(crate) fn own<'a, 'w: 'a, E: EcsEnum>(item: Item<'w, '_, E>) -> Item<'a, 'static, E> {
    E::Data::shrink(E::Data::release_state(item))
}

/// Moves a machine's notes into `news`, which gets the room for `expected` at once.
#[inline(always)]
fn collect<E: EcsEnum, S: EcsStates<E>>(
    entity: Entity,
    machine: &mut Mut<Machine<E, S>>,
    news: &mut News<E>,
    expected: usize,
) {
    if !machine.manager.observer().notes.is_empty() {
        if news.is_empty() {
            news.reserve(expected + expected / 4);
        }
        for note in machine.manager.observer_mut().notes.drain(..) {
            news.push((entity, note));
        }
    }
}
