//! `for`, `chance`, `no_repeat` and `final`.

use std::time::Duration;

use fsm_brain::Adoption;

use super::{brain, file, start};
use crate::game::Play;
use crate::roster::{load, start_with_dice};

const B: &str = "name = 'b', enter.log = '+b'";
const C: &str = "name = 'c', enter.log = '+c'";
const FOR: &str = "{ when = 'seen', for = '1s', to = 'b' }";

fn a(transitions: &str) -> String {
    format!("name = 'a', transitions = [{transitions}]")
}

fn with_dice(rules: &str, dice: &[f32]) -> Play {
    start_with_dice(&brain("", &[&a(rules), B, C]), dice)
}

#[test]
fn a_for_needs_its_whole_time_without_a_gap_in_one_visit() {
    let mut play = start("", &[&a(FOR), B]);
    play.tick(5000)
        .flags(&["seen"])
        .tick(900)
        .flags(&[])
        .tick(0)
        .flags(&["seen"])
        .tick(900)
        .go("a");
    play.tick(999).is_in("a").tick(1).is_in("b");
}

#[test]
fn a_for_counts_no_time_from_before_its_state_was_entered() {
    let top = "anywhere.transitions = { when = { in = 'c' }, to = 'a' }";
    start(top, &[C, &a(FOR), B])
        .flags(&["seen"])
        .tick(5000)
        .is_in("a")
        .tick(999)
        .is_in("a")
        .tick(1)
        .is_in("b");
}

#[test]
fn a_for_is_sampled_while_an_earlier_rule_wins() {
    let rules = format!("{{ when = 'near', to = 'a' }}, {FOR}");
    let mut play = start("", &[&a(&rules), B]);
    play.flags(&["seen", "near"]).tick(2000).clone().flags(&["seen"]).tick(0).is_in("b");
    play.flags(&["near"]).tick(1).flags(&["seen"]).tick(999).is_in("a");
}

#[test]
fn a_for_starts_again_when_it_is_taken_and_keeps_time_at_sixty_frames() {
    for top in ["", "clock = 'fixed'"] {
        let rule = "transitions = { when = 'always', for = '100ms', do.count = 'n' }";
        let mut play = start(&format!("{top}\nanywhere.{rule}"), &["name = 'a'"]);
        for _ in 0..18 {
            play.agent.update(&mut play.world, Duration::from_secs(1) / 60).unwrap();
            play.agent.fixed_update(&mut play.world, Duration::from_secs(1) / 60).unwrap();
        }
        play.logged("n1 n2 n3");
    }
}

#[test]
fn a_for_stands_still_while_paused_and_outlasts_a_save_and_an_edit_of_its_time() {
    let rules = format!("{FOR}, {{ on = 'odd', push = 'c' }}");
    let c = "name = 'c', transitions = [{ on = 'odd', pop = true }, { when = 'near', for = '9s', to = 'b' }]";
    let (own, edited) =
        (brain("", &[&a(&rules), B, c]), brain("", &[&a(&rules.replace("1s", "2s")), B, c]));
    let mut play = Play::start(&own);
    play.flags(&["seen"]).tick(600).send(1).flags(&["near"]).tick(5000).flags(&["seen"]);
    play.saved_and_loaded(&own).send(1).tick(399).is_in("a").tick(1).is_in("b");
    play.adopt(&edited, Adoption::Continued).send(1).tick(1399).is_in("a").tick(1).is_in("b");
}

#[test]
fn explain_shows_how_long_a_for_has_held() {
    let mut play = start("", &[&a(FOR), B]);
    play.flags(&["seen"]).tick(250);
    assert_eq!(
        play.agent.explain(&play.world).to_string(),
        "a -> b, when seen, for 1s: does not hold (seen is true, for 1s is FALSE (held is 0.25))"
    );
}

#[test]
fn a_chance_is_drawn_last_and_a_loser_lets_the_search_go_on() {
    let rules = "{ on = 'odd', when = 'seen', chance = 0.3, do = 'echo', to = 'b' }, { on = 'odd', do.log = 'next', to = 'c' }";
    with_dice(rules, &[0.0]).send(2).send(1).has_drawn(0).logged("next +c");
    with_dice(rules, &[0.3]).flags(&["seen"]).send(1).has_drawn(1).logged("next +c");
    with_dice(rules, &[0.29]).flags(&["seen"]).send(1).has_drawn(1).logged("Some(1) +b");
    with_dice("{ on = 'odd', chance = 1, to = 'b' }", &[1.0]).send(1).is_in("b");

    let cooling =
        brain("", &["name = 'b', cooldown = '1s'", &a("{ on = 'odd', chance = 1, to = 'b' }")]);
    Play::start(&cooling).go("a").send(1).has_drawn(0);
    let choice = "{ on = 'odd', chance = 0.5, choose = [{ to = 'b' }, { to = 'c' }] }";
    with_dice(choice, &[0.9, 0.1, 0.9]).send(1).has_drawn(1).send(1).has_drawn(3).logged("+c");
}

