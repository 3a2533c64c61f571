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
    coverage.assert_reached(Case::VARIANTS.iter().copied().filter(|it| !it.needs_a_loop()), 5);
}
