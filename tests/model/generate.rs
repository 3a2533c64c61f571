//! Random charts and scripts.

use std::fmt::Debug;
use std::time::Duration;

use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::strategy::Union;
use proptest::test_runner::{RngAlgorithm, RngSeed, TestCaseResult, TestRunner};

use crate::chart::{Chart, History, Message, Node, ROOT, State, States, Trigger};
use crate::script::{Action, Call, Edit, Hook, Reaction, Step};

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
    let themes = [Theme::Everything, Theme::Requests, Theme::Queues, Theme::Timers, Theme::History];
    let steps = Union::new(themes.map(|theme| vec(step(theme), 1..60)));
    let excursions = vec((any::<Index>(), state(), state(), 1..4_usize), 0..3);
    (chart, weighted(0.7), vec(state(), 0..3), steps, excursions).prop_map(
        |(chart, has_global, missing, mut steps, excursions)| {
            let missing: States = missing.into_iter().map(|it| fit(it, &chart)).collect();
            let mut registered = &chart.states().collect() - &missing;
            registered.extend(has_global.then_some(ROOT));
            steps[0].call = Call::Start;
            for state in steps.iter_mut().flat_map(targets) {
                *state = fit(*state, &chart);
            }
            for (position, from, away, climb) in excursions {
                let at = 1 + position.index(steps.len());
                steps
                    .splice(at..at, excursion(&chart, fit(from, &chart), fit(away, &chart), climb));
            }
            Scenario { chart, registered, steps }
        },
    )
}

/// Leaves a state, removes it, and returns to an ancestor that may remember it. Chance alone
/// hardly ever does.
fn excursion(chart: &Chart, from: State, away: State, climb: usize) -> [Step; 5] {
    let ancestor = chart.lineage(from).take(1 + climb).filter(|&it| it != ROOT).last().unwrap();
    let (remove, add) = (Call::Edit(Edit::Remove(from)), Call::Edit(Edit::Add(from)));
    [Call::Set(from), Call::Set(away), remove, Call::Set(ancestor), add].map(Step::from)
}

/// States are drawn before the chart's size is known, so that chart and script shrink separately.
pub fn state() -> impl Strategy<Value = State> {
    0..240_usize
}

pub fn fit(drawn: State, chart: &Chart) -> State {
    1 + drawn % (chart.nodes.len() - 1)
}

pub fn targets(step: &mut Step) -> impl Iterator<Item = &mut State> {
    let of_call = match &mut step.call {
        Call::Set(it)
        | Call::Change(it)
        | Call::Queue(it)
        | Call::Edit(Edit::Add(it) | Edit::Replace(it) | Edit::Remove(it)) => Some(it),
        _ => None,
    };
    let actions = step.reactions.iter_mut().flat_map(|it| &mut it.actions);
    actions
        .filter_map(|action| match action {
            Action::Set(it) | Action::Change(it) | Action::Queue(it) | Action::SetAfter(it, _) => {
                Some(it)
            }
            _ => None,
        })
        .chain(of_call)
}

/// Few values, so that ties are common.
pub fn duration() -> impl Strategy<Value = Duration> {
    (0..4_u64).prop_map(Duration::from_millis)
}

fn message() -> impl Strategy<Value = Message> {
    0..3_u8
}

/// What a script dwells on. An even mix would seldom leave a state alone long enough to matter.
#[derive(Clone, Copy, PartialEq)]
enum Theme {
    Everything,
    Requests,
    Queues,
    Timers,
    History,
}

impl Theme {
    fn weight(self, favoured_in: Self, usual: u32) -> u32 {
        if self == favoured_in { usual * 8 } else { usual }
    }
}

