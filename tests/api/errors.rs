//! What each error says, and what a refusal leaves behind. `saves` has the errors of `restore`.

use crate::support::{Flat::*, *};

#[track_caller]
fn assert_says<T: std::fmt::Debug, E: FsmKey>(result: Result<T, FsmError<E>>, expected: &str) {
    assert_eq!(result.unwrap_err().to_string(), expected);
}

#[test]
fn registry_errors_say_what_to_do() {
    let mut test = running([]);
    assert_says(
        test.call(|fsm, _| fsm.add_state(B, ())),
        "`Flat::B` is already registered: use `replace_state` to change it",
    );
    assert_says(
        test.call(|fsm, _| fsm.remove_state(A)),
        "`Flat::A` is active: leave it or stop the machine before changing what is registered",
    );
    assert_says(
        test.unregister(B).call(|fsm, notes| fsm.set_current_state(notes, B)),
        "`Flat::B` is not registered: call `add_state` for it, or give it `#[fsm(state = ..)]`",
    );
}

#[test]
fn an_undeclared_transition_names_both_states() {
    key!(
        enum Fuse {
            #[fsm(to(Blown))]
            Whole,
            Blown,
        }
    );
    assert_says(
        stopped([]).start_in(Fuse::Blown).call(|fsm, it| fsm.set_current_state(it, Fuse::Whole)),
        "`Fuse::Blown` may not go to `Fuse::Whole`: add `#[fsm(to(Whole))]` to it",
    );
}

#[test]
fn every_request_in_on_exit_is_refused_and_the_transition_completes() {
    let requests: [fn(&mut FsmControl<Flat>); 6] = [
        |fsm| fsm.set_current_state(C),
        |fsm| fsm.change_state(C),
        |fsm| fsm.queue_state(C),
        |fsm| fsm.revert_to_previous_state(),
        |fsm| fsm.finish(),
        |fsm| fsm.stop(),
    ];
    for request in requests {
        let mut test = running([(A, on(Hook::Exit, request))]);
        assert_says(
            test.call(|fsm, notes| fsm.set_current_state(notes, B)),
            "`Flat::A` requested a transition in `on_exit`: send a message from there instead",
        );
        test.assert_log([Exit(A), Enter(B)]);
    }
    let mut test = running([]);
    assert_says(
        test.install_global(goes(Hook::Exit, C)).call(FsmManager::stop),
        "the global state requested a transition in `on_exit`: send a message from there instead",
    );
    test.assert_active([]);
}

#[test]
fn finish_needs_a_done() {
    assert_says(
        running([(A, on(Hook::Update, |fsm| fsm.finish()))]).try_tick(),
        "`Flat::A` called `finish` with nowhere to go: give it or a parent a `done` state",
    );
    assert_says(
        running::<Flat>([]).install_global(on(Hook::Update, |fsm| fsm.finish())).try_tick(),
        "the global state of `Flat` cannot `finish`: use `set_current_state` or `stop`",
    );
}

#[test]
fn an_endless_bounce_ends_after_ten_thousand_transitions() {
    let mut test = running([(B, goes(Hook::Enter, C)), (C, goes(Hook::Enter, B))]);
    assert_says(
        test.call(|fsm, notes| fsm.set_current_state(notes, B)),
        "gave up in `Flat::C` after 10000 transitions and messages in one call: look for states \
         that lead to each other at once, as by an `after` of no time, or that answer each other's messages for ever",
    );
    assert_eq!(test.log().len(), 2 * 10_000);
    assert!(test.fsm().registered_states().eq([A, B, C]));
    test.clear_log().tick().set_current_state(A).assert_log([Update(C), Exit(C), Enter(A)]);
}

#[test]
fn a_refused_transition_changes_nothing() {
    let mut test = running([(A, timed(50, C))]);
    let before = test.unregister(B).tick().clear_log().fsm().snapshot();
    let result = test.call(|fsm, notes| fsm.set_current_state(notes, B));
    assert_refused!(result, NotRegistered { state: B, .. });
    assert_eq!(test.assert_log([]).fsm().snapshot(), before);
}

#[test]
fn a_refused_start_runs_no_hook() {
    let mut test = stopped([]);
    test.install_global(FnState::new()).unregister(A);
    assert_refused!(test.call(FsmManager::start), NotRegistered { state: A, .. });
    test.assert_log([]).assert_active([]);
}

#[test]
fn the_call_goes_on_and_returns_its_first_error() {
    let mut test = running([(A, timed(10, C).update(|_, fsm| fsm.finish()))]);
    test.unregister(B).install_global(goes(Hook::Update, B)).clear_log();
    assert_refused!(test.try_tick(), NotRegistered { state: B, .. });
    test.assert_log([Global(Hook::Update), Update(A), Exit(A), Enter(C)]);
}

#[test]
fn errors_compare_and_box_even_for_a_local_key() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(local)]
    enum Door {
        Shut,
        Open,
    }
    let missing = |key| FsmManager::<Door>::new().remove_state(key).unwrap_err();
    assert_ne!(missing(Door::Shut), missing(Door::Open));
    let boxed: Box<dyn std::error::Error + Send + Sync> = missing(Door::Shut).clone().into();
    assert_eq!(boxed.downcast_ref(), Some(&missing(Door::Shut)));
}

#[test]
fn a_key_of_another_brain_is_foreign() {
    struct Plain;
    impl fsm_brain::BrainTypes for Plain {
        type Context<'a> = ();
        type Message = ();
    }
    let registry = fsm_brain::Registry::<Plain>::new();
    let [cat, dog] = ["cat.toml", "dog.toml"].map(|file| {
        fsm_brain::Brain::parse(&registry, file, "version = 1\n[[state]]\nname = 'nap'").unwrap()
    });
    assert_says(
        cat.agent().set_current_state(&mut (), dog.state("nap").unwrap()),
        "the key is not a state of `cat`: look it up by name in this chart",
    );
}

#[test]
fn a_request_in_exit_is_refused_when_an_update_caused_the_exit() {
    let state = goes(Hook::Update, B).exit(|_, fsm| fsm.set_current_state(C));
    let mut test = running([(A, state)]);
    assert_refused!(test.try_tick(), RequestInExit { state: Some(A), .. });
    test.assert_log([Update(A), Exit(A), Enter(B)]);
}
