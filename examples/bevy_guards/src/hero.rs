//! The hero, whose machine is an enum.

use std::time::Duration;

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use fsm_bevy::prelude::*;

use crate::guard::Down;
use crate::world::{Body, Journal, Position, REACH, Signal};

/// The metres a second that the player asks for. Only the hero has one.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Stick(pub f32);

/// A child of the hero for as long as he swings.
#[derive(Component, Clone, Copy, Debug)]
pub struct Blade;

/// What the hero's hooks see of the rest of the world.
#[derive(SystemParam)]
#[allow(missing_debug_implementations, reason = "a system parameter needs none")]
pub struct Around<'w, 's> {
    #[allow(clippy::type_complexity, reason = "it is a query")]
    guards: Query<'w, 's, (Entity, &'static Position), (Without<Stick>, Without<Down>)>,
    journal: ResMut<'w, Journal>,
}

type Turn<'a> = Ctx<'a, (Body, &'static Stick), Around<'static, 'static>>;

/// What the hero is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey, MapEntities)]
#[fsm(context = Turn<'_>, message = Signal)]
#[fsm(global = wounds(), when(|ctx| ctx.me.0.health.0 == 0 => Dead))]
pub enum Hero {
    /// Follows the stick.
    #[fsm(state = walk())]
    Walk,
    /// Swings, and lands the blow as the swing ends.
    #[fsm(state = swing(), after(Duration::from_millis(250) => Recover))]
    Attack {
        /// The guard who was nearest, if any was in reach.
        #[entities]
        target: Option<Entity>,
    },
    /// Lifts the blade again.
    #[fsm(state = (), after(Duration::from_millis(250) => Walk))]
    Recover,
    /// Has no health left.
    #[fsm(state = ())]
    Dead,
}

fn nearest_guard(ctx: &Turn) -> Option<Entity> {
    let (body, _) = &ctx.me;
    let distances = ctx.world.guards.iter().map(|(guard, at)| (guard, (at.0 - body.at.0).abs()));
    distances.filter(|it| it.1 <= REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
}

fn walk() -> FnState<Hero> {
    FnState::<Hero>::new()
        .fixed_update(|ctx, fsm| {
            let (body, stick) = &mut ctx.me;
            body.at.0 += stick.0 * fsm.dt_secs();
        })
        .message(|ctx, &signal, fsm| {
            if signal == Signal::Swing {
                fsm.set_current_state(Hero::Attack { target: nearest_guard(ctx) });
            }
            (signal == Signal::Swing).into()
        })
}

fn swing() -> FnState<Hero> {
    FnState::<Hero>::new().enter(|ctx, _| ctx.world.journal.note(&ctx.me.0, "swings")).exit(
        |ctx, fsm| {
            if let Some(Hero::Attack { target: Some(guard) }) = fsm.fields_of(HeroKey::Attack) {
                ctx.commands.send(guard, Signal::Hit);
            }
        },
    )
}

fn wounds() -> FnState<Hero> {
    FnState::<Hero>::new().message(|ctx, &signal, _| {
        let (body, _) = &mut ctx.me;
        if signal == Signal::Hit && body.health.0 > 0 {
            body.health.0 -= 1;
            ctx.world.journal.note(body, "is wounded");
        }
        (signal == Signal::Hit).into()
    })
}
