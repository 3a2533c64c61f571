//! A machine that was never started says so, and one that was stopped does nothing.

use crate::support::{Flat::*, *};

type Call = fn(&mut FsmManager<Flat>, &mut Notes) -> Result<(), FsmError<Flat>>;

const CALLS: [Call; 12] = [
    |fsm, notes| fsm.update(notes, ms(1)),
    |fsm, notes| fsm.fixed_update(notes, ms(1)),
    |fsm, notes| fsm.late_update(notes, ms(1)),
    |fsm, notes| fsm.settle(notes),
    |fsm, notes| fsm.send(notes, "hello").map(drop),
    |fsm, notes| fsm.change_state(notes, B),
    |fsm, notes| fsm.queue_state(notes, B),
    |fsm, notes| fsm.queue_state_for(notes, B, ms(1)),
    |fsm, notes| fsm.revert_to_previous_state(notes),
    |fsm, notes| fsm.push_state(notes, B),
    |fsm, notes| fsm.pop_state(notes),
    |fsm, notes| fsm.reset_to_state(notes, B),
];

#[test]
fn every_update_message_and_transition_is_refused() {
    let mut fsm = FsmManager::<Flat>::new();
    for call in CALLS {
        let error = call(&mut fsm, &mut Notes::new()).unwrap_err();
        assert_eq!(error.to_string(), "`Flat` was never started: call `start` first");
    }
    assert!(!fsm.is_running());
}

#[test]
fn a_start_that_fails_does_not_count() {
    let mut test = stopped::<Flat>([]);
    assert_refused!(test.unregister(A).call(|fsm, notes| fsm.start(notes)), NotRegistered { .. });
    assert_refused!(test.try_tick(), NotStarted { .. });
}

#[test]
fn after_a_stop_or_a_restore_they_do_nothing() {
    let preparations: [Call; 3] = [
        |fsm, notes| fsm.start(notes).and(fsm.stop(notes)),
        |fsm, notes| fsm.stop(notes),
        |fsm, _| fsm.restore(&FsmManager::<Flat>::new().snapshot()),
    ];
    for prepare in preparations {
        let mut fsm = FsmManager::<Flat>::new();
        for call in [prepare].into_iter().chain(CALLS) {
            assert_eq!(call(&mut fsm, &mut Notes::new()), Ok(()));
            assert!(!fsm.is_running());
        }
    }
}

#[test]
fn a_sub_machine_never_passes_it_on() {
    let mut test = running([(A, FnState::new())]);
    let mut fsm = FsmManager::<Flat>::new();
    fsm.replace_state(A, SubMachine::<Flat, Flat>::new(|notes| notes)).unwrap();
    fsm.restore(&test.tick().fsm().snapshot()).unwrap();
    assert_eq!(fsm.send(&mut Notes::new(), "hello"), Ok(Handled::No));
}
