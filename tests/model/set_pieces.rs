//! Short runs of steps that chance alone would seldom put together.

use std::time::Duration;

use proptest::bool::weighted;
use proptest::prelude::*;
use proptest::sample::select;

use crate::chart::{Chart, ROOT, SLACK, State};
use crate::generate::{often_on_the_slack, state, whole_millis};
use crate::script::{Action, Call, Edit, Hook, Reaction, Step};

/// Leaves a state, removes it, and returns to an ancestor that may remember it. Chance alone
/// hardly ever does.
pub fn excursion(chart: &Chart, from: State, away: State, climb: usize) -> [Step; 5] {
    let ancestor = chart.lineage(from).take(1 + climb).filter(|&it| it != ROOT).last().unwrap();
    let (remove, add) = (Call::Edit(Edit::Remove(from)), Call::Edit(Edit::Add(from)));
    [Call::Set(from), Call::Set(away), remove, Call::Set(ancestor), add].map(Step::from)
}

/// Ticks that end just past a queued state's limit, just short of a timer, and well past one.
#[derive(Clone, Debug)]
pub struct CloseCall {
    to: State,
    time: Duration,
    margin: Duration,
    chorus: Vec<Reaction>,
}

pub fn close_call() -> impl Strategy<Value = CloseCall> {
    let nano = Duration::from_nanos(1);
    let margin = select(vec![Duration::ZERO, nano, SLACK, SLACK + nano]);
    (state(), whole_millis(), margin, chorus()).prop_map(|(to, time, margin, chorus)| CloseCall {
        to,
        time,
        margin,
        chorus,
    })
}

impl CloseCall {
    pub fn steps(self, clock: Hook) -> [Step; 5] {
        let Self { to, time, margin, chorus } = self;
        let objection = vec![Reaction { objects: true, ..Reaction::default() }];
        [
            Step { reactions: objection, ..Call::Queue(to, Some(time)).into() },
            Call::Update(clock, time + margin).into(),
            Call::Set(to).into(),
            Call::Update(clock, time.saturating_sub(margin)).into(),
            Step { reactions: chorus, ..Call::Update(clock, Duration::from_millis(3)).into() },
        ]
    }
}

/// A push over a queued state, and then a long tick or a transition in which every hook asks the same.
#[derive(Clone, Debug)]
pub struct Interruption {
    queued: State,
    limit: Duration,
    pushed: State,
    /// The first `on_pause` cancels the queued state.
    cancels: bool,
    /// The sequel begins by resuming the machine, so that every state asks before any is served.
    pauses_machine: bool,
    /// A long tick, if there is none.
    sequel: Option<Call>,
    refrain: Option<Action>,
}

pub fn interruption() -> impl Strategy<Value = Interruption> {
    let refrain = prop_oneof![
        Just(None),
        Just(Some(Action::Pop)),
        state().prop_map(|to| Some(Action::Change(to)))
    ];
    let sequel = prop_oneof![
        3 => Just(None),
        2 => state().prop_map(|to| Some(Call::Set(to))),
        1 => state().prop_map(|to| Some(Call::Reset(to))),
    ];
    (state(), whole_millis(), state(), weighted(0.2), weighted(0.3), sequel, refrain).prop_map(
        |(queued, limit, pushed, cancels, pauses_machine, sequel, refrain)| Interruption {
            queued,
            limit,
            pushed,
            cancels,
            pauses_machine,
            sequel,
            refrain,
        },
    )
}

impl Interruption {
    pub fn steps(self, clock: Hook) -> Vec<Step> {
        let Self { queued, limit, pushed, cancels, pauses_machine, sequel, refrain } = self;
        let doing = |action: Option<Action>| Reaction {
            actions: action.into_iter().collect(),
            objects: true,
            ..Reaction::default()
        };
        let sequel = sequel.unwrap_or(Call::Update(clock, Duration::from_millis(3)));
        let mut steps = vec![
            Step { reactions: vec![doing(None)], ..Call::Queue(queued, Some(limit)).into() },
            Step {
                reactions: vec![doing(cancels.then_some(Action::CancelQueued))],
                ..Call::Push(pushed).into()
            },
        ];
        steps.extend(pauses_machine.then(|| Call::Pause.into()));
        steps.push(Step { reactions: vec![doing(refrain); 8], ..sequel.into() });
        steps
    }
}

/// A state is queued in vain, and then the first hook to get a message finishes.
pub fn early_press() -> impl Strategy<Value = [Step; 3]> {
    (state(), state(), any::<bool>()).prop_map(|(from, queued, still_objects)| {
        let answer = |objects| Reaction { objects, ..Reaction::default() };
        let finish = Reaction { actions: vec![Action::Finish], ..answer(true) };
        [
            Call::Set(from).into(),
            Step { reactions: vec![answer(true)], ..Call::Queue(queued, None).into() },
            Step { reactions: vec![finish, answer(still_objects)], ..Call::Send(0).into() },
        ]
    })
}

/// Every hook sets the same timer or queues the same state. Other scripts mostly run out before
/// they reach the `on_enter` of a timer's transition.
fn chorus() -> impl Strategy<Value = Vec<Reaction>> {
    (state(), often_on_the_slack(), any::<bool>()).prop_map(|(to, delay, queues)| {
        let action =
            if queues { Action::Queue(to, Some(delay)) } else { Action::SetAfter(to, delay) };
        vec![Reaction { actions: vec![action], objects: true, delay }; 16]
    })
}
