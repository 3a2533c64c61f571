//! Loading and rolling back, with no hook run.

use bevy_ecs::prelude::*;
use fsm_bevy::Save;
use fsm_bevy::prelude::*;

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

#[test]
fn a_save_is_written_as_the_fixture_is() {
    let mut game = game();
    let hero = game.hero();
    game.tell(hero, Input::Swing)
        .command(|it| it.tell_after(hero, Input::Stun, 5 * FRAME))
        .frames(1);
    assert_eq!(
        serde_json::to_string_pretty(&machine(&mut game, hero).save()).unwrap(),
        FIXTURE.trim()
    );
}

#[test]
fn a_rollback_brings_markers_and_children_and_is_told_from_an_entry() {
    let (mut game, save) = (game(), serde_json::from_str::<Save<Hero>>(FIXTURE).unwrap());
    let hero = game.hero();
    let mut start = machine(&mut game, hero).save();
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
    assert_eq!(serde_json::to_string_pretty(&start).unwrap(), FIXTURE.trim());
}

#[test]
fn a_bare_snapshot_brings_the_child_of_a_paused_visit() {
    let mut game = game();
    let [first, second] = [game.hero(), game.hero()];
    let snapshot =
        machine(game.tell(first, Input::Swing).tell(first, Input::Stun), first).snapshot();
    machine(&mut game, second).restore(&snapshot).unwrap();
    game.frames(1).shows(second, None, 2).tell(second, Input::Wake).shows(
        second,
        Some("attack"),
        2,
    );
}

#[test]
fn a_world_is_replaced_with_no_hook_run() {
    let mut game = game();
    let old = game.hero();
    machine(game.noted("+Ready entered:Ready"), old).forget();
    game.tell(old, Input::Swing).frames(1).world().despawn(old);
    let new =
        game.spawn((Machine::<Hero>::from_save(serde_json::from_str(FIXTURE).unwrap()), Health(3)));
    goes_on_from_the_fixture(game.noted("restored:[Attack]").shows(new, Some("attack"), 1));
}

#[test]
fn a_save_of_an_older_game_is_fitted_for_a_new_machine_and_refused_by_a_rollback() {
    let load = |text: String| {
        let mut game = game();
        game.spawn((Machine::<Hero>::from_save(serde_json::from_str(&text).unwrap()), Health(3)));
        game
    };
    load(FIXTURE.replace("\"Attack\"", "\"Lunge\"")).noted("+Ready restored:[Ready] entered:Ready");
    assert!(!logged("Lunge").is_empty());
    let mut game = game();
    let hero = game.hero();
    let lunging = serde_json::from_str(&FIXTURE.replace("\"Attack\"", "\"Lunge\"")).unwrap();
    assert!(machine(&mut game, hero).load(&lunging).is_err());
    game.frames(9).noted("+Ready entered:Ready");
}
