//! Keys and sets that a `macro_rules` macro writes from its fragments.

use std::time::Duration;

use fsm_core::prelude::*;
use fsm_core::testing::FsmTest;

const TWO: u8 = 2;
const LAST: Option<u8> = Some(9);

struct Frame<'a>(&'a mut u8);

struct Count;

impl FsmState<Lamp> for Count {
    fn on_enter(&mut self, frame: &mut Frame<'_>, _: &mut FsmControl<'_, Lamp>) {
        *frame.0 += 1;
    }
}

const fn is_second(frame: &Frame<'_>) -> bool {
    *frame.0 == 1
}

macro_rules! machine {
    (
        $visibility:vis $key:ident, $set:ident, $library:path, $context:ty, $message:ty, $option:meta,
        $first:ident: $state:expr, $pattern:pat, $guarded:pat, $guard:expr, $constant:path;
        $second:ident = $discriminant:expr, $condition:path;
        $third:ident: $delay:expr, $field:ident: $field_type:ty
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
        #[fsm(crate = $library, context = $context, message = $message, state = ())]
        $visibility enum $key {
            #[fsm(when($condition => $third))]
            $second = $discriminant,
            #[fsm($option, state = $state, on($pattern => $second, $guarded if $guard => $second))]
            #[fsm(on($constant => $second), to($first))]
            $first,
            #[fsm(after($delay * 2 => $first))]
            $third,
        }

        #[derive(FsmStateSet)]
        #[fsm(key = $key)]
        struct $set {
            #[fsm(variant = $first)]
            first: $field_type,
            #[fsm(variant = $second)]
            second: (),
            $field: (),
        }
    };
}

machine! {
    pub(in crate::in_macros) Lamp, Lamps, fsm_core, Frame<'_>, Option<u8>, initial,
    Off: Count, Some(1 | TWO) | LAST, Some(number), *number > 100, None;
    Warming = 3 + 4, is_second;
    On: Duration::from_millis(5) + Duration::from_millis(5), on: Count
}

fn plays<S: FsmStateSet<Key = Lamp>>(new: impl Fn() -> FsmManager<Lamp, S>) {
    for message in [Some(1), Some(2), Some(9), Some(101), None] {
        let mut entries = 0;
        let mut test = FsmTest::new(new(), Frame(&mut entries));
        test.start()
            .send(Some(3))
            .assert_state(Lamp::Off)
            .send(message)
            .assert_state(Lamp::Warming);
        test.ticks(2).assert_state(Lamp::On).tick().assert_state(Lamp::Off);
        assert_eq!(*test.context().0, 2);
    }
}

#[test]
fn every_kind_of_fragment() {
    plays(FsmManager::new);
    plays(|| FsmManager::from_set(Lamps { first: Count, second: (), on: () }));
}

#[test]
fn literal_and_expression_fragments_as_patterns() {
    macro_rules! keypad {
        ($low:literal, $high:expr, $word:literal) => {
            #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
            #[fsm(message = i8, state = ())]
            enum Pad {
                #[fsm(on($low..=$high | i8::MAX => Open))]
                Shut,
                Open,
            }
            #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
            #[fsm(message = &str, state = (), on($word => Open))]
            enum Cave {
                Shut,
                Open,
            }
        };
    }
    keypad!(-1, 1, "sesame");
    assert_eq!([-1, 2].map(crate::after_message::<Pad>), [Pad::Open, Pad::Shut]);
    assert_eq!(["sesame", "barley"].map(crate::after_message::<Cave>), [Cave::Open, Cave::Shut]);
}
