//! `settle`, for games that take turns.

use crate::support::*;

key! {
    enum Turn {
        #[fsm(when(|_| true => Draw))] Upkeep,
        #[fsm(when(|_| true => Act))] Draw,
        #[fsm(after(ms(1) => Upkeep), on("undo" => Undo))] Act,
        #[fsm(when(|_| true => restart(Undo)))] Undo,
    }
}

#[test]
fn it_updates_until_no_transition_is_made_and_takes_no_time() {
    use Turn::*;
    let mut test = running([(Act, on(Hook::Update, |fsm| fsm.send("chatter")))]);
    test.settle().assert_log([
        Update(Upkeep),
        Exit(Upkeep),
        Enter(Draw),
        Update(Draw),
        Exit(Draw),
        Enter(Act),
        Update(Act),
        Message(Act),
    ]);
    assert_eq!(test.fsm().time_in_state(), ms(0));
}

#[test]
fn a_rule_that_a_later_hook_has_made_true_still_fires() {
    key! { #[fsm(when(|notes| !notes.is_empty() => Lost))] enum Duel { Foe, Lost } }
    use Duel::*;
    let mut test = running([(Foe, FnState::<Duel>::new().update(note("blow")))]);
    test.settle().assert_log([Update(Foe), Exit(Foe), Enter(Lost), Update(Lost), Update(Lost)]);
    test.settle().assert_log([Update(Lost)]);
}

#[test]
fn it_runs_the_update_that_is_the_clock() {
    key! { #[fsm(clock = fixed)] enum Fixed { #[fsm(when(|_| true => B))] A, B } }
    use Fixed::*;
    running::<Fixed>([]).settle().assert_log([FixedUpdate(A), Exit(A), Enter(B), FixedUpdate(B)]);
}

fn hosting<E: TestKey, I: TestKey>(key: E, make: fn() -> FsmManager<I>) -> FsmManager<E> {
    machine([(key, FnState::extending(SubMachine::<E, I>::new(|notes| notes).manager(make)))])
}

#[test]
fn it_waits_for_sub_machines_at_any_depth() {
    let outer = hosting(Flat::A, || hosting(Flat::A, FsmManager::<Turn>::new));
    FsmTest::new(outer, Notes::new()).start().settle().assert_inner(Flat::A, ["A", "Act"]);
}

#[test]
fn a_machine_that_never_rests_is_a_loop() {
    let mut test = running::<Turn>([]);
    test.settle().send("undo");
    assert_refused!(test.call(|fsm, notes| fsm.settle(notes)), TransitionLoop { .. });

    let mut test = FsmTest::new(hosting(Flat::A, FsmManager::<Turn>::new), Notes::new());
    test.start().settle().send("undo");
    assert_refused!(test.call(|fsm, notes| fsm.settle(notes)), TransitionLoop { .. });
}
