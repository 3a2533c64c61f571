//! What states save of their own, and what they and observers are told of a restore.

use fsm_core::observe::{FsmEvent, FsmObserver, FsmView};
use fsm_core::save::{Restorer, Saver};
use serde::Serialize;
use serde_json::{Value, json};

use crate::formats::reopen;
use crate::support::{Flat::*, *};

/// Counts its updates, and saves the count once it has one.
#[derive(Clone, Debug, Default)]
pub struct Count {
    ticks: u32,
    /// For each restore, whether it was active and what it found.
    told: Vec<(bool, Option<u32>)>,
}

impl<E: TestKey> FsmState<E> for Count {
    fn on_update(&mut self, notes: &mut Notes, _: &mut FsmControl<E>) {
        self.ticks += 1;
        notes.push(self.ticks.to_string());
    }

    fn can_exit(&self, _: &Notes, _: &FsmControl<E>) -> bool {
        self.ticks >= 2
    }

    fn on_save(&self, save: &mut Saver) {
        if self.ticks > 0 {
            save.put("ticks", &self.ticks);
        }
    }

    fn on_restore(&mut self, save: &mut Restorer) {
        let ticks = save.get("ticks");
        self.told.push((save.has_visit(), ticks));
        self.ticks = ticks.unwrap_or(0);
    }
}

/// Saves any value under the name that [`Count`] reads.
struct Saves<T>(T);

impl<T: Serialize + 'static> FsmState<Flat> for Saves<T> {
    fn on_save(&self, save: &mut Saver) {
        save.put("ticks", &self.0);
    }
}

#[derive(Debug, Default, FsmStateSet)]
#[fsm(key = Flat)]
struct Counts {
    c: Count,
    b: Count,
    a: Count,
    #[fsm(global)]
    global: Count,
}

fn counts() -> FsmTest<'static, Flat, Counts> {
    let mut test = FsmTest::new(FsmManager::default(), Notes::new());
    test.start().ticks(2).set_current_state(B).tick();
    test
}

#[test]
fn every_state_is_told_whether_it_is_active_and_what_it_saved() {
    let snapshot = counts().fsm().snapshot();
    for snapshot in reopen(&snapshot).map(Result::unwrap).into_iter().chain([snapshot]) {
        let mut test = counts();
        test.set_current_state(C).tick().clear_log().step(|fsm, _| fsm.restore(&snapshot));
        let Counts { a, b, c, global } = test.assert_log([]).fsm().states();
        let expected = [(false, Some(2)), (true, Some(1)), (false, None), (true, Some(3))];
        assert_eq!([a, b, c, global].map(|it| it.told.clone()), expected.map(|it| vec![it]));
        assert_eq!(test.fsm().snapshot(), snapshot);
    }
}

#[test]
fn data_tells_snapshots_apart_and_goes_by_the_names_of_states() {
    let with = |a: u32, b: u32| {
        let states = [(A, a), (B, b)].map(|(key, it)| (key, FnState::extending(Saves(it))));
        running(states).fsm().snapshot()
    };
    assert_eq!(with(1, 2), with(1, 2));
    assert_ne!(with(1, 2), with(2, 1));

    key! { #[fsm(global = ())] enum Reordered { #[fsm(state = Count::default())] B, A } }
    let [snapshot, ..] = reopen::<Snapshot<Reordered>>(&with(1, 2));
    let mut fsm = FsmManager::new();
    fsm.restore(&snapshot.unwrap()).unwrap();
    assert_eq!(fsm.get_state::<Count>(Reordered::B).unwrap().ticks, 2);
}

#[test]
fn a_value_whose_type_has_changed() {
    let old = running([(A, FnState::extending(Saves(7))), (B, FnState::extending(Saves("seven")))]);
    let snapshot = old.fsm().snapshot();
    for snapshot in reopen(&snapshot).map(Result::unwrap).into_iter().chain([snapshot]) {
        let mut test = counts();
        let before = test.fsm().snapshot();
        let error = test.call(|fsm, _| fsm.restore(&snapshot)).unwrap_err();
        assert!(matches!(error, FsmError::UnreadableData { state: Some(B), .. }));
        let expected = "`Flat::B` cannot be restored, because its value \"ticks\" cannot be read";
        assert!(error.to_string().starts_with(expected), "{error}");
        assert_eq!(test.fsm().snapshot(), before);
        assert_eq!(test.fsm().states().c.told, []);

        let changes = test.call(|fsm, _| fsm.restore_fitted(&snapshot)).unwrap();
        assert!(changes.len() == 1 && changes[0].to_string().starts_with("`B` loses data"));
        let states = test.assert_state(A).fsm().states();
        assert_eq!((states.a.ticks, states.b.ticks), (7, 0));
    }
}

#[test]
fn the_data_of_a_state_that_is_gone() {
    key! { enum Fewer { A } }
    let [snapshot, ..] =
        reopen::<Snapshot<Fewer>>(&running([(B, FnState::extending(Saves(7)))]).fsm().snapshot());
    let (snapshot, mut fsm) = (snapshot.unwrap(), FsmManager::new());
    assert_refused!(fsm.restore(&snapshot), UnknownState { .. });
    let changes = fsm.restore_fitted(&snapshot).unwrap();
    let expected = "`B` loses data: its value \"ticks\" has no state to go to";
    assert_eq!(changes.iter().map(ToString::to_string).collect::<Vec<_>>(), [expected]);
}

#[test]
fn a_value_that_cannot_be_written_is_not_lost_in_silence() {
    struct Secret;
    impl Serialize for Secret {
        fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            Err(serde::ser::Error::custom("it is secret"))
        }
    }
    let mut test = running([(A, FnState::extending(Saves(Secret)))]);
    let snapshot = test.fsm().snapshot();
    let restored = test.call(|fsm, _| fsm.restore(&snapshot)).unwrap_err().to_string();
    for error in [serde_json::to_string(&snapshot).unwrap_err().to_string(), restored] {
        assert!(error.contains("\"ticks\" could not be saved") && error.contains("it is secret"));
    }
}

