//! Vars, bases and parts.

use std::fmt::Write;

use allocation_counter::measure;
use fsm_brain::Brain;

use crate::game::{Play, brief};
use crate::roster::{file, load, messages, mistakes, registry, states, try_load};

fn run(top: &str, keys: &str) -> Play {
    Play::start(&load(&[("test", &file(top, &[&format!("name = 'a', {keys}"), "name = 'b'"]))]))
}

#[test]
fn a_var_stands_for_a_value_of_any_type() {
    let vars = "vars = { n = 2.5, 'größe' = '$n', word = 'hi', hello.log = '$word', both = ['$hello', { log = '$$5' }], to = 'b', t = '1s' }";
    let keys = "enter = [{ walk.speed = '$größe' }, '$both', { log = '$5 or $word' }], transitions = { after = '$t', to = '$to' }";
    run(vars, keys).logged("walk 2.5 0 hi $5 $5 or $word").tick(1000).is_in("b");
}

#[test]
fn a_var_that_is_unknown_circular_or_misnamed_is_a_mistake() {
    let with =
        |vars| messages(&format!("vars = {{ {vars} }}"), &["name = 'a', enter.log = '$word'"]);
    assert_eq!(with("wrod = 1"), ["there is no var `word`: did you mean `wrod`?"]);
    assert_eq!(
        with("word = ['$b'], b.c = '$word'"),
        ["a var cannot hold itself: `$b` names `$word` names `$b`"]
    );
    assert_eq!(with("word = 'a', 'a b' = 1"), ["a var's name has only letters, digits and `_`"]);
    assert_eq!(
        with("word = '$5'"),
        ["there is no var `5`: write `\"$$5\"` for a text that begins with a dollar"]
    );
}

const BASE: &str = "version = 2
initial = 'b'
vars = { word = 'base', other = 'kept' }
anywhere = { enter.log = 'start', update.log = 'tick' }
state = [
{ name = 'a' },
{ name = 'b', enter = [{ log = '$word' }, { log = '$other' }], exit.log = '-b', transitions = { on = 'odd', to = 'a' } },
{ name = 'c', parent = 'a' },
{ name = 'd', parent = 'c' },
]";

fn extending(top: &str, own: &[&str]) -> Brain<crate::game::World> {
    load(&[("test", &file(&format!("extends = 'base'\n{top}"), own)), ("base", BASE)])
}

#[test]
fn a_file_replaces_what_it_writes_and_keeps_the_rest_of_its_base() {
    let own = "name = 'b', enter = [{ log = 'first' }, '...', { log = 'last' }], transitions = [{ on.over = 5, to = 'new' }, '...']";
    let brain =
        extending("vars.word = 'own'\nanywhere.update = []", &["name = 'new', enter = '...'", own]);
    assert_eq!(states(&brain), "a c d b new");
    Play::start(&brain).tick(1).send(7).logged("start first own kept last -b").is_in("new");
    Play::start(&brain).send(1).is_in("a c d");
    Play::start(&extending("initial = 'a'", &[])).is_in("a c d");
}

#[test]
fn remove_takes_out_what_is_inside_unless_the_file_moves_it() {
    assert_eq!(states(&extending("remove = 'c'", &[])), "a b");
    assert_eq!(states(&extending("remove = 'c'", &["name = 'd', parent = 'b'"])), "a b d");
    assert_eq!(
        states(&extending("remove = 'a'", &["name = 'a'", "name = 'e', parent = 'a'"])),
        "b a e"
    );
}

#[test]
fn slips_in_extending_are_mistakes() {
    let with = |top: &str, own: &[&str]| {
        mistakes(&[("test", &file(&format!("extends = 'base'\n{top}"), own)), ("base", BASE)])
    };
    assert_eq!(
        with("vars.wrod = 1", &[]),
        ["test:3:6 there is no var `wrod`: did you mean `word`?"]
    );
    assert_eq!(with("remove = 'D'", &[]), ["test:3:10 there is no state `D`: did you mean `d`?"]);
    assert_eq!(with("remove = 'a'", &[]), ["base:7:114 there is no state `a`: did you mean `b`?"]);
    assert_eq!(
        with("", &["name = 'a'", "name = 'a'"]),
        ["test:6:10 there is already a state `a`: rename one of them"]
    );
    assert_eq!(
        with("", &["name = 'a', exit = ['...', '...']"]),
        ["test:5:30 a list has `\"...\"` only once"]
    );
    assert_eq!(
        messages("", &["name = 'a', exit = '...'"]),
        ["`\"...\"` stands for a base's list, and this file has no `extends`"]
    );
    assert_eq!(
        messages("remove = 'a'", &["name = 'a'"]),
        ["`remove` takes states out of a base, and this file has no `extends`"]
    );
    assert_eq!(
        messages("extends = '$a'\nvars.a = 'b'", &[]),
        ["`extends` takes no var: write the path"]
    );
    assert_eq!(
        messages("extend = 'base'", &["name = 'x', done = 'a'"]),
        ["there is no key `extend`: did you mean `extends`?"]
    );
}

