//! A crowd's update gives each agent what a plain update would, in the order that it promises.

use std::collections::BTreeSet;
use std::time::Duration;

use fsm_core::{BoxedStates, CrowdTurn, FsmManager};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestCaseResult;

use crate::chart::State;
use crate::engine::{self, Manager, Probes};
use crate::enums;
use crate::enums_with_cooldowns as cooled;
use crate::generate::{Scenario, check, scenario};
use crate::probe::{Position, Recorder, Watcher, error, value};
use crate::script::{Call, Hook, Step, World};
use crate::written_charts::{Written, chart_of};

const ROUNDS: [Hook; 4] = [Hook::Update, Hook::FixedUpdate, Hook::LateUpdate, Hook::Update];
const DT: Duration = Duration::from_millis(2);
const CHUNK: usize = 64;
/// The states after these share one group.
const STATES_WITH_A_GROUP: State = 15;

/// What is drawn for one agent.
#[derive(Clone, Debug)]
struct Role {
    /// Where it starts, if it does.
    start: Option<Index>,
    /// Where in the scenario's steps its hooks begin to take their reactions.
    script: Index,
    /// Its turn is never run.
    left_out: bool,
}

struct Agent<S: Probes, O> {
    fsm: Manager<S, O>,
    world: World,
    role: Role,
    position: usize,
}

/// An agent whose hooks ran, and the leaves that it was in.
#[derive(Debug)]
struct Turn {
    position: usize,
    leaves: Vec<State>,
}

/// What the crowds of one test came to.
#[derive(Default)]
struct Tally {
    failures: usize,
    /// For each round, the chunks whose hooks ran by state and not in slice order.
    grouped_chunks: [usize; ROUNDS.len()],
}

impl<S: Probes, O: Watcher<S::Key>> Agent<S, O> {
    fn new(scenario: &Scenario, position: usize, role: &Role) -> Self {
        let mut fsm = S::manager(&scenario.registered).with_observer(O::default());
        let mut world = World::idle();
        if let Some(start) = role.start {
            let start = value(fsm.chart(), 1 + start.index(scenario.chart.states().count()), 0);
            // If that state is missing, the agent stays stopped.
            _ = fsm.set_current_state(&mut world, start);
        }
        Self { fsm, world, role: role.clone(), position }
    }

    fn prepare(&mut self, steps: &[Step], round: usize) {
        let step = &steps[(self.role.script.index(steps.len()) + round) % steps.len()];
        self.world = World::new(step);
        self.world.step.call = Call::Update(ROUNDS[round], DT);
    }

    fn lend(&mut self, turn: CrowdTurn<S::Key, S, O>, turns: &mut Vec<Turn>) {
        let leaves = self.fsm.active_leaves().map(Position::state).collect();
        let hooks = self.world.log.borrow().len();
        if !self.role.left_out {
            turn.run(&mut self.fsm, &mut self.world);
        }
        if self.world.log.borrow().len() > hooks {
            turns.push(Turn { position: self.position, leaves });
        }
    }
}

/// Checks that each chunk ran in slice order or grouped by state, and counts the latter.
fn count_grouped_chunks(turns: &[Turn]) -> Result<usize, TestCaseError> {
    let chunk_of = |turn: &Turn| turn.position / CHUNK;
    let group_of = |turn: &Turn| turn.leaves.clone().min(vec![STATES_WITH_A_GROUP + 1]);
    prop_assert!(turns.is_sorted_by_key(chunk_of), "chunks out of order: {turns:?}");
    let mut grouped = 0;
    for chunk in turns.chunk_by(|a, b| chunk_of(a) == chunk_of(b)) {
        if !chunk.is_sorted_by_key(|turn| turn.position) {
            let stretches = chunk.chunk_by(|a, b| group_of(a) == group_of(b)).count();
            let groups: BTreeSet<_> = chunk.iter().map(group_of).collect();
            prop_assert_eq!(stretches, groups.len(), "a group is split: {:?}", chunk);
            grouped += 1;
        }
    }
    Ok(grouped)
}

