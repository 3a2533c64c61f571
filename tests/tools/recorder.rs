use crate::machines::{Guard, SECOND, rat};
use fsm_core::{prelude::*, testing::FsmTest};
use fsm_tools::{Record, RecordKind, Recorder};

fn record(recorder: Recorder) -> Recorder {
    let mut test = FsmTest::new(FsmManager::<Guard>::new().with_observer(recorder), 1);
    test.set_dt(SECOND / 4).start().send("noise").queue_state(Guard::Dead).tick();
    test.send("hello").send("hit").ticks(8).step(FsmManager::stop);
    test.observer().clone()
}

fn summaries(recorder: &Recorder) -> Vec<&str> {
    recorder.records().map(Record::summary).collect()
}

#[test]
fn the_timeline_has_times_and_causes() {
    let expected = r#"
   0.000s  (start) -> Patrol, by a call from outside
   0.000s    enter Duty
   0.000s    enter Patrol
   0.000s  message "noise"
   0.000s  Patrol -> Chase, by a rule of Patrol (on "noise")
   0.000s    exit Patrol
   0.000s    enter Chase
   0.000s  Dead queued until Duty can exit
   0.250s  Chase -> Patrol, by on_update of Chase
   0.250s    exit Chase
   0.250s    enter Patrol
   0.250s  Patrol -> Dead, by the queue of Duty
   0.250s    exit Patrol
   0.250s    exit Duty
   0.250s    enter Dead
   0.250s  message "hello"
   0.250s    nobody handled "hello"
   0.250s  message "hit"
   0.250s    nobody handled "hit"
   2.250s  Dead -> (stop), by a call from outside
   2.250s    exit Dead"#;
    assert_eq!(record(Recorder::default()).to_string(), expected[1..]);
}

#[test]
fn the_ring_keeps_the_latest() {
    let all = record(Recorder::default());
    for capacity in [0, 1, 5, usize::MAX] {
        let latest = all.records().rev().take(capacity);
        assert!(record(Recorder::new(capacity)).records().rev().eq(latest), "{capacity}");
    }
}

#[test]
fn kinds_that_are_left_out_take_no_room() {
    let only = record(Recorder::new(2).only([RecordKind::Transition]));
    assert_eq!(summaries(&only), ["Patrol -> Dead", "Dead -> (stop)"]);
    let ignoring = record(Recorder::new(2).ignoring([RecordKind::Exit, RecordKind::Unhandled]));
    assert_eq!(summaries(&ignoring), ["message \"hit\"", "Dead -> (stop)"]);
}

#[test]
fn a_refusal_has_its_target_cause_and_error() {
    let mut fsm = FsmManager::<Guard>::new().with_observer(Recorder::new(9));
    fsm.remove_state(Guard::Dead).unwrap();
    fsm.start(&mut 1).unwrap();
    fsm.update(&mut 1, SECOND).unwrap();
    assert_eq!(fsm.observer().records().last().unwrap().cause(), None);
    fsm.observer_mut().clear();
    let error = fsm.update(&mut 0, SECOND).unwrap_err();

    let [refusal] = fsm.observer().records().collect::<Vec<_>>()[..] else { panic!("not one") };
    assert_eq!((refusal.time(), refusal.kind()), (2 * SECOND, RecordKind::Refused));
    assert_eq!(
        (refusal.summary(), refusal.cause()),
        ("refused Dead", Some("a rule from anywhere"))
    );
    assert_eq!(refusal.text(), format!("refused Dead, by a rule from anywhere: {error}"));
}

#[test]
fn a_record_is_one_line_whatever_the_message() {
    struct Poem;
    impl std::fmt::Debug for Poem {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("née\n\tend")
        }
    }
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(message = Poem, state = ())]
    enum Ear {
        Open,
    }
    let fsm = FsmManager::<Ear>::new().with_observer(Recorder::new(1));
    let mut test = FsmTest::new(fsm, ());
    test.start().send(Poem);
    assert_eq!(summaries(test.observer()), [r"nobody handled née\n\tend"]);
}

#[test]
fn a_full_ring_stops_allocating() {
    let mut fsm = FsmManager::<Guard>::new().with_observer(Recorder::new(8));
    fsm.start(&mut 1).unwrap();
    let mut play = || {
        for _ in 0..100 {
            fsm.send(&mut 1, "noise").unwrap();
            fsm.update(&mut 1, SECOND).unwrap();
        }
    };
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}

#[test]
fn a_brain_is_recorded_by_its_whole_names() {
    let agent = rat().agent().with_observer(Recorder::new(1).only([RecordKind::Transition]));
    let mut test = FsmTest::new(agent, false);
    test.start().send("boo".into()).advance(SECOND);
    assert_eq!(
        test.observer().to_string(),
        "   1.000s  flees -> sniffs about for something to eat, by a timer of flees (after 1s)"
    );
}
