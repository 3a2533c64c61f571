//! Time that is carried from one wait to the next, and the tolerance of 0.1 ms.

use crate::support::*;

const fn micros(micros: u64) -> Duration {
    Duration::from_micros(micros)
}

key! {
    enum Beat {
        #[fsm(after(ms(100) => Tick), state = FnState::<Beat>::new().exit(note("beat")))]
        Tick,
    }
}

key! {
    enum Exact {
        #[fsm(after(ms(100) => B), cooldown = ms(50))]
        A,
        B,
        #[fsm(after(ms(30) => D))]
        C,
        D,
    }
}
use Exact::{A, B, C, D};

fn after(test: &mut Test<Exact>, dt: Duration) -> &mut Test<Exact> {
    test.set_dt(dt).tick()
}

#[test]
fn a_tenth_of_a_second_is_six_frames_however_they_are_rounded() {
    let frames = [Duration::from_secs(1) / 60, Duration::from_secs_f32(1.0 / 60.0), micros(16_667)];
    for frame in frames {
        let mut test = running::<Exact>([]);
        test.set_dt(frame).ticks(5).assert_state(A).tick().assert_state(B);
    }
}

#[test]
fn a_timer_that_repeats_beats_alike_at_any_frame_rate() {
    for rate in [1, 7, 30, 50, 60, 144, 1000] {
        let mut test = running::<Beat>([]);
        test.set_dt(Duration::from_secs(1) / rate).ticks(60 * rate);
        assert_eq!(test.context().len(), 600, "at {rate} frames a second");
    }
}

#[test]
fn a_wait_is_over_with_a_tenth_of_a_millisecond_left_and_that_is_not_carried() {
    let mut test = running::<Exact>([]);
    after(&mut test, Duration::from_nanos(99_899_999)).assert_state(A);
    after(&mut test, Duration::from_nanos(1)).assert_state(B);
    assert_eq!((test.fsm().time_in_state(), test.fsm().cooldown_left(A)), (ms(0), ms(50)));
    after(&mut test, micros(49_899));
    assert_eq!(test.fsm().cooldown_left(A), micros(101));
    assert_eq!(after(&mut test, micros(1)).fsm().cooldown_left(A), ms(0));
}

#[test]
fn overdue_time_goes_to_the_new_visit_and_to_the_cooldown_of_the_old() {
    let mut test = running([(B, reads(|fsm| fsm.time_in_state()))]);
    after(&mut test, ms(120)).assert_notes(["20ms"]);
    assert_eq!(test.fsm().cooldown_left(A), ms(30));
}

#[test]
fn timers_that_are_then_due_fire_in_the_same_call() {
    let mut test = running([(B, timed(40, C))]);
    after(&mut test, ms(175));
    let visit = |key| [Enter(key), Update(key), Exit(key)];
    test.assert_log([&[Update(A), Exit(A)][..], &visit(B), &visit(C), &[Enter(D)]].concat());
    assert_eq!(test.fsm().time_in_state(), ms(5));
}

#[test]
fn only_what_is_set_on_entry_counts_from_the_due_moment() {
    let late_timer = on(Hook::Update, |fsm| fsm.set_current_state_after(D, ms(40)));
    let mut test = running([(B, late_timer)]);
    after(after(&mut test, ms(120)), ms(1));
    assert_eq!(test.fsm().view().timers().next().unwrap().left, ms(40));

    let mut test = running([(B, goes(Hook::Enter, D))]);
    assert_eq!(after(&mut test, ms(120)).assert_state(D).fsm().time_in_state(), ms(0));
}

#[test]
fn a_queued_state_lasts_a_tenth_of_a_millisecond_longer() {
    let queues = busy(999).enter(|_, fsm| fsm.queue_state_for(D, ms(30)));
    let mut test = running([(B, queues)]);
    let left = |test: &Test<Exact>| test.fsm().view().queued().next().map(|it| it.left.unwrap());
    assert_eq!(left(after(&mut test, ms(120))), Some(ms(10)));
    assert_eq!(left(after(&mut test, micros(10_100))), Some(ms(0)));
    assert_eq!(left(after(&mut test, Duration::from_nanos(1))), None);
}

