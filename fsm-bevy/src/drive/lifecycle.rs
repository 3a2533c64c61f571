//! Calls of one machine, outside its turns.

use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::archetype::Archetype;
use bevy_ecs::component::Components;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{BoxedSystem, ParamBuilder, ParamSetBuilder};
use bevy_utils::prelude::ShortName;
use fsm_core::FsmEnum;

use super::{Fallible, MachineData, Machines, Param, has_news, including_disabled, own};
use crate::context::{Ctx, EcsEnum, EcsStates};
use crate::events::attempt;
use crate::machine::{Driver, Gate, Machine, Phase};
use crate::report::{Named, warn_once};
use crate::show::Stage;
use crate::watch::Note;

type Message<E> = Option<Arc<<E as FsmEnum>::Message>>;

/// It gives the message back if the machine cannot run, and otherwise says whether it has notes to show.
type Call<E> = BoxedSystem<In<(Entity, Message<E>)>, Result<bool, Message<E>>>;

/// The system is made for the first machine, since a plugin with none needs nothing of its context.
#[derive(Resource)]
pub(crate) struct Caller<E: EcsEnum, S: EcsStates<E>>(Option<Call<E>>, PhantomData<fn() -> S>);

impl<E: EcsEnum, S: EcsStates<E>> Default for Caller<E, S> {
    fn default() -> Self {
        Self(None, PhantomData)
    }
}

/// Sees to it that machines are stopped.
pub(super) fn prepare<E: EcsEnum, S: EcsStates<E>>(world: &mut World) {
    if !std::mem::replace(&mut world.resource_mut::<Driver<E, S>>().is_prepared, true) {
        let machines = including_disabled::<MachineData<E, S>, E::Filter>(world);
        let all = including_disabled::<&mut Machine<E, S>, ()>(world);
        let params = (ParamBuilder, ParamSetBuilder((machines, all)), ParamBuilder, ParamBuilder);
        let stop = params.build_state(world).build_any_system(stop::<E, S>);
        world.add_observer(stop);
    }
}

/// Starts a machine that has just been inserted, or loads its save.
pub(crate) fn welcome<E: EcsEnum, S: EcsStates<E>>(world: &mut World, entity: Entity) {
    let mut driver = world.resource_mut::<Driver<E, S>>();
    driver.arrivals.push(entity);
    let copier = driver.copier;
    if !driver.is_prepared {
        prepare::<E, S>(world);
    }
    let Some(mut machine) = world.get_mut::<Machine<E, S>>(entity) else { return };
    machine.copier = machine.copier.map(|own| copier.unwrap_or(own));
    if machine.gate == Gate::Copied {
        return catch_up::<E, S>(world, entity);
    }
    machine.gate = Gate::Starting;
    attend::<E, S>(world, entity, None);
    if let Some(mut machine) = world.get_mut::<Machine<E, S>>(entity)
        && machine.gate == Gate::Starting
    {
        machine.gate = Gate::Open;
    }
}

/// Does what waits for a machine and then delivers `message`, if it has a context now.
pub(crate) fn attend<E: EcsEnum, S: EcsStates<E>>(
    world: &mut World,
    entity: Entity,
    message: Message<E>,
) {
    let system = world.resource_mut::<Caller<E, S>>().0.take();
    let mut system = system.unwrap_or_else(|| {
        let mut system: Call<E> = Box::new(IntoSystem::into_system(call::<E, S>));
        system.initialize(world);
        system
    });
    let outcome = system.run_without_applying_deferred((entity, message), world);
    if let Ok(Ok(true)) = outcome {
        // Before the hooks' commands.
        let show = move |world: &mut World| Stage::<E, S>::of(world).show(world, entity);
        world.commands().queue(show);
    }
    system.queue_deferred(world.into());
    world.resource_mut::<Caller<E, S>>().0 = Some(system);
    if let Ok(Err(message)) = outcome {
        if let Some((mut machine, message)) = world.get_mut::<Machine<E, S>>(entity).zip(message) {
            machine.bypass_change_detection().post(message, Duration::ZERO);
        }
        catch_up::<E, S>(world, entity);
    }
    world.flush();
}