#[test]
fn bytes_need_no_serde() {
    struct Seed([u8; 2]);
    impl FsmState<Flat> for Seed {
        fn on_save(&self, save: &mut Saver) {
            save.put_bytes("seed", &self.0);
        }

        fn on_restore(&mut self, save: &mut Restorer) {
            self.0 = save.get_bytes("seed", TryInto::try_into).unwrap_or_default();
        }
    }
    let seeded = |seed| {
        let mut fsm = FsmManager::<Flat>::new();
        fsm.replace_state(A, Seed(seed)).unwrap();
        fsm
    };
    let mut fsm = seeded([0, 0]);
    fsm.restore(&seeded([4, 2]).snapshot()).unwrap();
    assert_eq!(fsm.get_state::<Seed>(A).unwrap().0, [4, 2]);
}

#[test]
fn wrapped_and_fresh_states_get_their_data_back() {
    let wrappers: [fn() -> FnState<Flat>; 3] = [
        || FnState::extending(Count::default()).enter(|_, _| {}),
        || FnState::extending(Fresh::<Count>::default()),
        || FnState::extending(Fresh::new(|_: &Notes| Count::default())),
    ];
    for wrapped in wrappers {
        let mut test = running([(A, wrapped())]);
        let snapshot = test.ticks(2).fsm().snapshot();
        test.tick().assert_notes(["1", "2", "3"]);
        for leaves in [false, true] {
            if leaves {
                test.set_current_state(B);
            }
            test.step(|fsm, _| fsm.restore(&snapshot));
            assert_eq!(test.fsm().snapshot(), snapshot);
            test.tick().assert_notes(["3"]);
        }
        test.set_current_state(B).step(|fsm, _| fsm.restore(&snapshot));
        test.queue_state(C).assert_state(C);
    }
}

#[test]
fn what_a_restore_gave_a_fresh_state_ends_with_that_visit() {
    let mut test = running([(A, FnState::extending(Fresh::new(|_: &Notes| Count::default())))]);
    let in_a = test.tick().fsm().snapshot();
    let in_b = test.set_current_state(B).fsm().snapshot();
    test.step(|fsm, _| fsm.restore(&in_a)).step(|fsm, _| fsm.restore(&in_b));
    test.set_current_state(A).tick().assert_notes(["1", "1"]);
}

#[test]
fn a_sequence_restores_inside_a_wrapper_that_forwards_only_entries_and_updates() {
    struct Wrapper(Sequence<Flat>);
    impl FsmState<Flat> for Wrapper {
        fn on_enter(&mut self, notes: &mut Notes, fsm: &mut FsmControl<Flat>) {
            self.0.on_enter(notes, fsm);
        }

        fn on_update(&mut self, notes: &mut Notes, fsm: &mut FsmControl<Flat>) {
            self.0.on_update(notes, fsm);
        }
    }
    let steps = Sequence::<Flat>::new().run(note("begin")).wait(ms(30)).run(note("end"));
    let mut test = running([(A, FnState::extending(Wrapper(steps)))]);
    let snapshot = test.ticks(2).fsm().snapshot();
    test.ticks(5).assert_notes(["begin", "end"]).step(|fsm, _| fsm.restore(&snapshot));
    test.tick().assert_notes(["end"]);
}

