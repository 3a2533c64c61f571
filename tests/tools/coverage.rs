use crate::machines::{Guard, SECOND, brain, guard_coverage, rat};
use fsm_core::{chart::Chart, prelude::*, testing::FsmTest};
use fsm_tools::{Coverage, Diagram};

#[test]
fn it_counts_and_lists_what_was_missed() {
    let (coverage, chart) = (guard_coverage(), Chart::<Guard>::new());
    assert!(chart.states().map(|state| coverage.times_entered(state)).eq([1, 3, 2, 1, 0]));
    assert!(chart.rules().map(|rule| coverage.times_taken(rule)).eq([0, 1, 2, 0]));
    assert!(coverage.missed_states().eq([Guard::Dead]));
    assert!(coverage.missed_rules().map(|rule| rule.index).eq([0, 3]));
    assert_eq!(
        coverage.to_string(),
        "Guard: entered 4 of 5 states, took 2 of 4 declared transitions
  never entered: Dead
  never taken: (anywhere) -> Dead, when is_dead
  never taken: Stunned -> Duty, after 2s"
    );
}

#[test]
fn runs_add_up() {
    let mut coverage = guard_coverage();
    let mut test = FsmTest::new(FsmManager::<Guard>::new().with_observer(&mut coverage), 1);
    test.start_in(Guard::Stunned).advance(2 * SECOND).arrange(|health| *health = 0).tick();
    coverage.assert_complete();
}

#[test]
#[should_panic = "entered 5 of 5 states, took 2 of 4"]
fn entering_a_state_does_not_take_the_rule_that_leads_there() {
    let mut coverage = guard_coverage();
    let mut fsm = FsmManager::<Guard>::new().with_observer(&mut coverage);
    fsm.set_current_state(&mut 1, Guard::Dead).unwrap();
    coverage.assert_complete();
}

#[test]
fn merging_adds_every_count() {
    let mut coverage = guard_coverage();
    coverage.merge(&guard_coverage());
    let once = Diagram::from_coverage(&guard_coverage()).to_dot();
    let doubled = once.replace("×3", "×6").replace("×2", "×4").replace("×1", "×2");
    assert_eq!(Diagram::from_coverage(&coverage).to_dot(), doubled);
}

#[test]
fn code_takes_the_transitions_that_to_permits() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(state = ())]
    enum Door {
        #[fsm(to(Open))]
        Shut,
        #[fsm(to(Shut))]
        Open,
    }
    let mut coverage = Coverage::new(&Chart::new());
    let fsm = FsmManager::<Door>::new().with_observer(&mut coverage);
    FsmTest::new(fsm, ()).start().set_current_state(Door::Open);
    assert!(coverage.missed_rules().map(|rule| rule.to).eq([Door::Shut.into()]));
}

#[test]
fn a_brain_is_covered_and_other_brains_add_nothing() {
    let mut coverage = Coverage::new(rat().agent().chart());
    FsmTest::new(rat().agent().with_observer(&mut coverage), false).start().send("boo".into());

    let other = brain("cat.toml", "version = 1\n[[state]]\nname = 'caught'");
    FsmTest::new(other.agent().with_observer(&mut coverage), false).start();
    coverage.merge(&Coverage::new(other.agent().chart()));

    assert_eq!(
        coverage.to_string(),
        "rat: entered 2 of 3 states, took 1 of 3 declared transitions
  never entered: caught
  never taken: flees -> caught, when flag
  never taken: flees -> sniffs about for something to eat, after 1s"
    );
}

#[test]
fn pops_finishes_and_states_that_had_to_wait_are_credited_to_their_rules() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(message = char, state = (), on('r' => queue(Roll)))]
    enum Move {
        #[fsm(on('p' => pop()))]
        Idle,
        #[fsm(on('e' => finish()), done = Idle, cooldown = std::time::Duration::from_millis(10))]
        Roll,
    }
    let mut coverage = Coverage::new(&Chart::new());
    let fsm = FsmManager::<Move>::new().with_observer(&mut coverage);
    FsmTest::new(fsm, ()).start().send('r').send('r').send('e').tick().assert_state(Move::Roll);

    assert!(coverage.missed_rules().map(|rule| rule.to).eq([fsm_core::chart::Target::Pop]));
    let diagram = fsm_tools::Diagram::from_coverage(&coverage).to_mermaid();
    let arrows: Vec<_> =
        diagram.lines().filter_map(|line| Some(line.split_once(" : ")?.1)).collect();
    assert_eq!(arrows, ["on 'p' ×0", "finish, on 'e' ×1<br>done ×1", "queue, on 'r' ×2"]);
}
