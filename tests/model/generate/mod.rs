//! Random scripts, and the parts that they share with random charts.

mod charts;

use std::fmt::Debug;
use std::time::Duration;

use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::Union;
use proptest::test_runner::{RngAlgorithm, RngSeed, TestCaseResult, TestRunner};
use strum::VariantArray;

pub use self::charts::{chart, chart_with_fields, made_sound, unguarded_chart, with_finals};
use crate::chart::{Chart, Delay, Message, Question, ROOT, SLACK, State, States, Target};
use crate::script::{Action, Call, Edit, Hook, Reaction, Step};
use crate::set_pieces::{close_call, early_press, excursion, interruption};

/// Checks a property on `cases` seeded inputs, times `MODEL_SCALE` if that is set.
#[track_caller]
pub fn check<T: Debug>(
    cases: u32,
    inputs: impl Strategy<Value = T>,
    property: impl FnMut(T) -> TestCaseResult,
) {
    let setting = |name| std::env::var(name).map_or(1, |it| it.parse::<u32>().expect(name));
    let config = ProptestConfig {
        cases: cases * setting("MODEL_SCALE"),
        rng_seed: RngSeed::Fixed(setting("MODEL_SEED").into()),
        // The default generator is most of a debug build's running time.
        rng_algorithm: RngAlgorithm::XorShift,
        max_shrink_iters: 20_000,
        max_shrink_time: 10_000,
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let property = std::cell::RefCell::new(property);
    if let Err(failure) = TestRunner::new(config).run(&inputs, |it| property.borrow_mut()(it)) {
        panic!("{failure}");
    }
}

/// A chart, its boxed states, and what happens to it.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub chart: Chart,
    pub registered: States,
    pub steps: Vec<Step>,
}

pub fn scenario(chart: impl Strategy<Value = Chart>) -> impl Strategy<Value = Scenario> {
    let steps = Union::new(Theme::VARIANTS.iter().map(|&theme| vec(step(theme), 1..45)));
    let excursions = vec((any::<Index>(), state(), state(), 1..4_usize), 0..3);
    let close_calls = vec((any::<Index>(), close_call()), 0..3);
    let interruptions = vec((any::<Index>(), interruption()), 0..3);
    let early_presses = vec((any::<Index>(), early_press()), 0..3);
    let set_pieces = (excursions, close_calls, interruptions, early_presses);
    (chart, weighted(0.7), vec(state(), 0..3), steps, set_pieces).prop_map(
        |(
            chart,
            has_global,
            missing,
            mut steps,
            (excursions, close_calls, interruptions, early_presses),
        )| {
            let missing: States = missing.into_iter().map(|it| fit(it, &chart)).collect();
            let mut registered = &chart.states().collect() - &missing;
            registered.extend(has_global.then_some(ROOT));
            steps[0].call = Call::Start;
            for (position, close_call) in close_calls {
                insert(&mut steps, position, close_call.steps(chart.clock()));
            }
            for (position, interruption) in interruptions {
                insert(&mut steps, position, interruption.steps(chart.clock()));
            }
            for (position, early_press) in early_presses {
                insert(&mut steps, position, early_press);
            }
            for state in steps.iter_mut().flat_map(targets) {
                *state = fit(*state, &chart);
            }
            for (position, from, away, climb) in excursions {
                insert(
                    &mut steps,
                    position,
                    excursion(&chart, fit(from, &chart), fit(away, &chart), climb),
                );
            }
            if chart.nodes.iter().any(|node| node.has_fields) {
                steps.iter_mut().for_each(set_fields_for_cooldowns);
            }
            Scenario { chart, registered, steps }
        },
    )
}

fn set_fields_for_cooldowns(step: &mut Step) {
    if let Call::ClearCooldown(state) = step.call {
        step.call = Call::SetFields(state);
    }
    for action in step.reactions.iter_mut().flat_map(|it| &mut it.actions) {
        if let Action::ClearCooldown(state) = *action {
            *action = Action::SetFields(state);
        }
    }
}

/// Anywhere after the start.
fn insert(steps: &mut Vec<Step>, position: Index, more: impl IntoIterator<Item = Step>) {
    let at = 1 + position.index(steps.len());
    steps.splice(at..at, more);
}

