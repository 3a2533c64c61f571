//! What version 2 adds to a transition: `when` beside a cause, `do`, chance, cooldowns and the stack.

mod mistakes;
mod saves;
mod tools;

use std::time::Duration;

use allocation_counter::measure;
use fsm_core::FsmError;

use crate::game::Play;
use crate::roster::{brain, file, load, messages, start, start_with_dice};

const B: &str = "name = 'b', enter.log = '+b'";
const C: &str = "name = 'c', enter.log = '+c'";

fn a(transitions: &str) -> String {
    format!("name = 'a', exit.log = '-a', transitions = [{transitions}]")
}

#[test]
fn the_fixture_of_version_2_runs() {
    let brain = load(&[
        ("version_2", include_str!("version_2.toml")),
        ("version_2_base", include_str!("version_2_base.toml")),
        ("version_2_part", include_str!("version_2_part.toml")),
    ]);
    assert_eq!(brain.warnings(), []);
    let mut play = start_with_dice(&brain, &[0.5]);
    play.send(1).x(1.5).tick(10).is_in("wait").logged("wait $5 Some(1)");
    play.x(2.0).tick(10).send(102).is_in("stunned").tick(200).is_in("fight fight/shoot");
    play.x(0.0).tick(300).is_in("rest").logged("bang bang");
    play.tick(199).is_in("rest").tick(1).is_in("wait");
}

#[test]
fn an_on_with_a_when_needs_both_before_any_do() {
    let mut play = start(&[
        &a("{ on = 'odd', when = 'seen', do = 'echo', to = 'b' }, { on = { over = 5 }, to = 'c' }"),
        B,
        C,
    ]);
    play.send(1).flags(&["seen"]).send(2).logged("");
    play.clone().flags(&[]).send(7).logged("-a +c");
    play.send(7).logged("Some(7) -a +b");
}

#[test]
fn an_on_that_stays_has_handled_the_message() {
    for (actions, log) in [("'echo'", "Some(3)"), ("[]", "")] {
        let mut play = start(&[
            "name = 'top', transitions = { on = 'odd', to = 'b' }",
            &format!("parent = 'top', {}", a(&format!("{{ on = 'odd', do = {actions} }}"))),
            B,
        ]);
        assert_eq!(play.agent.send(&mut play.world, 3), Ok(fsm_core::Handled::Yes));
        play.logged(log).is_in("top a");
    }
}

#[test]
fn an_on_from_anywhere_runs_its_actions_even_if_its_target_is_active() {
    let text = file(
        "anywhere.transitions = { on = 'odd', do = ['echo', { go = 'c' }], to = 'b' }",
        &[B, C],
    );
    Play::start(&load(&[("test", &text)])).send(1).logged("+b Some(1)").is_in("b");
}

#[test]
fn a_when_that_stays_acts_on_each_tick_and_the_search_goes_on() {
    let mut play = start(&[
        &a(
            "{ when = 'always', do.count = 'n' }, { when = 'always', do.count = 'm' }, { when = 'seen', to = 'b' }",
        ),
        B,
    ]);
    play.tick(1).flags(&["seen"]).tick(1).logged("n1 m1 n2 m2 -a +b");
}

#[test]
fn actions_that_request_a_transition_end_the_search_and_a_target_overrides_them() {
    start(&[&a("{ when = 'always', do.go = 'c' }, { when = 'always', to = 'b' }"), B, C])
        .tick(1)
        .logged("-a +c");
    for cause in ["when = 'always'", "after = '1ms'", "on = 'odd'"] {
        start(&[&a(&format!("{{ {cause}, do.go = 'c', to = 'b' }}")), B, C])
            .tick(1)
            .send(1)
            .logged("-a +b");
    }
}

#[test]
fn a_do_does_not_run_for_else_or_an_active_target() {
    start(&[&a("{ when = 'seen', do.log = 'do', to = 'b', else = 'c' }"), B, C])
        .tick(1)
        .logged("-a +c");
    start(&[&a("{ after = '1ms', when = 'seen', do.log = 'do', else = 'c' }"), C])
        .tick(1)
        .logged("-a +c");
    start(&[&a("{ when = 'always', do.log = 'do', to = 'a' }, { when = 'always', to = 'b' }"), B])
        .tick(1)
        .logged("");
}

