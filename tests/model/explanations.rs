//! An explanation changes nothing, and foretells what the machine then does.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::time::Duration;

use fsm_core::chart::{Delay, Rule, Target, Trigger};
use fsm_core::explain::{Explanation, JudgedRule, Verdict, Wait};
use fsm_core::observe::{Cause, FsmEvent, FsmObserver, FsmView, QueuedInfo, TimerInfo};
use fsm_core::{BoxedStates, FsmEnum};
use proptest::prelude::*;

use crate::chart::{Chart, Message, SLACK, State, States};
use crate::engine::{self, Manager, Probes};
use crate::enums_with_a_stack as stacked;
use crate::enums_with_cooldowns as cooled;
use crate::enums_with_endings as ending;
use crate::generate::{chart, check, scenario};
use crate::probe::{Key, Position, Watcher};
use crate::runtime_key::{RuntimeKey, install};
use crate::script::{Call, Event, Hook, Step, World};
use crate::written_charts::chart_of;

const VERDICTS: [&str; 13] = [
    "Final",
    "Queues",
    "Cooling",
    "DoesNotHold",
    "EarlierRuleHolds",
    "Fires",
    "HandledBelow",
    "NotRegistered",
    "NothingToPop",
    "OtherMessage",
    "StateLeft",
    "TargetActive",
    "WouldRestart",
];
const TARGETS: [&str; 4] = ["Pop", "Push", "Reset", "State"];
const WAITS: [&str; 5] = ["Layers", "Paused", "Queued", "Spent", "Timer"];

#[derive(Default)]
struct Witness {
    events: usize,
    /// The index of each `on` and `when` rule that has fired or finished.
    fired: Vec<usize>,
}

impl<E: Key> FsmObserver<E> for Witness {
    fn observe(&mut self, event: &FsmEvent<E>, _: FsmView<E>) {
        self.events += 1;
        if let FsmEvent::Transition { rule: Some(rule), .. } | FsmEvent::Acted { rule, .. } = event
            && !matches!(event, FsmEvent::Transition { cause: Cause::Queue { .. }, .. })
            && is_tried_in_turn(rule)
        {
            self.fired.push(rule.index);
        }
    }
}

fn is_tried_in_turn<K>(rule: &Rule<K>) -> bool {
    matches!(rule.trigger, Trigger::On(_) | Trigger::When(_))
}

impl<E: Key> Watcher<E> for Witness {
    fn take(&mut self) -> Option<Vec<Event>> {
        None
    }
}

/// What the explanations of one test came to.
#[derive(Default)]
struct Tally {
    /// The names of the verdicts and the waits.
    kinds: BTreeSet<String>,
    with_several_firing: usize,
    held_queues: usize,
    /// The names of the targets of the rules that fire.
    targets: BTreeSet<String>,
}

impl Tally {
    fn add<E: Key>(&mut self, explanation: &Explanation<E>) {
        self.kinds.extend(explanation.rules().iter().map(|it| variant_name(&it.verdict)));
        self.kinds.extend(explanation.waits().iter().map(variant_name));
        self.targets.extend(explanation.firing().map(|it| variant_name(&it.to)));
        self.with_several_firing += usize::from(explanation.firing().count() > 1);
        let is_held = |it: &&Wait<E::Key>| matches!(it, Wait::Queued { held_by: Some(_), .. });
        self.held_queues += explanation.waits().iter().filter(is_held).count();
    }
}

