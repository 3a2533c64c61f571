//! What `state`, `global`, `when` and `after` accept.

use std::marker::PhantomData;
use std::time::Duration;

use fsm_core::prelude::*;
use fsm_core::testing::FsmTest;

use crate::labels;

type Notes = Vec<usize>;

/// Notes a number on entry.
#[derive(Default)]
struct Say<A = (), B = ()>(usize, PhantomData<(A, B)>);

struct Braced {
    first: usize,
    second: usize,
}

const fn say(number: usize) -> Say {
    Say(number, PhantomData)
}

impl<A: 'static, B: 'static> FsmState<Step> for Say<A, B> {
    fn on_enter(&mut self, notes: &mut Notes, _: &mut FsmControl<'_, Step>) {
        notes.push(self.0);
    }
}

impl FsmState<Step> for Braced {
    fn on_enter(&mut self, notes: &mut Notes, _: &mut FsmControl<'_, Step>) {
        notes.push(self.first + self.second);
    }
}

const fn has<const LEAST: usize, const MOST: usize>(notes: &Notes) -> bool {
    LEAST <= notes.len() && notes.len() <= MOST
}

const LIMIT: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Notes, global = say(100),)]
enum Step {
    #[fsm(state = Say::<u8, fn(u8, u8) -> Vec<u8>>(1, PhantomData), when(has::<1, { LIMIT + 1 }> => Qualified))]
    Turbofish,
    #[fsm(state = <Say<u8, u16> as Default>::default(), when(Self::is_ready => Literal))]
    Qualified,
    #[fsm(state = Braced { first: 1, second: 2 }, when(|notes| notes.len() < 9 && notes[0] > 1 => Closure))]
    Literal,
    #[fsm(state = FnState::<Self>::new().enter(|notes, _| notes.push(4)), after(Self::PAUSE * 2 => Branch))]
    Closure,
    #[fsm(state = if has::<0, 1>(&vec![]) { say(5) } else { say(0) }, when(move |notes: &Vec<usize>| !notes.is_empty() => Boxed,))]
    Branch,
    #[fsm(state = BoxedState::new(Fresh::new(|notes: &Notes| say(notes.len()))))]
    #[fsm(after(Duration::from_secs_f32(0.5).min(Self::PAUSE) => Block))]
    Boxed,
    #[fsm(state = { let number = LIMIT << 1; say(number + 1) })]
    Block,
}

impl Step {
    const PAUSE: Duration = Duration::from_millis(10);

    const fn is_ready(_: &Notes) -> bool {
        true
    }
}

#[test]
fn any_expression_is_a_state_a_condition_or_a_delay() {
    let mut test = FsmTest::new(FsmManager::<Step>::new(), Notes::new());
    test.start().ticks(6).assert_state(Step::Boxed).tick();
    assert_eq!(test.context(), &[100, 1, 0, 3, 4, 5, 6, 7]);
}

#[test]
fn rules_are_labelled_as_they_are_written() {
    let expected = [
        "when has::<1, { LIMIT + 1 }>",
        "when Self::is_ready",
        "when |notes| notes.len() < 9 && notes[0] > 1",
        "after 20ms",
    ];
    assert_eq!(labels::<Step>()[..4], expected);
}

#[test]
fn the_enums_state_is_built_for_each_variant_that_names_none() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(state = FnState::<Self>::new())]
    enum Mixed {
        A,
        #[fsm(state = ())]
        B,
        C,
    }
    let fsm = FsmManager::<Mixed>::new();
    let is_default = |key| fsm.get_state::<FnState<Mixed>>(key).is_some();
    assert_eq!([Mixed::A, Mixed::B, Mixed::C].map(is_default), [true, false, true]);
}

#[test]
fn a_closure_is_known_however_it_is_written() {
    type Pair<A, B> = (A, B);
    macro_rules! key {
        ($guard:expr, $delay:expr) => {
            #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
            #[fsm(context = (u8, u8), message = Option<u8>, state = ())]
            enum Key {
                #[fsm(on(None if $guard => B), cooldown = $delay)]
                A,
                #[fsm(on(Some(0) | None if move |&(a, b), _,| a < b => C))]
                B,
                #[fsm(on(Some(it) if |pair: &Pair<u8, u8>| pair.0 | pair.1 == *it => D))]
                C,
                #[fsm(after((|&(a, _), _| -> Duration { Step::PAUSE * a.into() }) => E))]
                D,
                #[fsm(on(Some(it) if (0..*it) == std::ops::Range { start: 0, end: 1 } => A))]
                E,
            }
        };
    }
    key!(|_, fsm| fsm.is_in(Key::A), |_| Step::PAUSE);
    let mut test = FsmTest::new(FsmManager::<Key>::new(), (1, 2));
    test.start().send(None).send(None).send(Some(3)).send(Some(1)).assert_state(Key::D);
    test.tick().send(Some(1)).assert_state(Key::A);
}
