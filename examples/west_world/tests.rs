use super::*;
use fsm_core::testing::{FsmTest, Logged::*};

const HENS: &str = "she leaves her chores to catch the hens";

#[test]
fn a_whole_day_follows_from_the_rules() {
    let town = live_a_day(SEED).unwrap();
    let expected = [
        " 1h he digs",
        " 2h he digs",
        " 3h he digs",
        " 4h he banks his gold, and has 3",
        " 5h he digs", // Four thirst.
        " 6h he drinks at the saloon",
        " 7h he digs",
        " 8h he digs", // Six fatigue.
        " 9h he banks his gold, and has 5",
        " 9h he comes home",
        " 9h she puts the stew on",
        "10h he sleeps",
        "11h he sleeps",
        "11h she calls him to supper",
        "12h he eats",
        "13h he sleeps",
        "14h he sleeps",
        "15h he sleeps",
        "16h he sleeps",
        "17h he digs",
        "18h he digs", // Four thirst, with the two of hours 7 and 8.
        "19h he drinks at the saloon",
        "20h he digs",
        "21h he banks his gold, and has 7",
        "22h he digs",
        "23h he digs",
        "24h he digs",
    ];
    let (hens, rest): (Vec<_>, Vec<_>) = town.diary.into_iter().partition(|it| it.ends_with(HENS));
    assert_eq!(rest, expected);
    assert_eq!(town.miner, Miner { carried: 3, banked: 7, thirst: 4, fatigue: 6 });
    assert_eq!(town.post.waiting().count(), 0);

    // She rolls in every hour but the two at the stove.
    let mut dice = fastrand::Rng::with_seed(SEED);
    let sixes = (1..=9).chain(12..=24).filter(|_| dice.u32(1..=6) == 6);
    assert_eq!(hens, sixes.map(|hour| format!("{hour:2}h {HENS}")).collect::<Vec<_>>());
    assert_eq!((hens.len(), town.chores_done), (2, 22 - 2));
}

#[test]
fn after_supper_he_goes_on_with_whatever_he_was_doing() {
    for errand in [Errand::Dig, Errand::Bank, Errand::Drink, Errand::Sleep] {
        let mut test = FsmTest::new(FsmManager::new(), Town::new(SEED));
        test.start_in(errand).clear_log().send(News::SupperIsServed).tick().assert_log([
            Message(errand),
            Exit(errand),
            Enter(Errand::Eat),
            Update(Errand::Eat),
            Exit(Errand::Eat),
            Enter(errand),
        ]);
    }
}
