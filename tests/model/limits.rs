//! The engine against the model where time saturates, and where hooks, timers or pushes go on for ever.

use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;

use crate::chart::{Chart, ROOT, SLACK};
use crate::compare::play;
use crate::coverage::{Case, Coverage};
use crate::engine::Probes;
use crate::enums;
use crate::enums_with_a_stack as stacked;
use crate::enums_with_cooldowns as cooled;
use crate::generate::{Scenario, check, scenario};
use crate::probe::Recorder;
use crate::script::{Action, Call, Hook, Reaction, Step};
use crate::written_charts::chart_of;

/// Puts centuries in place of every step and delay of three milliseconds.
fn with_centuries<S: Probes>(chart: Chart) {
    let most = Duration::from_nanos(u64::MAX);
    let inputs = (scenario(Just(chart)), select(vec![most / 2, most, Duration::MAX]));
    check(30, inputs, |(mut scenario, centuries)| {
        let stretch = |time: &mut Duration| {
            if time.as_millis() == 3 {
                *time = centuries;
            }
        };
        for step in &mut scenario.steps {
            if let Call::Update(_, time) | Call::Queue(_, Some(time)) = &mut step.call {
                stretch(time);
            }
            for reaction in &mut step.reactions {
                stretch(&mut reaction.delay);
                for action in &mut reaction.actions {
                    if let Action::SetAfter(_, time) | Action::Queue(_, Some(time)) = action {
                        stretch(time);
                    }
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
    with_centuries::<cooled::GuardedGlobal>(chart_of::<cooled::Guarded>());
}

#[test]
fn exact_time_saturates() {
    with_centuries::<cooled::ExactCoolingSet>(chart_of::<cooled::ExactCooling>());
    with_centuries::<cooled::ExactCoolingGlobal>(chart_of::<cooled::ExactCooling>());
}

/// Puts each kind of endless call into the middle of a scenario. The last state is a top leaf.
fn with_endless_calls<S: Probes>(chart: Chart) {
    let last = chart.states().last().unwrap();
    let again = Action::Set(last);
    let waiting = [Action::SetAfter(1, Duration::ZERO), Action::Queue(last, None), Action::Send(1)];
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
            let reactions = hooks.into_iter().map(|actions| Reaction {
                actions,
                objects: true,
                ..Reaction::default()
            });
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

/// Puts `runaway` before a scenario, and two ticks that find the timers which it left.
fn with_runaway_timers<S: Probes>(chart: Chart, runaway: &Step, expected: &[Case]) {
    let tick = |millis| Call::Update(chart.clock(), Duration::from_millis(millis)).into();
    let opening = [Call::Start.into(), runaway.clone(), tick(3), tick(1)];
    check(1, scenario(Just(chart)), |mut scenario| {
        scenario.steps.splice(..0, opening.clone());
        let mut coverage = Coverage::default();
        play::<S, Recorder>(&scenario, &mut coverage)?;
        coverage.assert_reached(expected.iter().copied(), 1);
        Ok(())
    });
}

#[test]
fn exact_time_drops_what_it_cannot_make_up_for() {
    let minute = |clock| Call::Update(clock, Duration::from_secs(60)).into();
    let (flat, layered) = (chart_of::<enums::ExactRing>(), chart_of::<cooled::ExactLayers>());
    let capped = [Case::StoppedCatchingUp, Case::CarryCapped];
    with_runaway_timers::<enums::ExactRingSet>(flat, &minute(Hook::FixedUpdate), &capped);
    with_runaway_timers::<cooled::ExactLayersSet>(layered, &minute(Hook::Update), &capped);
}

#[test]
fn endless_pushes_fill_the_stack() {
    let (chart, first) = (chart_of::<stacked::Screens>(), ROOT + 1);
    let reactions = vec![
        Reaction::default(),
        Reaction { actions: vec![Action::Push(first)], ..Reaction::default() },
    ];
    let endless = Step { reactions, endless: true, ..Call::Push(first).into() };
    let mut steps = vec![Call::Start.into(), endless];
    steps.extend([Call::Send(0), Call::Pop, Call::Push(first), Call::Push(first)].map(Step::from));
    let scenario = Scenario { registered: chart.states().collect(), chart, steps };
    let mut coverage = Coverage::default();
    play::<stacked::ScreensSet, Recorder>(&scenario, &mut coverage).unwrap();
    coverage.assert_reached([Case::StackFull], 3);
}

#[test]
fn a_ring_of_timers_is_a_loop_only_if_it_takes_no_time() {
    let no_time = [Case::Looped, Case::TimerStayedAtLimit];
    for (delay, expected) in [(Duration::ZERO, &no_time[..]), (SLACK, &[Case::TimerGotNoSlack])] {
        let reactions = vec![Reaction { delay, ..Reaction::default() }];
        let tick = Call::Update(Hook::Update, Duration::from_millis(2));
        let ring = Step { reactions, endless: true, ..tick.into() };
        let chart = chart_of::<cooled::ExactGuarded>();
        with_runaway_timers::<cooled::ExactGuardedSet>(chart, &ring, expected);
    }
}
