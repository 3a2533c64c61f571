//! `cooldown`.

use crate::support::*;

key! {
    #[fsm(on("panic" => Dash))]
    enum Ninja {
        #[fsm(on("dash" => Dash, "dash" => Roll, "blink" => Dash), done = Dash)]
        #[fsm(when(|notes| notes.contains(&"cornered".into()) => Dash))]
        Run,
        #[fsm(cooldown = ms(30), on("dash" => Dash, "stop" => Run))]
        Dash,
        #[fsm(after(ms(10) => Dash))]
        Roll,
    }
}
use Ninja::{Dash, Roll, Run};

/// In `Run`, just after a dash.
fn cooling(states: impl IntoIterator<Item = (Ninja, FnState<Ninja>)>) -> Test<Ninja> {
    let mut test = running(states);
    test.send("dash").ticks(5).send("stop").clear_log();
    test
}

#[test]
fn it_starts_on_exit_and_counts_down_on_the_clock() {
    let mut test = running::<Ninja>([]);
    let left = |test: &Test<Ninja>| test.fsm().cooldown_left(Dash);
    assert_eq!(left(test.send("dash").tick()), ms(0));
    assert_eq!(left(test.send("stop")), ms(30));
    assert_eq!(left(test.step(|fsm, notes| fsm.fixed_update(notes, ms(10)))), ms(30));
    assert_eq!(left(test.ticks(2)), ms(10));
    assert_eq!(test.fsm().cooldown_left(Run), ms(0));
    assert_eq!(test.fsm().view().to_string(), "Run for 20ms\nDash is cooling for 10ms");
    assert!(test.fsm().view().cooldowns().map(|it| (it.state, it.left)).eq([(Dash, ms(10))]));
    assert_eq!(left(test.ticks(2)), ms(0));
    assert_eq!(test.fsm().view().cooldowns().count(), 0);
}

#[test]
fn a_rule_to_a_cooling_state_does_not_match_and_the_search_goes_on() {
    cooling([]).send("dash").assert_log([Message(Run), Exit(Run), Enter(Roll)]);

    let mut test = cooling([]);
    assert_eq!(test.call(|fsm, notes| fsm.send(notes, "blink")), Ok(Handled::No));
    test.send("panic")
        .arrange(|notes| notes.push("cornered".into()))
        .ticks(2)
        .assert_transitions([]);
    test.tick().assert_log([Update(Run), Exit(Run), Enter(Dash)]);
}

#[test]
fn a_rule_cannot_restart_it_but_one_that_does_nothing_still_matches() {
    let mut test = running::<Ninja>([]);
    test.send("dash").clear_log();
    assert_eq!(test.call(|fsm, notes| fsm.send(notes, "dash")), Ok(Handled::No));
    assert_eq!(test.call(|fsm, notes| fsm.send(notes, "panic")), Ok(Handled::Yes));
    test.assert_log([Message(Dash), Message(Dash)]);
}

#[test]
fn timers_done_and_code_are_not_held_back() {
    cooling([]).send("dash").tick().assert_state(Dash);
    cooling([]).set_current_state(Dash).assert_state(Dash);
    cooling([(Run, on(Hook::Update, |fsm| fsm.finish()))]).tick().assert_state(Dash);
}

#[test]
fn a_hook_can_ask_and_each_exit_starts_it_anew() {
    let mut test = cooling([(Dash, reads(|fsm| fsm.cooldown_left(Dash)))]);
    test.arrange(Vec::clear).tick().set_current_state(Dash).tick().set_current_state(Dash);
    test.assert_notes(["20ms", "10ms", "10ms", "30ms"]);
}

#[test]
fn a_stop_forgets_it() {
    let mut test = cooling([]);
    test.stop().start().send("dash").assert_state(Dash);
    assert_eq!(test.stop().fsm().cooldown_left(Dash), ms(0));
}

#[derive(Clone, Default, FsmStateSet)]
#[fsm(key = Ninja)]
struct Moves {
    run: (),
    dash: (),
    roll: (),
}

#[test]
fn a_snapshot_and_a_clone_hold_it() {
    let mut test = cooling([]);
    let cooling = test.tick().fsm().snapshot();
    let ready = test.ticks(2).fsm().snapshot();
    assert_eq!([&cooling, &ready].map(|it| format!("{it:?}").contains("Cooldown")), [true, false]);

    let json = serde_json::to_string(&cooling).unwrap();
    assert!(
        json.contains(
            r#"{"kind":"cooldown","owner":"Dash","to":null,"nanos":20000000,"number":0}"#
        )
    );
    for snapshot in [cooling, serde_json::from_str(&json).unwrap()] {
        test.step(|fsm, _| fsm.restore(&snapshot));
        assert_eq!(test.fsm().cooldown_left(Dash), ms(20));
        test.step(|fsm, _| fsm.restore(&ready));
        assert_eq!(test.fsm().cooldown_left(Dash), ms(0));
    }

    let mut fsm = FsmManager::from_set(Moves::default());
    fsm.restore(&ready).unwrap();
    fsm.set_current_state(&mut vec![], Roll).unwrap();
    let mut copy = fsm.clone();
    fsm.restore(&serde_json::from_str(&json).unwrap()).unwrap();
    copy.clone_from(&fsm);
    assert_eq!([&copy, &fsm.clone()].map(|it| it.cooldown_left(Dash)), [ms(20); 2]);
}
