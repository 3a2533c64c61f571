//! How files name each other, and the way that leads to a mistake.

use fsm_brain::Brain;

use super::PART;
use crate::roster::{file, load, mistakes, registry, states, try_load};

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
        (
            "../test",
            "this path leaves the folder of the brains: the game must load a folder that holds both files",
        ),
        (
            "a/../../b",
            "this path leaves the folder of the brains: the game must load a folder that holds both files",
        ),
        (
            "/etc/hosts",
            "a path begins at this file's folder, as in `\"parts/combat\"`, and has no `:`",
        ),
        ("C:/a", "a path begins at this file's folder, as in `\"parts/combat\"`, and has no `:`"),
        ("parts\\a", "a path has `/` between its folders, on Windows too"),
        ("", "expected the path of a file, such as `\"parts/combat\"`"),
        ("parts/", "expected the path of a file, such as `\"parts/combat\"`"),
        ("a\tb", "expected the path of a file, such as `\"parts/combat\"`"),
        ("gone", "cannot read gone.toml: there is no such file"),
        ("old", "old.toml cannot be extended or included: write `version = 3` in it"),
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
        "  |",
        "  = note: used as `$mine` at base.toml:5:54",
        "  = note: used as `$word` at part.toml:8:29",
        "  = note: included at base.toml:5:15",
        "  = note: extended at test.toml:2:1",
    ];
    assert_eq!(error.unwrap_err().to_string(), expected.join("\n"));
}
