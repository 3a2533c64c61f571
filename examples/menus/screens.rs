//! The screens. One that is pushed ends with `pop()`, so it need not know who opened it.

use crate::game::{DEFAULT_VOLUME, Game};
use crate::loading::loading;
use fsm_core::prelude::*;
use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub enum Press {
    Start,
    Back,
    Options,
    Louder,
    Defaults,
    Quit,
    Yes,
    No,
}

/// `to` declares the two transitions that hooks make, so that coverage counts them too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Game, message = Press, state = ())]
#[rustfmt::skip]
pub enum Screen {
    #[fsm(on(Press::Start => Loading, Press::Options => push(Options)))]
    Title,
    // A game that is saved while it loads starts loading again.
    #[fsm(state = loading(), unsaved, done = Play, to(Title), on(Press::Back => Title))]
    Loading,
    #[fsm(on(Press::Back => push(Pause)))]
    #[fsm(after(|game| Duration::from_secs(game.level.seconds) => Title))]
    Play,
        #[fsm(parent = Play, after(Duration::from_secs(3) => Night))]
        Day,
        #[fsm(parent = Play, after(Duration::from_secs(3) => Day))]
        Night,
    #[fsm(state = pause(), to(Title))]
    #[fsm(on(Press::Back => pop(), Press::Options => push(Options), Press::Quit => push(Confirm)))]
    Pause,
    #[fsm(state = options(), on(Press::Back => pop(), Press::Defaults => push(Confirm)))]
    Options,
    #[fsm(on(Press::Yes | Press::No | Press::Back => pop()))]
    Confirm,
}

/// A reset ends the paused round. A plain transition would leave it under the title.
fn pause() -> FnState<Screen> {
    FnState::<Screen>::new().resume(|_, fsm| {
        if is_confirmed(fsm) {
            fsm.reset_to_state(Screen::Title);
        }
    })
}

fn options() -> FnState<Screen> {
    FnState::<Screen>::new()
        .message(|game, press, _| {
            let Press::Louder = press else { return Handled::No };
            game.volume = game.volume.saturating_add(1);
            Handled::Yes
        })
        .resume(|game, fsm| {
            if is_confirmed(fsm) {
                game.volume = DEFAULT_VOLUME;
            }
        })
}

/// In `on_resume`, the message is the one that popped the dialog: its answer.
fn is_confirmed(fsm: &FsmControl<Screen>) -> bool {
    matches!(fsm.message(), Some(Press::Yes))
}