fn step(theme: Theme) -> impl Strategy<Value = Step> {
    let actions = prop_oneof![
        theme.weight(Theme::History, 5) => Just(vec![]),
        3 => vec(action(theme), 1),
        2 => vec(action(theme), 1..5),
    ];
    let objects = weighted(if theme == Theme::Queues { 0.7 } else { 0.3 });
    let reaction = (actions, objects).prop_map(|(actions, objects)| Reaction { actions, objects });
    (call(theme), vec(reaction, 0..10), [weighted(0.2), weighted(0.2)])
        .prop_map(|(call, reactions, flags)| Step { call, reactions, endless: false, flags })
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
    prop_oneof![
        24 => (hook, duration()).prop_map(|(hook, dt)| Call::Update(hook, dt)),
        8 => message().prop_map(Call::Send),
        theme.weight(Theme::History, 7) => state().prop_map(Call::Set),
        2 => state().prop_map(Call::Change),
        theme.weight(Theme::Queues, 3) => state().prop_map(Call::Queue),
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
        3 => Just(Action::Finish),
        1 => Just(Action::Stop),
    ];
    prop_oneof![
        theme.weight(Theme::Requests, 5) => request,
        theme.weight(Theme::Timers, 4) => (state(), duration()).prop_map(|(to, delay)| Action::SetAfter(to, delay)),
        theme.weight(Theme::Timers, 1) => Just(Action::CancelTimers),
        theme.weight(Theme::Queues, 3) => state().prop_map(Action::Queue),
        theme.weight(Theme::Queues, 1) => Just(Action::CancelQueued),
        3 => message().prop_map(Action::Send),
        2 => any::<bool>().prop_map(Action::EnableGlobal),
    ]
}

/// What is drawn for one state. Whatever does not suit its place in the tree is ignored.
#[derive(Clone, Debug)]
struct Draft {
    /// 0 makes it a child of the state before, 1 its sibling, 2 its parent's sibling.
    climb: usize,
    is_initial: bool,
    parallel: bool,
    history: Option<History>,
    rules: Vec<(Trigger, State)>,
}

pub fn chart() -> impl Strategy<Value = Chart> {
    let trigger = prop_oneof![
        3 => Just(Trigger::To),
        2 => message().prop_map(Trigger::On),
        1 => (0..2_usize).prop_map(Trigger::When),
        1 => duration().prop_map(Trigger::After),
        1 => Just(Trigger::Done),
    ];
    let history = prop_oneof![
        2 => Just(None),
        1 => Just(Some(History::Shallow)),
        1 => Just(Some(History::Deep)),
    ];
    let climb = prop_oneof![5 => Just(0), 5 => Just(1), 3 => Just(2), 1 => Just(3_usize)];
    let draft = (climb, weighted(0.2), weighted(0.3), history, vec((trigger, state()), 0..4))
        .prop_map(|(climb, is_initial, parallel, history, rules)| Draft {
            climb,
            is_initial,
            parallel,
            history,
            rules,
        });
    (vec(draft, 2..18), weighted(0.2), weighted(0.3))
        .prop_map(|(drafts, is_closed, fixed_clock)| assemble(&drafts, is_closed, fixed_clock))
}

/// Makes a chart that the derive would accept, unreachable states aside.
fn assemble(drafts: &[Draft], is_closed: bool, fixed_clock: bool) -> Chart {
    let mut chart = Chart { nodes: vec![Node::default()], fixed_clock };
    for draft in &drafts[1..] {
        let parent = chart.lineage(chart.nodes.len() - 1).nth(draft.climb).unwrap_or(ROOT);
        chart.nodes.push(Node { parent: Some(parent), ..Node::default() });
    }
    for (state, draft) in drafts.iter().enumerate() {
        let first = chart.children(state).next();
        let initial = chart.children(state).find(|&child| drafts[child].is_initial).or(first);
        let parallel = draft.parallel && first.is_some();
        let history = draft.history.filter(|&history| {
            state != ROOT && first.is_some() && (history == History::Deep || !parallel)
        });
        let mut rules: Vec<(Trigger, State)> = vec![];
        for &(trigger, to) in &draft.rules {
            let is_allowed = match trigger {
                Trigger::To => is_closed,
                Trigger::On(_) | Trigger::When(_) => true,
                Trigger::After(_) => state != ROOT,
                Trigger::Done => state != ROOT && rules.iter().all(|it| it.0 != Trigger::Done),
            };
            rules.extend(is_allowed.then_some((trigger, fit(to, &chart))));
        }
        let (parent, initial) = (chart.nodes[state].parent, initial.filter(|_| !parallel));
        chart.nodes[state] = Node { parent, initial, parallel, history, rules };
    }
    chart
}
