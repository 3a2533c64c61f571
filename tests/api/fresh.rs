//! States that are built for each visit.

use crate::support::{Flat::*, *};

#[derive(Debug, Default, PartialEq)]
struct Count(usize);

impl FsmState<Flat> for Count {
    fn on_update(&mut self, notes: &mut Notes, _: &mut FsmControl<Flat>) {
        self.0 += 1;
        notes.push(self.0.to_string());
    }

    fn can_exit(&self, _: &Notes, _: &FsmControl<Flat>) -> bool {
        self.0 >= 2
    }
}

fn counting() -> Test<Flat> {
    FsmTest::alone(A, Fresh::<Count>::default(), Notes::new())
}

#[test]
fn each_visit_starts_anew_and_exit_drops_the_state() {
    let mut test = counting();
    test.ticks(2).set_current_state(A).tick().assert_notes(["1", "2", "1"]);
    assert_eq!(test.fsm().get_state::<Fresh<Count>>(A).unwrap().get(), Some(&Count(1)));
    test.set_current_state(B);
    assert_eq!(test.fsm().get_state::<Fresh<Count>>(A).unwrap().get(), None);
}

#[test]
fn a_closure_builds_it_from_the_context() {
    let state = Fresh::new(|notes: &Notes| Count(notes.len() * 10));
    FsmTest::alone(A, state, Notes::new())
        .tick()
        .set_current_state(A)
        .tick()
        .assert_notes(["1", "11"]);
}

#[test]
fn every_hook_reaches_the_state() {
    let state = Fresh::new(|_: &Notes| {
        let state = goes(Hook::Message, B).enter(note("enter")).exit(note("exit"));
        state.fixed_update(note("fixed")).update(note("update")).late_update(note("late"))
    });
    let mut test = FsmTest::alone(A, state, Notes::new());
    test.run_every_hook()
        .tick()
        .send("go")
        .assert_notes(["enter", "fixed", "update", "late", "exit"]);
}

#[test]
fn after_a_restore_it_is_built_when_needed() {
    let mut test = counting();
    let inside = test.fsm().snapshot();
    test.set_current_state(B).step(|fsm, _| fsm.restore(&inside));
    test.queue_state(C).assert_state(A).ticks(2).assert_notes(["1", "2"]).assert_state(C);
}

#[test]
fn a_visit_that_a_restore_ended_leaves_nothing_to_the_next() {
    let mut test = counting();
    let outside = test.set_current_state(B).fsm().snapshot();
    test.set_current_state(A).tick().step(|fsm, _| fsm.restore(&outside));
    test.set_current_state(A).tick().assert_notes(["1", "1"]);
}
