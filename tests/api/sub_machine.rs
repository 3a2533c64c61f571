//! A state that runs another machine.

use std::error::Error;

use fsm_core::observe::{FsmEvent, FsmObserver, FsmView};
use fsm_core::save::{Restorer, Saver};
use serde_json::json;

use self::Knight::*;
use crate::formats::reopen;
use crate::support::*;

key! {
    enum Knight { #[fsm(done = Patrol, on("hit" => Talk))] Fight, Patrol, Talk }
}

key! {
    #[fsm(global = logged())]
    enum Combat {
        #[fsm(state = logged())] Armed,
            #[fsm(parent = Armed, on("hit" => Swing))] Guard,
            #[fsm(parent = Armed, after(ms(30) => Guard), on("die" => Dead))] Swing,
        #[fsm(state = on(Hook::Enter, |fsm| fsm.stop()))] Dead,
    }
}

/// Writes down each of its hooks.
fn logged() -> FnState<Combat> {
    let log = |hook: &'static str| {
        move |notes: &mut Notes, fsm: &mut FsmControl<Combat>| {
            notes.extend(fsm.own_state().map(|_| hook.to_owned()));
        }
    };
    let state = FnState::<Combat>::new().enter(log("enter")).exit(log("exit"));
    let state = state.pause(log("pause")).resume(log("resume"));
    state.fixed_update(log("fixed")).late_update(log("late"))
}

fn combat() -> SubMachine<Knight, Combat> {
    SubMachine::<Knight, Combat>::new(|notes| notes)
        .messages(|it| Some(*it).filter(|&it| it != "secret"))
}

fn knight<S: FsmState<Knight> + Send + Sync>(fight: S) -> Test<Knight> {
    running([(Fight, FnState::extending(fight))])
}

#[test]
fn it_starts_updates_pauses_resumes_and_stops_with_its_state() {
    let mut test = knight(combat());
    test.assert_inner(Fight, ["Armed", "Guard"])
        .run_every_hook()
        .tick()
        .assert_notes(["enter", "fixed", "late"]);
    test.send("hit").tick().push_state(Talk).ticks(9).assert_notes(["fixed", "late", "pause"]);
    assert_eq!(
        test.fsm().view().to_string(),
        "Talk for 90ms\npaused:\n  Fight for 20ms\n    Combat::Armed\n      Combat::Swing"
    );
    test.pop_state().assert_notes(["resume"]).tick().assert_inner(Fight, ["Armed", "Swing"]);
    test.tick().assert_inner(Fight, ["Armed", "Guard"]).arrange(Vec::clear);
    test.push_state(Talk).reset_to_state(Patrol).assert_notes(["pause", "exit"]);
    assert_eq!(test.fsm().view().to_string(), "Patrol for 0ns");
}

#[test]
fn a_message_that_it_does_not_take_goes_on() {
    let mut test = knight(combat());
    test.send("hit").assert_state(Fight).send("hit").assert_state(Talk);
    let unwired = SubMachine::<Knight, Combat>::new(|notes| notes);
    knight(unwired).send("hit").assert_inner(Fight, ["Armed", "Swing"]);
    knight(combat().messages(|_| None)).send("hit").assert_state(Talk);
}

#[test]
fn when_it_stops_by_itself_the_state_finishes_or_rests() {
    knight(combat()).send("hit").send("die").assert_state(Patrol);
    let mut test = running([(Patrol, FnState::extending(combat()))]);
    test.set_current_state(Patrol)
        .send("hit")
        .send("die")
        .ticks(3)
        .assert_state(Patrol)
        .assert_inner(Patrol, []);
    test.set_current_state(Patrol).assert_inner(Patrol, ["Armed", "Guard"]);
}

#[test]
fn a_queued_exit_goes_at_once_unless_there_is_an_exit_guard() {
    knight(combat()).send("hit").queue_state(Talk).assert_state(Talk);
    let mut test = knight(combat().exit_guard(|_, combat| combat.is_in(Combat::Guard)));
    test.send("hit").queue_state(Talk).ticks(2).assert_state(Fight);
    assert!(
        test.fsm()
            .explain(test.context())
            .to_string()
            .starts_with("Fight waits for the end of Combat, which is in Swing")
    );
    test.tick().assert_state(Talk);
}

