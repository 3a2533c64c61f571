//! A snapshot holds all that the engine knows, and nothing else.

use std::collections::HashMap;

use fsm_core::{BoxedStates, Snapshot};
use proptest::prelude::*;
use proptest::test_runner::TestCaseResult;

use crate::chart::Chart;
use crate::compare::Pair;
use crate::engine::{self, Probes};
use crate::enums;
use crate::enums_with_a_stack as stacked;
use crate::enums_with_cooldowns as cooled;
use crate::enums_with_endings as ending;
use crate::enums_with_fields as carrying;
use crate::generate::{Scenario, chart, chart_with_fields, check, scenario};
use crate::runtime_key::{RuntimeKey, install};
use crate::script::{Call, World};
use crate::written_charts::chart_of;

#[derive(Clone, Copy, Debug)]
enum Reload {
    IntoFreshManager,
    ThroughJson,
    /// Into the same manager, after it has run on.
    Rewind,
}

/// Reloads the engine before every call, and never the model.
fn play_with_reloads<S: Probes>(scenario: &Scenario, reload: Reload) -> TestCaseResult {
    let mut pair = Pair::<S, ()>::new(scenario);
    pair.model.is_used = true;
    let mut detours = scenario.steps.iter().rev().filter(|it| !matches!(it.call, Call::Edit(_)));
    for step in &scenario.steps {
        let saved = pair.fsm.snapshot();
        let loaded = match reload {
            Reload::ThroughJson => serde_json::from_str(&serde_json::to_string(&saved)?)?,
            _ => saved.clone(),
        };
        if !matches!(reload, Reload::Rewind) {
            pair.fsm = S::manager(&pair.model.registered);
        } else if let Some(detour) = detours.next() {
            _ = engine::call(&mut pair.fsm, &mut World::new(detour));
        }
        prop_assert_eq!(pair.fsm.restore(&loaded), Ok(()));
        prop_assert_eq!(&pair.fsm.snapshot(), &saved);
        pair.step(step)?;
    }
    Ok(())
}

/// Compares every moment of two runs with every other. Returns how often one run came to a
/// running situation that the other had been in.
fn compare_moments<S: Probes>(scenario: &Scenario) -> Result<usize, TestCaseError> {
    // Looking snapshots up in a map needs their hashes to agree, too.
    let mut situations: HashMap<Snapshot<S::Key>, _> = HashMap::new();
    let mut snapshots = HashMap::new();
    let mut meetings = 0;
    let backwards = scenario.steps.iter().rev().cloned().collect();
    for (run, steps) in [&scenario.steps, &backwards].into_iter().enumerate() {
        let mut pair = Pair::<S, ()>::new(scenario);
        for step in steps {
            pair.step(step)?;
            let (snapshot, situation) = (pair.fsm.snapshot(), pair.model.situation());
            let (first_run, known) =
                snapshots.entry(situation.clone()).or_insert((run, snapshot.clone()));
            prop_assert_eq!(&*known, &snapshot, "two snapshots of {:?}", situation);
            if *first_run == run {
                situations.entry(snapshot.clone()).or_insert(situation.clone());
            } else {
                meetings += usize::from(pair.fsm.is_running());
            }
            prop_assert_eq!(situations.get(&snapshot), Some(&situation), "both {:?}", snapshot);
        }
    }
    Ok(meetings)
}

fn snapshots_hold<S: Probes>(cases: u32, charts: impl Strategy<Value = Chart>) {
    let reload = prop_oneof![
        Just(Reload::IntoFreshManager),
        Just(Reload::ThroughJson),
        Just(Reload::Rewind)
    ];
    let mut meetings = 0;
    check(cases, (scenario(charts), reload), |(scenario, reload)| {
        install(&scenario.chart);
        play_with_reloads::<S>(&scenario, reload)?;
        meetings += compare_moments::<S>(&scenario)?;
        Ok(())
    });
    assert!(meetings >= 10, "different runs met only {meetings} times");
}

#[test]
fn random_charts() {
    snapshots_hold::<BoxedStates<RuntimeKey>>(110, chart());
}

#[test]
fn with_fields() {
    snapshots_hold::<BoxedStates<RuntimeKey>>(80, chart_with_fields());
    snapshots_hold::<carrying::CarryingSet>(30, Just(chart_of::<carrying::Carrying>()));
    snapshots_hold::<carrying::CarryingLayersGlobal>(
        20,
        Just(chart_of::<carrying::CarryingLayers>()),
    );
}

#[test]
fn flat_with_declared_timers() {
    snapshots_hold::<enums::TimedGlobal>(45, Just(chart_of::<enums::Timed>()));
}

#[test]
fn layered_with_history() {
    snapshots_hold::<enums::LayeredSet>(30, Just(chart_of::<enums::Layered>()));
}

#[test]
fn exact_and_flat_with_closures() {
    snapshots_hold::<cooled::ExactGuardedGlobal>(45, Just(chart_of::<cooled::ExactGuarded>()));
}

#[test]
fn input_buffers_and_endings() {
    snapshots_hold::<ending::ExactBufferedSet>(30, Just(chart_of::<ending::ExactBuffered>()));
    snapshots_hold::<ending::EndingsGlobal>(20, Just(chart_of::<ending::Endings>()));
}

#[test]
fn exact_with_stack_rules() {
    snapshots_hold::<stacked::ExactScreensSet>(30, Just(chart_of::<stacked::ExactScreens>()));
    snapshots_hold::<stacked::StackedLayersGlobal>(20, Just(chart_of::<stacked::StackedLayers>()));
}
