use fsm_brain::Reload;
use fsm_core::FsmManager;
use fsm_core::testing::{FsmTest, Logged::*};
use macroquad::math::{Vec2, vec2};
use std::path::Path;
use std::time::Duration;

use super::game::Game;
use super::hero::{Avatar, FULL_HEALTH, Order, Pose, Pose::*};
use super::screen::{Button, Screen};
use super::world::World;
use super::{ARENA_SIZE, Body};

const TICK: Duration = Duration::from_millis(10);

fn hero() -> FsmTest<'static, Pose> {
    let body = Body::new(vec2(100.0, 100.0), FULL_HEALTH);
    let mut test =
        FsmTest::new(FsmManager::new(), Avatar { body, stick: Vec2::ZERO, struck_ids: Vec::new() });
    test.start().clear_log();
    test
}

fn own_brains() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/brains"))
}

/// A round in which only the first enemy of a kind is left, this far in front of the hero.
fn duel(folder: &Path, kind: &str, distance: f32) -> Game {
    let mut game = Game::new(folder).unwrap();
    game.press(Button::Start).unwrap();
    game.update(Duration::ZERO).unwrap();
    let enemies = &mut game.world.enemies;
    enemies.retain(|enemy| enemy.agent.states().brain().name() == kind);
    enemies.truncate(1);
    enemies[0].puppet.body.position = ARENA_SIZE / 2.0 + distance * Vec2::X;
    game
}

fn run(game: &mut Game, ticks: u32) {
    (0..ticks).for_each(|_| game.update(TICK).unwrap());
}

/// The first enemy's state, the milliseconds that it has been there, and the hero's health.
fn standing(game: &Game) -> (&str, u128, u32) {
    let agent = &game.world.enemies[0].agent;
    let state = agent.chart().name(agent.current_state().unwrap());
    (state, agent.time_in_state().as_millis(), game.world.hero.avatar.body.health)
}

/// The pause menu, over a round with 70 points.
fn paused_screens() -> FsmTest<'static, Screen> {
    let mut test = FsmTest::new(FsmManager::new(), World::new().unwrap());
    test.start_in(Screen::Play).arrange(|world| world.score = 70).send(Button::Pause).clear_log();
    test
}

#[test]
fn neither_a_swing_nor_a_wound_stops_a_run() {
    let mut test = hero();
    test.arrange(|hero| hero.stick = Vec2::X).tick().assert_transitions([Exit(Stand), Enter(Run)]);
    test.send(Order::Swing).assert_transitions([Exit(Ready), Enter(Swing)]);
    test.send(Order::Hit).assert_transitions([Exit(Exposed), Enter(Shielded)]);
    test.ticks(10).assert_active([Alive, Legs, Run, Sword, Swing, Health, Shielded]);
    assert_eq!(test.context().body.position.round(), vec2(123.0, 100.0));
}

#[test]
fn a_dash_and_the_shield_after_a_wound_keep_off_hits() {
    let mut test = hero();
    test.send(Order::Dash).ticks(17).send(Order::Hit);
    assert_eq!(test.context().body.health, 5);
    test.tick().send(Order::Hit).ticks(119).send(Order::Hit);
    assert_eq!(test.context().body.health, 4);
    test.tick().send(Order::Hit);
    assert_eq!(test.context().body.health, 3);
}

#[test]
fn a_press_during_the_recovery_swings_as_it_ends() {
    let mut test = hero();
    test.send(Order::Swing).ticks(20).clear_log().send(Order::Swing);
    test.ticks(13).assert_transitions([]);
    test.tick().assert_transitions([Exit(Recover), Enter(Ready), Exit(Ready), Enter(Swing)]);
}

#[test]
fn a_grunt_winds_up_before_it_bites() {
    let mut game = duel(own_brains(), "grunt", 40.0);
    run(&mut game, 2 + 44);
    assert_eq!(standing(&game), ("wind_up", 440, 5));
    run(&mut game, 1);
    assert_eq!(standing(&game), ("bite", 0, 4));
}

