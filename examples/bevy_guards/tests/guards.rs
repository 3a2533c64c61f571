//! The game in a real `App`. A frame is 250 ms.

use bevy_ecs::prelude::*;
use bevy_guards::{Blade, Corridor, Down, Guard, Hero, Position, Torch, load, save};
use fsm_bevy::prelude::*;

/// The hero has met the guard, and his first swing has yet to land.
fn fight() -> Corridor {
    let mut game = Corridor::load();
    game.walk(8).play(1).swing();
    assert_eq!(game.news(), [r#"guard at 6 m says "Halt!""#, "hero at 4 m swings"]);
    game
}

fn saved(game: &mut Corridor) -> String {
    game.app.world_mut().run_system_cached::<Result<String>, _, _>(save).unwrap().unwrap()
}

fn loaded(game: &mut Corridor, text: &str) -> Result {
    game.app.world_mut().run_system_cached_with::<_, Result, _, _>(load, text.into()).unwrap()
}

fn named(game: &mut Corridor, name: &str) -> Entity {
    let world = game.app.world_mut();
    world.query::<(Entity, &Name)>().iter(world).find(|it| it.1.as_str() == name).unwrap().0
}

#[test]
fn two_blows_fell_a_guard_and_his_torch_goes_out() {
    let mut game = fight();
    assert_eq!((game.count::<Blade>(), game.count::<Torch>()), (1, 1));
    assert_eq!(
        game.play(2).swing().play(3).news(),
        ["hero at 4 m swings", r#"guard at 4.5 m says "Argh.""#]
    );
    assert_eq!((game.count::<Blade>(), game.count::<Torch>(), game.count::<Down>()), (0, 0, 1));
}

#[test]
fn a_hero_who_stands_there_dies() {
    let mut game = fight();
    assert_eq!(game.play(20).news(), ["hero at 4 m is wounded"; 3]);
    assert!(game.app.world().get::<Machine<Hero>>(game.hero).unwrap().is_in(Hero::Dead));
}

#[test]
fn the_captain_sees_further_than_his_base() {
    let mut game = fight();
    game.play(2).swing().play(3).news();
    assert_eq!(game.walk(8).news(), [""; 0]);
    assert_eq!(game.walk(1).news(), [r#"captain at 14 m says "Halt!""#]);
}

#[test]
fn the_captain_waits_behind_the_guard_until_he_is_down() {
    let mut game = fight();
    let captain = named(&mut game, "captain");
    game.app.world_mut().entity_mut(captain).insert(Position(6.5));
    let at = |game: &mut Corridor| *game.app.world().get::<Position>(captain).unwrap();
    assert_eq!(at(game.play(5)), Position(5.5));
    assert_eq!(at(game.swing().play(5)), Position(4.5));
}

#[test]
fn nothing_happens_behind_the_pause_menu() {
    let mut game = fight();
    let before = saved(&mut game);
    assert_eq!(saved(game.press_escape().play(40)), before);
    assert_ne!(saved(game.press_escape().play(1)), before);
}

#[test]
fn a_save_goes_on_in_a_new_game_as_it_would_have_in_the_old() {
    let (mut old, mut new) = (fight(), Corridor::load());
    // The guard gets an id that he does not have in the old game.
    let guard = named(&mut new, "guard");
    new.app.world_mut().entity_mut(guard).clone_and_spawn();
    new.app.world_mut().despawn(guard);
    loaded(new.play(1).press_escape(), &saved(&mut old)).unwrap();
    assert_eq!((new.play(1).count::<Blade>(), new.count::<Torch>(), new.news().len()), (1, 1, 0));
    assert_eq!(new.press_escape().play(20).news(), old.play(20).news());
    let renumbered = saved(&mut new)
        .replace(&named(&mut new, "guard").to_bits().to_string(), &guard.to_bits().to_string());
    assert_eq!(renumbered, saved(&mut old));
    assert!(loaded(&mut new, "{}").is_err());
}

#[test]
fn a_despawned_guard_takes_his_torch_along() {
    let mut game = fight();
    let world = game.app.world_mut();
    let guard = world
        .query_filtered::<Entity, (With<BrainMachine<Guard>>, With<Children>)>()
        .single(world)
        .unwrap();
    world.despawn(guard);
    assert_eq!(game.play(2).count::<Torch>(), 0);
}
