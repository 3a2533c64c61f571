use super::*;

#[test]
fn each_late_press_corrects_the_guess() {
    let mut log = Vec::new();
    let bout = play_online(6, &mut log).unwrap();
    let expected = [
        // The kick seemed to land on frame 8, but the punch had stopped it on frame 6.
        "frame 9: the Punch of frame 3 arrives",
        "  guessed  100 Kick active    |  88 HitStun",
        "  replayed  95 HitStun        | 100 Punch recovery",
        "frame 35: the Jump of frame 29 arrives",
        "  guessed   95 Punch active   |  95 HitStun",
        "  replayed  95 Punch active   | 100 Jump active",
        // Buffered until the jump ends on frame 55, it lands on 59.
        "frame 60: the Punch of frame 54 arrives",
        "  guessed   95 Jump startup   | 100 Idle",
        "  replayed  90 HitStun        | 100 Punch active",
    ];
    assert_eq!(log, expected);
    assert_eq!(bout.to_string(), " 90 Idle           | 100 Idle");
}

#[test]
fn any_delay_ends_as_no_delay_does() {
    let expected = situation(&play_offline().unwrap());
    for delay in 0..=FRAMES {
        let bout = play_online(delay, &mut Vec::new()).unwrap();
        assert_eq!(situation(&bout), expected, "{delay} frames late");
    }
}

#[test]
fn snapshots_tell_apart_two_games_that_look_alike() {
    let on_time = play_offline().unwrap();
    let mut ahead = on_time.clone();
    ahead.play_frame([None, None]).unwrap();
    assert_eq!(ahead.to_string(), on_time.to_string());
    assert_ne!(situation(&ahead), situation(&on_time));
}
