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
fn the_list_has_values_descriptions_and_the_built_in_names_that_the_game_leaves() {
    let expected = r#"action   { order = { count = <a whole number from 0 to 255>, every = <a time such as "1.5s">, then = <the name of a state>, loot = <a table>, others = <a list> } }
           Gives "orders".
action   { wait = <a value> }
value    health
           From 30
           down to 0.
"#;
    let list = registry().action("set", |_, _| {}).to_string().replace("action   \"set\"\n", "");
    let built_in = list.strip_prefix(expected).unwrap().lines().step_by(2);
    let names: Vec<_> =
        built_in.map(|it| it[9..].trim_start_matches("{ ").split(' ').next().unwrap()).collect();
    assert_eq!(names.join(" "), "\"finish\" add not all any in not all any time visits dt");
}

#[test]
fn the_schema_has_each_piece_with_its_parameters_and_its_description() {
    let schema: Value = serde_json::from_str(&registry().schema()).unwrap();
    let action = &schema["definitions"]["action"];
    let order = &action["properties"]["order"];
    let field = |name| &order["properties"][name];
    assert!(order["description"].as_str().unwrap().starts_with("Gives \"orders\".\n"));
    // A text in place of a value has to be a var.
    let var = "^\\$[^$ ]+$";
    assert_eq!(
        field("count"),
        &json!({
            "type": ["integer", "object", "string"], "minimum": 0, "maximum": 255, "maxProperties": 0, "pattern": var
        })
    );
    assert_eq!(
        field("loot")["additionalProperties"],
        json!({ "type": ["number", "string"], "pattern": var })
    );
    assert_eq!(
        field("others"),
        &json!({ "type": ["array", "string"], "items": {}, "pattern": var })
    );
    let bare = action["anyOf"].as_array().unwrap().iter().filter_map(|it| it["enum"][0].as_str());
    assert_eq!(bare.collect::<Vec<_>>(), ["wait", "finish", "..."]);
    assert!(schema["definitions"]["decision"].to_string().contains("`health` From 30"));
}
