//! States made of closures.

use crate::support::{Flat::*, *};

type State = FnState<Flat>;

fn notes_of(state: State) -> String {
    let mut test = FsmTest::alone(A, state, Notes::new());
    test.run_every_hook().tick().send("hello").set_current_state(B).context().join(" ")
}

fn every_hook() -> State {
    let state =
        State::new().enter(note("enter")).fixed_update(note("fixed")).update(note("update"));
    state.late_update(note("late")).exit(note("exit")).message(answers("message", Handled::No))
}

fn answers(
    text: &'static str,
    answer: Handled,
) -> impl Fn(&mut Notes, &&str, &mut FsmControl<Flat>) -> Handled {
    move |notes, _, _| {
        notes.push(text.into());
        answer
    }
}

fn is_handled(state: State) -> bool {
    running([(A, state)]).call(|fsm, notes| fsm.send(notes, "hello")).unwrap().into()
}

fn can_exit(state: State) -> bool {
    running([(A, state)]).queue_state(B).fsm().is_in(B)
}

/// One test for each hook that takes only the context and the control.
macro_rules! action_tests {
    ($($word:literal: $add:ident $replace:ident $wrap:ident;)*) => {$(
        #[test]
        fn $add() {
            let with = |text: &str| "enter fixed update late message exit".replace($word, text);
            assert_eq!(notes_of(every_hook().$add(note("more"))), with(concat!($word, " more")));
            assert_eq!(notes_of(every_hook().$replace(note("other"))), with("other"));
            let twice = every_hook().$wrap(|notes, fsm, inner| {
                inner(notes, fsm);
                notes.push("and".into());
                inner(notes, fsm);
            });
            assert_eq!(notes_of(twice), with(concat!($word, " and ", $word)));
        }
    )*};
}

action_tests! {
    "enter": enter replace_enter wrap_enter;
    "update": update replace_update wrap_update;
    "fixed": fixed_update replace_fixed_update wrap_fixed_update;
    "late": late_update replace_late_update wrap_late_update;
    "exit": exit replace_exit wrap_exit;
}

#[test]
fn message_closures_all_run_and_either_can_handle() {
    let yes = || State::new().message(answers("yes", Handled::Yes));
    assert!(!is_handled(State::default()));
    assert!(is_handled(yes().message(answers("no", Handled::No))));
    assert!(!is_handled(yes().replace_message(answers("no", Handled::No))));
    assert_eq!(notes_of(yes().message(answers("no", Handled::No))), "yes no");
    assert_eq!(notes_of(yes().replace_message(answers("no", Handled::No))), "no");
}

#[test]
fn a_wrapper_can_change_the_message() {
    let hears = State::new().message(|_, message, _| (*message == "HELLO").into());
    assert!(is_handled(hears.wrap_message(|notes, _, fsm, inner| inner(notes, &"HELLO", fsm))));
}

#[test]
fn exit_guards_must_all_hold() {
    let guard = |answer| State::new().exit_guard(move |_, _| answer);
    assert!(can_exit(State::new()) && can_exit(guard(true).exit_guard(|_, _| true)));
    assert!(!can_exit(guard(false).exit_guard(|_, _| true)));
    assert!(!can_exit(guard(true).exit_guard(|_, _| false)));
    assert!(!can_exit(guard(false).update(note("another hook"))));
    assert!(can_exit(guard(false).replace_exit_guard(|_, _| true)));
    assert!(can_exit(guard(false).wrap_exit_guard(|notes, fsm, inner| !inner(notes, fsm))));
}

#[test]
fn any_state_can_be_extended_boxed_or_not() {
    struct Greets;
    impl FsmState<Flat> for Greets {
        fn on_enter(&mut self, notes: &mut Notes, _: &mut FsmControl<Flat>) {
            notes.push("hello".into());
        }
    }
    assert_eq!(notes_of(State::extending(Greets).enter(note("there"))), "hello there");
    assert_eq!(notes_of(State::extending(BoxedState::new(Greets)).exit(note("bye"))), "hello bye");
}

#[test]
fn a_closure_keeps_its_data_between_visits() {
    let mut visits = 0;
    let counts = State::new().enter(move |notes, _| {
        visits += 1;
        notes.push(format!("{visits}"));
    });
    running([(A, counts)]).set_current_state(A).assert_notes(["1", "2"]);
}