#[test]
fn an_archers_bolt_flies_to_the_hero() {
    let mut game = duel(own_brains(), "archer", 300.0);
    run(&mut game, 180 + 70);
    assert_eq!((standing(&game), game.world.field.bolts.len()), (("shoot", 0, 5), 1));
    run(&mut game, 100);
    assert_eq!((standing(&game), game.world.field.bolts.len()), (("strafe", 700, 4), 0));
}

#[test]
fn a_charger_runs_the_hero_down_and_is_winded() {
    let mut game = duel(own_brains(), "charger", 200.0);
    run(&mut game, 1 + 90 + 75);
    assert_eq!(standing(&game), ("winded", 0, 4));
}

#[test]
fn three_blows_in_front_fell_an_enemy_and_a_larger_wave_follows() {
    let mut game = duel(own_brains(), "charger", -60.0);
    let mut swing_and_score = |facing| {
        game.world.hero.avatar.body.facing = facing;
        game.world.enemies[0].puppet.body.position = ARENA_SIZE / 2.0 - 60.0 * Vec2::X;
        game.press(Button::Swing).unwrap();
        run(&mut game, 34);
        game.world.score
    };
    let scores = [Vec2::X, Vec2::NEG_X, Vec2::NEG_X, Vec2::NEG_X].map(&mut swing_and_score);
    assert_eq!(scores, [0, 10, 20, 120]);
    assert_eq!((game.world.wave, game.world.enemies.len()), (2, 6));
}

#[test]
fn an_enemy_that_walks_into_a_swing_is_hit_once() {
    // From the second tick on it comes 1.15 closer each tick, and the sword reaches it at 88.
    let mut game = duel(own_brains(), "grunt", 98.0);
    game.press(Button::Swing).unwrap();
    run(&mut game, 10);
    assert_eq!(game.world.score, 0);
    run(&mut game, 10);
    assert_eq!((game.world.score, standing(&game)), (10, ("reel", 100, 5)));
}

#[test]
fn a_pause_stops_time_and_ignores_the_sword() {
    let mut game = duel(own_brains(), "grunt", 40.0);
    run(&mut game, 12);
    game.press(Button::Pause).unwrap();
    game.press(Button::Swing).unwrap();
    run(&mut game, 500);
    game.press(Button::Pause).unwrap();
    run(&mut game, 1);
    assert_eq!(standing(&game), ("wind_up", 110, 5));
}

#[test]
fn escape_or_the_first_item_resumes_the_same_round() {
    use Screen::{Pause, Play, Resume};
    let mut test = paused_screens();
    test.send(Button::Start).assert_transitions([Exit(Resume), Exit(Pause), OnResume(Play)]);
    test.send(Button::Pause).assert_transitions([OnPause(Play), Enter(Pause), Enter(Resume)]);
    test.send(Button::Pause).assert_transitions([Exit(Resume), Exit(Pause), OnResume(Play)]);
    assert_eq!(test.context().score, 70);
}

#[test]
fn the_cursor_wraps_around_and_each_pause_starts_at_the_top() {
    use Screen::{Quit, Restart, Resume};
    let mut test = paused_screens();
    for (button, items) in
        [(Button::Down, [Restart, Quit, Resume]), (Button::Up, [Quit, Restart, Resume])]
    {
        for item in items {
            test.send(button).assert_leaves([item]).assert_paused([Screen::Play]);
        }
    }
    test.send(Button::Up).send(Button::Pause).send(Button::Pause).assert_leaves([Resume]);
}

#[test]
fn restart_and_quit_end_the_paused_round() {
    use Screen::{Menu, Pause, Play, Quit, Restart};
    for (button, item, next) in [(Button::Down, Restart, Play), (Button::Up, Quit, Menu)] {
        let mut test = paused_screens();
        test.send(button).clear_log().send(Button::Start);
        test.assert_log([Message(item), Exit(item), Exit(Pause), Exit(Play), Enter(next)]);
        assert_eq!(test.assert_paused([]).context().score, 0);
    }
}

