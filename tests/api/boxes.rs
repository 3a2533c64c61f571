//! A `Box` of a state is a state, and a machine keeps that very box.

use std::collections::HashMap;
use std::ptr;
use std::rc::Rc;

use fsm_core::save::{Restorer, Saver};

use crate::support::{Flat::*, *};

type AnyState<E> = Box<dyn FsmState<E> + Send + Sync>;

/// Writes down each hook that it gets, after its number. A snapshot holds that number.
#[derive(Clone, Debug, Default, PartialEq)]
struct Scribe(u8);

macro_rules! write_down {
    ($($hook:ident)*) => {$(
        fn $hook(&mut self, notes: &mut Notes, _: &mut FsmControl<E>) {
            notes.push(format!("{} {}", self.0, stringify!($hook)));
        }
    )*};
}

impl<E: for<'a> FsmKey<Context<'a> = Notes>> FsmState<E> for Scribe {
    write_down!(on_enter on_update on_fixed_update on_late_update on_exit on_pause on_resume);

    fn on_message(&mut self, notes: &mut Notes, _: &E::Message, _: &mut FsmControl<E>) -> Handled {
        notes.push(format!("{} on_message", self.0));
        Handled::Yes
    }

    fn can_exit(&self, _: &Notes, _: &FsmControl<E>) -> bool {
        false
    }

    fn waits_for(&self, _: &Notes, _: &FsmControl<E>) -> Option<String> {
        Some("more ink".into())
    }

    fn on_save(&self, save: &mut Saver) {
        save.put("number", &self.0);
    }

    fn on_restore(&mut self, save: &mut Restorer) {
        self.0 = save.get("number").unwrap_or(self.0);
    }
}

fn any<E: TestKey>(number: u8) -> AnyState<E> {
    Box::new(Scribe(number))
}

#[test]
fn either_box_is_registered_and_found_by_its_content() {
    let mut test = stopped::<Flat>([]);
    test.step(|fsm, _| fsm.remove_state(A))
        .step(|fsm, _| fsm.add_state(A, Box::new(Scribe(1))))
        .step(|fsm, _| fsm.replace_state(B, any(2)))
        .step(|fsm, _| fsm.replace_state(C, BoxedState::new(any(3))))
        .step(|fsm, notes| fsm.set_global_state(notes, any(0)));
    let found = [A, B, C].map(|key| test.fsm().get_state(key));
    assert_eq!(found, [Some(&Scribe(1)), Some(&Scribe(2)), Some(&Scribe(3))]);
    assert_eq!(test.fsm().get_global_state(), Some(&Scribe(0)));

    test.step(|fsm, _| {
        fsm.get_state_mut::<Scribe>(A).unwrap().0 = 4;
        fsm.get_state_mut::<Scribe>(B).unwrap().0 = 5;
        fsm.get_global_state_mut::<Scribe>().unwrap().0 = 6;
        Ok(())
    });
    test.start().set_current_state(B);
    test.assert_notes(["6 on_enter", "4 on_enter", "4 on_exit", "5 on_enter"]);
}

#[test]
fn the_enum_can_declare_boxes() {
    key! {
        #[fsm(global = any(0))]
        enum Desk { #[fsm(state = Box::new(Scribe(1)))] Draft, #[fsm(state = any(2))] Copy }
    }
    let mut test = stopped::<Desk>([]);
    test.start().set_current_state(Desk::Copy);
    test.assert_notes(["0 on_enter", "1 on_enter", "1 on_exit", "2 on_enter"]);
    assert_eq!(test.fsm().get_state(Desk::Draft), Some(&Scribe(1)));
}

#[test]
fn a_dictionary_of_boxes_makes_a_machine() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, FsmKey)]
    #[fsm(context = Notes, message = &'static str)]
    enum Desk {
        Draft,
        Rest,
    }
    let mut states: HashMap<Desk, AnyState<Desk>> = HashMap::new();
    states.insert(Desk::Draft, Box::new(Scribe(1)));
    states.insert(Desk::Rest, Box::new(FnState::<Desk>::new().enter(note("yawn"))));
    FsmTest::new(FsmManager::from_map(states).unwrap(), Notes::new())
        .start()
        .set_current_state(Desk::Rest)
        .assert_notes(["1 on_enter", "1 on_exit", "yawn"]);
}

#[test]
fn a_box_can_be_extended_and_tested_alone() {
    FsmTest::alone(A, Box::new(Scribe(1)), Notes::new()).assert_notes(["1 on_enter"]);
    FsmTest::alone(A, any(2), Notes::new()).assert_notes(["2 on_enter"]);
    let extended = FnState::<Flat>::extending(any(3)).enter(note("and more"));
    FsmTest::alone(A, extended, Notes::new()).assert_notes(["3 on_enter", "and more"]);
}

#[test]
fn a_box_is_not_boxed_again() {
    let (concrete, erased) = (Box::new(Scribe(1)), any::<Flat>(2));
    let addresses = [ptr::from_ref(&*concrete), ptr::from_ref(&*erased).cast()];
    let mut fsm = FsmManager::<Flat>::new();
    let allocations = allocation_counter::measure(|| {
        fsm.replace_state(A, concrete).unwrap();
        fsm.replace_state(B, erased).unwrap();
    });
    assert_eq!(allocations.count_total, 0);
    assert_eq!([A, B].map(|key| ptr::from_ref(fsm.get_state::<Scribe>(key).unwrap())), addresses);
}

