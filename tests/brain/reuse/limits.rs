//! How far files and vars may expand and nest.

use std::fmt::Write;

use allocation_counter::measure;

use crate::game::brief;
use crate::roster::{file, try_load};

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
fn a_brain_that_is_too_large_is_refused_before_it_takes_the_memory() {
    let long_host = file("", &[&format!("name = '{}', include = 'part'", "h".repeat(1_000_000))]);
    let states: Vec<_> = (0..3000).map(|it| format!("name = 's{it}'")).collect();
    let tests =
        format!("name = 'a', transitions = [{}]", "{ when.in = 'a', to = 'a' },".repeat(3000));
    let memories: Vec<_> = (0..3000).map(|it| format!("memory.m{it} = 0")).collect();
    let remembering = crate::version_3::file(&memories.join("\n"), &["name = 'a'"]);
    let hosts = ["a", "b", "c", "d"].map(|it| format!("name = '{it}', include = 'part'"));
    let half = file(&format!("#{}", " ".repeat(9 << 20)), &["name = 'a', include = 'part'"]);
    let too_large = "a brain holds at most 16 MiB";
    for (own, part, start) in [
        (&long_host, &file("", &states.iter().map(String::as_str).collect::<Vec<_>>()), too_large),
        (&long_host, &file("", &[&tests]), too_large),
        (&long_host, &remembering, too_large),
        (&half, &half, too_large),
        (
            &file("", &hosts.each_ref().map(String::as_str)),
            &remembering,
            "a brain has at most 10000 memories",
        ),
        (
            &file(&format!("vars.v = [{}]", "{a.b.c.d=1},".repeat(250_000)), &[]),
            &String::new(),
            "a file holds at most about",
        ),
    ] {
        let (files, mut message) =
            ([("own".into(), own.clone()), ("part".into(), part.clone())], String::new());
        let bytes = allocation_counter::measure(|| message = refusal(&files)).bytes_max;
        assert!(message.starts_with(start) && bytes < 100 << 20, "{bytes} bytes: {message:.200}");
    }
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
