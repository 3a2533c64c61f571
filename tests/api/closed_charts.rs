//! Charts that `to(..)` closes.

use self::Guard::*;
use crate::support::*;

key! {
    #[fsm(to(Dead))]
    enum Guard {
        #[fsm(to(Chase))] Calm,
            #[fsm(parent = Calm, to(Walk))] Stand,
            #[fsm(parent = Calm)] Walk,
        #[fsm(on("lost" => Search), when(|_| false => Flee), after(ms(900) => Rest), done = Gloat)]
        Chase,
        Search, Flee, Rest, Gloat, Dead,
    }
}

fn allowed_from(from: Guard) -> Vec<Guard> {
    let is_allowed = |&to: &Guard| {
        stopped([]).start_in(from).call(|fsm, notes| fsm.set_current_state(notes, to)).is_ok()
    };
    FsmManager::<Guard>::new().chart().states().filter(is_allowed).collect()
}

#[test]
fn the_enum_and_every_active_state_declare_targets() {
    assert_eq!(allowed_from(Stand), [Walk, Chase, Dead]);
    assert_eq!(allowed_from(Walk), [Chase, Dead]);
    assert_eq!(allowed_from(Chase), [Search, Flee, Rest, Gloat, Dead]);
    assert_eq!(allowed_from(Rest), [Dead]);
}

#[test]
fn hooks_timers_and_queues_are_all_checked() {
    let queues = on(Hook::Update, |fsm| fsm.queue_state(Flee)).exit_guard(|_, _| false);
    for state in [goes(Hook::Update, Flee), timed(10, Flee), queues] {
        let mut test = running([(Stand, state)]);
        assert_refused!(test.try_tick(), Undeclared { from: Stand, to: Flee, .. });
        test.assert_log([Update(Calm), Update(Stand)]).assert_state(Stand);
    }
}

#[test]
fn reverting_and_changing_to_an_active_state_need_no_declaration() {
    let mut test = running([]);
    test.step(|fsm, notes| fsm.change_state(notes, Stand));
    test.set_current_state(Dead).revert().assert_active([Calm, Stand]);
}

#[test]
fn rules_alone_leave_a_chart_open() {
    key!(
        enum Open {
            #[fsm(on("go" => B))]
            A,
            B,
            C,
        }
    );
    running([]).set_current_state(Open::C).assert_state(Open::C);
}
