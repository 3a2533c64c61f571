//! Whichever hook or closure panics, no state is left stranded, and none is entered twice.

use fsm_core::BoxedStates;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::chart::Chart;
use crate::engine::Probes;
use crate::enums;
use crate::enums_with_a_stack as stacked;
use crate::enums_with_cooldowns as cooled;
use crate::generate::{chart, check, scenario};
use crate::ledger::Ledger;
use crate::runtime_key::{RuntimeKey, install};
use crate::sabotage::{Panic, Victim};
use crate::script::{Call, Hook};
use crate::written_charts::chart_of;

/// What comes between a step and the next.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Interlude {
    Nothing,
    /// A call that does nothing but run the hooks that are owed.
    Settling,
    SaveAndLoad,
}

/// What the panics of one test came to.
#[derive(Default)]
struct Tally {
    /// The hooks and closures that panicked.
    panics: Vec<Hook>,
    /// The hooks that a panic left to the next call.
    late: Vec<Hook>,
    /// Panics in the exit of a visit that had been paused.
    surfaced: usize,
}

impl Tally {
    fn add(&mut self, panic: Option<Panic>, ledger: &Ledger) {
        let Some(Panic { hook, state, depth }) = panic else { return };
        self.surfaced += usize::from(hook == Hook::Exit && ledger.is_paused(state, depth));
        self.panics.push(hook);
    }
}

#[track_caller]
fn assert_often(hooks: &[Hook], wanted: &[Hook], times: usize) {
    let count = hooks.iter().filter(|hook| wanted.contains(hook)).count();
    assert!(count >= times, "{wanted:?} came up only {count} times");
}

fn nothing_is_stranded<S: Probes>(cases: u32, charts: impl Strategy<Value = Chart>) -> Tally {
    let mut tally = Tally::default();
    let interlude = select(&[Interlude::Nothing, Interlude::Settling, Interlude::SaveAndLoad][..]);
    check(
        cases,
        (scenario(charts), vec((0..8_usize, 0..12_usize, interlude), 80), [0..6_usize, 0..3]),
        |(scenario, cues, last_cues)| {
            let chart = &scenario.chart;
            install(chart);
            let mut victim = Victim::<S>::new(&scenario.registered);
            let steps = scenario.steps.iter().filter(|step| !matches!(step.call, Call::Edit(_)));
            for (step, (hooks_left, fuse, interlude)) in steps.zip(cues) {
                let (_, panic) = victim.step(chart, step, Some(hooks_left), Some(fuse));
                tally.add(panic, &victim.ledger);
                if interlude == Interlude::Settling {
                    let (late, _) = victim.step(chart, &Call::Resume.into(), None, None);
                    tally.late.extend(late.into_iter().filter(|_| panic.is_some()));
                } else if interlude == Interlude::SaveAndLoad {
                    let saved = victim.fsm.snapshot();
                    let loaded = postcard::from_bytes(&postcard::to_allocvec(&saved)?)?;
                    prop_assert_eq!(victim.fsm.restore(&loaded), Ok(()));
                    prop_assert_eq!(victim.fsm.snapshot(), saved);
                }
            }
            // Most stops of a scenario find nothing paused.
            for hooks_left in last_cues {
                tally.add(
                    victim.step(chart, &Call::Stop.into(), Some(hooks_left), None).1,
                    &victim.ledger,
                );
            }
            victim.stop(chart);
            Ok(())
        },
    );
    assert_often(&tally.panics, &[Hook::Pause], 5);
    assert_often(&tally.panics, &[Hook::Resume], 5);
    assert!(tally.surfaced >= 3, "only {} paused visits panicked as they ended", tally.surfaced);
    tally
}

/// A flat chart has no other state for a panic to strand.
fn nothing_is_stranded_in_a_tree<S: Probes>(
    cases: u32,
    charts: impl Strategy<Value = Chart>,
) -> Tally {
    let tally = nothing_is_stranded::<S>(cases, charts);
    assert_often(&tally.late, &[Hook::Enter], 20);
    assert_often(&tally.late, &[Hook::Resume], 10);
    tally
}

#[test]
fn random_charts() {
    let tally = nothing_is_stranded_in_a_tree::<BoxedStates<RuntimeKey>>(200, chart());
    assert_often(&tally.panics, &[Hook::After, Hook::Cooldown], 20);
}

#[test]
fn a_struct_of_states_in_layers() {
    nothing_is_stranded_in_a_tree::<enums::LayeredSet>(40, Just(chart_of::<enums::Layered>()));
}

#[test]
fn closures_in_layers_under_exact_time() {
    let chart = chart_of::<cooled::ExactLayers>();
    let tally = nothing_is_stranded_in_a_tree::<cooled::ExactLayersSet>(70, Just(chart));
    assert_often(&tally.panics, &[Hook::After, Hook::Cooldown], 20);
}

#[test]
fn stack_rules_in_a_flat_chart() {
    nothing_is_stranded::<stacked::ScreensGlobal>(40, Just(chart_of::<stacked::Screens>()));
}

#[test]
fn stack_rules_in_layers() {
    let chart = chart_of::<stacked::StackedLayers>();
    nothing_is_stranded_in_a_tree::<stacked::StackedLayersGlobal>(40, Just(chart));
}
