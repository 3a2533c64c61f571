//! Hooks that fail.

use std::error::Error;
use std::num::ParseIntError;

use fsm_core::observe::{FsmEvent, FsmObserver, FsmView};

use crate::support::Flat::*;
use crate::support::*;

fn parses(text: &'static str) -> FnState<Flat> {
    on(Hook::Enter, move |fsm| {
        let number = fsm.attempt(|_| Ok(text.parse::<u8>()?));
        fsm.set_current_state(if number.is_some() { C } else { A });
    })
}

#[test]
fn the_call_goes_on_and_returns_the_hooks_own_error() {
    let mut test = running([(B, parses("many"))]);
    let error = test.call(|fsm, notes| fsm.set_current_state(notes, B)).unwrap_err();
    test.assert_log([Exit(A), Enter(B), Exit(B), Enter(A)]);
    assert!(matches!(error, FsmError::Failed { state: Some(B), hook: Hook::Enter, .. }));
    assert_eq!(error.to_string(), "`Flat::B` failed in `on_enter`: invalid digit found in string");
    assert!(error.clone().source().unwrap().is::<ParseIntError>());
    running([(B, parses("7"))]).set_current_state(B).assert_state(C);
}

#[test]
fn every_hook_that_may_change_things_can_fail() {
    use Hook::*;
    for hook in [Update, FixedUpdate, LateUpdate, Message, Pause, Resume, Exit, Enter] {
        let (mut fsm, notes) = (machine([(A, on(hook, |fsm| fsm.fail("no")))]), &mut Notes::new());
        let results = [
            fsm.start(notes),
            fsm.update(notes, ms(1)),
            fsm.fixed_update(notes, ms(1)),
            fsm.late_update(notes, ms(1)),
            fsm.send(notes, "hello").map(drop),
            fsm.push_state(notes, B),
            fsm.pop_state(notes),
            fsm.stop(notes),
        ];
        let errors: Vec<_> =
            results.into_iter().filter_map(Result::err).map(|it| it.to_string()).collect();
        assert_eq!(errors, [format!("`Flat::A` failed in `{hook}`: no")]);
    }
}

#[test]
fn the_first_error_is_returned_and_an_observer_sees_them_all() {
    #[derive(Default)]
    struct Errors(Vec<String>);
    impl FsmObserver<Flat> for Errors {
        fn observe(&mut self, event: &FsmEvent<'_, Flat>, _: FsmView<'_, Flat>) {
            if let FsmEvent::Failed { error, .. } | FsmEvent::Refused { error, .. } = event {
                self.0.push(error.source().map_or("refused".into(), ToString::to_string));
            }
        }
    }
    let state = on(Hook::Update, |fsm| {
        fsm.finish();
        fsm.fail("one");
        fsm.fail("two");
    });
    let (mut fsm, notes) =
        (machine([(A, state)]).with_observer(Errors::default()), &mut Notes::new());
    fsm.start(notes).unwrap();
    assert_eq!(fsm.update(notes, ms(1)).unwrap_err().source().unwrap().to_string(), "one");
    assert_eq!(fsm.observer().0, ["one", "two", "refused"]);
}

#[test]
fn a_failure_of_the_global_state_names_it_and_the_error_keeps_its_traits() {
    fn has_traits<T: Clone + Eq + Error + Send + Sync>(it: T) -> T {
        it
    }
    let mut test = running::<Flat>([]);
    let mut reasons = ["no", "no", "never"].into_iter();
    test.install_global(on(Hook::Update, move |fsm| fsm.fail(reasons.next().unwrap())));
    let [first, alike, other] = [(); 3].map(|()| has_traits(test.try_tick().unwrap_err()));
    assert_eq!(first.to_string(), "the global state failed in `on_update`: no");
    assert!(first == alike && first != other);
}
