//! Nested states.

use self::Cat::*;
use crate::support::*;

// Declared out of chart order, with children before their parents.
key! {
    enum Cat {
        #[fsm(parent = Hunt)] Stalk,
        Awake,
        Asleep,
        #[fsm(parent = Awake)] Hunt,
        #[fsm(parent = Awake, initial)] Sit,
        #[fsm(parent = Hunt)] Pounce,
    }
}

#[test]
fn chart_order_is_depth_first_with_siblings_as_declared() {
    assert!(
        FsmManager::<Cat>::new().registered_states().eq([Awake, Hunt, Stalk, Pounce, Sit, Asleep])
    );
}

#[test]
fn parents_enter_and_update_first_and_exit_last() {
    let mut test = stopped([]);
    test.start().assert_log([Enter(Awake), Enter(Sit)]);
    test.set_current_state(Hunt).assert_log([Exit(Sit), Enter(Hunt), Enter(Stalk)]);
    test.tick().assert_log([Awake, Hunt, Stalk].map(Update));
    test.set_current_state(Asleep).assert_log([
        Exit(Stalk),
        Exit(Hunt),
        Exit(Awake),
        Enter(Asleep),
    ]);
    test.set_current_state(Pounce).assert_log([
        Exit(Asleep),
        Enter(Awake),
        Enter(Hunt),
        Enter(Pounce),
    ]);
    test.stop().assert_log([Pounce, Hunt, Awake].map(Exit));
}

#[test]
fn an_active_parent_is_entered_again_by_set_and_left_alone_by_change() {
    let mut test = stopped([]);
    test.start_in(Pounce)
        .clear_log()
        .step(|fsm, notes| fsm.change_state(notes, Hunt))
        .assert_log([]);
    test.set_current_state(Hunt).assert_log([Exit(Pounce), Exit(Hunt), Enter(Hunt), Enter(Stalk)]);
}

#[test]
fn only_leaves_must_be_registered() {
    let mut test = stopped([]);
    test.unregister(Awake).unregister(Hunt).unregister(Stalk).start().clear_log();
    let result = test.call(|fsm, notes| fsm.set_current_state(notes, Hunt));
    assert_refused!(result, NotRegistered { state: Stalk, .. });
    test.assert_log([]).set_current_state(Pounce).assert_active([Awake, Hunt, Pounce]);
}

#[test]
fn a_parents_request_skips_the_children_that_it_exits_or_enters() {
    let mut test = running([(Awake, goes(Hook::Update, Stalk))]);
    test.tick().assert_log([Update(Awake), Exit(Sit), Enter(Hunt), Enter(Stalk)]);
}

#[test]
fn requests_on_entry_wait_for_the_transition_and_lapse_with_their_visit() {
    let mut test = running([(Hunt, goes(Hook::Enter, Pounce)), (Stalk, goes(Hook::Enter, Asleep))]);
    test.set_current_state(Hunt);
    test.assert_log([Exit(Sit), Enter(Hunt), Enter(Stalk), Exit(Stalk), Enter(Pounce)]);
}

#[test]
fn each_visit_has_its_own_time_and_timers() {
    let cancels = on(Hook::Enter, |fsm| fsm.cancel_timers());
    let awake = reads(|fsm| fsm.time_in_state())
        .enter(|_, fsm| fsm.set_current_state_after(Asleep, ms(30)));
    let mut test = running([(Awake, awake), (Stalk, cancels)]);
    test.tick().set_current_state(Stalk).tick().assert_notes(["0ns", "10ms", "20ms"]);
    assert_eq!(test.fsm().time_in_state(), ms(10));
    test.tick().assert_state(Asleep);
}

#[test]
fn current_is_the_leaf() {
    let mut test = stopped([]);
    let fsm = test.start_in(Pounce).fsm();
    assert_eq!(
        (fsm.current_state(), fsm.is_in(Awake), fsm.is_in(Sit)),
        (Some(Pounce), true, false)
    );
    assert_eq!(
        [Awake, Pounce, Sit].map(|it| fsm.current_in(it)),
        [Some(Pounce), Some(Pounce), None]
    );
}

#[test]
fn a_parents_previous_lies_outside_it_so_that_reverting_leaves_it() {
    let mut test = running([(Hunt, on(Hook::Message, |fsm| fsm.revert_to_previous_state()))]);
    test.set_current_state(Stalk).set_current_state(Pounce).assert_previous(Some(Stalk));
    test.set_current_state(Hunt).send("give up").assert_active([Awake, Sit]);
    test.assert_previous(Some(Stalk));
}

#[test]
fn a_state_between_the_asker_and_its_transition_still_has_its_turn() {
    use Hero::{Alive, Basic, Dash, Form, Ground, Idle, Motion};

    let mut test = running([(Motion, goes(Hook::Update, Dash))]);
    let before = [Update(Alive), Update(Form), Update(Basic), Update(Motion)];
    test.tick().assert_log(before.into_iter().chain([Exit(Idle), Enter(Dash), Update(Ground)]));
}