fn sequenced(key: Exact, sequence: Sequence<Exact>) -> Test<Exact> {
    running([(key, FnState::extending(sequence))])
}

#[test]
fn a_sequence_starts_with_the_overdue_time_and_passes_on_its_leftover() {
    let steps = || Sequence::<Exact>::new().wait(ms(40)).run(note("waited"));
    let mut test = sequenced(B, steps().go_to(C));
    after(&mut test, ms(120)).assert_notes([]);
    after(&mut test, ms(25)).assert_notes(["waited"]).assert_state(C);
    assert_eq!(test.fsm().time_in_state(), ms(5));

    let mut test = sequenced(B, steps().run(|_, fsm| fsm.set_current_state(C)));
    after(&mut test, ms(175)).assert_notes(["waited"]).assert_state(D);
    assert_eq!(test.fsm().time_in_state(), ms(5));
}

#[test]
fn a_wait_of_a_sequence_is_six_frames_too() {
    let mut test = sequenced(D, Sequence::<Exact>::new().wait(ms(100)).go_to(B));
    test.set_current_state(D).set_dt(Duration::from_secs(1) / 60);
    test.ticks(5).assert_state(D).tick().assert_state(B);
    assert_eq!(test.fsm().time_in_state(), ms(0));
}

#[test]
fn a_state_that_the_global_sequence_enters_gets_the_leftover_once() {
    let mut test = sequenced(D, Sequence::<Exact>::new().wait(ms(10)).run(note("waited")));
    test.install_global(FnState::extending(Sequence::<Exact>::new().wait(ms(10)).go_to(D)));
    after(&mut test, ms(16)).assert_state(D).assert_notes([]);
    after(&mut test, ms(3)).assert_notes([]);
    after(&mut test, ms(1)).assert_notes(["waited"]);
}

#[test]
fn a_loop_of_waits_shorter_than_the_tolerance_keeps_time() {
    let sequence = Sequence::<Exact>::new().wait(micros(50)).run(note("beat")).repeat();
    let script = Script::<Exact>::new(async |cue| {
        loop {
            cue.wait(micros(50)).await;
            cue.run(note("beat")).await;
        }
    });
    for state in [FnState::extending(sequence), FnState::extending(script)] {
        assert_eq!(running([(A, state)]).ticks(3).context().len(), 600);
    }
}

key! {
    enum Caster {
        #[fsm(after(ms(110) => push(Stun)), done = Spent)]
        Cast,
        #[fsm(after(ms(130) => pop()))]
        Stun,
        Spent,
    }
}

#[test]
fn a_stun_delays_a_wait_by_its_exact_length_even_across_a_restore() {
    let sequence = || FnState::extending(Sequence::<Caster>::new().wait(ms(300)).finish());
    let script = || FnState::extending(Script::<Caster>::new(async |cue| cue.wait(ms(300)).await));
    for cast in [sequence as fn() -> _, script] {
        for (dt, restores) in [7, 16, 100].into_iter().flat_map(|dt| [(dt, false), (dt, true)]) {
            let mut test = running([(Caster::Cast, cast())]);
            let frames = 600 / dt;
            for _ in 0..frames {
                let snapshot = test.set_dt(ms(dt)).tick().fsm().snapshot();
                if restores {
                    test.step(|fsm, _| fsm.restore(&snapshot));
                }
            }
            let since = test.assert_state(Caster::Spent).fsm().time_in_state();
            assert_eq!(ms(frames * dt), since + ms(430), "at {dt} ms, restoring: {restores}");
        }
    }
}

#[test]
fn a_condition_carries_none_of_the_time_that_a_pop_gave() {
    let cast = Sequence::<Caster>::new().wait_until(|notes, _| !notes.is_empty());
    let mut test = running([(Caster::Cast, FnState::extending(cast.wait(ms(10)).finish()))]);
    test.set_dt(ms(100)).ticks(3).assert_state(Caster::Cast);
    test.arrange(|notes| notes.push("go".into())).tick().assert_state(Caster::Cast);
    assert_eq!(test.tick().assert_state(Caster::Spent).fsm().time_in_state(), ms(90));
}
