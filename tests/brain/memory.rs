//! What actions remember, and for how long.

use fsm_brain::{Adoption, Brain};

use crate::game::{Play, World, brain};

fn counters() -> Brain<World> {
    brain(&[
        r#"name = "a", update = [{ count = "life" }, { tally = "a" }]"#,
        r#"name = "b", update = [{ tally = "b" }], exit = { tally = "out" }"#,
    ])
}

#[test]
fn memory_lasts_for_the_agent_or_for_the_visit() {
    let mut play = Play::start(&counters());
    play.tick(1).tick(1).logged("life1 a1 life2 a2");
    play.go("b").tick(1).go("a").tick(1).logged("b1 out1 life3 a1");
    play.go("a").tick(1).logged("life4 a1");
    play.agent.stop(&mut play.world).unwrap();
    play.go("a").tick(1).logged("life5 a1");
}

#[test]
fn each_agent_and_each_use_has_its_own() {
    let twice = r#"update = [{ tally = "x" }, { tally = "x" }, { count = "y" }, { count = "y" }]"#;
    let brain = brain(&[
        &format!("name = 'both', parallel = true, {twice}"),
        &format!("name = 'left', parent = 'both', {twice}"),
        &format!("name = 'right', parent = 'both', {twice}"),
    ]);
    let (mut first, mut second) = (Play::start(&brain), Play::start(&brain));
    first.tick(1).logged(&["x1 x1 y1 y1"; 3].join(" "));
    first.tick(1).logged(&["x2 x2 y2 y2"; 3].join(" "));
    second.tick(1).logged(&["x1 x1 y1 y1"; 3].join(" "));
}

#[test]
fn a_clone_rolls_memory_back() {
    let mut play = Play::start(&counters());
    let mut saved = play.tick(1).logged("life1 a1").clone();
    play.tick(1).tick(1).logged("life2 a2 life3 a3");
    saved.tick(1).logged("life2 a2");
}

#[test]
fn a_restore_leaves_memory_alone_and_never_hands_over_that_of_another_state() {
    let mut play = Play::start(&counters());
    let in_a = play.tick(1).logged("life1 a1").agent.snapshot();
    play.go("b").tick(1).tick(1).logged("b1 b2");
    play.agent.restore(&in_a).unwrap();
    play.tick(1).logged("life2 a1");
}

#[test]
fn a_reload_keeps_the_memory_of_a_use_that_is_unchanged() {
    let before = r#"name = "a", update = [{ count = "same" }, { count = "old" }, { tally = "t" }]"#;
    let after = r#"name = "a", update = [{ tally = 't' }, { count = "new" }, { count = "same" }]"#;
    let mut play = Play::start(&brain(&[before]));
    play.tick(1)
        .adopt(&brain(&["name = 'z', update = { count = 'same' }", after]), Adoption::Continued);
    play.tick(1).logged("t2 new1 same2").go("z").tick(1).logged("same1");
}
