//! Moving a running agent onto an edited brain.

use std::time::Duration;

use fsm_brain::Adoption::{Continued, Restarted, Unchanged};
use fsm_brain::Brain;
use fsm_core::FsmError;
use fsm_core::testing::FsmTest;
use fsm_core::testing::Logged::{Enter, Exit, Update};

use crate::game::{Play, World, file, registry};

/// States that log `+name` and `-name`, each written as its name and then any further keys.
fn brain(states: &[&str]) -> Brain<World> {
    let spell = |state: &&str| {
        let (name, keys) = state.split_once(' ').unwrap_or((state, ""));
        format!("name = '{name}', enter.log = '+{name}', exit.log = '-{name}', {keys}")
    };
    let states: Vec<_> = states.iter().map(spell).collect();
    let states: Vec<_> = states.iter().map(|state| state.trim_end_matches(", ")).collect();
    crate::game::brain(&states)
}

fn timed(after: &str) -> Brain<World> {
    brain(&[&format!("a transitions = {{ after = '{after}', to = 'b' }}"), "b"])
}

fn millis_in(play: &Play, state: &str) -> u128 {
    play.agent.view().time_in(play.agent.chart().find(state).unwrap()).unwrap().as_millis()
}

#[test]
fn an_agent_keeps_its_state_its_time_and_its_previous_state() {
    let after = brain(&["new", "b update.log = 'edited'", "a"]);
    let mut play = Play::start(&brain(&["a", "b"]));
    play.go("b").tick(700).adopt(&after, Continued).logged("").is_in("b");
    assert_eq!((millis_in(&play, "b"), play.agent.previous_state()), (700, after.state("a")));
    play.tick(1).logged("edited").adopt(&after, Unchanged);
}

#[test]
fn an_agent_whose_states_are_gone_exits_under_the_old_brain_and_starts_again() {
    let mut play = Play::start(&brain(&["outer", "gone parent = 'outer'"]));
    play.tick(700).adopt(&brain(&["first", "other"]), Restarted);
    play.logged("-gone -outer +first").is_in("first");
    assert_eq!(play.agent.time_in_state(), Duration::ZERO);
}

#[test]
fn a_parent_that_loses_its_active_child_stays_and_enters_its_initial_one() {
    let boss = |last: &str| {
        brain(&["calm", "rage", "roar parent = 'rage'", &format!("{last} parent = 'rage'")])
    };
    let (mut play, patched) = (Play::start(&boss("leap")), boss("jump"));
    let saved = play.go("leap").tick(700).agent.snapshot();
    play.adopt(&patched, Continued).logged("-leap +roar").is_in("rage roar");
    assert_eq!(millis_in(&play, "rage"), 700);

    let mut loaded = Play { agent: patched.agent(), ..play };
    let changes = loaded.agent.restore_fitted(&saved).unwrap();
    let changes: Vec<_> = changes.iter().map(ToString::to_string).collect();
    assert_eq!(changes, ["`leap` is no longer active", "`roar` is entered"]);
    loaded.tick(0).logged("+roar").is_in("rage roar");
}

#[test]
fn a_stopped_agent_stays_stopped() {
    let mut play = Play { agent: brain(&["a"]).agent(), world: World::default() };
    play.adopt(&brain(&["b"]), Continued).logged("").is_in("").go("b").logged("+b");
}

#[test]
fn a_previous_state_a_target_and_history_may_all_be_gone() {
    let mut play = Play::start(&brain(&[
        "outer history = 'shallow'",
        "first parent = 'outer'",
        "gone parent = 'outer'",
        "here transitions = { after = '1s', to = 'gone' }",
    ]));
    let after = brain(&["outer history = 'shallow'", "first parent = 'outer'", "here"]);
    play.go("gone").go("here").tick(700).adopt(&after, Continued).tick(1000).is_in("here");
    assert_eq!((millis_in(&play, "here"), play.agent.previous_state()), (1700, None));
    play.go("outer").is_in("outer first");
}

#[test]
fn history_is_kept() {
    let states = ["p history = 'deep'", "a parent = 'p'", "b parent = 'p'", "away"];
    let mut play = Play::start(&brain(&states));
    play.go("b").go("away").adopt(&brain(&[&["new"], &states[..]].concat()), Continued);
    play.go("p").is_in("p b");
}

#[test]
fn a_state_may_gain_change_and_lose_its_parent() {
    let mut play = Play::start(&brain(&["a"]));
    let timer = "p transitions = { after = '1s', to = 'p' }";
    play.tick(1500).adopt(&brain(&[timer, "a parent = 'p'"]), Continued).logged("+p");
    play.tick(999).logged("");
    assert_eq!((millis_in(&play, "p"), millis_in(&play, "a")), (999, 2499));
    assert_eq!(play.agent.view().timers().next().unwrap().left, Duration::from_millis(1));
    play.adopt(&brain(&["p", "q", "a parent = 'q'"]), Continued).logged("-p +q").is_in("q a");
    play.adopt(&brain(&["q", "a"]), Continued).logged("-q").tick(1).is_in("a");
    assert_eq!(millis_in(&play, "a"), 2500);
}

#[test]
fn a_state_that_gains_children_enters_the_first() {
    let mut play = Play::start(&brain(&["a"]));
    play.tick(700).adopt(&brain(&["a", "child parent = 'a'"]), Continued).logged("+child");
    assert_eq!((millis_in(&play, "a"), millis_in(&play, "child")), (700, 0));
}

