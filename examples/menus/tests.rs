use super::*;
use Screen::*;
use fsm_core::chart::Chart;
use fsm_core::observe::FsmObserver;
use fsm_core::testing::{FsmTest, Logged::*};
use fsm_tools::Coverage;
use game::{DEFAULT_VOLUME, Level};
use std::io;
use std::path::Path;
use std::sync::Mutex;
use tempfile::NamedTempFile;

const SECOND: Duration = Duration::from_secs(1);

type Menus<O = ()> = FsmTest<'static, Screen, BoxedStates<Screen>, O>;

fn level_file(text: &str) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    file
}

fn at_the_title(level_file: &Path) -> Menus {
    let mut menus = FsmTest::new(FsmManager::new(), Game::new(level_file));
    menus.start().clear_log();
    menus
}

/// Ticks for as long as the thread takes, and lets no game time pass.
fn load(menus: &mut Menus<impl FsmObserver<Screen>>) -> Result<(), FsmError<Screen>> {
    while menus.fsm().is_in(Loading) {
        thread::yield_now();
        menus.call(|fsm, game| fsm.update(game, Duration::ZERO))?;
    }
    Ok(())
}

/// Six seconds are left of the round, and two of the night.
fn paused_at_night() -> Menus {
    let file = level_file(CELLAR);
    let mut menus = at_the_title(file.path());
    load(menus.send(Press::Start)).unwrap();
    menus.advance(4 * SECOND).send(Press::Back).clear_log();
    menus
}

fn assert_the_round_goes_on(menus: &mut Menus) {
    menus.send(Press::Back);
    menus.assert_log([Message(Pause), Exit(Pause), OnResume(Play), OnResume(Night)]);
    menus.ticks(199).assert_transitions([]).tick().assert_transitions([Exit(Night), Enter(Day)]);
    menus.ticks(399).assert_transitions([Exit(Day), Enter(Night)]);
    menus.tick().assert_transitions([Exit(Night), Exit(Play), Enter(Title)]);
}

fn io_error_kind(error: &FsmError<Screen>) -> Option<io::ErrorKind> {
    Some(error.source()?.downcast_ref::<io::Error>()?.kind())
}

#[test]
fn the_frames_go_on_until_the_thread_has_read_the_level() {
    static DISK: Mutex<()> = Mutex::new(());
    let busy_disk = DISK.lock().unwrap();
    let file = level_file(CELLAR);
    let mut menus = at_the_title(file.path());
    menus.arrange(|game| {
        game.read_level = |file| {
            let _turn = DISK.lock().unwrap();
            Level::read(file)
        };
    });

    menus.send(Press::Start).assert_log([Message(Title), Exit(Title), Enter(Loading)]);
    menus.ticks(100).assert_log([Update(Loading); 100]);
    drop(busy_disk);
    load(&mut menus).unwrap();
    menus.assert_transitions([Exit(Loading), Enter(Play), Enter(Day)]);
    assert_eq!(menus.context().level, Level { name: "the cellar".into(), seconds: 10 });
}

#[test]
fn a_missing_level_leads_back_to_the_title_with_the_error() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("cellar.json");
    let mut menus = at_the_title(&file);

    let error = load(menus.send(Press::Start).clear_log()).unwrap_err();
    assert!(matches!(error, FsmError::Failed { state: Some(Loading), .. }));
    assert_eq!(io_error_kind(&error), Some(io::ErrorKind::NotFound));
    menus.assert_transitions([Exit(Loading), Enter(Title)]);
    assert_eq!(
        menus.context().load_error.as_deref(),
        Some("cannot load the level: entity not found")
    );

    fs::write(file, CELLAR).unwrap();
    load(menus.send(Press::Start)).unwrap();
    assert_eq!(menus.assert_state(Play).context().load_error, None);
}

#[test]
fn a_damaged_level_fails_in_the_same_way() {
    let file = level_file("no level");
    let mut menus = at_the_title(file.path());
    let error = load(menus.send(Press::Start).clear_log()).unwrap_err();
    assert_eq!(io_error_kind(&error), Some(io::ErrorKind::InvalidData));
    menus.assert_transitions([Exit(Loading), Enter(Title)]);
}

