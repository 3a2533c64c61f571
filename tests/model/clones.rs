//! `clone_from` makes a machine the same as another, whatever it held.

use proptest::prelude::*;

use crate::chart::Chart;
use crate::compare::Pair;
use crate::engine::{self, Probes};
use crate::enums;
use crate::enums_with_a_stack as stacked;
use crate::enums_with_cooldowns as cooled;
use crate::generate::{check, scenario};
use crate::script::{Call, World};
use crate::written_charts::chart_of;

/// Before every call, the engine moves into a machine that is new, or has been elsewhere.
fn clones_hold<S: Probes + Clone>(chart: Chart) {
    check(20, scenario(Just(chart)), |scenario| {
        let mut pair = Pair::<S, ()>::new(&scenario);
        let (new, mut elsewhere) = (pair.fsm.clone(), pair.fsm.clone());
        let detours = scenario.steps.iter().rev().filter(|it| !matches!(it.call, Call::Edit(_)));
        for (number, (step, detour)) in scenario.steps.iter().zip(detours.cycle()).enumerate() {
            _ = engine::call(&mut elsewhere, &mut World::new(detour));
            let mut copy = if number % 4 == 0 { new.clone() } else { elsewhere.clone() };
            copy.clone_from(&pair.fsm);
            prop_assert_eq!(copy.snapshot(), pair.fsm.snapshot());
            pair.fsm = copy;
            pair.step(step)?;
        }
        Ok(())
    });
}

#[test]
fn with_timers_history_cooldowns_or_a_stack() {
    clones_hold::<enums::TimedGlobal>(chart_of::<enums::Timed>());
    clones_hold::<enums::LayeredSet>(chart_of::<enums::Layered>());
    clones_hold::<cooled::ExactGuardedGlobal>(chart_of::<cooled::ExactGuarded>());
    clones_hold::<stacked::StackedLayersGlobal>(chart_of::<stacked::StackedLayers>());
}