fn variant_name(value: &impl Debug) -> String {
    format!("{value:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}

/// The innermost of the `stubborn` states that a queued transition would exit.
fn holder<E: Key>(
    queued: QueuedInfo<E>,
    view: FsmView<E>,
    chart: &Chart,
    stubborn: &States,
) -> Option<State> {
    let exits = view
        .active_states()
        .map(Position::state)
        .filter(|&it| chart.contains(queued.state.state(), it));
    exits.filter(|it| stubborn.contains(it)).last()
}

fn assert_waits_are_as_viewed<E: Key>(
    waits: &[Wait<E::Key>],
    view: FsmView<E>,
    holder: impl Fn(QueuedInfo<E>) -> Option<State>,
) {
    let is_after = |rule: &Rule<E::Key>| variant_name(&rule.trigger).starts_with("After");
    let (mut queues, mut timers, mut spent) = (vec![], vec![], BTreeSet::new());
    let (mut set_by_hooks, mut pushes) = (vec![], vec![]);
    for wait in waits {
        match *wait {
            Wait::Queued { queued, held_by, .. } => queues.push((
                (queued.state.state(), queued.to.state(), queued.left, queued.rule),
                held_by.map(Position::state),
            )),
            Wait::Timer { timer, rule, .. } => {
                assert!(
                    rule.is_none_or(
                        |it| is_after(&it) && (it.from, it.to) == (timer.state, timer.to)
                    )
                );
                timers.push(timer);
                set_by_hooks.extend(rule.is_none().then_some(timer));
            }
            Wait::Spent { rule, .. } => _ = spent.insert(rule.index),
            Wait::Paused { state, .. } => pushes.insert(0, state.state()),
            Wait::Layers { state, ref layers, .. } => {
                assert!(
                    layers.iter().all(|&it| view.is_in(it) && view.chart().parent(it) == state)
                );
            }
            _ => panic!("no probe waits for anything: {wait:?}"),
        }
    }
    assert_eq!(
        queues,
        view.queued()
            .map(|it| ((it.state.state(), it.to.state(), it.left, it.rule), holder(it)))
            .collect::<Vec<_>>()
    );
    assert_eq!(timers, view.timers().collect::<Vec<_>>());
    let mut outermost: Vec<_> = view.paused().collect();
    outermost.dedup_by_key(|it| it.push);
    assert_eq!(pushes, outermost.iter().map(|it| it.state.state()).collect::<Vec<_>>());
    for rule in view.chart().rules() {
        let is_set = is_after(&rule) && rule.from.is_some_and(|it| view.is_in(it));
        let is_spent = spent.contains(&rule.index);
        let is_alike = |timer: &TimerInfo<E::Key>| (timer.state, timer.to) == (rule.from, rule.to);
        let is_gone = is_set && !timers.iter().any(is_alike);
        // The view does not tell whether a hook's timer has overtaken an `after` or followed it.
        let is_twin = |it: &Rule<E::Key>| is_after(it) && (it.from, it.to) == (rule.from, rule.to);
        let may_have_own_timer =
            view.chart().rules().filter(is_twin).count() > 1 && timers.iter().any(is_alike);
        let is_unclear = is_set && (set_by_hooks.iter().any(is_alike) || may_have_own_timer);
        assert!(is_spent == is_gone || is_unclear, "{rule:?}");
    }
}

/// Explains a message or a tick, and then lets it happen. `step` gives what conditions read. Every
/// third state cannot exit.
fn assert_foretold<S: Probes>(
    fsm: &mut Manager<S, Witness>,
    (chart, registered): (&Chart, &States),
    step: &Step,
    message: Option<Message>,
    tally: &mut Tally,
) {
    let before = fsm.snapshot();
    *fsm.observer_mut() = Witness::default();
    let stubborn: States =
        registered.iter().copied().filter(|it| it % 3 == step.subject % 3).collect();
    let call = message.map_or(Call::Update(chart.clock(), Duration::ZERO), Call::Send);
    let new_world = || World {
        stubborn: stubborn.clone(),
        ..World::new(&Step { call, reactions: vec![], ..*step })
    };
    let world = new_world();
    let explanation = match message {
        Some(message) => fsm.explain_message(&world, &message),
        None => fsm.explain(&world),
    };
    tally.add(&explanation);
    assert_eq!(fsm.snapshot(), before);
    assert_eq!(fsm.observer().events, 0);
    let holder = |queued| holder(queued, fsm.view(), chart, &stubborn);
    assert_waits_are_as_viewed(explanation.waits(), fsm.view(), holder);
    // A rule that finishes is taken, even if its transition is then refused.
    let is_taken = |it: &&JudgedRule<<S::Key as FsmEnum>::Key>| match it.verdict {
        Verdict::NotRegistered(_) | Verdict::NeedsFields(_) => it.rule.to == Target::Finish,
        verdict => verdict == Verdict::Fires,
    };
    let taken = explanation.rules().iter().filter(is_taken).map(|it| it.rule);
    let firing: Vec<_> = taken.filter(is_tried_in_turn).map(|rule| rule.index).collect();
    // A timer that fires is not foretold, and neither is what it leads to.
    let is_due = |it: &Wait<<S::Key as FsmEnum>::Key>| matches!(it, Wait::Timer { timer, .. } if timer.left <= SLACK);
    let is_instant = |it: Rule<<S::Key as FsmEnum>::Key>| matches!(it.trigger, Trigger::After(Delay::Fixed(time)) if time <= SLACK);
    let has_due_timer =
        explanation.waits().iter().any(is_due) || fsm.chart().rules().any(is_instant);

    let mut idle = new_world();
    _ = engine::call(fsm, &mut idle);
    if has_due_timer {
        fsm.observer_mut().fired.truncate(firing.len());
    }
    assert_eq!(fsm.observer().fired, firing, "{call:?}");

    // Queued states and timers follow the pass, and may start further cooldowns.
    let (mut rehearsed, mut real) = (world.log.take(), idle.log.take());
    rehearsed.retain(|it| it.hook != Hook::CanExit);
    real.retain(|it| matches!(it.hook, Hook::Condition | Hook::Cooldown));
    let later = real.split_off(rehearsed.len().min(real.len()));
    assert_eq!(rehearsed, real, "{call:?}");
    assert!(
        has_due_timer || later.iter().all(|it| it.hook == Hook::Cooldown),
        "not rehearsed: {later:?}"
    );
    fsm.restore(&before).unwrap();
}

fn explanations_hold<S: Probes>(cases: u32, charts: impl Strategy<Value = Chart>) -> Tally {
    let mut tally = Tally::default();
    check(cases, scenario(charts), |scenario| {
        install(&scenario.chart);
        let registered = S::fixed().unwrap_or(scenario.registered);
        let mut fsm = S::manager(&registered).with_observer(Witness::default());
        let steps = scenario.steps.iter().filter(|step| !matches!(step.call, Call::Edit(_)));
        for (step, message) in steps.zip((0..3).cycle()) {
            _ = engine::call(&mut fsm, &mut World::new(step));
            for message in [None, Some(message)] {
                assert_foretold(
                    &mut fsm,
                    (&scenario.chart, &registered),
                    step,
                    message,
                    &mut tally,
                );
            }
        }
        Ok(())
    });
    assert!(tally.held_queues >= 10, "only {} queued states were held", tally.held_queues);
    tally
}

#[test]
fn random_charts() {
    let tally = explanations_hold::<BoxedStates<RuntimeKey>>(100, chart());
    assert_eq!(tally.kinds, VERDICTS.into_iter().chain(WAITS).map(String::from).collect());
    let targets = TARGETS.into_iter().chain(["Finish", "Queue", "Restart"]);
    assert_eq!(tally.targets, targets.map(String::from).collect());
    assert!(tally.with_several_firing >= 10, "{} fired several", tally.with_several_firing);
}

#[test]
fn with_fields() {
    let tally =
        explanations_hold::<BoxedStates<RuntimeKey>>(60, crate::generate::chart_with_fields());
    assert!(tally.kinds.contains("NeedsFields"));
}

#[test]
fn derived_enums() {
    explanations_hold::<cooled::GuardedSet>(20, Just(chart_of::<cooled::Guarded>()));
    explanations_hold::<cooled::ExactLayersGlobal>(20, Just(chart_of::<cooled::ExactLayers>()));
    explanations_hold::<ending::ExactBufferedSet>(20, Just(chart_of::<ending::ExactBuffered>()));
    explanations_hold::<ending::EndingsGlobal>(20, Just(chart_of::<ending::Endings>()));
}

#[test]
fn derived_enums_with_stack_rules() {
    let flat = explanations_hold::<stacked::ScreensSet>(20, Just(chart_of::<stacked::Screens>()));
    let chart = chart_of::<stacked::StackedLayers>();
    let layered = explanations_hold::<stacked::StackedLayersGlobal>(20, Just(chart));
    for tally in [flat, layered] {
        assert_eq!(tally.targets, TARGETS.map(String::from).into());
    }
}
