//! What is left after a hook's own panic is caught.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::support::{Hero::*, *};

const HOOKS: [Hook; 6] =
    [Hook::Enter, Hook::Update, Hook::FixedUpdate, Hook::LateUpdate, Hook::Message, Hook::Exit];

/// Asks for all it can, and panics; only the first time.
fn bomb<E: TestKey>(hook: Hook, target: E) -> FnState<E> {
    let mut is_live = true;
    on(hook, move |fsm| {
        if std::mem::take(&mut is_live) {
            fsm.send("stale");
            fsm.disable_global_state();
            fsm.queue_state(target);
            fsm.set_current_state(target);
            panic!("boom");
        }
    })
}

/// Runs every hook until one panics, and checks that the machine goes on from `configuration`.
#[track_caller]
fn assert_survives<E: TestKey>(test: &mut Test<E>, configuration: &[E]) {
    let message = panic_of(|| _ = test.start().run_every_hook().tick().send("hello").stop());
    assert_eq!(message, "boom");
    assert!(test.fsm().registered_states().eq(test.fsm().chart().states()));
    if test.fsm().is_running() {
        test.assert_active(configuration.iter().copied());
    }
    test.clear_log().tick();
    assert!(!test.log().iter().any(|it| matches!(it, Message(_) | Global(Hook::Message))));
    test.assert_transitions([]).stop().start().assert_active(configuration.iter().copied());
}

#[test]
fn in_each_hook_of_a_flat_machine() {
    for hook in HOOKS {
        assert_survives(&mut stopped([(Flat::A, bomb(hook, Flat::B))]), &[Flat::A]);
        assert_survives(stopped([]).install_global(bomb(hook, Flat::B)), &[Flat::A]);
    }
}

#[test]
fn in_each_hook_at_each_level_of_a_tree() {
    let initial = [Alive, Form, Basic, Motion, Ground, Idle];
    for hook in HOOKS {
        for state in initial {
            assert_survives(&mut stopped([(state, bomb(hook, Dead))]), &initial);
        }
    }
}

#[test]
fn in_the_middle_of_a_transition() {
    let mut test = running([(Ground, bomb(Hook::Exit, Dead)), (Air, bomb(Hook::Enter, Dead))]);
    assert_eq!(panic_of(|| _ = test.set_current_state(Air)), "boom");
    test.tick().assert_active([Alive, Form, Basic, Motion, Ground, Idle]);
    assert_eq!(panic_of(|| _ = test.set_current_state(Air)), "boom");
    test.tick().assert_active([Alive, Form, Basic, Motion, Air]);
}

#[test]
fn in_can_exit() {
    let is_live = AtomicBool::new(true);
    let guard = FnState::<Flat>::new().exit_guard(move |_, _| {
        assert!(!is_live.swap(false, Ordering::Relaxed), "boom");
        true
    });
    let mut test = running([(Flat::A, guard)]);
    assert_eq!(panic_of(|| _ = test.queue_state(Flat::B)), "boom");
    test.tick().assert_log([Update(Flat::A)]).queue_state(Flat::C).assert_state(Flat::C);
}
