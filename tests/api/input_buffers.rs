//! Rules that queue and finish, and a press that outlives the move during which it came.

use fsm_core::chart::Target;

use self::Move::*;
use crate::formats::reopen;
use crate::support::*;

key! {
    #[fsm(on("roll" => queue(Roll, within = ms(300))), on("hit" => Reel))]
    enum Move {
        Idle,
        #[fsm(state = busy(1000), on("ended" => finish()), done = Idle)]
        Attack,
        #[fsm(after(ms(400) => finish()), done = Idle, cooldown = ms(200))]
        Roll,
        Reel,
    }
}

fn attacking(states: impl IntoIterator<Item = (Move, FnState<Move>)>) -> Test<Move> {
    let mut test = running(states);
    test.set_current_state(Attack).clear_log();
    test
}

fn queued<E: TestKey>(test: &Test<E>) -> Vec<(E, E, Option<Duration>)> {
    test.fsm().view().queued().map(|it| (it.state, it.to, it.left)).collect()
}

#[test]
fn a_rule_queues_until_its_limit() {
    running([]).send("roll").assert_log([Message(Idle), Exit(Idle), Enter(Roll)]);
    let mut test = attacking([]);
    test.send("roll").advance(ms(300));
    assert_eq!(queued(&test), [(Attack, Roll, Some(ms(0)))]);
    test.tick().send("ended").assert_transitions([Exit(Attack), Enter(Idle)]);
}

#[test]
fn a_press_counts_just_if_its_wait_ends_within_its_limit_at_any_frame_rate() {
    // `Attack` can be left after 1,000 ms, and `Roll` is ready 200 ms after it is left.
    for (from, wait) in [(Attack, 1000), (Roll, 200)] {
        for (dt, early) in
            [1, 16, 33, 250].into_iter().flat_map(|dt| [10, 99, 100, 101, 150].map(|it| (dt, it)))
        {
            let mut test = running::<Move>([]);
            test.set_current_state(from);
            if from == Roll {
                test.set_current_state(Reel);
            }
            test.advance(ms(wait - early)).queue_state_for(Roll, ms(100));
            for _ in 0..250u64.div_ceil(dt) {
                test.set_dt(ms(dt)).tick();
            }
            assert_eq!(
                test.fsm().is_in(Roll),
                early <= 100,
                "{from:?}, {early} ms early, {dt} ms a frame"
            );
        }
    }
}

#[test]
fn a_press_that_its_cooldown_will_outlast_does_not_replace_another() {
    // `Roll` is ready in 200 ms.
    for (limit, kept) in [(199, Reel), (200, Roll)] {
        let mut test = running::<Move>([]);
        test.set_current_state(Roll).set_current_state(Attack);
        test.queue_state_for(Reel, ms(limit)).queue_state_for(Roll, ms(limit));
        assert_eq!(queued(&test), [(Attack, kept, Some(ms(limit)))]);
    }
}

#[test]
fn a_finish_goes_to_the_queued_state_if_that_can_go() {
    let is_over = FnState::<Move>::new().exit_guard(|notes, _| !notes.is_empty());
    let mut test = attacking([(Attack, is_over)]);
    test.send("roll").arrange(|notes| notes.push("over".into()));
    test.send("ended").assert_transitions([Exit(Attack), Enter(Roll)]);
}

#[test]
fn otherwise_the_queued_state_passes_to_the_new_visit_and_is_tried_at_once() {
    let all = [Exit(Attack), Enter(Idle), Exit(Idle), Enter(Roll)];
    attacking([]).send("roll").send("ended").assert_transitions(all);

    let mut test = attacking([(Idle, busy(1000))]);
    test.send("roll").advance(ms(100)).send("ended");
    assert_eq!(queued(&test), [(Idle, Roll, Some(ms(200)))]);
}

