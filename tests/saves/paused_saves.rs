//! What is paused, in snapshots and across patches, and a value for each visit of one state.

use fsm_core::save::{Restorer, Saver};
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::Old::*;
use crate::formats::reopen;
use crate::support::*;

key! {
    enum Old {
        Play,
            #[fsm(parent = Play, after(ms(50) => Run))] Walk,
            #[fsm(parent = Play)] Run,
        Halt,
        Ask,
    }
}

/// Counts its ticks, and says the count as it resumes and exits.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Ticks(u32);

impl<E: TestKey> FsmState<E> for Ticks {
    fn on_update(&mut self, _: &mut Notes, _: &mut FsmControl<E>) {
        self.0 += 1;
    }

    fn on_resume(&mut self, notes: &mut Notes, fsm: &mut FsmControl<E>) {
        notes.push(format!("resume {} at {}", self.0, fsm.visit_depth()));
    }

    fn on_exit(&mut self, notes: &mut Notes, fsm: &mut FsmControl<E>) {
        notes.push(format!("exit {} at {}", self.0, fsm.visit_depth()));
    }

    fn on_save(&self, save: &mut Saver) {
        save.put("ticks", &self.0);
    }

    fn on_restore(&mut self, save: &mut Restorer) {
        self.0 = save.get("ticks").unwrap_or(self.0);
    }
}

fn fresh<E: TestKey>() -> FnState<E> {
    FnState::extending(Fresh::<Ticks>::default())
}

fn three_dialogs() -> Test<Old> {
    let mut test = running([(Ask, fresh())]);
    test.tick().push_state(Ask).tick().push_state(Ask).ticks(2).push_state(Ask).ticks(3);
    test
}

const UNWOUND: [&str; 4] = ["exit 3 at 2", "resume 2 at 1", "exit 2 at 1", "exit 1 at 0"];

fn patched<E: TestKey>(snapshot: &Snapshot<Old>) -> Snapshot<E> {
    serde_json::from_value(json!(snapshot)).unwrap()
}

fn fitted<E: TestKey>(test: &mut Test<E>, snapshot: &Snapshot<Old>) -> Vec<String> {
    assert!(test.call(|fsm, _| fsm.restore(&patched(snapshot))).is_err());
    let changes = test.call(|fsm, _| fsm.restore_fitted(&patched(snapshot))).unwrap();
    changes.iter().map(ToString::to_string).collect()
}

#[test]
fn a_fresh_state_has_a_value_for_each_visit() {
    three_dialogs().pop_state().stop().assert_notes(UNWOUND);
}

#[test]
fn a_save_brings_back_every_visit_with_its_value_and_its_timers() {
    let snapshot = three_dialogs().fsm().snapshot();
    for opened in reopen(&snapshot) {
        let (opened, mut test) = (opened.unwrap(), running([(Ask, fresh())]));
        assert_eq!(opened, snapshot);
        test.step(|fsm, _| fsm.restore(&opened))
            .assert_log([])
            .assert_paused([Play, Walk, Ask, Ask]);
        assert_eq!(test.fsm().snapshot(), snapshot);
        test.pop_state().stop().assert_notes(UNWOUND).step(|fsm, _| fsm.restore(&opened));
        test.pop_state()
            .pop_state()
            .pop_state()
            .ticks(3)
            .assert_state(Walk)
            .tick()
            .assert_state(Run);
    }
}

#[test]
fn rewinding_to_fewer_visits_keeps_the_earlier_values() {
    let mut test = running([(Ask, fresh())]);
    let snapshot = test.push_state(Ask).tick().fsm().snapshot();
    test.tick().push_state(Ask).ticks(5).step(|fsm, _| fsm.restore(&snapshot));
    test.stop().assert_notes(["exit 1 at 0"]);
}

#[test]
fn a_value_that_saves_nothing_stays_with_its_visit_across_restores() {
    #[derive(Default)]
    struct Unsaved(Ticks);
    impl FsmState<Old> for Unsaved {
        fn on_update(&mut self, notes: &mut Notes, _: &mut FsmControl<Old>) {
            self.0.0 += 1;
            notes.push(self.0.0.to_string());
        }
    }
    let mut test = running([(Ask, FnState::extending(Fresh::<Unsaved>::default()))]);
    let one = test.push_state(Ask).ticks(2).fsm().snapshot();
    let two = test.push_state(Ask).tick().assert_notes(["1", "2", "1"]).fsm().snapshot();
    test.step(|fsm, _| fsm.restore(&one)).tick().step(|fsm, _| fsm.restore(&two)).tick();
    test.pop_state().step(|fsm, _| fsm.restore(&two)).tick().pop_state().tick();
    test.assert_notes(["3", "2", "1", "4"]);
}