const PART: &str = "version = 2
part = true
initial = 'two'
fps = 1
vars = { word = 'part', out = 'one' }
state = [
{ name = 'one', transitions = { after = '1f', do = 'finish' } },
{ name = 'two', enter.log = '$word', transitions = { on = 'odd', to = '$out' } },
]";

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
fn a_path_is_relative_to_the_file_that_writes_it() {
    let outer = file(
        "vars = { own = 'leaf', given = '' }",
        &["name = 'x', include = '$own'", "name = 'y', include = '$given'"],
    );
    let leaf = |name| file("", &[&format!("name = '{name}'")]);
    let brain = load(&[
        (
            "cave/test",
            &file("", &["name = 'a', include = { file = '../parts/outer', vars.given = 'leaf' }"]),
        ),
        ("parts/outer", &outer),
        ("parts/leaf", &leaf("of_parts")),
        ("cave/leaf", &leaf("of_cave")),
    ]);
    assert_eq!(
        (brain.name(), &*states(&brain)),
        ("cave/test", "a a/x a/x/of_parts a/y a/y/of_cave")
    );
}

#[test]
fn a_path_stays_in_the_folder_and_names_a_file_of_version_2() {
    for (path, expected) in [
        ("../test", "this path leaves the folder of the brains"),
        ("a/../../b", "this path leaves the folder of the brains"),
        (
            "/etc/hosts",
            "a path begins at this file's folder, as in `\"parts/combat\"`, and has no `:`",
        ),
        ("C:/a", "a path begins at this file's folder, as in `\"parts/combat\"`, and has no `:`"),
        ("parts\\a", "a path has `/` between its folders, on Windows too"),
        ("", "expected the path of a file, such as `\"parts/combat\"`"),
        ("gone", "cannot read gone.toml: entity not found"),
        ("old", "old.toml cannot be extended or included: write `version = 2` in it"),
    ] {
        let text = file(&format!("extends = '{path}'"), &[]);
        assert_eq!(
            mistakes(&[("test", &text), ("old", "version = 1")]),
            [format!("test:2:11 {expected}")]
        );
    }
    let error = Brain::parse(&registry(), "test.toml", &file("extends = 'base'", &[])).unwrap_err();
    assert!(error.problems()[0].message().contains("`Brain::parse` has no files"), "{error}");
    assert_eq!(
        mistakes(&[("test", PART)]),
        ["test:0:0 this is a part: load a brain that includes or extends it"]
    );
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
fn a_circle_lists_its_files_and_one_file_may_be_both_base_and_part() {
    let files = [
        ("a", &*file("extends = 'b'", &[])),
        ("b", &*file("", &["name = 's', include = 'c'"])),
        ("c", &*file("extends = 'b'", &[])),
    ];
    assert_eq!(
        mistakes(&files),
        ["c:2:11 these files use each other in a circle: b.toml -> c.toml -> b.toml"]
    );
    let both = file("extends = 'b'", &["name = 't', include = 'b'"]);
    assert_eq!(states(&load(&[("a", &both), ("b", &file("", &["name = 's'"]))])), "s t t/s");
}

#[test]
fn a_mistake_is_told_once_with_the_way_that_led_to_it() {
    let host = "include = { file = 'part', vars.word = '$mine' }, done = 'a'";
    let base = file(
        "fps = 1\nvars.mine = 'x'",
        &[&format!("name = 'a', {host}"), &format!("name = 'b', {host}")],
    );
    let error = try_load(&[
        ("test", "version = 2\nextends = 'base'\nvars.mine = 7"),
        ("base", &base),
        ("part", PART),
    ]);
    let expected = [
        "error: expected text in quotes, found 7",
        " --> test.toml:3:13",
        "  |",
        "3 | vars.mine = 7",
        "  |             ^",
        "  = used as `$mine` at base.toml:5:54",
        "  = used as `$word` at part.toml:8:29",
        "  = included at base.toml:5:15",
        "  = extended at test.toml:2:1",
    ];
    assert_eq!(error.unwrap_err().to_string(), expected.join("\n"));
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

/// The one mistake, which must be found in little memory.
#[track_caller]
fn refusal(files: &[(String, String)]) -> String {
    let (files, mut found) =
        (files.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>(), Vec::new());
    let memory =
        measure(|| found = try_load(&files).unwrap_err().problems().iter().map(brief).collect());
    assert!(memory.bytes_max < 200 << 20 && found.len() == 1, "{memory:?} {found:?}");
    found[0].split_once(' ').unwrap().1.into()
}

fn chain(count: usize, link: impl Fn(usize) -> String, last: &str) -> Vec<(String, String)> {
    let texts = (1..=count).map(link).chain([last.into()]);
    texts.enumerate().map(|(number, text)| (format!("f{number}"), text)).collect()
}

const TOO_LARGE: &str =
    "a brain holds at most 16 MiB, with its bases, and with its parts and vars at each use";

#[test]
fn files_that_include_each_other_twice_over_are_refused() {
    let twice = |next| {
        file(
            "",
            &[
                &format!("name = 'a', include = 'f{next}'"),
                &format!("name = 'b', include = 'f{next}'"),
            ],
        )
    };
    let leaf = |keys: &str| file("", &[&format!("name = 'a', {keys}")]);
    assert_eq!(
        refusal(&chain(40, twice, &leaf("exit = []"))),
        "a brain has at most 65000 states: split it in two"
    );
    assert_eq!(
        refusal(&chain(40, twice, &leaf(&format!("exit = [{}]", "'rest',".repeat(1000))))),
        TOO_LARGE
    );
    assert_eq!(
        refusal(&chain(40, twice, &file("", &[]))),
        "a brain has at most 65000 states: split it in two"
    );
}

#[test]
fn files_and_vars_nest_only_so_deep() {
    let extending = |count| {
        chain(count, |next| file(&format!("extends = 'f{next}'"), &[]), &file("", &["name = 'a'"]))
    };
    assert_eq!(refusal(&extending(101)), "files extend and include each other at most 100 deep");
    let with_vars = |count, value: fn(usize) -> String, keys: &str| {
        let mut vars = format!("vars.v{count} = 'always'\n");
        (0..count).for_each(|it| writeln!(vars, "vars.v{it} = {}", value(it + 1)).unwrap());
        [("test".into(), file(&vars, &[&format!("name = 'a', {keys}")]))]
    };
    let when = "transitions = { when = '$v0', to = 'a' }";
    assert_eq!(
        refusal(&with_vars(30, |it| format!("['$v{it}', '$v{it}']"), "enter = '$v0'")),
        TOO_LARGE
    );
    assert_eq!(
        refusal(&with_vars(100, |it| format!("'$v{it}'"), when)),
        "vars and their brackets nest at most 64 deep"
    );
    assert_eq!(
        refusal(&with_vars(100, |it| format!("'not $v{it}'"), when)),
        "the vars of a condition nest at most 64 deep"
    );
    assert_eq!(
        refusal(&with_vars(30, |it| format!("'$v{it} or $v{it}'"), when)),
        "a condition has at most 256 numbers, names and vars: split it"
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

#[test]
fn slips_with_vars_are_named() {
    assert_eq!(
        messages("", &["name = 'a', enter.log = $word"]),
        ["a var goes in quotes, as in `\"$speed\"`"]
    );
    assert_eq!(
        messages("vars.far = 1", &["name = 'a', transitions = { when = 'x < far', to = 'a' }"]),
        ["there is no value `far`: for the var, write `$far`"]
    );
    assert_eq!(
        mistakes(&[("test", "version = 2\n[vars]\nextends = 'base'")]),
        ["test:3:1 under `[vars]` this is a var: move `extends` above the first `[section]`"]
    );
}
