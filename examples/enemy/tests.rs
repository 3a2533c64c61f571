use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use fsm_brain::{Agent, Brain, Folder, Library, Problem};

use crate::actions::{Enemies, Turn, registry};
use crate::level::{Body, Event, Level, Scene, TICK, state_names};
use crate::run;

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets");
const MANUAL: &str = include_str!("../../docs/brains.md");

fn output(file: &str) -> Vec<String> {
    let mut out = Vec::new();
    run(&format!("{ASSETS}/{file}"), &mut out).unwrap();
    String::from_utf8(out).unwrap().lines().map(String::from).collect()
}

/// When `enemy` changed state, and to what.
fn changes(output: &[String], enemy: &str) -> Vec<String> {
    let own = output.iter().filter(|line| line.contains(enemy));
    let change =
        |line: &String| Some(format!("{} {}", line[..6].trim(), line.split_once("-> ")?.1));
    own.filter_map(change).collect()
}

fn sayings<'a>(output: &'a [String], enemy: &str) -> Vec<&'a str> {
    let own = output.iter().filter(|line| line.contains(enemy));
    own.filter_map(|line| line.split('"').nth(1)).collect()
}

/// One enemy, and a player who stands beside it.
struct Duel {
    agent: Agent<Enemies>,
    me: Body,
    scene: Scene,
}

impl Duel {
    fn new(brain: &str, seed: u64) -> Self {
        let mut agent = Brain::load(&registry(), format!("{ASSETS}/{brain}.toml")).unwrap().agent();
        let (time, player, log) = Default::default();
        let mut scene = Scene { time, player, log, rng: fastrand::Rng::with_seed(seed) };
        let mut me = Body { name: brain.into(), x: 2.0, health: 30, mark: 0.0 };
        agent.start(&mut Turn { me: &mut me, scene: &mut scene }).unwrap();
        Self { agent, me, scene }
    }

    fn tick(&mut self) {
        self.agent.update(&mut Turn { me: &mut self.me, scene: &mut self.scene }, TICK).unwrap();
    }

    fn hit(&mut self) {
        self.agent
            .send(&mut Turn { me: &mut self.me, scene: &mut self.scene }, Event::Hit)
            .unwrap();
    }

    fn states(&self) -> String {
        state_names(&self.agent)
    }
}

fn blocks(language: &str) -> Vec<&'static str> {
    MANUAL.split("```").filter_map(|block| block.strip_prefix(language)).map(str::trim).collect()
}

#[test]
fn a_guard_grows_suspicious_attacks_searches_three_times_and_gives_up() {
    let output = output("guard.toml");
    assert_eq!(
        changes(&output, "guard 1"),
        [
            "0.0s patrol",
            "5.6s fight chase",
            "6.1s fight attack",
            "8.1s fight chase",
            "8.5s search",
            "13.0s patrol",
            "16.1s search",
            "20.5s patrol",
        ]
    );
    let round = ["Who's there?", "Who's there?", "Who's there?", "Must have been the wind."];
    assert_eq!(sayings(&output, "guard 1"), [&["Halt!"][..], &round, &round].concat());
    assert_eq!(output.last().unwrap(), "the player took 30 damage");
}

#[test]
fn a_guards_suspicion_decays_after_a_glimpse() {
    let mut duel = Duel::new("guard", 0);
    let mut after = |ticks, is_hidden| {
        duel.scene.player.is_hidden = is_hidden;
        (0..ticks).for_each(|_| duel.tick());
        (duel.agent.states().memory("suspicion").unwrap().round(), duel.states())
    };
    assert_eq!(after(10, false), (80.0, "patrol".into()));
    assert_eq!(after(20, true), (40.0, "patrol".into()));
    assert_eq!(after(7, false), (96.0, "patrol".into()));
    assert_eq!(after(1, false), (100.0, "fight chase".into()));
}

#[test]
fn a_rat_bites_and_bolts_with_the_same_actions() {
    let output = output("rat.toml");
    assert_eq!(
        changes(&output, "rat 2")[..4],
        [
            "0.0s body sleep voice quiet",
            "5.1s body bite voice quiet",
            "7.1s body bolt voice squeal",
            "8.2s body sleep voice squeal",
        ]
    );
    assert_eq!(output.last().unwrap(), "the player took 8 damage");
}

#[test]
fn every_brain_in_the_manual_loads() {
    let blocks = blocks("toml");
    let named = |block: &&'static str| {
        Some((PathBuf::from(block.strip_prefix("# ")?.lines().next()?), *block))
    };
    let files: HashMap<_, _> = blocks.iter().filter_map(named).collect();
    assert_eq!(registry().check(&files).to_string(), "3 brains loaded, 0 mistakes, 0 warnings");

    for block in blocks.iter().filter(|block| named(block).is_none()) {
        // An excerpt leaves out the version, and the guard's states that it only leads to.
        let mut text = format!("version = 3\n{}\n", block.trim_start_matches("version = 3"));
        for state in ["patrol", "chase", "attack", "search", "down"] {
            if !block.contains(&format!("name = \"{state}\"")) {
                writeln!(text, "[[state]]\nname = \"{state}\"").unwrap();
            }
        }
        let brain = Brain::parse(&registry(), "manual.toml", &text).unwrap();
        let mut warnings = brain.warnings().iter().map(Problem::message);
        assert_eq!(warnings.find(|it| !it.starts_with("nothing leads to")), None);
    }
}

