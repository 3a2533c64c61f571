//! Push, pop and reset.

use fsm_core::chart::{Chart, Target};
use fsm_core::explain::Verdict;

use self::Game::*;
use crate::support::*;

key! {
    enum Game {
        #[fsm(history)] Play,
            #[fsm(parent = Play, after(ms(50) => Run), on("map" => push(Map)))] Walk,
            #[fsm(parent = Play, cooldown = ms(100))] Run,
            #[fsm(parent = Play)] Map,
        #[fsm(on("back" => pop(), "ask" => push(Ask), "quit" => reset(Title)))] Menus,
            #[fsm(parent = Menus)] Title,
            #[fsm(parent = Menus)] Halt,
            #[fsm(parent = Menus)] Ask,
    }
}

#[test]
fn a_push_pauses_what_it_would_exit_and_a_pop_resumes_it() {
    let mut test = running([]);
    test.push_state(Halt).assert_log([OnPause(Walk), OnPause(Play), Enter(Menus), Enter(Halt)]);
    test.assert_active([Menus, Halt]).assert_paused([Play, Walk]).assert_previous(Some(Walk));
    test.tick().assert_log([Update(Menus), Update(Halt)]);
    test.pop_state().assert_log([Exit(Halt), Exit(Menus), OnResume(Play), OnResume(Walk)]);
    test.assert_paused([]).assert_previous(Some(Halt));
    test.pop_state().assert_log([]);
}

#[test]
fn a_paused_visit_keeps_its_time_timers_queued_state_and_sequence() {
    let steps = Sequence::<Game>::new().wait(ms(30)).run(note("late")).wait(ms(500));
    let mut test = running([(Walk, FnState::extending(steps))]);
    test.queue_state_for(Map, ms(35)).ticks(2);
    let before = test.fsm().view().to_string();
    test.push_state(Halt).ticks(9);
    assert_eq!(
        test.fsm().view().to_string(),
        "Menus for 90ms\n  Halt for 90ms\npaused:\n  Play for 20ms\n    Walk for 20ms, timer to Run in 30ms"
    );
    test.assert_notes([]).pop_state();
    assert_eq!(test.fsm().view().to_string(), before);
    test.tick().assert_notes(["late"]).tick().assert_state(Walk).tick().assert_state(Run);
}

#[test]
fn a_sequence_that_is_resumed_within_an_update_does_not_get_its_time() {
    let steps = Sequence::<Game>::new().wait(ms(20)).run(note("due"));
    let mut test = running([(Walk, FnState::extending(steps))]);
    test.tick().push_state(Halt).install_global(on(Hook::Update, |fsm| fsm.pop_state()));
    test.tick().assert_state(Walk).assert_notes([]).tick().assert_notes(["due"]);
}

#[test]
fn an_ordinary_transition_replaces_only_what_is_active() {
    let mut test = running([]);
    test.push_state(Halt).set_current_state(Title).assert_paused([Play, Walk]).clear_log();
    test.pop_state().assert_log([Exit(Title), Exit(Menus), OnResume(Play), OnResume(Walk)]);
}

#[test]
fn paused_visits_end_after_the_active_ones_in_their_place_and_latest_first() {
    let mut test = running([]);
    test.push_state(Run).push_state(Map).push_state(Halt).push_state(Ask).clear_log();
    test.assert_paused([Walk, Run, Play, Map, Halt]).stop();
    test.assert_log([Ask, Halt, Menus, Map, Run, Walk, Play].map(Exit)).assert_paused([]);
}

#[test]
fn the_exit_of_a_paused_visit_sees_that_visit() {
    let exit = FnState::<Game>::new().exit(|notes, fsm| {
        notes.push(format!(
            "{:?} {:?} {}",
            fsm.time_in_state(),
            fsm.next_state(),
            fsm.is_paused(Walk)
        ));
    });
    let mut test = running([(Walk, exit)]);
    test.tick()
        .push_state(Map)
        .ticks(3)
        .set_current_state(Title)
        .assert_notes(["10ms Some(Title) false"]);
    // History remembers what was active last.
    test.set_current_state(Play).assert_state(Map);
}

