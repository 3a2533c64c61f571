//! Transitions that wait for `can_exit`.

use crate::support::{Flat::*, Hero::*, *};

fn queued<E: TestKey>(test: &Test<E>) -> Vec<(E, E)> {
    test.fsm().view().queued().map(|queued| (queued.state, queued.to)).collect()
}

#[test]
fn it_goes_at_once_if_it_can_and_otherwise_after_a_pass() {
    running([]).queue_state(A).assert_log([Exit(A), Enter(A)]);
    let mut test = running([(A, busy(20))]);
    test.queue_state(B).ticks(2).assert_log([Update(A), Update(A), Exit(A), Enter(B)]);
}

#[test]
fn no_other_transition_asks() {
    let stubborn = timed(10, A).exit_guard(|_, _| panic!("asked"));
    running([(A, stubborn)]).tick().set_current_state(B).revert().stop().assert_active([]);
}

#[test]
fn a_later_one_replaces_it_and_it_ends_with_the_visit() {
    running([(A, busy(20))])
        .queue_state(B)
        .queue_state(C)
        .ticks(5)
        .assert_transitions([Exit(A), Enter(C)]);
    running([(A, busy(20))]).queue_state(B).set_current_state(A).ticks(5).assert_state(A);
}

#[test]
fn hooks_see_what_is_queued_and_can_exit_sees_the_target() {
    let state = reads(|fsm| fsm.queued_state()).exit_guard(|_, fsm| fsm.next_state() == Some(C));
    let mut test = running([(A, state)]);
    test.queue_state(B).tick().assert_notes(["None", "Some(B)"]).queue_state(C).assert_state(C);
}

#[test]
fn from_a_hook_it_lapses_if_that_hooks_request_ends_the_visit() {
    let state = on(Hook::Update, |fsm| {
        fsm.queue_state(C);
        fsm.set_current_state(B);
    });
    running([(A, state)]).ticks(2).assert_transitions([Exit(A), Enter(B)]);
}

#[test]
fn of_one_hooks_calls_the_last_wins_except_across_layers() {
    let state =
        on(Hook::Update, |fsm| [Air, Wing, Dash].into_iter().for_each(|it| fsm.queue_state(it)));
    running([(Alive, state)]).tick().assert_transitions([
        Exit(Basic),
        Enter(Wing),
        Exit(Idle),
        Enter(Dash),
    ]);
}

#[test]
fn a_missing_target_is_refused_when_queued_and_again_when_it_goes() {
    let mut test = running([(A, busy(10))]);
    test.queue_state(B).unregister(C);
    assert_refused!(
        test.call(|fsm, notes| fsm.queue_state(notes, C)),
        NotRegistered { state: C, .. }
    );
    assert_refused!(test.unregister(B).try_tick(), NotRegistered { state: B, .. });
    test.tick().assert_transitions([]);
}

#[test]
fn it_waits_for_every_state_that_it_would_exit_and_no_other() {
    let mut test = running([(Basic, busy(99)), (Ground, busy(30)), (Idle, busy(10))]);
    test.queue_state(Air).ticks(2).assert_state(Idle).tick().assert_state(Air);
}

#[test]
fn it_belongs_to_the_outermost_state_that_it_would_exit() {
    let mut test = running([(Basic, busy(20)), (Idle, busy(20)), (Dash, busy(20))]);
    test.queue_state(Air).queue_state(Dash).queue_state(Wing);
    assert_eq!(queued(&test), [(Basic, Wing), (Ground, Air), (Idle, Dash)]);
    test.set_current_state(Dash).clear_log().ticks(2);
    test.assert_transitions([Exit(Basic), Enter(Wing), Exit(Dash), Exit(Ground), Enter(Air)]);
}

#[test]
fn cancelling_reaches_ancestors_and_descendants_and_from_the_global_state_all() {
    let cancels = || on(Hook::Update, |fsm| fsm.cancel_queued_state());
    let mut test = running([(Basic, busy(99)), (Idle, busy(99)), (Ground, cancels())]);
    test.queue_state(Dead).queue_state(Wing).queue_state(Air).queue_state(Dash).tick();
    assert_eq!(queued(&test), [(Basic, Wing)]);
    assert_eq!(queued(test.install_global(cancels()).tick()), []);

    let undecided = on(Hook::Update, |fsm| {
        fsm.queue_state(B);
        fsm.cancel_queued_state();
    });
    running([(A, undecided)]).tick().assert_transitions([]);
}

