//! Agents that code pushes and pops: each visit has its own memory, through saves and reloads.

use allocation_counter::measure;
use fsm_brain::{Adoption, Brain, BrainKey};
use fsm_core::prelude::*;
use fsm_core::testing::FsmTest;

use crate::game::{Play, World, brain, file, registry};

const A: &str = r#"name = "a", update = { tally = "a" }, exit = { log = "-a" }"#;
const B: &str = r#"name = "b", update = { tally = "b" }, exit = { log = "-b" }"#;

impl Play {
    fn push(&mut self, state: &str) -> &mut Self {
        let state = self.agent.chart().find(state).unwrap();
        self.agent.push_state(&mut self.world, state).unwrap();
        self
    }

    fn pop(&mut self) -> &mut Self {
        self.agent.pop_state(&mut self.world).unwrap();
        self
    }
}

/// Two visits of `a` and one of `b` are paused, and `a` is active.
fn deep(brain: &Brain<World>) -> Play {
    let mut play = Play::start(brain);
    play.tick(1).push("a").tick(1).tick(1).push("b").tick(1).push("a").tick(1).tick(1).tick(1);
    play.logged("a1 a1 a2 b1 a1 a2 a3");
    play
}

#[track_caller]
fn unwinds(play: &mut Play) {
    play.tick(1).pop().tick(1).pop().tick(1).pop().tick(1).logged("a4 -a b2 -b a3 -a a2");
}

#[test]
fn each_visit_has_its_own_memory_and_a_clone_copies_them() {
    let mut play = deep(&brain(&[A, B]));
    let (mut copy, mut overwritten) = (play.clone(), Play::start(&brain(&[A, B])));
    overwritten.agent.clone_from(&play.agent);
    [&mut play, &mut copy, &mut overwritten].into_iter().for_each(unwinds);
}

#[test]
fn a_save_holds_the_memory_of_each_visit() {
    let brain = Brain::parse(registry().save_memory::<u32>(), "test.toml", &file(&[A, B])).unwrap();
    let mut play = deep(&brain);
    let save =
        postcard::from_bytes(&postcard::to_allocvec(&play.agent.snapshot()).unwrap()).unwrap();
    unwinds(&mut play);
    for mut play in [play, Play::start(&brain)] {
        play.agent.restore(&save).unwrap();
        unwinds(&mut play);
    }
}

#[test]
fn a_memory_that_is_not_saved_stays_with_its_visit_across_a_restore() {
    let mut play = Play::start(&brain(&[A, B]));
    let before = play.tick(1).agent.snapshot();
    play.push("b").tick(1).logged("a1 b1").agent.restore(&before).unwrap();
    play.tick(1).logged("a2");
}

#[test]
fn a_refused_restore_leaves_memories_that_are_not_saved_where_they_are() {
    let mut registry = registry();
    registry.action_with_memory("keep", |(): &(), _: &mut u8, _, _| {}).save_memory::<u8>();
    let text = file(&[&format!("{A}, enter = 'keep'"), B]);
    let mut play = Play::start(&Brain::parse(&registry, "test.toml", &text).unwrap());
    let mut save = serde_json::json!(play.agent.snapshot());
    save["data"][0]["bytes"] = serde_json::json!([0xff]);
    play.tick(1).push("b").tick(1).logged("a1 b1");
    play.agent.restore(&serde_json::from_value(save).unwrap()).unwrap_err();
    play.tick(1).pop().tick(1).logged("b2 -b a2");
}

#[test]
fn a_reload_keeps_paused_visits_and_exits_those_that_are_gone() {
    let mut play = deep(&brain(&[A, B]));
    unwinds(play.clone().adopt(&brain(&[B, A]), Adoption::Continued).logged(""));
    play.clone().adopt(&brain(&[B]), Adoption::Restarted).logged("-a -b -a -a");
    play.agent.suspend(&mut play.world).unwrap();
    play.adopt(&brain(&[A]), Adoption::Continued).logged("-b");
    play.tick(1).pop().tick(1).pop().tick(1).logged("a4 -a a3 -a a2");
}

#[test]
fn a_push_and_a_pop_allocate_nothing_after_the_first() {
    let mut registry = registry();
    registry.action_with_visit_memory("quiet", |(): &(), count: &mut u32, _, _| *count += 1);
    let text = file(&["name = 'a', update = 'quiet'"]);
    let mut play = Play::start(&Brain::parse(&registry, "test.toml", &text).unwrap());
    play.tick(1).push("a").tick(1).pop();
    assert_eq!(measure(|| _ = play.tick(1).push("a").tick(1).pop()).count_total, 0);
}

#[test]
fn an_agent_can_be_a_sub_machine_and_be_reloaded_there() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = World)]
    enum Host {
        Possessed,
        #[fsm(state = ())]
        Dazed,
    }
    type Ghost = SubMachine<Host, BrainKey<World>, fsm_brain::BrainStates<World>>;

    let (old, mut fsm) = (brain(&[A]), FsmManager::<Host>::new());
    let ghost =
        SubMachine::<Host, BrainKey<World>>::new(|world| world).manager(move || old.agent());
    fsm.add_state(Host::Possessed, ghost).unwrap();
    let mut test = FsmTest::new(fsm, World::default());
    test.start().tick().push_state(Host::Dazed).tick().pop_state().tick();
    test.assert_inner(Host::Possessed, ["a"]).step(|fsm, world| {
        let ghost = fsm.get_state_mut::<Ghost>(Host::Possessed).unwrap();
        brain(&[B]).adopt_inner(ghost, world).unwrap();
        Ok(())
    });
    test.tick().assert_inner(Host::Possessed, ["b"]);
    assert_eq!(test.context().log, ["a1", "a2", "-a", "b1"]);
    test.push_state(Host::Possessed).tick().assert_inner(Host::Possessed, ["b"]);
    assert_eq!(test.context().log[4..], ["b1"], "a visit to come has the new brain too");
}
