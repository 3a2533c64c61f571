//! Carries a message to each of an entity's machines that takes its type.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_utils::prelude::ShortName;
use fsm_core::Dispatcher;

use crate::context::{EcsEnum, EcsStates};
use crate::machine::Machine;
use crate::named::Named;

/// A reply runs a system, so a dispatcher's default limit would hold up the frame for too long.
const REPLY_LIMIT: usize = 100_000;

type Letter<M> = (Arc<M>, Duration);
type Receiver<M> = fn(&mut World, Entity, &Letter<M>);

/// A reply waits here for the delivery that caused it to end, so that replies never nest, and endless ones are caught.
#[derive(Resource)]
pub(crate) struct Post<M: Send + Sync + 'static> {
    receivers: Vec<Receiver<M>>,
    waiting: Dispatcher<Entity, Letter<M>>,
    is_delivering: bool,
}

pub(crate) fn register<E: EcsEnum, S: EcsStates<E>>(world: &mut World) {
    let empty = || {
        let mut waiting = Dispatcher::new();
        waiting.set_reply_limit(REPLY_LIMIT);
        Post::<E::Message> { receivers: Vec::new(), waiting, is_delivering: false }
    };
    world.get_resource_or_insert_with(empty).receivers.push(|world, entity, (message, delay)| {
        let Some(mut machine) = world.get_mut::<Machine<E, S>>(entity) else { return };
        machine.bypass_change_detection().post(Arc::clone(message), *delay);
        if delay.is_zero() {
            Machine::<E, S>::attend_now(world, entity);
        }
    });
}

pub(crate) fn send<M: Send + Sync + 'static>(
    world: &mut World,
    to: Entity,
    message: M,
    delay: Duration,
) -> Result {
    let kind = ShortName::of::<M>();
    let Some(mut post) = world.get_resource_mut::<Post<M>>() else {
        let to = Named::of(world, to);
        return Err(BevyError::error(format!(
            "{to} was sent a `{kind}`, which no plugin's machine takes"
        )));
    };
    post.waiting.send(to, to, (Arc::new(message), delay));
    if std::mem::replace(&mut post.is_delivering, true) {
        return Ok(());
    }
    let delivered = Dispatcher::deliver_in(
        world,
        |world| &mut world.resource_mut::<Post<M>>().into_inner().waiting,
        |world, telegram| {
            for position in 0..world.resource::<Post<M>>().receivers.len() {
                world.resource::<Post<M>>().receivers[position](
                    world,
                    telegram.to,
                    &telegram.message,
                );
            }
            Some(Ok::<_, Infallible>(()))
        },
    );
    world.resource_mut::<Post<M>>().is_delivering = false;
    let endless = |_| {
        let to = Named::of(world, to);
        BevyError::error(format!(
            "machines kept answering each other's `{kind}`, which began at {to}"
        ))
    };
    delivered.map(drop).map_err(endless)
}
