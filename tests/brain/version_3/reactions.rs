//! A message goes on after a reaction, and after a transition to reactions alone.

use fsm_core::Handled;

use super::{file, start};
use crate::game::Play;
use crate::roster::{self, load};

const HURT: &str = "anywhere.transitions = { on = 'odd', do.log = 'hurt' }";
const B: &str = "name = 'b', enter.log = '+b', exit.log = '-b'";

fn a(transitions: &str) -> String {
    format!("name = 'a', exit.log = '-a', transitions = [{transitions}]")
}

#[test]
fn neither_a_bark_nor_a_flinch_keeps_the_hit_from_a_base_of_either_version() {
    for base in [roster::file, file].map(|file| file(HURT, &[&a(""), B])) {
        for (rule, log) in [("do.log = 'bark'", "bark hurt"), ("to = 'b'", "-a +b hurt")] {
            let kin = file("extends = 'base'", &[&a(&format!("{{ on = 'odd', {rule} }}"))]);
            Play::start(&load(&[("kin", &kin), ("base", &base)])).send(1).logged(log);
        }
    }
}

#[test]
fn a_transition_has_the_defaults_of_the_file_in_which_it_is_written() {
    let vars = "vars.bark = { on = 'odd', do.log = 'bark' }";
    let uses = |top: &str| (format!("{top}\n{HURT}"), a("'$bark'"));
    let (top, state) = uses("vars.bark = []");
    let kin = format!("extends = 'base'\n{vars}");
    for (base, kin, log) in [
        (file(&top, &[&state]), roster::file(&kin, &[]), "bark"),
        (roster::file(&top, &[&state]), file(&kin, &[]), "bark hurt"),
    ] {
        Play::start(&load(&[("kin", &kin), ("base", &base)])).send(1).logged(log);
    }
}

#[test]
fn every_reaction_of_a_state_runs_before_its_first_transition_is_made() {
    let rules = "{ on = 'odd', do.log = '1' }, { on = 'odd', do.log = '2', to = 'b' },
        { on = 'odd', do.log = 'never', to = 'a' }, { on = 'odd', do = 'echo' }";
    start(HURT, &[&a(rules), B]).send(3).logged("1 2 Some(3) -a +b hurt");
}

#[test]
fn a_parent_reacts_only_while_it_is_active_and_takes_no_second_transition() {
    let top =
        "name = 'top', transitions = [{ on = 'odd', to = 'c' }, { on = 'odd', do.log = 'top' }]";
    for (rule, log, state) in [
        ("do.log = 'bark'", "bark top -a hurt", "c"),
        ("to = 'b'", "-a +b top hurt", "top b"),
        ("to = 'd'", "-a hurt", "d"),
        ("push = 'd'", "hurt", "d"),
        ("do = 'finish'", "-a +b top hurt", "top b"),
        ("do.go = 'b'", "-a +b top hurt", "top b"),
    ] {
        let a = format!("parent = 'top', done = 'b', {}", a(&format!("{{ on = 'odd', {rule} }}")));
        let states = [top, &a, &format!("{B}, parent = 'top'"), "name = 'c'", "name = 'd'"];
        start(HURT, &states).send(1).logged(log).is_in(state);
    }
}

#[test]
fn a_finish_is_a_transition_and_a_request_of_the_games_is_never_dropped() {
    for (action, state) in [("'finish'", "top b"), ("{ go = 'c' }", "c")] {
        let top =
            format!("name = 'top', done = 'c', transitions = {{ on = 'odd', do = {action} }}");
        let inner = [a("{ on = 'odd', to = 'b' }"), B.into()].map(|it| it + ", parent = 'top'");
        start("", &[&top, &inner[0], &inner[1], "name = 'c'"]).send(1).is_in(state);
    }
}

#[test]
fn consume_stops_the_message_and_alone_it_ignores_it() {
    for (rule, log) in [("", ""), (", do.log = 'own'", "own"), (", to = 'b'", "-a +b")] {
        let rules =
            format!("{{ on = 'odd', consume = true{rule} }}, {{ on = 'odd', do = 'echo' }}");
        let mut play = start(HURT, &[&a(&rules), B]);
        assert_eq!(play.agent.send(&mut play.world, 1), Ok(Handled::Yes));
        play.logged(log);
    }
}

#[test]
fn a_message_is_handled_if_any_rule_has_run() {
    let mut play = start(HURT, &[&a("{ on.over = 5, chance = 0, to = 'b' }"), B]);
    let mut send = |message| play.agent.send(&mut play.world, message).unwrap();
    assert_eq!([1, 2, 6].map(&mut send), [Handled::Yes, Handled::No, Handled::No]);
}

#[test]
fn each_layer_can_take_a_transition_and_the_states_above_then_only_react() {
    let top = "parallel = true\nanywhere.transitions = [{ on = 'odd', to = 'z' }, { on = 'odd', do.log = 'hurt' }]";
    for ([left, right], log, states) in [
        (["to = 'b'", "to = 'y'"], "-a +b hurt", "left b right y"),
        (["do.log = 'bark'", "do.log = 'wince'"], "bark wince hurt", "left a right z"),
        (["consume = true", "to = 'y'"], "", "left a right y"),
    ] {
        let a = format!("parent = 'left', {}", a(&format!("{{ on = 'odd', {left} }}")));
        let x = format!("name = 'x', parent = 'right', transitions = {{ on = 'odd', {right} }}");
        let b = format!("{B}, parent = 'left'");
        let rest = ["name = 'y', parent = 'right'", "name = 'z', parent = 'right'"];
        let all = ["name = 'left'", &a, &b, "name = 'right'", &x, rest[0], rest[1]];
        start(top, &all).send(1).logged(log).is_in(states);
    }
}

#[test]
fn restart_says_whether_an_active_target_is_entered_again() {
    for (key, anywhere, in_state) in [
        ("", "do", "do -b +b"),
        (", restart = true", "do -b +b", "do -b +b"),
        (", restart = false", "do", "do"),
    ] {
        let rule = format!("transitions = {{ on = 'odd', do.log = 'do', to = 'b'{key} }}");
        start(&format!("anywhere.{rule}"), &[B]).logged("+b").send(1).logged(anywhere);
        start("", &[&format!("{B}, {rule}")]).logged("+b").send(1).logged(in_state);
    }
    let top = "anywhere.transitions = { on = 'odd', push = 'b', restart = true }";
    assert_eq!(start(top, &[B]).send(1).send(1).agent.paused_states().count(), 2);
}

#[test]
fn explain_follows_a_message_through_its_reactions() {
    let top = "memory.hits = 4\nanywhere.transitions = [{ on = 'odd', to = 'a' },
        { on = 'odd', when = 'hits >= 5', do.log = 'fifth' }]";
    let rules = "{ on = 'odd', do.add.hits = 1 }, { on = 'odd', when = 'hits >= 5', to = 'b' }, { on = 'odd', to = 'a' }";
    let mut play = start(top, &[&a(rules), B]);
    let expected = r#"a -> (stays), on odd, do add(hits = 1): runs its actions
a -> b, on odd, when hits >= 5: fires (odd is true, hits >= 5 is true (hits is 5))
a -> a, on odd: not tried, since a rule before it holds
anywhere -> a, on odd: not tried, since a state further in takes the message
anywhere -> (stays), on odd, when hits >= 5, do log("fifth"): runs its actions (odd is true, hits >= 5 is true (hits is 5))
hits is 4"#;
    assert_eq!(play.agent.explain_message(&play.world, &1).to_string(), expected);
    play.remembers("hits=4").send(1).logged("-a +b fifth");
}
