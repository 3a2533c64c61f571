//! What a save or a reload keeps of spent `after`s and of actions' memories when the file has been edited.

use fsm_brain::{Adoption, Brain, Registry};
use fsm_core::FsmError;

use crate::game::{Play, World};
use crate::roster::{self, file};

fn with(rules: &str) -> Brain<World> {
    let a = format!("name = 'a', transitions = [{rules}]");
    roster::brain(&[&a, "name = 'b', parent = 'a'", "name = 'c', parent = 'a', enter.log = '+c'"])
}

/// The same agent after a load, and after a reload.
fn patched(play: &Play, brain: &Brain<World>) -> [Play; 2] {
    [play.saved_and_loaded(brain), play.clone().adopt(brain, Adoption::Continued).clone()]
}

#[test]
fn an_after_that_has_fired_stays_spent_through_an_edit() {
    const LOOT: &str = "{ after = '2s', do.log = 'loot' }";
    const BARK: &str = "{ after = '2s', do.log = 'bark' }";
    for (before, after, expected) in [
        (LOOT.into(), LOOT.replace("2s", "1s"), ""),
        (LOOT.into(), LOOT.replace("2s", "5s"), ""),
        (LOOT.into(), LOOT.replace("'2s'", "['4s', '5s']"), ""),
        (LOOT.into(), LOOT.replace("do", "when = 'always', do"), ""),
        (LOOT.into(), LOOT.replace("loot", "more"), ""),
        (LOOT.into(), format!("{BARK}, {LOOT}"), "bark"),
        (LOOT.into(), format!("{}, {LOOT}", LOOT.replace("2s", "4s")), "loot"),
        (format!("{BARK}, {LOOT}"), LOOT.into(), ""),
        (
            format!("{BARK}, {LOOT}"),
            format!("{LOOT}, {BARK}").replace("do", "when = 'always', do"),
            "",
        ),
        (format!("{BARK}, {LOOT}"), format!("{BARK}, {}", LOOT.replace("loot", "more")), ""),
        ("{ after = '2s', to = 'c' }".into(), "{ after = '2s', to = 'c', do = 'echo' }".into(), ""),
        (
            "{ after = '2s', to = 'c', when = 'always' }".into(),
            "{ after = '4s', to = 'c' }".into(),
            "",
        ),
        (LOOT.into(), "{ after = '2s', to = 'c' }".into(), "+c"),
        (LOOT.into(), BARK.replace("2s", "4s"), "bark"),
    ] {
        let mut play = Play::start(&with(&before));
        play.tick(3000).world.log.clear();
        for mut play in patched(&play, &with(&after)) {
            assert_eq!(play.tick(9000).world.log.join(" "), expected, "{before} -> {after}");
        }
    }
}

#[test]
fn a_running_after_with_actions_is_retimed_by_a_reload_and_keeps_its_time_in_a_save() {
    let mut play = Play::start(&with("{ after = '2s', do.log = 'loot' }"));
    let [mut loaded, mut reloaded] =
        patched(play.tick(1000), &with("{ after = '5s', do.log = 'loot' }"));
    loaded.tick(999).logged("").tick(1).logged("loot").tick(9000).logged("");
    reloaded.tick(3999).logged("").tick(1).logged("loot");
}

#[test]
fn a_save_of_version_2_knows_a_spent_after_by_its_number() {
    let loot = "{ after = '2s', do.log = 'loot' }";
    let save = serde_json::from_str(include_str!("../fixtures/brain-snapshot-v2.json")).unwrap();
    for rules in [loot.into(), format!("{loot}, {{ after = '9s', do = 'rest' }}")] {
        let mut play = Play { agent: with(&rules).agent(), world: World::default() };
        play.agent.restore(&save).unwrap();
        play.has_been_in_it(3000).tick(9000).logged("");
    }
}

fn counting(top: &str, keys: &str) -> Brain<World> {
    let mut registry = Registry::<World>::new();
    let count = |_: &toml::Value,
                 count: &mut u32,
                 world: &mut World,
                 _: &mut fsm_brain::BrainControl<World>| {
        *count += 1;
        world.log.push(count.to_string());
    };
    registry.action_with_memory("count", count).action_with_visit_memory("tally", count);
    registry.message("odd", |it| it % 2 == 1).save_memory::<u32>();
    let text = file(top, &[&format!("name = 'a', {keys}")]).replace("version = 2", "version = 3");
    Brain::parse(&registry, "test.toml", &text).unwrap()
}

#[test]
fn a_memory_is_kept_if_its_parameters_are_only_spelt_anew() {
    for action in ["count", "tally"] {
        let with =
            |parameters| counting("fps = 60", &format!("update.{action} = {{ {parameters} }}"));
        let mut play = Play::start(&with("every = '1s', speed = 1.5, mask = 16, say = 'a \"1s\"'"));
        play.tick(1).logged("1");
        for parameters in [
            "every = '1000ms', speed = 1.50, mask = 0x10, say = 'a \"1s\"'",
            "say = 'a \"1s\"', every = '60f', speed = 15e-1, mask = +1_6.0",
        ] {
            for mut play in patched(&play, &with(parameters)) {
                play.tick(1).logged("2");
            }
        }
    }
}

fn changes(from: &Brain<World>, to: &Brain<World>) -> (Result<(), String>, Vec<String>) {
    let save = Play::start(from).tick(1).send(1).agent.snapshot();
    let strict = to.agent().restore(&save).map_err(|error| match error {
        FsmError::UnreadableData { reason, .. } => reason,
        other => other.to_string(),
    });
    (strict, to.agent().restore_fitted(&save).unwrap().iter().map(ToString::to_string).collect())
}

#[test]
fn a_memory_that_a_patch_loses_is_reported_and_refused_if_something_would_start_blank() {
    let reason = r#"its value "update: count(1)" belongs to something that has changed"#;
    let counter = counting("", "update.count = 1");
    let lost = |reason: &str| vec![format!("`a` loses data: {reason}")];
    assert_eq!(
        changes(&counter, &counting("", "update.count = 2")),
        (Err(reason.into()), lost(reason))
    );
    assert_eq!(
        changes(&counter, &counting("", "exit.count = 1")),
        (Err(reason.into()), lost(reason))
    );
    assert_eq!(
        changes(&counter, &counting("", "update = []")),
        (Ok(()), lost(&reason.replace("has changed", "is gone")))
    );

    let [old, renamed] =
        ["old", "new"].map(|it| counting(&format!("memory.{it} = 0"), "update = []"));
    let reason = r#"its value "memory: old" belongs to something that has changed"#;
    assert_eq!(
        changes(&old, &renamed),
        (Err(reason.into()), vec![format!("the global state loses data: {reason}")])
    );
}

#[test]
fn what_is_kept_or_has_no_more_use_is_not_reported() {
    let anywhere = counting("anywhere.transitions = { on = 'odd', do.count = 1 }", "update = []");
    assert_eq!(changes(&anywhere, &anywhere), (Ok(()), Vec::new()));
    let waiting = counting("", "transitions = { when = 'visits > 0', for = '1s', do.count = 1 }");
    assert_eq!(changes(&waiting, &counting("", "update = []")), (Ok(()), Vec::new()));
}
