//! `on`, `when` and `done`.

use self::Orc::*;
use crate::support::*;

fn has(word: &str, notes: &Notes) -> bool {
    notes.iter().any(|note| note == word)
}

key! {
    #[fsm(on("die" => Dead), when(|notes| has("drowned", notes) => Dead))]
    enum Orc {
        #[fsm(on("noise" => Chase, "reset" => Idle, "noise" => Flee))]
        #[fsm(when(|it| has("calm", it) => Idle), when(|it| has("hurt", it) => Flee))]
        Idle,
        #[fsm(done = Idle)] Chase,
            #[fsm(parent = Chase, done = Bite)] Run,
            #[fsm(parent = Chase)] Bite,
        Flee,
        Dead,
    }
}

fn noting(words: &'static [&str]) -> impl FnOnce(&mut Notes) {
    move |notes| notes.extend(words.iter().map(ToString::to_string))
}

#[test]
fn the_first_matching_on_handles_the_message() {
    let mut test = running([]);
    assert_eq!(test.call(|fsm, notes| fsm.send(notes, "rain")), Ok(Handled::No));
    assert_eq!(test.call(|fsm, notes| fsm.send(notes, "noise")), Ok(Handled::Yes));
    test.assert_log([Message(Idle), Message(Idle), Exit(Idle), Enter(Chase), Enter(Run)]);
}

#[test]
fn on_is_tried_only_if_the_hook_did_not_handle_it_and_is_then_its_last_request() {
    running([(Idle, on(Hook::Message, |_| {}))]).send("noise").send("die").assert_state(Idle);
    let unhandled = FnState::<Orc>::new().message(|_, _, fsm| {
        fsm.set_current_state(Flee);
        Handled::No
    });
    running([(Idle, unhandled)]).send("noise").assert_transitions([
        Exit(Idle),
        Enter(Chase),
        Enter(Run),
    ]);
}

#[test]
fn a_variants_on_enters_again_and_the_enums_does_not() {
    let mut test = running([]);
    test.send("reset").assert_transitions([Exit(Idle), Enter(Idle)]);
    test.send("die").send("die").assert_transitions([Exit(Idle), Enter(Dead)]);
}

#[test]
fn the_state_entered_reads_the_message() {
    let mut test = running([(Run, reads(|fsm| fsm.message().copied()))]);
    test.send("noise").assert_notes([r#"Some("noise")"#]);
}

#[test]
fn when_follows_the_clocks_hook_unless_that_made_a_request() {
    let mut test = running([(Idle, FnState::<Orc>::new().update(note("hurt")))]);
    test.tick().assert_log([Update(Idle), Exit(Idle), Enter(Flee)]);
    running([(Idle, goes(Hook::Update, Dead).update(note("hurt")))]).tick().assert_state(Dead);

    let mut test = running([]);
    test.arrange(noting(&["hurt"])).send("rain");
    test.step(|fsm, notes| fsm.fixed_update(notes, ms(1)));
    test.step(|fsm, notes| fsm.late_update(notes, ms(1))).assert_state(Idle);
}

#[test]
fn when_follows_a_fixed_clock() {
    key!(
        #[fsm(clock = fixed)]
        enum Ball {
            #[fsm(when(|_| true => Down))]
            Up,
            Down,
        }
    );
    let mut test = running([]);
    test.step(|fsm, notes| fsm.update(notes, ms(1))).assert_state(Ball::Up);
    test.tick().assert_state(Ball::Down);
}

#[test]
fn the_first_when_ends_the_search_even_if_its_target_is_active() {
    running([]).arrange(noting(&["calm", "hurt"])).tick().assert_log([Update(Idle)]);
}

#[test]
fn the_enums_rules_run_in_the_global_turn_with_or_without_a_global_state() {
    let mut test = running([]);
    test.arrange(noting(&["drowned", "hurt"])).ticks(2);
    test.assert_log([Exit(Idle), Enter(Dead), Update(Dead), Update(Dead)]);

    let mut test = running([]);
    test.install_global(on(Hook::Message, |_| {})).send("die").assert_state(Idle);
    test.step(FsmManager::disable_global_state).send("die").assert_state(Dead);
}

#[test]
fn finish_goes_to_the_nearest_done() {
    let finishes = || on(Hook::Update, |fsm| fsm.finish());
    let mut test = stopped([(Run, finishes()), (Bite, finishes())]);
    test.start_in(Chase).clear_log().tick().assert_transitions([Exit(Run), Enter(Bite)]);
    test.tick().assert_transitions([Exit(Bite), Exit(Chase), Enter(Idle)]);
}