/// States are drawn before the chart's size is known, so that chart and script shrink separately.
pub fn state() -> impl Strategy<Value = State> {
    0..240_usize
}

pub fn fit(drawn: State, chart: &Chart) -> State {
    1 + drawn % (chart.nodes.len() - 1)
}

/// A target whose state is drawn at large.
pub fn target() -> impl Strategy<Value = Target> {
    prop_oneof![
        3 => state().prop_map(Target::State),
        3 => state().prop_map(Target::Push),
        2 => Just(Target::Pop),
        2 => state().prop_map(Target::Reset),
        1 => state().prop_map(Target::Restart),
        3 => state().prop_map(Target::Queue),
        2 => Just(Target::Finish),
    ]
}

pub fn fit_target(drawn: Target, chart: &Chart) -> Target {
    drawn.try_map(|state| Some(fit(state, chart))).unwrap()
}

pub fn targets(step: &mut Step) -> impl Iterator<Item = &mut State> {
    let of_call = match &mut step.call {
        Call::Set(it)
        | Call::Change(it)
        | Call::Push(it)
        | Call::Reset(it)
        | Call::Queue(it, _)
        | Call::ClearCooldown(it)
        | Call::Edit(Edit::Add(it) | Edit::Replace(it) | Edit::Remove(it)) => Some(it),
        Call::CancelTimer(to) => to.state_mut(),
        _ => None,
    };
    let actions = step.reactions.iter_mut().flat_map(|it| &mut it.actions);
    actions
        .filter_map(|action| match action {
            Action::Set(it)
            | Action::Change(it)
            | Action::Push(it)
            | Action::Reset(it)
            | Action::Queue(it, _)
            | Action::ClearCooldown(it)
            | Action::SetAfter(it, _) => Some(it),
            Action::CancelTimer(to) => to.state_mut(),
            _ => None,
        })
        .chain(of_call)
        .chain([&mut step.subject])
}

/// Few values, so that ties are common.
pub fn whole_millis() -> impl Strategy<Value = Duration> {
    (0..4_u64).prop_map(Duration::from_millis)
}

/// The slack, or a nanosecond more or less, to either side of a whole millisecond.
fn around_the_slack() -> impl Strategy<Value = Duration> {
    let (nano, milli) = (Duration::from_nanos(1), Duration::from_millis(1));
    let edges = [SLACK.saturating_sub(nano), SLACK, SLACK + nano];
    let sides = |edge| [edge, milli.saturating_sub(edge), milli + edge];
    select(edges.map(sides).concat())
}

fn duration(theme: Theme) -> impl Strategy<Value = Duration> {
    prop_oneof![12 => whole_millis(), theme.weight(Theme::Slack, 1) => around_the_slack()]
}

pub fn often_on_the_slack() -> impl Strategy<Value = Duration> {
    duration(Theme::Slack)
}

pub fn delay() -> impl Strategy<Value = Delay> {
    prop_oneof![2 => duration(Theme::Everything).prop_map(Delay::Fixed), 1 => Just(Delay::Computed)]
}

fn queue(theme: Theme) -> impl Strategy<Value = (State, Option<Duration>)> {
    (state(), proptest::option::of(duration(theme)))
}

fn question() -> impl Strategy<Value = Question> {
    select(Question::VARIANTS)
}

fn message() -> impl Strategy<Value = Message> {
    0..3_u8
}

/// What a script dwells on. An even mix would seldom leave a state alone long enough to matter.
#[derive(Clone, Copy, PartialEq, VariantArray)]
enum Theme {
    Everything,
    Requests,
    Queues,
    Timers,
    History,
    /// Timers and queued states together, with times on the edge of the slack.
    Slack,
    Rules,
    Stack,
    /// Pushes and pops among timers and queued states, which they pause.
    PausedPlans,
}

impl Theme {
    fn weight(self, favoured_in: Self, usual: u32) -> u32 {
        match (self, favoured_in) {
            _ if self == favoured_in => usual * 8,
            (Self::Slack | Self::PausedPlans, Self::Timers | Self::Queues)
            | (Self::PausedPlans, Self::Stack) => usual * 4,
            _ => usual,
        }
    }
}