#[test]
fn each_layer_fares_by_itself() {
    let frame = ["all parallel = true", "legs parent = 'all'", "arms parent = 'all'"];
    let with = |states: &[&str]| brain(&[&frame, states].concat());
    let mut play = Play::start(&with(&["run parent = 'legs'", "aim parent = 'arms'"]));
    play.tick(700);
    let renamed = with(&["run parent = 'legs'", "fire parent = 'arms'", "voice parent = 'all'"]);
    play.adopt(&renamed, Continued).logged("-aim +fire +voice");
    assert_eq!((millis_in(&play, "run"), millis_in(&play, "arms")), (700, 700));
    play.adopt(&brain(&["fire", "run"]), Continued).is_in("run");
    play.logged("-voice -fire -arms -legs -all");
}

#[test]
fn an_edited_after_counts_from_the_entry() {
    let at_700 = || Play::start(&timed("1s")).tick(700).clone();
    at_700().adopt(&timed("1s"), Continued).tick(299).is_in("a").tick(1).is_in("b");
    at_700().adopt(&timed("2s"), Continued).tick(1299).is_in("a").tick(1).is_in("b");
    at_700().adopt(&timed("0.5s"), Continued).is_in("a").tick(0).is_in("b");
    at_700().adopt(&brain(&["a", "b"]), Continued).tick(9000).is_in("a");
    let mut untimed = Play::start(&brain(&["a"]));
    untimed.tick(700).adopt(&timed("1s"), Continued).tick(299).is_in("a").tick(1).is_in("b");
}

#[test]
fn a_timer_that_has_fired_does_not_fire_again() {
    let with = |after: &str| {
        let parent = format!("p transitions = {{ after = '{after}', to = 'b' }}");
        brain(&[&parent, "a parent = 'p'", "b parent = 'p'"])
    };
    let mut play = Play::start(&with("1s"));
    play.tick(1000).is_in("p b").go("a");
    play.adopt(&with("1s"), Continued).adopt(&with("0.5s"), Continued).tick(1).is_in("p a");
    play.adopt(&with("2s"), Continued).tick(5000).is_in("p a");
}

#[test]
fn a_timer_that_an_action_set_runs_on() {
    let mut registry = registry();
    registry.action("fuse", |_, fsm| {
        fsm.set_current_state_after(fsm.chart().find("b").unwrap(), Duration::from_secs(1));
    });
    let load = |states| Brain::parse(&registry, "test.toml", &file(states)).unwrap();
    let mut play = Play::start(&load(&["name = 'a', enter = 'fuse'", "name = 'b'"]));
    play.tick(700).adopt(&load(&["name = 'b'", "name = 'a'"]), Continued);
    play.tick(299).is_in("a").tick(1).is_in("b");
}

#[test]
fn what_a_new_state_asks_for_on_entry_happens() {
    let mut play = Play::start(&brain(&["a"]));
    let states =
        ["name = 'p', enter = 'finish', done = 'b'", "name = 'a', parent = 'p'", "name = 'b'"];
    play.adopt(&crate::game::brain(&states), Continued).is_in("b");
}

#[test]
fn observers_stay_attached() {
    let (first, second, third) = (brain(&["a"]), brain(&["p", "a parent = 'p'"]), brain(&["b"]));
    let [p, a] = ["p", "a"].map(|name| second.state(name).unwrap());
    FsmTest::new(first.agent(), World::default())
        .start()
        .step(|agent, world| second.adopt(agent, world))
        .tick()
        .step(|agent, world| third.adopt(agent, world))
        .assert_log([
            Enter(a),
            Enter(p),
            Update(p),
            Update(a),
            Exit(a),
            Exit(p),
            Enter(third.state("b").unwrap()),
        ]);
}

#[test]
fn a_key_is_valid_while_its_name_exists_in_its_own_brain() {
    let before = brain(&["a", "b", "c"]);
    let [a, b] = ["a", "b"].map(|name| before.state(name).unwrap());
    let other = Brain::parse(&registry(), "other.toml", &file(&["name = 'c'"])).unwrap();
    let mut play = Play::start(&brain(&["c", "d", "a"]));
    for foreign in [b, other.state("c").unwrap()] {
        let refused = play.agent.set_current_state(&mut play.world, foreign);
        assert!(matches!(refused, Err(FsmError::ForeignKey { .. })) && !play.agent.is_in(foreign));
    }
    play.agent.set_current_state(&mut play.world, a).unwrap();
    assert_eq!(play.is_in("a").agent.current_state(), Some(a));
}

#[test]
fn a_parent_that_the_reload_exits_remembers_its_child() {
    let states = ["p history = 'shallow', parent = 'left'", "a parent = 'p'", "b parent = 'p'"];
    let with = |frame: &[&str]| brain(&[frame, &states].concat());
    let mut play =
        Play::start(&with(&["all parallel = true", "right parent = 'all'", "left parent = 'all'"]));
    play.go("b").adopt(&with(&["all", "right parent = 'all'", "left parent = 'all'"]), Continued);
    play.logged("-b -p -left").go("p").is_in("all left p b");
}

#[test]
fn what_a_lost_parent_sends_on_exit_arrives() {
    let mut registry = registry();
    registry.action("shout", |_, fsm| fsm.send(1));
    let load = |states| Brain::parse(&registry, "test.toml", &file(states)).unwrap();
    let mut play = Play::start(&load(&["name = 'p', exit = 'shout'", "name = 'a', parent = 'p'"]));
    let after = load(&["name = 'a', transitions = { on = 'odd', to = 'b' }", "name = 'b'"]);
    play.adopt(&after, Continued).is_in("b");
}
