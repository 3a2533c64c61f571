//! Corners of the stack that the random tests reach too seldom to guard, each at its smallest.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use fsm_core::prelude::*;

#[test]
fn a_stop_that_panics_leaves_a_paused_machine_to_be_resumed() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = Vec<&'static str>)]
    enum Key {
        Only,
    }
    let state = FnState::<Key>::new()
        .resume(|log, _| log.push("resume"))
        .update(|log, _| log.push("update"))
        .exit(|_, _| resume_unwind(Box::new(())));
    let (mut fsm, mut log) = (FsmManager::<Key>::new(), vec![]);
    fsm.add_state(Key::Only, state).unwrap();
    fsm.start(&mut log).unwrap();
    fsm.suspend(&mut log).unwrap();

    catch_unwind(AssertUnwindSafe(|| fsm.stop(&mut log))).unwrap_err();
    fsm.update(&mut log, Duration::ZERO).unwrap();
    assert_eq!(log, ["resume", "update"]);
}

#[test]
fn a_queued_state_expires_in_the_time_that_a_pop_gives_it() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(state = ())]
    enum Key {
        Busy,
        #[fsm(after(Duration::from_millis(1) => pop()))]
        Aside,
    }
    let mut fsm = FsmManager::<Key>::new();
    fsm.replace_state(Key::Busy, FnState::<Key>::new().exit_guard(|(), _| false)).unwrap();
    fsm.start(&mut ()).unwrap();
    fsm.queue_state_for(&mut (), Key::Aside, Duration::from_millis(1)).unwrap();
    fsm.push_state(&mut (), Key::Aside).unwrap();

    fsm.update(&mut (), Duration::from_millis(3)).unwrap();
    assert_eq!(fsm.view().time_in(Key::Busy), Some(Duration::from_millis(2)));
    assert_eq!(fsm.view().queued().next(), None);
}

#[test]
fn a_strict_restore_refuses_to_drop_a_paused_parent() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(state = ())]
    enum Old {
        Game,
        #[fsm(parent = Game)]
        Map,
        Menus,
        #[fsm(parent = Menus)]
        Pause,
    }
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(state = ())]
    enum New {
        Game,
        Menus,
        #[fsm(parent = Menus)]
        Pause,
        #[fsm(parent = Menus)]
        Map,
    }
    let mut old = FsmManager::<Old>::new();
    old.start(&mut ()).unwrap();
    old.push_state(&mut (), Old::Pause).unwrap();
    let save = serde_json::from_value(serde_json::to_value(old.snapshot()).unwrap()).unwrap();

    let refusal = FsmManager::<New>::new().restore(&save);
    assert!(matches!(refusal, Err(FsmError::ImpossibleSnapshot { .. })), "{refusal:?}");
}
