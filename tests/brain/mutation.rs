//! No edit of a valid file panics, whether it is loaded, run, or adopted by a running agent.

use std::cell::Cell;
use std::time::Duration;

use fsm_brain::Brain;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};

use crate::game::{Play, VERSION_1, World, load, registry};

const NAMES: &[&str] = &["dead", "alive", "legs", "run", "stand", "arms", "aim", "fire", "empty"];
const SCRAPS: &[&str] = &[
    "",
    "\"",
    "'",
    "[",
    "]",
    "{",
    "}",
    "=",
    ",",
    ".",
    "#",
    "\n",
    "\r",
    "\t",
    "\0",
    "\\",
    "é",
    "😀",
    "\u{feff}",
    "-",
    "0",
    "9999999999999999999999",
    "1e999",
    "nan",
    "true",
    "[]",
    "{}",
    "[[state]]",
    "1979-05-27",
    "\"finish\"",
    "\"0s\"",
    "\"18446744073709551615s 1s\"",
    "{ not = {} }",
];

#[derive(Clone, Debug)]
pub enum Edit {
    Splice(Index, usize, &'static str),
    Truncate(Index),
    RemoveLine(Index),
    MoveLine(Index, Index),
    SetValue(Index, &'static str),
    /// Changes which state one quoted name means, which mostly leaves the file valid.
    Retarget(Index, &'static str),
}

pub fn edit() -> impl Strategy<Value = Edit> {
    let at = any::<Index>;
    prop_oneof![
        3 => (at(), 0..4_usize, select(SCRAPS)).prop_map(|(at, n, it)| Edit::Splice(at, n, it)),
        1 => at().prop_map(Edit::Truncate),
        4 => at().prop_map(Edit::RemoveLine),
        3 => (at(), at()).prop_map(|(from, to)| Edit::MoveLine(from, to)),
        3 => (at(), select(SCRAPS)).prop_map(|(at, it)| Edit::SetValue(at, it)),
        6 => (at(), select(NAMES)).prop_map(|(at, it)| Edit::Retarget(at, it)),
    ]
}

pub fn apply(text: &str, edit: &Edit) -> String {
    let mut parts: Vec<&str> = match edit {
        Edit::Splice(..) | Edit::Truncate(_) => text.split("").collect(),
        Edit::Retarget(..) => text.split('"').collect(),
        _ => text.split('\n').collect(),
    };
    let line;
    let count = parts.len();
    match edit {
        Edit::Splice(at, removed, scrap) => {
            let at = at.index(count);
            parts.splice(at..count.min(at + removed), [*scrap]);
            return parts.concat();
        }
        Edit::Truncate(at) => return parts[..at.index(count)].concat(),
        Edit::Retarget(at, name) => {
            if let Some(part) = parts[at.index(count)..].iter_mut().find(|it| NAMES.contains(it)) {
                *part = name;
            }
            return parts.join("\"");
        }
        Edit::RemoveLine(at) => _ = parts.remove(at.index(count)),
        Edit::MoveLine(from, to) => {
            let moved = parts.remove(from.index(count));
            parts.insert(to.index(count), moved);
        }
        Edit::SetValue(at, scrap) => {
            let at = at.index(count);
            line = format!("{}= {scrap}", parts[at].split('=').next().unwrap());
            parts[at] = &line;
        }
    }
    parts.join("\n")
}

/// An edited brain may loop for ever, which the engine reports; only a panic fails the test.
pub fn exercise(play: &mut Play, steps: &[u32]) {
    for &step in steps {
        let Play { agent, world } = play;
        world.flags = [&[][..], &["slain"], &["home"], &["no ammo"]][step as usize % 4];
        agent.send(world, step).ok();
        agent.update(world, Duration::from_millis(130)).ok();
    }
}

/// A snapshot restores only if it is a situation that the chart can be in.
pub fn adopt_and_check(play: &mut Play, brain: &Brain<World>) {
    brain.adopt(&mut play.agent, &mut play.world).ok();
    assert!(play.agent.is_running());
    let mut copy = brain.agent();
    copy.restore(&play.agent.snapshot()).unwrap();
    assert_eq!(copy.snapshot(), play.agent.snapshot());
}

#[test]
#[cfg_attr(not(feature = "long-tests"), ignore = "it takes long")]
fn no_mutation_of_a_valid_file_panics() {
    const CASES: u32 = 4000;
    let config = ProptestConfig {
        cases: CASES,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let (registry, original, loaded) = (registry(), load(VERSION_1), Cell::new(0));
    let inputs = (vec(edit(), 1..4), vec(0..16_u32, 0..6));
    let outcome = TestRunner::new(config).run(&inputs, |(edits, steps)| {
        let text = edits.iter().fold(VERSION_1.to_string(), |text, edit| apply(&text, edit));
        match Brain::parse(&registry, "test.toml", &text) {
            Ok(edited) => {
                loaded.set(loaded.get() + 1);
                let mut play = Play::start(&original);
                for brain in [&edited, &original] {
                    exercise(&mut play, &steps);
                    adopt_and_check(&mut play, brain);
                }
            }
            Err(error) => {
                prop_assert!(error.to_string().starts_with("error: "));
                prop_assert!(error.problems()[0].line().is_some(), "{error}");
            }
        }
        Ok(())
    });
    outcome.unwrap();
    assert!((CASES / 10..CASES * 9 / 10).contains(&loaded.get()), "{loaded:?} edits loaded");
}
