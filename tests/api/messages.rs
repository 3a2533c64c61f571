//! Messages from outside and from hooks.

use std::rc::Rc;

use crate::support::{Flat::*, Hero::*, *};

fn handles<E: TestKey>() -> FnState<E> {
    on(Hook::Message, |_| {})
}

fn hears<E: TestKey>(state: FnState<E>) -> FnState<E> {
    state.message(|notes, message, _| {
        notes.push((*message).into());
        Handled::No
    })
}

#[test]
fn send_says_whether_it_was_handled_and_the_global_state_is_last() {
    let mut test = running([(B, handles())]);
    test.install_global(FnState::new()).clear_log();
    assert_eq!(test.call(|fsm, notes| fsm.send(notes, "hello")), Ok(Handled::No));
    test.assert_log([Message(A), Global(Hook::Message)]).set_current_state(B).clear_log();
    assert_eq!(test.call(|fsm, notes| fsm.send(notes, "hello")), Ok(Handled::Yes));
    test.assert_log([Message(B)]).stop();
    assert_eq!(test.call(|fsm, notes| fsm.send(notes, "hello")), Ok(Handled::No));
}

#[test]
fn every_layer_is_offered_it_and_their_parent_only_if_none_handles_it() {
    running([]).send("hello").assert_log([Basic, Form, Idle, Ground, Motion, Alive].map(Message));
    running([(Basic, handles())])
        .send("hello")
        .assert_log([Basic, Idle, Ground, Motion].map(Message));
    running([(Ground, handles())])
        .send("hello")
        .assert_log([Basic, Form, Idle, Ground].map(Message));
}

#[test]
fn states_exited_or_entered_on_the_way_are_skipped() {
    let unhandled = FnState::<Hero>::new().message(|_, _, fsm| {
        fsm.set_current_state(Air);
        Handled::No
    });
    running([(Basic, unhandled)]).send("jump").assert_log([
        Message(Basic),
        Exit(Idle),
        Exit(Ground),
        Enter(Air),
        Message(Form),
        Message(Motion),
        Message(Alive),
    ]);
}

#[test]
fn sent_messages_wait_in_order_for_the_pass_and_its_requests() {
    let sender = on(Hook::Update, |fsm| {
        fsm.send("first");
        fsm.set_current_state(Wing);
        fsm.send("second");
    });
    let wing = hears(on(Hook::Enter, |fsm| fsm.send("third")));
    let mut test = running([
        (Basic, sender),
        (Wing, wing),
        (Idle, FnState::<Hero>::new().update(note("pass"))),
    ]);
    test.tick().assert_notes(["pass", "first", "second", "third"]);
    test.tick().assert_notes(["pass"]);
}

#[test]
fn on_exit_can_send_to_the_next_state() {
    let mut test =
        running([(A, on(Hook::Exit, |fsm| fsm.send("bye"))), (B, goes(Hook::Message, C))]);
    test.set_current_state(B).assert_log([Exit(A), Enter(B), Message(B), Exit(B), Enter(C)]);
}

#[test]
fn stop_drops_waiting_messages() {
    let quits = hears(on(Hook::Update, |fsm| {
        fsm.send("lost");
        fsm.stop();
    }));
    running([(A, quits)]).tick().start().assert_log([Update(A), Exit(A), Enter(A)]);
}

#[test]
fn the_message_reaches_the_transition_that_it_caused_and_no_later_one() {
    let watch = || reads::<Flat, _>(|fsm| fsm.message().copied());
    let a = watch().message(|_, _, fsm| {
        fsm.set_current_state(B);
        Handled::Yes
    });
    let b = watch().enter(|_, fsm| fsm.set_current_state(C));
    let mut test = running([(A, a), (B, b), (C, watch())]);
    test.assert_notes(["None"]).send("hit");
    test.assert_notes([r#"Some("hit")"#, r#"Some("hit")"#, "None", "None"]);
}

#[test]
fn a_storm_is_a_loop_and_the_machine_stays_usable() {
    let doubles = on(Hook::Message, |fsm| {
        fsm.send("echo");
        fsm.send("echo");
    });
    let mut test = running([(A, doubles)]);
    assert_refused!(
        test.call(|fsm, notes| fsm.send(notes, "echo")),
        TransitionLoop { state: A, .. }
    );
    assert_eq!(test.log().len(), 10_000);
    test.clear_log().tick().set_current_state(B).assert_log([Update(A), Exit(A), Enter(B)]);
}

#[test]
fn ten_thousand_messages_fit_in_one_call() {
    let burst = |count| {
        running([(A, on(Hook::Update, move |fsm| (0..count).for_each(|_| fsm.send("x"))))])
            .try_tick()
    };
    assert_eq!(burst(10_000), Ok(()));
    assert_refused!(burst(10_001), TransitionLoop { state: A, .. });
}

#[test]
fn messages_need_not_be_send_and_none_outlasts_the_call() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = Rc<()>, message = Rc<()>)]
    enum Relay {
        Open,
    }
    let mut fsm = FsmManager::<Relay>::new();
    let state =
        FnState::<Relay>::new().enter(|token, fsm| (0..20).for_each(|_| fsm.send(token.clone())));
    fsm.add_state(Relay::Open, state).unwrap();
    let count = std::thread::spawn(move || {
        let mut token = Rc::new(());
        fsm.start(&mut token).unwrap();
        Rc::strong_count(&token)
    });
    assert_eq!(count.join().unwrap(), 1);
}

#[test]
fn a_start_and_a_message_each_count_toward_the_limit() {
    let state = on(Hook::Enter, |fsm| fsm.send("again")).message(|_, _, fsm| {
        fsm.send("again");
        Handled::Yes
    });
    let mut test = stopped([(A, state)]);
    assert_refused!(test.call(FsmManager::start), TransitionLoop { state: A, .. });
    test.assert_log([Enter(A)].into_iter().chain(std::iter::repeat_n(Message(A), 9_999)));
}
