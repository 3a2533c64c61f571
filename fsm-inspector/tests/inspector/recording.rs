//! What is kept, and the saved page.

use std::time::Duration;

use fsm_core::prelude::*;
use fsm_inspector::Inspector;
use fsm_tools::Explorer;
use serde_json::{Value, json};

use crate::game::{GUARD, Hero, SECOND, agent, brain, hero, list, sample, trace};

/// A line for each step of the first agent: its time, its events, and the active states.
pub fn story(inspector: &Inspector) -> String {
    let trace = trace(&inspector.to_html());
    let line = |step: &Value| {
        let chart = list(&trace["charts"]).iter().find(|it| it["id"] == step["chart"]).unwrap();
        let name =
            |it: &Value| &chart["states"][usize::try_from(it.as_u64().unwrap()).unwrap()]["name"];
        let active = list(&step["active"]).iter().map(|it| &it[0]);
        let active: Vec<_> = active.map(|it| name(it).as_str().unwrap()).collect();
        let events: Vec<_> =
            list(&step["events"]).iter().map(|it| it["text"].as_str().unwrap()).collect();
        let at = Duration::from_nanos(step["at"].as_u64().unwrap());
        format!("\n{at:?} [{}] {}", events.join("; "), active.join(" "))
    };
    list(&trace["agents"][0]["steps"]).iter().map(line).collect()
}

#[test]
fn a_step_is_a_call_in_which_something_happens() {
    let inspector = Inspector::new();
    let _game = sample(&inspector);
    assert_eq!(
        story(&inspector),
        r#"
0ns [(start) -> Stand] Legs Stand Arms Ready
500ms [Stand -> Dash] Legs Dash Arms Ready
500ms [message "drop"; Ready -> Fumble; `Hero::Fumble` failed in `on_enter`: butter fingers; Fumble -> Ready] Legs Dash Arms Ready
1s [message "fight"; Ready -> Fight; enter Combo::Jab in Fight] Legs Dash Arms Fight Jab
1.5s [] Legs Dash Arms Fight Jab
1.5s [message "stun"; Dash -> push(Stunned)] Legs Stunned Arms Fight Jab
2s [Combo: Jab -> Hook] Legs Stunned Arms Fight Hook
2s [message "hum"; nobody handled "hum"] Legs Stunned Arms Fight Hook
2s [halfway] Legs Stunned Arms Fight Hook
3s [Stunned -> pop() to Dash] Legs Dash Arms Fight Hook
4s [Dash -> Stand] Legs Stand Arms Fight Hook"#
    );
}

#[test]
fn a_step_has_the_fields_of_the_active_states() {
    #[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
    #[fsm(state = ())]
    enum Door {
        #[fsm(default = Ajar { angle: 0.5 })]
        Ajar { angle: f32 },
    }
    let inspector = Inspector::new();
    let mut fsm = FsmManager::<Door>::new().with_observer(inspector.attach("door"));
    fsm.start(&mut ()).unwrap();
    fsm.set_fields(Door::Ajar { angle: 1.5 }).unwrap();
    fsm.update(&mut (), SECOND).unwrap();
    assert_eq!(story(&inspector), "\n0ns [(start) -> Ajar { angle: 0.5 }] Ajar\n1s [] Ajar");
    assert_eq!(
        trace(&inspector.to_html())["agents"][0]["steps"][1]["fields"],
        json!([[0, "Ajar { angle: 1.5 }"]])
    );
}

#[test]
fn today_s_format_is_that_of_the_fixture() {
    let inspector = Inspector::new();
    let _game = sample(&inspector);
    let fixture = serde_json::from_str(include_str!("../trace-v2.json")).unwrap();
    assert_eq!(without_wording(trace(&inspector.to_html())), without_wording(fixture));
}

