//! The engine against the model where time saturates, and where hooks answer each other for ever.

use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;

use crate::chart::Chart;
use crate::compare::play;
use crate::coverage::{Case, Coverage};
use crate::engine::Probes;
use crate::enums;
use crate::generate::{check, scenario};
use crate::probe::Recorder;
use crate::script::{Action, Call, Hook, Reaction, Step};
use crate::written_charts::chart_of;

/// Puts centuries in place of every step and delay of three milliseconds.
fn with_centuries<S: Probes>(chart: Chart) {
    let most = Duration::from_nanos(u64::MAX);
    let inputs = (scenario(Just(chart)), select(vec![most / 2, most, Duration::MAX]));
    check(40, inputs, |(mut scenario, centuries)| {
        let stretch = |time: &mut Duration| {
            if time.as_millis() == 3 {
                *time = centuries;
            }
        };
        for step in &mut scenario.steps {
            if let Call::Update(_, dt) = &mut step.call {
                stretch(dt);
            }
            for action in step.reactions.iter_mut().flat_map(|it| &mut it.actions) {
                if let Action::SetAfter(_, delay) = action {
                    stretch(delay);
                }
            }
        }
        play::<S, ()>(&scenario, &mut Coverage::default())
    });
}

#[test]
fn time_saturates() {
    with_centuries::<enums::TimedGlobal>(chart_of::<enums::Timed>());
    with_centuries::<enums::LayeredGlobal>(chart_of::<enums::Layered>());
}

/// Puts each kind of endless call into the middle of a scenario. The last state is a top leaf.
fn with_endless_calls<S: Probes>(chart: Chart) {
    let last = chart.states().last().unwrap();
    let again = Action::Set(last);
    let waiting = [Action::SetAfter(1, Duration::ZERO), Action::Queue(last), Action::Send(1)];
    let loops = [
        (Call::Send(0), vec![vec![Action::Send(0)]]),
        (Call::Set(last), vec![vec![], [&waiting[..], &[again]].concat()]),
        (
            Call::EnableGlobal(false),
            vec![vec![Action::EnableGlobal(true)], vec![Action::EnableGlobal(false)]],
        ),
        (Call::Update(Hook::Update, Duration::from_millis(1)), vec![vec![again], vec![]]),
    ];
    check(1, scenario(Just(chart)), |mut scenario| {
        let middle = scenario.steps.len() / 2;
        for (call, hooks) in loops.clone() {
            let reactions = hooks.into_iter().map(|actions| Reaction { actions, objects: true });
            let endless = Step { reactions: reactions.collect(), endless: true, ..call.into() };
            let calls = [Call::Set(last).into(), Call::EnableGlobal(true).into(), endless];
            scenario.steps.splice(middle..middle, calls);
        }
        let mut coverage = Coverage::default();
        play::<S, Recorder>(&scenario, &mut coverage)?;
        coverage.assert_reached([Case::Looped], loops.len());
        Ok(())
    });
}

#[test]
fn a_loop_ends_the_call_in_a_flat_chart() {
    with_endless_calls::<enums::TimedGlobal>(chart_of::<enums::Timed>());
}

#[test]
fn a_loop_ends_the_call_in_a_tree() {
    with_endless_calls::<enums::NestedGlobal>(chart_of::<enums::Nested>());
}
