//! An agent is a small, ordinary manager.

use std::time::Duration;

use allocation_counter::measure;
use fsm_brain::{Agent, Brain, BrainKey, BrainTypes, Library, Registry};
use fsm_core::{FsmManager, Snapshot};

use crate::game::{Play, VERSION_1, World, brain, file, load};

#[test]
fn agents_on_many_threads_share_one_brain() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Agent<World>, Registry<World>, Library<World>)>();

    let brain = load(VERSION_1);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                Play::start(&brain).send(12).tick(1).logged("begin Some(12) walk 3.5 2 run1 aim1");
            });
        }
    });
}

#[test]
fn a_saved_snapshot_opens_on_a_new_agent() {
    let mut play = Play::start(&load(VERSION_1));
    let saved = serde_json::to_string(&play.send(12).tick(200).agent.snapshot()).unwrap();
    let snapshot: Snapshot<BrainKey<World>> = serde_json::from_str(&saved).unwrap();
    let mut play = Play { agent: load(VERSION_1).agent(), world: World::default() };
    play.agent.restore(&snapshot).unwrap();
    play.tick(49).is_in("alive legs run arms aim").tick(1).is_in("alive legs run arms fire");
}

#[test]
fn a_queued_state_does_not_wait() {
    let brain = brain(&["name = 'a'", "name = 'b'"]);
    let mut play = Play::start(&brain);
    play.agent.queue_state(&mut play.world, brain.state("b").unwrap()).unwrap();
    play.is_in("b");
}

#[test]
fn a_key_prints_its_name() {
    let long = "a name of more than éé bytes";
    let brain = brain(&["name = 'patrol'", &format!("name = '{long}'")]);
    let keys: Vec<_> = brain.chart().states().collect();
    assert_eq!(format!("{keys:?}"), "[patrol, a name of more than …]");
}

#[test]
fn an_agent_with_the_states_of_another_brain_refuses_every_call() {
    let mut play = Play::start(&load(VERSION_1));
    let before = play.logged("begin").agent.snapshot();
    let mut other = brain(&["name = 'a', update.log = 'foreign'"]).agent();
    std::mem::swap(play.agent.states_mut(), other.states_mut());

    let Play { agent, world } = &mut play;
    let errors = [
        agent.update(world, Duration::from_secs(1)).unwrap_err(),
        agent.send(world, 12).unwrap_err(),
        agent.stop(world).unwrap_err(),
        agent.restore(&before).unwrap_err(),
        agent.states().brain().clone().adopt(agent, world).unwrap_err(),
    ];
    let expected = "the agent runs `test` and has the states of another brain: give it back its own, \
                    and use `adopt` to change brains";
    assert_eq!(errors.map(|error| error.to_string()), [expected; 5]);

    // The same file loaded again is no other brain.
    *play.agent.states_mut() = load(VERSION_1).agent().states().clone();
    assert_eq!(play.logged("").agent.snapshot(), before);
    play.send(12).tick(250).is_in("alive legs run arms fire");
    assert_eq!(FsmManager::<BrainKey<World>>::new().chart().title(), "default");
}

struct Sum;

impl BrainTypes for Sum {
    type Context<'a> = &'a mut u64;
    type Message = ();
}

fn ring(states: usize) -> Brain<Sum> {
    let mut registry = Registry::<Sum>::new();
    registry
        .action_with_visit_memory("add", |(), runs: &mut u64, sum, _| {
            *runs += 1;
            **sum += *runs;
        })
        .decision_with("divides", |divisor: &u64, sum| sum.is_multiple_of(*divisor))
        .message("poke", |()| true);
    let states: Vec<_> = (0..states)
        .map(|state| {
            let to = format!("to = 's{}'", (state + 1) % states);
            format!(
                "name = 's{state}', update = 'add', transitions = [{{ after = '3s', {to} }}, \
                 {{ when.any = [{{ divides = 7 }}], {to} }}, {{ on = 'poke', {to} }}]"
            )
        })
        .collect();
    let text = file(&states.iter().map(String::as_str).collect::<Vec<_>>());
    Brain::parse(&registry, "ring.toml", &text).unwrap()
}

#[test]
fn ticks_and_messages_allocate_nothing() {
    let (mut agent, mut sum) = (ring(4).agent(), 0);
    agent.start(&mut &mut sum).unwrap();
    let allocations = measure(|| {
        for _ in 0..100 {
            for _ in 0..4 {
                agent.update(&mut &mut sum, Duration::from_secs(1)).unwrap();
            }
            agent.send(&mut &mut sum, ()).unwrap();
        }
    });
    assert_eq!(allocations.count_total, 0);
    assert!(sum >= 400);
}

#[test]
fn an_agent_is_no_larger_for_a_larger_brain() {
    let bytes = |brain: Brain<Sum>| measure(|| drop(brain.agent())).bytes_total;
    assert_eq!(bytes(ring(1000)), bytes(ring(2)));
}
