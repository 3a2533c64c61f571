//! The expander on random and on damaged files.

use std::cell::Cell;
use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};

use crate::game::Play;
use crate::mutation::{adopt_and_check, apply, edit, exercise};
use crate::roster::{file, load, states, try_load};

pub fn runner(cases: u32) -> TestRunner {
    let config = ProptestConfig::default();
    TestRunner::new(ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(15),
        failure_persistence: None,
        ..config
    })
}

const FIXTURE: [(&str, &str); 3] = [
    ("version_2", include_str!("version_2.toml")),
    ("version_2_base", include_str!("version_2_base.toml")),
    ("version_2_part", include_str!("version_2_part.toml")),
];

#[test]
#[cfg_attr(not(feature = "long-tests"), ignore = "it takes long")]
fn no_damage_to_a_brain_its_base_or_its_part_panics() {
    const CASES: u32 = 2500;
    let words = [
        "$limit",
        "$shots",
        "$way_out",
        "...",
        "$$",
        "version_2",
        "version_2_base",
        "version_2_part",
        "fight",
        "fight/aim",
        "wait",
        "../x",
    ];
    let (original, loaded) = (load(&FIXTURE), Cell::new(0));
    let inputs = (
        vec(
            (0..3_usize, edit(), proptest::option::of((any::<Index>(), select(words.to_vec())))),
            1..3,
        ),
        vec(0..110_u32, 0..6),
    );
    let outcome = runner(CASES).run(&inputs, |(edits, steps)| {
        let mut texts = FIXTURE.map(|it| it.1.to_string());
        for (which, edit, word) in edits {
            let mut pieces: Vec<_> = texts[which].split('"').collect();
            texts[which] = match word.filter(|_| pieces.len() > 2) {
                Some((at, word)) => {
                    let quoted = at.index(pieces.len() / 2) * 2 + 1;
                    pieces[quoted] = word;
                    pieces.join("\"")
                }
                None => apply(&texts[which], &edit),
            };
        }
        match try_load(&[0, 1, 2].map(|it| (FIXTURE[it].0, &*texts[it]))) {
            Ok(edited) => {
                loaded.set(loaded.get() + 1);
                let mut play = Play::start(&original);
                for brain in [&edited, &original] {
                    exercise(play.x(2.0), &steps);
                    adopt_and_check(&mut play, brain);
                }
            }
            Err(error) => prop_assert!(error.problems()[0].line().is_some(), "{error}"),
        }
        Ok(())
    });
    outcome.unwrap();
    assert!((CASES / 20..CASES * 9 / 10).contains(&loaded.get()), "{loaded:?} edits loaded");
}

/// A file with the var `v`. It names only later files, by how far on they are.
#[derive(Clone, Debug)]
struct Sketch {
    base: Option<usize>,
    sets_var: bool,
    states: BTreeMap<char, StateSketch>,
}

#[derive(Clone, Debug)]
struct StateSketch {
    /// Words to log on entry, `$v`, and perhaps `...`.
    enter: Option<Vec<&'static str>>,
    /// A part, and whether it is given the host's var.
    include: Option<(usize, bool)>,
}

fn sketch() -> impl Strategy<Value = Sketch> {
    use proptest::option::weighted;

    let enter = proptest::sample::subsequence(vec!["p", "...", "$v", "q"], 0..=4).prop_shuffle();
    let state = (weighted(0.7, enter), weighted(0.4, (1..3_usize, any::<bool>())));
    let states = proptest::collection::btree_map(
        select(vec!['a', 'b', 'c']),
        state.prop_map(|(enter, include)| StateSketch { enter, include }),
        1..3,
    );
    (weighted(0.5, 1..3_usize), any::<bool>(), states).prop_map(|(base, sets_var, states)| Sketch {
        base,
        sets_var,
        states,
    })
}

struct Folder(Vec<Sketch>);

