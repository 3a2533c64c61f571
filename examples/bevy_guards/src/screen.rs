//! The pause menu, which runs on real time.

use bevy_ecs::prelude::*;
use bevy_time::prelude::*;
use fsm_bevy::prelude::*;

/// The pause button.
#[derive(Clone, Copy, Debug)]
pub struct Escape;

/// What the player sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Ctx<'_, (), ResMut<'static, Time<Virtual>>>, message = Escape)]
pub enum Screen {
    /// The game.
    #[fsm(state = (), on(Escape => push(Pause)))]
    Play,
    /// The menu over it.
    #[fsm(state = pause(), on(Escape => pop()))]
    Pause,
}

fn pause() -> FnState<Screen> {
    FnState::<Screen>::new().enter(|ctx, _| ctx.world.pause()).exit(|ctx, _| ctx.world.unpause())
}
