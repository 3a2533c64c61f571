//! The systems that give machines their turns.

pub(crate) mod audit;
pub(crate) mod lifecycle;
mod news;
mod ordered;
mod parallel;

use std::time::Duration;

use bevy_ecs::component::Components;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryData, QueryFilter, ReleaseStateQueryData};
use bevy_ecs::system::{ScheduleSystem, SystemParam, SystemParamValidationError};
use bevy_time::{Real, Time, Virtual};
use fsm_core::Hook;
use fsm_core::observe::FsmObserver;

use self::news::News;
pub(crate) use self::news::Passes;
use crate::clocks::Loading;
use crate::context::{Ctx, CtxOf, EcsEnum, EcsStates};
use crate::events::report;
use crate::machine::{Machine, Manager};
use crate::show::Stage;

type MachineData<E, S> = (Entity, &'static mut Machine<E, S>, <E as EcsEnum>::Data);

pub(crate) type Machines<'w, 's, E, S> = Query<'w, 's, MachineData<E, S>, <E as EcsEnum>::Filter>;

type Item<'w, 's, E> = <<E as EcsEnum>::Data as QueryData>::Item<'w, 's>;

/// It fails if a resource or a `Single` is missing, which must not make Bevy skip the system or panic.
type Fallible<P> = Result<P, SystemParamValidationError>;

/// A set is the one way to shorten the lifetimes of any parameter to those of a context.
pub(crate) type Param<'w, 's, E> = ParamSet<'w, 's, (Fallible<<E as EcsEnum>::Param>,)>;

/// In one set, so that a context may have the clocks too, as a pause menu does.
type ParamAndFrame<'w, 's, E, S> =
    ParamSet<'w, 's, (Fallible<<E as EcsEnum>::Param>, Frame<'static, E, S>)>;

/// A kind of update.
pub(crate) struct Pass<const KIND: u8>;

pub(crate) const UPDATE: u8 = 0;
pub(crate) const FIXED: u8 = 1;
pub(crate) const LATE: u8 = 2;

/// What a pass reads beside the context.
#[derive(SystemParam)]
pub(crate) struct Frame<'w, E: EcsEnum, S: EcsStates<E>> {
    passes: Res<'w, Passes<E, S>>,
    stage: Res<'w, Stage<E, S>>,
    components: &'w Components,
    loading: Res<'w, Loading>,
    /// That of the schedule: in `FixedUpdate` the fixed one, and in `Update` the virtual one.
    schedule: Res<'w, Time>,
    game: Res<'w, Time<Virtual>>,
    real: Res<'w, Time<Real>>,
}

/// What is the same for each turn of a pass.
#[derive(Clone, Copy)]
struct Round {
    /// `None` while time stands still, when not even a `when` rule may fire.
    dt: Option<Duration>,
    is_watched: bool,
}

impl<const KIND: u8> Pass<KIND> {
    const HOOK: Hook = [Hook::Update, Hook::FixedUpdate, Hook::LateUpdate][KIND as usize];

    fn round<E: EcsEnum, S: EcsStates<E>>(frame: &Frame<E, S>) -> Round {
        let dt = frame.schedule.delta();
        let dt = if frame.loading.is_under_way() {
            None
        } else if KIND != FIXED && frame.passes.is_real_time {
            Some(frame.real.delta())
        } else {
            (!(dt.is_zero() && frame.game.was_paused())).then_some(dt)
        };
        Round { dt, is_watched: frame.stage.is_watched(frame.components) }
    }

    #[inline(always)]
    fn update<E: EcsEnum, S: EcsStates<E>>(
        fsm: &mut Manager<E, S>,
        ctx: &mut CtxOf<'_, E>,
        dt: Duration,
    ) {
        let outcome = match KIND {
            UPDATE => fsm.update(E::__lend(ctx), dt),
            FIXED => fsm.fixed_update(E::__lend(ctx), dt),
            _ => fsm.late_update(E::__lend(ctx), dt),
        };
        if let Err(error) = outcome {
            report(&mut ctx.commands, ctx.entity, error);
        }
    }

    /// Says whether the machine has anything to show.
    #[inline(always)]
    fn turn<E: EcsEnum, S: EcsStates<E>>(
        tracked: &mut Mut<Machine<E, S>>,
        ctx: &mut CtxOf<'_, E>,
        Round { dt, is_watched }: Round,
    ) -> bool {
        let machine = tracked.bypass_change_detection();
        // Once the compiler knows that no guest listens, it leaves out their events.
        let is_plain = !machine.needs_attention && !machine.manager.observer().__hears_turns();
        match dt {
            Some(dt) if is_plain => Self::update(&mut machine.manager, ctx, dt),
            _ => Self::careful_turn(machine, ctx, dt),
        }
        has_news(tracked, is_watched)
    }

    #[cold]
    #[inline(never)]
    fn careful_turn<E: EcsEnum, S: EcsStates<E>>(
        machine: &mut Machine<E, S>,
        ctx: &mut CtxOf<'_, E>,
        dt: Option<Duration>,
    ) {
        if (!machine.needs_attention || machine.admit(ctx))
            && let Some(dt) = dt
        {
            Self::update(&mut machine.manager, ctx, dt);
            if machine.needs_attention && machine.manager.chart().clock() == Self::HOOK {
                machine.deliver(dt, ctx);
            }
        }
    }

    pub fn in_turn<E: EcsEnum, S: EcsStates<E>>() -> ScheduleSystem {
        Box::new(IntoSystem::into_system(Self::drive::<E, S>))
    }

    /// Bevy applies parameters in their order, so the news is shown before the hooks' commands.
    fn drive<E: EcsEnum, S: EcsStates<E>>(
        mut news: Deferred<News<E, S>>,
        mut machines: Machines<E, S>,
        mut param: ParamAndFrame<E, S>,
        mut commands: Commands,
    ) {
        let round = Self::round(&param.p1());
        if let Some(world) = news.context(param.p0(), &machines) {
            Self::turns(
                machines.iter_mut(),
                (world, commands.reborrow()),
                round,
                &mut news.entities,
            );
        }
    }

    /// One context serves all. It cannot be made before the first entity, and that cannot be taken
    /// out beforehand: Bevy's `fold` is a tight loop only over tables that it has not begun.
    #[inline(always)]
    fn turns<'a, 'w: 'a, 's, E: EcsEnum, S: EcsStates<E>>(
        machines: impl Iterator<Item = (Entity, Mut<'w, Machine<E, S>>, Item<'w, 's, E>)>,
        shared: (<E::Param as SystemParam>::Item<'a, 'a>, Commands<'a, 'a>),
        round: Round,
        news: &mut Vec<Entity>,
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
                if Self::turn(&mut machine, ctx, round) {
                    news.push(entity);
                }
            },
        );
    }
}

#[inline(always)]
pub(crate) fn own<'a, 'w: 'a, E: EcsEnum>(item: Item<'w, '_, E>) -> Item<'a, 'static, E> {
    E::Data::shrink(E::Data::release_state(item))
}

/// Whether a machine has notes to show. One that has any counts as changed, even if nobody needs them.
#[inline(always)]
fn has_news<E: EcsEnum, S: EcsStates<E>>(
    machine: &mut Mut<Machine<E, S>>,
    is_watched: bool,
) -> bool {
    if !machine.manager.observer().has_notes() {
        return false;
    }
    let watch = machine.manager.observer_mut();
    if !is_watched {
        watch.drop_notes();
    }
    is_watched
}

/// A query that also finds disabled entities. `Allow` would have to name each component that disables.
pub(crate) fn including_disabled<D: QueryData, F: QueryFilter>(
    world: &mut World,
) -> QueryState<D, F> {
    let mut filters = world.resource_mut::<DefaultQueryFilters>();
    let usual = std::mem::replace(&mut *filters, DefaultQueryFilters::empty());
    let query = QueryState::new(world);
    *world.resource_mut() = usual;
    query
}
