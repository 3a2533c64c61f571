//! Each enum's public `Chart` is the one that was written out for it.

use fsm_core::{Hook, chart};

use crate::chart::{Chart, History, Node, ROOT, Trigger};
use crate::enums;
use crate::probe::Key;
use crate::written_charts::Written;

#[test]
fn each_enum_reports_its_written_chart() {
    compare::<enums::Flat>();
    compare::<enums::Timed>();
    compare::<enums::Closed>();
    compare::<enums::Nested>();
    compare::<enums::Layered>();
    compare::<enums::UntimedNested>();
    compare::<enums::UntimedLayered>();
    compare::<enums::UntimedClosed>();
    compare::<enums::Shuffled>();
    compare::<enums::Wide>();
}

#[track_caller]
fn compare<E: Written>() {
    assert_eq!(reported::<E>(), E::chart());
}

/// What the derive made of an enum, in the model's terms.
fn reported<E: Key>() -> Chart {
    let chart = chart::Chart::<E>::new();
    assert!(chart.states().map(E::state).eq(1..=chart.states().count()), "not in chart order");
    let node = |key: Option<E>| Node {
        parent: key.map(|key| chart.parent(key).map_or(ROOT, E::state)),
        initial: chart.initial(key).map(E::state),
        parallel: chart.is_parallel(key),
        history: key.and_then(|key| chart.history(key)).map(|history| match history {
            chart::History::Shallow => History::Shallow,
            chart::History::Deep => History::Deep,
        }),
        rules: (chart.rules().filter(|rule| rule.from == key))
            .map(|rule| (trigger(rule.trigger), rule.to.state()))
            .collect(),
    };
    let nodes = [None].into_iter().chain(chart.states().map(Some)).map(node).collect();
    Chart { nodes, fixed_clock: chart.clock() == Hook::FixedUpdate }
}

fn trigger(declared: chart::Trigger) -> Trigger {
    match declared {
        chart::Trigger::To => Trigger::To,
        chart::Trigger::On(pattern) => Trigger::On(pattern.parse().unwrap()),
        chart::Trigger::When(name) => Trigger::When(name["flag_".len()..].parse().unwrap()),
        chart::Trigger::After(delay) => Trigger::After(delay),
        chart::Trigger::Done => Trigger::Done,
        other => panic!("the model has no rule like {other}"),
    }
}
