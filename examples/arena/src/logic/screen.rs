//! The screens, which are a machine too. The pause menu is pushed over the round.

use fsm_core::prelude::*;

use super::hero::Pose;
use super::world::World;

#[derive(Clone, Copy, Debug)]
pub enum Button {
    Start,
    Pause,
    Up,
    Down,
    Swing,
    Dash,
    SelectNext,
}

/// The children of `Pause` are the items of its menu, and the active one has the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = World, message = Button, state = ())]
#[rustfmt::skip]
pub enum Screen {
    #[fsm(state = new_world(), on(Button::Start => Play))]
    Menu,
    #[fsm(state = new_world(), on(Button::Pause => push(Pause)), when(hero_is_dead => GameOver))]
    Play,
    #[fsm(on(Button::Pause => pop()))]
    Pause,
        #[fsm(parent = Pause, on(Button::Start => pop()))]
        #[fsm(on(Button::Up => Quit, Button::Down => Restart))]
        Resume,
        #[fsm(parent = Pause, on(Button::Start => reset(Play)))]
        #[fsm(on(Button::Up => Resume, Button::Down => Quit))]
        Restart,
        #[fsm(parent = Pause, on(Button::Start => reset(Menu)))]
        #[fsm(on(Button::Up => Restart, Button::Down => Resume))]
        Quit,
    #[fsm(on(Button::Start => Play, Button::Pause => Menu))]
    GameOver,
}

/// A pop resumes `Play` without entering it, so the round outlasts a pause.
fn new_world() -> FnState<Screen> {
    FnState::<Screen>::new().enter(|world, fsm| match World::new() {
        Ok(new) => *world = new,
        Err(error) => fsm.fail(error),
    })
}

fn hero_is_dead(world: &World) -> bool {
    world.hero.fsm.is_in(Pose::Dead)
}
