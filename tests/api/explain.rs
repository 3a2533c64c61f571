//! `explain` and `explain_message`.

use fsm_core::explain::{Verdict, Wait};

use crate::support::*;

fn has(notes: &Notes, word: &str) -> bool {
    notes.iter().any(|note| note == word)
}

fn hurt(notes: &Notes) -> bool {
    has(notes, "hurt")
}

fn cornered(notes: &Notes) -> bool {
    has(notes, "cornered")
}

key! {
    #[fsm(when(hurt => Flee), when(cornered => Dead), on("hit" => Dead))]
    enum Rat {
        #[fsm(on("hit" => Flee, "nip" => Bite))]
        Alive,
        #[fsm(parent = Alive, when(cornered => Bite), after(ms(50) => Flee))]
        Sniff,
        #[fsm(parent = Alive, when(cornered => Bite), when(|notes| notes.len() > 5 => Sniff))]
        #[fsm(on("hit" if |notes| cornered(notes) => Bite, "cheese" => Sniff))]
        Flee,
        #[fsm(parent = Alive, cooldown = ms(1200))]
        Bite,
        Dead,
    }
}
use Rat::{Bite, Dead, Flee, Sniff};

#[track_caller]
fn assert_lines<const N: usize>(text: &impl ToString, expected: [&str; N]) {
    assert_eq!(text.to_string().lines().collect::<Vec<_>>(), expected);
}

fn notes<const N: usize>(words: [&str; N]) -> Notes {
    words.map(String::from).into()
}

#[test]
fn it_lists_the_when_rules_in_order_with_their_verdicts() {
    let mut test = running::<Rat>([]);
    test.set_current_state(Bite).set_current_state(Flee).clear_log();
    assert_lines(
        &test.fsm().explain(&notes(["hurt", "cornered"])),
        [
            "anywhere -> Flee, when hurt: holds, but Flee is active",
            "anywhere -> Dead, when cornered: not tried, since a rule before it holds",
            "Flee -> Bite, when cornered: holds, but Bite is cooling for 1.2s",
            "Flee -> Sniff, when |notes| notes.len() > 5: does not hold",
        ],
    );
    test.assert_log([]);
}

#[test]
fn a_rule_after_one_that_fires_sees_where_that_leads() {
    let (mut test, mut notes) = (running::<Rat>([]), notes(["hurt", "cornered"]));
    let explanation = test.fsm().explain(&notes);
    assert_lines(
        &explanation,
        [
            "anywhere -> Flee, when hurt: fires",
            "anywhere -> Dead, when cornered: not tried, since a rule before it holds",
            "Sniff -> Bite, when cornered: not tried, since Sniff is left first",
            "Flee -> Bite, when cornered: fires",
            "Flee -> Sniff, when |notes| notes.len() > 5: not tried, since a rule before it holds",
            "Sniff -> Flee, after 50ms: due in 50ms",
        ],
    );
    assert!(explanation.firing().map(|rule| rule.to.state()).eq([Some(Flee), Some(Bite)]));
    test.step(|fsm, _| fsm.update(&mut notes, ms(0)));
    test.assert_transitions([Exit(Sniff), Enter(Flee), Exit(Flee), Enter(Bite)]);
}

#[test]
fn a_message_is_followed_from_the_innermost_state() {
    let mut test = running::<Rat>([]);
    test.set_current_state(Flee);
    assert_lines(
        &test.fsm().explain_message(&notes([]), &"hit"),
        [
            r#"Flee -> Bite, on "hit" if |notes| cornered(notes): does not hold"#,
            r#"Flee -> Sniff, on "cheese": is for another message"#,
            r#"Alive -> Flee, on "hit": fires"#,
            r#"Alive -> Bite, on "nip": not tried, since a rule before it holds"#,
            r#"anywhere -> Dead, on "hit": not tried, since a state further in takes the message"#,
        ],
    );
    let nip = test.set_current_state(Bite).fsm().explain_message(&notes([]), &"nip");
    assert_eq!(nip.rules()[1].verdict, Verdict::WouldRestart);
}

#[test]
fn it_names_a_target_that_has_no_state() {
    let mut test = running::<Rat>([]);
    let explanation = test.unregister(Dead).fsm().explain(&notes(["cornered"]));
    let verdicts: Vec<_> = explanation.rules().iter().map(|it| it.verdict).collect();
    assert_eq!(verdicts, [Verdict::DoesNotHold, Verdict::NotRegistered(Dead), Verdict::Fires]);
}

#[test]
fn it_says_what_timers_and_queued_states_wait_for() {
    let mut test = running([(Sniff, busy(20))]);
    test.install_global(timed(70, Dead)).queue_state_for(Bite, ms(40)).tick();
    let waits = |test: &Test<Rat>| {
        let all = test.fsm().explain(&notes([])).to_string();
        all.lines().skip(3).collect::<Vec<_>>().join("\n")
    };
    assert_lines(
        &waits(&test),
        [
            "Sniff -> Bite, queued for 30ms: Sniff cannot exit yet",
            "Sniff -> Flee, after 50ms: due in 40ms",
            "the global state -> Dead, by a timer: due in 60ms",
        ],
    );
    test.call(|fsm, _| (fsm.cancel_timers(), fsm.cancel_queued_state()));
    assert_lines(
        &waits(&test),
        ["Sniff -> Flee, after 50ms: its timer has fired or been cancelled"],
    );
}

#[test]
fn a_sequence_says_where_it_stands_also_inside_a_wrapper_or_a_struct() {
    type Build = fn(&Notes) -> FnState<Flat>;
    #[derive(FsmStateSet)]
    #[fsm(key = Flat)]
    struct States {
        a: Fresh<FnState<Flat>, Build>,
        b: (),
        c: (),
    }
    let steps = |_: &Notes| {
        let steps = Sequence::<Flat>::new().wait(ms(15)).wait_until(|notes, _| hurt(notes));
        let steps = steps.wait_for_message(|_| true).each_tick(|_, _| {});
        FnState::extending(steps).update(|_, _| {})
    };
    let states = States { a: Fresh::new(steps), b: (), c: () };
    let mut test = FsmTest::new(FsmManager::from_set(states), Notes::new());
    let why = |test: &FsmTest<Flat, States>| test.fsm().explain(test.context()).to_string();
    assert_eq!(why(&test), "the machine is stopped");
    assert_eq!(why(test.start().tick()), "A waits for 5ms more, at step 1 of 4");
    assert_eq!(why(test.tick()), "A waits for its condition, at step 2 of 4");
    test.arrange(|notes| notes.push("hurt".into()));
    assert_eq!(why(test.tick()), "A waits for a message, at step 3 of 4");
    assert_eq!(why(test.send("go")), "A waits for an exit to be queued, at step 4 of 4");

    let explanation = test.queue_state(Flat::B).fsm().explain(&notes([]));
    assert!(matches!(
        explanation.waits(),
        [Wait::State { state: Some(Flat::A), .. }, Wait::Queued { held_by: Some(Flat::A), .. }]
    ));
    assert_eq!(why(test.tick()), "no rule applies, and nothing waits");
}
