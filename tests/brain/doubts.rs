//! Lines that load, and cannot do what they say.

use crate::game::brief;
use crate::roster::{self, load};
use crate::version_3::file;

fn warnings_of(text: &str) -> Vec<String> {
    let brain = load(&[("test", text)]);
    let all = brain.warnings().iter().filter(|it| !it.message().starts_with("nothing "));
    all.map(|it| it.message().to_owned()).collect()
}

/// `a` is inside `top`, beside `b`. `cool` has a cooldown.
fn warnings(anywhere: &str, of_top: &str, of_a: &str) -> Vec<String> {
    let top = format!(
        "vars.level = 50\nmemory.n = {{ min = 0, max = 100 }}\nanywhere.transitions = [{anywhere}]"
    );
    let states = [
        &format!("name = 'top', transitions = [{of_top}]"),
        &format!("name = 'a', parent = 'top', transitions = [{of_a}]"),
        "name = 'b', parent = 'top'",
        "name = 'out'",
        "name = 'cool', cooldown = '1s'",
    ];
    warnings_of(&file(&top, &states))
}

#[track_caller]
fn assert_warns(found: &[String], start: &str) {
    let is_right = if start.is_empty() {
        found.is_empty()
    } else {
        matches!(found, [only] if only.starts_with(start))
    };
    assert!(is_right, "{found:?} for {start:?}");
}

#[test]
fn a_when_from_anywhere_that_goes_on_holding() {
    let (flee, count) = ("{ when = 'n > 5', to = 'out' }", "{ when = 'n < 9', do.add.n = 1 }");
    let stun = "{ on = 'odd', push = 'cool' }";
    let careful = "{ when.all = ['n > 5', { not.in = 'cool' }], to = 'out' }";
    for (anywhere, start) in [
        ([flee, count], "this is not tried while the `when` above that leads to `out` holds"),
        ([count, flee], ""),
        ([flee, stun], "while this holds, it ends each push of `cool` after one frame"),
        ([careful, stun], ""),
    ] {
        assert_warns(&warnings(&anywhere.join(","), "", ""), start);
    }
    let anywhere = format!("memory.n = 0\nanywhere.transitions = [{flee}, {count}, {stun}]");
    assert_warns(
        &warnings_of(&file(&anywhere, &["name = 'cool'", "name = 'out', final = true"])),
        "",
    );
}

#[test]
fn a_variant_that_drops_the_reactions_of_its_base() {
    let base = file("anywhere.transitions = [{ on = 'odd', do.log = 'ouch' }]", &["name = 'a'"]);
    for (list, start) in [
        (
            "{ on = 'odd', do.log = 'woof' }",
            "this list replaces the base's, and so its reaction to `odd`",
        ),
        ("{ on = 'odd', do.log = 'woof' }, '...'", ""),
        ("{ on = 'odd', do.log = 'woof', consume = true }", ""),
    ] {
        let variant = format!("version = 3\nextends = 'base'\nanywhere.transitions = [{list}]");
        let brain = load(&[("test", &variant), ("base", &base)]);
        assert_warns(
            &brain.warnings().iter().map(|it| it.message().into()).collect::<Vec<_>>(),
            start,
        );
    }
}

#[test]
fn a_slip_of_a_newcomer_names_the_way_out() {
    for (transition, advice) in [
        ("{ on = 'odd', to = 'a', once = true }", "declare a memory"),
        ("{ when = '$n > 3', to = 'a' }", "it is a memory"),
        ("{ when = 'odd', to = 'a' }", "a message goes after `on`"),
        ("{ on = 'odd', do = [{ log = 'x', set.n = 1 }] }", "write `{ log = .. }, { set = .. }`"),
    ] {
        let text = file("memory.n = 0", &[&format!("name = 'a', transitions = [{transition}]")]);
        let error = roster::try_load(&[("test", &text)]).unwrap_err();
        assert!(error.problems()[0].message().contains(advice), "{error}");
    }
    let brain = load(&[("test", &file("", &["name = 'idle'", "name = 'Idle'"]))]);
    assert_eq!(
        brain.warnings()[0].message(),
        "nothing leads to `Idle`: capitals matter, so did you mean `idle`?"
    );
}

