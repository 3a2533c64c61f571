//! A state that includes a part.

use fsm_brain::Brain;

use super::PART;
use crate::game::Play;
use crate::roster::{file, load, messages, mistakes, states};

fn including(own: &[&str]) -> Brain<crate::game::World> {
    load(&[("test", &file("fps = 10", own)), ("parts/part", PART)])
}

#[test]
fn a_part_gives_each_host_its_own_states_and_vars() {
    let brain = including(&[
        "name = 'a', include = 'parts/part', done = 'b'",
        "name = 'b', include = { file = './parts/part.toml', vars = { word = 'host', out = 'one' } }, done = 'a'",
        "name = 'one'",
    ]);
    assert_eq!(states(&brain), "a a/one a/two b b/one b/two one");
    Play::start(&brain)
        .send(1)
        .is_in("a a/one")
        .tick(100)
        .is_in("b b/two")
        .send(1)
        .is_in("one")
        .logged("part host");
}

#[test]
fn a_hosts_initial_or_parallel_comes_before_its_parts() {
    let host = |keys| {
        Play::start(&including(&[&format!(
            "name = 'a', include = 'parts/part', done = 'a', {keys}"
        )]))
    };
    host("initial = 'a/one'").is_in("a a/one");
    host("parallel = true").is_in("a a/one a/two");

    let host = file("", &["name = 'a', include = 'part', initial = 'a/y'"]);
    let layered = file("parallel = true", &["name = 'x'", "name = 'y'"]);
    Play::start(&load(&[("test", &host), ("part", &layered)])).is_in("a a/y");
}

#[test]
fn a_file_can_change_and_remove_states_that_its_base_includes() {
    let base = file(
        "fps = 10",
        &["name = 'a', include = 'part', done = 'a'", "name = 'b', include = 'part', done = 'a'"],
    );
    let changes = "name = 'a/two', enter = ['...', { log = 'more' }], transitions = []";
    let own = file("extends = 'base'\nremove = ['a/one', 'b']", &[changes]);
    let brain = load(&[("test", &own), ("base", &base), ("part", PART)]);
    assert_eq!(states(&brain), "a a/two");
    Play::start(&brain).logged("part more");
}

#[test]
fn removing_a_host_or_an_included_state_takes_all_that_is_inside_it() {
    let without = |removed: &str| {
        states(&load(&[
            ("test", &file(&format!("extends = 'kin'\nremove = '{removed}'"), &[])),
            ("kin", &file("extends = 'base'", &["name = 'a/y'", "name = 'z', parent = 'a/x'"])),
            ("base", &file("", &["name = 'b'", "name = 'a', include = 'part'"])),
            ("part", &file("", &["name = 'x'", "name = 'y'", "name = 'w', parent = 'y'"])),
        ]))
    };
    assert_eq!(without("a"), "b");
    assert_eq!(without("a/y"), "b a a/x z");
}

#[test]
fn a_part_sees_only_its_own_vars_and_states() {
    let with = |include, part: &str| {
        let host = file(
            "vars.v = 'x'",
            &[&format!("name = 'a', include = {include}, enter.log = '$v'"), "name = 'b'"],
        );
        mistakes(&[("test", &host), ("part", &file("", &[&format!("name = 'in', {part}")]))])
    };
    assert_eq!(with("'part'", "enter.log = '$v'"), ["part:4:28 there is no var `v`"]);
    assert_eq!(with("'part'", "done = 'b'"), ["part:4:23 there is no state `b`: choose from `in`"]);
    assert_eq!(
        with("{ file = 'part', vars.w = 1 }", "exit = []"),
        ["test:4:47 there is no var `w`"]
    );
    assert_eq!(
        with("'part'", "enter = 'finish'"),
        [
            "part:4:24 `finish` has nowhere to go: give the state that includes this file `done = \"state\"`"
        ]
    );
}

#[test]
fn a_parts_anywhere_runs_between_its_host_and_its_states() {
    let logs = |who| format!("enter.log = '+{who}', update.log = '{who}', exit.log = '-{who}'");
    let rules = "{ when = 'seen', do.log = 'seen' }, { on = 'odd', do = 'echo' }, { after = '1s', do = 'finish' }";
    let part = file(
        &format!("anywhere = {{ {}, transitions = [{rules}] }}", logs("any")),
        &[&format!("name = 'in', {}", logs("in"))],
    );
    let rules =
        "{ when = 'near', to = 'b' }, { when = 'always', to = 'a' }, { on.over = 0, to = 'b' }";
    let host =
        format!("name = 'a', include = 'part', done = 'b', {}, transitions = [{rules}]", logs("a"));
    let mut play =
        Play::start(&load(&[("test", &file("", &[&host, "name = 'b'"])), ("part", &part)]));
    play.flags(&["seen"]).tick(1).send(1).logged("+a +any +in a any seen in Some(1)");
    play.clone().flags(&["near"]).tick(1).logged("a -in -any -a");
    play.flags(&[]).tick(999).logged("a any in -in -any -a").is_in("b");
}

