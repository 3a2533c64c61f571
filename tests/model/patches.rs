//! A save of a random run, opened after random edits of its chart.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use fsm_core::prelude::*;
use fsm_core::save::{Change, Restorer, Saver};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::Value;

use crate::chart::{Chart, Delay, ROOT, State, States, Target, Trigger};
use crate::edits::{Named, edit};
use crate::engine;
use crate::generate::{check, scenario, unguarded_chart};
use crate::ledger::Ledger;
use crate::probe::{Position, Probe, key, real_target, target};
use crate::runtime_key::{RuntimeKey, install_named};
use crate::saves::{has_plan, items, ledger_of, needed_names, saved_target};
use crate::script::{Call, Reaction, Step, World};

type Manager = FsmManager<RuntimeKey>;

/// Saves its state's name, and takes no other back.
struct Signature(String);

impl FsmState<RuntimeKey> for Signature {
    fn on_save(&self, save: &mut Saver) {
        if save.has_visit() {
            save.put("name", &self.0);
        }
    }

    fn on_restore(&mut self, save: &mut Restorer) {
        assert!(save.get::<String>("name").is_none_or(|name| name == self.0));
    }
}

fn manager(named: &Named) -> Manager {
    install_named(&named.chart, named.names.clone());
    let mut fsm = Manager::new();
    for state in named.chart.states() {
        let probe = FnState::<RuntimeKey>::extending(Signature(named.names[state].clone()))
            .enter(move |world, fsm| Probe(state).on_enter(world, fsm))
            .update(move |world, fsm| Probe(state).on_update(world, fsm))
            .exit(move |world, fsm| Probe(state).on_exit(world, fsm))
            .pause(move |world, fsm| Probe(state).on_pause(world, fsm))
            .resume(move |world, fsm| Probe(state).on_resume(world, fsm))
            .exit_guard(move |world, fsm| Probe(state).can_exit(world, fsm));
        fsm.add_state(key(fsm.chart(), state), probe).unwrap();
    }
    fsm
}

/// Plays `steps`, and checks that each hook runs within a visit. `ledger` has those under way.
fn play(fsm: &mut Manager, chart: &Chart, mut ledger: Ledger, steps: &[Step]) {
    for step in steps.iter().filter(|step| !matches!(step.call, Call::Edit(_))) {
        let mut world = World::new(step);
        _ = engine::call(fsm, &mut world);
        for sight in world.log.take().iter().filter(|sight| !sight.hook.is_closure()) {
            ledger.note(sight.hook, sight.own, sight.depth);
        }
        let active: States = fsm.active_states().map(Position::state).collect();
        assert!(active.is_empty() || chart.is_configuration(&active));
        let paused: Vec<_> = fsm.paused_states().map(Position::state).collect();
        ledger.assert_holds(&active, &paused, step.call.leaves_no_hook_owed());
    }
}

fn times(fsm: &Manager) -> BTreeMap<String, Duration> {
    let time = |state| (fsm.chart().name(state).into(), fsm.view().time_in(state).unwrap());
    fsm.active_states().map(time).collect()
}

fn paused_times(fsm: &Manager) -> BTreeMap<(usize, &str), Duration> {
    fsm.view().paused().map(|it| ((it.push, fsm.chart().name(it.state)), it.time)).collect()
}

/// The time left, by owner and target.
type Timers = BTreeMap<(State, Target), Duration>;

fn timers(fsm: &Manager) -> Timers {
    let timers = fsm.view().timers();
    timers.map(|it| ((it.state.map_or(ROOT, Position::state), target(it.to)), it.left)).collect()
}

/// As a rule is written.
fn written(to: Target, names: &[String]) -> String {
    real_target(to).map(|to| &names[to]).to_string()
}

