//! What hooks can borrow.

use crate::support::*;

/// Declares a key with one state, and a context.
macro_rules! with_context {
    ($name:ident, $($option:tt)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
        #[fsm($($option)*)]
        enum $name { Only }
    };
}

fn holding<E: FsmKey>(key: E, state: impl FsmState<E> + Send + Sync) -> FsmManager<E> {
    FsmManager::from_map([(key, BoxedState::new(state))]).unwrap()
}

#[test]
fn a_frame_of_fresh_borrows_on_each_call() {
    struct Frame<'a> {
        position: &'a mut u32,
        input: &'a [u32],
    }
    struct Walk;
    impl FsmState<Legs> for Walk {
        fn on_update(&mut self, frame: &mut Frame<'_>, _: &mut FsmControl<Legs>) {
            *frame.position += frame.input[0];
        }
    }
    fn has_arrived(frame: &Frame<'_>) -> bool {
        *frame.position >= 3
    }
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = Frame<'_>, state = ())]
    enum Legs {
        #[fsm(state = Walk, when(has_arrived => Stand))]
        Walk,
        Stand,
    }

    let (mut fsm, mut position) = (FsmManager::<Legs>::new(), 0);
    for step in 1..5 {
        let input = vec![step; 2];
        let mut frame = Frame { position: &mut position, input: &input };
        fsm.start(&mut frame).unwrap();
        fsm.update(&mut frame, ms(1)).unwrap();
    }
    assert_eq!((position, fsm.current_state()), (3, Some(Legs::Stand)));
}

#[test]
fn a_tuple_of_references() {
    with_context!(Echo, context = (&mut String, &'_ str, &'static str));
    let state = FnState::<Echo>::new().enter(|(out, word, mark), _| out.extend([*word, *mark]));
    let (mut out, word) = (String::new(), String::from("hello"));
    holding(Echo::Only, state).start(&mut (&mut out, &word, "!")).unwrap();
    assert_eq!(out, "hello!");
}

#[test]
fn a_trait_object_that_owns_or_borrows() {
    with_context!(Owned, context = dyn std::fmt::Write);
    with_context!(Lent, context = dyn FnMut(&str) + '_);
    let mut out = String::new();
    let owned = FnState::<Owned>::new().enter(|out, _| out.write_str("owned").unwrap());
    holding(Owned::Only, owned).start(&mut out).unwrap();
    let lent = FnState::<Lent>::new().enter(|say, _| say(" and lent"));
    holding(Lent::Only, lent).start(&mut |text: &str| out += text).unwrap();
    assert_eq!(out, "owned and lent");
}

#[test]
fn a_slice_even_under_test() {
    with_context!(Sorter, context = [u8]);
    let fsm =
        holding(Sorter::Only, FnState::<Sorter>::new().enter(|items, _| items.sort_unstable()));
    assert_eq!(FsmTest::from_box(fsm, Box::new([2, 3, 1])).start().context(), [1, 2, 3]);
}

#[test]
fn one_state_type_serves_several_keys_through_a_bound() {
    trait Living {
        fn health(&mut self) -> &mut u32;
    }
    impl Living for u32 {
        fn health(&mut self) -> &mut u32 {
            self
        }
    }
    impl Living for (&str, &mut u32) {
        fn health(&mut self) -> &mut u32 {
            self.1
        }
    }
    struct Heal(u32);
    impl<E: for<'a> FsmKey<Context<'a>: Living>> FsmState<E> for Heal {
        fn on_enter(&mut self, owner: &mut E::Context<'_>, _: &mut FsmControl<E>) {
            *owner.health() += self.0;
        }
    }
    with_context!(Slime, context = u32, state = Heal(1));
    with_context!(Knight, context = (&str, &mut u32), state = Heal(10));

    let mut health = 0;
    FsmManager::<Slime>::new().start(&mut health).unwrap();
    FsmManager::<Knight>::new().start(&mut ("Kay", &mut health)).unwrap();
    assert_eq!(health, 11);
}
