//! A running machine moves from one edited chart to the next. Each visit goes on, or gets its `on_exit`.

use std::collections::BTreeMap;

use fsm_core::BoxedStates;
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::strategy::Strategy;

use crate::chart::{Chart, ROOT, State, States};
use crate::edits::{Named, edit};
use crate::engine::Probes;
use crate::generate::{chart, check, scenario, with_finals};
use crate::ledger::{Ledger, Phase};
use crate::runtime_key::{RuntimeKey, install_named, reload};
use crate::sabotage::{Seen, Victim};
use crate::script::{Call, Hook, Step, World};

type Boxed = BoxedStates<RuntimeKey>;
type Tally = BTreeMap<&'static str, usize>;

fn note(tally: &mut Tally, case: &'static str, happened: bool) {
    *tally.entry(case).or_default() += usize::from(happened);
}

/// Installs the chart, and returns all its states and the global one.
fn install(named: &Named) -> States {
    install_named(&named.chart, named.names.clone());
    named.chart.states().chain([ROOT]).collect()
}

fn play(victim: &mut Victim<Boxed>, chart: &Chart, steps: &[Step]) {
    for step in steps.iter().filter(|step| !matches!(step.call, Call::Edit(_))) {
        victim.step(chart, step, None, None);
    }
}

/// The visits that have had no exit, by their states and depths on the new chart.
fn carried_over(
    ledger: &Ledger,
    (old, new): (&Named, &Named),
    depths: &BTreeMap<(State, usize), usize>,
    paused: &[State],
    tally: &mut Tally,
) -> Ledger {
    let mut carried = Ledger::default();
    for (position, &state) in paused.iter().enumerate() {
        let depth = paused[..position].iter().filter(|&&it| it == state).count();
        carried.adopt(state, depth, Phase::Unentered);
    }
    for (state, depth, phase) in ledger.entered() {
        let name = &old.names[state];
        let place = new.find(name).zip(depths.get(&(state, depth)).copied());
        let (state, new_depth) = place.unwrap_or_else(|| panic!("{name} is lost with no exit"));
        note(tally, "a paused visit went on", phase == Phase::Paused);
        note(tally, "a visit changed its depth", new_depth != depth);
        carried.adopt(state, new_depth, phase);
    }
    let entered = carried.entered().filter(|visit| visit.2 == Phase::Paused).count();
    note(tally, "a paused visit was new", entered < paused.len());
    carried
}

/// Says whether the machine has reached the new chart, which a panic in an exit prevents.
fn try_reload(
    victim: &mut Victim<Boxed>,
    (old, new): (&Named, &Named),
    hooks_left: Option<usize>,
    tally: &mut Tally,
) -> bool {
    let (mut depths, mut has_arrived) = (BTreeMap::new(), false);
    let fresh = Boxed::manager(&install(new));
    let (seen, panic) = victim.attempt(&mut World::idle(), hooks_left, |fsm, world| {
        note(tally, "the machine restarted", reload(fsm, world, fresh, &mut depths).unwrap());
    });
    for seen in seen {
        match seen {
            Seen::Hook { hook: Hook::Exit, state, depth } => {
                assert!(!has_arrived && !depths.contains_key(&(state, depth)), "{state} goes on");
                note(tally, "a paused visit was lost", victim.ledger.is_paused(state, depth));
                victim.ledger.lose(state, depth);
            }
            Seen::Hook { hook, state, depth } => victim.ledger.note(hook, state, depth),
            Seen::Reloaded { paused } => {
                victim.ledger = carried_over(&victim.ledger, (old, new), &depths, &paused, tally);
                has_arrived = true;
            }
        }
    }
    let is_in_paused_exit =
        panic.is_some_and(|it| !has_arrived && victim.ledger.is_paused(it.state, it.depth));
    note(tally, "a paused visit panicked", is_in_paused_exit);
    victim.check(if has_arrived { &new.chart } else { &old.chart }, panic, true);
    has_arrived
}

#[test]
fn every_entry_meets_its_exit_across_reloads() {
    // A final state that a reload enters would end visits that the reload has kept.
    let charts = chart().prop_map(|chart| with_finals(chart, false));
    let mut tally = Tally::new();
    let patch = (vec(edit(), 1..4), weighted(0.4, 0..3_usize));
    check(200, (scenario(charts), vec(patch, 4)), |(scenario, patches)| {
        let mut named = Named::new(scenario.chart);
        let mut victim = Victim::<Boxed>::new(&install(&named));
        let mut stretches = scenario.steps.chunks(scenario.steps.len().div_ceil(patches.len() + 1));
        play(&mut victim, &named.chart, stretches.next().unwrap());
        for ((edits, hooks_left), steps) in patches.into_iter().zip(stretches) {
            let new = edits.iter().fold(named.clone(), Named::edited);
            if try_reload(&mut victim, (&named, &new), hooks_left, &mut tally) {
                named = new;
            }
            play(&mut victim, &named.chart, &named.fit_steps(steps));
        }
        victim.stop(&named.chart);
        Ok(())
    });
    assert!(tally.len() == 6 && tally.values().all(|&count| count >= 3), "{tally:#?}");
}