#[test]
fn an_after_that_loses_is_spent_or_goes_to_its_else() {
    let rule = "{ after = '1s', when = 'seen', chance = 0.5, do.log = 'won', to = 'b' }";
    with_dice(rule, &[0.9])
        .tick(2000)
        .has_drawn(0)
        .flags(&["seen"])
        .tick(1)
        .tick(9000)
        .has_drawn(1)
        .is_in("a");
    let rule = "{ after = '1s', chance = 0.5, do.log = 'won', to = 'b', else = 'c' }";
    with_dice(rule, &[0.1]).tick(1200).logged("won +b").has_been_in_it(200);
    with_dice(rule, &[0.9]).tick(1200).logged("+c").has_been_in_it(200).has_drawn(1);
}

#[test]
fn a_loser_waits_for_a_cooling_else_without_drawing_again() {
    let rule = "{ after = '1s', chance = 0.5, to = 'b', else = 'c' }";
    let brain = brain("", &["name = 'c', cooldown = '5s'", &a(rule), B]);
    let mut play = start_with_dice(&brain, &[0.9]);
    play.go("a").tick(1000).tick(1000).is_in("a");
    play.saved_and_loaded(&brain).tick(2000).is_in("a").tick(1000).is_in("c").has_drawn(1);
}

/// `one` and `two` include a part that draws on each odd message. `c` is drawn only while it is near.
fn phases() -> fsm_brain::Brain<crate::game::World> {
    let draw = "anywhere.transitions = { on = 'odd', no_repeat = true, choose = [
        { to = 'b' }, { to = 'c', when = 'near' }, { to = 'd', when = 'seen' }] }";
    let part = file(draw, &["name = 'a'", B, C, "name = 'd', enter.log = '+d'"]);
    let hosts = ["name = 'one', include = 'part'", "name = 'two', include = 'part'"];
    load(&[("test", &file("", &hosts)), ("part", &part)])
}

#[test]
fn no_repeat_leaves_out_the_latest_unless_no_other_is_ready() {
    let mut play = Play::start(&phases());
    play.flags(&["near", "seen"]).send(1).send(1).send(1).logged("+b +c +b");
    play.flags(&[]).send(1).logged("+b").flags(&["seen"]).send(1).send(1).logged("+d +b");
}

#[test]
fn no_repeat_holds_across_phases_saves_and_reloads_but_not_a_stop() {
    let mut play = Play::start(&phases());
    play.flags(&["near"]).send(1).go("two").logged("+b");
    play.saved_and_loaded(&phases()).send(1).logged("+c");
    play.clone().adopt(&phases(), Adoption::Continued).send(1).logged("+c");
    play.agent.stop(&mut play.world).unwrap();
    play.go("two").send(1).logged("+b");
}

#[test]
fn no_repeat_goes_by_the_latest_of_its_own_choices() {
    let top = "anywhere.transitions = [{ on.over = 9, restart = true, no_repeat = true, choose = { to = 'a' } },
        { on = 'odd', restart = true, no_repeat = true, choose = [{ to = 'b' }, { to = 'c' }] }]";
    start(top, &["name = 'a'", B, C]).send(1).send(10).send(1).send(10).send(1).logged("+b +c +b");
}

#[test]
fn only_its_own_rules_wake_a_final_state() {
    let top = "anywhere.transitions = [{ on = 'odd', to = 'b' }, { when = 'seen', to = 'b' }]";
    let dead = "name = 'dead', final = true, transitions = { on.over = 9, to = 'c' }";
    start(top, &[dead, B, C]).flags(&["seen"]).send(1).tick(1).is_in("dead").send(10).is_in("c");
}

#[test]
fn a_final_state_finishes_its_host_and_layers_are_waited_for() {
    let states = |on: &str| {
        [
            format!("name = 'a', transitions = {{ on = {on}, to = 'end' }}"),
            "name = 'end', final = true".into(),
        ]
    };
    let [odd, over] =
        ["'odd'", "{ over = 9 }"].map(|on| file("", &states(on).each_ref().map(String::as_str)));
    let layers = [
        "name = 'both', parallel = true, done = 'b'",
        "name = 'left', parent = 'both', include = 'odd'",
        "name = 'right', parent = 'both', include = 'over'",
        B,
    ];
    let brain = load(&[("test", &file("", &layers)), ("odd", &odd), ("over", &over)]);
    Play::start(&brain).send(1).is_in("both left left/end right right/a").send(10).is_in("b");
}
