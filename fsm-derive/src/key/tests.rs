//! Which errors an enum gets, and what they suggest. `tests/ui` has each error alone.

use std::fmt::Write;

use crate::errors::Errors;

fn errors(variants: &str) -> Vec<String> {
    let input = syn::parse_str(&format!("enum Key {{ {variants} }}")).unwrap();
    let mut errors = Errors::default();
    super::validate(&super::parse(&input, &mut errors), &mut errors);
    errors.messages()
}

#[test]
fn every_cycle_is_reported() {
    assert_eq!(
        errors("#[fsm(parent = B)] A, #[fsm(parent = A)] B, #[fsm(parent = C)] C"),
        [
            "the parents form a cycle, `A` in `B` in `A`: remove one `parent`",
            "the parents form a cycle, `C` in `C`: remove one `parent`",
        ]
    );
}

#[test]
fn an_unknown_parent_hides_no_cycle_and_has_no_echo() {
    assert_eq!(
        errors("#[fsm(history)] Outer, #[fsm(parent = Outr)] A, #[fsm(parent = B)] B"),
        [
            "`Key` has no variant `Outr`: did you mean `Outer`?",
            "the parents form a cycle, `B` in `B`: remove one `parent`",
        ]
    );
    assert_eq!(errors("#[fsm(history)] Outer, #[fsm(parent = Outr)] A").len(), 1);
}

#[test]
fn each_branch_that_is_too_deep_is_reported() {
    let mut variants = String::from("A0, B0,");
    for (outer, inner) in (0..100).zip(1..) {
        write!(variants, "#[fsm(parent = A{outer})] A{inner},").unwrap();
        write!(variants, "#[fsm(parent = B{outer})] B{inner},").unwrap();
    }
    assert_eq!(errors(&variants), ["states nest at most 100 deep: move this one further out"; 2]);
}

#[test]
fn a_misspelt_parent_option_makes_no_second_initial() {
    assert_eq!(
        errors("#[fsm(initial)] Outer, #[fsm(parnt = Outer, initial)] Inner"),
        ["unknown option `parnt`: did you mean `parent`?"]
    );
}

#[test]
fn an_unknown_target_hides_no_fault_of_the_tree() {
    assert_eq!(
        errors("#[fsm(history, done = Opne)] Shut, Open"),
        [
            "`Key` has no variant `Opne`: did you mean `Open`?",
            "`Shut` has no children for `history`: give a variant `parent = Shut`, or remove `history`",
        ]
    );
}

#[test]
fn unreachable_states_come_as_declared() {
    let found = errors("#[fsm(to(A))] A, B, #[fsm(parent = A)] C, #[fsm(parent = A)] D");
    assert_eq!(found.iter().map(|it| &it[..3]).collect::<Vec<_>>(), ["`B`", "`D`"]);
}

#[test]
fn a_suggestion_counts_characters_and_not_bytes() {
    assert_eq!(
        errors("#[fsm(done = 攻撃)] 待機"),
        ["`Key` has no variant `攻撃`: add it, or name one that exists"]
    );
}

#[test]
fn a_tie_between_suggestions_goes_by_the_alphabet() {
    assert_eq!(
        errors("#[fsm(done = Xalk)] Walk, Talk"),
        ["`Key` has no variant `Xalk`: did you mean `Talk`?"]
    );
}

#[test]
fn a_raw_name_is_compared_without_its_prefix_and_suggested_with_it() {
    assert_eq!(
        errors("#[fsm(done = mov)] r#move"),
        ["`Key` has no variant `mov`: did you mean `r#move`?"]
    );
}

#[test]
fn only_the_first_fifty_unknown_names_get_a_suggestion() {
    let found = errors(&format!("#[fsm(to({}))] Open", "Opne,".repeat(60)));
    let suggestions = found.iter().filter(|it| it.ends_with("did you mean `Open`?"));
    assert_eq!((found.len(), suggestions.count()), (60, 50));
}

#[test]
fn shallow_history_leads_to_the_initial_state_of_what_it_remembers() {
    let with = |history| {
        errors(&format!(
            "#[fsm(to(Outer, Second), {history})] Outer, #[fsm(parent = Outer)] Start,
             #[fsm(parent = Outer)] Inner,
             #[fsm(parent = Inner)] First, #[fsm(parent = Inner)] Second"
        ))
    };
    assert_eq!(with("history"), [""; 0]);
    assert!(matches!(&with("history = deep")[..], [only] if only.starts_with("`First` cannot")));
}
