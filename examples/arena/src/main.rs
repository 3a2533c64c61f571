//! A small top-down arena. This file reads the keys; `logic` plays the game, and `draw` shows it.

mod draw;
mod logic;

use fsm_inspector::Inspector;
use logic::Fallible;
use logic::game::Game;
use logic::screen::Button;
use macroquad::prelude::*;
use std::path::PathBuf;
use std::time::Duration;

const BUTTONS: [(KeyCode, Button); 10] = [
    (KeyCode::Enter, Button::Start),
    (KeyCode::Escape, Button::Pause),
    (KeyCode::Up, Button::Up),
    (KeyCode::W, Button::Up),
    (KeyCode::Down, Button::Down),
    (KeyCode::S, Button::Down),
    (KeyCode::Space, Button::Swing),
    (KeyCode::LeftShift, Button::Dash),
    (KeyCode::RightShift, Button::Dash),
    (KeyCode::Tab, Button::SelectNext),
];

const DIRECTIONS: [([KeyCode; 2], Vec2); 4] = [
    ([KeyCode::Left, KeyCode::A], Vec2::NEG_X),
    ([KeyCode::Right, KeyCode::D], Vec2::X),
    ([KeyCode::Up, KeyCode::W], Vec2::NEG_Y),
    ([KeyCode::Down, KeyCode::S], Vec2::Y),
];

/// After a hitch the game slows down, so that no bolt jumps over the hero.
const LONGEST_FRAME: Duration = Duration::from_millis(50);

const INSPECTOR_PORT: u16 = 7878;

fn main() {
    let window = Conf {
        window_title: "Arena".into(),
        window_width: 1280,
        window_height: 720,
        sample_count: 4,
        ..Conf::default()
    };
    macroquad::Window::from_config(window, async {
        if let Err(error) = play().await {
            eprintln!("{error}");
            std::process::exit(1);
        }
    });
}

async fn play() -> Fallible {
    let own_brains = concat!(env!("CARGO_MANIFEST_DIR"), "/brains");
    let (flags, folders): (Vec<_>, Vec<_>) =
        std::env::args_os().skip(1).partition(|it| it == "--inspect");
    let mut game = Game::new(&folders.first().map_or(own_brains.into(), PathBuf::from))?;
    let inspector = flags.first().map(|_| Inspector::serve(INSPECTOR_PORT)).transpose()?;
    game.brains.watch()?;

    let mut shown = None;
    loop {
        let reloads = game.brains.poll();
        for reload in &reloads {
            println!("{reload}");
        }
        game.apply_reloads(reloads)?;

        read_input(&mut game)?;
        game.update(Duration::from_secs_f32(get_frame_time().max(0.0)).min(LONGEST_FRAME))?;
        if let Some(inspector) = &inspector {
            game.show_in(inspector);
        }
        if shown != game.screen.current_state() {
            shown = game.screen.current_state();
            println!("screen: {}", describe_screens(&game));
        }

        draw::frame(&game);
        next_frame().await;
    }
}

/// Such as `Pause > Quit, over Play`.
fn describe_screens(game: &Game) -> String {
    let name = |screen| game.screen.chart().name(screen);
    let active = game.screen.active_states().map(name).collect::<Vec<_>>().join(" > ");
    game.screen.paused_states().map(name).fold(active, |text, paused| text + ", over " + paused)
}

fn read_input(game: &mut Game) -> Fallible {
    let held = DIRECTIONS.iter().filter(|(keys, _)| keys.iter().copied().any(is_key_down));
    game.steer(held.map(|&(_, direction)| direction).sum());
    if is_mouse_button_pressed(MouseButton::Left) {
        game.select_at(draw::camera().screen_to_world(mouse_position().into()));
    }
    let mut pressed = BUTTONS.into_iter().filter(|&(key, _)| is_key_pressed(key));
    pressed.try_for_each(|(_, button)| game.press(button))
}

/// A name that two globs export is an error once it is used, so this uses all of ours.
#[cfg(test)]
#[allow(unused_imports, reason = "that they resolve is the test")]
mod the_preludes_do_not_clash {
    use self::{
        BoxedState as _, BoxedStates as _, Dispatcher as _, FnState as _, Fresh as _,
        FsmControl as _, FsmError as _, FsmKey as _, FsmManager as _, FsmSendKey as _,
        FsmState as _, FsmStateSet as _, Handled as _, Script as _, Sequence as _, Snapshot as _,
        SubMachine as _, Telegram as _,
    };
    use {fsm_core::prelude::*, macroquad::prelude::*};
}
