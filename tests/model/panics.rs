//! Whichever hook or closure panics, no state is left stranded, and none is entered twice.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use fsm_core::BoxedStates;
use fsm_core::observe::{FsmEvent, FsmObserver, FsmView};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::chart::{Chart, States};
use crate::closures::BlownFuse;
use crate::engine::{self, Probes};
use crate::enums;
use crate::enums_with_cooldowns as cooled;
use crate::generate::{chart, check, scenario};
use crate::probe::{Key, Watcher};
use crate::runtime_key::{RuntimeKey, install};
use crate::script::{Call, Event, World};
use crate::written_charts::chart_of;

/// Keeps track of visits, and panics in the place of a hook.
#[derive(Default)]
struct Saboteur {
    entered: States,
    hooks_left: Option<usize>,
    entries: usize,
}

impl<E: Key> FsmObserver<E> for Saboteur {
    fn observe(&mut self, event: &FsmEvent<E>, _: FsmView<E>) {
        let FsmEvent::Hook { state, hook, .. } = *event else { return };
        let panics = self.hooks_left == Some(0);
        self.hooks_left = self.hooks_left.and_then(|left| left.checked_sub(1));
        let is_within_visit = state.is_none_or(|state| match hook {
            fsm_core::Hook::Enter => self.entered.insert(state.state()),
            fsm_core::Hook::Exit if !panics => self.entered.remove(&state.state()),
            _ => self.entered.contains(&state.state()),
        });
        assert!(is_within_visit, "{hook} of {state:?}");
        self.entries += usize::from(hook == fsm_core::Hook::Enter);
        if panics {
            resume_unwind(Box::new(Self::default()));
        }
    }
}

impl<E: Key> Watcher<E> for Saboteur {
    fn take(&mut self) -> Option<Vec<Event>> {
        None
    }
}

/// Returns how many closures panicked.
fn nothing_is_stranded<S: Probes>(cases: u32, charts: impl Strategy<Value = Chart>) -> usize {
    let (mut late_entries, mut blown_fuses) = (0, 0);
    check(cases, (scenario(charts), vec([0..8_usize, 0..12], 70)), |(scenario, fuses)| {
        install(&scenario.chart);
        let mut fsm = S::manager(&scenario.registered).with_observer(Saboteur::default());
        let steps = scenario.steps.iter().filter(|step| !matches!(step.call, Call::Edit(_)));
        for (step, [hooks_left, fuse]) in steps.zip(fuses) {
            fsm.observer_mut().hooks_left = Some(hooks_left);
            let mut world = World { fuse: Some(fuse), ..World::new(step) };
            match catch_unwind(AssertUnwindSafe(|| engine::call(&mut fsm, &mut world))) {
                Err(panic) if panic.is::<BlownFuse>() => {
                    // As in `on_enter` the state has been entered, and as in `on_exit` not exited.
                    fsm.observer_mut().entered.insert(world.log.take().pop().unwrap().own);
                    blown_fuses += 1;
                }
                result => prop_assert!(result.err().is_none_or(|it| it.is::<Saboteur>())),
            }

            (fsm.observer_mut().hooks_left, fsm.observer_mut().entries) = (None, 0);
            if fsm.is_running() {
                prop_assert_eq!(fsm.start(&mut World::idle()), Ok(()));
                late_entries += fsm.observer().entries;
                let active = fsm.active_states().map(Key::state).collect();
                prop_assert!(scenario.chart.is_configuration(&active));
                prop_assert_eq!(&fsm.observer().entered, &active);
            } else {
                fsm.observer_mut().entered.clear();
            }
        }
        Ok(())
    });
    assert!(late_entries >= 20, "only {late_entries} states were entered late");
    blown_fuses
}

#[test]
fn random_charts() {
    let blown_fuses = nothing_is_stranded::<BoxedStates<RuntimeKey>>(150, chart());
    assert!(blown_fuses >= 20, "only {blown_fuses} closures panicked");
}

#[test]
fn a_struct_of_states_in_layers() {
    nothing_is_stranded::<enums::LayeredSet>(40, Just(chart_of::<enums::Layered>()));
}

#[test]
fn closures_in_layers_under_exact_time() {
    let chart = chart_of::<cooled::ExactLayers>();
    let blown_fuses = nothing_is_stranded::<cooled::ExactLayersSet>(40, Just(chart));
    assert!(blown_fuses >= 20, "only {blown_fuses} closures panicked");
}
