//! Each enum's public `Chart` is the one that was written out for it.

use fsm_core::{Hook, chart};
use strum::VariantArray;

use crate::chart::{Chart, Delay, History, Node, Question, ROOT, Trigger};
use crate::enums;
use crate::enums_with_a_stack as stacked;
use crate::enums_with_cooldowns as cooled;
use crate::enums_with_endings as ending;
use crate::probe::{Key, Position, target};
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
    compare::<enums::ExactRing>();
    compare::<cooled::Cooling>();
    compare::<cooled::ExactCooling>();
    compare::<cooled::Guarded>();
    compare::<cooled::ExactGuarded>();
    compare::<cooled::GuardedLayers>();
    compare::<cooled::ExactLayers>();
    compare::<stacked::Screens>();
    compare::<stacked::ExactScreens>();
    compare::<stacked::StackedLayers>();
    compare::<ending::Buffered>();
    compare::<ending::ExactBuffered>();
    compare::<ending::Endings>();
}

#[track_caller]
fn compare<E: Written>() {
    assert_eq!(reported::<E>(), E::chart());
}

/// What the derive made of an enum, in the model's terms.
fn reported<E: Key>() -> Chart {
    let chart = chart::Chart::<E>::new();
    assert!(
        chart.states().map(Position::state).eq(1..=chart.states().count()),
        "not in chart order"
    );
    let node = |key: Option<E::Key>| Node {
        has_fields: key.is_some_and(|key| E::with(key, 0).value().is_some()),
        parent: key.map(|key| chart.parent(key).map_or(ROOT, Position::state)),
        initial: chart.initial(key).map(Position::state),
        parallel: chart.is_parallel(key),
        history: key.and_then(|key| chart.history(key)).map(|history| match history {
            chart::History::Shallow => History::Shallow,
            chart::History::Deep => History::Deep,
        }),
        is_final: key.is_some_and(|key| chart.is_final(key)),
        within: chart.rules().filter(|rule| rule.from == key).find_map(|rule| within(rule.detail)),
        cooldown: key.and_then(|key| chart.cooldown(key)).map(|delay| match delay {
            chart::Delay::Fixed(length) => Delay::Fixed(length),
            chart::Delay::Computed(closure) if closure.contains("Hook::Cooldown") => {
                Delay::Computed
            }
            other => panic!("the model has no cooldown like {other}"),
        }),
        rules: (chart.rules().filter(|rule| rule.from == key))
            .map(|rule| (trigger(rule.trigger, rule.detail), target(rule.to)))
            .collect(),
    };
    let nodes = [None].into_iter().chain(chart.states().map(Some)).map(node).collect();
    Chart {
        nodes,
        fixed_clock: chart.clock() == Hook::FixedUpdate,
        exact_time: !chart.__time_slack().is_zero(),
    }
}

fn within(detail: &str) -> Option<Delay> {
    Some(match detail.strip_prefix("within ")? {
        "ms(2)" => Delay::Fixed(enums::ms(2)),
        "|it, fsm| computes(Hook::Within, it, fsm)" => Delay::Computed,
        other => panic!("the model has no limit like {other}"),
    })
}

fn trigger(declared: chart::Trigger, detail: &str) -> Trigger {
    match declared {
        chart::Trigger::To => Trigger::To,
        chart::Trigger::On(pattern) => match pattern.split_once(" if ") {
            Some((message, guard)) => Trigger::OnIf(message.parse().unwrap(), question(guard)),
            None => Trigger::On(pattern.parse().unwrap()),
        },
        chart::Trigger::When(condition) => match condition.strip_prefix("flag_") {
            Some(flag) => Trigger::When(flag.parse().unwrap()),
            None => Trigger::WhenAsked(question(condition)),
        },
        chart::Trigger::After(chart::Delay::Fixed(length)) => match detail.strip_prefix("if ") {
            Some(guard) => Trigger::AfterIf(Delay::Fixed(length), question(guard)),
            None => Trigger::After(Delay::Fixed(length)),
        },
        chart::Trigger::After(chart::Delay::Computed(closure))
            if closure.contains("Hook::After") =>
        {
            Trigger::After(Delay::Computed)
        }
        chart::Trigger::Done => Trigger::Done,
        other => panic!("the model has no rule like {other}"),
    }
}

fn question(closure: &str) -> Question {
    let is_asked = |it: &&Question| closure == format!("|it, fsm| asks({it:?}, it, fsm)");
    *Question::VARIANTS.iter().find(is_asked).expect(closure)
}
