//! What the checker says of the new keys.

use super::file;
use crate::roster::{self, try_load};

#[track_caller]
fn refusal(text: &str) -> String {
    let error = try_load(&[("test", text)]).unwrap_err();
    error.problems().iter().map(fsm_brain::Problem::message).collect::<Vec<_>>().join(" | ")
}

#[test]
fn a_memory_needs_a_name_of_its_own_and_a_range_that_holds_its_start() {
    for (memory, expected) in [
        ("x = 0", "`x` is one of the game's values: give the memory another name"),
        ("seen = 0", "`seen` is one of the game's decisions: give the memory another name"),
        ("time = 0", "`time` is built in: give the memory another name"),
        ("or = 0", "`or` is built in: give the memory another name"),
        (
            "'hit-count' = 0",
            "a memory's name has only letters, digits and `_`, and does not begin with a digit",
        ),
        (
            "2nd = 0",
            "a memory's name has only letters, digits and `_`, and does not begin with a digit",
        ),
        (
            "n = true",
            "expected a number, or a table such as `{ start = 0, min = 0, max = 100 }`. For yes and no, use 1 and 0",
        ),
        ("n = nan", "expected an ordinary number"),
        ("n.mx = 1", "there is no key `mx`: did you mean `max`?"),
        ("n = { min = 2, max = 1 }", "its `min`, 2, is above its `max`, 1"),
        ("n = { start = 2, max = 1 }", "it starts at 2, beyond its `max` of 1: change `start`"),
        (
            "initial = 'a'",
            "under `[memory]` this is a memory: move `initial` above the first `[section]`",
        ),
    ] {
        assert_eq!(refusal(&file(&format!("memory = {{ {memory} }}"), &["name = 'a'"])), expected);
    }
}

#[test]
fn each_key_and_built_in_says_where_it_belongs() {
    let dt = "`dt` is the length of an update: use it in an update's list, or in a `when` that has no `on` or `after`";
    for (rule, expected) in [
        ("on = 'odd', do = []", "this does nothing: to ignore the message, write `consume = true`"),
        ("on = 'odd', do.add.hits = 'dt'", dt),
        ("after = '1s', when = 'dt > 0', to = 'a'", dt),
        ("on = 'odd', do.add.hit = 1", "there is no memory `hit`: did you mean `hits`?"),
        ("when = 'hit > 1', to = 'a'", "there is no value `hit`: did you mean `hits`?"),
        (
            "when = 'hits', to = 'a'",
            "this is a number, which is neither true nor false: compare it, as with `> 0`",
        ),
        (
            "on = 'odd', do.add.speed = '$speed'",
            "there is no memory `speed`: it is a var, and a var never changes. Declare it under `[memory]` instead",
        ),
        (
            "on = 'odd', do.set.x = 1",
            "there is no memory `x`: it is one of the game's values, which only the game's actions change",
        ),
        (
            "on = 'odd', do.set.hits = true",
            "expected a number, or a calculation in quotes. For yes and no, use 1 and 0",
        ),
        (
            "on = 'odd', do.add = 'hits'",
            "`add` takes memories by name, as `{ add = { hits = 1 } }`",
        ),
        (
            "on = 'odd', when = 'seen', for = '1s', to = 'a'",
            "`for` goes with a `when` that has no `on` or `after`",
        ),
        (
            "when = 'seen', for = '1s', else = 'a'",
            "`for` takes no `else`: write a second transition",
        ),
        (
            "when = 'seen', chance = 0.5, to = 'a'",
            "`chance` beside a `when` would be drawn on every frame, so it would depend on the frame rate: put it beside an `after` or an `on`",
        ),
        (
            "on = 'odd', chance = 30, to = 'a'",
            "a chance is a number from 0 to 1: for 30%, write `0.3`",
        ),
        (
            "after = '1s', chance = 0.5, else = 'a'",
            "this transition leads nowhere: add `to = \"state\"`",
        ),
        (
            "on = 'odd', chance = 0.5, to = 'a', else = 'a'",
            "`on` takes no `else`: add a transition below, with the same `on` and no `when`",
        ),
        ("when = 'seen', consume = true, to = 'a'", "`consume` goes only with `on`"),
        ("after = '1s', restart = true, to = 'a'", "`restart` goes only with `on`"),
        (
            "on = 'odd', restart = true, do = 'rest'",
            "`restart` needs a state to enter: add `to = \"state\"`",
        ),
        ("on = 'odd', no_repeat = true, to = 'a'", "`no_repeat` goes only with `choose`"),
    ] {
        let state = format!("name = 'a', transitions = {{ {rule} }}");
        assert_eq!(refusal(&file("memory.hits = 0\nvars.speed = 1", &[&state])), expected);
    }
    assert_eq!(refusal(&file("memory.n = 0", &["name = 'a', enter.add.n = 'dt'"])), dt);
    assert_eq!(
        refusal(&file("parallel = true", &["name = 'a', final = true"])),
        "a layer lasts as long as its parent: put a final state inside it"
    );
}

#[test]
fn a_part_sees_no_memory_that_it_does_not_declare() {
    let (host, part) = ("name = 'a', include = 'part'", file("", &["name = 'b', enter.add.n = 1"]));
    assert_eq!(
        roster::mistakes(&[("test", &file("memory.n = 0", &[host])), ("part", &part)]),
        ["part:4:25 there is no memory `n`: declare it in this file, under `[memory]`"]
    );
}

#[test]
fn version_2_is_told_what_needs_version_3() {
    for (top, keys, what) in [
        ("memory.n = 0", "", "memory"),
        ("", ", final = true", "final"),
        ("", ", enter.set.n = 1", "set"),
        ("", ", transitions = { when = 'dt > 0', to = 'a' }", "dt"),
        ("", ", transitions = { on = 'odd', consume = true }", "consume"),
        ("", ", transitions = { when = 'seen', for = '1s', to = 'a' }", "for"),
    ] {
        assert_eq!(
            refusal(&roster::file(top, &[&format!("name = 'a'{keys}")])),
            format!("`{what}` needs a newer format: write `version = 3` at the top of the file")
        );
    }
}

#[test]
fn a_slip_from_another_language_is_given_its_fix() {
    for (keys, expected) in [
        (
            "transitions = { after = '1s', to = 'pop' }",
            "there is no state `pop`: to go back to what a push has paused, write `pop = true`",
        ),
        (
            "transitions = { after = '1s', to = 'finish' }",
            "there is no state `finish`: to go to `done`, write `do = [\"finish\"]`",
        ),
        (
            "transitions = { when = 'flag(6) and seen', to = 'a' }",
            "a name in a condition takes no brackets: write a decision with parameters outside the quotes, as `{ flag = ... }`, and join it to the rest with `all` or `any`",
        ),
        ("transitions = { when = 'x < 2(y + 1)', to = 'a' }", "write `*` before this `(`"),
        (
            "transitions = { when = 'x % 5 == 0', to = 'a' }",
            "a condition has no `%`: for a share, write `0.5 * 30`, and for every fifth time, count in a `[memory]`",
        ),
        (
            "update.walk = 3.5",
            "expected parameters by name, as `{ speed = ..., steps = ... }`, found 3.5",
        ),
    ] {
        assert_eq!(refusal(&file("", &[&format!("name = 'a', {keys}")])), expected);
    }
    let sound = file("", &["name = 'a'"]);
    for text in
        [format!("```toml\n{sound}```"), format!("\n```\n{sound}```\n"), format!("{sound}```\n")]
    {
        assert_eq!(
            refusal(&text),
            "this is the fence around a block of code, as on a web page: delete this line, and the one that closes it"
        );
    }
}