#[test]
fn a_local_key_takes_every_kind_of_box() {
    key! {
        #[fsm(local)]
        enum Desk { One }
    }
    #[derive(Debug, PartialEq)]
    struct Shared(Rc<u8>);
    impl FsmState<Desk> for Shared {}

    fn registered<Kind>(state: impl fsm_core::IntoBoxedState<Desk, Kind>) -> BoxedState<Desk> {
        let mut fsm = FsmManager::new();
        fsm.replace_state(Desk::One, state).unwrap();
        fsm.remove_state(Desk::One).unwrap()
    }
    let shared = || Box::new(Shared(Rc::new(1)));
    for state in [
        registered(shared()),
        registered(shared() as Box<dyn FsmState<Desk>>),
        BoxedState::new_local(shared() as Box<dyn FsmState<Desk>>),
    ] {
        assert_eq!(state.downcast_ref(), Some(&*shared()));
    }
    for state in [
        registered(Box::new(Scribe(2)) as Box<dyn FsmState<Desk> + Send>),
        registered(Box::new(Scribe(2)) as AnyState<Desk>),
        BoxedState::new(Box::new(Scribe(2))),
    ] {
        assert_eq!(state.downcast_ref(), Some(&Scribe(2)));
    }
}

#[test]
fn generic_code_takes_boxes() {
    fn for_any_key<E: FsmKey>(state: AnyState<E>) -> BoxedState<E> {
        BoxedState::new(state)
    }
    fn for_send_keys<E: FsmSendKey, T: FsmState<E> + Send + Sync>(state: T) -> BoxedState<E> {
        BoxedState::new(Box::new(state))
    }
    assert_eq!(for_any_key::<Flat>(any(1)).downcast_ref(), Some(&Scribe(1)));
    assert_eq!(for_send_keys::<Flat, _>(Scribe(2)).downcast_ref(), Some(&Scribe(2)));
}

#[test]
fn a_box_of_a_subtrait_is_converted_with_as() {
    trait Clerk: FsmState<Flat> + Send + Sync {}
    impl Clerk for Scribe {}

    let clerk: Box<dyn Clerk> = Box::new(Scribe(1));
    let mut test = FsmTest::alone(A, clerk as AnyState<Flat>, Notes::new());
    assert_eq!(test.assert_notes(["1 on_enter"]).fsm().get_state(A), Some(&Scribe(1)));
}

#[test]
fn a_box_of_what_is_no_state_can_still_be_made_one() {
    struct Letter;
    impl FsmState<Flat> for Box<Letter> {
        fn on_enter(&mut self, notes: &mut Notes, _: &mut FsmControl<Flat>) {
            notes.push("dear reader".into());
        }
    }
    let mut test = FsmTest::alone(A, Box::new(Letter), Notes::new());
    assert!(test.assert_notes(["dear reader"]).fsm().get_state::<Box<Letter>>(A).is_some());
}

#[derive(FsmStateSet)]
#[fsm(key = Flat)]
struct Fields<T> {
    a: T,
    b: (),
    c: (),
}

/// Expects `state` to act as a `Scribe(1)`. The snapshot that it makes is restored into `other`.
fn assert_gets_every_hook<T: FsmState<Flat>>(state: T, other: T) {
    let machine = |a| FsmManager::from_set(Fields { a, b: (), c: () });
    let mut test = FsmTest::new(machine(state), Notes::new());
    test.run_every_hook().start().tick().send("hello").push_state(B).pop_state();
    test.queue_state(C).assert_state(A);
    let explanation = test.fsm().explain(test.context()).to_string();
    assert!(explanation.contains("waits for more ink"), "{explanation}");
    let snapshot = test.fsm().snapshot();
    test.set_current_state(B);
    let hooks = "enter fixed_update update late_update message pause resume exit".split(' ');
    assert_eq!(*test.context(), hooks.map(|hook| format!("1 on_{hook}")).collect::<Notes>());

    let (mut restored, mut notes) = (machine(other), Notes::new());
    restored.restore(&snapshot).unwrap();
    restored.set_current_state(&mut notes, B).unwrap();
    assert_eq!(notes, ["1 on_exit"]);
}

#[test]
fn a_box_in_a_struct_of_states_passes_on_every_hook() {
    assert_gets_every_hook(Box::new(Scribe(1)), Box::new(Scribe(2)));
    assert_gets_every_hook(any(1), any(2));
    assert_gets_every_hook::<Box<dyn FsmState<Flat>>>(any(1), any(2));
}

#[test]
fn a_box_inside_fresh_passes_on_every_hook() {
    let fresh = |number| Fresh::new(move |_: &Notes| any::<Flat>(number));
    assert_gets_every_hook(fresh(1), fresh(2));
    FsmTest::alone(A, Fresh::<Box<Scribe>>::default(), Notes::new()).assert_notes(["0 on_enter"]);
}