#[test]
fn a_cancelled_load_starts_no_round() {
    let file = level_file(CELLAR);
    let mut menus = at_the_title(file.path());
    menus.send(Press::Start).clear_log().send(Press::Back);
    menus.assert_log([Message(Loading), Exit(Loading), Enter(Title)]);
    menus.ticks(100).assert_log([Update(Title); 100]);
    assert_eq!(menus.context().level, Level::default());
}

#[test]
fn a_pause_holds_the_timers_of_the_round() {
    let mut menus = paused_at_night();
    menus.send(Press::Back).clear_log().send(Press::Back);
    menus.assert_log([Message(Night), Message(Play), OnPause(Night), OnPause(Play), Enter(Pause)]);
    menus.ticks(6000).assert_log([Update(Pause); 6000]);
    assert_the_round_goes_on(&mut menus);
}

#[test]
fn the_options_return_to_whoever_opened_them() {
    for (mut menus, opener) in [(at_the_title(Path::new("")), Title), (paused_at_night(), Pause)] {
        menus.send(Press::Options).assert_log([Message(opener), OnPause(opener), Enter(Options)]);
        menus.send(Press::Back).assert_log([Message(Options), Exit(Options), OnResume(opener)]);
    }
}

#[test]
fn the_pause_menu_quits_only_on_a_yes() {
    let mut menus = paused_at_night();
    for refusal in [Press::No, Press::Back] {
        menus.send(Press::Quit).assert_log([Message(Pause), OnPause(Pause), Enter(Confirm)]);
        menus.send(refusal).assert_log([Message(Confirm), Exit(Confirm), OnResume(Pause)]);
    }
    menus.send(Press::Quit).clear_log().send(Press::Yes).assert_log([
        Message(Confirm),
        Exit(Confirm),
        OnResume(Pause),
        Exit(Pause),
        Exit(Night),
        Exit(Play),
        Enter(Title),
    ]);
    menus.assert_paused([]);
}

#[test]
fn the_options_go_back_to_their_defaults_only_on_a_yes() {
    for (answer, volume) in [(Press::No, DEFAULT_VOLUME + 1), (Press::Yes, DEFAULT_VOLUME)] {
        let mut menus = paused_at_night();
        menus.send(Press::Options).send(Press::Louder).send(Press::Defaults).clear_log();
        menus.assert_paused([Play, Night, Pause, Options]);
        menus.send(answer).assert_log([Message(Confirm), Exit(Confirm), OnResume(Options)]);
        assert_eq!(menus.context().volume, volume);
        // The answer was for the options alone: the pause menu does not take it for a quit.
        menus.send(Press::Back).assert_log([Message(Options), Exit(Options), OnResume(Pause)]);
    }
}

#[test]
fn a_game_saved_while_paused_resumes_with_its_timers() {
    let before = paused_at_night();
    let json = save::write(before.fsm(), before.context()).unwrap();

    let mut menus = at_the_title(Path::new(""));
    menus.call(|fsm, game| save::open(&json, fsm, game)).unwrap();
    menus.assert_log([]).assert_active([Pause]).assert_paused([Play, Night]);
    assert_eq!(menus.context().level, before.context().level);
    assert_the_round_goes_on(&mut menus);
}

#[test]
fn one_run_enters_every_state_and_takes_every_rule() {
    let file = level_file("no level");
    let mut coverage = Coverage::new(&Chart::new());
    let fsm = FsmManager::new().with_observer(&mut coverage);
    let mut menus = FsmTest::new(fsm, Game::new(file.path()));
    menus.start().send(Press::Options).send(Press::Defaults).send(Press::No).send(Press::Back);
    load(menus.send(Press::Start)).unwrap_err();

    fs::write(&file, CELLAR).unwrap();
    load(menus.send(Press::Start)).unwrap();
    menus.send(Press::Back).send(Press::Options).send(Press::Back).send(Press::Back);
    menus.advance(10 * SECOND);

    load(menus.send(Press::Start)).unwrap();
    menus.send(Press::Back).send(Press::Quit).send(Press::Yes);
    menus.send(Press::Start).send(Press::Back);
    drop(menus);
    coverage.assert_complete();
}
