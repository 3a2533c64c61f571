//! The rule or the state to which the trace credits a transition, a timer or a queued state.

use fsm_inspector::Inspector;
use fsm_tools::{Coverage, Diagram};
use serde_json::Value;

use crate::game::{SECOND, boxer, brain, list, trace};

/// A line for each step of the first agent after its start: the arrows taken, and then what waits.
fn arrows(inspector: &Inspector) -> String {
    let trace = trace(&inspector.to_html());
    let at = |key, position: &Value| {
        Some(&trace["charts"][0][key][usize::try_from(position.as_u64()?).unwrap()])
    };
    let name = |state: &Value| at("states", state).and_then(|it| it["name"].as_str());
    let arrow = |it: &Value, from: &Value| {
        let (it, from, kind) = match at("rules", &it["rule"]) {
            Some(rule) => (rule, &rule["from"], rule["trigger"].as_str()),
            None => (it, from, None),
        };
        let words = [name(from).or(Some("anywhere")), kind, it["how"].as_str(), name(&it["to"])];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    let line = |step: &Value| {
        let taken = list(&step["events"]).iter().filter_map(|it| it.get("taken"));
        let taken: Vec<_> = taken.map(|it| arrow(it, &it["from"])).collect();
        let plans = list(&step["timers"]).iter().chain(list(&step["queued"]));
        let plans: Vec<_> = plans.map(|it| arrow(it, &it["state"])).collect();
        format!("\n[{}] [{}]", taken.join("; "), plans.join("; "))
    };
    list(&trace["agents"][0]["steps"])[1..].iter().map(line).collect()
}

#[test]
fn a_queued_state_keeps_its_rule_through_a_finish_and_as_it_goes() {
    let inspector = Inspector::new();
    let mut boxer = boxer(&inspector, "boxer");
    for word in ["roll", "again"] {
        boxer.send(&mut 0, word.into()).unwrap();
    }
    (0..4).try_for_each(|_| boxer.update(&mut 0, SECOND)).unwrap();
    assert_eq!(
        arrows(&inspector),
        "
[anywhere on queue Roll] [Roll finish]
[Roll on queue Roll] [Roll finish; Roll on queue Roll]
[Roll after finish; Roll done go Ready; Roll on queue Roll] [Roll on queue Roll]
[Roll on queue Roll] [Roll finish]"
    );
}

#[test]
fn what_a_hook_queues_is_not_credited_to_a_rule_with_that_target() {
    let inspector = Inspector::new();
    let mut boxer = boxer(&inspector, "boxer");
    for word in ["roll", "roll"] {
        boxer.send(&mut 0, word.into()).unwrap();
    }
    boxer.update(&mut 0, SECOND).unwrap();
    boxer.send(&mut 0, "duck".into()).unwrap();
    boxer.update(&mut 0, 3 * SECOND).unwrap();
    assert_eq!(
        arrows(&inspector),
        "
[anywhere on queue Roll] [Roll finish]
[anywhere on queue Roll] [Roll finish; anywhere on queue Roll]
[Roll after finish; Roll done go Ready; anywhere on queue Roll] [anywhere on queue Roll]
[] [Ready go Roll]
[Ready go Roll] [Roll finish]"
    );
}

#[test]
fn a_queued_state_keeps_its_rule_through_a_snapshot() {
    let mut unseen = boxer(&Inspector::new(), "unseen");
    unseen.send(&mut 0, "roll".into()).unwrap();
    unseen.update(&mut 0, SECOND).unwrap();
    unseen.send(&mut 0, "roll".into()).unwrap();

    let inspector = Inspector::new();
    let mut boxer = boxer(&inspector, "boxer");
    boxer.restore(&unseen.snapshot()).unwrap();
    (0..3).try_for_each(|_| boxer.update(&mut 0, SECOND)).unwrap();
    assert_eq!(
        arrows(&inspector),
        "
[] [anywhere on queue Roll]
[anywhere on queue Roll] [Roll finish]"
    );
}

#[test]
fn a_timer_that_waits_for_its_guard_makes_one_step() {
    let inspector = Inspector::new();
    let mut boxer = boxer(&inspector, "boxer");
    boxer.send(&mut 0, "hit".into()).unwrap();
    (0..9).try_for_each(|_| boxer.update(&mut 0, SECOND)).unwrap();
    boxer.update(&mut 1, SECOND).unwrap();
    assert_eq!(
        arrows(&inspector),
        "
[anywhere on restart Reel] [Reel go Ready]
[] [Reel go Ready]
[Reel after go Ready] []"
    );
}

#[test]
fn what_a_rule_s_action_asks_for_comes_from_the_rule_s_state_as_in_coverage() {
    let brain = brain(
        "version = 2
        [[state]]
        name = 'duty'
        transitions = [{ on = 'noise', do = ['doze'] }]
        [[state]]
        name = 'lock_gate'
        parent = 'duty'
        [[state]]
        name = 'sleep'",
    );
    let (inspector, mut coverage) = (Inspector::new(), Coverage::new(&brain.chart()));
    let mut guard = brain.agent().with_observer((inspector.attach("guard"), &mut coverage));
    guard.start(&mut 0.0).unwrap();
    guard.send(&mut 0.0, "noise".into()).unwrap();

    assert_eq!(arrows(&inspector), "\n[duty on stay; duty go sleep] []");
    let diagram = Diagram::from_coverage(&coverage).to_mermaid();
    let by_action = diagram.lines().map(str::trim).filter(|it| it.contains("by an action"));
    // Its states are numbered as they are declared.
    assert_eq!(by_action.collect::<Vec<_>>(), ["s0 --> s2 : by an action ×1"]);
}
