//! Which name is suggested, and when none is.

use fsm_check::nearest;

#[test]
fn one_character_in_three_may_be_wrong() {
    for (name, expected) in [("ptarol", true), ("pxtrxl", true), ("pxtxxl", false), ("", false)] {
        assert_eq!(nearest(name, ["flee", "patrol"]), expected.then_some("patrol"), "{name}");
    }
    assert_eq!(nearest("攻撃", ["待機"]), None);
}

#[test]
fn case_and_outer_space_are_ignored() {
    assert_eq!(nearest("   IDLE   ", ["Idle"]), Some("Idle"));
}

#[test]
fn a_tie_does_not_depend_on_the_order() {
    assert_eq!(nearest("xalk", ["walk", "talk"]), Some("talk"));
    assert_eq!(nearest("xalk", ["talk", "walk"]), Some("talk"));
}

#[test]
fn names_over_a_hundred_characters_are_not_compared() {
    let [short, longest, over] = [99, 100, 101].map(|length| "é".repeat(length));
    assert_eq!(nearest(&short, [&*longest]), Some(&*longest));
    assert_eq!(nearest(&over, [&*longest]), None);
    assert_eq!(nearest(&longest, [&*over]), None);
}
