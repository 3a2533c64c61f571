//! What each key of a file means.

use std::time::Duration;

use fsm_brain::Brain;

use crate::game::{Play, VERSION_1, World, brain, brief, load, registry};

fn rules(brain: &Brain<World>) -> Vec<String> {
    let chart = brain.chart();
    let rules = chart.rules().map(|rule| {
        let from = rule.from.map_or("*", |from| chart.name(from));
        format!("{from} -> {}: {}", rule.to.map(|to| chart.name(to)), rule.trigger)
    });
    rules.collect()
}

#[test]
fn a_file_of_version_1_runs_as_it_always_has() {
    let brain = load(VERSION_1);
    assert_eq!(brain.warnings(), []);
    let mut play = Play::start(&brain);
    play.is_in("alive legs stand arms aim").logged("begin");
    play.send(11).send(8).is_in("alive legs stand arms aim");
    play.send(12).is_in("alive legs run arms aim").logged("Some(12)");
    play.tick(249).is_in("alive legs run arms aim").logged("walk 3.5 2 run1 aim1");
    play.agent.fixed_update(&mut play.world, Duration::from_secs(9)).unwrap();
    play.agent.late_update(&mut play.world, Duration::from_secs(9)).unwrap();
    play.logged("fixed late").tick(1).is_in("alive legs run arms fire");
    play.flags(&["no ammo"]).tick(1).tick(1).is_in("alive legs run arms empty");
    play.world.log.clear();
    play.flags(&["slain"]).tick(1).is_in("dead").logged("halt");
    play.send(1).is_in("alive legs run arms empty").logged("Some(1)");
    play.flags(&["home"]).tick(1).is_in("alive legs stand arms aim").logged("walk 3.5 2 run5 halt");
    play.agent.stop(&mut play.world).unwrap();
    play.logged("end");
}

#[test]
fn the_chart_has_a_labelled_rule_for_each_target() {
    assert_eq!(
        rules(&load(VERSION_1)),
        [
            r#"* -> dead: when flag("slain")"#,
            "dead -> alive: on odd",
            r#"run -> stand: when flag("tired") or (always and flag("home"))"#,
            "stand -> run: on over(10) and not odd",
            "aim -> fire: after 250ms",
            "fire -> empty: done",
            r#"empty -> aim: when not flag("no ammo")"#,
        ]
    );
}

#[test]
fn an_answer_with_no_state_remains_and_the_next_transition_is_tried() {
    let brain = brain(&[
        r#"name = "a", transitions = [
            { when = { flag = "x" }, to = "b" },
            { when = { not = { flag = "y" } }, else = "c" },
        ]"#,
        r#"name = "b", transitions = { when = { flag = "x" }, to = "a", else = "c" }"#,
        r#"name = "c""#,
    ]);
    Play::start(&brain).tick(1).is_in("a").flags(&["y"]).tick(1).is_in("c");
    Play::start(&brain).flags(&["x", "y"]).tick(1).is_in("b").tick(1).is_in("a");
    Play::start(&brain).go("b").tick(1).is_in("c");
}

#[test]
fn when_stays_in_an_active_target_and_on_and_after_enter_it_again() {
    let brain = brain(&[r#"name = "a", enter = { log = "in" }, transitions = [
        { when = "always", to = "a" }, { on = "odd", to = "a" }, { after = "1s", to = "a" },
    ]"#]);
    Play::start(&brain)
        .logged("in")
        .tick(1)
        .logged("")
        .send(1)
        .logged("in")
        .tick(1000)
        .logged("in");
}

#[test]
fn the_fixed_clock_counts_time_and_tries_decisions() {
    let brain = load(
        r#"version = 1
        clock = "fixed"
        state = [
            { name = "a", transitions = { after = "1s", to = "b" } },
            { name = "b", transitions = { when = "always", to = "a" } },
        ]"#,
    );
    let mut play = Play::start(&brain);
    for (before, after) in [("a", "b"), ("b", "a")] {
        play.tick(5000).is_in(before);
        play.agent.fixed_update(&mut play.world, Duration::from_secs(1)).unwrap();
        play.is_in(after);
    }
}

#[test]
fn finish_leads_to_the_done_of_a_parent_that_may_be_written_later() {
    let brain = brain(&[
        r#"name = "inner", parent = "outer", update = "finish""#,
        r#"name = "outer", done = "end""#,
        r#"name = "end""#,
    ]);
    Play::start(&brain).is_in("outer inner").tick(1).is_in("end");
}

#[test]
fn files_as_people_save_them_load_like_clean_ones() {
    let expected = rules(&load(VERSION_1));
    for text in [
        format!("\u{feff}{VERSION_1}"),
        VERSION_1.replace('\n', "\r\n"),
        VERSION_1.replace('\n', " \n\t").replace(" = ", "\t=\t"),
        VERSION_1.replace('"', "'"),
        VERSION_1.replace("version = 1", "version = 1.0").replace("over = 10", "over = 10.0"),
        VERSION_1.trim_end().into(),
    ] {
        assert_eq!(rules(&load(&text)), expected, "{text}");
    }
}

#[test]
fn names_may_have_accents_and_spaces() {
    let brain = brain(&[
        r#"name = "sur ses gardes", transitions = { on = "odd", to = "très méfiant 警戒" }"#,
        r#"name = "très méfiant 警戒", enter = { log = "Hé !" }"#,
    ]);
    Play::start(&brain).send(1).is_in("très méfiant 警戒").logged("Hé !");
}

#[test]
fn what_can_never_happen_is_a_warning() {
    let brain = brain(&[
        r#"name = "a", transitions = [{ when = "always", to = "a", else = "deep" },
{ when = "always", to = "a" }]"#,
        r#"name = "outer""#,
        r#"name = "skipped", parent = "outer""#,
        r#"name = "deep", parent = "outer""#,
        r#"name = "lost", transitions = { on = "odd", to = "a" }"#,
        r#"name = "inside", parent = "lost""#,
    ]);
    assert_eq!(
        brain.warnings().iter().map(brief).collect::<Vec<_>>(),
        [
            "4:10 this is never tried, since an earlier transition has both `to` and `else`: move that one last",
            r#"6:10 nothing leads to `skipped`: add a transition with `to = "skipped"`, or remove it"#,
            r#"8:10 nothing leads to `lost`: add a transition with `to = "lost"`, or remove it"#,
        ]
    );
    assert!(brain.warnings()[0].to_string().starts_with("warning: this is never tried"));
    Play::start(&brain).go("lost").is_in("lost inside");
}

#[test]
fn a_state_that_only_shallow_history_leads_to_is_no_warning() {
    let brain = brain(&[
        r#"name = "outer", history = "shallow""#,
        r#"name = "start", parent = "outer", transitions = { on = "odd", to = "second" }"#,
        r#"name = "inner", parent = "outer""#,
        r#"name = "first", parent = "inner""#,
        r#"name = "second", parent = "inner", transitions = { on = "odd", to = "outer" }"#,
    ]);
    Play::start(&brain).send(1).send(1).is_in("outer inner first");
    assert_eq!(brain.warnings().iter().map(brief).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_game_may_take_a_built_in_name_for_itself() {
    let mut registry = registry();
    registry.action("finish", |world, _| world.log.push("ours".into())).decision("any", |_| false);
    let text = r#"version = 1
        state = { name = "a", enter = "finish", transitions = { when = "any", to = "a" } }"#;
    Play::start(&Brain::parse(&registry, "test.toml", text).unwrap()).logged("ours");
}
