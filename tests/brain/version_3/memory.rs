//! `[memory]`, `set` and `add`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use fsm_brain::{Adoption, Brain, MemoryRef};

use super::{brain, file, start};
use crate::game::Play;
use crate::roster::{self, load, registry};

fn on_odd(actions: &str) -> String {
    format!("name = 'a', transitions = {{ on = 'odd', do = [{actions}] }}")
}

#[test]
fn set_and_add_calculate_all_their_values_first_and_stay_in_range() {
    let top = "memory = { m = { start = 1, min = -2, max = 5 }, n = 2 }";
    for (actions, expected) in [
        ("{ set = { m = 'n', n = 'm' } }", "m=2 n=1"),
        ("{ add = { m = 'n', n = 'm * 10' } }", "m=3 n=12"),
        ("{ add.m = 1 }, { set.n = 'm + x' }", "m=2 n=9"),
        ("{ add.m = 99 }, { add.m = -1 }, { set.n = '1500ms' }", "m=4 n=1.5"),
        ("{ set.m = -99 }, { set.n = '0 * -1' }", "m=-2 n=0"),
        ("{ set = { m = '1 / y', n = 3 } }", "m=1 n=3"),
        (
            "{ add = { m = 'y / y', n = 3e38 } }, { add.n = 3e38 }, { set.n = 'n / 3e38' }",
            "m=1 n=1",
        ),
        ("{ set = { m = 'visits', n = 'time' } }", "m=1 n=0.25"),
    ] {
        start(top, &[&on_odd(actions)]).x(7.0).tick(250).send(1).remembers(expected);
    }
}

#[test]
fn dt_is_the_step_of_the_update_that_runs() {
    let lists =
        ["update", "fixed_update", "late_update"].map(|it| format!("{it}.add.{it}s = 'dt'"));
    let top = "memory = { updates = 0, fixed_updates = 0, late_updates = 0 }";
    let mut play = start(top, &[&format!("name = 'a', {}", lists.join(", "))]);
    play.tick(500);
    play.agent.fixed_update(&mut play.world, Duration::from_secs(2)).unwrap();
    play.agent.late_update(&mut play.world, Duration::from_secs(3)).unwrap();
    play.remembers("fixed_updates=2 late_updates=3 updates=0.5");
}

#[test]
fn each_agent_has_its_own_which_a_clone_copies_and_a_stop_resets() {
    let brain = brain("memory.n = 1", &[&on_odd("{ add.n = 1 }")]);
    let (mut play, mut other) = (Play::start(&brain), Play::start(&brain));
    let mut copy = play.send(1).clone();
    play.send(1).remembers("n=3");
    copy.remembers("n=2");
    other.remembers("n=1").agent.clone_from(&play.agent);
    other.remembers("n=3");
    other.agent.stop(&mut other.world).unwrap();
    other.remembers("n=1");
    play.agent.disable_global_state(&mut play.world).unwrap();
    play.remembers("n=3");
}

#[test]
fn the_games_own_set_add_and_dt_are_meant() {
    let mut registry = registry();
    registry
        .action_with("set", |it: &u8, world, _| world.log.push(format!("set{it}")))
        .value("dt", |_| 9.0);
    let text = file("memory.n = 0", &[&on_odd("{ set = 3 }, { add.n = 'dt' }")]);
    Play::start(&Brain::parse(&registry, "test.toml", &text).unwrap())
        .send(1)
        .logged("set3")
        .remembers("n=9");
}

#[test]
fn a_derived_file_adds_memories_and_changes_only_the_limits_that_it_writes() {
    let base = file("memory.m = { start = 1, min = 0, max = 9 }", &[&on_odd("{ add.m = 'x' }")]);
    let kin = file("extends = 'base'\nvars.top = 4\nmemory = { m.max = '$top', n.min = 2 }", &[]);
    let old = roster::file(
        "extends = 'kin'",
        &["name = 'a', transitions = ['...', { when = 'm == 0', do.log = 'empty' }]"],
    );
    let mut play = Play::start(&load(&[("old", &old), ("kin", &kin), ("base", &base)]));
    play.remembers("m=1 n=2").x(20.0).send(1).remembers("m=4 n=2");
    play.x(-20.0).send(1).remembers("m=0 n=2").tick(1).logged("empty");
}

/// The host `a` includes a part that counts in `own` and `shared`.
fn with_part() -> Brain<crate::game::World> {
    let count = "name = 'in', transitions = { on = 'odd', do.add = { own = 1, shared = 1 } }";
    let part = file("memory = { own = 5, shared = { start = 100, max = 100 } }", &[count]);
    let host = "name = 'a', include = 'part', transitions = [{ on.over = 20, pop = true }, { on.over = 10, push = 'a' }]";
    load(&[("test", &file("memory.shared = 0", &[host, "name = 'b'"])), ("part", &part)])
}

#[test]
fn a_parts_memories_start_afresh_with_its_host_unless_they_are_shared() {
    let mut play = Play::start(&with_part());
    play.send(1)
        .send(1)
        .remembers("shared=2 a/own=7")
        .go("b")
        .go("a")
        .remembers("shared=2 a/own=5");
}