#[test]
fn its_errors_come_back_as_failures() {
    let broken = combat().manager(|| {
        let mut fsm = FsmManager::<Combat>::new();
        fsm.remove_state(Combat::Guard).unwrap();
        fsm
    });
    let mut test = stopped([(Fight, FnState::extending(broken))]);
    let error = test.call(FsmManager::start).unwrap_err();
    assert!(matches!(error, FsmError::Failed { state: Some(Fight), .. }));
    let inner = error.source().unwrap().downcast_ref::<FsmError<Combat>>();
    assert!(matches!(inner, Some(FsmError::NotRegistered { state: Combat::Guard, .. })));
    test.ticks(2).assert_state(Fight);
}

#[test]
fn an_observer_sees_inner_states_at_any_depth() {
    #[derive(Default)]
    struct Seen(Vec<String>);
    impl FsmObserver<Flat> for Seen {
        fn observe(&mut self, event: &FsmEvent<'_, Flat>, _: FsmView<'_, Flat>) {
            if let FsmEvent::Inner { state, inner, hook, .. } = event {
                self.0.push(format!("{state:?} {} {inner:?} {hook}", inner.depth()));
            }
        }
    }
    let squire = SubMachine::<Flat, Knight>::new(|notes| notes).messages(|it| Some(*it));
    let squire = squire.manager(|| machine([(Fight, FnState::extending(combat()))]));
    let fsm = machine([(Flat::A, FnState::extending(squire))]).with_observer(Seen::default());
    let mut test = FsmTest::new(fsm, Notes::new());
    test.start().send("hit").assert_inner(Flat::A, ["Fight", "Armed", "Swing"]);
    let expected = [
        "Some(A) 0 Knight::Fight on_enter",
        "Some(A) 1 Combat::Armed on_enter",
        "Some(A) 2 Combat::Guard on_enter",
        "Some(A) 2 Combat::Guard on_exit",
        "Some(A) 2 Combat::Swing on_enter",
    ];
    assert_eq!(test.observer().0, expected);
}

#[test]
fn snapshots_hold_the_machine_of_each_visit() {
    let mut old = knight(combat());
    let snapshot = old.send("hit").tick().push_state(Fight).fsm().snapshot();
    for opened in reopen(&snapshot).map(Result::unwrap).into_iter().chain([snapshot.clone()]) {
        let mut test = stopped([(Fight, FnState::extending(combat()))]);
        test.step(|fsm, _| fsm.restore(&opened)).assert_notes([]);
        assert!(opened == snapshot && test.fsm().snapshot() == snapshot);
        assert_eq!(test.fsm().view().to_string(), old.fsm().view().to_string());
        test.pop_state()
            .assert_notes(["exit", "resume"])
            .tick()
            .assert_inner(Fight, ["Armed", "Swing"]);
        test.tick().assert_inner(Fight, ["Armed", "Guard"]);
    }
}

#[test]
fn rewinding_to_before_its_visit_stops_it_without_a_hook() {
    let mut test = knight(combat());
    let before = test.set_current_state(Patrol).fsm().snapshot();
    test.set_current_state(Fight)
        .send("hit")
        .arrange(Vec::clear)
        .step(|fsm, _| fsm.restore(&before));
    assert_eq!(test.fsm().snapshot(), before);
    test.set_current_state(Fight).assert_notes(["enter"]).assert_inner(Fight, ["Armed", "Guard"]);
}

#[test]
fn a_save_from_before_it_was_a_machine_starts_it_at_the_next_update() {
    let save = running::<Knight>([]).fsm().snapshot();
    let mut test = knight(combat());
    test.send("hit").arrange(Vec::clear).step(|fsm, _| fsm.restore(&save)).assert_inner(Fight, []);
    test.tick().assert_notes(["enter"]).assert_inner(Fight, ["Armed", "Guard"]);
}

