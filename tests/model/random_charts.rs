//! The engine against the model, on charts of every shape.

use fsm_core::BoxedStates;
use proptest::prelude::any;
use strum::VariantArray;

use crate::compare::play;
use crate::coverage::{Case, Coverage};
use crate::generate::{chart, check, scenario};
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
    // That one takes a chart that is made for it, as in `derived_charts`.
    let is_likely = |&case: &Case| !case.needs_a_loop() && case != Case::ResetRuleWouldRestart;
    coverage.assert_reached(Case::VARIANTS.iter().copied().filter(is_likely), 5);
}
