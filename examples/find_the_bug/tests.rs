use super::*;
use Event::{DashPressed, Hit, JumpPressed, Landed, TouchedLedge};
use fsm_core::{chart::Chart, testing::FsmTest};
use fsm_tools::Coverage;

const STEPS: [&str; 4] =
    ["send JumpPressed", "send DashPressed", "tick 100ms", "send TouchedLedge"];

#[test]
fn ordinary_tests_cover_the_whole_chart_and_miss_the_bug() {
    let mut coverage = Coverage::new(&Chart::new());
    let fsm = FsmManager::from_set(Moves::<Dash>::default()).with_observer(&mut coverage);
    let mut test = FsmTest::new(fsm, Body::default());
    test.set_dt(FRAME).start();

    // A dash passes through a blow, and ends by itself. There is one for each jump.
    test.send(JumpPressed).send(DashPressed).tick().send(Hit).assert_state(Move::Dash);
    test.ticks(3).send(DashPressed).assert_state(Move::Air);
    assert!(!test.context().invulnerable);

    // A ledge gives the dash back, and landing cuts it short.
    test.send(TouchedLedge).assert_state(Move::Hang);
    test.send(JumpPressed).send(DashPressed).tick().send(Landed).assert_state(Move::Ground);
    assert!(!test.context().invulnerable);

    // A blow staggers on the ground, in the air and on a ledge.
    test.send(Hit).assert_state(Move::Stagger).ticks(3);
    test.send(Hit).assert_state(Move::Stagger).ticks(3);
    test.send(TouchedLedge).send(Hit).assert_state(Move::Stagger);

    coverage.assert_complete();
}

#[test]
fn the_explorer_finds_it() {
    assert_eq!(explorer::<Dash>().run().counterexamples()[0].steps(), STEPS);
    assert_eq!(explorer::<Dash>().replay(STEPS).unwrap_err().steps(), STEPS);
}

#[test]
fn the_correction_survives_those_steps_and_all_others() {
    let (fsm, body) = explorer::<FixedDash>().replay(STEPS).unwrap();
    assert_eq!((fsm.current_state(), body.invulnerable), (Some(Move::Hang), false));
    explorer::<FixedDash>().run().assert_clean();
}