impl Folder {
    fn later(&self, from: usize, step: Option<usize>) -> Option<usize> {
        step.map(|step| from + step).filter(|&it| it < self.0.len())
    }

    fn text(&self, number: usize) -> String {
        let (sketch, base) = (&self.0[number], self.later(number, self.0[number].base));
        let mut top = vec!["parallel = true".to_owned()];
        top.extend(base.map(|it| format!("extends = 'f{it}'")));
        top.extend((sketch.sets_var || base.is_none()).then(|| format!("vars.v = 'v{number}'")));
        let state = |(name, StateSketch { enter, include }): (&char, &StateSketch)| {
            let action = |&word: &&str| {
                if word == "..." {
                    base.map(|_| "'...'".into())
                } else {
                    Some(format!("{{ log = '{word}' }}"))
                }
            };
            let mut keys = vec![format!("name = '{name}'")];
            keys.extend(enter.iter().map(|it| {
                format!("enter = [{}]", it.iter().filter_map(action).collect::<Vec<_>>().join(", "))
            }));
            let vars = if include.is_some_and(|it| it.1) { "{ v = '$v' }" } else { "{}" };
            keys.extend(
                self.later(number, include.map(|it| it.0))
                    .map(|it| format!("include = {{ file = 'f{it}', vars = {vars} }}")),
            );
            keys.join(", ")
        };
        let states: Vec<_> = sketch.states.iter().map(state).collect();
        file(&top.join("\n"), &states.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// Its var and its states with the bases copied in. A part is named by its own number.
    fn merged(&self, number: usize) -> (String, Vec<(char, StateSketch)>) {
        let (sketch, own_var) = (&self.0[number], format!("v{number}"));
        let (var, mut states) = self
            .later(number, sketch.base)
            .map_or((own_var.clone(), Vec::new()), |it| self.merged(it));
        for (&name, own) in &sketch.states {
            let at = states.iter().position(|it| it.0 == name).unwrap_or_else(|| {
                states.push((name, StateSketch { enter: None, include: None }));
                states.len() - 1
            });
            let StateSketch { enter, include } = &mut states[at].1;
            let inherited = enter.clone().unwrap_or_default();
            let splice = |words: &Vec<_>| {
                words
                    .iter()
                    .flat_map(|&it| if it == "..." { inherited.clone() } else { vec![it] })
                    .collect()
            };
            *enter = own.enter.as_ref().map(splice).or(enter.take());
            *include = self
                .later(number, own.include.map(|it| it.0))
                .zip(own.include.map(|it| it.1))
                .or(*include);
        }
        (if sketch.sets_var { own_var } else { var }, states)
    }

    /// Every state is a layer, so a start enters them all.
    fn expand(
        &self,
        number: usize,
        prefix: &str,
        given: Option<&str>,
        names: &mut Vec<String>,
        log: &mut Vec<String>,
    ) {
        let (var, states) = self.merged(number);
        let var = given.unwrap_or(&var);
        for (name, StateSketch { enter, include }) in states {
            names.push(format!("{prefix}{name}"));
            log.extend(enter.into_iter().flatten().map(|word| word.replace("$v", var)));
            if let Some((part, is_given)) = include {
                self.expand(part, &format!("{prefix}{name}/"), is_given.then_some(var), names, log);
            }
        }
    }
}

#[test]
fn random_files_expand_as_copying_them_by_hand_would() {
    let outcome = runner(600).run(&vec(sketch(), 1..6), |sketches| {
        let (folder, mut names, mut log) = (Folder(sketches), Vec::new(), Vec::new());
        folder.expand(0, "", None, &mut names, &mut log);
        let files: Vec<_> =
            (0..folder.0.len()).map(|it| (format!("f{it}"), folder.text(it))).collect();
        let brain = load(&files.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>());
        prop_assert_eq!(states(&brain), names.join(" "));
        prop_assert_eq!(Play::start(&brain).world.log, log);
        Ok(())
    });
    outcome.unwrap();
}