#[test]
fn a_reset_ends_a_paused_game_even_from_inside_the_menus() {
    let mut test = running([]);
    test.push_state(Halt).send("ask").clear_log().send("quit");
    test.assert_transitions(
        [Ask, Halt, Menus, Walk, Play].map(Exit).into_iter().chain([Enter(Menus), Enter(Title)]),
    );
    test.assert_paused([]).set_current_state(Halt).clear_log();
    test.reset_to_state(Title).assert_log([Exit(Halt), Enter(Title)]);
}

#[test]
fn a_dialog_answers_through_the_message_that_pops_it() {
    let asker =
        FnState::<Game>::new().resume(|notes, fsm| notes.push(format!("{:?}", fsm.message())));
    let mut test = running([(Halt, asker)]);
    test.set_current_state(Halt).send("ask").send("back").assert_notes(["Some(\"back\")"]);
}

#[test]
fn a_pop_rule_does_not_match_with_nothing_to_pop() {
    let mut test = running([]);
    test.set_current_state(Halt);
    let explained = test.fsm().explain_message(test.context(), &"back");
    assert_eq!(explained.rules()[0].verdict, Verdict::NothingToPop);
    assert!(
        explained
            .to_string()
            .starts_with("Menus -> pop(), on \"back\": holds, but nothing is paused")
    );
    assert_eq!(test.call(|fsm, notes| fsm.send(notes, "back")), Ok(Handled::No));
}

#[test]
fn a_hook_pops_only_in_its_own_layer_and_the_outside_pops_the_latest() {
    use Hero::*;
    let mut test = running([(Wing, on(Hook::Update, |fsm| fsm.pop_state()))]);
    test.push_state(Wing)
        .push_state(Air)
        .tick()
        .assert_leaves([Basic, Air])
        .assert_paused([Ground, Idle]);
    test.set_current_state(Wing).tick().assert_leaves([Wing, Air]);
    test.push_state(Basic)
        .reset_to_state(Dash)
        .assert_paused([Wing])
        .pop_state()
        .assert_leaves([Wing, Dash]);
}

#[test]
fn a_push_is_out_of_reach_while_its_keeper_is_paused() {
    let mut test = running([]);
    test.send("map").push_state(Play).assert_paused([Walk, Play, Map]).clear_log();
    // The new visit of `Play` keeps nothing, so leaving it ends nothing.
    test.set_current_state(Title).assert_log([Exit(Map), Exit(Play), Enter(Menus), Enter(Title)]);
    test.pop_state().pop_state().assert_active([Play, Walk]);
}

#[test]
fn a_cooldown_stands_still_inside_a_paused_parent_and_starts_only_on_exit() {
    let mut test = running([]);
    test.set_current_state(Run).push_state(Map);
    assert_eq!(test.fsm().cooldown_left(Run), ms(0));
    test.pop_state().set_current_state(Map).tick().push_state(Halt).ticks(20);
    assert_eq!(test.fsm().cooldown_left(Run), ms(90));
    test.pop_state().tick();
    assert_eq!(test.fsm().cooldown_left(Run), ms(80));
}

#[test]
fn on_pause_may_not_request_and_on_resume_may() {
    let state = goes(Hook::Pause, Title).resume(|_, fsm| fsm.set_current_state(Run));
    let mut test = running([(Walk, state)]);
    let error = test.call(|fsm, notes| fsm.push_state(notes, Map)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "`Game::Walk` requested a transition in `on_pause`: send a message from there instead"
    );
    test.assert_state(Map).pop_state().assert_state(Run);
}

#[test]
fn a_paused_state_cannot_be_removed_or_replaced() {
    let mut test = running([]);
    test.push_state(Halt);
    assert_refused!(test.call(|fsm, _| fsm.remove_state(Walk)), StatePaused { state: Walk, .. });
    assert_refused!(
        test.call(|fsm, _| fsm.replace_state(Play, ())),
        StatePaused { state: Play, .. }
    );
}