#[test]
fn a_condition_whose_answer_is_known() {
    for (condition, start) in [
        ("$level > 30", "this is `50 > 30`, which is always true. A var never changes"),
        ("seen and $level * 2 < 3", "this is `100 < 3`, which is always false"),
        ("time == 2.05", "`time` moves in steps of a frame"),
        ("2 != time - 1", "`time` moves in steps of a frame"),
        ("n > 100", "this is never true, since `n` has a `max` of 100"),
        ("0 > n", "this is never true, since `n` has a `min` of 0"),
        ("visits == 0", "this is never true, since `visits` is 1 on the first visit"),
        ("x < 3 and seen and x > 5", "this can never fire, since `x` cannot be both"),
        ("n >= 100 or n <= 0 or n != 200", ""),
        ("x < $level and x >= 3 and y > 90 and time >= 2", ""),
    ] {
        assert_warns(&warnings("", "", &format!("{{ when = '{condition}', to = 'b' }}")), start);
    }
}

#[test]
fn a_when_that_one_above_always_hides() {
    for (first, second, is_hidden) in [
        ("when = 'x < 40'", "x < 30", true),
        ("when = 'x <= 40'", "40 > x and seen", true),
        ("when = 'x < 40 or near'", "x == 3 or near and seen", true),
        ("when = 'not x < 40'", "x > 40", true),
        ("when = 'seen'", "near and seen", true),
        ("when = 'x < 30'", "x < 40", false),
        ("when = 'x < 40'", "x <= 40", false),
        ("when = 'x < 40 and seen'", "x < 30", false),
        ("when = 'x < 40'", "y < 30", false),
        ("when = 'x < 40', for = '1s'", "x < 30", false),
    ] {
        let rules = format!("{{ {first}, to = 'out' }}, {{ when = '{second}', to = 'b' }}");
        assert_warns(
            &warnings("", "", &rules),
            if is_hidden { "this can never fire, since `" } else { "" },
        );
    }
    let between = "{ when = 'n < 40', to = 'out' }, { when = 'seen', do.set.n = 0 }, { when = 'n < 30', to = 'b' }";
    assert_warns(&warnings("", "", between), "");
}

#[test]
fn a_when_whose_target_is_always_active() {
    for (keys, start) in [
        (
            "choose = [{ to = 'b' }, { to = 'a' }]",
            "this never draws, since a `when` stays while one of its choices is active, as `a`",
        ),
        ("choose = [{ to = 'b' }, { push = 'top' }]", "this never draws"),
        ("to = 'a', do = 'rest'", "this does nothing, since a `when` does not enter `a`"),
        ("push = 'top'", "this does nothing"),
        ("to = 'a', else = 'b'", ""),
        ("choose = [{ to = 'b' }, { to = 'out' }]", ""),
    ] {
        assert_warns(&warnings("", "", &format!("{{ when = 'seen', {keys} }}")), start);
    }
}

#[test]
fn a_do_that_a_cooldown_would_skip() {
    for (keys, start) in [
        ("do = 'rest', to = 'cool'", "while `cool` cools down, this is passed over with its `do`"),
        ("do.add.n = 1, choose = { push = 'cool' }", "while `cool` cools down"),
        ("do.set.n = 0, push = 'cool'", ""),
        ("do = 'rest', choose = [{ to = 'cool' }, { to = 'b' }]", ""),
        ("to = 'cool'", ""),
    ] {
        assert_warns(&warnings(&format!("{{ on = 'odd', {keys} }}"), "", ""), start);
    }
}

