use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use fsm_brain::{Brain, Folder, Library, Problem};

use crate::actions::registry;
use crate::level::Level;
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

fn blocks(language: &str) -> Vec<&'static str> {
    MANUAL.split("```").filter_map(|block| block.strip_prefix(language)).map(str::trim).collect()
}

#[test]
fn a_guard_patrols_chases_attacks_searches_and_gives_up() {
    let output = output("guard.toml");
    assert_eq!(
        changes(&output, "guard 1"),
        [
            "0.0s patrol",
            "5.3s fight chase",
            "6.0s fight attack",
            "8.1s search",
            "12.1s give_up",
            "13.6s patrol",
            "16.1s search",
            "20.0s give_up",
            "21.5s patrol",
        ]
    );
    assert_eq!(output.last().unwrap(), "the player took 30 damage");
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
            "8.0s body sleep voice squeal",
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
        let mut text = format!("version = 2\n{}\n", block.trim_start_matches("version = 2"));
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
fn the_boss_fires_three_shots_duels_and_then_fires_five_at_a_time() {
    let output = output("boss.toml");
    let shots = |count| vec!["shoots for 2"; count];
    assert_eq!(attacks(&output)[..9], [shots(3), vec!["strikes for 20"], shots(5)].concat());
    assert_eq!(
        changes(&output, "boss 2")[1..7],
        [
            "0.1s fight testing testing/aim",
            "0.6s fight testing testing/shoot",
            "1.5s fight dueling",
            "2.9s fight raging raging/aim",
            "3.4s fight raging raging/shoot",
            "4.4s fight raging raging/aim",
        ]
    );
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
    for file in ["grunt.toml", "archer.toml", "boss.toml", "parts/volley.toml"] {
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
