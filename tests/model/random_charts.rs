//! The engine against the model, on charts of every shape.

use fsm_core::BoxedStates;
use proptest::prelude::{Strategy, any};
use strum::VariantArray;

use crate::chart::Chart;
use crate::compare::play;
use crate::coverage::{Case, Coverage};
use crate::generate::{chart, chart_with_fields, check, scenario, with_finals};
use crate::probe::Recorder;
use crate::runtime_key::{RuntimeKey, install};

#[test]
fn with_and_without_an_observer() {
    let mut coverage = Coverage::default();
    check(800, (scenario(chart()), any::<bool>()), |(scenario, is_observed)| {
        install(&scenario.chart);
        if is_observed {
            play::<BoxedStates<RuntimeKey>, Recorder>(&scenario, &mut coverage)
        } else {
            play::<BoxedStates<RuntimeKey>, ()>(&scenario, &mut coverage)
        }
    });
    // These take a chart that is made for them.
    let rare =
        [Case::LayerWaitedFor, Case::ResetRuleWouldRestart, Case::QueuedWentBeforeEarlyTimer];
    let is_likely = |case: &Case| {
        !case.needs_a_loop() && !rare.contains(case) && !Case::OF_FIELDS.contains(case)
    };
    coverage.assert_reached(Case::VARIANTS.iter().copied().filter(is_likely), 5);
}

#[test]
fn with_fields() {
    let mut coverage = Coverage::default();
    check(300, scenario(chart_with_fields()), |scenario| {
        install(&scenario.chart);
        play::<BoxedStates<RuntimeKey>, Recorder>(&scenario, &mut coverage)
    });
    coverage.assert_reached(Case::OF_FIELDS, 5);
}

#[test]
fn many_layers_with_final_states() {
    let has_layers_that_end = |chart: &Chart| {
        let ends = |layer| chart.children(layer).any(|it| chart.nodes[it].is_final);
        chart.states().filter(|&state| chart.is_layer(state) && ends(state)).count() > 1
    };
    let charts = chart()
        .prop_map(|chart| with_finals(chart, true))
        .prop_filter("too few", has_layers_that_end);
    let mut coverage = Coverage::default();
    check(60, scenario(charts), |scenario| {
        install(&scenario.chart);
        play::<BoxedStates<RuntimeKey>, Recorder>(&scenario, &mut coverage)
    });
    coverage.assert_reached([Case::LayerWaitedFor, Case::LayersFinishedParallel], 5);
}
