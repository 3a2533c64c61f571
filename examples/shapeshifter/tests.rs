use super::{Hero::*, Input::*, *};
use fsm_core::chart::Target;
use fsm_core::testing::{FsmTest, Logged::*};

fn hero_in(form: Hero) -> FsmTest<'static, Hero> {
    let mut test = FsmTest::new(hero::machine().unwrap(), Body::default());
    test.set_dt(TICK).start_in(form).clear_log();
    test
}

#[test]
fn the_whole_script() {
    let expected = [
        "Steer(true)                [Basic, Idle]",
        "Ticks(1)                   [Basic, Move]",
        "Send(Ability)              [Basic, Dash]",
        "Ticks(1)                   [Basic, Dash]",
        "Send(Snatch(Wing))         [Wing, Dash]",
        "Ticks(2)                   [Wing, Idle]",
        "InAir(true)                [Wing, Idle]",
        "Ticks(1)                   [Wing, Fall]",
        "Send(Ability)              [Wing, AirDash]",
        "Ticks(3)                   [Wing, Fall]",
        "InAir(false)               [Wing, Fall]",
        "Ticks(1)                   [Wing, Idle]",
        "Send(Snatch(Invisibility)) [Invisibility, Idle]",
        "Send(Ability)              [Invisibility, CloakedIdle] hidden",
        "Ticks(1)                   [Invisibility, CloakedMove] hidden",
        "Send(Cancel)               [Invisibility, Idle]",
        "Send(Snatch(Wing))         [Wing, Idle]",
        "Send(Ability)              [Wing, AirDash]",
        "Send(Ability)              [Wing, AirDash]",
        "Send(Killed)               [Dead]",
        "Ticks(50)                  [Dead]",
    ];
    assert_eq!(play(SCRIPT).unwrap(), expected);
}

#[test]
fn one_button_enters_the_ability_of_each_form() {
    hero_in(Basic).send(Ability).assert_transitions([Exit(Idle), Enter(Dash)]);
    for (form, parent, entry) in [(Wing, Airborne, AirDash), (Invisibility, Cloaked, CloakedIdle)] {
        let expected = [Exit(Idle), Exit(Grounded), Enter(parent), Enter(entry)];
        hero_in(form).send(Ability).assert_transitions(expected);
    }
}

#[test]
fn only_wings_work_in_the_air() {
    for (form, motion) in [(Basic, Fall), (Invisibility, Fall), (Wing, AirDash)] {
        let mut test = hero_in(form);
        test.arrange(|body| body.is_in_air = true).tick().send(Ability);
        test.assert_active([Alive, Form, form, Motion, Airborne, motion]);
    }
}

#[test]
fn a_new_form_does_not_interrupt_a_dash() {
    let mut test = hero_in(Basic);
    test.send(Ability).tick().clear_log();
    test.send(Snatch(Wing)).assert_transitions([Exit(Basic), Enter(Wing)]);
    test.tick().assert_transitions([]);
    test.tick().assert_transitions([Exit(Dash), Enter(Idle)]);
}

#[test]
fn the_next_ability_waits_for_the_dash_unless_it_is_cancelled() {
    let mut test = hero_in(Basic);
    test.send(Ability).clear_log().send(Ability).ticks(2).assert_transitions([]);
    test.tick().assert_transitions([Exit(Dash), Enter(Dash)]);
    test.send(Ability).send(Cancel).ticks(3).assert_transitions([Exit(Dash), Enter(Idle)]);
}

#[test]
fn the_next_ability_is_not_lost_when_frames_do_not_add_up_to_the_dash() {
    let mut test = hero_in(Basic);
    test.set_dt(Duration::from_secs(1) / 60).send(Ability).clear_log().send(Ability);
    test.ticks(17).assert_transitions([]).tick();
    test.assert_transitions([Exit(Dash), Enter(Dash)]);
}

#[test]
fn cancelling_or_losing_the_form_leaves_the_cloak() {
    let uncloak = [Exit(CloakedMove), Exit(Cloaked), Enter(Grounded), Enter(Idle)];
    let form_change = vec![Exit(Invisibility), Enter(Basic)];
    for (input, first) in [(Cancel, vec![]), (Snatch(Basic), form_change)] {
        let mut test = hero_in(Invisibility);
        test.send(Ability).arrange(|body| body.is_steering = true).tick().clear_log();
        test.send(input).assert_transitions(first.into_iter().chain(uncloak));
        assert!(!test.context().is_hidden);
    }
}

#[test]
fn death_leaves_both_layers_and_nothing_that_was_waiting_revives_the_hero() {
    let mut test = hero_in(Wing);
    test.send(Ability).send(Ability).clear_log();
    let waiting = test.fsm().view();
    let timers: Vec<_> = waiting.timers().map(|timer| timer.to).collect();
    assert_eq!(timers, [Target::Finish, Target::State(Basic)]);
    assert_eq!(waiting.queued().map(|queued| queued.to).collect::<Vec<_>>(), [AirDash]);

    test.send(Killed).assert_transitions([
        Exit(AirDash),
        Exit(Airborne),
        Exit(Motion),
        Exit(Wing),
        Exit(Form),
        Exit(Alive),
        Enter(Dead),
    ]);
    test.ticks(50).assert_log([Update(Dead); 50]);
    test.send(Ability).send(Snatch(Basic)).assert_log([Message(Dead); 2]);
}
