//! A file that extends a base.

use fsm_brain::Brain;

use crate::game::Play;
use crate::roster::{file, load, messages, mistakes, states};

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