#[test]
fn a_parts_anywhere_may_have_only_actions_or_only_a_when() {
    for anywhere in ["update.log = 'it'", "transitions = { when = 'always', do.log = 'it' }"] {
        let part = file(&format!("anywhere.{anywhere}"), &["name = 'in'"]);
        let host = file("", &["name = 'a', include = 'part'"]);
        Play::start(&load(&[("test", &host), ("part", &part)])).tick(1).logged("it");
    }
}

#[test]
fn a_parts_anywhere_is_asked_only_on_the_clock_and_if_its_actions_request_nothing() {
    let start = |update: &str| {
        let rule = "{ when = 'always', do.log = 'asked' }";
        let part = file(
            &format!("anywhere = {{ update = {update}, transitions = {rule} }}"),
            &["name = 'in'"],
        );
        let rule = "{ when = 'always', do.log = 'host' }";
        let host = format!("name = 'a', include = 'part', done = 'b', transitions = {rule}");
        Play::start(&load(&[("test", &file("", &[&host, "name = 'b'"])), ("part", &part)]))
    };
    let mut play = start("'rest'");
    play.agent.fixed_update(&mut play.world, std::time::Duration::from_millis(1)).unwrap();
    play.logged("").tick(1).logged("host asked");
    start("'finish'").tick(1).logged("host").is_in("b");
}

#[test]
fn slips_at_the_top_are_mistakes_in_a_brain_and_in_a_part() {
    for (top, expected) in [
        ("fps = 0", "expected the frames in a second, such as `60`"),
        ("fps = inf", "expected the frames in a second, such as `60`"),
        ("part = 'yes'", "expected true or false, found the text \"yes\""),
        ("vars = 3", "expected one section, headed `[vars]`"),
        ("inital = 'x'", "there is no key `inital`: did you mean `initial`?"),
        ("anywhere.updat = 'rest'", "there is no key `updat`: did you mean `update`?"),
    ] {
        assert_eq!(messages(top, &["name = 'x'"]), [expected]);
        let host = file("", &["name = 'a', include = 'part'"]);
        let found = mistakes(&[("test", &host), ("part", &file(top, &["name = 'x'"]))]);
        assert!(matches!(&found[..], [only] if only.ends_with(expected)), "{found:?}");
    }
}

#[test]
fn slips_in_including_are_mistakes() {
    let (base, part) = (file("", &["name = 'a', include = 'part'"]), file("", &["name = 'x'"]));
    let with = |own| {
        mistakes(&[("test", &file("extends = 'base'", &[own])), ("base", &base), ("part", &part)])
    };
    assert_eq!(
        with("name = 'b', include = { file = 'part', var.x = 1 }"),
        ["test:4:42 there is no key `var`: did you mean `vars`?"]
    );
    assert_eq!(
        with("name = 'a/x', include = 'part'"),
        ["test:4:27 an included state cannot be given an `include`: extend its part instead"]
    );
}

#[test]
fn a_state_that_a_parameter_names_is_looked_up_where_it_is_written() {
    let part = file(
        "vars.out = 'in'",
        &["name = 'in', update.go = 'next'", "name = 'next', update.go = '$out'"],
    );
    let host =
        file("", &["name = 'a', include = { file = 'part', vars.out = 'next' }", "name = 'next'"]);
    let brain = load(&[("test", &host), ("part", &part)]);
    assert_eq!(brain.warnings(), []);
    Play::start(&brain).tick(1).is_in("a a/next").tick(1).is_in("next");
}

#[test]
fn an_included_state_can_be_changed_beside_its_hosts_vars_or_be_written_anew() {
    let base = file("fps = 10", &["name = 'a', include = 'part', done = 'a'"]);
    let with = |top: &str, own: &[&str]| {
        load(&[
            ("test", &file(&format!("extends = 'base'\n{top}"), own)),
            ("base", &base),
            ("part", PART),
        ])
    };
    let host = "name = 'a', include = { file = 'part', vars.word = 'own' }";
    Play::start(&with("", &[host, "name = 'a/two', enter = ['...', { log = 'more' }]"]))
        .logged("own more");
    Play::start(&with("remove = 'a/one'", &["name = 'a/one', enter.log = 'new'"]))
        .send(1)
        .tick(500)
        .is_in("a a/one")
        .logged("part new");
}
