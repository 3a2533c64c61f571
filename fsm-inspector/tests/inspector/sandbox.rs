//! The sandbox, from its socket. Nothing runs it, so time passes only by its steps.

use std::fs;

use fsm_inspector::{Inspector, Sandbox};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::game::{list, registry};
use crate::serving::exchange;

const BRAIN: &str = r#"version = 3
memory = { noises = { start = 0, max = 9 } }

[[state]]
name = "watch"
update = ["hum"]
done = "sleep"
transitions = [
    { on = "noise", do = [{ add = { noises = 1 } }, "doze"] },
    { on = "noise", chance = 0.5, to = "watch" },
    { when = "keys < 1", to = "sleep" },
]

[[state]]
name = "sleep"
enter = ["hum"]
"#;

struct Trial(Sandbox, #[allow(dead_code, reason = "it holds the file")] TempDir);

impl Trial {
    fn of(text: &str) -> Self {
        let (folder, mut registry) = (tempfile::tempdir().unwrap(), registry());
        let file = folder.path().join("guard.toml");
        fs::write(&file, text).unwrap();
        registry.value("keys", |_| panic!("the game's code has run")).starts_at(2.0, 0.0..=5.0);
        registry.random(|_| panic!("the game's code has run"));
        Self(Sandbox::open(&registry, file, 0).unwrap(), folder)
    }

    fn post(&self, headers: &str, body: &str) -> (u16, String) {
        exchange(
            self.0.address(),
            &format!("POST /input HTTP/1.1\nHost: localhost:PORT\n{headers}"),
            body,
        )
    }

    fn try_input(&self, body: &str) -> (u16, String) {
        self.post(&format!("Origin: http://localhost:PORT\nContent-Length: {}", body.len()), body)
    }

    #[track_caller]
    fn input(&self, input: &Value) -> Value {
        let (status, reply) = self.try_input(&input.to_string());
        assert_eq!(status, 200, "{reply}");
        serde_json::from_str::<Value>(&reply).unwrap()["controls"].take()
    }

    fn trace(&self) -> Value {
        let (_, reply) =
            exchange(self.0.address(), "GET /trace HTTP/1.1\nHost: localhost:PORT", "");
        serde_json::from_str(&reply).unwrap()
    }

    fn events(&self) -> Vec<String> {
        let trace = self.trace();
        let events = list(&trace["agents"][0]["steps"]).iter().flat_map(|it| list(&it["events"]));
        events.map(|it| it["text"].as_str().unwrap().into()).collect()
    }
}

#[test]
fn actions_are_listed_and_not_run_and_one_of_every_frame_is_listed_once() {
    let trial = Trial::of(&BRAIN.replace("chance = 0.5", "chance = 0.5, when = 'keys > 9'"));
    let step = json!({ "step": {} });
    let inputs = [&step, &step, &json!({ "message": { "name": "noise" } }), &step];
    let controls = inputs.map(|it| trial.input(it))[3].take();
    assert_eq!(controls["memories"][0]["value"], 1.0);
    assert_eq!(
        controls["values"],
        json!([{ "name": "keys", "value": 2.0, "range": [0.0, 5.0], "description": null }])
    );
    for keys in [1.5, 1.0, 0.5] {
        trial.input(&json!({ "value": { "name": "keys", "value": keys } }));
    }
    trial.input(&step);

    let events: Vec<_> = trial.events().into_iter().filter(|it| !it.contains("stays")).collect();
    assert_eq!(
        events,
        ["(start) -> watch", "hum", "message noise", "doze", "keys = 0.5", "watch -> sleep", "hum"]
    );
}

#[test]
fn finishing_a_state_takes_its_done() {
    let trial = Trial::of(BRAIN);
    assert_eq!(trial.input(&json!({ "finish": { "name": "watch" } }))["finishing"], json!([]));
    let trace = trial.trace();
    let taken = &list(&trace["agents"][0]["steps"]).last().unwrap()["events"][0]["taken"];
    let rule =
        &trace["charts"][0]["rules"][usize::try_from(taken["rule"].as_u64().unwrap()).unwrap()];
    assert_eq!((&rule["trigger"], &rule["to"]), (&json!("done"), &json!(1)));
}

#[test]
fn a_run_starts_afresh_and_is_the_same_for_one_seed() {
    let trial = Trial::of(BRAIN);
    let run = |seed: u32| {
        let controls = trial.input(&json!({ "restart": { "seed": seed } }));
        assert_eq!(
            [&controls["memories"][0]["value"], &controls["values"][0]["value"]],
            [0.0, 2.0]
        );
        let before = trial.events().len();
        for _ in 0..16 {
            trial.input(&json!({ "message": { "name": "noise" } }));
        }
        trial.input(&json!({ "value": { "name": "keys", "value": 4 } }));
        trial.events().split_off(before)
    };
    let [first, other, again] = [7, 8, 7].map(run);
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn input_from_another_origin_or_from_none_is_refused() {
    let (trial, body) = (Trial::of(BRAIN), r#"{"step":{}}"#);
    for origin in
        ["Origin: http://game.example\n", "Origin: http://localhost:1\n", "Origin: null\n", ""]
    {
        assert_eq!(
            trial.post(&format!("{origin}Content-Length: {}", body.len()), body).0,
            403,
            "{origin}"
        );
    }
    assert_eq!(trial.trace()["controls"]["inputs"], 0);
}

#[test]
fn a_game_s_inspector_takes_no_input() {
    let inspector = Inspector::serve(0).unwrap();
    let head = "POST /input HTTP/1.1\nHost: localhost:PORT\nOrigin: http://localhost:PORT\nContent-Length: 11";
    assert_eq!(exchange(inspector.address().unwrap(), head, r#"{"step":{}}"#).0, 405);
}

#[test]
fn input_that_is_too_long_or_makes_no_sense_is_refused_with_its_reason() {
    let trial = Trial::of(BRAIN);
    for length in [
        "Content-Length: 4097",
        "Content-Length: 99999999999999999999",
        "Transfer-Encoding: chunked",
    ] {
        assert_eq!(trial.post(&format!("Origin: http://localhost:PORT\n{length}"), "").0, 413);
    }
    for (input, reason) in [
        ("", "no such input"),
        (r#"{"explode":{}}"#, "unknown variant `explode`"),
        (r#"{"value":{"name":"keys","value":"many"}}"#, "no such input"),
        (r#"{"value":{"name":"keys","value":1e39}}"#, "too large for `keys`"),
        (r#"{"value":{"name":"locks","value":1}}"#, "uses no value `locks`"),
        (r#"{"decision":{"name":"keys","value":true}}"#, "uses no decision `keys`"),
        (r#"{"message":{"name":"shout"}}"#, "uses no message `shout`"),
        (r#"{"memory":{"name":"noise","value":1}}"#, "`noise`"),
        (r#"{"finish":{"name":"sleep"}}"#, "`sleep` is not active"),
        (r#"{"speed":-1}"#, "A speed is from 0.01 to 100."),
        (r#"{"restart":{"seed":-1}}"#, "no such input"),
    ] {
        let (status, reply) = trial.try_input(input);
        assert!(status == 400 && reply.contains(reason), "{input}: {status} {reply}");
    }
    assert_eq!(trial.events(), ["(start) -> watch"]);
}

#[test]
fn parameters_are_checked_as_the_game_would() {
    let trace =
        Trial::of(&BRAIN.replace(r#"update = ["hum"]"#, "update = [{ hum = { loud = 1 } }]"))
            .trace();
    assert_eq!((&trace["agents"], &trace["reports"][0]["level"]), (&json!([]), &json!("mistake")));
    assert!(trace["reports"][0]["source"].as_str().unwrap().ends_with("guard.toml:6"));
}

#[test]
fn a_file_that_is_not_there_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path().join("absent.toml"), folder.path().into()] {
        let error = Sandbox::open(&registry(), &path, 0).unwrap_err().to_string();
        assert!(error.starts_with(&format!("cannot try {}: ", path.display())), "{error}");
    }
}

#[test]
#[should_panic = "`keys` cannot start at 9"]
fn a_start_outside_its_range_is_refused() {
    registry().value("keys", |keys| *keys).starts_at(9.0, 0.0..=5.0);
}