#[test]
fn serde_writes_a_fresh_state_as_its_latest_value() {
    #[derive(Default, Serialize, Deserialize, FsmStateSet)]
    #[fsm(key = Flat)]
    struct States {
        a: Fresh<Ticks>,
        b: (),
        c: (),
    }
    let mut test = FsmTest::new(FsmManager::from_set(States::default()), Notes::new());
    test.start().tick().push_state(Flat::A).ticks(2);
    assert_eq!(json!(test.fsm().states().a), json!(2));
    let loaded: FsmManager<Flat, States> = serde_json::from_value(json!(test.fsm())).unwrap();
    let mut test = FsmTest::new(loaded, Notes::new());
    assert_eq!(test.step(FsmManager::stop).context(), &["exit 2 at 1", "exit 1 at 0"]);
    assert_eq!(size_of::<Fresh<Box<u8>>>(), 4 * size_of::<usize>());
}

#[test]
fn a_paused_leaf_needs_a_state() {
    let snapshot = three_dialogs().fsm().snapshot();
    let mut test = stopped([]);
    assert_refused!(
        test.unregister(Walk).call(|fsm, _| fsm.restore(&snapshot)),
        NotRegistered { state: Walk, .. }
    );
}

#[test]
fn a_paused_parent_that_has_lost_its_child_gets_its_initial_one_at_the_pop() {
    key! { enum New { Play, #[fsm(parent = Play)] Run, Halt } }
    let snapshot = running([]).push_state(Halt).fsm().snapshot();
    let mut test = stopped::<New>([]);
    let changes = [
        "`Halt` no longer reverts to `Walk`",
        "`Walk` is no longer paused",
        "`Run` is entered",
        "`Walk` loses its timer to `Run`",
    ];
    assert_eq!(fitted(&mut test, &snapshot), changes);
    test.pop_state().assert_log([Exit(New::Halt), OnResume(New::Play), Enter(New::Run)]);
}

#[test]
fn a_push_whose_states_are_gone_is_dropped() {
    key! { enum New { Run, Ask } }
    let mut test = stopped([(New::Ask, fresh())]);
    let changes = fitted(&mut test, &three_dialogs().fsm().snapshot());
    assert!(changes.ends_with(
        &["`Play` is no longer paused", "`Walk` is no longer paused"].map(String::from)
    ));
    test.assert_paused([New::Ask, New::Ask]).pop_state().stop().assert_notes(UNWOUND);
}

#[test]
fn a_parent_that_a_paused_state_has_gained_is_entered_by_the_pop_and_else_never_exited() {
    key! {
        enum New {
            World,
                #[fsm(parent = World)] Play,
                    #[fsm(parent = Play, after(ms(50) => Run))] Walk,
                    #[fsm(parent = Play)] Run,
            Halt,
        }
    }
    let snapshot = running([]).tick().push_state(Halt).fsm().snapshot();
    let mut test = stopped::<New>([]);
    assert_eq!(fitted(&mut test, &snapshot), ["`World` is entered"]);
    test.pop_state().assert_log([
        Exit(New::Halt),
        Enter(New::World),
        OnResume(New::Play),
        OnResume(New::Walk),
    ]);
    fitted(&mut test, &snapshot);
    test.stop().assert_log([New::Halt, New::Walk, New::Play].map(Exit));
}

#[test]
fn values_follow_their_visits_when_an_earlier_one_is_dropped() {
    key! { enum Before { Page, #[fsm(parent = Page)] Intro, #[fsm(parent = Page)] Body } }
    // `Intro` has left `Page`, and takes the place of its first visit.
    key! { enum After { Page, #[fsm(parent = Page)] Body, Intro } }
    let mut old = running([(Before::Page, fresh())]);
    old.tick().push_state(Before::Page).set_current_state(Before::Body).ticks(2);
    let save = serde_json::from_value(json!(old.fsm().snapshot())).unwrap();
    let mut test = stopped([(After::Page, fresh())]);
    let changes = test.call(|fsm, _| fsm.restore_fitted(&save)).unwrap();
    assert_eq!(
        changes.last().unwrap().to_string(),
        "`Page` loses data: its value \"ticks\" belongs to a visit that is gone"
    );
    test.assert_paused([After::Intro]).stop().assert_notes(["exit 2 at 0"]);
}