#[test]
fn each_after_that_stays_acts_once() {
    let mut play = start(&[&a(
        "{ after = '2s', do.log = 'two' }, { after = '1s', do = [{ log = 'one' }, { send = 1 }] }, { on = 'odd', do = 'echo' }",
    )]);
    play.tick(5000).tick(5000).logged("one Some(1) two");
}

#[test]
fn an_after_waits_for_its_when_and_then_carries_no_time() {
    let waiting =
        start(&[&a("{ after = '1s', when = 'seen', to = 'b' }, { after = '5s', to = 'b' }"), B]);
    waiting.clone().flags(&["seen"]).tick(999).is_in("a").tick(31).is_in("b").has_been_in_it(30);
    waiting.clone().tick(1030).is_in("a").flags(&["seen"]).tick(40).is_in("b").has_been_in_it(0);
    waiting.clone().tick(1030).tick(4000).is_in("b").has_been_in_it(30);
}

#[test]
fn a_waiting_after_is_asked_only_on_the_clock() {
    let text = file("clock = 'fixed'", &[&a("{ after = '1s', when = 'seen', to = 'b' }"), B]);
    let (mut play, second) = (Play::start(&load(&[("test", &text)])), Duration::from_secs(1));
    play.agent.fixed_update(&mut play.world, second).unwrap();
    play.flags(&["seen"]).tick(1).is_in("a");
    play.agent.fixed_update(&mut play.world, second).unwrap();
    play.is_in("b");
}

#[test]
fn a_finish_in_an_after_carries_its_time() {
    start(&[&format!("done = 'b', {}", a("{ after = '1s', do = 'finish' }")), B])
        .tick(1030)
        .is_in("b")
        .has_been_in_it(30);
}

#[test]
fn a_choice_is_drawn_by_weight_among_those_that_are_ready() {
    let choices = "choose = [{ to = 'b', weight = 3 }, { to = 'a', weight = 0 }, { to = 'd', weight = 4, when = 'seen' }, { to = 'c' }]";
    for cause in ["on = 'odd'", "after = '1s'"] {
        let brain = brain(&[&a(&format!("{{ {cause}, {choices} }}")), B, C, "name = 'd'"]);
        let drawn = |die, flags, state| {
            start_with_dice(&brain, &[die])
                .flags(flags)
                .send(1)
                .tick(1000)
                .is_in(state)
                .has_drawn(1);
        };
        for (die, state) in [
            (0.0, "b"),
            (0.74, "b"),
            (0.75, "c"),
            (1.0, "c"),
            (7.0, "c"),
            (-1.0, "b"),
            (f32::NAN, "b"),
        ] {
            drawn(die, &[], state);
        }
        for (die, state) in [(0.37, "b"), (0.375, "d"), (0.87, "d"), (0.875, "c")] {
            drawn(die, &["seen"], state);
        }
    }
}

#[test]
fn with_no_choice_left_the_search_goes_on_and_an_after_waits() {
    let none = "choose = { to = 'b', when = 'seen' }";
    start(&[&a(&format!("{{ when = 'always', {none} }}, {{ when = 'always', to = 'c' }}")), B, C])
        .tick(1)
        .is_in("c")
        .has_drawn(0);
    start(&[
        &a(&format!("{{ on = 'odd', {none}, do = 'echo' }}, {{ on = 'odd', to = 'c' }}")),
        B,
        C,
    ])
    .send(1)
    .logged("-a +c");
    start(&[&a(&format!("{{ after = '1s', {none} }}")), B])
        .tick(2000)
        .is_in("a")
        .flags(&["seen"])
        .tick(1)
        .is_in("b");
}

#[test]
fn nothing_is_drawn_while_a_choice_of_a_when_or_of_anywhere_is_active() {
    for cause in ["when = 'always'", "on = 'odd'"] {
        let top = format!(
            "anywhere.transitions = {{ {cause}, choose = [{{ to = 'b' }}, {{ to = 'c' }}] }}"
        );
        let brain = load(&[("test", &file(&top, &[&a(""), B, C]))]);
        start_with_dice(&brain, &[0.9])
            .tick(1)
            .send(1)
            .tick(1)
            .send(1)
            .logged("-a +c")
            .has_drawn(1);
    }
}

