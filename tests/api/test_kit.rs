//! `fsm_core::testing` itself: its steps, and what it says when a test fails.

use std::cell::Cell;
use std::panic;
use std::sync::Once;

use crate::support::{Flat::*, *};

/// The message of the panic in `work`, which must point at `line` of this file.
#[track_caller]
fn failure_at(line: u32, work: impl FnOnce()) -> String {
    thread_local!(static LINE: Cell<Option<u32>> = const { Cell::new(None) });
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            LINE.set(info.location().filter(|it| it.file() == file!()).map(panic::Location::line));
            print(info);
        }));
    });
    let message = panic_of(work);
    assert_eq!(LINE.take(), Some(line), "{message}");
    message
}

macro_rules! failure {
    ($work:expr) => {
        failure_at(line!(), || _ = $work)
    };
}

#[test]
fn a_wrong_log_is_shown_beside_the_expected_one() {
    let mut test = running([]);
    test.install_global(FnState::new()).set_current_state(B);
    let message = failure!(test.assert_log([Global(Hook::Enter), Exit(C)]));
    let expected = "\
the hook log differs
  expected       actual
  Global(Enter)  Global(Enter)
> Exit(C)        Exit(A)
> -              Enter(B)";
    assert_eq!(message, expected);
    let message = failure!(test.tick().assert_transitions([Exit(B)]));
    assert_eq!(message, "the hook log differs\n  expected  actual\n> Exit(B)   -");
}

#[test]
fn a_wrong_state_prints_the_machine_and_its_log() {
    let mut test = stopped([]);
    test.start().tick();
    let machine = "machine:\nA for 10ms\nlog: [Enter(A), Update(A)]";
    assert_eq!(failure!(test.assert_state(B)), format!("expected to be in B\n{machine}"));
    let message = failure!(test.assert_active([A, B]));
    assert_eq!(message, format!("expected to be in [\"A\", \"B\"]\n{machine}"));
}

#[test]
fn an_error_in_any_step_fails_at_that_step() {
    let asks = || on(Hook::Message, |fsm| fsm.change_state(B)).update(|_, fsm| fsm.change_state(B));
    let broken = || {
        let mut test = running([(A, asks())]);
        test.unregister(B);
        test
    };
    let messages = [
        failure!(broken().tick()),
        failure!(broken().ticks(2)),
        failure!(broken().advance(ms(5))),
        failure!(broken().tick_until(5, |_, _| false)),
        failure!(broken().send("go")),
        failure!(broken().start_in(B)),
        failure!(broken().queue_state(B)),
        failure!(broken().set_current_state(B)),
    ];
    for message in messages {
        assert!(message.starts_with("`Flat::B` is not registered: "), "{message}");
        assert!(message.contains("\nmachine:\n") && message.contains("\nlog: ["), "{message}");
    }
}

#[test]
fn tick_until_stops_as_soon_as_it_can_and_has_a_bound() {
    let mut test = running([(A, timed(30, B))]);
    test.tick_until(0, |fsm, _| fsm.is_in(A)).tick_until(3, |fsm, _| fsm.is_in(B));
    test.assert_log([Update(A), Update(A), Update(A), Exit(A), Enter(B)]);
    let message = failure!(test.tick_until(25, |fsm, _| fsm.is_in(C)));
    let log = ["Update(B)"; 20].join(", ");
    assert_eq!(
        message,
        format!("the condition is false after 25 ticks\nmachine:\nB for 250ms\nlog: [.., {log}]")
    );
}

#[test]
fn advance_adds_up_exactly_and_refuses_to_spin() {
    let mut test = running([(A, reads(|fsm| fsm.dt()))]);
    test.advance(ms(25)).advance(ms(0)).assert_notes(["0ns", "10ms", "10ms", "5ms"]);
    let message = failure!(test.set_dt(ms(0)).advance(ms(1)));
    assert_eq!(message, "1ms is more than 10000000 ticks of 0ns: call `set_dt` with a longer tick");
}

#[test]
fn one_state_is_tested_without_the_others_or_the_global_state() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(global = (), state = FnState::<Door>::new().enter(|(), _| panic!("not alone")))]
    enum Door {
        Shut,
        Open,
    }
    let closes = FnState::<Door>::new().update(|(), fsm| fsm.set_current_state(Door::Shut));
    let mut test = FsmTest::alone(Door::Open, closes, ());
    test.tick().assert_log([
        Enter(Door::Open),
        Update(Door::Open),
        Exit(Door::Open),
        Enter(Door::Shut),
    ]);
}

#[test]
fn a_machine_that_was_never_started_fails_the_test() {
    let expected = "`Flat` was never started: call `start` first\nmachine:\nstopped\nlog: []";
    assert_eq!(failure!(stopped::<Flat>([]).tick()), expected);
    assert_eq!(failure!(stopped::<Flat>([]).send("hit")), expected);
    assert_eq!(failure!(stopped([]).queue_state(B)), expected);
    running([]).stop().tick().assert_log([Exit(A)]);
}

#[test]
fn the_leaves_can_be_asserted_without_their_parents() {
    let mut test = running([]);
    test.assert_leaves([Hero::Basic, Hero::Idle]);
    let message = failure!(test.assert_leaves([Hero::Basic]));
    assert_eq!(message.lines().next(), Some(r#"expected to be in ["Basic"]"#));
}