#[test]
fn the_roster_has_no_warning() {
    let findings = registry().check(&Folder::new(ASSETS).with_subfolders());
    assert_eq!(findings.to_string(), "7 brains loaded, 0 mistakes, 0 warnings");
}

/// What the second enemy attacks with, in order.
fn attacks(output: &[String]) -> Vec<&str> {
    let own = output.iter().filter(|line| line.contains(" 2 at "));
    own.filter_map(|line| line.split(" m  ").nth(1)).filter(|it| it.contains(" for ")).collect()
}

#[test]
fn the_boss_staggers_on_every_fifth_hit_and_announces_each_phase_once_even_then() {
    let (mut duel, mut staggered_by) = (Duel::new("boss", 0), Vec::new());
    for hit in 1..=40 {
        duel.hit();
        duel.tick();
        staggered_by.extend((duel.states() == "staggered").then_some(hit));
        (0..15).for_each(|_| duel.tick());
    }
    assert_eq!(staggered_by, [5, 10, 15, 20, 25]);
    let oof = "Oof!";
    assert_eq!(
        sayings(&duel.scene.log, "boss"),
        [oof, oof, "Closer, then.", oof, oof, "Enough!", oof, oof, "Argh."]
    );
    assert_eq!(duel.states(), "dead");
}

#[test]
fn the_boss_never_repeats_an_attack_whatever_interrupts_him() {
    for seed in 0..20 {
        let (mut duel, mut attacks, mut was_waiting) = (Duel::new("boss", seed), Vec::new(), true);
        for tick in 0..580 {
            if tick % 20 == 19 {
                duel.hit();
            }
            duel.tick();
            let states = duel.states();
            if let Some(state) = states.split(' ').nth(2).and_then(|it| it.split('/').nth(1)) {
                attacks.extend((was_waiting && state != "wait").then(|| state.to_owned()));
                was_waiting = state == "wait";
            }
        }
        assert!(attacks.len() > 25 && duel.states().starts_with("fight raging"), "{attacks:?}");
        assert!(attacks.windows(2).all(|it| it[0] != it[1]), "{attacks:?}");
    }
}

#[test]
fn a_file_in_a_subfolder_runs_with_a_base_above_it() {
    let folder = tempfile::tempdir().unwrap();
    let wolf = folder.path().join("forest/deep/wolf.toml");
    fs::create_dir_all(wolf.parent().unwrap()).unwrap();
    fs::copy(Path::new(ASSETS).join("grunt.toml"), folder.path().join("grunt.toml")).unwrap();
    fs::write(&wolf, "version = 3\nextends = '../../grunt'\nvars.shout = 'Grr!'").unwrap();
    let mut out = Vec::new();
    run(wolf.to_str().unwrap(), &mut out).unwrap();
    assert!(String::from_utf8(out).unwrap().contains("forest/deep/wolf 2 at"));
}

#[test]
fn each_of_the_grunts_kin_attacks_in_its_own_way() {
    for (file, attack) in [
        ("grunt", "strikes for 5"),
        ("brute", "strikes for 15"),
        ("elite", "strikes for 5"),
        ("archer", "shoots for 2"),
    ] {
        let output = output(&format!("{file}.toml"));
        let attacks: HashSet<_> = output
            .iter()
            .filter_map(|it| it.split(" m  ").nth(1))
            .filter(|it| it.contains(" for "))
            .collect();
        assert_eq!(attacks, [attack].into(), "{file}");
    }
}

#[test]
fn editing_the_volley_changes_every_running_enemy_that_uses_it() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("parts")).unwrap();
    for file in
        ["grunt.toml", "archer.toml", "boss.toml", "parts/volley.toml", "parts/attacks.toml"]
    {
        fs::copy(Path::new(ASSETS).join(file), folder.path().join(file)).unwrap();
    }
    let mut library = Library::load(registry(), folder.path()).unwrap();
    let mut levels = ["archer", "boss"].map(|name| Level::new(library.get(name).unwrap()).unwrap());
    for level in &mut levels {
        (0..7).for_each(|_| level.tick().unwrap());
        level.scene.log.clear();
    }

    let volley = folder.path().join("parts/volley.toml");
    fs::write(&volley, fs::read_to_string(&volley).unwrap().replace("damage = 2", "damage = 9"))
        .unwrap();
    let outcomes: Vec<_> = library.reload().iter().map(ToString::to_string).collect();
    assert_eq!(outcomes, ["loaded `archer`", "loaded `boss`"]);
    for level in &mut levels {
        level.refresh(&library).unwrap();
        (0..80).for_each(|_| level.tick().unwrap());
        let shots: HashSet<_> =
            attacks(&level.scene.log).into_iter().filter(|it| it.starts_with("shoots")).collect();
        assert_eq!(shots, ["shoots for 9"].into());
    }
}

#[test]
fn the_error_in_the_manual_is_the_real_one() {
    let text = blocks("toml")[0].replacen("speed", "sped", 1);
    let error = Brain::parse(&registry(), "guard.toml", &text).unwrap_err();
    assert_eq!([error.to_string()], blocks("text")[..]);
}