/// The timers that the visits which go on must have. `computed` is what closures have returned,
/// if they have been called.
fn expected_timers(save: &Value, new: &Named, kept: &States, computed: Option<Duration>) -> Timers {
    let (mut timers, mut known) = (Vec::new(), BTreeSet::new());
    let find = |name: &Value| new.find(name.as_str()?);
    for plan in save["plans"].as_array().unwrap() {
        let (kind, owner) = (&plan["kind"], find(&plan["owner"]).filter(|it| kept.contains(it)));
        let Some(pair @ (owner, to)) = owner.zip(saved_target(plan, new)) else { continue };
        let rules = &new.chart.nodes[owner].rules;
        let is_declared = rules.iter().any(|it| matches!(it.0, Trigger::After(_)) && it.1 == to);
        if kind == "timer" || (kind == "after" && is_declared) {
            timers.push((pair, Duration::from_nanos(plan["nanos"].as_u64().unwrap())));
        }
        known.extend((kind != "timer").then_some(pair));
    }
    for visit in save["visits"].as_array().unwrap() {
        let Some(owner) = find(&visit["state"]).filter(|it| kept.contains(it)) else { continue };
        let time = Duration::from_nanos(visit["nanos"].as_u64().unwrap());
        let rules = &new.chart.nodes[owner].rules;
        // The `after`s to one target share a timer, which waits if any of them is computed.
        let waits =
            |to| computed.is_none() && rules.contains(&(Trigger::After(Delay::Computed), to));
        for &(trigger, to) in rules.iter().filter(|it| !waits(it.1)) {
            if let (Trigger::After(delay), false) = (trigger, known.contains(&(owner, to))) {
                let length = if let Delay::Fixed(length) = delay { Some(length) } else { computed };
                timers.extend(length.map(|it| ((owner, to), it.saturating_sub(time))));
            }
        }
    }
    // The soonest of a pair is collected last, and so stays.
    timers.sort_by_key(|&(_, left)| std::cmp::Reverse(left));
    timers.into_iter().collect()
}

fn is_entered(name: &str, changes: &[Change]) -> bool {
    changes.iter().any(|it| matches!(it, Change::Entered { state, .. } if state == name))
}

/// Checks that each paused visit goes on, in its old order and with its time, or is reported as dropped.
fn assert_paused_go_on(old: &Manager, fsm: &Manager, changes: &[Change]) {
    let [before, now] = [old, fsm].map(|fsm| serde_json::to_value(fsm.snapshot()).unwrap());
    let identity = |visit: &Value| (visit["state"].to_string(), visit["nanos"].as_u64());
    let mut lost: Vec<Vec<_>> = (items(&before["paused"]))
        .map(|push| items(&push["visits"]).map(identity).collect())
        .collect();
    let mut old_pushes = lost.iter_mut();
    for push in items(&now["paused"]) {
        let name = |visit: &Value| visit["state"].as_str().unwrap().to_owned();
        let (new, kept): (Vec<_>, Vec<_>) =
            items(&push["visits"]).partition(|it| has_plan(push, "unentered", &name(it)));
        assert!(new.iter().all(|it| is_entered(&name(it), changes) && it["nanos"] == 0));
        let kept: Vec<_> = kept.into_iter().map(identity).collect();
        let origin = old_pushes.find(|old| kept.iter().all(|it| old.contains(it)));
        origin.expect("it was paused before").retain(|it| !kept.contains(it));
    }
    let mut lost: Vec<_> = lost.into_iter().flatten().map(|it| it.0).collect();
    let dropped = changes.iter().filter_map(|change| match change {
        Change::PausedDropped { state, .. } => Some(format!("{state:?}")),
        _ => None,
    });
    let mut dropped: Vec<_> = dropped.collect();
    lost.sort();
    dropped.sort();
    assert_eq!(lost, dropped);
}

