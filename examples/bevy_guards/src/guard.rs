//! The pieces from which the guards' brain files are made.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use fsm_bevy::prelude::*;
use fsm_brain::{BrainTypes, Registry};

use crate::hero::Stick;
use crate::world::{Body, Journal, Position, REACH, Signal};

/// Names the types of the guards' brains.
#[derive(Debug)]
pub struct Guard;

/// A child of a guard for as long as he is alert.
#[derive(Component, Clone, Copy, Debug)]
pub struct Torch;

/// On a guard who has been beaten.
#[derive(Component, Clone, Copy, Debug)]
pub struct Down;

/// Where a guard stood as the frame began. His neighbours read this, since he may be writing his `Position`.
#[derive(Component, Clone, Copy, Debug)]
pub struct Seen(pub f32);

/// What a guard's actions see of the rest of the world.
#[derive(SystemParam)]
#[allow(missing_debug_implementations, reason = "a system parameter needs none")]
pub struct Around<'w, 's> {
    hero: Query<'w, 's, (Entity, &'static Position), With<Stick>>,
    guards: Query<'w, 's, &'static Seen, Without<Down>>,
    journal: ResMut<'w, Journal>,
}

/// The filter keeps a guard's `Position` apart from the hero's.
type Turn<'a> = Ctx<'a, Body, Around<'static, 'static>, Without<Stick>>;

impl BrainTypes for Guard {
    type Context<'a> = Turn<'a>;
    type Message = Signal;
}

/// In metres, and negative if the hero is behind.
fn to_hero(ctx: &Turn) -> f32 {
    ctx.world.hero.single().map_or(f32::INFINITY, |(_, at)| at.0 - ctx.me.at.0)
}

/// The metres to the nearest guard who stands between this one and the hero.
fn room_ahead(ctx: &Turn) -> f32 {
    let way = to_hero(ctx);
    let ahead = ctx.world.guards.iter().map(|seen| (seen.0 - ctx.me.at.0) * way.signum());
    ahead.filter(|&it| 0.0 < it && it < way.abs()).fold(f32::INFINITY, f32::min)
}

pub(crate) fn look_around(mut guards: Query<(&Position, &mut Seen)>) {
    for (at, mut seen) in &mut guards {
        seen.0 = at.0;
    }
}

pub(crate) fn registry() -> Registry<Guard> {
    let mut registry = Registry::<Guard>::new();
    registry
        .action_with("say", |words: &String, ctx, _| {
            ctx.world.journal.note(&ctx.me, &format!("says \"{words}\""));
        })
        .action_with("approach", |&speed: &f32, ctx, fsm| {
            ctx.me.at.0 += (speed * fsm.dt_secs()).copysign(to_hero(ctx));
        })
        .action("strike", |ctx, _| {
            if let (Ok((hero, _)), true) = (ctx.world.hero.single(), to_hero(ctx).abs() <= REACH) {
                ctx.commands.send(hero, Signal::Hit);
            }
        })
        .action("lose_health", |ctx, _| ctx.me.health.0 = ctx.me.health.0.saturating_sub(1))
        .value("distance", |ctx| to_hero(ctx).abs())
        .value("room_ahead", room_ahead)
        .value("health", |ctx| ctx.me.health.0.into())
        .message("hit", |&signal| signal == Signal::Hit);
    registry
}
