//! Random brains of versions 2 and 3, each run in two ways that must agree.

use std::time::Duration;

use fsm_brain::Brain;
use fsm_core::explain::Verdict;
use fsm_tools::Coverage;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::game::{Play, World};
use crate::random_files::runner;
use crate::roster::{file, load, start_with_dice};

#[derive(Clone, Copy, Debug)]
struct Step {
    flags: &'static [&'static str],
    message: Option<u32>,
    millis: u64,
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let flags = select(vec![&[][..], &["seen"], &["near"], &["seen", "near"]]);
    let step = (flags, proptest::option::weighted(0.3, 0..8_u32), select(vec![0, 40, 100, 250]));
    vec(step.prop_map(|(flags, message, millis)| Step { flags, message, millis }), 1..25)
}

/// A list of transitions among `$p`, `$q` and `$r`. `condition` is one more that they may ask.
fn transitions(condition: &'static str) -> impl Strategy<Value = String> {
    let when = || select(vec!["seen", "not seen", "near", "time > 0.1", condition]);
    let target = || {
        let how = select(vec!["to", "to", "to", "push", "reset", "pop"]);
        (how, select(vec!['p', 'q', 'r'])).prop_map(|(how, to)| {
            if how == "pop" { "pop = true".into() } else { format!("{how} = '${to}'") }
        })
    };
    let choice = (target(), when(), any::<bool>()).prop_map(|(to, when, asks)| {
        if asks {
            format!("{{ {to}, when = '{when}' }}")
        } else {
            format!("{{ {to}, weight = 2 }}")
        }
    });
    let outcome = prop_oneof![
        2 => target(),
        1 => target().prop_map(|it| format!("{it}, do.log = 'going'")),
        1 => (0..9).prop_map(|it| format!("do.log = 'stay{it}'")),
        2 => vec(choice, 1..4).prop_map(|it| format!("choose = [{}]", it.join(", "))),
    ];
    let causes = [
        "when = '?'",
        "when = '?', else = '$q'",
        "on = 'odd'",
        "on.over = 3, when = '?'",
        "after = '130ms'",
        "after = ['50ms', '400ms']",
        "after = '70ms', when = '?'",
        "after = ['90ms', '200ms'], when = '?', else = '$r'",
    ];
    let transition =
        (select(causes.to_vec()), when(), outcome).prop_map(|(cause, when, outcome)| {
            format!("{{ {}, {outcome} }}", cause.replace('?', when))
        });
    vec(transition, 0..4).prop_map(|it| format!("transitions = [{}]", it.join(", ")))
}

fn logging(word: &str) -> String {
    format!("enter.log = '+{word}', update.log = '{word}', exit.log = '-{word}'")
}

/// Three states, of which one is inside another, and one has a cooldown.
fn text() -> impl Strategy<Value = String> {
    [(); 3].map(|()| transitions("visits > 1")).prop_map(|[p, q, r]| {
        let states = [
            format!("name = 'p', {p}, {}", logging("p")),
            format!("name = 'q', parent = 'p', {q}, {}", logging("q")),
            format!("name = 'r', cooldown = '300ms', {r}, {}", logging("r")),
        ];
        file("vars = { p = 'p', q = 'q', r = 'r' }", &states.each_ref().map(String::as_str))
    })
}

/// The same, half of them moved up to version 3. There messages go on, a memory takes the place of `near` and of
/// some actions, and `edits` bring more keys.
fn text_of_either_version(edits: &'static [(&str, &str)]) -> impl Strategy<Value = String> {
    let always = [
        ("version = 2", "version = 3\nmemory.n = { max = 3 }"),
        ("'near'", "'n >= 2'"),
        ("do.log = 'stay1'", "do.add.n = 1"),
        ("do.log = 'stay2'", "do.set.n = 0"),
        ("do.log = 'going'", "do = [{ log = 'going' }, { add.n = 1 }]"),
        ("choose =", "no_repeat = true, choose ="),
    ];
    (text(), any::<bool>()).prop_map(move |(text, is_moved_up)| {
        let edits = always.iter().chain(edits).filter(|_| is_moved_up);
        edits.fold(text, |text, (old, new)| text.replace(old, new))
    })
}

const CHANCE_AND_FOR: &[(&str, &str)] = &[
    ("on.over = 3,", "on.over = 3, chance = 0.6,"),
    ("{ on = 'odd', push", "{ on = 'odd', restart = false, push"),
    ("after = ['90ms', '200ms'],", "after = ['90ms', '200ms'], chance = 0.5,"),
    ("{ when = 'seen', to", "{ when = 'seen', for = '140ms', to"),
    ("{ when = 'not seen', do", "{ when = 'not seen', for = '140ms', do"),
];

