//! Snapshots in memory. `saves` has them in files.

use std::collections::HashSet;

use crate::support::{Flat::*, *};

#[test]
fn restore_runs_no_hook_and_what_follows_is_the_same() {
    use Hero::*;
    let mut test = running([(Wing, timed(50, Basic)), (Dash, busy(30))]);
    test.install_global(FnState::new()).tick().set_current_state(Wing).set_current_state(Dash);
    let snapshot = test.queue_state(Air).tick().fsm().snapshot();
    let future = test.clear_log().ticks(5).revert().log().to_vec();
    assert!(future.contains(&Enter(Air)) && future.contains(&Enter(Basic)));

    test.step(FsmManager::disable_global_state).set_current_state(Dead).clear_log();
    test.step(|fsm, _| fsm.restore(&snapshot)).assert_log([]);
    assert_eq!(test.fsm().snapshot(), snapshot);
    test.ticks(5).revert().assert_log(future);
}

#[test]
fn it_starts_or_stops_a_machine() {
    let (off, on) = (stopped([]).fsm().snapshot(), running([]).fsm().snapshot());
    let mut test = stopped([]);
    test.step(|fsm, _| fsm.restore(&on)).tick().step(|fsm, _| fsm.restore(&off)).tick();
    test.assert_log([Update(A)]).assert_active([]);
}

#[test]
fn equal_situations_compare_and_hash_alike_however_they_were_reached() {
    let hero = || running([(A, timed(90, C)), (B, timed(50, C))]);
    let same = [
        hero().set_current_state(B).ticks(2).fsm().snapshot(),
        hero().ticks(3).set_current_state(B).set_dt(ms(20)).tick().fsm().snapshot(),
        hero()
            .set_current_state(C)
            .revert()
            .set_current_state(B)
            .set_current_state(B)
            .advance(ms(20))
            .fsm()
            .snapshot(),
    ];
    assert_eq!(HashSet::from(same).len(), 1);
}

#[test]
fn every_difference_shows() {
    let in_b = |state: FnState<Flat>| {
        let mut test = running([(B, state)]);
        test.set_current_state(B);
        test
    };
    let different = [
        in_b(busy(99)).fsm().snapshot(),
        in_b(busy(99)).tick().fsm().snapshot(),
        in_b(busy(99)).queue_state(C).fsm().snapshot(),
        in_b(busy(99)).set_current_state(C).revert().fsm().snapshot(),
        in_b(busy(99)).step(FsmManager::disable_global_state).fsm().snapshot(),
        in_b(timed(10, C)).fsm().snapshot(),
        in_b(timed(11, C)).fsm().snapshot(),
        in_b(FnState::extending(Sequence::new().wait(ms(0)).wait(ms(5)))).fsm().snapshot(),
    ];
    assert_eq!(HashSet::from(different).len(), 8);
}

#[test]
fn an_unregistered_leaf_refuses_it() {
    let in_b = running([]).set_current_state(B).fsm().snapshot();
    let mut test = running([]);
    assert_refused!(
        test.unregister(B).call(|fsm, _| fsm.restore(&in_b)),
        NotRegistered { state: B, .. }
    );
    test.assert_state(A);
}
