//! Snapshots of agents, with the memories that the game has made savable.

use allocation_counter::measure;
use fsm_brain::{Adoption, Agent, Brain, BrainKey, Registry};
use fsm_core::{FsmError, Snapshot};

use crate::game::{Play, World, brain, file, registry};

const A: &str = r#"name = "a", update = [{ count = "life" }, { tally = "a" }, { tally = "a" }]"#;
const B: &str = r#"name = "b", update = [{ tally = "b" }]"#;

fn saving(states: &[&str]) -> Brain<World> {
    Brain::parse(registry().save_memory::<u32>(), "test.toml", &file(states)).unwrap()
}

fn through_a_file(play: &Play) -> Snapshot<BrainKey<World>> {
    postcard::from_bytes(&postcard::to_allocvec(&play.agent.snapshot()).unwrap()).unwrap()
}

#[test]
fn a_restore_gives_memories_back_and_blanks_those_that_it_lacks() {
    let mut play = Play::start(&saving(&[A, B]));
    let blank = play.agent.snapshot();
    let in_a = play.tick(1).tick(1).logged("life1 a1 a1 life2 a2 a2").agent.snapshot();
    play.tick(1).go("b").tick(1).logged("life3 a3 a3 b1");
    play.agent.restore(&in_a).unwrap();
    play.tick(1).logged("life3 a3 a3").agent.restore(&blank).unwrap();
    play.tick(1).logged("life1 a1 a1");
}

#[test]
fn a_memory_outlives_a_patch_that_leaves_its_use_alone() {
    let save = through_a_file(Play::start(&saving(&[A, B])).tick(1).tick(1));
    let patched =
        r#"name = "a", update = [{ tally = "a" }, { count = "new" }, { count = "life" }]"#;
    let mut play = Play::start(&saving(&[B, patched]));
    play.agent.restore(&save).unwrap();
    play.tick(1).logged("a3 new1 life3").go("b").tick(1).logged("b1");
}

#[test]
fn a_memory_that_cannot_be_read_refuses_the_restore_and_none_is_lost() {
    let mut texts = Registry::<World>::new();
    texts
        .save_memory::<String>()
        .action_with_memory("count", |_: &String, _: &mut String, _, _| {});
    texts
        .save_memory::<u32>()
        .action_with_visit_memory("tally", |_: &String, it: &mut u32, _, _| *it = 9);
    let save = through_a_file(
        Play::start(&Brain::parse(&texts, "test.toml", &file(&[A, B])).unwrap()).tick(1),
    );

    let mut play = Play::start(&saving(&[A, B]));
    play.tick(1).go("b").tick(1).logged("life1 a1 a1 b1");
    assert!(matches!(play.agent.restore(&save), Err(FsmError::UnreadableData { .. })));
    play.tick(1).go("a").tick(1).logged("b2 life2 a1 a1");
}

#[test]
fn a_snapshot_from_before_a_reload_is_fitted_by_name() {
    let mut play = Play::start(&saving(&[A, B]));
    let before = play.tick(1).agent.snapshot();
    play.go("b").adopt(&saving(&[B, A]), Adoption::Continued).agent.restore(&before).unwrap();
    play.is_in("a").tick(1).logged("life2 a2 a2");
}

#[test]
fn rolling_back_allocates_nothing() {
    let mut registry = Registry::<World>::new();
    registry
        .save_memory::<u8>()
        .action_with_visit_memory("count", |(), it: &mut u8, _, _| *it += 1);
    let state = |name, to| {
        format!("name = '{name}', update = 'count', transitions = {{ after = '3ms', to = '{to}' }}")
    };
    let text = file(&[&state("a", "b"), &state("b", "a")]);
    let mut play = Play::start(&Brain::parse(&registry, "test.toml", &text).unwrap());
    let (mut snapshot, mut clone): (_, Agent<World>) = (play.agent.snapshot(), play.agent.clone());
    let mut frames = || {
        for _ in 0..10 {
            play.tick(1).agent.snapshot_into(&mut snapshot);
            clone.clone_from(&play.agent);
            play.tick(3).agent.restore(&snapshot).unwrap();
            play.tick(3).agent.clone_from(&clone);
        }
    };
    frames();
    assert_eq!(measure(frames).count_total, 0);
    assert_eq!(play.agent.view().to_string(), "a for 2ms, timer to b in 1ms");
    assert_eq!(play.agent.snapshot(), snapshot);
}

#[test]
fn an_agent_can_be_overwritten_by_one_of_another_brain() {
    let mut play = Play::start(&brain(&["name = 'a'"]));
    let other = Play::start(&brain(&[
        "name = 'top', history = 'shallow'",
        "name = 'x', parent = 'top'",
        "name = 'y', parent = 'top', transitions = { after = '5ms', to = 'out' }",
        "name = 'out', transitions = { when = 'always', to = 'top' }",
    ]))
    .go("y")
    .tick(2)
    .clone();
    play.agent.clone_from(&other.agent);
    play.is_in("top y").tick(3).is_in("out").tick(1).is_in("top y");
}
