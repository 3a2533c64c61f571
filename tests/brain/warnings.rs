//! Transitions that can never fire, and vars that nothing uses.

use crate::game::{self, brief};
use crate::roster::{file, load};

const MESSAGE: &str = "this can never fire, since an earlier transition takes the same message";

/// `a` is inside `top` and holds `inner`. `other` is in another layer, and `cool` has a cooldown.
fn warnings(of_top: &str, of_a: &str) -> Vec<String> {
    let (top, a) = (
        format!("name = 'top', parent = 'one', transitions = [{of_top}]"),
        format!("name = 'a', parent = 'top', transitions = [{of_a}]"),
    );
    let others = [
        "name = 'inner', parent = 'a'",
        "name = 'b', parent = 'top'",
        "name = 'out', parent = 'one'",
        "name = 'cool', parent = 'one', cooldown = '1s'",
    ];
    let text = file(
        "parallel = true",
        &[&["name = 'one'", "name = 'other'", &top, &a], &others[..]].concat(),
    );
    let brain = load(&[("test", &text)]);
    brain
        .warnings()
        .iter()
        .map(|it| it.message().to_owned())
        .filter(|it| !it.starts_with("nothing leads"))
        .collect()
}

#[test]
fn a_second_on_for_one_message_is_warned_of_unless_the_first_can_be_passed_over() {
    let after = |first| warnings("", &format!("{{ {first} }}, {{ on = 'odd', to = 'b' }}"));
    for first in [
        "on = 'odd', to = 'out'",
        "on.any = [{ over = 1 }, 'odd'], to = 'out'",
        "on = 'odd', do = 'rest'",
    ] {
        assert_eq!(after(first), [MESSAGE]);
    }
    for first in [
        "on = 'odd', when = 'seen', to = 'out'",
        "on = 'odd', to = 'cool'",
        "on = 'odd', pop = true",
        "on.over = 1, to = 'out'",
    ] {
        assert_eq!(after(first), [""; 0]);
    }
}

#[test]
fn a_second_when_is_warned_of_likewise() {
    let after = |first| warnings("", &format!("{{ {first} }}, {{ when = 'x < 1', to = 'b' }}"));
    assert_eq!(
        after("when = 'seen or x<1', to = 'out'"),
        ["this can never fire, since an earlier transition has the same `when`"]
    );
    for first in [
        "when = 'x < 1', do = 'rest'",
        "when = 'x < 1', to = 'cool'",
        "when = 'seen', to = 'out', else = 'cool'",
    ] {
        assert_eq!(after(first), [""; 0]);
    }
}

#[test]
fn an_after_is_warned_of_only_if_another_surely_leaves_first() {
    let beside =
        |other: &str| warnings("", &format!("{{ after = '5s', to = 'b' }}, {{ {other} }}"));
    for other in [
        "after = '2s', to = 'out'",
        "after = '2s', to = 'a'",
        "after = ['1s', '2s'], choose = [{ to = 'b' }, { to = 'top' }]",
        "after = '2s', when = 'seen', to = 'b', else = 'out'",
    ] {
        assert_eq!(
            beside(other),
            ["this can never fire, since another `after` leaves this state within 2s"]
        );
    }
    for other in [
        "to = 'inner'",
        "to = 'other'",
        "to = 'cool'",
        "push = 'b'",
        "do = 'rest'",
        "when = 'seen', to = 'b'",
        "when = 'seen', else = 'out'",
        "choose = [{ to = 'b', when = 'seen' }, { to = 'out', weight = 0 }]",
    ] {
        assert_eq!(beside(&format!("after = '2s', {other}")), [""; 0]);
    }
    assert_eq!(
        warnings("", "{ after = '5s', to = 'inner' }, { after = '2s', to = 'inner' }"),
        [
            "this can never fire, since only the soonest `after` to one target does: give it a `do`, or a state of its own"
        ]
    );
    assert_eq!(beside("after = ['1s', '6s'], to = 'out'"), [""; 0]);
    assert_eq!(
        warnings("{ after = '2s', to = 'out' }", "{ after = '5s', to = 'b' }"),
        ["this can never fire, since an `after` of a parent leaves it within 2s"]
    );
    assert_eq!(warnings("{ after = '9s', to = 'out' }", "{ after = '5s', to = 'b' }"), [""; 0]);
    let stays = "{ after = '5s', do = 'rest' }, { after = '2s', do = 'rest' }";
    assert_eq!(warnings("", stays), [""; 0]);
}

#[test]
fn an_after_to_its_own_cooldown_and_a_parts_dead_when_are_warned_of() {
    let dead = "anywhere.transitions = [{ when = 'seen', to = 'x' }, { when = 'seen', to = 'y' }]";
    let host =
        "name = 'a', include = 'part', cooldown = '1s', transitions = { after = '1s', to = 'a' }";
    let brain =
        load(&[("test", &file("", &[host])), ("part", &file(dead, &["name = 'x'", "name = 'y'"]))]);
    assert_eq!(
        brain.warnings().iter().map(brief).collect::<Vec<_>>(),
        [
            "2:63 this can never fire, since an earlier transition has the same `when`",
            "4:74 this can never go there, since a state with a `cooldown` is not entered again while it is active"
        ]
    );
}

#[test]
fn version_1_gets_those_warnings_too() {
    let brain = game::brain(&[
        "name = 'a', transitions = [{ on = 'odd', to = 'a' }, { on = 'odd', to = 'a' }]",
    ]);
    assert_eq!(brain.warnings().iter().map(brief).collect::<Vec<_>>(), [format!("3:63 {MESSAGE}")]);
}

#[test]
fn a_var_is_unused_only_if_no_file_of_its_scope_names_it() {
    let base = file(
        "vars = { a = 1, b = 2, c = 3 }",
        &["name = 's', transitions = { when = 'x > $a', to = 's' }"],
    );
    let own = file("extends = 'base'", &["name = 's', transitions = [], enter.walk.speed = '$b'"]);
    let brain = load(&[("test", &own), ("base", &base)]);
    assert_eq!(
        brain.warnings().iter().map(brief).collect::<Vec<_>>(),
        ["2:24 nothing uses `$c`: use it, or remove it"]
    );
}