#[test]
fn a_time_is_drawn_on_each_entry() {
    let mut play =
        start_with_dice(&brain(&[&a("{ after = ['2s', '4s'], to = 'a' }")]), &[0.25, 1.0]);
    play.tick(2499)
        .logged("")
        .tick(1)
        .logged("-a")
        .tick(3999)
        .logged("")
        .tick(1)
        .logged("-a")
        .has_drawn(3);
}

#[test]
fn a_cooldown_holds_back_every_kind_of_rule() {
    let b = "name = 'b', cooldown = '3s', transitions = { after = '1s', to = 'a' }";
    let cooling = |rule| {
        let mut play = start(&[&a(rule), b, C]);
        play.go("b").tick(1000).is_in("a");
        play
    };
    cooling("{ when = 'seen', to = 'b' }")
        .flags(&["seen"])
        .tick(2999)
        .is_in("a")
        .tick(1)
        .is_in("b");
    cooling("{ on = 'odd', to = 'b' }, { on = 'odd', to = 'c' }").send(1).is_in("c");
    cooling("{ after = '1s', to = 'b' }")
        .tick(2990)
        .is_in("a")
        .tick(20)
        .is_in("b")
        .has_been_in_it(0);
    cooling("{ after = '1s', choose = [{ to = 'b' }, { to = 'c' }] }").tick(1000).is_in("c");
}

#[test]
fn a_push_pauses_a_waiting_after_and_a_reset_ends_it() {
    let b =
        "name = 'b', transitions = [{ after = '1s', pop = true }, { when = 'near', reset = 'c' }]";
    let mut play =
        start(&[&a("{ on = 'odd', push = 'b' }, { after = '1s', when = 'seen', to = 'c' }"), b, C]);
    play.tick(1500).send(1).flags(&["seen"]).tick(500).is_in("b").logged("");
    play.clone().flags(&["near"]).tick(1).logged("-a +c");
    play.tick(530).is_in("c").has_been_in_it(0);
}

#[test]
fn visits_count_from_the_entry_of_the_parent() {
    let mut play = start(&[
        "name = 'top', transitions = [{ on = { over = 5 }, push = 'top' }, { on = 'odd', to = 'top' }, { on = { over = 1 }, pop = true }]",
        "name = 'a', parent = 'top', transitions = [{ when = 'visits == 3', do.log = 'third' }, { after = '1s', to = 'a' }]",
    ]);
    play.tick(1000).tick(1000).logged("").tick(0).logged("third");
    play.send(6).tick(1000).tick(0).logged("").send(2).tick(0).logged("third");
    play.send(1).tick(1000).tick(0).logged("").tick(1000).tick(0).logged("third");
}

#[test]
fn version_2_has_exact_time_and_frames() {
    let ring =
        |top| Play::start(&load(&[("test", &file(top, &[&a("{ after = '6f', to = 'a' }")]))]));
    ring("fps = 60").tick(350).logged("-a -a -a").has_been_in_it(50);
    ring("fps = 60\nexact_time = false").tick(350).logged("-a").has_been_in_it(0);
    assert_eq!(
        messages("", &[&a("{ after = '6f', to = 'a' }")]),
        ["a time in frames needs their rate: write `fps = 60` at the top of the brain"]
    );
    let mut play = start(&[&a("{ after = '0s', choose = { to = 'a' } }")]);
    assert!(matches!(
        play.agent.update(&mut play.world, Duration::ZERO),
        Err(FsmError::TransitionLoop { .. })
    ));
}

#[test]
fn a_tick_allocates_nothing() {
    let mut play = start(&[
        "name = 'a', transitions = [{ when = 'time + visits > x', do = 'rest' }, { after = ['1ms', '2ms'], when = 'always', do = 'rest', choose = [{ to = 'b' }, { to = 'a' }] }]",
        "name = 'b', cooldown = '5ms', transitions = { when = { in = 'b' }, to = 'a' }",
    ]);
    let mut run = || (0..50).for_each(|_| _ = play.tick(1));
    run();
    assert_eq!(measure(run).count_total, 0);
}

#[test]
fn many_choices_do_not_each_copy_a_long_do() {
    let (choices, actions) =
        ("{ to = 'a' },".repeat(1000), format!("{{ log = '{}' }},", "x".repeat(1000)).repeat(100));
    let state = a(&format!("{{ on = 'odd', choose = [{choices}], do = [{actions}] }}"));
    assert!(measure(|| _ = brain(&[&state])).bytes_max < 10 << 20);
}