#[test]
fn a_patch_of_the_inner_chart_is_refused_or_fitted_as_the_outer_restore_is() {
    let save =
        json!(knight(combat()).send("hit").fsm().snapshot()).to_string().replace("Swing", "Lunge");
    let (save, mut test) = (serde_json::from_str(&save).unwrap(), knight(combat()));
    let before = test.fsm().snapshot();
    let error = test.call(|fsm, _| fsm.restore(&save)).unwrap_err();
    assert!(
        error.to_string().contains("names the state \"Lunge\", which `Combat` does not have"),
        "{error}"
    );
    assert_eq!(test.assert_inner(Fight, ["Armed", "Guard"]).fsm().snapshot(), before);
    let changes = test.call(|fsm, _| fsm.restore_fitted(&save)).unwrap();
    assert_eq!(changes[0].to_string(), "inside `Fight`, `Lunge` is no longer active");
    test.tick().assert_inner(Fight, ["Armed", "Guard"]);
}

#[test]
fn an_inner_chart_that_refuses_a_save_leaves_its_script_running() {
    let script = || {
        FnState::extending(Script::<Combat>::new(async |cue| {
            cue.run(note("begins")).await;
            cue.wait(ms(500)).await;
        }))
    };
    let mut test = knight(combat().manager(move || machine([(Combat::Armed, script())])));
    let save =
        json!(test.assert_notes(["begins"]).fsm().snapshot()).to_string().replace("Guard", "Gone");
    let save = serde_json::from_str(&save).unwrap();
    assert_refused!(test.call(|fsm, _| fsm.restore(&save)), UnreadableData { .. });
    test.tick().assert_notes([]);
}

#[test]
fn rewinding_to_before_its_first_visit_rewinds_what_its_states_save() {
    struct Entries(u32);
    impl FsmState<Combat> for Entries {
        fn on_enter(&mut self, notes: &mut Notes, _: &mut FsmControl<Combat>) {
            self.0 += 1;
            notes.push(self.0.to_string());
        }

        fn on_save(&self, save: &mut Saver) {
            save.put("entries", &self.0);
        }

        fn on_restore(&mut self, save: &mut Restorer) {
            self.0 = save.get("entries").unwrap_or(self.0);
        }
    }
    let counted = combat().manager(|| machine([(Combat::Armed, FnState::extending(Entries(0)))]));
    let mut test = running([(Talk, FnState::extending(counted))]);
    let before = test.fsm().snapshot();
    for _ in 0..2 {
        test.set_current_state(Talk).set_current_state(Talk).assert_notes(["1", "2"]);
        assert_eq!(test.step(|fsm, _| fsm.restore(&before)).fsm().snapshot(), before);
    }
}

#[test]
fn inside_a_fresh_it_restores_only_its_own_visit() {
    let mut test = knight(Fresh::new(|_: &Notes| combat()));
    let snapshot = test.send("hit").push_state(Fight).fsm().snapshot();
    let before = test.fsm().view().to_string();
    assert_eq!(test.step(|fsm, _| fsm.restore(&snapshot)).fsm().view().to_string(), before);
}

#[test]
fn one_whose_start_panics_rests() {
    let broken =
        combat().manager(|| machine([(Combat::Armed, on(Hook::Enter, |_| panic!("boom")))]));
    let mut test = stopped([(Fight, FnState::extending(broken))]);
    panic_of(|| _ = test.start());
    test.ticks(2).assert_state(Fight);
}

#[test]
fn contexts_that_borrow_need_no_annotations() {
    struct Frame<'a> {
        arms: &'a mut u32,
        foe: &'a mut u32,
    }
    struct Duel<'a>(&'a mut u32, &'a mut u32);

    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = u32, state = FnState::<Self>::new().enter(|arms, _| *arms += 1))]
    enum Part {
        Only,
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = Frame<'_>, state = FnState::<Self>::new().enter(|frame, _| *frame.arms += 10))]
    enum Whole {
        Only,
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = Duel<'_>, state = FnState::<Self>::new().enter(|duel, _| *duel.1 = *duel.0))]
    enum Lent {
        Only,
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = Frame<'_>, parallel)]
    enum Outer {
        #[fsm(state = SubMachine::<Outer, Part>::new(|frame| frame.arms))]
        A,
        #[fsm(state = SubMachine::<Outer, Whole>::new(|frame| frame))]
        B,
        #[fsm(state = SubMachine::<Outer, Lent>::lending(|frame| Duel(frame.arms, frame.foe)))]
        C,
    }
    let (mut arms, mut foe) = (0, 0);
    FsmManager::<Outer>::new().start(&mut Frame { arms: &mut arms, foe: &mut foe }).unwrap();
    assert_eq!((arms, foe), (11, 11));
}
