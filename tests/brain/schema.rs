//! What the schema and the list of pieces say. `.ci/schema` has a real validator read the schema.

use std::collections::BTreeMap;
use std::time::Duration;

use fsm_brain::{Registry, StateRef};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::game::World;

#[derive(Deserialize)]
#[expect(dead_code, reason = "only its shape matters")]
struct Orders {
    count: Option<u8>,
    every: Duration,
    then: StateRef,
    loot: BTreeMap<u32, f32>,
    others: Vec<Orders>,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "only its shape matters")]
struct Endless(Option<Box<Endless>>);

fn registry() -> Registry<World> {
    let mut registry = Registry::<World>::new();
    registry
        .action_with("order", |_: &Orders, _, _| {})
        .describe("Gives \"orders\".")
        .action_with("wait", |_: &Endless, _, _| {})
        .value("health", |_| 0.0)
        .describe("From 30\ndown to 0.")
        .random(|_| 0.0)
        .describe("This is about no piece.");
    registry
}

#[test]
fn the_list_has_values_and_descriptions() {
    let expected = r#"action   { order = { count = <a whole number from 0 to 255>, every = <a time such as "1.5s">, then = <the name of a state>, loot = <a table>, others = <a list> } }
           Gives "orders".
action   { wait = <a value> }
value    health
           From 30
           down to 0.
"#;
    assert_eq!(registry().to_string(), expected);
}

#[test]
fn the_schema_has_each_piece_with_its_parameters_and_its_description() {
    let schema: Value = serde_json::from_str(&registry().schema()).unwrap();
    let actions = &schema["definitions"]["action"]["anyOf"];
    let order = &actions[0]["properties"]["order"];
    let field = |name| &order["anyOf"][0]["properties"][name]["anyOf"][0];
    assert!(order["description"].as_str().unwrap().starts_with("Gives \"orders\".\n"));
    assert_eq!(
        field("count")["anyOf"][0],
        json!({ "type": "integer", "minimum": 0, "maximum": 255 })
    );
    assert_eq!(field("loot")["additionalProperties"]["anyOf"][0], json!({ "type": "number" }));
    assert_eq!(field("others"), &json!({ "type": "array", "items": {} }));
    let bare: Vec<_> =
        actions.as_array().unwrap().iter().filter_map(|it| it["enum"][0].as_str()).collect();
    assert_eq!(bare, ["wait", "...", "finish"]);
    assert!(schema["definitions"]["decision"].to_string().contains("`health` From 30"));
}