fn without_wording(value: Value) -> Value {
    let field = |(key, value): (String, Value)| match &*key {
        "title" | "text" | "cause" | "label" => (key, value.is_string().into()),
        _ => (key, without_wording(value)),
    };
    match value {
        Value::Array(items) => items.into_iter().map(without_wording).collect(),
        Value::Object(fields) => fields.into_iter().map(field).collect(),
        plain => plain,
    }
}

#[test]
fn a_brain_s_rule_has_its_line_its_verdict_and_its_values() {
    let inspector = Inspector::new();
    let mut guard = agent(&inspector, "guard", &brain(GUARD));
    guard.update(&mut 0.0, 2 * SECOND).unwrap();
    guard.observer().explain(&guard, &0.0);

    let trace = trace(&inspector.to_html());
    let sources: Vec<_> =
        list(&trace["charts"][0]["rules"]).iter().map(|it| &it["source"]).collect();
    assert_eq!(sources, ["guard.toml:6", "guard.toml:7"]);
    let clauses = json!([
        { "text": "time > 1", "holds": true, "values": [["time", "2"]] },
        { "text": "keys > 0", "holds": false, "values": [["keys", "0"]] },
    ]);
    assert_eq!(
        trace["agents"][0]["explanation"]["rules"],
        json!([{ "rule": 1, "verdict": "false", "text": "does not hold", "clauses": clauses }])
    );
}

#[test]
fn a_reload_brings_a_chart_and_the_past_keeps_its_own() {
    let (inspector, old) = (Inspector::new(), brain(GUARD));
    let (mut guard, _twin) = (agent(&inspector, "guard", &old), agent(&inspector, "twin", &old));
    brain(&GUARD.replace("lock_gate", "bar_gate")).adopt(&mut guard, &mut 0.0).unwrap();

    assert_eq!(
        story(&inspector),
        "
0ns [(start) -> lock_gate] lock_gate
0ns [lock_gate -> (stop)] lock_gate
0ns [reloaded as guard; (start) -> bar_gate] bar_gate"
    );
    assert_eq!(list(&trace(&inspector.to_html())["charts"]).len(), 2);
}

#[test]
fn a_restore_shows_in_the_next_call() {
    let inspector = Inspector::new();
    let mut hero = hero(&inspector, "hero");
    let standing = hero.snapshot();
    hero.update(&mut 1, SECOND).unwrap();
    hero.restore(&standing).unwrap();
    hero.update(&mut 0, SECOND).unwrap();
    assert_eq!(
        story(&inspector),
        "
0ns [(start) -> Stand] Legs Stand Arms Ready
1s [Stand -> Dash] Legs Dash Arms Ready
2s [restored from a snapshot] Legs Stand Arms Ready"
    );
}

#[test]
fn names_and_messages_cannot_end_the_script_that_holds_them() {
    const EVIL: &str = "</ScRiPt><!--<script>alert(1)</script>/* style */\u{2028}\0";
    let inspector = Inspector::new();
    let mut hero = hero(&inspector, EVIL);
    hero.send(&mut 0, EVIL.into()).unwrap();
    hero.observer().note(EVIL);

    let (html, empty) = (inspector.to_html(), Inspector::new().to_html());
    assert_eq!(html.matches('<').count(), empty.matches('<').count());
    let agent = &trace(&html)["agents"][0];
    assert_eq!([&agent["name"], &agent["steps"][2]["events"][0]["text"]], [EVIL; 2]);
}

#[test]
fn old_steps_go_and_are_counted_but_an_error_stays() {
    let inspector = Inspector::new().keeping(2);
    let mut hero = hero(&inspector, "hero");
    hero.send(&mut 0, "drop".into()).unwrap_err();
    (1..=3).for_each(|line| hero.observer().note(line));

    assert_eq!(story(&inspector), "\n0ns [2] Legs Stand Arms Ready\n0ns [3] Legs Stand Arms Ready");
    let agent = &trace(&inspector.to_html())["agents"][0];
    assert_eq!([&agent["first"], &agent["faults"]], [3, 1]);
    assert!(agent["errors"][0]["text"].as_str().unwrap().contains("butter fingers"));
}