#[test]
fn a_host_that_is_pushed_over_itself_gets_its_memories_back_even_through_a_save() {
    let mut play = Play::start(&with_part());
    play.send(1).send(12).remembers("shared=1 a/own=5").send(1).send(1).send(12).send(1);
    let mut play = play.saved_and_loaded(&with_part());
    play.remembers("shared=4 a/own=6").send(22).remembers("shared=4 a/own=7");
    play.send(22).remembers("shared=4 a/own=6");
}

#[test]
fn a_memory_that_a_var_names_is_that_of_the_file_which_sets_the_var() {
    let part = file("vars.then = []\nmemory.n = 0", &[&on_odd("{ add.n = 1 }, '$then'")]);
    let host = "name = 'host', include = { file = 'part', vars.then.add.total = 10 }";
    let brain = load(&[("test", &file("memory.total = 0", &[host])), ("part", &part)]);
    Play::start(&brain).send(1).remembers("total=10 host/n=1");
}

#[test]
fn saves_and_reloads_keep_them_by_name_within_their_new_ranges() {
    let adding = on_odd("{ add = { kept = 7, cut = 7 } }");
    let mut play = start("memory = { kept = 0, cut = 0, gone = 3 }", &[&adding]);
    let top = "memory = { cut.max = 5, kept = 50 }";
    play.send(1).saved_and_loaded(&brain(top, &[&adding])).remembers("cut=5 kept=7");
    let added = brain(&top.replace("50", "50, new = 1"), &[&adding]);
    play.adopt(&added, Adoption::Continued).remembers("cut=5 kept=7 new=1");
    play.adopt(&brain(top, &["name = 'other'"]), Adoption::Restarted).remembers("cut=5 kept=7");
}

#[test]
fn snapshots_differ_by_them_and_a_restore_rolls_them_back() {
    let mut play = start("memory.n = 0", &[&on_odd("{ add.n = 1 }")]);
    let before = play.agent.snapshot();
    assert_ne!(play.send(1).agent.snapshot(), before);
    assert_eq!(play.agent.restore_fitted(&before), Ok(Vec::new()));
    assert_eq!(play.remembers("n=0").agent.snapshot(), before);
}

#[test]
fn the_game_reads_and_writes_them_by_name() {
    let mut agent = brain("memory.ammo = { max = 6 }", &[&on_odd("{ add.ammo = -1 }")]).agent();
    let states = agent.states_mut();
    assert_eq!((states.set_memory("ammo", 9.0), states.memory("ammo")), (Ok(()), Some(6.0)));
    let refusals =
        [("amo", 1.0), ("ammo", f32::NAN)].map(|(name, value)| states.set_memory(name, value));
    assert_eq!(
        refusals.map(|it| it.unwrap_err().to_string()),
        [
            "in the brain `test`, there is no memory `amo`: did you mean `ammo`?",
            "the memory `ammo` cannot hold NaN"
        ]
    );
    assert_eq!((states.memory("ammo"), states.memory("amo")), (Some(6.0), None));
}

#[test]
fn an_action_reaches_one_through_a_parameter_and_a_panic_loses_none() {
    let mut registry = registry();
    registry.action_with_memory("double", |it: &MemoryRef, calls: &mut u32, world, fsm| {
        it.add(fsm, it.get(fsm));
        *calls += 1;
        world.log.push(format!("{calls}:{}", it.get(fsm)));
        assert!(*calls < 3);
    });
    let parse = |actions| {
        let text = file("memory.n = { start = 2, max = 15 }", &[&on_odd(actions)]);
        Brain::parse(&registry, "test.toml", &text)
    };
    let mut play = Play::start(&parse("{ double = 'n' }, { add.n = 1 }").unwrap());
    play.send(1).send(1).logged("1:4 2:10").remembers("n=11");
    assert!(catch_unwind(AssertUnwindSafe(|| _ = play.send(1))).is_err());
    play.remembers("n=15");
    let error = parse("{ double = 'm' }").unwrap_err();
    assert_eq!(error.problems()[0].message(), "there is no memory `m`: did you mean `n`?");
}

#[test]
fn explain_applies_each_list_to_a_copy() {
    let top = "memory.n = 0\nanywhere.update.add.n = 1\nanywhere.transitions = { when = 'n == 1', to = 'b' }";
    let b = "name = 'b', enter = [{ add.n = 10 }, { log = '+b' }], transitions = [
        { when = 'n > 0', do.add.n = 100 }, { when = 'n == 1111', to = 'a' }]";
    let mut play = start(top, &["name = 'a', exit.add.n = 1000", b]);
    let explanation = play.agent.explain(&play.world);
    assert_eq!(explanation.memories(), [("n".into(), 0.0)]);
    let read = explanation.rules().iter().map(|it| it.clauses[0].values[0].1);
    assert_eq!(
        (read.collect::<Vec<_>>(), explanation.firing().count()),
        (vec![1.0, 1011.0, 1111.0], 2)
    );
    play.remembers("n=0").logged("").tick(0).logged("+b").is_in("a").remembers("n=1111");
}
