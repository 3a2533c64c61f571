//! What a designer reads when a transition's terms are wrong.

use super::a;
use crate::game::{self, Play};
use crate::roster::{file, messages};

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
        ("when = 'seen', do = []", "this transition leads nowhere: add `to = \"state\"`"),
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
        (
            "after = '5.s', to = 'a'",
            "this is not a time: write a number and its unit in quotes, such as \"1.5s\", \"250ms\" or \"2min\"",
        ),
        (
            "on = 'odd', choose = ['a']",
            "expected a choice, such as `{ to = \"state\", weight = 2 }`",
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
            format!(" {what} needs a newer format: write `version = 3` at the top of the file");
        assert!(matches!(&found[..], [only] if only.ends_with(&expected)), "{found:?}");
    }
    Play::start(&game::brain(&["name = 'a', enter = [{ log = '$a' }, { log = '$$b' }]"]))
        .logged("$a $$b");
}
