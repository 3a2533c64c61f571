//! Several uses of the stack in one hook, going to a paused state, and a dialog's answer.

use self::Screen::*;
use crate::formats::reopen;
use crate::support::*;

key! {
    enum Screen {
        #[fsm(cooldown = ms(50))] Play,
        #[fsm(on("back" => Play))] Pause,
        Options,
            #[fsm(parent = Options)] Main,
            #[fsm(parent = Options)] Audio,
        #[fsm(on("yes" | "no" => pop()))] Dialog,
        Intro,
    }
}

/// `Dialog` over these, and it runs `script` in its next update.
fn over(pushed: &[Screen], script: fn(&mut FsmControl<Screen>)) -> Test<Screen> {
    let mut test = running([(Dialog, on(Hook::Update, script))]);
    for &screen in pushed.iter().chain(&[Dialog]) {
        test.push_state(screen);
    }
    test.clear_log().tick();
    test
}

fn pop_twice(fsm: &mut FsmControl<Screen>) {
    fsm.pop_state();
    fsm.pop_state();
}

#[test]
fn two_pops_go_back_two_screens() {
    let log = [Exit(Dialog), OnResume(Pause), Exit(Pause), OnResume(Play)];
    over(&[Pause], pop_twice).assert_transitions(log).assert_paused([]);
    over(&[], pop_twice).assert_transitions([Exit(Dialog), OnResume(Play)]);
}

#[test]
fn the_second_pop_undoes_a_push_that_the_first_has_uncovered() {
    over(&[Options, Audio], pop_twice).assert_leaves([Main]).assert_paused([Play]);
}

#[test]
fn moves_and_transitions_run_in_order() {
    over(&[], |fsm| {
        fsm.reset_to_state(Play);
        fsm.push_state(Intro);
    })
    .assert_transitions([Exit(Dialog), Exit(Play), Enter(Play), OnPause(Play), Enter(Intro)]);

    over(&[], |fsm| {
        fsm.set_current_state(Options);
        fsm.set_current_state(Pause);
        fsm.push_state(Intro);
        fsm.pop_state();
    })
    .assert_transitions([
        Exit(Dialog),
        Enter(Pause),
        OnPause(Pause),
        Enter(Intro),
        Exit(Intro),
        OnResume(Pause),
    ]);
}

#[test]
fn a_stop_overrides_them_all_and_is_overridden() {
    over(&[], |fsm| {
        fsm.push_state(Intro);
        fsm.stop();
    })
    .assert_transitions([Exit(Dialog), Exit(Play)]);
    over(&[], |fsm| {
        fsm.push_state(Intro);
        fsm.stop();
        fsm.set_current_state(Pause);
    })
    .assert_transitions([Exit(Dialog), Enter(Pause)]);
}

#[test]
fn each_move_is_complete_with_what_its_hooks_request_before_the_next() {
    let twice =
        on(Hook::Update, |fsm| [Pause, Dialog].into_iter().for_each(|it| fsm.push_state(it)));
    running([(Play, twice), (Pause, goes(Hook::Enter, Intro))]).tick().assert_transitions([
        OnPause(Play),
        Enter(Pause),
        Exit(Pause),
        Enter(Intro),
        OnPause(Intro),
        Enter(Dialog),
    ]);
}

#[test]
fn moves_that_lead_to_moves_for_ever_end_at_the_step_limit() {
    let again = on(Hook::Enter, |fsm| [Intro; 2].into_iter().for_each(|it| fsm.reset_to_state(it)));
    let mut test = running([(Intro, again)]);
    assert_refused!(
        test.call(|fsm, notes| fsm.set_current_state(notes, Intro)),
        TransitionLoop { .. }
    );
}

#[test]
fn going_to_a_paused_state_ends_its_push_and_the_later_ones() {
    let mut test = over(&[Pause, Intro], |_| ());
    test.set_current_state(Pause).assert_paused([Play]);
    test.assert_transitions([Exit(Dialog), Exit(Intro), Exit(Pause), Enter(Pause)]);
}

#[test]
fn hits_during_a_dialog_leak_nothing() {
    let mut test = running::<Screen>([]);
    for _ in 0..2000 {
        test.push_state(Dialog).set_current_state(Intro).set_current_state(Play);
    }
    test.assert_paused([]);
}

#[test]
fn a_state_that_is_active_as_well_keeps_its_paused_visit() {
    let mut test = running::<Screen>([]);
    test.push_state(Play).clear_log().set_current_state(Play);
    test.assert_log([Exit(Play), Enter(Play)]).assert_paused([Play]);
}

#[test]
fn a_cooldown_holds_back_a_rule_that_would_end_a_paused_visit_of_its_target() {
    running([]).push_state(Pause).clear_log().send("back").assert_log([Message(Pause)]);
}

fn hear(notes: &mut Notes, fsm: &mut FsmControl<Screen>) {
    notes.extend(fsm.message().map(|it| (*it).into()));
}

fn askers(pushes: bool) -> [FnState<Screen>; 2] {
    let ask = move |_: &mut Notes, fsm: &mut FsmControl<Screen>| {
        if pushes {
            fsm.push_state(Dialog);
        }
    };
    let script = Script::<Screen>::new(async move |cue| {
        if cue.restored().is_none() {
            cue.run(ask).await;
        }
        cue.run(note("back")).await;
        cue.wait_for_message(|it| *it == "yes").await;
        cue.run(hear).await;
    });
    let sequence = Sequence::<Screen>::new()
        .run(ask)
        .run(note("back"))
        .wait_for_message(|it| *it == "yes")
        .run(hear);
    [FnState::extending(script), FnState::extending(sequence)]
}

#[test]
fn a_script_or_a_sequence_hears_the_answer_to_its_own_push() {
    for asker in askers(true) {
        let mut test = running([(Play, asker)]);
        test.assert_state(Dialog).send("yes").assert_notes(["back", "yes"]);
        test.assert_log([Message(Dialog), Exit(Dialog), OnResume(Play)]);
    }
    for asker in askers(true) {
        running([(Play, asker)])
            .send("no")
            .assert_notes(["back"])
            .send("yes")
            .assert_notes(["yes"]);
    }
}

#[test]
fn neither_hears_the_answer_to_a_push_of_someone_else() {
    for asker in askers(false) {
        running([(Play, asker)]).push_state(Dialog).send("yes").assert_notes(["back"]);
    }
}

#[test]
fn a_save_in_the_dialog_does_not_lose_the_question() {
    for (kind, asker) in askers(true).into_iter().enumerate() {
        for save in reopen(&running([(Play, asker)]).fsm().snapshot()) {
            let mut loaded = stopped(askers(true).into_iter().nth(kind).map(|it| (Play, it)));
            loaded
                .step(|fsm, _| fsm.restore(&save.unwrap()))
                .send("yes")
                .assert_notes(["back", "yes"]);
        }
    }
}

#[test]
fn a_state_that_is_queued_after_a_move_is_queued_where_that_leads() {
    over(&[], |fsm| {
        fsm.pop_state();
        fsm.queue_state(Intro);
    })
    .assert_transitions([Exit(Dialog), OnResume(Play), Exit(Play), Enter(Intro)]);
}
