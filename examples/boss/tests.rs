use super::*;
use boss::Act::*;
use fsm_core::testing::{FsmTest, Logged::*};
use minion::{Duty, Minion};

fn boss_in(act: Act, health: u32) -> FsmTest<'static, Act> {
    let mut test = FsmTest::new(FsmManager::new(), Boss::new(health));
    test.set_dt(TICK).start_in(act).clear_log();
    test
}

fn imp() -> FsmTest<'static, Duty> {
    let mut test = FsmTest::new(FsmManager::new(), combat::Fighter::new("imp"));
    test.set_dt(TICK).start().clear_log();
    test
}

#[test]
fn the_whole_fight() {
    let expected = [
        " 0.3s the boss is hit down to 120 in Fighting > Armoured > Swordplay > Slash",
        " 0.4s the boss slashes",
        " 0.9s the boss is hit down to 95 in Fighting > Armoured > Swordplay > Thrust",
        " 0.9s the boss staggers",
        " 2.5s the boss thrusts", // A second of stagger, and then the whole wind-up.
        " 3.7s the boss stomps",
        " 4.2s the boss is hit down to 80 in Fighting > Armoured > Swordplay > Slash",
        " 4.3s the boss roars", // In place of the slash that was due.
        " 5.3s the boss breathes fire",
        " 5.7s the boss throws a fireball",
        " 5.8s the boss is hit down to 45 in Fighting > Enraged > Fire > Volley",
        " 5.8s the boss staggers",
        " 7.0s the boss throws a fireball",
        " 7.2s the boss throws a fireball",
        " 7.4s the boss throws a fireball",
        " 8.2s the boss charges",
        " 8.6s the boss is hit down to 30 in Fighting > Enraged > Fire > Breath",
        " 9.1s the boss summons imp 1",
        " 9.3s imp 1 is hit",
        " 9.4s imp 1 counters",
        " 9.5s the boss summons imp 2",
        " 9.9s the boss heals to 35",
        "10.3s imp 2 swings",
        "10.4s the boss is hit down to 5 in Fighting > Cornered > Brawl",
        "10.5s the boss counters", // In place of a stagger, as it was on its guard.
        "10.7s imp 1 is hit",
        "10.7s imp 1 crumbles",
        "11.1s the boss summons imp 3",
        "11.5s the boss heals to 10",
        "11.9s imp 3 swings",
        "12.2s the boss heals to 15",
        "12.4s the boss is hit down to 0 in Fighting > Cornered > Ritual",
        "12.5s the boss falls",
    ];
    assert_eq!(fight().unwrap(), expected);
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
    let mut test = boss_in(Thrust, 81);
    test.ticks(8).assert_transitions([Exit(Thrust), Exit(Swordplay), Enter(Stomp)]);
    test.arrange(|boss| boss.health = 80).tick();
    test.assert_transitions([Exit(Stomp), Exit(Armoured), Enter(Enraged), Enter(Roar)]);
    test.arrange(|boss| boss.health = 30).tick();
    test.assert_transitions([Exit(Roar), Exit(Enraged), Enter(Cornered), Enter(Ritual)]);
    test.arrange(|boss| boss.health = 0).tick();
    test.assert_transitions([Exit(Ritual), Exit(Cornered), Exit(Fighting), Enter(Defeated)]);
}

#[test]
fn the_ritual_summons_two_minions_and_then_heals() {
    let mut test = boss_in(Ritual, 10);
    test.ticks(14).assert_transitions([]).tick().assert_transitions([Exit(Ritual), Enter(Brawl)]);
    let deeds = ["the boss summons imp 1", "the boss summons imp 2", "the boss heals to 15"];
    assert_eq!(test.context().fighter.deeds, deeds);
}

#[test]
fn with_full_ranks_every_chant_heals() {
    let mut test = boss_in(Ritual, 10);
    test.arrange(|boss| boss.minions.resize_with(2, || Minion::spawn("imp".into()).unwrap()));
    test.ticks(20).assert_transitions([]).tick().assert_transitions([Exit(Ritual), Enter(Brawl)]);
    assert_eq!((test.context().health, test.context().minions.len()), (25, 2));
}

#[test]
fn a_stagger_starts_the_ritual_again() {
    let mut test = boss_in(Ritual, 10);
    test.ticks(7).send(Hit { damage: 20 }).clear_log().ticks(10);
    test.assert_transitions([Exit(Staggered), Enter(Fighting), Enter(Cornered), Enter(Ritual)]);
    assert_eq!(test.ticks(3).context().minions.len(), 1);
    assert_eq!(test.tick().context().minions.len(), 2);
}

#[test]
fn the_boss_and_a_minion_fight_the_same_bout_and_go_their_own_ways() {
    let (mut boss, mut imp) = (boss_in(Brawl, 10), imp());
    boss.ticks(4).assert_inner(Brawl, ["Guard"]).ticks(5).assert_inner(Brawl, ["Swing"]);
    imp.ticks(4).assert_inner(Duty::Bout, ["Guard"]).ticks(5).assert_inner(Duty::Bout, ["Swing"]);
    boss.tick().assert_transitions([Exit(Brawl), Enter(Ritual)]);
    imp.tick().assert_transitions([Exit(Duty::Bout), Enter(Duty::Rest)]);
    assert_eq!(boss.context().fighter.deeds, ["the boss swings"]);
    assert_eq!(imp.context().deeds, ["imp swings"]);
}

#[test]
fn a_hit_staggers_the_boss_only_off_its_guard() {
    let mut test = boss_in(Brawl, 10);
    test.send(Hit { damage: 20 }).assert_log([Message(Brawl)]).assert_inner(Brawl, ["Counter"]);
    test.send(Hit { damage: 20 }).assert_log([
        Message(Brawl),
        Message(Cornered),
        Message(Fighting),
        Exit(Brawl),
        Exit(Cornered),
        Exit(Fighting),
        Enter(Staggered),
    ]);
    // History is the outer machine's: the inner one starts afresh.
    test.ticks(10).assert_inner(Brawl, ["Guard"]);
}

#[test]
fn a_hit_slays_a_minion_only_off_its_guard() {
    use Duty::{Alive, Bout, Slain};
    let mut imp = imp();
    imp.send(Hit { damage: 1 }).assert_log([Message(Bout)]).assert_inner(Bout, ["Counter"]);
    imp.send(Hit { damage: 1 });
    imp.assert_log([Message(Bout), Message(Alive), Exit(Bout), Exit(Alive), Enter(Slain)]);
}
