use super::moves::{Body, Event, FRAME, Hit, MOVES, MoveKey, Press};
use super::*;
use fsm_core::FsmManager;
use fsm_core::testing::{FsmTest, Logged::*};
use std::time::Duration;

/// The frames at whose end the left fighter is in another move than before.
fn left_moves(scripts: [Script; 2]) -> Vec<(usize, Move)> {
    let mut bout = Bout::new().unwrap();
    let mut moves = vec![(0, Move::Idle)];
    for frame in 1..=60 {
        bout.play_frame(scripts.map(|script| press_at(script, frame))).unwrap();
        moves.push((frame, bout.0[0].fsm.current_state().unwrap()));
    }
    moves.dedup_by_key(|&mut (_, current)| current);
    moves.split_off(1)
}

#[test]
fn the_scripted_bout_frame_by_frame() {
    let expected = [
        " 1: 100 Punch startup  | 100 Idle",
        " 4: 100 Punch active   |  95 HitStun",
        " 6: 100 Kick startup   |  95 HitStun", // The combo window opens.
        "14: 100 Kick active    |  83 HitStun x2", // Before the stun of 4 + 12 is over.
        "17: 100 Kick recovery  |  83 HitStun x2",
        "28: 100 Idle           |  83 HitStun x2",
        "32: 100 Idle           |  83 Jump startup", // Buffered until 14 + 18.
        "34: 100 Kick startup   |  83 Jump startup",
        "36: 100 Kick startup   |  83 Jump active",
        "41: 100 Kick active    |  83 Jump active",
        "44: 100 Kick recovery  |  83 Jump active",
        "55: 100 Idle           |  83 Jump active",
        "56: 100 Idle           |  83 Jump recovery",
        "59: 100 Idle           |  83 Idle",
        "62: 100 Kick startup   |  83 Idle",
        "63: 100 Kick startup   |  83 Punch startup",
        "66:  95 HitStun        |  83 Punch active",
        "68:  95 HitStun        |  83 Punch recovery",
        "74:  95 HitStun        |  83 Jump startup",
        "78:  95 Idle           |  83 Jump active",
        "86:  95 Idle           |  83 Jump recovery",
        "89:  95 Idle           |  83 Idle",
    ];
    assert_eq!(play(SCRIPTS, 90).unwrap(), expected);
}

#[test]
fn a_press_is_buffered_for_five_frames_with_its_height() {
    let after_a_punch = |press| left_moves([&[(1, Punch), press], &[]]).split_off(1);
    assert_eq!(after_a_punch((7, Jump)), [(12, Move::Idle)]);
    assert_eq!(after_a_punch((8, Jump)), [(12, Move::Jump { airborne: 20 }), (39, Move::Idle)]);
    assert_eq!(after_a_punch((8, Hop)), [(12, Move::Jump { airborne: 8 }), (27, Move::Idle)]);
}

#[test]
fn a_press_in_the_last_frame_of_a_move_is_not_lost_at_any_rate() {
    for fps in [30, 60, 144] {
        // Both last 200 ms.
        for event in [Event::Press(Punch), Move::Punch.hit().unwrap()] {
            let mut test = FsmTest::new(FsmManager::from_set(MOVES), Body::new(100));
            test.set_dt(Duration::from_secs(1) / fps).start().send(event).clear_log();
            let first = test.fsm().current_state().unwrap();
            test.ticks(fps.div_ceil(5) - 1).send(Event::Press(Punch)).assert_transitions([]);
            test.tick().assert_transitions([
                Exit(first),
                Enter(Move::Idle),
                Exit(Move::Idle),
                Enter(Move::Punch),
            ]);
        }
    }
}

#[test]
fn a_kick_cuts_a_landed_punch_short_only_in_the_combo_window() {
    use Move::{Idle, Kick, Punch};
    let kick_on = |frame| left_moves([&[(1, Press::Punch), (frame, Press::Kick)], &[]]);
    assert_eq!(kick_on(2), [(1, Punch), (6, Kick), (28, Idle)]);
    assert_eq!(kick_on(10), [(1, Punch), (10, Kick), (31, Idle)]);
    assert_eq!(kick_on(11), [(1, Punch), (12, Kick), (34, Idle)]);
}

#[test]
fn a_punch_that_misses_starts_no_combo() {
    let moves = left_moves([&[(1, Punch), (8, Kick)], &[(1, Jump)]]);
    assert_eq!(moves, [(1, Move::Punch), (12, Move::Kick), (34, Move::Idle)]);
}

#[test]
fn two_hits_on_one_frame_trade() {
    let expected = [
        " 1: 100 Punch startup  | 100 Punch startup",
        " 4:  95 HitStun        |  95 HitStun",
        "16:  95 Idle           |  95 Idle",
    ];
    assert_eq!(play([&[(1, Punch)], &[(1, Punch)]], 30).unwrap(), expected);
}

#[test]
fn a_hit_interrupts_any_move_and_drops_the_buffered_press() {
    let (stun, hit) =
        (Event::Hit(Hit { damage: 0, stun_frames: 9 }), Hit { damage: 7, stun_frames: 2 });
    for event in [Punch, Kick, Jump].map(Event::Press).into_iter().chain([stun]) {
        let mut test = FsmTest::new(FsmManager::from_set(MOVES), Body::new(100));
        test.set_dt(FRAME).start().send(event).tick().send(Event::Press(Jump)).clear_log();
        let interrupted = test.fsm().current_state().unwrap();
        let stunned =
            Move::HitStun { hit, combo: 1 + u32::from(test.fsm().is_in(MoveKey::HitStun)) };
        test.send(Event::Hit(hit)).assert_transitions([Exit(interrupted), Enter(stunned)]);
        test.tick().assert_transitions([]);
        test.tick().assert_transitions([Exit(stunned), Enter(Move::Idle)]);
        assert_eq!(test.context().health, 93);
    }
}
