//! The hero, whose machine is an enum.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use fsm_bevy::prelude::*;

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
    guards: Query<'w, 's, (Entity, &'static Position), Without<Stick>>,
    journal: ResMut<'w, Journal>,
}

/// What the hero is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Ctx<'_, (Body, &'static Stick), Around<'static, 'static>>, message = Signal)]
#[fsm(global = wounds(), when(|ctx| ctx.me.0.health.0 == 0 => Dead))]
pub enum Hero {
    /// Follows the stick.
    #[fsm(state = walk(), on(Signal::Swing => Attack))]
    Walk,
    /// Hits every guard in reach.
    #[fsm(state = swing(), after(Duration::from_millis(500) => Walk))]
    Attack,
    /// Has no health left.
    #[fsm(state = ())]
    Dead,
}

fn walk() -> FnState<Hero> {
    FnState::<Hero>::new().fixed_update(|ctx, fsm| {
        let (body, stick) = &mut ctx.me;
        body.at.0 += stick.0 * fsm.dt_secs();
    })
}

fn swing() -> FnState<Hero> {
    FnState::<Hero>::new().enter(|ctx, _| {
        let (body, _) = &ctx.me;
        ctx.world.journal.note(body, "swings");
        for (guard, _) in
            ctx.world.guards.iter().filter(|(_, at)| (at.0 - body.at.0).abs() <= REACH)
        {
            // The blade takes a moment to land.
            ctx.commands.send_after(guard, Signal::Hit, Duration::from_millis(250));
        }
    })
}

fn wounds() -> FnState<Hero> {
    FnState::<Hero>::new().message(|ctx, &signal, _| {
        let (body, _) = &mut ctx.me;
        if signal == Signal::Hit {
            body.health.0 = body.health.0.saturating_sub(1);
            ctx.world.journal.note(body, "is wounded");
        }
        (signal == Signal::Hit).into()
    })
}
