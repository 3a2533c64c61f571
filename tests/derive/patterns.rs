//! What `on` accepts.

use fsm_core::prelude::*;

use crate::{after_message, labels};

/// Asserts which messages of a type a pattern matches.
macro_rules! assert_matches {
    ($message:ty, ($($pattern:tt)*), $hits:expr, $misses:expr) => {{
        #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
        #[fsm(message = $message, state = ())]
        enum Probe {
            #[fsm(on($($pattern)* => Hit))]
            Miss,
            Hit,
        }
        assert_eq!($hits.map(after_message::<Probe>), $hits.map(|_| Probe::Hit));
        assert_eq!($misses.map(after_message::<Probe>), $misses.map(|_| Probe::Miss));
    }};
}

const JUMP: u8 = 32;
const QUIT: &str = "quit";

/// Neither `Copy` nor `PartialEq`.
enum Event {
    Land,
    Say(String),
    Hit { damage: u32, is_critical: bool },
}

const fn hit(damage: u32, is_critical: bool) -> Event {
    Event::Hit { damage, is_critical }
}

fn say(text: &str) -> Event {
    Event::Say(text.into())
}

#[test]
fn literals_and_ranges() {
    assert_matches!(i8, (-1), [-1], [1]);
    assert_matches!(bool, (true), [true], [false]);
    assert_matches!(char, ('a'..='f' | '0'), ['a', 'f', '0'], ['g']);
    assert_matches!(u8, (200..), [200, 255], [199]);
    assert_matches!(f32, (..0.5), [0.0], [0.5]);
    assert_matches!(&'static str, ("go" | "run"), ["go", "run"], ["stop"]);
    assert_matches!(&[u8], (b"go"), [&b"go"[..]], [&b"no"[..]]);
}

#[test]
fn constants_alone_or_among_other_patterns() {
    assert_matches!(u8, (JUMP), [32], [33]);
    assert_matches!(u8, (|JUMP| u8::MAX | 1..JUMP), [1, 32, 255], [0, 33]);
    assert_matches!(u8, ((JUMP | 7) if true), [7, 32], [8]);
    assert_matches!(&str, (QUIT), ["quit"], ["go"]);
    assert_matches!(Option<u8>, (None | Some(JUMP)), [None, Some(32)], [Some(1)]);
    assert_matches!((u8, &str), ((JUMP, _) | (_, "go")), [(32, ""), (0, "go")], [(0, "")]);
}

#[test]
fn variants_of_a_message_that_cannot_be_copied_or_compared() {
    use Event::Land;
    assert_matches!(Event, (Land), [Land], [say("")]);
    assert_matches!(&Event, (Land), [&Land], [&Event::Hit { damage: 0, is_critical: true }]);
    assert_matches!(Event, (Land | Event::Say(_)), [Land, say("")], [hit(1, true)]);
    assert_matches!(Event, (Event::Hit { is_critical: true, .. }), [hit(1, true)], [hit(1, false)]);
    assert_matches!([u8; 2], ([1, ..]), [[1, 2]], [[2, 1]]);
}

#[test]
fn bindings_are_references_for_the_guard() {
    assert_matches!(u8, (key if key.is_ascii_digit()), [b'1'], [b'a']);
    assert_matches!(u8, (key @ (1..=9 | 20) if *key % 2 == 0), [2, 20], [3, 10]);
    assert_matches!(
        Event,
        (Event::Say(text) if text == "hi" || text.len() > 4),
        [say("hi")],
        [say("ho")]
    );
    assert_matches!(
        Event,
        (Event::Hit { damage, .. } if *damage < 5 && *damage > 1),
        [hit(2, true)],
        [hit(5, true)]
    );
    assert_matches!(Result<u8, u8>, (Ok(it) | Err(it) if *it | 1 == 3), [Ok(2_u8), Err(3_u8)], [Ok(4), Err(4_u8)]);
    assert_matches!(
        String,
        (text if text.split(',').any(|it| it == "go")),
        [String::from("a,go")],
        [String::new()]
    );
}

#[test]
fn patterns_that_always_match_or_overlap_raise_no_lint() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(message = Option<bool>, state = (), on(_ => Other))]
    enum Switch {
        #[fsm(on(Some(true) => On, Some(_) => Off), on(Some(flag) if *flag => Other))]
        Unset,
        #[fsm(on(None => Unset, _ => Off))]
        On,
        Off,
        Other,
    }
    let expected = [Switch::On, Switch::Off, Switch::Other];
    assert_eq!([Some(true), Some(false), None].map(after_message::<Switch>), expected);
    assert_eq!(
        labels::<Switch>()[..4],
        ["on _", "on Some(true)", "on Some(_)", "on Some(flag) if *flag"]
    );
    assert_matches!((), (()), [()], [(); 0]);
}
