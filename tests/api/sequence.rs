//! States written as steps.

use crate::support::{Flat::*, *};

fn steps() -> Sequence<Flat> {
    Sequence::new()
}

fn playing(sequence: Sequence<Flat>) -> Test<Flat> {
    FsmTest::alone(A, sequence, Notes::new())
}

fn metronome(period: Duration) -> Sequence<Flat> {
    steps().wait(period).run(note("beat")).repeat()
}

fn turret() -> Sequence<Flat> {
    let firing =
        steps().run(note("deploy")).wait(ms(15)).begin_loop().run(note("fire")).wait(ms(20));
    firing.repeat().run(note("fold")).wait(ms(20))
}

#[test]
fn it_goes_as_far_as_it_can_and_starts_over_on_each_entry() {
    let mut test = playing(steps().run(note("a")).run(note("b")).wait(ms(20)).run(note("c")));
    test.assert_notes(["a", "b"]).tick().set_current_state(A).assert_notes(["a", "b"]);
    test.tick()
        .assert_notes([])
        .tick()
        .assert_notes(["c"])
        .ticks(9)
        .assert_notes([])
        .assert_state(A);
}

#[test]
fn its_length_does_not_drift_with_the_frame_rate() {
    for frames_a_second in [1, 7, 30, 60, 144, 1000] {
        let mut test = playing(metronome(ms(70)));
        test.set_dt(ms(1000) / frames_a_second).advance(ms(6999));
        assert_eq!(test.context().len(), 99, "at {frames_a_second} Hz");
        assert_eq!(test.advance(ms(1)).context().len(), 100, "at {frames_a_second} Hz");
    }
}

#[test]
fn only_the_clock_moves_it() {
    key!(
        #[fsm(clock = fixed)]
        enum Fixed {
            Only,
        }
    );
    playing(metronome(ms(20))).run_every_hook().ticks(3).assert_notes(["beat"]);
    let fixed = Sequence::<Fixed>::new().wait(ms(20)).run(note("beat")).repeat();
    FsmTest::alone(Fixed::Only, fixed, Notes::new())
        .run_every_hook()
        .ticks(3)
        .assert_notes(["beat"]);
}

#[test]
fn time_spent_on_a_condition_does_not_count_toward_the_next_wait() {
    let mut test =
        playing(steps().wait(ms(5)).wait_until(|notes, _| !notes.is_empty()).wait(ms(15)).go_to(B));
    test.ticks(9).arrange(|notes| notes.push("ready".into()));
    test.ticks(2).assert_state(A).tick().assert_state(B);
}

#[test]
fn it_handles_only_the_message_that_it_waits_for() {
    let sequence = steps().wait(ms(10)).wait_for_message(|it| it.starts_with("go"));
    let mut test =
        playing(sequence.run(|notes, fsm| notes.push(fsm.message().unwrap().to_string())));
    let send = |test: &mut Test<Flat>, message| test.call(|fsm, notes| fsm.send(notes, message));
    assert_eq!(send(&mut test, "go early"), Ok(Handled::No));
    assert_eq!(send(test.tick(), "stay"), Ok(Handled::No));
    assert_eq!(send(&mut test, "go now"), Ok(Handled::Yes));
    test.assert_notes(["go now"]);
}

#[test]
fn a_loop_over_messages_misses_none() {
    let mut test = playing(steps().wait_for_message(|_| true).run(note("heard")).repeat());
    test.send("a").send("b").send("c").tick().assert_notes(["heard"; 3]);
}

#[test]
fn a_loop_with_no_wait_makes_one_lap_a_tick() {
    let lap = || steps().run(note("lap"));
    for sequence in [lap(), lap().wait(Duration::ZERO), lap().wait_until(|_, _| true)] {
        playing(sequence.repeat()).assert_notes(["lap"]).ticks(2).assert_notes(["lap"; 2]);
    }
    playing(lap().run(|_, fsm| fsm.change_state(A)).repeat()).ticks(2).assert_notes(["lap"; 3]);
    playing(steps().repeat()).tick().assert_state(A);
}

#[test]
fn huge_waits_and_steps_neither_panic_nor_spin() {
    let mut test = playing(metronome(Duration::from_nanos(1)));
    assert_eq!(test.set_dt(Duration::MAX).tick().context().len(), 10_000);
    test.arrange(Vec::clear).set_dt(Duration::from_nanos(2)).tick().assert_notes(["beat"; 2]);
    playing(metronome(Duration::MAX)).set_dt(ms(u64::from(u32::MAX))).ticks(9).assert_notes([]);
}

