//! Scripts and sub-machines keep the time of their visit.

use self::Host::*;
use crate::support::*;

key! {
    enum Host { #[fsm(done = Rest)] Work, #[fsm(after(ms(10) => pop()))] Stun, #[fsm(after(ms(40) => Work))] Rest }
}

#[test]
fn a_wait_after_an_overdue_pop_takes_its_whole_time() {
    let script = Script::<Host>::new(async |cue| {
        cue.wait_for_message(|_| true).await;
        cue.wait(ms(100)).await;
    });
    let sequence = Sequence::<Host>::new().wait_for_message(|_| true).wait(ms(100)).finish();
    for state in [FnState::extending(script), FnState::extending(sequence)] {
        let mut test = running([(Work, state)]);
        test.push_state(Stun).set_dt(ms(100)).tick().assert_state(Work).send("go");
        test.set_dt(ms(10)).ticks(9).assert_state(Work).tick().assert_state(Rest);
    }
}

#[test]
fn a_sub_machine_that_is_suspended_and_woken_gets_the_whole_update() {
    key! { enum Inner { #[fsm(after(ms(500) => Fired))] Armed, Fired } }
    let mut test = running([(Work, FnState::extending(SubMachine::<Host, Inner>::new(|it| it)))]);
    test.step(FsmManager::suspend).set_dt(ms(600)).tick().assert_inner(Work, ["Fired"]);
}

#[test]
fn a_ring_through_a_sub_machine_keeps_its_beat_at_any_frame_rate() {
    key! { enum Inner { #[fsm(after(ms(60) => Done))] Busy, #[fsm(final)] Done } }
    for dt in [7, 16, 33] {
        let work = FnState::extending(SubMachine::<Host, Inner>::new(|it| it));
        let mut test = running([(Work, work), (Rest, FnState::<Host>::new().enter(note("beat")))]);
        assert_eq!(test.set_dt(ms(dt)).advance(ms(60_000)).context().len(), 600, "at {dt} ms");
    }
}
