//! An `after` with a guard, and cancelling one timer among several.

use fsm_core::chart::Target;

use self::Sentry::*;
use crate::formats::reopen;
use crate::support::*;

fn is_calm(notes: &Notes) -> bool {
    notes.iter().any(|it| it == "calm")
}

key! {
    enum Sentry {
        #[fsm(after(ms(25) if is_calm => Nap), after(ms(100) => Nap))]
        Watch,
        #[fsm(cooldown = ms(60))]
        Nap,
        #[fsm(after(|it| if it.is_empty() { ms(5) } else { ms(15) } if |_, fsm| fsm.is_paused(Watch) => pop()))]
        Chat,
    }
}

fn timers(test: &Test<Sentry>) -> Vec<(Target<Sentry>, Duration)> {
    test.fsm().view().timers().map(|it| (it.to, it.left)).collect()
}

fn calm(notes: &mut Notes) {
    notes.push("calm".into());
}

#[test]
fn one_whose_guard_holds_fires_on_time_and_carries_the_rest() {
    let mut test = running::<Sentry>([]);
    test.arrange(calm).ticks(3).assert_transitions([Exit(Watch), Enter(Nap)]);
    assert_eq!(test.fsm().time_in_state(), ms(5));
    running([])
        .push_state(Chat)
        .clear_log()
        .tick()
        .assert_transitions([Exit(Chat), OnResume(Watch)]);
}

#[test]
fn otherwise_it_waits_and_then_carries_nothing() {
    let mut test = running::<Sentry>([]);
    test.ticks(5).assert_transitions([]);
    let why = test.fsm().explain(test.context()).to_string();
    assert_eq!(why.lines().next(), Some("Watch -> Nap, after 25ms, if is_calm: does not hold"));
    test.arrange(calm).tick().assert_log([Update(Watch), Exit(Watch), Enter(Nap)]);
    assert_eq!(test.fsm().time_in_state(), ms(0));
}

#[test]
fn it_waits_for_its_target_s_cooldown_too() {
    let mut test = running::<Sentry>([]);
    test.arrange(calm).set_current_state(Nap).set_current_state(Watch);
    test.ticks(5).assert_state(Watch).tick().assert_state(Nap);
}

#[test]
fn it_has_a_timer_of_its_own() {
    let mut test = running::<Sentry>([]);
    assert_eq!(timers(&test), [(Target::State(Nap), ms(25)), (Target::State(Nap), ms(100))]);
    test.ticks(10).assert_transitions([Exit(Watch), Enter(Nap)]);
}

#[test]
fn one_that_waits_is_saved() {
    let mut test = running::<Sentry>([]);
    for save in reopen(&test.ticks(5).fsm().snapshot()) {
        let mut loaded = stopped::<Sentry>([]);
        loaded.step(|fsm, _| fsm.restore(&save.unwrap())).tick().assert_state(Watch);
        loaded.arrange(calm).tick().assert_state(Nap);
        assert_eq!(loaded.fsm().time_in_state(), ms(0));
    }
}

#[test]
fn a_heartbeat_is_set_anew_while_other_timers_run_on() {
    let heartbeat = on(Hook::Message, |fsm| {
        fsm.cancel_timer(Chat);
        fsm.set_current_state_after(Chat, ms(40));
    });
    let mut test = running([(Watch, heartbeat)]);
    test.send("ping").ticks(2).send("ping");
    assert_eq!(
        timers(&test),
        [(Nap, 5), (Chat, 40), (Nap, 80)].map(|(to, left)| (Target::State(to), ms(left)))
    );

    test.call(|fsm, _| fsm.cancel_timer(Nap));
    assert_eq!(timers(&test), [(Target::State(Chat), ms(40))]);
    test.push_state(Chat).call(|fsm, _| fsm.cancel_timer(Target::Pop));
    assert_eq!(timers(&test), []);
}

#[test]
fn a_cooldown_can_be_cleared() {
    let mut test = running([(Chat, on(Hook::Update, |fsm| fsm.clear_cooldown(Nap)))]);
    test.set_current_state(Nap).set_current_state(Watch).call(|fsm, _| fsm.clear_cooldown(Nap));
    assert_eq!(test.fsm().cooldown_left(Nap), ms(0));
    test.set_current_state(Nap).set_current_state(Chat).tick();
    assert_eq!(test.fsm().cooldown_left(Nap), ms(0));
}
