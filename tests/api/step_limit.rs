//! One call makes at most 10,000 transitions and messages, of whatever kind, and then nothing more happens in it.

use crate::support::{Flat::*, Hero::*, *};

const LIMIT: usize = 10_000;

/// Sends itself a message for ever, and leaves each unhandled.
fn echoes() -> FnState<Flat> {
    FnState::<Flat>::new().message(|_, _, fsm| {
        fsm.send("again");
        Handled::No
    })
}

#[test]
fn a_reset_counts() {
    let mut test = running([(B, on(Hook::Enter, |fsm| fsm.reset_to_state(B)))]);
    assert_refused!(test.call(|fsm, notes| fsm.reset_to_state(notes, B)), TransitionLoop { .. });
    test.assert_log([Exit(A), Enter(B)].into_iter().chain([Exit(B), Enter(B)].repeat(LIMIT - 1)));
}

#[test]
fn a_push_and_a_pop_count() {
    let push = |_: &mut Notes, fsm: &mut FsmControl<Flat>| fsm.push_state(C);
    let ring = || {
        let pops = on(Hook::Enter, |fsm| fsm.pop_state());
        running([(B, FnState::<Flat>::new().enter(push).resume(push)), (C, pops)])
    };
    let rounds = [OnPause(B), Enter(C), Exit(C), OnResume(B)].repeat(LIMIT / 2);

    // The first step leaves no room for the last pop.
    let mut test = ring();
    assert_refused!(test.call(|fsm, notes| fsm.set_current_state(notes, B)), TransitionLoop { .. });
    test.assert_log([&[Exit(A), Enter(B)], &rounds[..2 * LIMIT - 2]].concat());

    // A message before it leaves none for the last push.
    let mut test = ring();
    test.install_global(goes(Hook::Message, B)).clear_log();
    assert_refused!(test.call(|fsm, notes| fsm.send(notes, "go")), TransitionLoop { .. });
    let opening = [Message(A), Global(Hook::Message), Exit(A), Enter(B)];
    test.assert_log([&opening, &rounds[..2 * LIMIT - 4]].concat());
}

#[test]
fn the_transition_of_an_update_in_a_tree_counts_and_later_layers_get_no_turn() {
    let mut test = running([(Basic, goes(Hook::Update, Wing)), (Wing, goes(Hook::Enter, Wing))]);
    assert_refused!(test.try_tick(), TransitionLoop { .. });
    let opening = [Update(Alive), Update(Form), Update(Basic), Exit(Basic), Enter(Wing)];
    test.assert_log(opening.into_iter().chain([Exit(Wing), Enter(Wing)].repeat(LIMIT - 1)));
}

#[test]
fn a_message_goes_no_further() {
    let leaves = FnState::<Hero>::new().message(|_, _, fsm| {
        fsm.set_current_state(Wing);
        Handled::No
    });
    let mut test = running([(Basic, leaves), (Wing, goes(Hook::Enter, Wing))]);
    assert_refused!(test.call(|fsm, notes| fsm.send(notes, "go")), TransitionLoop { .. });
    let opening = [Message(Basic), Exit(Basic), Enter(Wing)];
    test.assert_log(opening.into_iter().chain([Exit(Wing), Enter(Wing)].repeat(LIMIT - 2)));
}

#[test]
fn a_queued_state_and_a_due_timer_wait_for_the_next_call() {
    let echoes_once = || {
        echoes().update(|notes, fsm| {
            if notes.is_empty() {
                notes.push("sent".into());
                fsm.send("first");
            }
        })
    };
    let plans = [
        echoes_once().enter(|_, fsm| fsm.set_current_state_after(B, ms(10))),
        echoes_once()
            .enter(|_, fsm| fsm.queue_state(B))
            .exit_guard(|_, fsm| fsm.time_in_state() >= ms(10)),
    ];
    for state in plans {
        let mut test = running([(A, state)]);
        assert_refused!(test.try_tick(), TransitionLoop { .. });
        test.assert_log([Update(A)].into_iter().chain([Message(A)].repeat(LIMIT)));
        test.tick().assert_log([Update(A), Exit(A), Enter(B)]);
    }
}