fn step(theme: Theme) -> impl Strategy<Value = Step> {
    let actions = prop_oneof![
        theme.weight(Theme::History, 5).max(theme.weight(Theme::Rules, 5)) => Just(vec![]),
        3 => vec(action(theme), 1),
        2 => vec(action(theme), 1..5),
    ];
    let objects = weighted(if matches!(theme, Theme::Queues | Theme::Slack | Theme::PausedPlans) {
        0.7
    } else {
        0.3
    });
    let reaction = (actions, objects, duration(theme))
        .prop_map(|(actions, objects, delay)| Reaction { actions, objects, delay });
    let flag = weighted(if theme == Theme::Rules { 0.6 } else { 0.2 });
    (call(theme), vec(reaction, 0..10), [flag, flag], state()).prop_map(
        |(call, reactions, flags, subject)| Step {
            call,
            reactions,
            endless: false,
            flags,
            subject,
        },
    )
}

fn call(theme: Theme) -> impl Strategy<Value = Call> {
    let hook = prop_oneof![
        3 => Just(Hook::Update),
        2 => Just(Hook::FixedUpdate),
        1 => Just(Hook::LateUpdate),
    ];
    let edit = prop_oneof![
        2 => state().prop_map(Edit::Add),
        1 => state().prop_map(Edit::Replace),
        3 => state().prop_map(Edit::Remove),
        1 => Just(Edit::SetGlobal),
    ];
    let stack = prop_oneof![
        8 => state().prop_map(Call::Push),
        5 => Just(Call::Pop),
        2 => state().prop_map(Call::Reset),
    ];
    prop_oneof![
        theme.weight(Theme::Stack, 4) => stack,
        2 => prop_oneof![3 => Just(Call::Pause), 1 => Just(Call::Resume)],
        24 => (hook, duration(theme)).prop_map(|(hook, dt)| Call::Update(hook, dt)),
        theme.weight(Theme::Rules, 8).min(32) => message().prop_map(Call::Send),
        theme.weight(Theme::History, 7) => state().prop_map(Call::Set),
        2 => state().prop_map(Call::Change),
        theme.weight(Theme::Queues, 3) => queue(theme).prop_map(|(to, limit)| Call::Queue(to, limit)),
        1 => Just(Call::CancelQueued),
        2 => prop_oneof![Just(Call::CancelTimers), target().prop_map(Call::CancelTimer)],
        2 => prop_oneof![Just(Call::Settle), state().prop_map(Call::ClearCooldown)],
        2 => Just(Call::Revert),
        2 => any::<bool>().prop_map(Call::EnableGlobal),
        theme.weight(Theme::History, 4) => edit.prop_map(Call::Edit),
        3 => Just(Call::Start),
        1 => Just(Call::Stop),
    ]
}

fn action(theme: Theme) -> impl Strategy<Value = Action> {
    let request = prop_oneof![
        12 => state().prop_map(Action::Set),
        6 => state().prop_map(Action::Change),
        4 => Just(Action::Revert),
        5 => Just(Action::Finish),
        1 => Just(Action::Stop),
    ];
    let stack = prop_oneof![
        4 => state().prop_map(Action::Push),
        4 => Just(Action::Pop),
        1 => state().prop_map(Action::Reset),
    ];
    prop_oneof![
        theme.weight(Theme::Requests, 5) => request,
        theme.weight(Theme::Stack, 2) => stack,
        1 => Just(Action::Fail),
        theme.weight(Theme::Timers, 4) => (state(), duration(theme)).prop_map(|(to, delay)| Action::SetAfter(to, delay)),
        theme.weight(Theme::Timers, 1) => prop_oneof![Just(Action::CancelTimers), target().prop_map(Action::CancelTimer)],
        1 => state().prop_map(Action::ClearCooldown),
        theme.weight(Theme::Queues, 3) => queue(theme).prop_map(|(to, limit)| Action::Queue(to, limit)),
        theme.weight(Theme::Queues, 1) => Just(Action::CancelQueued),
        3 => message().prop_map(Action::Send),
        2 => any::<bool>().prop_map(Action::EnableGlobal),
    ]
}
