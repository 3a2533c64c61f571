//! Closures in `on`, `when`, `after` and `cooldown`.

use std::cell::RefCell;

use fsm_core::chart::{Chart, Delay, Trigger};

use crate::support::*;

struct Frame<'a> {
    stamina: &'a u32,
    armour: u32,
    dash: Duration,
}

enum Input {
    Attack,
    Dash,
    Hit { damage: u32, stun: Duration },
}

fn stun_of(input: Option<&Input>) -> Duration {
    if let Some(Input::Hit { stun, .. }) = input { *stun } else { Duration::ZERO }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Frame<'_>, message = Input, state = (), parallel)]
enum Move {
    #[fsm(on(Input::Hit { damage, .. } if |frame| *damage > frame.armour => Reel))]
    Legs,
    #[fsm(parent = Legs, on(Input::Dash => Dash))]
    Ground,
    #[fsm(parent = Legs, after(|frame| frame.dash => Ground), cooldown = |frame| frame.dash * 2)]
    Dash,
    #[fsm(parent = Legs, after(|_, fsm| stun_of(fsm.message()) => Ground), cooldown = ms(5))]
    Reel,
    Arms,
    #[fsm(parent = Arms)]
    #[fsm(on(Input::Attack if |frame, fsm| *frame.stamina > 0 && fsm.is_in(Move::Ground) => Slash))]
    Ready,
    #[fsm(parent = Arms, when(|_, fsm| fsm.is_in(Move::Reel) => Ready))]
    Slash,
}

fn hero(stamina: &u32) -> FsmTest<'_, Move> {
    let mut test = FsmTest::new(FsmManager::new(), Frame { stamina, armour: 3, dash: ms(30) });
    test.start().clear_log();
    test
}

#[test]
fn a_guard_sees_the_context_and_the_bindings() {
    let mut test = hero(&1);
    test.send(Input::Hit { damage: 3, stun: ms(20) }).assert_transitions([]);
    test.send(Input::Hit { damage: 4, stun: ms(20) });
    test.assert_transitions([Exit(Move::Ground), Enter(Move::Reel)]);
}

#[test]
fn guards_and_conditions_see_another_layer() {
    hero(&0).send(Input::Attack).assert_transitions([]);
    hero(&1).send(Input::Dash).clear_log().send(Input::Attack).assert_transitions([]);

    let mut test = hero(&1);
    test.send(Input::Attack).tick().assert_transitions([Exit(Move::Ready), Enter(Move::Slash)]);
    test.send(Input::Hit { damage: 9, stun: ms(20) }).clear_log();
    test.tick().assert_transitions([Exit(Move::Slash), Enter(Move::Ready)]);
}

#[test]
fn a_delay_is_read_on_entry_from_the_context_or_the_message() {
    let mut test = hero(&1);
    test.send(Input::Dash).arrange(|frame| frame.dash = ms(500));
    test.ticks(2).assert_state(Move::Dash).tick().assert_state(Move::Ground);
    assert_eq!(test.fsm().cooldown_left(Move::Dash), ms(1000));

    test.send(Input::Hit { damage: 9, stun: ms(20) });
    test.tick().assert_state(Move::Reel).tick().assert_state(Move::Ground);
}

#[test]
fn the_chart_shows_a_closure_as_it_is_written() {
    let chart = Chart::<Move>::new();
    let dash = chart.rules().find(|rule| rule.from == Some(Move::Dash)).unwrap();
    assert_eq!(dash.trigger, Trigger::After(Delay::Computed("|frame| frame.dash")));
    assert_eq!(dash.trigger.to_string(), "after |frame| frame.dash");
    assert_eq!(
        [Move::Dash, Move::Reel, Move::Ground].map(|state| chart.cooldown(state)),
        [Some(Delay::Computed("|frame| frame.dash * 2")), Some(Delay::Fixed(ms(5))), None]
    );
}

type Sights = RefCell<Vec<String>>;

/// Writes down what a closure can read, and returns `answer`.
fn sees<T>(what: &str, sights: &Sights, fsm: &FsmControl<Watched>, answer: T) -> T {
    let (own, next, message, dt) = (fsm.own_state(), fsm.next_state(), fsm.message(), fsm.dt());
    sights.borrow_mut().push(format!("{what}: {own:?} {next:?} {message:?} {dt:?}"));
    answer
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Sights, message = u8, state = watched())]
#[fsm(when(|it, fsm| sees("when", it, fsm, false) => A), on(_ if |it, fsm| sees("on", it, fsm, true) => B))]
enum Watched {
    #[fsm(on(_ if |it, fsm| sees("on", it, fsm, false) => B))]
    #[fsm(cooldown = |it, fsm| sees("cooldown", it, fsm, ms(1)))]
    A,
    #[fsm(after(|it, fsm| sees("after", it, fsm, ms(50)) => A))]
    #[fsm(when(|it, fsm| sees("when", it, fsm, false) => A))]
    B,
}

fn watched() -> FnState<Watched> {
    FnState::<Watched>::new()
        .enter(|it, fsm| sees("on_enter", it, fsm, ()))
        .exit(|it, fsm| sees("on_exit", it, fsm, ()))
}

#[test]
fn each_closure_is_called_once_and_reads_the_control_as_its_hook_does() {
    let mut test = FsmTest::new(FsmManager::<Watched>::new(), Sights::default());
    test.start().send(7).tick();
    let expected = [
        "on_enter: Some(A) None None 0ns",
        "on: Some(A) None Some(7) 0ns",
        "on: None None Some(7) 0ns",
        "on_exit: Some(A) Some(B) Some(7) 0ns",
        "cooldown: Some(A) Some(B) Some(7) 0ns",
        "after: Some(B) None Some(7) 0ns",
        "on_enter: Some(B) None Some(7) 0ns",
        "when: None None None 10ms",
        "when: Some(B) None None 10ms",
    ];
    assert_eq!(*test.context().borrow(), expected);
}
