use std::fmt::Write;

use fsm_brain::Brain;

use crate::actions::registry;
use crate::run;

const MANUAL: &str = include_str!("../../docs/brains.md");

fn output(file: &str) -> Vec<String> {
    let mut out = Vec::new();
    run(&format!("{}/examples/assets/{file}", env!("CARGO_MANIFEST_DIR")), &mut out).unwrap();
    String::from_utf8(out).unwrap().lines().map(String::from).collect()
}

/// When `enemy` changed state, and to what.
fn changes(output: &[String], enemy: &str) -> Vec<String> {
    let own = output.iter().filter(|line| line.contains(enemy));
    let change =
        |line: &String| Some(format!("{} {}", line[..6].trim(), line.split_once("-> ")?.1));
    own.filter_map(change).collect()
}

fn blocks(language: &str) -> Vec<&str> {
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
    assert_ne!(blocks.len(), 0);
    for block in blocks {
        // An excerpt leaves out the version, and the guard's states that it only leads to.
        let mut text = format!("version = 1\n{}\n", block.trim_start_matches("version = 1"));
        for state in ["patrol", "chase", "attack", "search", "down"] {
            if !block.contains(&format!("name = \"{state}\"")) {
                writeln!(text, "[[state]]\nname = \"{state}\"").unwrap();
            }
        }
        Brain::parse(&registry(), "manual.toml", &text).unwrap();
    }
}

#[test]
fn the_error_in_the_manual_is_the_real_one() {
    let text = blocks("toml")[0].replacen("speed", "sped", 1);
    let error = Brain::parse(&registry(), "guard.toml", &text).unwrap_err();
    assert_eq!([error.to_string()], blocks("text")[..]);
}
