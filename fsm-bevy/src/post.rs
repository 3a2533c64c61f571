//! Carries a message to each of an entity's machines that takes its type.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_utils::prelude::ShortName;
use fsm_core::Dispatcher;

use crate::context::{EcsEnum, EcsStates};
use crate::drive::lifecycle;
use crate::machine::Machine;
use crate::report::{Named, warn_once};

/// A reply runs a system, so a dispatcher's default limit would hold up the frame for too long.
const REPLY_LIMIT: usize = 100_000;

type Letter<M> = (Arc<M>, Duration);

/// It says whether the entity has its kind of machine.
type Receiver<M> = fn(&mut World, Entity, &Letter<M>) -> bool;

/// A reply waits here for the delivery that caused it to end, so that replies never nest, and endless ones are caught.
#[derive(Resource)]
struct Post<M: Send + Sync + 'static> {
    receivers: Arc<[Receiver<M>]>,
    replies: Dispatcher<Entity, Letter<M>>,
    is_delivering: bool,
}

/// Ends the delivery when it is dropped, after a panic too.
struct Delivery<'w, M: Send + Sync + 'static> {
    world: &'w mut World,
    receivers: Arc<[Receiver<M>]>,
    has_ended: bool,
}

pub(crate) fn register<E: EcsEnum, S: EcsStates<E>>(world: &mut World) {
    let empty = || {
        let mut replies = Dispatcher::new();
        replies.set_reply_limit(REPLY_LIMIT);
        Post::<E::Message> { receivers: Arc::new([]), replies, is_delivering: false }
    };
    let receiver: Receiver<E::Message> = |world, entity, (message, delay)| {
        let Some(mut machine) = world.get_mut::<Machine<E, S>>(entity) else { return false };
        if delay.is_zero() {
            lifecycle::attend::<E, S>(world, entity, Some(Arc::clone(message)));
        } else {
            machine.bypass_change_detection().post(Arc::clone(message), *delay);
        }
        true
    };
    let mut post = world.get_resource_or_insert_with(empty);
    post.receivers = post.receivers.iter().copied().chain([receiver]).collect();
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
    let letter = (Arc::new(message), delay);
    if std::mem::replace(&mut post.is_delivering, true) {
        post.replies.send(to, to, letter);
        return Ok(());
    }
    let mut delivery = Delivery { receivers: Arc::clone(&post.receivers), world, has_ended: false };
    delivery.hand_over(to, &letter);
    if delivery.end_if_unanswered() {
        return Ok(());
    }
    let delivered = Dispatcher::deliver_in(&mut delivery, Delivery::replies, |delivery, reply| {
        delivery.hand_over(reply.to, &reply.message);
        Some(Ok::<_, Infallible>(()))
    });
    let endless = |_| {
        let to = Named::of(delivery.world, to);
        BevyError::error(format!(
            "machines kept answering each other's `{kind}`, which began at {to}"
        ))
    };
    delivered.map(drop).map_err(endless)
}

impl<M: Send + Sync + 'static> Delivery<'_, M> {
    fn replies(&mut self) -> &mut Dispatcher<Entity, Letter<M>> {
        &mut self.world.resource_mut::<Post<M>>().into_inner().replies
    }

    /// It looks the post up once for both, since that is a large part of what a message costs.
    fn end_if_unanswered(&mut self) -> bool {
        let mut post = self.world.resource_mut::<Post<M>>();
        self.has_ended = post.replies.waiting().next().is_none();
        post.is_delivering = !self.has_ended;
        self.has_ended
    }

    fn hand_over(&mut self, to: Entity, letter: &Letter<M>) {
        let takers =
            self.receivers.iter().filter(|receive| receive(self.world, to, letter)).count();
        if takers == 0
            && let Ok(archetype) = self.world.get_entity(to).map(|it| it.archetype().id())
        {
            warn_once(self.world, archetype.index(), move |world| {
                let (to, kind) = (Named::of(world, to), ShortName::of::<M>());
                format!("{to} was sent a `{kind}`, and has no machine that takes one")
            });
        }
    }
}

impl<M: Send + Sync + 'static> Drop for Delivery<'_, M> {
    fn drop(&mut self) {
        if !self.has_ended {
            self.world.resource_mut::<Post<M>>().is_delivering = false;
        }
    }
}