/// Checks that `fsm` holds nothing but what `old` did. Returns the states whose visits go on.
fn assert_no_wrong_data(old: &Manager, fsm: &Manager, new: &Named, changes: &[Change]) -> States {
    let [save, again] = [old, fsm].map(|fsm| serde_json::to_value(fsm.snapshot()).unwrap());
    let (before, mut kept) = (times(old), States::new());
    for (name, time) in times(fsm) {
        if has_plan(&again, "unentered", &name) {
            assert!(is_entered(&name, changes));
            assert_eq!(time, Duration::ZERO);
            continue;
        }
        assert_eq!(time, before[&name]);
        kept.insert(new.find(&name).unwrap());
    }
    for name in before.keys().filter(|name| new.find(name).is_none_or(|it| !kept.contains(&it))) {
        assert!(changes.iter().any(|it| matches!(it, Change::Left { state, .. } if state == name)));
    }

    let list = |save: &Value, field| save[field].as_array().unwrap().clone();
    assert!(list(&again, "remembered").iter().all(|it| list(&save, "remembered").contains(it)));
    for visit in list(&again, "visits").iter().filter(|it| !it["previous"].is_null()) {
        let is_same =
            |old: &Value| old["state"] == visit["state"] && old["previous"] == visit["previous"];
        assert!(list(&save, "visits").iter().any(is_same), "{visit}");
    }
    let queued = |fsm: &Manager| -> BTreeSet<String> {
        fsm.view().queued().map(|it| fsm.chart().name(it.to).into()).collect()
    };
    assert!(queued(fsm).is_subset(&queued(old)));
    assert_eq!(timers(fsm), expected_timers(&save, new, &kept, None));
    kept
}

/// Checks that each cooldown has kept its time or is reported as dropped, short of a fresh start.
fn assert_cooldowns_go_on(old: &Manager, fsm: &Manager, new: &Named, changes: &[Change]) {
    let cooldowns = |fsm: &Manager| -> BTreeMap<String, Duration> {
        fsm.view().cooldowns().map(|it| (fsm.chart().name(it.state).into(), it.left)).collect()
    };
    if changes.contains(&Change::Restarted) {
        return assert_eq!(cooldowns(fsm), BTreeMap::new());
    }
    let has_cooldown =
        |name: &str| new.find(name).is_some_and(|it| new.chart.nodes[it].cooldown.is_some());
    let (kept, lost): (BTreeMap<_, _>, _) =
        cooldowns(old).into_iter().partition(|it| has_cooldown(&it.0));
    let dropped = changes.iter().filter_map(|change| match change {
        Change::CooldownDropped { state, .. } => Some(state),
        _ => None,
    });
    assert_eq!(cooldowns(fsm), kept);
    assert_eq!(dropped.collect::<BTreeSet<_>>(), lost.keys().collect());
}

/// Checks that the next call sets the timer of each new computed `after`, unless it is cancelled
/// first. Returns how many timers it set.
fn assert_computed_timers_follow(old: &Manager, new: &Named, kept: &States) -> usize {
    let (mut fsm, mut cancelled) = (manager(new), manager(new));
    let changes = fsm.restore_fitted(&old.snapshot()).unwrap();
    cancelled.restore_fitted(&old.snapshot()).unwrap();
    cancelled.cancel_timers();
    let before = timers(&fsm);
    let after_a_call = |fsm: &mut Manager| {
        if fsm.is_running() {
            fsm.start(&mut World::idle()).unwrap();
        }
        timers(fsm).into_iter().filter(|((owner, _), _)| kept.contains(owner)).collect::<Timers>()
    };
    let (after, save) = (after_a_call(&mut fsm), serde_json::to_value(old.snapshot()).unwrap());
    assert_eq!(after, expected_timers(&save, new, kept, Some(Reaction::default().delay)));
    assert_eq!(after_a_call(&mut cancelled), Timers::new());

    let started = changes.iter().filter_map(|change| match change {
        Change::TimerStarted { state, to, .. } => Some((new.find(state)?, to.clone())),
        _ => None,
    });
    let late: BTreeSet<_> = (after.into_keys().filter(|it| !before.contains_key(it)))
        .map(|(owner, to)| (owner, written(to, &new.names)))
        .collect();
    assert!(late.is_subset(&started.collect()), "{late:?} are not all in {changes:?}");
    late.len()
}

