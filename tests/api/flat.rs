//! Starting, stopping, transitions, requests and time in a flat machine.

use crate::support::{Flat::*, *};

#[test]
fn start_enters_the_first_or_initial_state_once() {
    key!(
        enum Lamp {
            Off,
            #[fsm(initial)]
            On,
        }
    );
    stopped([]).start().start().assert_log([Enter(A)]).assert_previous(None);
    stopped([]).start().assert_log([Enter(Lamp::On)]);
}

#[test]
fn only_set_current_state_wakes_a_stopped_machine() {
    let mut test = running([]);
    test.stop().clear_log();
    test.run_every_hook().tick().send("hello").queue_state(B).revert().stop();
    test.step(|fsm, notes| fsm.change_state(notes, B)).assert_log([]).assert_active([]);
    assert_eq!((test.fsm().is_running(), test.fsm().current_state()), (false, None));
    test.set_current_state(B).assert_log([Enter(B)]).assert_previous(None);
}

#[test]
fn stop_forgets_the_run() {
    let mut test = running([(B, timed(50, C))]);
    test.set_current_state(B).tick().clear_log().stop().assert_log([Exit(B)]);
    assert_eq!(test.fsm().snapshot(), FsmManager::<Flat>::new().snapshot());
    assert_eq!(test.fsm().time_in_state(), Duration::ZERO);
    test.start().assert_previous(None).ticks(10).assert_transitions([Enter(A)]);
}

#[test]
fn a_hook_can_stop_the_machine() {
    running([(A, on(Hook::Update, |fsm| fsm.stop()))]).ticks(2).assert_log([Update(A), Exit(A)]);
}

#[test]
fn set_enters_an_active_state_again_and_change_does_not() {
    let mut test = running([]);
    test.set_current_state(B).tick().clear_log();
    test.step(|fsm, notes| fsm.change_state(notes, B)).assert_log([]);
    assert_eq!(test.fsm().time_in_state(), ms(10));
    test.set_current_state(B).assert_log([Exit(B), Enter(B)]).assert_previous(Some(A));
    assert_eq!(test.fsm().time_in_state(), Duration::ZERO);
}

#[test]
fn reverting_swaps_current_and_previous() {
    let mut test = running([]);
    test.revert().assert_log([]).set_current_state(C).clear_log();
    test.revert().revert().assert_log([Exit(C), Enter(A), Exit(A), Enter(C)]);
}

#[test]
fn a_state_entered_during_a_pass_waits_for_the_next() {
    let mut test = running([(A, goes(Hook::Update, B)), (B, goes(Hook::Enter, C))]);
    test.tick().assert_log([Update(A), Exit(A), Enter(B), Exit(B), Enter(C)]);
    test.tick().assert_log([Update(C)]);
}

#[test]
fn each_kind_of_update_can_request() {
    let mut test = running([(A, goes(Hook::FixedUpdate, B)), (B, goes(Hook::LateUpdate, C))]);
    test.run_every_hook().tick();
    test.assert_log([
        FixedUpdate(A),
        Exit(A),
        Enter(B),
        Update(B),
        LateUpdate(B),
        Exit(B),
        Enter(C),
    ]);
}

#[test]
fn a_request_waits_for_its_hook_to_return() {
    let state = goes(Hook::Update, B)
        .update(|notes, fsm| notes.push(format!("still {:?}", fsm.current_state())))
        .exit(note("exit"));
    running([(A, state)]).tick().assert_notes(["still Some(A)", "exit"]);
}

#[test]
fn the_last_request_of_a_hook_wins() {
    let after = |script: fn(&mut FsmControl<Flat>)| {
        let state = goes(Hook::Update, B).update(move |_, fsm| script(fsm));
        running([(A, state)]).tick().log()[1..].to_vec()
    };
    assert_eq!(after(|fsm| fsm.set_current_state(C)), [Exit(A), Enter(C)]);
    assert_eq!(after(|fsm| fsm.change_state(A)), []);
    assert_eq!(after(|fsm| fsm.stop()), [Exit(A)]);
    let stop_then_go = after(|fsm| {
        fsm.stop();
        fsm.change_state(C);
    });
    assert_eq!(stop_then_go, [Exit(A), Enter(C)]);
    // With no previous state, reverting is not a request.
    assert_eq!(after(|fsm| fsm.revert_to_previous_state()), [Exit(A), Enter(B)]);
}

#[test]
fn current_and_previous_switch_between_exit_and_entry() {
    let watch = || {
        reads::<Flat, _>(|it| {
            (it.own_state(), it.current_state(), it.previous_state(), it.next_state(), it.is_in(B))
        })
    };
    stopped([(A, watch()), (B, watch())]).start().set_current_state(B).stop().assert_notes([
        "(Some(A), Some(A), None, None, false)",
        "(Some(A), Some(A), None, Some(B), false)",
        "(Some(B), Some(B), Some(A), None, true)",
        "(Some(B), Some(B), Some(A), None, true)",
    ]);
}

#[test]
fn the_clock_advances_before_hooks_and_dt_is_zero_outside_updates() {
    let mut test = stopped([(A, reads(|fsm| (fsm.time_in_state(), fsm.dt(), fsm.dt_secs())))]);
    test.set_dt(ms(250)).start().ticks(2).set_current_state(B).assert_notes([
        "(0ns, 0ns, 0.0)",
        "(250ms, 250ms, 0.25)",
        "(500ms, 250ms, 0.25)",
        "(500ms, 0ns, 0.0)",
    ]);
}

#[test]
fn only_one_kind_of_update_is_the_clock() {
    key!(
        #[fsm(clock = fixed)]
        enum Physics {
            Rest,
        }
    );
    fn time_after_a_frame<E: TestKey>() -> Duration {
        let mut test = running::<E>([]);
        test.step(|fsm, notes| fsm.update(notes, ms(1)));
        test.step(|fsm, notes| fsm.fixed_update(notes, ms(20)));
        test.step(|fsm, notes| fsm.late_update(notes, ms(300))).fsm().time_in_state()
    }
    assert_eq!((time_after_a_frame::<Flat>(), time_after_a_frame::<Physics>()), (ms(1), ms(20)));
}

#[test]
fn time_is_whole_nanoseconds_and_saturates() {
    let mut test = running::<Flat>([]);
    test.set_dt(Duration::from_nanos(1)).ticks(3).set_dt(Duration::ZERO).tick();
    assert_eq!(test.fsm().time_in_state(), Duration::from_nanos(3));
    test.set_dt(Duration::MAX).ticks(2);
    assert_eq!(test.fsm().time_in_state(), Duration::from_nanos(u64::MAX));
}
