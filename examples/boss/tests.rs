use super::{Act::*, *};
use fsm_core::testing::{FsmTest, Logged::*};

fn boss_in(act: Act, health: u32) -> FsmTest<'static, Act> {
    let mut test = FsmTest::new(FsmManager::new(), Boss::new(health));
    test.set_dt(TICK).start_in(act).clear_log();
    test
}

#[test]
fn the_whole_fight() {
    let expected = [
        " 0.3s is hit down to 90 in Fighting > Armoured > Swordplay > Slash",
        " 0.4s slashes",
        " 0.9s is hit down to 65 in Fighting > Armoured > Swordplay > Thrust",
        " 0.9s staggers",
        " 2.5s thrusts", // A second of stagger, and then the whole wind-up.
        " 3.7s stomps",
        " 4.2s is hit down to 50 in Fighting > Armoured > Swordplay > Slash",
        " 4.3s roars", // In place of the slash that was due.
        " 5.3s breathes fire",
        " 5.7s throws a fireball",
        " 5.8s is hit down to 15 in Fighting > Enraged > Fire > Volley",
        " 5.8s staggers",
        " 7.0s throws a fireball",
        " 7.2s throws a fireball",
        " 7.4s throws a fireball",
        " 8.2s charges",
        " 8.6s is hit down to 0 in Fighting > Enraged > Fire > Breath",
        " 8.7s falls",
    ];
    assert_eq!(fight().unwrap().log, expected);
}

#[test]
fn a_stagger_resumes_the_interrupted_attack() {
    let mut test = boss_in(Thrust, 100);
    test.send(Hit { damage: 19 }).assert_transitions([]);
    test.send(Hit { damage: 20 }).assert_transitions([
        Exit(Thrust),
        Exit(Swordplay),
        Exit(Armoured),
        Exit(Fighting),
        Enter(Staggered),
    ]);
    test.ticks(9).assert_transitions([]).tick().assert_transitions([
        Exit(Staggered),
        Enter(Fighting),
        Enter(Armoured),
        Enter(Swordplay),
        Enter(Thrust),
    ]);
}

#[test]
fn done_chains_the_patterns_and_the_phases() {
    let mut test = boss_in(Thrust, 51);
    test.ticks(8).assert_transitions([Exit(Thrust), Exit(Swordplay), Enter(Stomp)]);
    test.arrange(|boss| boss.health = 50).tick();
    test.assert_transitions([Exit(Stomp), Exit(Armoured), Enter(Enraged), Enter(Roar)]);
    test.arrange(|boss| boss.health = 0).tick();
    test.assert_transitions([Exit(Roar), Exit(Enraged), Exit(Fighting), Enter(Defeated)]);
}
