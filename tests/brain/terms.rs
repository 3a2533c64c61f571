//! What version 2 adds to a transition: `when` beside a cause, `do`, chance, cooldowns and the stack.

use std::time::Duration;

use allocation_counter::measure;
use fsm_brain::{Adoption, Brain};
use fsm_core::FsmError;
use fsm_tools::{Coverage, Diagram, Recorder};

use crate::game::{self, Play, World};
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
    let mut play = start(&[
        "name = 'top', transitions = { on = 'odd', to = 'b' }",
        &format!("parent = 'top', {}", a("{ on = 'odd', do = 'echo' }")),
        B,
    ]);
    assert_eq!(play.agent.send(&mut play.world, 3), Ok(fsm_core::Handled::Yes));
    play.logged("Some(3)").is_in("top a");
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
fn chance_needs_the_games_random() {
    let text = file("", &[&a("{ after = ['1s', '2s'], choose = { to = 'a' } }")]);
    assert_eq!(
        game::mistakes(&text),
        [
            "4:57 a random time needs randomness, and the game has registered no `random`",
            "4:80 `choose` needs randomness, and the game has registered no `random`"
        ]
    );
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

/// In `a` for the second time, with 1.5 s left of a drawn time, one `after` spent, one waiting, and `b` cooling.
fn busy(more: &str) -> Brain<World> {
    let rules = "{ after = '0.1s', do.log = 'once' }, { after = '0.2s', when = 'seen', to = 'c' },
        { after = ['1s', '3s'], when = 'visits == 2', choose = [{ to = 'b' }, { to = 'c' }] }";
    brain(&[&a(&format!("{more}{rules}")), "name = 'b', cooldown = '9s'", C])
}

#[test]
fn saves_and_reloads_keep_drawn_times_cooldowns_visits_and_what_waits() {
    let (brain, edited) = (busy(""), busy("{ after = '1min', when = 'near', do = 'rest' }, "));
    let mut play = start_with_dice(&brain, &[0.0, 0.5]);
    play.go("b").go("a").tick(500).logged("-a once");
    let mut reloaded = play.clone();
    reloaded.adopt(&edited, Adoption::Continued);
    for mut play in [play.saved_and_loaded(&brain), play.saved_and_loaded(&edited), reloaded, play]
    {
        play.clone().flags(&["seen"]).tick(10).is_in("c").has_been_in_it(0);
        play.tick(1499).logged("").has_drawn(2).tick(1).logged("-a +c");
    }
}

#[test]
fn a_message_sent_by_a_parent_that_a_reload_takes_away_arrives() {
    let a = "name = 'a', transitions = { on = 'odd', do = 'echo' }";
    let mut play = start(&["name = 'top', exit.send = 3", &format!("{a}, parent = 'top'")]);
    play.adopt(&brain(&[a]), Adoption::Continued).logged("Some(3)");
}

const SHOWN: &str = "{ on = 'odd', when = 'x > 1', do = 'rest' }, { when = 'near', do = 'finish' },
    { after = '1s', when = 'seen', choose = [{ to = 'b', weight = 3 }, { to = 'c', when = 'x < y' }] }";

#[test]
fn observers_and_diagrams_know_each_outcome() {
    let brain = brain(&[&format!("done = 'c', {}", a(SHOWN)), B, C]);
    let mut agent =
        brain.agent().with_observer((Recorder::default(), Coverage::new(&brain.chart())));
    let world = &mut World { numbers: [2.0; 3], flags: &["seen"], ..World::default() };
    agent.start(world).unwrap();
    agent.send(world, 1).unwrap();
    agent.update(world, Duration::from_secs(1)).unwrap();
    agent.set_current_state(world, brain.state("a").unwrap()).unwrap();
    world.flags = &["near"];
    agent.update(world, Duration::ZERO).unwrap();

    let (recorder, coverage) = agent.observer();
    let causes = recorder.records().map(fsm_tools::Record::text).filter(|it| it.starts_with("a "));
    assert_eq!(
        causes.collect::<Vec<_>>(),
        [
            "a stays (on odd, when x > 1, do rest)",
            "a -> b, by a timer of a (after 1s, when seen, weight 3)",
            "a stays (when near, do finish)",
            "a -> c, by a rule of a (done)",
        ]
    );
    assert_eq!(
        coverage.to_string(),
        "test: entered 3 of 3 states, took 4 of 5 declared transitions\n  never taken: a -> c, after 1s, when seen, weight 1 when x < y"
    );
    let dot = Diagram::new(&brain.chart()).to_dot();
    for label in ["stays", "on odd, when x > 1, do rest", "after 1s, when seen, weight 3"] {
        assert!(dot.contains(label), "{dot}");
    }
}

#[test]
fn explain_gives_values_and_never_draws() {
    let mut play = start(&[&format!("done = 'c', {}", a(SHOWN)), B, C]);
    play.tick(1500).flags(&["seen", "near"]).x(-2.5);
    let expected = [
        "a -> (stays), when near, do finish: runs its actions",
        "a -> b, after 1s, when seen, weight 3: may be drawn",
        "a -> c, after 1s, when seen, weight 1 when x < y: may be drawn (seen is true, x < y is true (x is -2.5, y is 0))",
        "a -> b, after 1s, when seen, weight 3: due in 0ns",
        "a -> c, after 1s, when seen, weight 1 when x < y: due in 0ns",
    ];
    assert_eq!(play.agent.explain(&play.world).to_string(), expected.join("\n"));
    assert_eq!(
        play.agent.explain_message(&play.world, &1).to_string().lines().next().unwrap(),
        "a -> (stays), on odd, when x > 1, do rest: does not hold (odd is true, x > 1 is FALSE (x is -2.5))"
    );
    play.has_drawn(0).logged("");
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
fn keys_that_cannot_go_together_are_mistakes() {
    for (transition, expected) in [
        (
            "on = 'odd', after = '1s', to = 'a'",
            "a transition has only one of `on` and `after`: make it two",
        ),
        (
            "on = 'odd', when = 'seen', to = 'a', else = 'a'",
            "`on` takes no `else`: add a transition below, with the same `on` and no `when`",
        ),
        ("on = 'odd', to = 'a', push = 'a'", "`push` goes in place of `to`: keep one of them"),
        ("on = 'odd', pop = 'a'", "a pop names no state: write `pop = true`"),
        ("on = 'odd', do = []", "this transition leads nowhere: add `to = \"state\"`"),
        (
            "on = 'odd', choose = []",
            "`choose` needs a choice, such as `{ to = \"state\", weight = 2 }`",
        ),
        ("on = 'odd', choose = { weight = 1 }", "this choice leads nowhere: add `to = \"state\"`"),
        ("on = 'odd', choose = { to = 'a', weight = -1 }", "a weight is a number from 0 up"),
        (
            "after = ['2s', '1s'], to = 'a'",
            "expected the least time and then the most, as `[\"2s\", \"4s\"]`",
        ),
        ("on = 'odd', do.go = 'A'", "there is no state `A`: did you mean `a`?"),
    ] {
        assert_eq!(messages("", &[&a(&format!("{{ {transition} }}"))]), [expected]);
    }
}

#[test]
fn version_1_is_told_what_needs_version_2() {
    for (keys, what) in [
        ("cooldown = '1s'", "`cooldown`"),
        ("include = 'part'", "`include`"),
        ("enter = '$greet'", "`$greet`"),
        ("transitions = { on = 'odd', do = 'rest' }", "`do`"),
        ("transitions = { on = 'odd', when = 'always', to = 'a' }", "`on` with `when`"),
        ("transitions = { when = 'x < 3', to = 'a' }", "a condition"),
        ("transitions = { when.in = 'a', to = 'a' }", "`in`"),
        ("transitions = { after = ['1s', '2s'], to = 'a' }", "a random time"),
    ] {
        let found = game::mistakes(&game::file(&[&format!("name = 'a', {keys}")]));
        let expected =
            format!(" {what} needs a newer format: write `version = 2` at the top of the file");
        assert!(matches!(&found[..], [only] if only.ends_with(&expected)), "{found:?}");
    }
    Play::start(&game::brain(&["name = 'a', enter = [{ log = '$a' }, { log = '$$b' }]"]))
        .logged("$a $$b");
}

#[test]
fn an_edit_of_one_line_leaves_the_timers_of_the_others_alone() {
    let saying = |times: &[&str]| {
        let rules: Vec<_> =
            times.iter().map(|it| format!("{{ after = {it}, do.log = \"{it}\" }}")).collect();
        brain(&[&a(&rules.join(", "))])
    };
    let mut play = start_with_dice(&saying(&["['1s', '2s']", "'2s'", "['5s', '7s']"]), &[0.0, 0.5]);
    play.tick(3000).logged("['1s', '2s'] '2s'");
    for edited in [saying(&["['5s', '7s']"]), saying(&["'9s'", "['5s', '7s']", "'2s'"])] {
        for mut play in [
            play.saved_and_loaded(&edited),
            play.clone().adopt(&edited, Adoption::Continued).clone(),
        ] {
            play.tick(2999).logged("").tick(1).logged("['5s', '7s']");
        }
    }
}

#[test]
fn a_drawn_time_outlasts_an_edit_of_its_choices_and_replaces_a_fixed_one() {
    let with = |rule: &str| brain(&[&a(&format!("{{ {rule} }}")), B, C]);
    let mut play = start_with_dice(&with("after = ['1s', '9s'], choose = { to = 'b' }"), &[0.5]);
    play.tick(1000).adopt(
        &with("after = ['1s', '9s'], choose = [{ to = 'c' }, { to = 'b' }], do = 'rest'"),
        Adoption::Continued,
    );
    play.tick(3999).is_in("a").tick(1).is_in("c");

    let mut play = start_with_dice(&with("after = '60s', to = 'b'"), &[0.5]);
    play.tick(1000)
        .adopt(&with("after = ['1s', '2s'], to = 'b'"), Adoption::Continued)
        .tick(499)
        .is_in("a")
        .tick(1)
        .is_in("b");
}

#[test]
fn many_choices_do_not_each_copy_a_long_do() {
    let (choices, actions) =
        ("{ to = 'a' },".repeat(1000), format!("{{ log = '{}' }},", "x".repeat(1000)).repeat(100));
    let state = a(&format!("{{ on = 'odd', choose = [{choices}], do = [{actions}] }}"));
    assert!(measure(|| _ = brain(&[&state])).bytes_max < 10 << 20);
}