#[test]
fn an_observer_hears_of_a_restore_once_before_anything_else_happens() {
    struct Lines(Vec<String>);
    impl FsmObserver<Flat> for Lines {
        fn observe(&mut self, event: &FsmEvent<'_, Flat>, view: FsmView<'_, Flat>) {
            if !matches!(event, FsmEvent::CallEnded { .. }) {
                self.0.push(format!("{event:?} in {view}"));
            }
        }
    }
    let snapshot = running([]).set_current_state(B).tick().fsm().snapshot();
    let (mut fsm, notes) = (machine([]).with_observer(Lines(Vec::new())), &mut Notes::new());
    fsm.restore(&snapshot).unwrap();
    fsm.update(notes, ms(5)).unwrap();
    fsm.start(notes).unwrap();
    fsm.restore(&snapshot).unwrap();
    fsm.start(notes).unwrap();
    let expected = [
        "Restored in B for 10ms",
        "Tick { dt: 5ms } in B for 15ms",
        "Hook { state: Some(B), hook: Update } in B for 15ms",
        "Restored in B for 10ms",
    ];
    assert_eq!(fsm.observer().0, expected);
}

#[test]
fn two_states_that_aliases_make_one_do_not_mix_their_data() {
    key! { enum Merged { #[fsm(alias = A, alias = C, state = Count::default())] B } }
    let states = [(A, 1), (B, 2), (C, 3)].map(|(key, it)| (key, FnState::extending(Saves(it))));
    let [snapshot, ..] = reopen::<Snapshot<Merged>>(&stopped(states).start_in(B).fsm().snapshot());
    let (snapshot, mut fsm) = (snapshot.unwrap(), FsmManager::new());
    let error = fsm.restore(&snapshot).unwrap_err().to_string();
    assert!(error.contains("`A` and `B` both have data, and are now one state"), "{error}");
    assert_eq!(fsm.restore_fitted(&snapshot).unwrap().len(), 2);
    assert_eq!(fsm.get_state::<Count>(Merged::B).unwrap().ticks, 2);
}

#[test]
fn data_for_a_key_without_a_state_is_reported() {
    let snapshot = running([(B, FnState::extending(Saves(7)))]).fsm().snapshot();
    let mut test = running([]);
    assert_refused!(
        test.unregister(B).call(|fsm, _| fsm.restore(&snapshot)),
        UnreadableData { .. }
    );
    let changes = test.call(|fsm, _| fsm.restore_fitted(&snapshot)).unwrap();
    assert_eq!(changes[0].to_string(), "`B` loses data: its value \"ticks\" has no state to go to");
}

#[test]
fn a_state_that_saves_and_does_not_restore_is_named() {
    let mut test = running([(B, FnState::extending(Saves(7)))]);
    let snapshot = test.fsm().snapshot();
    let error = test.call(|fsm, _| fsm.restore(&snapshot)).unwrap_err().to_string();
    assert!(error.contains("\"ticks\" cannot be read: the state has no `on_restore`"), "{error}");
}

#[test]
fn a_value_that_a_fresh_state_cannot_read_fails_the_hook_that_builds_it() {
    let snapshot = running([(A, FnState::extending(Saves("seven")))]).fsm().snapshot();
    let fresh = Fresh::new(|_: &Notes| Count::default()).saved();
    let mut test = stopped([(A, FnState::extending(fresh))]);
    test.step(|fsm, _| fsm.restore(&snapshot));
    let error = test.call(|fsm, notes| fsm.update(notes, ms(1))).unwrap_err().to_string();
    assert!(error.contains("its value \"ticks\" cannot be read"), "{error}");
    test.tick().assert_notes(["1", "2"]);
}

#[test]
fn a_refused_restore_leaves_a_fresh_state_unbuilt() {
    #[derive(Default, FsmStateSet)]
    #[fsm(key = Flat)]
    struct States {
        a: Fresh<Count>,
        b: Count,
        c: (),
    }
    for (a, b) in [(json!(7), json!("seven")), (json!("seven"), json!(7))] {
        let old = running([(A, FnState::extending(Saves(a))), (B, FnState::extending(Saves(b)))]);
        let mut fsm = FsmManager::from_set(States::default());
        let before = fsm.snapshot();
        assert_refused!(fsm.restore(&old.fsm().snapshot()), UnreadableData { .. });
        assert!(fsm.states().a.get().is_none() && fsm.snapshot() == before);
    }
}

#[test]
fn a_value_that_describes_itself_comes_back_as_it_was() {
    struct Any(Value);
    impl FsmState<Flat> for Any {
        fn on_restore(&mut self, save: &mut Restorer) {
            self.0 = save.get("ticks").unwrap();
        }
    }
    let value = json!({ "a": [1, null, -0.1, u64::MAX, {}, []], "b": "x".repeat(9000) });
    let mut fsm = FsmManager::<Flat>::new();
    fsm.replace_state(A, Any(Value::Null)).unwrap();
    fsm.restore(&running([(A, FnState::extending(Saves(value.clone())))]).fsm().snapshot())
        .unwrap();
    assert_eq!(fsm.get_state::<Any>(A).unwrap().0, value);
}
