//! The state that runs beside all others.

use crate::support::{Flat::*, *};

const GLOBAL_ENTER: fsm_core::testing::Logged<Flat> = Global(Hook::Enter);
const GLOBAL_EXIT: fsm_core::testing::Logged<Flat> = Global(Hook::Exit);

fn with_global<const N: usize>(
    global: FnState<Flat>,
    states: [(Flat, FnState<Flat>); N],
) -> Test<Flat> {
    let mut test = stopped(states);
    test.install_global(global).start().clear_log();
    test
}

#[test]
fn it_is_first_to_enter_and_update_and_last_to_exit() {
    let mut test = stopped([]);
    test.install_global(FnState::new()).start().assert_log([GLOBAL_ENTER, Enter(A)]);
    test.run_every_hook().tick().assert_log([
        Global(Hook::FixedUpdate),
        FixedUpdate(A),
        Global(Hook::Update),
        Update(A),
        Global(Hook::LateUpdate),
        LateUpdate(A),
    ]);
    test.set_current_state(B).stop().assert_log([Exit(A), Enter(B), Exit(B), GLOBAL_EXIT]);
}

#[test]
fn it_has_no_key_and_reads_the_current_state() {
    let global = reads(|fsm| (fsm.own_state(), fsm.current_state(), fsm.time_in_state()));
    with_global(global, []).tick().set_current_state(B).tick().assert_notes([
        "(None, Some(A), 0ns)",
        "(None, Some(A), 10ms)",
        "(None, Some(B), 10ms)",
    ]);
}

#[test]
fn the_state_that_it_enters_is_updated_in_the_same_call() {
    let mut test = with_global(on(Hook::Update, |fsm| fsm.change_state(B)), []);
    test.tick().assert_log([Global(Hook::Update), Exit(A), Enter(B), Update(B)]);
    test.tick().assert_log([Global(Hook::Update), Update(B)]);
}

#[test]
fn its_request_on_entry_waits_for_the_start_to_complete() {
    let mut test = stopped([]);
    test.install_global(goes(Hook::Enter, B)).start();
    test.assert_log([GLOBAL_ENTER, Enter(A), Exit(A), Enter(B)]);
}

#[test]
fn disabling_exits_it_and_enabling_or_starting_enters_it() {
    let mut test = with_global(FnState::new(), []);
    test.step(FsmManager::enable_global_state).assert_log([]);
    test.step(FsmManager::disable_global_state).step(FsmManager::disable_global_state);
    test.tick().send("hello").assert_log([GLOBAL_EXIT, Update(A), Message(A)]);
    test.step(FsmManager::enable_global_state).assert_log([GLOBAL_ENTER]);
    test.step(FsmManager::disable_global_state).stop().assert_log([GLOBAL_EXIT, Exit(A)]);
    test.step(FsmManager::enable_global_state).assert_log([]);
    test.step(FsmManager::disable_global_state).start().assert_log([GLOBAL_ENTER, Enter(A)]);
}

#[test]
fn a_switch_follows_its_hooks_requests_and_precedes_those_of_the_states_entered() {
    let state = on(Hook::Update, |fsm| {
        fsm.disable_global_state();
        fsm.set_current_state(B);
    });
    let mut test = with_global(FnState::new(), [(A, state), (B, goes(Hook::Enter, C))]);
    test.tick().assert_transitions([Exit(A), Enter(B), GLOBAL_EXIT, Exit(B), Enter(C)]);
}

#[test]
fn on_exit_may_switch_it() {
    let state =
        on(Hook::Enter, |fsm| fsm.disable_global_state()).exit(|_, fsm| fsm.enable_global_state());
    let mut test = with_global(FnState::new(), [(B, state)]);
    test.set_current_state(B).assert_log([Exit(A), Enter(B), GLOBAL_EXIT]);
    test.set_current_state(C).assert_log([Exit(B), Enter(C), GLOBAL_ENTER]);
}

#[test]
fn the_last_switch_of_a_hook_wins() {
    let state = on(Hook::Update, |fsm| {
        fsm.disable_global_state();
        fsm.enable_global_state();
    });
    with_global(FnState::new(), [(A, state)]).tick().assert_transitions([]);
}

#[test]
fn replacing_it_exits_the_old_and_enters_the_new() {
    let mut test = with_global(FnState::<Flat>::new().exit(note("old exits")), []);
    test.install_global(FnState::<Flat>::new().enter(note("new enters")));
    test.assert_notes(["old exits", "new enters"]).step(FsmManager::disable_global_state);
    test.clear_log().install_global(FnState::new()).assert_log([GLOBAL_ENTER]);
}

#[test]
fn its_timer_outlasts_transitions_and_ends_when_it_is_disabled() {
    with_global(timed(20, C), []).tick().set_current_state(B).tick().assert_state(C);
    let mut test = with_global(timed(20, C), []);
    test.step(FsmManager::disable_global_state).ticks(5).assert_state(A);
}

#[test]
fn switching_it_for_ever_is_a_loop() {
    let global =
        on(Hook::Enter, |fsm| fsm.disable_global_state()).exit(|_, fsm| fsm.enable_global_state());
    let result = running::<Flat>([]).call(|fsm, notes| fsm.set_global_state(notes, global));
    assert_refused!(result, TransitionLoop { state: A, .. });
}

#[test]
fn a_switch_outlasts_the_visit_that_asked_for_it() {
    let mut test = stopped([(A, on(Hook::Enter, |fsm| fsm.disable_global_state()))]);
    test.install_global(goes(Hook::Enter, B)).start();
    test.assert_log([GLOBAL_ENTER, Enter(A), Exit(A), Enter(B), GLOBAL_EXIT]);
}