#[test]
fn a_press_in_the_hook_that_finishes_is_not_lost() {
    let last_frame = on(Hook::Update, |fsm| {
        fsm.queue_state(Roll);
        fsm.finish();
    });
    attacking([(Attack, last_frame)]).tick().assert_log([
        Update(Attack),
        Exit(Attack),
        Enter(Roll),
    ]);
}

#[test]
fn a_can_exit_that_waits_as_long_as_a_timer_comes_first_at_any_frame_rate() {
    key! { enum Leg { #[fsm(state = busy(300), after(ms(300) => Stand))] Dash, Stand, Jump } }
    for rate in [10, 60, 144] {
        let mut test = running::<Leg>([]);
        test.set_dt(Duration::from_secs(1) / rate).queue_state(Leg::Jump).ticks(rate);
        test.assert_transitions([Exit(Leg::Dash), Enter(Leg::Jump)]);
    }
}

#[test]
fn an_interruption_drops_it() {
    attacking([]).send("roll").send("hit").ticks(5).assert_transitions([Exit(Attack), Enter(Reel)]);
}

#[test]
fn it_waits_while_its_target_is_active_and_then_for_the_cooldown() {
    let mut test = running::<Move>([]);
    test.send("roll").advance(ms(350)).clear_log().send("roll").advance(ms(50));
    test.assert_transitions([Exit(Roll), Enter(Idle)]);
    assert_eq!(
        test.fsm().explain(test.context()).to_string(),
        "Idle -> Roll, queued for 250ms: waits for the cooldown of Roll"
    );
    test.advance(ms(190)).assert_state(Idle).tick().assert_transitions([Exit(Idle), Enter(Roll)]);
}

#[test]
fn it_is_tried_after_each_send() {
    let window = FnState::<Move>::new().message(|notes, message, _| {
        notes.push((*message).into());
        Handled::Yes
    });
    let window = window.exit_guard(|notes, _| notes.iter().any(|it| it == "window"));
    let mut test = attacking([(Attack, window)]);
    test.queue_state(Roll).send("other").assert_log([Message(Attack)]);
    test.send("window").assert_log([Message(Attack), Exit(Attack), Enter(Roll)]);
}

#[test]
fn a_queued_transition_never_shows_the_message_and_a_finish_does() {
    let states = || [Idle, Roll].map(|key| (key, reads(|fsm| fsm.message().copied())));
    running(states()).arrange(Vec::clear).send("roll").assert_notes(["None", "None"]);
    let mut test = attacking(states());
    test.arrange(Vec::clear).send("roll").send("ended");
    test.assert_notes(["Some(\"ended\")", "None", "None"]);
}

#[test]
fn a_sequence_s_go_to_lets_the_queued_state_go_first() {
    let swing = || FnState::extending(Sequence::<Move>::new().wait(ms(50)).go_to(Reel));
    let mut test = attacking([(Attack, swing())]);
    test.send("roll").ticks(5).assert_transitions([Exit(Attack), Enter(Roll)]);

    let mut test = attacking([(Attack, swing())]);
    test.set_current_state(Roll).set_current_state(Attack).clear_log().send("roll").ticks(5);
    test.assert_transitions([Exit(Attack), Enter(Reel)]);
    test.ticks(15).assert_transitions([Exit(Reel), Enter(Roll)]);
}

key! {
    enum Flight {
        #[fsm(state = busy(1000), done = Ground)]
        #[fsm(when(|it| it.contains(&"jump".into()) => queue(Jump, within = |it| ms(50 * it.len() as u64))))]
        #[fsm(when(|it| it.contains(&"landed".into()) => finish()))]
        Fall,
        Ground,
        #[fsm(when(|_| true => queue(Jump)), after(ms(30) => queue(Fall)))]
        Jump,
    }
}

#[test]
fn the_search_goes_on_after_a_when_whose_state_has_to_wait() {
    use Flight::*;
    let mut test = running::<Flight>([]);
    test.arrange(|it| it.push("jump".into())).tick().assert_log([Update(Fall)]);
    assert_eq!(queued(&test), [(Fall, Jump, Some(ms(50)))]);

    test.arrange(|it| it.push("landed".into()));
    let why = test.fsm().explain(test.context()).to_string();
    let verdicts: Vec<_> = why.lines().map(|line| line.rsplit(": ").next().unwrap()).collect();
    assert_eq!(verdicts, ["queues Jump, which has to wait", "fires", "Fall cannot exit yet"]);
    test.tick().assert_log([Update(Fall), Exit(Fall), Enter(Ground), Exit(Ground), Enter(Jump)]);
}

#[test]
fn a_when_does_not_queue_an_active_state_and_an_after_can_queue() {
    use Flight::*;
    let mut test = running::<Flight>([]);
    test.set_current_state(Ground).set_current_state(Jump).clear_log().set_dt(ms(20));
    test.ticks(2).assert_log([Update(Jump), Update(Jump), Exit(Jump), Enter(Fall)]);
    assert_eq!(test.fsm().time_in_state(), ms(10));
}

#[test]
fn timers_that_finish_or_queue_are_saved() {
    let mut test = running::<Move>([]);
    test.send("roll").advance(ms(100));
    for save in reopen(&test.fsm().snapshot()) {
        let mut loaded = stopped::<Move>([]);
        loaded.step(|fsm, _| fsm.restore(&save.unwrap()));
        assert!(
            loaded.fsm().view().timers().map(|it| (it.to, it.left)).eq([(Target::Finish, ms(300))])
        );
        loaded.advance(ms(300)).assert_transitions([Exit(Roll), Enter(Idle)]);
    }
    let mut test = running::<Flight>([]);
    test.set_current_state(Flight::Jump);
    for save in reopen(&test.fsm().snapshot()) {
        let mut loaded = stopped::<Flight>([]);
        loaded.step(|fsm, _| fsm.restore(&save.unwrap())).ticks(3);
        loaded.assert_transitions([Exit(Flight::Jump), Enter(Flight::Fall)]);
    }
}

#[test]
fn a_rule_of_the_enum_enters_an_active_state_again_only_by_restart() {
    key! {
        #[fsm(on("hit" => restart(Hurt)), on("graze" => Hurt))]
        enum Body { Well, Hurt }
    }
    use Body::*;
    let mut test = running::<Body>([]);
    test.send("hit").assert_log([Message(Well), Exit(Well), Enter(Hurt)]);
    test.send("graze").assert_log([Message(Hurt)]);
    test.send("hit").assert_log([Message(Hurt), Exit(Hurt), Enter(Hurt)]);
}

#[test]
fn a_press_counts_if_it_had_time_left_when_the_move_ended() {
    key! { enum Blade { #[fsm(done = Idle)] Swing, #[fsm(after(ms(300) => finish()), done = Idle)] Stab, Idle, Roll } }
    let sequence = || FnState::extending(Sequence::<Blade>::new().wait(ms(300)).finish());
    for dt in [1, 7, 40, 250, 5000] {
        for (within, end) in [(305, Blade::Roll), (295, Blade::Idle)] {
            for first in [Blade::Swing, Blade::Stab] {
                let mut test = stopped([(Blade::Swing, sequence()), (Blade::Stab, busy(9999))]);
                test.start_in(first).queue_state_for(Blade::Roll, ms(within));
                test.set_dt(ms(dt)).ticks(301).assert_state(end);
            }
        }
    }
}

#[test]
fn a_cancel_window_that_is_shorter_than_a_frame_is_not_missed() {
    key! {
        enum Combo {
            Attack,
                #[fsm(parent = Attack, after(ms(100) => Window))] Windup,
                #[fsm(parent = Attack, after(ms(20) => Lock))] Window,
                #[fsm(parent = Attack)] Lock,
            Roll,
        }
    }
    use Combo::*;
    for dt in [10, 16, 250] {
        let mut test = running([(Windup, busy(9999)), (Lock, busy(9999))]);
        test.queue_state_for(Roll, ms(150)).set_dt(ms(dt)).ticks(20).assert_state(Roll);
    }
}
