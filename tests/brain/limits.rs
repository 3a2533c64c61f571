//! Files at and beyond the stated limits.

use std::fmt::Write;

use fsm_brain::Brain;

use crate::game::{Play, load, mistakes, registry};

fn many(count: usize, keys: impl Fn(usize) -> String) -> String {
    let mut text = String::from("version = 1\n");
    for state in 0..count {
        writeln!(text, "[[state]]\nname = 's{state}'\n{}", keys(state)).unwrap();
    }
    text
}

#[test]
#[cfg_attr(not(feature = "long-tests"), ignore = "it takes long")]
fn a_brain_has_at_most_65_000_states() {
    let brain = load(&many(65_000, |_| String::new()));
    Play::start(&brain).go("s64999").is_in("s64999");
    assert_eq!(brain.warnings().len(), 51);
    assert_eq!(
        mistakes(&many(65_001, |_| String::new())),
        ["195002:1 a brain has at most 65000 states: split it in two"]
    );
}

#[test]
fn states_nest_at_most_100_deep() {
    let chain = |depth| {
        many(depth, |state| {
            state.checked_sub(1).map_or(String::new(), |it| format!("parent = 's{it}'"))
        })
    };
    assert_eq!(Play::start(&load(&chain(100))).send(1).agent.active_states().count(), 100);
    assert_eq!(mistakes(&chain(2000)), ["303:8 states nest at most 100 deep: move this one out"]);
}

#[test]
fn siblings_that_are_too_deep_are_one_mistake() {
    let parent = |state: usize| Some(format!("parent = 's{}'", state.checked_sub(1)?.min(99)));
    assert_eq!(
        mistakes(&many(110, |state| parent(state).unwrap_or_default())),
        ["303:8 states nest at most 100 deep: move this one out"]
    );
}

#[test]
fn brackets_nest_at_most_64_deep() {
    let nots = |count| {
        let keys =
            format!("[[state.transitions]]\nto = 's0'\nwhen{} = 'always'", ".not".repeat(count));
        many(1, |_| keys.clone())
    };
    assert_eq!(load(&nots(64)).chart().rules().next().unwrap().trigger.to_string(), "when always");
    assert_eq!(mistakes(&nots(65)), ["6:261 brackets and dots nest at most 64 deep"]);
    for opening in ["[", "{ a = ", &format!("{{ {}a = ", "a.".repeat(70))] {
        assert_eq!(mistakes(&format!("version = {}", opening.repeat(10_000))).len(), 1);
    }
    // As deep as the TOML parser itself allows.
    let opening = format!("{{ {}a = ", "a.".repeat(78));
    assert_eq!(mistakes(&format!("a = {}1{}", opening.repeat(79), "}".repeat(79))).len(), 1);
}

#[test]
fn a_file_holds_at_most_16_mebibytes() {
    let text = "#".repeat((16 << 20) + 1);
    assert_eq!(mistakes(&text), ["0:0 a brain file holds at most 16 MiB: split it in two"]);
}

#[test]
fn fifty_mistakes_are_shown() {
    let found = mistakes(&many(1000, |_| "enter = 'nothing'".into()));
    assert_eq!((found.len(), &*found[50]), (51, "0:0 there are more than these 50"));
}

#[test]
fn a_long_line_is_shown_around_the_mistake() {
    let rests = "'rest', ".repeat(1000);
    let text = many(1, |_| format!("enter = [{rests}'wlak', {rests}]"));
    let shown = Brain::parse(&registry(), "test.toml", &text).unwrap_err().to_string();
    let lines: Vec<_> = shown.lines().collect();
    assert_eq!(lines[1], " --> test.toml:4:8010");
    assert!(lines[3].starts_with("4 | ...") && lines[3].ends_with("..."), "{shown}");
    assert!(lines[3].len() <= 140, "{shown}");
    assert_eq!(lines[3].find("'wlak'"), lines[4].find('^'));
}

#[test]
fn a_long_line_is_cut_whatever_the_width_of_its_characters() {
    for unit in ["w", "待", "\t", "\u{200b}"] {
        let long = unit.repeat(10_000);
        let text = many(1, |_| format!("enter = [{{ log = '{long}' }}, ['{long}']]"));
        let shown = Brain::parse(&registry(), "test.toml", &text).unwrap_err().to_string();
        assert!(shown.contains("test.toml:4:10024") && shown.contains('^'), "{shown}");
        assert!(shown.lines().all(|line| line.chars().count() < 400), "{shown}");
    }
}
