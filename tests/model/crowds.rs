//! A crowd's update gives each agent what a plain update would.

use std::time::Duration;

use fsm_core::{BoxedStates, CrowdTurn, FsmManager};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestCaseResult;

use crate::engine::{self, Manager, Probes};
use crate::enums;
use crate::generate::{Scenario, check, scenario};
use crate::probe::{Recorder, Watcher, error, key};
use crate::script::{Call, Hook, Step, World};
use crate::written_charts::{Written, chart_of};

const ROUNDS: [Hook; 4] = [Hook::Update, Hook::FixedUpdate, Hook::LateUpdate, Hook::Update];
const DT: Duration = Duration::from_millis(2);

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
}

impl<S: Probes, O: Watcher<S::Key>> Agent<S, O> {
    fn new(scenario: &Scenario, role: &Role) -> Self {
        let mut fsm = S::manager(&scenario.registered).with_observer(O::default());
        let mut world = World::idle();
        if let Some(start) = role.start {
            let start = key(fsm.chart(), 1 + start.index(scenario.chart.states().count()));
            // If that state is missing, the agent stays stopped.
            _ = fsm.set_current_state(&mut world, start);
        }
        Self { fsm, world, role: role.clone() }
    }

    fn prepare(&mut self, steps: &[Step], round: usize) {
        let step = &steps[(self.role.script.index(steps.len()) + round) % steps.len()];
        self.world = World::new(step);
        self.world.step.call = Call::Update(ROUNDS[round], DT);
    }

    fn lend(&mut self, turn: CrowdTurn<S::Key, S, O>) {
        if !self.role.left_out {
            turn.run(&mut self.fsm, &mut self.world);
        }
    }
}

fn play<S: Probes, O: Watcher<S::Key>>(
    scenario: &Scenario,
    roles: &[Role],
    failures: &mut usize,
) -> TestCaseResult {
    let cast = || roles.iter().map(|role| Agent::<S, O>::new(scenario, role)).collect::<Vec<_>>();
    let (mut crowd, mut loners) = (cast(), cast());
    for (round, hook) in ROUNDS.into_iter().enumerate() {
        crowd.iter_mut().chain(&mut loners).for_each(|it| it.prepare(&scenario.steps, round));

        let expected: Vec<_> = (loners.iter_mut().enumerate())
            .filter(|(_, it)| !it.role.left_out)
            .filter_map(|(at, it)| Some((at, engine::call(&mut it.fsm, &mut it.world).err()?)))
            .collect();
        let result = match hook {
            Hook::Update => FsmManager::update_crowd(&mut crowd, DT, Agent::lend),
            Hook::FixedUpdate => FsmManager::fixed_update_crowd(&mut crowd, DT, Agent::lend),
            _ => FsmManager::late_update_crowd(&mut crowd, DT, Agent::lend),
        };

        prop_assert_eq!(result.is_ok(), expected.is_empty());
        let errors = result.as_ref().err().map_or(&[][..], |errors| errors.as_slice());
        let errors: Vec<_> = errors.iter().map(|(at, it)| (*at, error(it))).collect();
        prop_assert_eq!(&errors, &expected);
        *failures += errors.len();
        for (agent, loner) in crowd.iter_mut().zip(&mut loners) {
            prop_assert_eq!(&agent.world.log, &loner.world.log);
            prop_assert_eq!(agent.fsm.observer_mut().take(), loner.fsm.observer_mut().take());
            prop_assert_eq!(agent.fsm.snapshot(), loner.fsm.snapshot());
        }
    }
    Ok(())
}

fn crowds_agree<S: Probes<Key: Written>, O: Watcher<S::Key>>() {
    let roles = |size, started| {
        let start = proptest::option::weighted(started, any::<Index>());
        let role = (start, any::<Index>(), proptest::bool::weighted(0.03));
        vec(role.prop_map(|(start, script, left_out)| Role { start, script, left_out }), size)
    };
    let mut failures = 0;
    // A few agents, whole chunks with and without a remainder, more than one plain stretch, and a crowd too alike to group.
    let crowds = [(0..12, 0.9), (256..260, 0.9), (560..640, 0.9), (257..300, 0.05)];
    let inputs = crowds.map(|(size, started)| {
        let scenario = scenario(Just(chart_of::<S::Key>()));
        (scenario.prop_filter("too few steps", |it| it.steps.len() > 20), roles(size, started))
    });
    check(1, inputs, |crowds| {
        crowds.iter().try_for_each(|(scenario, roles)| play::<S, O>(scenario, roles, &mut failures))
    });
    assert!(failures >= 10, "only {failures} agents returned an error");
}

#[test]
fn more_states_than_loops() {
    crowds_agree::<enums::WideSet, ()>();
    crowds_agree::<enums::WideGlobal, Recorder>();
}

#[test]
fn declared_timers_and_rules() {
    crowds_agree::<enums::TimedGlobal, ()>();
}

#[test]
fn closed() {
    crowds_agree::<enums::ClosedSet, ()>();
}

#[test]
fn boxed_and_nested() {
    crowds_agree::<BoxedStates<enums::Flat>, ()>();
    crowds_agree::<enums::NestedGlobal, ()>();
}
