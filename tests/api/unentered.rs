//! The states that a caught panic leaves active without a visit.

use self::Guard::*;
use crate::formats::reopen;
use crate::support::*;

key! {
    enum Guard {
        Idle,
        Alert,
            #[fsm(parent = Alert)] Search,
                #[fsm(parent = Search, after(ms(20) => Idle))] Listen,
    }
}

fn panics_once(hook: Hook) -> FnState<Guard> {
    let mut is_live = true;
    on(hook, move |_| assert!(!std::mem::take(&mut is_live), "boom"))
}

fn after_a_panic_in_alert() -> Test<Guard> {
    let mut test = running([(Alert, panics_once(Hook::Enter))]);
    assert_eq!(panic_of(|| _ = test.set_current_state(Alert)), "boom");
    test.assert_log([Exit(Idle), Enter(Alert)]).assert_active([Alert, Search, Listen]);
    test
}

#[test]
fn the_next_call_enters_the_children_of_a_parent_that_panicked() {
    let mut test = after_a_panic_in_alert();
    test.tick().assert_log([
        Enter(Search),
        Enter(Listen),
        Update(Alert),
        Update(Search),
        Update(Listen),
    ]);
    test.tick().assert_transitions([]).tick();
    test.assert_transitions([Exit(Listen), Exit(Search), Exit(Alert), Enter(Idle)]);
}

#[test]
fn no_state_is_exited_before_it_is_entered() {
    let expected = [Enter(Search), Enter(Listen), Exit(Listen), Exit(Search), Exit(Alert)];
    after_a_panic_in_alert().stop().assert_log(expected);
}

#[test]
fn what_had_been_exited_before_a_panic_is_entered_again() {
    let mut test = running([(Search, panics_once(Hook::Exit))]);
    test.set_current_state(Alert).tick().clear_log();
    assert_eq!(panic_of(|| _ = test.set_current_state(Idle)), "boom");
    test.start().assert_log([Exit(Listen), Exit(Search), Enter(Listen)]);
    let expected = "Alert for 10ms\n  Search for 10ms\n    Listen for 0ns, timer to Idle in 20ms";
    assert_eq!(test.fsm().view().to_string(), expected);
}

#[test]
fn a_save_knows_what_is_still_to_be_entered() {
    for snapshot in reopen(&after_a_panic_in_alert().fsm().snapshot()) {
        let mut test = stopped([]);
        test.step(|fsm, _| fsm.restore(&snapshot.unwrap())).start();
        test.assert_log([Enter(Search), Enter(Listen)]);
    }
}

#[test]
fn a_start_or_a_stop_that_would_strand_a_state_stops_the_machine() {
    let mut test = stopped([(Alert, panics_once(Hook::Enter)), (Search, panics_once(Hook::Exit))]);
    assert_eq!(panic_of(|| _ = test.start_in(Alert)), "boom");
    test.tick().assert_log([Enter(Alert)]).assert_active([]).start_in(Alert).clear_log();
    assert_eq!(panic_of(|| _ = test.stop()), "boom");
    test.tick().assert_log([Exit(Listen), Exit(Search)]).assert_active([]);

    let mut test = stopped([(Idle, panics_once(Hook::Enter))]);
    assert_eq!(panic_of(|| _ = test.start()), "boom");
    test.tick().assert_log([Enter(Idle), Update(Idle)]);
}