fn play<S: Probes, O: Watcher<S::Key>>(
    scenario: &Scenario,
    roles: &[Role],
    tally: &mut Tally,
) -> TestCaseResult {
    let agent = |(position, role)| Agent::<S, O>::new(scenario, position, role);
    let cast = || roles.iter().enumerate().map(agent).collect::<Vec<_>>();
    let (mut crowd, mut loners) = (cast(), cast());
    for (round, hook) in ROUNDS.into_iter().enumerate() {
        crowd.iter_mut().chain(&mut loners).for_each(|it| it.prepare(&scenario.steps, round));

        let expected: Vec<_> = (loners.iter_mut().enumerate())
            .filter(|(_, it)| !it.role.left_out)
            .filter_map(|(at, it)| Some((at, engine::call(&mut it.fsm, &mut it.world).err()?)))
            .collect();
        let mut turns = vec![];
        let lend = |agent: &mut Agent<S, O>, turn: CrowdTurn<_, _, _>| agent.lend(turn, &mut turns);
        let result = match hook {
            Hook::Update => FsmManager::update_crowd(&mut crowd, DT, lend),
            Hook::FixedUpdate => FsmManager::fixed_update_crowd(&mut crowd, DT, lend),
            _ => FsmManager::late_update_crowd(&mut crowd, DT, lend),
        };

        prop_assert_eq!(result.is_ok(), expected.is_empty());
        let errors = result.as_ref().err().map_or(&[][..], |errors| errors.as_slice());
        let errors: Vec<_> = errors.iter().map(|(at, it)| (*at, error(it))).collect();
        prop_assert_eq!(&errors, &expected);
        tally.failures += errors.len();
        tally.grouped_chunks[round] += count_grouped_chunks(&turns)?;
        for (agent, loner) in crowd.iter_mut().zip(&mut loners) {
            prop_assert_eq!(&agent.world.log, &loner.world.log);
            prop_assert_eq!(agent.fsm.observer_mut().take(), loner.fsm.observer_mut().take());
            prop_assert_eq!(agent.fsm.snapshot(), loner.fsm.snapshot());
        }
    }
    Ok(())
}

fn crowds_agree<S: Probes<Key: Written>, O: Watcher<S::Key>>() -> Tally {
    let roles = |size, started| {
        let start = proptest::option::weighted(started, any::<Index>());
        let role = (start, any::<Index>(), proptest::bool::weighted(0.03));
        vec(role.prop_map(|(start, script, left_out)| Role { start, script, left_out }), size)
    };
    let mut tally = Tally::default();
    // A few agents, whole chunks with and without a remainder, more than one plain stretch, and a crowd too alike to group.
    let crowds = [(0..12, 0.9), (256..260, 0.9), (560..640, 0.9), (257..300, 0.05)];
    let inputs = crowds.map(|(size, started)| {
        let scenario = scenario(Just(chart_of::<S::Key>()));
        (scenario.prop_filter("too few steps", |it| it.steps.len() > 20), roles(size, started))
    });
    check(1, inputs, |crowds| {
        crowds.iter().try_for_each(|(scenario, roles)| play::<S, O>(scenario, roles, &mut tally))
    });
    assert!(tally.failures >= 10, "only {} agents returned an error", tally.failures);
    tally
}

/// For a struct of states. The two large, mixed crowds have at least 12 whole chunks.
fn crowds_agree_and_are_grouped<S: Probes<Key: Written>, O: Watcher<S::Key>>() {
    let chunks = crowds_agree::<S, O>().grouped_chunks;
    assert!(chunks.iter().all(|&count| count >= 12), "grouped chunks in each round: {chunks:?}");
}

#[test]
fn more_states_than_loops() {
    crowds_agree_and_are_grouped::<enums::WideSet, ()>();
    crowds_agree_and_are_grouped::<enums::WideGlobal, Recorder>();
}

#[test]
fn declared_timers_and_rules() {
    crowds_agree_and_are_grouped::<enums::TimedGlobal, ()>();
}

#[test]
fn closures_cooldowns_and_exact_time() {
    crowds_agree_and_are_grouped::<cooled::ExactGuardedSet, ()>();
    crowds_agree_and_are_grouped::<cooled::CoolingSet, ()>();
}

#[test]
fn with_fields() {
    crowds_agree_and_are_grouped::<crate::enums_with_fields::CarryingSet, ()>();
}

#[test]
fn closed() {
    crowds_agree_and_are_grouped::<enums::ClosedSet, ()>();
}

#[test]
fn boxed_and_nested() {
    crowds_agree::<BoxedStates<enums::Flat>, ()>();
    crowds_agree_and_are_grouped::<enums::NestedGlobal, ()>();
}

#[test]
fn layered() {
    crowds_agree_and_are_grouped::<enums::UntimedLayeredSet, ()>();
}
