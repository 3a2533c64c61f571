use crate::machines::{Guard, SECOND, rat};
use fsm_core::prelude::*;
use fsm_tools::{Explorer, Extent, Fault};
use std::cell::Cell;
use std::time::Duration;

fn guard() -> Explorer<'static, Guard, BoxedStates<Guard>, u8> {
    Explorer::new(|| (FsmManager::<Guard>::new(), 1), |_, health| *health)
        .message("noise")
        .message("hit")
        .tick(SECOND)
        .time_limit(Duration::ZERO)
}

#[test]
fn a_broken_invariant_prints_steps_that_replay() {
    let explorer = guard().invariant("a blow ends a chase", |fsm, _| {
        !(fsm.is_in(Guard::Chase) && fsm.previous_state() == Some(Guard::Stunned))
    });
    let report = explorer.run();
    assert_eq!(report.extent(), Extent::Counterexample);
    let found = &report.counterexamples()[0];
    assert_eq!(
        found.to_string(),
        r#"After 4 steps, the invariant "a blow ends a chase" is broken:
   0. (start)       => Patrol
   1. send "noise"  => Chase
   2. send "hit"    => Stunned
   3. tick 1s       => Stunned
   4. tick 1s       => Chase
To see it again: explorer.replay(["send \"noise\"", "send \"hit\"", "tick 1s", "tick 1s"])"#
    );
    let last_cause = found.timeline().records().rev().find_map(|record| record.cause());
    assert_eq!(last_cause, Some("a timer of Stunned"));

    assert_eq!(explorer.replay(found.steps()).unwrap_err().to_string(), found.to_string());
    let (fsm, _) = explorer.replay(&found.steps()[..3]).unwrap();
    assert_eq!(fsm.current_state(), Some(Guard::Stunned));
}

#[test]
fn a_complete_search_names_the_states_never_reached() {
    // With their previous states, history and timer: four in Patrol, three in Chase, four in Stunned.
    let report = guard().always_reachable(Guard::Patrol).run();
    report.assert_no_counterexample();
    assert_eq!(
        report.to_string(),
        "The search of Guard was complete after 11 situations.
Never reached: Dead.
It found no counterexample."
    );
}

#[test]
#[should_panic = "Never reached: Dead."]
fn an_unreached_state_is_not_clean() {
    guard().run().assert_clean();
}

/// It reaches every state. Each condition of "heals" holds somewhere, but never both at once.
fn guard_with_impossible_steps() -> Explorer<'static, Guard, BoxedStates<Guard>, u8> {
    guard()
        .change("revives", |health| *health = 1)
        .only_if(|_, _| false)
        .change("dies", |health| *health = 0)
        .only_if(|fsm, _| fsm.is_in(Guard::Stunned))
        .change("heals", |health| *health = 2)
        .only_if(|fsm, _| fsm.is_in(Guard::Dead))
        .only_if(|_, health| *health > 0)
}

#[test]
fn a_complete_search_names_the_steps_never_taken() {
    let report = guard_with_impossible_steps().run();
    assert_eq!(report.untaken_steps(), ["revives", "heals"]);
    assert_eq!(
        report.to_string().lines().skip(1).collect::<Vec<_>>(),
        [
            r#"Never taken, since `only_if` never held: "revives", "heals"."#,
            "It found no counterexample among the other steps."
        ]
    );
}

