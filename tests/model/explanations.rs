//! An explanation changes nothing, and foretells what the machine then does.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::time::Duration;

use fsm_core::BoxedStates;
use fsm_core::chart::Rule;
use fsm_core::explain::{Explanation, Wait};
use fsm_core::observe::{Cause, FsmEvent, FsmObserver, FsmView, QueuedInfo, TimerInfo};
use proptest::prelude::*;

use crate::chart::{Chart, Message, State, States};
use crate::engine::{self, Manager, Probes};
use crate::enums_with_a_stack as stacked;
use crate::enums_with_cooldowns as cooled;
use crate::generate::{chart, check, scenario};
use crate::probe::{Key, Watcher};
use crate::runtime_key::{RuntimeKey, install};
use crate::script::{Call, Event, Hook, Reaction, Sight, Step, World};
use crate::written_charts::chart_of;

const VERDICTS: [&str; 11] = [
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
const WAITS: [&str; 4] = ["Paused", "Queued", "Spent", "Timer"];

#[derive(Default)]
struct Witness {
    events: usize,
    /// The index of each `on` and `when` rule that has fired.
    fired: Vec<usize>,
}

impl<E: Key> FsmObserver<E> for Witness {
    fn observe(&mut self, event: &FsmEvent<E>, _: FsmView<E>) {
        self.events += 1;
        if let FsmEvent::Transition { cause, any_rule, .. } = event
            && matches!(cause, Cause::MessageRule { .. } | Cause::WhenRule { .. })
        {
            self.fired.push(any_rule.unwrap().index);
        }
    }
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
        let is_held = |it: &&Wait<E>| matches!(it, Wait::Queued { held_by: Some(_), .. });
        self.held_queues += explanation.waits().iter().filter(is_held).count();
    }
}

fn variant_name(value: &impl Debug) -> String {
    format!("{value:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}

/// The state that holds a queued transition back, after checking that `can_exit` was asked
/// innermost first and no further.
fn holder<E: Key>(
    queued: QueuedInfo<E>,
    view: FsmView<E>,
    chart: &Chart,
    registered: &States,
    world: &World,
) -> Option<State> {
    let log = world.log.borrow();
    let objects = |turn: usize| world.step.reactions.get(turn).is_some_and(|it| it.objects);
    let is_asked =
        |sight: &Sight| sight.hook == Hook::CanExit && sight.next == Some(queued.to.state());
    let mut turns = (0..log.len()).filter(|&turn| is_asked(&log[turn]));
    let would_exit = |&it: &State| chart.contains(queued.state.state(), it);
    let exits: States = view.active_states().map(E::state).filter(would_exit).collect();
    let holder = (&exits & registered).into_iter().rfind(|&state| {
        let turn = turns.next().expect("`can_exit` is asked");
        assert_eq!(log[turn].own, state);
        objects(turn)
    });
    assert_eq!(turns.next(), None);
    holder
}

fn assert_waits_are_as_viewed<E: Key>(
    waits: &[Wait<E>],
    view: FsmView<E>,
    holder: impl Fn(QueuedInfo<E>) -> Option<State>,
) {
    let is_after = |rule: &Rule<E>| variant_name(&rule.trigger).starts_with("After");
    let (mut queues, mut timers, mut spent) = (vec![], vec![], BTreeSet::new());
    let (mut set_by_hooks, mut pushes) = (vec![], vec![]);
    for wait in waits {
        match *wait {
            Wait::Queued { queued, held_by, .. } => queues.push((queued, held_by.map(E::state))),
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
            Wait::Paused { state, .. } => pushes.insert(0, state),
            _ => panic!("no probe waits for anything: {wait:?}"),
        }
    }
    assert_eq!(queues, view.queued().map(|it| (it, holder(it))).collect::<Vec<_>>());
    assert_eq!(timers, view.timers().collect::<Vec<_>>());
    let mut outermost: Vec<_> = view.paused().collect();
    outermost.dedup_by_key(|it| it.push);
    assert_eq!(pushes, outermost.iter().map(|it| it.state).collect::<Vec<_>>());
    for rule in view.chart().rules() {
        let is_set = is_after(&rule) && rule.from.is_some_and(|it| view.is_in(it));
        let is_spent = spent.contains(&rule.index);
        let is_alike = |timer: &TimerInfo<E>| (timer.state, timer.to) == (rule.from, rule.to);
        let is_gone = is_set && !timers.iter().any(is_alike);
        // The view does not tell whether a hook's timer has overtaken an `after` or followed it.
        let is_unclear = is_set && set_by_hooks.iter().any(is_alike);
        assert!(is_spent == is_gone || is_unclear, "{rule:?}");
    }
}

/// Explains a message or a tick, and then lets it happen. `step` gives what conditions read, and
/// the answers of `can_exit`.
fn assert_foretold<S: Probes>(
    fsm: &mut Manager<S, Witness>,
    (chart, registered): (&Chart, &States),
    step: &Step,
    message: Option<Message>,
    tally: &mut Tally,
) {
    let before = fsm.snapshot();
    *fsm.observer_mut() = Witness::default();
    let answer = |it: &Reaction| Reaction { objects: it.objects, ..Reaction::default() };
    let world =
        World::new(&Step { reactions: step.reactions.iter().map(answer).collect(), ..*step });
    let explanation = match message {
        Some(message) => fsm.explain_message(&world, &message),
        None => fsm.explain(&world),
    };
    tally.add(&explanation);
    assert_eq!(fsm.snapshot(), before);
    assert_eq!(fsm.observer().events, 0);
    let holder = |queued| holder(queued, fsm.view(), chart, registered, &world);
    assert_waits_are_as_viewed(explanation.waits(), fsm.view(), holder);
    let firing: Vec<_> = explanation.firing().map(|rule| rule.index).collect();

    let call = message.map_or(Call::Update(chart.clock(), Duration::ZERO), Call::Send);
    let mut idle = World::new(&Step { call, reactions: vec![], ..*step });
    _ = engine::call(fsm, &mut idle);
    assert_eq!(fsm.observer().fired, firing, "{call:?}");

    // Queued states and timers follow the pass, and may start further cooldowns.
    let (mut rehearsed, mut real) = (world.log.take(), idle.log.take());
    rehearsed.retain(|it| it.hook != Hook::CanExit);
    real.retain(|it| matches!(it.hook, Hook::Condition | Hook::Cooldown));
    let later = real.split_off(rehearsed.len().min(real.len()));
    assert_eq!(rehearsed, real, "{call:?}");
    assert!(later.iter().all(|it| it.hook == Hook::Cooldown), "not rehearsed: {later:?}");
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
    assert_eq!(tally.targets, TARGETS.map(String::from).into());
    assert!(tally.with_several_firing >= 10, "{} fired several", tally.with_several_firing);
}

#[test]
fn derived_enums() {
    explanations_hold::<cooled::GuardedSet>(20, Just(chart_of::<cooled::Guarded>()));
    explanations_hold::<cooled::ExactLayersGlobal>(20, Just(chart_of::<cooled::ExactLayers>()));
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