#[test]
fn a_call_that_loops_keeps_its_first_events_and_its_error() {
    let inspector = Inspector::new();
    let mut hero = hero(&inspector, "hero");
    let again = FnState::<Hero>::new().enter(|_, fsm| fsm.set_current_state(Hero::Dash));
    hero.replace_state(Hero::Dash, again).unwrap();
    hero.set_current_state(&mut 0, Hero::Dash).unwrap_err();

    let step = &trace(&inspector.to_html())["agents"][0]["steps"][1];
    let events = list(&step["events"]);
    assert_eq!(
        (events.len(), &events[99]["kind"], &step["missed"]),
        (100, &json!("fault"), &json!(9901))
    );
}

#[test]
fn memory_is_bounded_whatever_the_game_does() {
    let inspector = Inspector::new().keeping(10);
    let mut guard = agent(&inspector, "guard", &brain(GUARD));
    let mut churn = |rounds: std::ops::Range<u32>| {
        for round in rounds {
            brain(&GUARD.replace("sleep", &format!("nap{round}")))
                .adopt(&mut guard, &mut 0.0)
                .unwrap();
            guard.send(&mut 0.0, "é".repeat(9999)).unwrap();
            drop(hero(&inspector, "passer-by"));
        }
    };
    let filling = allocation_counter::measure(|| churn(100..300)).bytes_current;
    let later = allocation_counter::measure(|| churn(300..700)).bytes_current;
    assert!(filling < 1_000_000 && later < filling / 50, "{filling} and then {later} bytes");

    let trace = trace(&inspector.to_html());
    let gone = list(&trace["agents"]).iter().filter(|it| it["gone"] == true);
    assert_eq!((gone.count(), list(&trace["agents"]).len()), (100, 101));
}

#[test]
fn a_quiet_update_allocates_nothing() {
    let inspector = Inspector::new();
    let mut hero = hero(&inspector, "hero");
    hero.send(&mut 0, "fight".into()).unwrap();
    let mut update =
        |count| (0..count).try_for_each(|_| hero.update(&mut 1, SECOND / 100)).unwrap();
    update(110);
    assert_eq!(allocation_counter::measure(|| update(50)).count_total, 0);
}

#[test]
fn a_counterexample_is_played_with_the_names_of_its_steps() {
    let explorer =
        Explorer::new(|| (FsmManager::<Hero>::new(), 0), |_, _| ()).message("drop".into());
    let (report, inspector) = (explorer.run(), Inspector::new());
    inspector.replay(&explorer, &report.counterexamples()[0]);
    assert_eq!(
        story(&inspector),
        r#"
0ns [(start) -> Stand] Legs Stand Arms Ready
0ns [send "drop"] Legs Stand Arms Ready
0ns [message "drop"; Ready -> Fumble; `Hero::Fumble` failed in `on_enter`: butter fingers; Fumble -> Ready] Legs Stand Arms Ready"#
    );
}

#[test]
fn a_file_that_cannot_be_written_is_named() {
    let (folder, inspector) = (tempfile::tempdir().unwrap(), Inspector::new());
    let (good, bad) = (folder.path().join("run.html"), folder.path().join("absent/run.html"));
    inspector.save(&good).unwrap();
    assert_eq!(std::fs::read_to_string(good).unwrap(), inspector.to_html());
    let error = inspector.save(&bad).unwrap_err().to_string();
    assert!(error.starts_with(&format!("cannot write {}: ", bad.display())), "{error}");
}

#[test]
fn an_explanation_goes_when_its_state_is_left() {
    let inspector = Inspector::new();
    let mut guard = agent(&inspector, "guard", &brain(GUARD));
    let is_explained = || !trace(&inspector.to_html())["agents"][0]["explanation"].is_null();
    guard.observer().explain(&guard, &0.0);
    guard.update(&mut 0.0, 2 * SECOND).unwrap();
    assert!(is_explained());
    guard.update(&mut 1.0, SECOND).unwrap();
    assert!(!is_explained());
}
