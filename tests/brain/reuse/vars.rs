//! Vars, and the mistakes in them.

use crate::game::Play;
use crate::roster::{file, load, messages, mistakes};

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