#[test]
fn after_a_pass_come_messages_then_queued_states_then_timers() {
    let states = [
        (Basic, timed(10, Wing)),
        (Idle, busy(10)),
        (Alive, on(Hook::Update, |fsm| fsm.send("x"))),
    ];
    let mut test = running(states);
    test.queue_state(Dash).tick().assert_log(
        [Alive, Form, Basic, Motion, Ground, Idle]
            .map(Update)
            .into_iter()
            .chain([Basic, Form, Idle, Ground, Motion, Alive].map(Message))
            .chain([Exit(Idle), Enter(Dash), Exit(Basic), Enter(Wing)]),
    );
}

#[test]
fn it_shows_no_message_whether_or_not_it_has_waited() {
    for wait in [0, 10] {
        let a = on(Hook::Message, |fsm| fsm.queue_state(B))
            .exit_guard(move |_, fsm| fsm.time_in_state() >= ms(wait));
        let mut test = running([(A, a), (B, reads(|fsm| fsm.message().copied()))]);
        assert_eq!(test.send("go").tick().context()[0], "None");
    }
}

#[test]
fn the_innermost_state_is_asked_first() {
    let unasked = FnState::<Hero>::new().exit_guard(|_, _| panic!("asked before its child agreed"));
    running([(Ground, unasked), (Idle, busy(99))]).queue_state(Air).tick().assert_state(Idle);
}

#[test]
fn two_for_different_layers_run_together_though_the_first_ends_the_visit() {
    let state = on(Hook::Update, |fsm| [Wing, Dash].into_iter().for_each(|it| fsm.queue_state(it)));
    let expected = [Exit(Basic), Enter(Wing), Exit(Idle), Enter(Dash)];
    running([(Basic, state)]).tick().assert_transitions(expected);
}

#[test]
fn cancelling_spares_what_the_same_hook_queued_for_another_layer() {
    let state = on(Hook::Update, |fsm| {
        fsm.queue_state(Wing);
        fsm.queue_state(Dash);
        fsm.cancel_queued_state();
    });
    running([(Basic, state)]).tick().assert_transitions([Exit(Idle), Enter(Dash)]);
}

#[test]
fn one_with_a_limit_is_tried_until_just_that_much_time_has_passed() {
    let mut test = running([(A, busy(30))]);
    test.queue_state_for(B, ms(30)).tick();
    assert_eq!(test.fsm().view().to_string(), "A for 10ms, B queued for 20ms");
    test.ticks(2).assert_state(B);
    running([(A, busy(30))]).queue_state_for(B, ms(29)).ticks(9).assert_transitions([]);
    running([]).queue_state_for(B, ms(0)).assert_state(B);
}

#[test]
fn no_hook_sees_one_that_has_expired() {
    let a = reads(|fsm| fsm.queued_state()).exit_guard(|_, _| false).message(|_, _, fsm| {
        fsm.queue_state_for(B, ms(15));
        Handled::Yes
    });
    running([(A, a)]).send("jump").ticks(2).assert_notes(["None", "Some(B)", "None"]);
}

#[test]
fn a_later_one_replaces_the_limit_too() {
    let mut test = running([(A, busy(50))]);
    test.queue_state_for(B, ms(10)).queue_state(B).ticks(5).assert_state(B);
    let mut test = running([(A, busy(50))]);
    test.queue_state(B).queue_state_for(B, ms(10)).ticks(5).assert_state(A);
}

#[test]
fn a_save_holds_the_limit() {
    let mut test = running([(A, busy(99))]);
    let snapshot = test.queue_state_for(B, ms(25)).tick().fsm().snapshot();
    assert_ne!(snapshot, test.queue_state(B).fsm().snapshot());
    for saved in crate::formats::reopen::<Snapshot<Flat>>(&snapshot) {
        test.step(|fsm, _| fsm.restore(&saved.unwrap()));
        assert_eq!(queued(test.tick()), [(A, B)]);
        assert_eq!(queued(test.tick()), []);
    }
}

#[test]
fn the_manager_cancels_those_of_every_layer() {
    let mut test = running([(Basic, busy(10)), (Idle, busy(10))]);
    test.queue_state(Wing).queue_state(Dash).call(|fsm, _| fsm.cancel_queued_state());
    test.tick().assert_transitions([]);
}
