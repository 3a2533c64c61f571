//! Typed parameters, and the registry's list of them.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::time::Duration;

use fsm_brain::{Brain, Registry};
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
fn a_key_that_a_flattened_option_drops_is_a_mistake() {
    #[derive(Debug, Deserialize)]
    #[expect(dead_code, reason = "read through Debug")]
    struct Aimed {
        #[serde(flatten)]
        at: Option<Point>,
    }

    for (parameters, expected) in [
        ("", "Aimed { at: None }"),
        ("x = 1, y = 2", "Aimed { at: Some(Point { x: 1, y: 2 }) }"),
        ("x = 1", "[`x` has no effect: the parameter `y` is missing]"),
        (
            "x = 1, yy = 2",
            "[`x` has no effect: the parameter `y` is missing][there is no parameter `yy`]",
        ),
        (
            "x = 'far', y = 2",
            r#"[`x` has no effect: expected a whole number, found the text "far"]"#,
        ),
    ] {
        assert_eq!(read::<Aimed>(&format!("{{ act = {{ {parameters} }} }}")), expected);
    }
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
    assert_eq!(registry.to_string().split_once("action   \"finish\"").unwrap().0, expected);
}

#[test]
fn times_are_read_to_the_nearest_nanosecond_and_never_overflow() {
    for (written, expected) in [
        ("0.0166666667s", "16.666667ms"),
        (".5s", "500ms"),
        ("1.5ns", "2ns"),
        ("0.3333333333333333333333333333h", "1200s"),
        ("0", "0ns"),
    ] {
        assert_eq!(read::<Duration>(&format!("{{ act = '{written}' }}")), expected);
    }
    for written in [
        "18446744073709551615s 1000ms",
        &format!("{}y", "9".repeat(30)),
        &format!("{}s", "9".repeat(50)),
    ] {
        assert_eq!(
            read::<Duration>(&format!("{{ act = '{written}' }}")),
            "[this is not a time: it is longer than a game can count]"
        );
    }
}

#[test]
fn whatever_toml_reads_into_a_type_is_read() {
    #[derive(Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
    struct Item(String);

    #[derive(Debug, Deserialize)]
    #[expect(dead_code, reason = "read through Debug")]
    struct Flat<T> {
        id: u8,
        #[serde(flatten)]
        rest: T,
    }

    #[derive(Debug, Deserialize)]
    #[serde(untagged)]
    #[expect(dead_code, reason = "read through Debug")]
    enum Either {
        Both { x: i32, y: i32 },
        One { x: i32 },
        Neither {},
    }

    #[derive(Debug, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Known,
        #[serde(other)]
        Other,
    }

    #[derive(Debug, Deserialize)]
    #[expect(dead_code, reason = "read through Debug")]
    enum Open {
        Pair(u8, u8),
        Named {
            x: u8,
        },
        #[serde(other)]
        Other,
    }

    #[track_caller]
    fn agrees<P: DeserializeOwned + Debug + Send + Sync + 'static>(value: &str) {
        let expected: BTreeMap<String, P> = toml::from_str(&format!("act = {value}")).unwrap();
        assert_eq!(read::<P>(&format!("{{ act = {value} }}")), format!("{:?}", expected["act"]));
    }
    agrees::<Flat<Option<Point>>>("{ id = 1, x = 2, y = 3 }");
    agrees::<Flat<Option<Point>>>("{ id = 1 }");
    agrees::<Flat<Either>>("{ id = 1, x = 2, y = 3 }");
    agrees::<Flat<Tagged>>("{ id = 1, kind = 'new' }");
    agrees::<Flat<BTreeMap<String, toml::Value>>>("{ id = 1, a = [{ b = 2 }], c = 1979-05-27 }");
    agrees::<Tagged>("{ kind = 'new' }");
    agrees::<Vec<Open>>("['new', { Pair = [1, 2] }, { Named.x = 1 }]");
    agrees::<BTreeMap<i8, BTreeMap<bool, u8>>>("{ -1 = { true = 2 } }");
    agrees::<BTreeMap<Item, BTreeMap<char, u8>>>("{ sword = { a = 2 } }");
    agrees::<(u128, i128)>("[340282366920938463463374607431768211455, -99999999999999999999]");
    agrees::<(Duration, toml::value::Datetime)>("[{ secs = 1, nanos = 2 }, 07:32:00]");
    agrees::<std::net::Ipv4Addr>("'127.0.0.1'");

    assert_eq!(
        read::<Flat<Option<Point>>>("{ act = { id = 1, x = 2, y = 3, z = 4 } }"),
        "[there is no parameter `z`]"
    );
    assert_eq!(
        read::<Open>("{ act.Named = { x = 1, z = 2 } }"),
        "[there is no parameter `z`: did you mean `x`?]"
    );
    // The limits that the docs state.
    assert_eq!(
        read::<Flat<Point>>("{ act = { id = 1, x = 2.0, y = 3 } }"),
        "[expected a whole number, found 2.0]"
    );
    assert_eq!(
        read::<Flat<BTreeMap<String, f32>>>("{ act = { id = 1, x = 1e39 } }"),
        r#"Flat { id: 1, rest: {"x": inf} }"#
    );
}

#[test]
fn a_value_is_read_once_however_many_mistakes_it_has() {
    thread_local!(static READINGS: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });

    #[derive(Debug)]
    struct Counted;

    impl<'de> Deserialize<'de> for Counted {
        fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            READINGS.set(READINGS.get() + 1);
            BTreeMap::<String, u8>::deserialize(deserializer).map(|_| Self)
        }
    }

    let mut registry = Registry::<World>::new();
    registry.action_with("act", |_: &Counted, _, _| {});
    READINGS.set(0);
    let entries: Vec<_> = (0..900).map(|it| format!("k{it} = 'x'")).collect();
    let text = file(&[&format!("name = 'a', enter.act = {{ {} }}", entries.join(", "))]);
    let error = Brain::parse(&registry, "test.toml", &text).unwrap_err();
    assert_eq!((error.problems().len(), READINGS.get()), (51, 1));
}
