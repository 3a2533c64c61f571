//! Parallel states.

use crate::support::{Hero::*, *};

fn asks_for(targets: &'static [Hero]) -> FnState<Hero> {
    on(Hook::Update, move |fsm| targets.iter().for_each(|&it| fsm.set_current_state(it)))
}

#[test]
fn layers_enter_in_chart_order_and_exit_in_reverse() {
    let mut test = stopped([]);
    test.start_in(Dash).assert_log([Alive, Form, Basic, Motion, Ground, Dash].map(Enter));
    let exits = [Dash, Ground, Motion, Basic, Form, Alive].map(Exit);
    test.set_current_state(Dead).assert_log(exits.into_iter().chain([Enter(Dead)]));
}

#[test]
fn a_switch_in_one_layer_never_touches_another_whoever_asks() {
    for asker in [Alive, Basic, Motion, Idle] {
        let mut test = running([(asker, goes(Hook::Update, Wing))]);
        test.tick().assert_transitions([Exit(Basic), Enter(Wing)]);
        assert_eq!(test.fsm().view().time_in(Idle), Some(ms(10)));
    }
    running([]).set_current_state(Form).assert_log([
        Exit(Basic),
        Exit(Form),
        Enter(Form),
        Enter(Basic),
    ]);
}

#[test]
fn the_enum_itself_can_be_parallel() {
    key!(
        #[fsm(parallel)]
        enum Body {
            Legs,
            Arms,
        }
    );
    let mut test = stopped([]);
    test.start().assert_log([Enter(Body::Legs), Enter(Body::Arms)]);
    test.set_current_state(Body::Legs).assert_log([Exit(Body::Legs), Enter(Body::Legs)]);
    test.stop().assert_log([Exit(Body::Arms), Exit(Body::Legs)]);
}

#[test]
fn requests_for_different_layers_all_run_in_order() {
    let mut test = running([(Idle, asks_for(&[Air, Dash, Wing]))]);
    test.tick().assert_transitions([Exit(Idle), Enter(Dash), Exit(Basic), Enter(Wing)]);
    running([(Idle, asks_for(&[Wing, Dash, Dead]))])
        .tick()
        .assert_previous(Some(Basic))
        .assert_active([Dead]);
    running([(Idle, asks_for(&[Dead, Wing]))])
        .tick()
        .assert_transitions([Exit(Basic), Enter(Wing)]);
}

#[test]
fn hooks_are_served_in_the_order_they_ran_and_change_is_judged_in_its_turn() {
    let changes = on(Hook::Enter, |fsm| fsm.change_state(Wing));
    let mut test = stopped([(Form, goes(Hook::Enter, Wing)), (Idle, changes)]);
    let entries = [Alive, Form, Basic, Motion, Ground, Idle].map(Enter);
    test.start().assert_log(entries.into_iter().chain([Exit(Basic), Enter(Wing)]));
}

#[test]
fn a_state_entered_in_a_later_layer_waits_for_the_next_pass() {
    running([(Basic, goes(Hook::Update, Dash))]).tick().assert_log([
        Update(Alive),
        Update(Form),
        Update(Basic),
        Exit(Idle),
        Enter(Dash),
        Update(Motion),
        Update(Ground),
    ]);
}

#[test]
fn each_layer_has_its_own_current_and_previous() {
    let watch = reads(|fsm| (fsm.current_state(), fsm.previous_state(), fsm.current_in(Form)));
    let mut test = running([(Air, watch.update(|_, fsm| fsm.revert_to_previous_state()))]);
    test.set_current_state(Dash).set_current_state(Wing).set_current_state(Air);
    test.assert_notes(["(Some(Air), Some(Dash), Some(Wing))"]);
    assert_eq!(test.fsm().current_state(), Some(Wing));
    test.assert_previous(Some(Basic))
        .tick()
        .assert_active([Alive, Form, Wing, Motion, Ground, Dash]);
}

#[test]
fn a_layer_forgets_its_previous_on_exit_and_reverting_resumes_only_one_leaf() {
    let mut test = running([]);
    test.set_current_state(Wing).set_current_state(Air).set_current_state(Dead);
    test.assert_previous(Some(Wing)).revert().assert_previous(None);
    test.assert_active([Alive, Form, Wing, Motion, Ground, Idle]);
    assert_eq!([Idle, Alive].map(|it| test.fsm().view().previous_of(it)), [None, Some(Dead)]);
}

#[test]
fn nothing_left_waiting_revives_the_dead() {
    let idle = timed(10, Air).exit_guard(|_, _| false).update(|_, fsm| fsm.set_current_state(Dash));
    let mut test = running([(Basic, goes(Hook::Update, Dead)), (Idle, idle)]);
    test.queue_state(Dash).ticks(5).assert_active([Dead]);
}

#[test]
fn a_missing_leaf_in_any_layer_refuses_the_whole_transition() {
    let mut test = stopped([]);
    test.start_in(Dead).unregister(Idle).clear_log();
    assert_refused!(
        test.call(|fsm, it| fsm.set_current_state(it, Wing)),
        NotRegistered { state: Idle, .. }
    );
    test.assert_log([]);
}

#[test]
fn finish_does_not_wait_for_other_layers() {
    key!(
        enum Race {
            #[fsm(parallel, done = Over)]
            On,
            #[fsm(parent = On)]
            Hare,
            #[fsm(parent = On)]
            Snail,
            Over,
        }
    );
    let mut test =
        running([(Race::Hare, on(Hook::Update, |fsm| fsm.finish())), (Race::Snail, busy(99))]);
    test.tick().assert_active([Race::Over]);
}

#[test]
fn timers_of_several_layers_fire_soonest_first_in_one_call() {
    let mut test = running([(Basic, timed(9, Wing)), (Idle, timed(5, Dash))]);
    test.tick().assert_transitions([Exit(Idle), Enter(Dash), Exit(Basic), Enter(Wing)]);
}

#[test]
fn a_later_layer_can_move_in_the_pass_in_which_an_earlier_one_has() {
    running([(Basic, goes(Hook::Update, Wing)), (Idle, goes(Hook::Update, Dash))])
        .tick()
        .assert_transitions([Exit(Basic), Enter(Wing), Exit(Idle), Enter(Dash)]);
}

#[test]
fn entering_at_a_layer_leaves_the_choice_open_in_the_one_before_it() {
    let mut test = running([]);
    test.set_current_state(Dead).clear_log().set_current_state(Motion);
    test.assert_log(
        [Exit(Dead)].into_iter().chain([Alive, Form, Basic, Motion, Ground, Idle].map(Enter)),
    );
}

#[test]
fn what_an_entry_asks_for_is_done_before_the_next_layer_has_its_turn() {
    let mut test = running([(Basic, goes(Hook::Update, Wing)), (Wing, goes(Hook::Enter, Air))]);
    test.tick().assert_log(
        [
            &[Update(Alive), Update(Form), Update(Basic), Exit(Basic), Enter(Wing)][..],
            &[Exit(Idle), Exit(Ground), Enter(Air), Update(Motion)],
        ]
        .concat(),
    );
}
