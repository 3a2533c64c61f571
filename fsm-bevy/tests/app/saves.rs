//! Loading and rolling back, with no hook run.

use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;
use fsm_core::save::Change;

use crate::game::{FRAME, Game, Health, Hero, Input, Journal, logged, showing};

/// A hero who is 100 ms into an attack, and is to be stunned in another 400.
const FIXTURE: &str = include_str!("save-v1.json");

fn game() -> Game {
    let mut game = Game::new(showing());
    game.0
        .add_observer(|it: On<Entered<Hero>>, mut journal: ResMut<Journal>| {
            journal.0.push(format!("entered:{}", it.name()));
        })
        .add_observer(|it: On<Restored<Hero>>, mut journal: ResMut<Journal>| {
            journal.0.push(format!("restored:{:?}", it.states));
        });
    game
}

fn machine(game: &mut Game, hero: Entity) -> Mut<'_, Machine<Hero>> {
    game.world().get_mut(hero).unwrap()
}

#[track_caller]
fn goes_on_from_the_fixture(game: &mut Game) {
    game.frames(2)
        .noted("-Attack +Ready entered:Ready")
        .frames(1)
        .noted("")
        .frames(1)
        .noted("+Stunned entered:Stunned");
}

/// The fixture, with its snapshot at the newest version.
fn as_written_today() -> String {
    FIXTURE.trim().replace("\"version\": 2", "\"version\": 3")
}

#[test]
fn a_save_is_written_as_the_fixture_is() {
    let mut game = game();
    let hero = game.hero();
    game.send(hero, Input::Swing)
        .command(|it| it.send_after(hero, Input::Stun, 5 * FRAME))
        .frames(1);
    assert_eq!(
        serde_json::to_string_pretty(&machine(&mut game, hero).save()).unwrap(),
        as_written_today()
    );
}

#[test]
fn a_rollback_brings_markers_and_children_and_is_told_from_an_entry() {
    let (mut game, save) = (game(), serde_json::from_str::<Save<Hero>>(FIXTURE).unwrap());
    let hero = game.hero();
    let mut start = machine(game.frames(1), hero).save();
    machine(&mut game, hero).load(&save).unwrap();
    game.noted("+Ready entered:Ready").pause().frames(1).noted("restored:[Attack]").shows(
        hero,
        Some("attack"),
        1,
    );
    game.world().resource_mut::<bevy_time::Time<bevy_time::Virtual>>().unpause();
    goes_on_from_the_fixture(&mut game);

    machine(&mut game, hero).load(&save).unwrap();
    machine(&mut game, hero).load(&start).unwrap();
    game.frames(9).noted("restored:[Ready]").shows(hero, Some("ready"), 0);
    machine(&mut game, hero).load(&save).unwrap();
    machine(&mut game, hero).save_into(&mut start);
    assert_eq!(serde_json::to_string_pretty(&start).unwrap(), as_written_today());
}

#[test]
fn a_bare_snapshot_brings_the_child_of_a_paused_visit() {
    let mut game = game();
    let [first, second] = [game.hero(), game.hero()];
    let snapshot =
        machine(game.send(first, Input::Swing).send(first, Input::Stun), first).snapshot();
    machine(&mut game, second).restore(&snapshot).unwrap();
    game.frames(1).shows(second, None, 2).send(second, Input::Wake).shows(
        second,
        Some("attack"),
        2,
    );
}

#[test]
fn a_world_is_replaced_with_no_hook_run() {
    let mut game = game();
    let old = game.hero();
    machine(game.frames(1).noted("+Ready entered:Ready"), old).forget();
    game.send(old, Input::Swing).frames(1).world().despawn(old);
    let new =
        game.spawn((Machine::<Hero>::from_save(serde_json::from_str(FIXTURE).unwrap()), Health(3)));
    goes_on_from_the_fixture(
        game.shows(new, Some("attack"), 1).still_frame().noted("restored:[Attack]"),
    );
}

#[test]
fn a_save_of_an_older_game_is_fitted_by_both_ways_of_loading() {
    let load = |text: String| {
        let mut game = game();
        game.spawn((Machine::<Hero>::from_save(serde_json::from_str(&text).unwrap()), Health(3)));
        game.still_frame();
        game
    };
    load(FIXTURE.replace("\"Attack\"", "\"Lunge\"")).noted("+Ready restored:[Ready] entered:Ready");
    assert!(!logged("Lunge").is_empty());
    let mut game = game();
    let hero = game.hero();
    let lunging = serde_json::from_str(&FIXTURE.replace("\"Attack\"", "\"Lunge\"")).unwrap();
    let changes =
        machine(game.frames(1).noted("+Ready entered:Ready"), hero).load(&lunging).unwrap();
    assert!(changes.contains(&Change::Restarted), "{changes:?}");
    game.frames(1).noted("+Ready restored:[Ready] entered:Ready");
}

#[test]
fn a_machine_that_had_yet_to_start_starts_after_a_load_and_one_that_had_stopped_does_not() {
    let mut game = game();
    let (waiting, hero) = (game.spawn(Machine::<Hero>::default()), game.hero());
    let new = machine(game.send(waiting, Input::Swing), waiting).save();
    let new: Save<Hero> = serde_json::from_value(serde_json::to_value(new).unwrap()).unwrap();
    game.command(|it| it.call(hero, |fsm: &mut Manager<Hero>, ctx| fsm.stop(ctx)));
    let stopped = machine(game.noted("+Ready -Ready entered:Ready"), hero).save();

    let begins = "+Ready -Ready +Attack entered:Ready entered:Attack";
    game.spawn((Machine::<Hero>::from_save(new.clone()), Health(3)));
    game.still_frame().noted(begins).spawn((Machine::<Hero>::from_save(stopped), Health(3)));
    machine(game.still_frame().noted("restored:[]"), hero).load(&new).unwrap();
    game.pause().frames(1).noted(&begins.replace("+Attack", "+Attack restored:[]"));
}
