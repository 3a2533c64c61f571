//! The hero saves in the middle of a fight, loses it, loads, and does better.

use bevy_ecs::error::Result;
use bevy_guards::{Corridor, Down, Torch, load, save};

fn main() -> Result {
    let mut game = Corridor::load();
    show(
        "The hero walks up to the guard, swings, and pauses",
        game.walk(8).play(1).swing().press_escape().play(20),
    );
    let saved = game.app.world_mut().run_system_cached::<Result<String>, _, _>(save)??;

    show("He saves, and then just stands there", game.press_escape().play(20));
    game.app.world_mut().run_system_cached_with::<_, Result, _, _>(load, saved)??;
    show("He loads, and swings again", game.play(2).swing().play(3));
    Ok(())
}

fn show(title: &str, game: &mut Corridor) {
    println!("{title}:");
    game.news().iter().for_each(|line| println!("  {line}"));
    println!("  torches: {}, guards down: {}", game.count::<Torch>(), game.count::<Down>());
}