/// Does what needs no context: loads a save that waits, and shows the machine as it is.
pub(super) fn catch_up<E: EcsEnum, S: EcsStates<E>>(world: &mut World, entity: Entity) {
    let Some(mut machine) = world.get_mut::<Machine<E, S>>(entity) else { return };
    let loaded = machine.bypass_change_detection().load_pending();
    machine.bypass_change_detection().manager.__report_restore();
    let has_news = has_news(&mut machine, true);
    if let Some(loaded) = loaded {
        loaded.report(world, entity);
    }
    if has_news {
        Stage::<E, S>::of(world).show(world, entity);
    }
}

#[allow(clippy::type_complexity, reason = "it is a system")]
fn call<E: EcsEnum, S: EcsStates<E>>(
    In((entity, message)): In<(Entity, Message<E>)>,
    mut machines: Machines<E, S>,
    mut param: ParamSet<(Fallible<E::Param>, Res<Stage<E, S>>)>,
    components: &Components,
    mut commands: Commands,
) -> Result<bool, Message<E>> {
    let is_watched = param.p1().is_watched(components);
    let (Ok((_, mut tracked, me)), Ok(world)) = (machines.get_mut(entity), param.p0()) else {
        return Err(message);
    };
    let mut ctx = Ctx { entity, me: own::<E>(me), world, commands: commands.reborrow() };
    let machine = tracked.bypass_change_detection();
    if machine.needs_attention && (machine.is_shut_in() || !machine.attend(&mut ctx)) {
        return Err(message);
    }
    if let Some(message) = message {
        machine.receive(&message, &mut ctx);
    }
    // A new machine's observer may be yet to come.
    let is_watched = is_watched || machine.gate == Gate::Starting;
    Ok(has_news(&mut tracked, is_watched))
}

/// `Discard` comes while the entity still has all its components.
#[allow(clippy::type_complexity, reason = "it is a system")]
fn stop<E: EcsEnum, S: EcsStates<E>>(
    discarded: On<Discard<Machine<E, S>>>,
    mut before_hooks: Commands,
    mut machines: ParamSet<(Machines<E, S>, Query<&mut Machine<E, S>>)>,
    mut param: Param<E>,
    mut commands: Commands,
) {
    let (entity, mut has_stopped) = (discarded.entity, false);
    if let (Ok((_, mut machine, me)), Ok(world)) = (machines.p0().get_mut(entity), param.p0())
        && machine.phase == Phase::Live
    {
        let mut ctx = Ctx { entity, me: own::<E>(me), world, commands: commands.reborrow() };
        attempt(&mut ctx, |ctx| machine.manager.stop(ctx));
        has_stopped = true;
    }
    let mut all = machines.p1();
    let Ok(machine) = all.get_mut(entity).map(Mut::into_inner) else { return };
    if machine.phase == Phase::Live && machine.is_running() && !has_stopped {
        machine.manager.__report_restore();
        let exits = Note::of_stop(machine.view());
        machine.manager.observer_mut().add(exits);
        if let Some(archetype) = discarded.trigger().old_archetype.map(Archetype::id) {
            let text = move |world: &World| {
                let (kind, whose) = (ShortName::of::<Machine<E, S>>(), Named::of(world, entity));
                format!("the {kind} of {whose} has gone with no `on_exit`, since it had no context")
            };
            commands.queue(move |world: &mut World| warn_once(world, archetype.index(), text));
        }
    }
    let watch = machine.manager.observer_mut().take_notes();
    before_hooks
        .queue(move |world: &mut World| Stage::<E, S>::of(world).see_off(world, entity, watch));
}
