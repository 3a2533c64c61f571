//! A frame that is longer than a state, or than thousands of them.

use crate::support::*;

const HOUR: Duration = Duration::from_secs(3600);

key! {
    enum Punch {
        #[fsm(after(ms(10) => Active))] Windup,
        #[fsm(state = reads(|fsm| fsm.dt()), after(ms(5) => Recover), when(|it| it.len() > 9 => Parried))] Active,
        Recover,
        Parried,
    }
}

#[test]
fn a_state_between_two_timers_gets_one_turn_that_takes_no_time() {
    use Punch::*;
    let mut test = running::<Punch>([]);
    test.set_dt(ms(16)).tick().assert_notes(["0ns"; 3]);
    test.assert_log([
        Update(Windup),
        Exit(Windup),
        Enter(Active),
        Update(Active),
        Exit(Active),
        Enter(Recover),
    ]);
    assert_eq!(test.fsm().time_in_state(), ms(1));

    running::<Punch>([])
        .arrange(|it| it.resize(9, String::new()))
        .set_dt(ms(16))
        .tick()
        .assert_state(Parried);
}

#[test]
fn one_that_lasts_until_the_next_update_gets_none() {
    use Punch::*;
    running::<Punch>([]).set_dt(ms(14)).tick().assert_log([
        Update(Windup),
        Exit(Windup),
        Enter(Active),
    ]);
}

fn counts<E: TestKey>() -> FnState<E> {
    FnState::<E>::new().exit(note("beat"))
}

key! {
    enum Drum {
        #[fsm(state = counts(), after(ms(100) => Rebound))] Beat,
        #[fsm(after(ms(0) => Beat))] Rebound,
        #[fsm(state = counts(), after(Duration::from_micros(50) => Roll))] Roll,
        #[fsm(after(ms(0) => Stuck))] Stuck,
    }
}

#[test]
fn a_timer_makes_600_beats_a_minute_at_any_frame_rate() {
    for rate in [4, 30, 60, 144] {
        let mut test = running::<Drum>([]);
        test.set_dt(Duration::from_secs(1) / rate).ticks(60 * rate);
        assert_eq!(test.context().len(), 600, "at {rate} frames a second");
    }
}

#[test]
fn after_an_hour_it_makes_up_for_some_beats_and_drops_the_rest() {
    let mut test = running::<Drum>([]);
    test.set_dt(HOUR).tick().assert_state(Drum::Beat);
    assert_eq!(test.context().len(), 2500);
    test.arrange(Vec::clear).set_dt(ms(10)).tick().assert_notes(["beat"]);
    test.ticks(8).assert_notes([]).tick().assert_notes(["beat"]);
}

#[test]
fn so_does_a_sequence_that_leads_to_itself() {
    let beat = Sequence::<Flat>::new().wait(ms(100)).run(note("beat")).go_to(Flat::A);
    let mut test = running([(Flat::A, FnState::extending(beat))]);
    test.set_dt(HOUR).tick();
    assert_eq!(test.context().len(), 5001);
    test.arrange(Vec::clear).set_dt(ms(10)).ticks(10).assert_notes(["beat"]);
}

#[test]
fn only_a_ring_in_which_no_time_passes_is_a_loop() {
    let mut test = running::<Drum>([]);
    test.set_current_state(Drum::Roll).arrange(Vec::clear).tick();
    assert_eq!(test.context().len(), 201);
    assert_refused!(test.set_current_state(Drum::Stuck).try_tick(), TransitionLoop { .. });
}

/// A `Sequence` and a `Script` that do `step` and then wait, over and over.
#[expect(clippy::redundant_closure, reason = "a function pointer would fix the context's lifetime")]
fn loops<E: TestKey>(wait: u64, step: fn(&mut Notes, &mut FsmControl<E>)) -> [FnState<E>; 2] {
    let sequence = Sequence::<E>::new().wait(ms(wait)).run(move |it, fsm| step(it, fsm)).repeat();
    let script = Script::<E>::new(async move |cue| {
        loop {
            cue.wait(ms(wait)).await;
            cue.run(move |it, fsm| step(it, fsm)).await;
        }
    });
    [FnState::extending(sequence), FnState::extending(script)]
}

/// Frames of a sixtieth of a second and up, each with how many make a minute.
fn frames_of_a_minute() -> [(Duration, u32); 6] {
    [3600, 1800, 600, 60, 6, 1].map(|count| (Duration::from_secs(60) / count, count))
}

#[test]
fn a_wait_never_runs_past_a_timer_that_ends_its_visit() {
    key! {
        enum Turret {
            #[fsm(after(ms(250) => Cool))] Busy,
                #[fsm(parent = Busy)] Fire,
            #[fsm(after(ms(750) => Busy))] Cool,
        }
    }
    for (dt, frames) in frames_of_a_minute() {
        for fire in loops(90, |notes, _| notes.push("shot".into())) {
            let mut test = running([(Turret::Fire, fire)]);
            assert_eq!(test.set_dt(dt).ticks(frames).context().len(), 120, "in frames of {dt:?}");
        }
    }
}

key! { enum Archer { Aim, #[fsm(after(ms(30) => pop()))] Recoil } }

fn shoot(notes: &mut Notes, fsm: &mut FsmControl<Archer>) {
    notes.push("shot".into());
    fsm.push_state(Archer::Recoil);
}

#[test]
fn a_script_that_pushes_keeps_time() {
    for (dt, frames) in frames_of_a_minute() {
        let [_, script] = loops(70, shoot);
        let mut test = running([(Archer::Aim, script)]);
        assert_eq!(test.set_dt(dt).ticks(frames).context().len(), 600, "in frames of {dt:?}");
    }
}

#[test]
fn what_a_push_cannot_make_up_for_is_dropped() {
    for aim in loops(70, shoot) {
        let mut test = running([(Archer::Aim, aim)]);
        test.set_dt(HOUR).tick().set_dt(ms(10)).ticks(2);
        assert!(test.context().len() <= 2502, "{}", test.context().len());
        test.arrange(Vec::clear).ticks(100).assert_notes(["shot"; 10]);
    }
}

#[test]
fn a_wait_that_follows_a_message_counts_from_it_after_an_overdue_pop() {
    let sequence =
        Sequence::<Archer>::new().wait_for_message(|_| true).wait(ms(100)).run(note("done"));
    let script = Script::<Archer>::new(async |cue| {
        cue.wait_for_message(|_| true).await;
        cue.wait(ms(100)).await;
        cue.run(note("done")).await;
    });
    for aim in [FnState::extending(sequence), FnState::extending(script)] {
        let mut test = running([(Archer::Aim, aim)]);
        test.push_state(Archer::Recoil).set_dt(ms(120)).tick().send("go").set_dt(ms(10));
        test.ticks(9).assert_notes([]).tick().assert_notes(["done"]);
    }
}