#[test]
fn a_step_that_requests_is_the_last_of_its_tick() {
    playing(steps().run(|_, fsm| fsm.set_current_state(B)).run(note("never")))
        .assert_state(B)
        .assert_notes([]);
    let mut test = playing(steps().run(|_, fsm| fsm.change_state(A)).run(note("later")));
    test.assert_notes([]).tick().assert_notes(["later"]);
}

#[test]
fn finish_and_the_last_step_lead_to_done() {
    key!(
        enum Cast {
            #[fsm(done = Rest)]
            Chant,
            #[fsm(parent = Chant)]
            Hum,
            Rest,
        }
    );
    let wait = || Sequence::new().wait(ms(20));
    for (state, sequence, end) in [
        (Cast::Chant, wait().finish(), Cast::Rest),
        (Cast::Chant, wait(), Cast::Rest),
        (Cast::Hum, wait().finish(), Cast::Rest),
        // The `done` is not its own.
        (Cast::Hum, wait(), Cast::Hum),
    ] {
        let mut test = FsmTest::alone(state, sequence, Notes::new());
        test.tick().assert_state(Cast::Hum).tick().assert_state(end);
    }
}

#[test]
fn a_queued_exit_ends_the_loop_and_waits_for_the_winding_down() {
    let mut test = playing(turret());
    test.ticks(4).assert_notes(["deploy", "fire", "fire"]).queue_state(B);
    test.ticks(3).assert_notes(["fold"]).assert_state(A).tick().assert_state(B);
}

#[test]
fn a_loop_with_no_wait_saves_up_no_time_for_the_winding_down() {
    let laps = steps().run(|_, fsm| fsm.change_state(A)).repeat();
    playing(laps.wait(ms(20)))
        .ticks(9)
        .queue_state(B)
        .ticks(2)
        .assert_state(A)
        .tick()
        .assert_state(B);
}

#[test]
fn each_tick_works_after_a_pause_until_an_exit_is_queued() {
    let mut test = playing(steps().wait(ms(20)).each_tick(note("work")).run(note("tidy")));
    test.tick().assert_notes([]).ticks(2).assert_notes(["work"; 2]);
    test.queue_state(B).tick().assert_notes(["tidy"]).assert_state(B);
}

#[test]
fn a_queued_exit_takes_precedence_over_its_own() {
    playing(steps().wait(ms(20)).go_to(B)).queue_state(C).ticks(2).assert_state(C);
}

#[test]
fn a_visit_begun_by_the_global_state_is_not_credited_with_that_tick() {
    let mut test = running([(B, FnState::extending(steps().wait(ms(10)).run(note("done"))))]);
    test.install_global(on(Hook::Update, |fsm| fsm.change_state(B)));
    test.tick().assert_notes([]).tick().assert_notes(["done"]);
}

#[test]
fn as_the_global_state_it_outlasts_transitions_and_restarts_when_enabled() {
    let mut test = running([]);
    test.install_global(FnState::extending(metronome(ms(30))));
    test.ticks(2).set_current_state(B).tick().assert_notes(["beat"]).ticks(2);
    test.step(FsmManager::disable_global_state).step(FsmManager::enable_global_state);
    test.ticks(2).assert_notes([]).tick().assert_notes(["beat"]);
}

#[test]
fn as_the_global_state_it_directs_the_others_without_drift() {
    let mut test = running([]);
    test.install_global(FnState::extending(
        steps().wait(ms(15)).go_to(B).wait(ms(15)).go_to(A).repeat(),
    ));
    test.advance(ms(3000));
    assert_eq!(test.log().iter().filter(|&&it| it == Enter(A)).count(), 100);
}

#[test]
fn it_resumes_from_a_snapshot_at_any_tick() {
    for ticks in 0..12 {
        let mut original = playing(turret());
        original.ticks(ticks.min(5));
        if ticks > 5 {
            original.queue_state(B).ticks(ticks - 6);
        }
        let mut copy = playing(turret());
        copy.ticks(3).step(|fsm, _| fsm.restore(&original.fsm().snapshot()));
        for test in [&mut original, &mut copy] {
            test.arrange(Vec::clear).clear_log().ticks(8);
        }
        assert_eq!((copy.context(), copy.log()), (original.context(), original.log()));
    }
}
