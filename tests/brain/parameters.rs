//! Typed parameters, and the registry's list of them.

use std::fmt::Debug;
use std::time::Duration;

use fsm_brain::{Brain, OfferKind, Registry};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::game::{Play, World, file, registry};

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Shot {
    every: Option<Duration>,
    aim: Aim,
    from: Vec<Point>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(dead_code, reason = "read through Debug")]
enum Aim {
    #[default]
    Ahead,
    At(Point),
}

#[derive(Debug, Deserialize)]
#[expect(dead_code, reason = "read through Debug")]
struct Point {
    x: i32,
    #[serde(alias = "height")]
    y: i32,
}

/// What an action that takes `P` is given, or the messages of the mistakes.
fn read<P: DeserializeOwned + Debug + Send + Sync + 'static>(call: &str) -> String {
    let mut registry = Registry::<World>::new();
    registry.action_with("act", |given: &P, world, _| world.log.push(format!("{given:?}")));
    match Brain::parse(&registry, "test.toml", &file(&[&format!("name = 'a', enter = [{call}]")])) {
        Ok(brain) => Play::start(&brain).world.log.concat(),
        Err(error) => error.problems().iter().flat_map(|it| ["[", it.message(), "]"]).collect(),
    }
}

#[test]
fn numbers_may_be_written_either_way_and_must_fit() {
    assert_eq!(read::<f32>("{ act = 3 }"), "3.0");
    assert_eq!(read::<u8>("{ act = 3.0 }"), "3");
    assert_eq!(read::<i64>("{ act = -1_000 }"), "-1000");
    assert_eq!(read::<u64>("{ act = 0xffff_ffff_ffff_ffff }"), u64::MAX.to_string());
    assert_eq!(read::<u32>("{ act = 3.5 }"), "[expected a whole number from 0 up, found 3.5]");
    assert_eq!(read::<u8>("{ act = 256 }"), "[expected a whole number from 0 to 255, found 256]");
    assert_eq!(read::<f32>("{ act = '3' }"), r#"[expected a number, found the text "3"]"#);
    assert_eq!(read::<f32>("{ act = 1e39 }"), "[this number is too large]");
    assert_eq!(read::<f64>("{ act = nan }"), "[expected an ordinary number]");
}

#[test]
fn times_read_as_people_write_them() {
    for (written, expected) in [
        ("1.5s", "1.5s"),
        ("0.1s", "100ms"),
        ("250ms", "250ms"),
        ("250 MS", "250ms"),
        ("2 seconds", "2s"),
        ("1M", "60s"),
        ("1min 30s", "90s"),
        ("0s", "0ns"),
    ] {
        assert_eq!(read::<Duration>(&format!("{{ act = '{written}' }}")), expected);
    }
    for written in ["2", "'2'", "'1,5s'", "'-1s'", "''", "00:00:02", "'99999999999999999999h'"] {
        let found = read::<Duration>(&format!("{{ act = {written} }}"));
        assert!(found.starts_with("[this is not a time: "), "{written}: {found}");
    }
}

#[test]
fn parameters_nest_and_have_defaults() {
    assert_eq!(read::<Shot>("'act'"), "Shot { every: None, aim: Ahead, from: [] }");
    assert_eq!(
        read::<Shot>("{ act = { every = '2s', aim.at = { x = 1, height = 2 }, from = [[3, 4]] } }"),
        "Shot { every: Some(2s), aim: At(Point { x: 1, y: 2 }), from: [Point { x: 3, y: 4 }] }"
    );
}

#[test]
fn nothing_is_ignored_at_any_depth() {
    assert_eq!(
        read::<Shot>("{ act = { aim = 'Ahead', evry = '2s', from = [{ x = 1, y = 2, X = 3 }] } }"),
        "[there is no choice `Ahead`: did you mean `ahead`?]\
         [there is no parameter `evry`: did you mean `every`?]\
         [there is no parameter `X`: did you mean `x`?]"
    );
    assert_eq!(read::<()>("{ act = { speed = 1 } }"), "[expected no parameters, found a table]");
    assert_eq!(read::<[f32; 2]>("{ act = [1, 2, 3] }"), "[expected a list of 2, found 3]");
    assert_eq!(read::<[f32; 2]>("{ act = [1] }"), "[expected a list of 2, found 1]");
}

#[test]
fn nothing_is_ignored_where_serde_hides_the_names() {
    #[derive(Debug, Deserialize)]
    #[expect(dead_code, reason = "read through Debug")]
    struct Flat {
        #[serde(flatten)]
        point: Point,
        next: Option<Tagged>,
    }

    #[derive(Debug, Deserialize)]
    #[serde(tag = "kind")]
    #[expect(dead_code, reason = "read through Debug")]
    enum Tagged {
        Jump { to: Option<Point> },
    }

    assert_eq!(
        read::<Flat>("{ act = { x = 1, y = 2, next = { kind = 'Jump', to = { x = 3, y = 4 } } } }"),
        "Flat { point: Point { x: 1, y: 2 }, next: Some(Jump { to: Some(Point { x: 3, y: 4 }) }) }"
    );
    assert_eq!(read::<Flat>("{ act = { x = 1, y = 2, z = 3 } }"), "[there is no parameter `z`]");
    assert_eq!(
        read::<Tagged>("{ act = { kind = 'Jump', too = 1, to = { x = 3, y = 4, z = 5 } } }"),
        "[there is no parameter `too`][there is no parameter `z`]"
    );
}

#[test]
fn a_missing_parameter_shows_how_to_write_the_whole() {
    assert_eq!(read::<f32>("'act'"), "[expected a number: write `{ act = <a number> }`]");
    assert_eq!(
        read::<Shot>("{ act.aim.at.x = 1 }"),
        r#"[the parameter `y` is missing: write `{ act = { every = <a time such as "1.5s">, aim = <"ahead" or "at">, from = <a list> } }`]"#
    );
}

#[test]
fn the_registry_lists_what_it_offers() {
    let registry = registry();
    let expected = r#"action   { count = <text in quotes> }
action   "echo"
action   { log = <text in quotes> }
action   "rest"
action   { tally = <text in quotes> }
action   { walk = { speed = <a number>, steps = <a whole number from 0 to 255> } }
decision "always"
decision { flag = <text in quotes> }
message  "odd"
message  { over = <a whole number from 0 up> }
"#;
    assert_eq!(registry.to_string(), expected);
    let walk = registry.offers().find(|offer| offer.name() == "walk").unwrap();
    assert_eq!(walk.kind(), OfferKind::Action);
    assert_eq!(walk.parameters().collect::<Vec<_>>(), ["speed", "steps"]);
}