#[test]
fn a_restart_brings_a_first_wave_and_forgets_the_selection() {
    let mut game = duel(own_brains(), "grunt", 40.0);
    run(&mut game, 47);
    for button in [Button::SelectNext, Button::Pause, Button::Down, Button::Start] {
        game.press(button).unwrap();
    }
    run(&mut game, 1);
    assert_eq!((game.world.wave, game.world.enemies.len(), standing(&game).2), (1, 4, 5));
    assert!(game.selected().is_none());
}

#[test]
fn death_ends_the_round_and_the_next_begins_afresh() {
    let mut game = duel(own_brains(), "grunt", 40.0);
    game.world.hero.avatar.body.health = 1;
    run(&mut game, 47);
    assert_eq!(game.screen.current_state(), Some(Screen::Play));
    run(&mut game, 1);
    assert_eq!(game.screen.current_state(), Some(Screen::GameOver));

    game.press(Button::Start).unwrap();
    run(&mut game, 1);
    assert_eq!(game.screen.current_state(), Some(Screen::Play));
    assert_eq!((game.world.wave, game.world.enemies.len(), standing(&game).2), (1, 4, 5));
}

#[test]
fn an_edit_reaches_a_running_enemy_and_a_broken_one_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let (file, text) = (folder.path().join("grunt.toml"), include_str!("../../brains/grunt.toml"));
    std::fs::write(&file, text).unwrap();
    let mut game = duel(folder.path(), "grunt", 40.0);
    let save = |game: &mut Game, text: String| {
        std::fs::write(&file, text).unwrap();
        let reloads = game.brains.reload();
        game.apply_reloads(reloads).unwrap();
    };

    run(&mut game, 12);
    save(&mut game, text.replace("450ms", "2s"));
    assert!(matches!(game.reloads[..], [Reload::Loaded(_)]));
    save(&mut game, text.replace("approach", "aproach"));
    assert!(matches!(game.reloads[..], [Reload::Failed(_)]));
    run(&mut game, 189);
    assert_eq!(standing(&game), ("wind_up", 1990, 5));
    run(&mut game, 1);
    assert_eq!(standing(&game), ("bite", 0, 4));
}

#[test]
fn a_folder_with_no_brain_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let error = Game::new(folder.path()).err().unwrap().to_string();
    assert_eq!(error, format!("there is no brain file in {}", folder.path().display()));
}

#[test]
fn the_inspector_describes_the_selected_agent() {
    let mut game = duel(own_brains(), "grunt", 40.0);
    run(&mut game, 12);
    game.press(Button::SelectNext).unwrap();
    let inspection = game.inspect();

    let rows = inspection.tree.iter().map(|row| (&*row.name, row.depth, row.time));
    let expected = [
        ("prowl", 0, None),
        ("hunt", 0, Some(11 * TICK)),
        ("chase", 1, None),
        ("wind_up", 1, Some(10 * TICK)),
        ("bite", 1, None),
        ("reel", 0, None),
    ];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
    assert_eq!(inspection.waiting, ["bite in 0.35s"]);
    let changes = inspection.history.iter().map(|record| (record.time(), record.summary()));
    let expected = [
        (2 * TICK, "chase -> wind_up"),
        (TICK, "prowl -> hunt"),
        (Duration::ZERO, "(start) -> prowl"),
    ];
    assert_eq!(changes.collect::<Vec<_>>(), expected);

    game.press(Button::SelectNext).unwrap();
    assert_eq!(game.inspect().tree[0].name, "Alive");
    game.select_at(game.world.enemies[0].puppet.body.position);
    assert_eq!(game.inspect(), inspection);
}

#[test]
fn the_brains_have_no_warning() {
    let findings =
        super::enemy::registry().check(&fsm_brain::Folder::new(own_brains()).with_subfolders());
    assert_eq!(findings.to_string(), "3 brains loaded, 0 mistakes, 0 warnings");
}