fn start(brain: &Brain<World>) -> Play {
    let mut rng = fastrand::Rng::with_seed(1);
    start_with_dice(brain, &[(); 200].map(|()| rng.f32()))
}

/// Returns the log, and whether a call failed.
fn take(play: &mut Play, Step { flags, message, millis }: Step) -> (Vec<String>, bool) {
    let Play { agent, world } = play.flags(flags);
    let sent = message.map_or(Ok(()), |message| agent.send(world, message).map(drop));
    let updated = agent.update(world, Duration::from_millis(millis));
    (std::mem::take(&mut world.log), sent.is_err() || updated.is_err())
}

#[test]
#[cfg_attr(not(feature = "long-tests"), ignore = "it takes long")]
fn a_save_or_a_reload_before_any_step_changes_nothing() {
    let outcome =
        runner(500).run(&(text_of_either_version(CHANCE_AND_FOR), steps()), |(text, steps)| {
            let brains = [(); 2].map(|()| load(&[("test", &text)]));
            let [mut plain, mut saved, mut reloaded] = [(); 3].map(|()| start(&brains[0]));
            for (number, step) in steps.into_iter().enumerate() {
                saved = saved.saved_and_loaded(&brains[1]);
                brains[(number + 1) % 2].adopt(&mut reloaded.agent, &mut reloaded.world).unwrap();
                let expected = take(&mut plain, step);
                prop_assert_eq!(&take(&mut saved, step), &expected);
                prop_assert_eq!(&take(&mut reloaded, step), &expected);
            }
            Ok(())
        });
    outcome.unwrap();
}

#[test]
fn what_explain_says_of_a_message_is_what_then_happens() {
    let outcome = runner(500).run(&(text_of_either_version(&[]), steps()), |(text, steps)| {
        let brain = load(&[("test", &text)]);
        let mut play = start(&brain);
        for step in steps {
            take(&mut play, step);
            let (mut agent, mut world) = (
                play.agent.clone().with_observer(Coverage::new(&brain.chart())),
                play.world.clone(),
            );
            let explanation = play.agent.explain_message(&play.world, &5);
            agent.send(&mut world, 5).unwrap();
            let mut drawn = Vec::new();
            for judged in explanation.rules() {
                let taken = agent.observer().times_taken(judged.rule);
                match judged.verdict {
                    Verdict::MayBeDrawn => drawn.push(taken),
                    verdict => prop_assert_eq!(
                        taken,
                        u64::from(matches!(verdict, Verdict::Fires | Verdict::Acts)),
                        "{}",
                        explanation
                    ),
                }
            }
            prop_assert!(
                drawn.is_empty() || (drawn.len() > 1 && drawn.iter().sum::<u64>() == 1),
                "{}",
                explanation
            );
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_parts_anywhere_does_what_a_state_between_would() {
    let inputs = ([(); 3].map(|()| transitions("always")), steps());
    let outcome = runner(400).run(&inputs, |([host, between, inner], steps)| {
        // Of two plain `after`s of one state to one target only the sooner is kept, so the host has none.
        let host = format!(
            "name = 'a', {}, {}",
            host.replace("after = '130ms'", "on = 'odd'")
                .replace("after = ['50ms', '400ms']", "on = 'odd'"),
            logging("host")
        );
        let (between, inner) =
            (format!("{between}, {}", logging("between")), format!("{inner}, {}", logging("q")));
        let (vars, r) = (
            "{ p = 'a', q = 'a/q', r = 'r' }",
            "name = 'r', cooldown = '200ms', transitions = { after = '100ms', to = 'a' }",
        );
        let top = format!("vars = {vars}");
        let part =
            file(&format!("{top}\nanywhere = {{ {between} }}"), &[&format!("name = 'q', {inner}")]);
        let including =
            file(&top, &[&format!("{host}, include = {{ file = 'part', vars = {vars} }}"), r]);
        let nested = file(
            &top,
            &[
                &host,
                &format!("name = 'between', parent = 'a', {between}"),
                &format!("name = 'a/q', parent = 'between', {inner}"),
                r,
            ],
        );
        let [mut included, mut written] =
            [including, nested].map(|it| start(&load(&[("test", &it), ("part", &part)])));
        for step in steps {
            prop_assert_eq!(take(&mut included, step), take(&mut written, step));
        }
        Ok(())
    });
    outcome.unwrap();
}