/// Checks that there is a reason to refuse, and that the error gives it.
fn assert_names_its_cause(
    error: &FsmError<RuntimeKey>,
    old: &Manager,
    new: &Named,
    changes: &[Change],
) {
    let mut needed = BTreeSet::new();
    needed_names(&serde_json::to_value(old.snapshot()).unwrap(), &mut needed);
    let active: States = times(old).keys().filter_map(|name| new.find(name)).collect();
    match error {
        FsmError::UnknownState { name, .. } => {
            assert!(needed.contains(name) && new.find(name).is_none());
        }
        FsmError::ImpossibleSnapshot { reason, .. } => {
            assert!(new.names.iter().any(|name| reason.contains(&format!("`{name}`"))), "{reason}");
            let is_reshaped = |it: &Change| {
                matches!(
                    it,
                    Change::Entered { .. }
                        | Change::PausedDropped { .. }
                        | Change::QueuedDropped { .. }
                )
            };
            let may_be_a_push =
                old.paused_states().next().is_some() && changes.iter().any(is_reshaped);
            assert!(
                !new.chart.is_configuration(&active)
                    || reason.contains("two queued")
                    || may_be_a_push,
                "{reason}"
            );
        }
        _ => panic!("{error}"),
    }
}

#[test]
fn a_save_opens_as_a_valid_machine_or_is_refused_with_its_cause() {
    let (mut outcomes, mut late_timers) = (BTreeMap::<String, u32>::new(), 0);
    check(600, (scenario(unguarded_chart()), vec(edit(), 1..4)), |(scenario, edits)| {
        let before = Named::new(scenario.chart.clone());
        let mut old = manager(&before);
        play(&mut old, &before.chart, Ledger::default(), &scenario.steps);
        let save = postcard::from_bytes(&postcard::to_allocvec(&old.snapshot())?)?;

        let new = edits.iter().fold(before, Named::edited);
        let (mut strict, mut fitted) = (manager(&new), manager(&new));
        let changes = fitted.restore_fitted(&save)?;
        let kept = assert_no_wrong_data(&old, &fitted, &new, &changes);
        assert_paused_go_on(&old, &fitted, &changes);
        assert_cooldowns_go_on(&old, &fitted, &new, &changes);
        if changes.iter().any(|it| matches!(it, Change::TimerStarted { .. })) {
            late_timers += assert_computed_timers_follow(&old, &new, &kept);
        }
        let outcome = match strict.restore(&save) {
            Ok(()) => {
                prop_assert_eq!(strict.snapshot(), fitted.snapshot());
                prop_assert_eq!(times(&strict), times(&old));
                prop_assert_eq!(paused_times(&strict), paused_times(&old));
                "Opened".into()
            }
            Err(error) => {
                assert_names_its_cause(&error, &old, &new, &changes);
                prop_assert_eq!(strict.snapshot(), manager(&new).snapshot());
                format!("{error:?}")
            }
        };
        for outcome in changes.iter().map(|change| format!("{change:?}")).chain([outcome]) {
            *outcomes.entry(outcome.split(' ').next().unwrap().into()).or_default() += 1;
        }
        let (ledger, mut steps) = (
            ledger_of(&serde_json::to_value(fitted.snapshot())?, &new),
            new.fit_steps(&scenario.steps),
        );
        steps.push(Call::Stop.into());
        play(&mut fitted, &new.chart, ledger, &steps);
        Ok(())
    });
    // Opening, both refusals, and each kind of change.
    assert!(outcomes.len() == 14, "{outcomes:?}");
    assert!(late_timers >= 5, "only {late_timers} computed timers were new");
}