#[test]
fn the_stack_holds_a_thousand_pushes_and_a_stopped_machine_none() {
    let (mut fsm, notes) = (FsmManager::<Flat>::new(), &mut Notes::new());
    fsm.stop(notes)
        .and(fsm.push_state(notes, Flat::B))
        .and(fsm.reset_to_state(notes, Flat::B))
        .and(fsm.pop_state(notes))
        .unwrap();
    assert!(!fsm.is_running());
    fsm.start(notes).unwrap();
    (0..1000).try_for_each(|_| fsm.push_state(notes, Flat::B)).unwrap();
    assert_refused!(fsm.push_state(notes, Flat::C), StackFull { to: Flat::C, .. });
    assert_eq!((fsm.paused_states().count(), fsm.current_state()), (1000, Some(Flat::B)));
}

#[test]
fn a_when_rule_pushes_once_and_a_timer_pops() {
    key! {
        #[fsm(when(|notes| !notes.is_empty() => push(Toast)))]
        enum Hud { Plain, #[fsm(after(ms(30) => pop()))] Toast }
    }
    let mut test = running::<Hud>([]);
    test.arrange(|notes| notes.push("news".into())).ticks(2).assert_paused([Hud::Plain]);
    let view = test.fsm().view();
    assert_eq!(
        view.timers().map(|it| (it.to, it.left)).collect::<Vec<_>>(),
        [(Target::Pop, ms(20))]
    );
    assert!(format!("{:?}", test.fsm()).contains("timers: [(Pop, 20ms)]"));
    test.arrange(Vec::clear).ticks(2).assert_active([Hud::Plain]);
}

#[test]
fn a_push_and_a_pop_keep_step_at_any_frame_rate() {
    key! {
        enum Beat {
            #[fsm(after(ms(25) => push(Rest), ms(60) => Work))] Work,
            #[fsm(after(ms(33) => pop()))] Rest,
        }
    }
    for dt in [1, 7, 16, 50, 400] {
        let mut test = running::<Beat>([]);
        test.set_dt(ms(dt)).advance(ms(93 * 10 + 30));
        let expected =
            "Rest for 5ms, timer to pop() in 28ms\npaused:\n  Work for 25ms, timer to Work in 35ms";
        assert_eq!(test.fsm().view().to_string(), expected, "at {dt} ms");
    }
}

#[test]
fn a_chart_lists_pops_among_its_rules() {
    let chart = Chart::<Game>::new();
    let all: Vec<_> =
        chart.rules().map(|rule| rule.to.map(|it| chart.name(it)).to_string()).collect();
    assert_eq!(all, ["Run", "push(Map)", "pop()", "push(Ask)", "reset(Title)"]);
}

#[test]
fn after_a_panic_in_on_pause_the_next_call_resumes_what_was_paused() {
    let mut test = running([(Play, on(Hook::Pause, |_| panic!("boom")))]);
    panic_of(|| _ = test.push_state(Halt));
    test.assert_log([OnPause(Walk), OnPause(Play)]).assert_paused([]);
    test.tick().assert_log([OnResume(Walk), Update(Play), Update(Walk)]);
}

#[test]
fn a_whole_machine_is_suspended_until_its_next_call() {
    let mut test = running::<Game>([]);
    test.install_global(FnState::new())
        .clear_log()
        .step(FsmManager::suspend)
        .step(FsmManager::suspend);
    test.assert_log([OnPause(Walk), OnPause(Play), Global(Hook::Pause)]).step(FsmManager::resume);
    test.assert_log([Global(Hook::Resume), OnResume(Play), OnResume(Walk)]);
    test.step(FsmManager::suspend).clear_log().stop().assert_log([
        Exit(Walk),
        Exit(Play),
        Global(Hook::Exit),
    ]);
}
