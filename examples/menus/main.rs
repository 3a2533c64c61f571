//! A game's menus on the stack: a pause that keeps the round as it was, a dialog that answers
//! whoever asked, a level that loads on a thread, and a save. The machine is in `screens.rs`.

mod game;
mod loading;
mod save;
mod screens;
#[cfg(test)]
mod tests;

use fsm_core::prelude::*;
use game::Game;
use screens::{Press, Screen};
use std::error::Error;
use std::time::Duration;
use std::{fs, thread};

const CELLAR: &str = r#"{ "name": "the cellar", "seconds": 10 }"#;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let level_file = folder.path().join("cellar.json");
    let (mut fsm, mut game) = (FsmManager::<Screen>::new(), Game::new(&level_file));
    fsm.start(&mut game)?;

    println!("The level file is missing.");
    press(&mut fsm, &mut game, &[Press::Start])?;
    if let Err(error) = finish_loading(&mut fsm, &mut game) {
        show("(failed)", &fsm, &game);
        println!("  {error}");
    }

    println!("\nWith the file in place, play for four seconds and then visit the options.");
    fs::write(&level_file, CELLAR)?;
    press(&mut fsm, &mut game, &[Press::Start])?;
    finish_loading(&mut fsm, &mut game)?;
    for _ in 0..4 {
        fsm.update(&mut game, Duration::from_secs(1))?;
    }
    println!("{}", fsm.view());
    press(&mut fsm, &mut game, &[Press::Back, Press::Options, Press::Louder])?;
    press(&mut fsm, &mut game, &[Press::Defaults, Press::Yes, Press::Back])?;

    println!("\nSave, and quit on second thoughts.");
    let saved = save::write(&fsm, &game)?;
    press(&mut fsm, &mut game, &[Press::Quit, Press::No, Press::Quit, Press::Yes])?;

    println!("\nThe save opens paused, and the round goes on where it was.");
    save::open(&saved, &mut fsm, &mut game)?;
    show("(opened)", &fsm, &game);
    press(&mut fsm, &mut game, &[Press::Back])?;
    println!("{}", fsm.view());
    Ok(())
}

fn press(
    fsm: &mut FsmManager<Screen>,
    game: &mut Game,
    presses: &[Press],
) -> Result<(), FsmError<Screen>> {
    for &press in presses {
        fsm.send(game, press)?;
        show(&format!("{press:?}"), fsm, game);
    }
    Ok(())
}

/// The frames go on while the thread works.
fn finish_loading(fsm: &mut FsmManager<Screen>, game: &mut Game) -> Result<(), FsmError<Screen>> {
    const FRAME: Duration = Duration::from_millis(16);
    while fsm.is_in(Screen::Loading) {
        thread::sleep(FRAME);
        fsm.update(game, FRAME)?;
    }
    Ok(())
}

/// Prints the stack from the bottom up, and what the screen on top says.
fn show(cause: &str, fsm: &FsmManager<Screen>, game: &Game) {
    let states = fsm.paused_states().chain(fsm.active_states());
    let screens = states.filter(|&state| fsm.chart().depth(state) == 0);
    let stack: Vec<_> = screens.map(|screen| fsm.chart().name(screen)).collect();
    let caption = match fsm.current_state() {
        Some(Screen::Title) => game.load_error.as_deref().unwrap_or("press Start"),
        Some(Screen::Loading) => "please wait",
        Some(Screen::Options) => &format!("volume {}", game.volume),
        Some(Screen::Confirm) => "are you sure?",
        _ => &game.level.name,
    };
    println!("  {cause:9} {:33} {caption}", stack.join(" | "));
}