#[test]
fn a_search_that_is_cut_off_blames_no_condition() {
    let report = guard_with_impossible_steps().max_steps(1).run().to_string();
    assert!(report.contains(r#"Not yet taken: "revives", "dies", "heals"."#), "{report}");
}

#[test]
#[should_panic = "never held: \"revives\", \"heals\""]
fn a_step_never_taken_is_not_clean() {
    guard_with_impossible_steps().run().assert_clean();
}

#[test]
#[should_panic = "was cut off by `max_steps`"]
fn without_a_time_limit_the_search_is_cut_off_and_not_clean() {
    guard()
        .change("dies", |health| *health = 0)
        .time_limit(Duration::MAX)
        .max_steps(9)
        .run()
        .assert_clean();
}

#[test]
fn a_bound_is_reported_and_invents_no_trap() {
    let report = guard().always_reachable(Guard::Patrol).max_situations(3).run();
    assert_eq!(
        report.to_string(),
        "The search of Guard was cut off by `max_situations` after 3 situations.
To finish it, raise the bound, lower `time_limit`, or fingerprint less.
Not yet reached: Dead.
It found no counterexample."
    );
    assert_eq!(guard().max_situations(11).run().extent(), Extent::Complete);
    assert_eq!(guard().max_situations(0).run().extent(), Extent::MaxSituations);
    assert_eq!(guard().max_steps(0).run().extent(), Extent::MaxSteps);
}

#[test]
#[should_panic = "After 2 steps, Patrol can never be reached again"]
fn a_trap_fails_the_assertion() {
    let explorer = guard().change("dies", |health| *health = 0).always_reachable(Guard::Patrol);
    explorer.run().assert_no_counterexample();
}

#[test]
fn an_error_is_a_counterexample_even_at_the_start() {
    for (missing, steps) in [(Guard::Stunned, &["send \"hit\""][..]), (Guard::Patrol, &[])] {
        let setup = || {
            let mut fsm = FsmManager::<Guard>::new();
            fsm.remove_state(missing).unwrap();
            (fsm, 1)
        };
        let report = Explorer::new(setup, |_, _| ()).message("noise").message("hit").run();
        let found = &report.counterexamples()[0];
        assert_eq!(found.steps(), steps);
        let Fault::Error { error, .. } = found.fault() else { panic!("{found}") };
        assert!(matches!(error, FsmError::NotRegistered { state, .. } if *state == missing));
    }
}

#[test]
fn a_panic_is_a_counterexample() {
    let report = guard()
        .change("bleeds", |health| *health = health.checked_sub(1).expect("no health left"))
        .only_if(|fsm, _| fsm.is_in(Guard::Stunned))
        .run();
    let found = &report.counterexamples()[0];
    assert_eq!(found.steps(), ["send \"hit\"", "bleeds", "bleeds"]);
    assert_eq!(found.fault().to_string(), "the code panics (no health left)");
}

struct Lent<'a>(&'a mut u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Lent<'_>, clock = fixed, unsaved)]
enum Gun {
    #[fsm(state = Charge(0))]
    Charge,
    #[fsm(state = FnState::<Gun>::new().enter(|shots, fsm| {
        *shots.0 = 1;
        fsm.set_current_state(Gun::Charge);
    }))]
    Fire,
}

struct Charge(u8);

impl FsmState<Gun> for Charge {
    fn on_fixed_update(&mut self, _: &mut Lent<'_>, fsm: &mut FsmControl<Gun>) {
        self.0 = (self.0 + 1) % 3;
        if self.0 == 0 {
            fsm.set_current_state(Gun::Fire);
        }
    }
}

#[test]
fn borrowed_contexts_data_in_states_and_passing_states_are_explored() {
    let report = Explorer::lending(
        || (FsmManager::<Gun>::new(), 0),
        |fsm, shots| (fsm.get_state::<Charge>(Gun::Charge).map(|charge| charge.0), *shots),
        |shots, call| call(&mut Lent(shots)),
    )
    .tick(SECOND)
    .time_limit(Duration::ZERO)
    .always_reachable(Gun::Fire)
    .run();
    report.assert_clean();
    assert_eq!(report.situations(), 6);
}

#[test]
fn a_brain_is_explored_by_replay_and_by_cloning() {
    let rat = rat();
    let explorer = || {
        Explorer::new(|| (rat.agent(), false), |_, cornered| *cornered)
            .message("boo".into())
            .tick(SECOND)
            .change("flip", |cornered| *cornered = !*cornered)
            .always_reachable(rat.state("sniffs about for something to eat").unwrap())
            .time_limit(Duration::ZERO)
    };
    let expected = r#"The search of rat was complete after 8 situations.
After 3 steps, sniffs about for something to eat can never be reached again:
   0. (start)     => sniffs about for something to eat
   1. send "boo"  => flees
   2. flip        => flees
   3. tick 1s     => caught
To see it again: explorer.replay(["send \"boo\"", "flip", "tick 1s"])"#;
    assert_eq!(explorer().run().to_string(), expected);
    assert_eq!(explorer().by_cloning().run().to_string(), expected);
}

#[test]
#[should_panic = "the same steps gave two results"]
fn a_failure_that_does_not_repeat_is_not_passed_off_as_a_counterexample() {
    let first = Cell::new(true);
    let explorer = Explorer::new(|| (FsmManager::<Guard>::new(), 1), |_, _| ());
    _ = explorer.invariant("luck", |_, _| !first.replace(false)).run();
}

#[test]
#[should_panic = "two steps are named \"tick 1s\""]
fn steps_have_distinct_names() {
    _ = guard().tick(SECOND);
}

#[test]
#[should_panic = "no step is named \"tock\""]
fn a_replay_refuses_an_unknown_step() {
    _ = guard().replay(["tock"]);
}

#[test]
#[should_panic = "\"tick 1s\" cannot happen after []"]
fn a_replay_refuses_a_step_that_cannot_happen() {
    _ = guard().only_if(|_, _| false).replay(["tick 1s"]);
}