#[test]
fn a_reaction_that_a_message_does_not_reach() {
    let hurt = "{ on = 'odd', do.log = 'hurt' }";
    for (keys, start) in [
        ("to = 'out'", "this leaves `top`, so its reaction to `odd` at test.toml:6 does not run"),
        ("push = 'top'", "this leaves `top`"),
        ("to = 'out', consume = true", ""),
        ("to = 'out', do.log = 'less'", ""),
        ("to = 'b'", ""),
    ] {
        let rule = format!("{{ on = 'odd', {keys} }}");
        assert_warns(&warnings("", hurt, &rule), start);
        assert_warns(&warnings(hurt, "", &rule), "");
    }
    let after = |first: &str| warnings("", "", &format!("{{ on = 'odd', {first} }}, {hurt}"));
    assert_warns(
        &after("consume = true"),
        "this can never fire, since an earlier transition takes",
    );
    assert_warns(&after("to = 'b'"), "");
    assert_warns(&after("do = 'rest'"), "");

    let swallowed =
        "this keeps `odd` from the reaction at test.toml:2: with `version = 3` both run";
    for (keys, start) in [
        ("do = 'rest'", swallowed),
        ("to = 'a'", swallowed),
        ("do = []", ""),
        ("do.log = 'less'", ""),
    ] {
        let a = format!("name = 'a', transitions = {{ on = 'odd', {keys} }}");
        assert_warns(
            &warnings_of(&roster::file(&format!("anywhere.transitions = {hurt}"), &[&a])),
            start,
        );
    }
}

#[test]
fn a_pop_with_nothing_to_go_back_to() {
    let only_pop =
        "only a pop leads out of `stun`, and this pauses nothing to go back to: use `push`";
    let (pop, or_out) = (
        "{ after = '1s', pop = true }",
        "{ after = '1s', pop = true }, { when = 'seen', to = 'a' }",
    );
    for (of_a, of_stun, start) in [
        ("{ on = 'odd', to = 'stun' }", pop, only_pop),
        ("{ on = 'odd', push = 'stun' }, { when = 'seen', reset = 'stun' }", pop, only_pop),
        ("{ on = 'odd', push = 'stun' }, { when = 'seen', to = 'stun' }", pop, only_pop),
        ("{ on = 'odd', to = 'stun' }", or_out, "this can never pop, since no `push` leads here"),
        ("{ on = 'odd', push = 'stun' }", pop, ""),
        ("{ on = 'odd', push = 'fall' }", pop, ""),
        ("{ on = 'odd', do.go = 'stun' }", pop, ""),
        // Only the game's code leads there, and it may push.
        ("", pop, ""),
    ] {
        let [a, stun] = [("a", of_a), ("stun", of_stun)]
            .map(|(name, it)| format!("name = '{name}', transitions = [{it}]"));
        let fall = "name = 'fall', transitions = { after = '1s', to = 'stun' }";
        let states = [&a, &stun, fall];
        assert_warns(
            &warnings_of(&file("", &states[..if of_a.contains("fall") { 3 } else { 2 }])),
            start,
        );
    }
}

#[test]
fn a_ring_that_takes_no_time() {
    let ring = |top, time: &str| {
        let back =
            format!("name = 'c', parent = 'b', transitions = {{ after = '{time}', to = 'a' }}");
        warnings_of(&file(
            top,
            &["name = 'a', transitions = { after = '0s', to = 'b' }", "name = 'b'", &back],
        ))
    };
    assert_warns(&ring("", "0s"), "this begins a ring of `after`s that take no time");
    assert_warns(&ring("", "1ms"), "");
    assert_warns(&ring("exact_time = false", "0s"), "");
}

#[test]
fn a_memory_that_nothing_names() {
    let brain = load(&[(
        "test",
        &file("memory = { hits = 0, hts.max = 3 }", &["name = 'a', enter.add.hits = 1"]),
    )]);
    assert_eq!(
        brain.warnings().iter().map(brief).collect::<Vec<_>>(),
        ["2:22 nothing uses `hts`: use it, or remove it"]
    );
}
