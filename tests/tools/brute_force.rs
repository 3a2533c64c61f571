//! The explorer's verdicts on random small machines, against trying every sequence.
//!
//! The reference uses no snapshot, fingerprint or observer. Each machine is a table, so it can be run
//! by plain arithmetic, without the engine.

use fsm_core::prelude::*;
use fsm_tools::{Explorer, Extent, Fault, Report};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::collections::BTreeSet;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = bool, message = usize, unsaved)]
enum Key {
    A,
    B,
    C,
    D,
}

const KEYS: [Key; 4] = [Key::A, Key::B, Key::C, Key::D];
const STEPS: [&str; 3] = ["send 0", "tick 1s", "flip"];

#[derive(Clone, Copy, Debug)]
struct Row {
    /// Where a message leads while the flag is down, and while it is up.
    on_message: [Option<usize>; 2],
    /// After how many ticks it leaves, and for where.
    timer: Option<(u64, usize)>,
}

impl FsmState<Key> for Row {
    fn on_enter(&mut self, _: &mut bool, fsm: &mut FsmControl<Key>) {
        if let Some((ticks, to)) = self.timer {
            fsm.set_current_state_after(KEYS[to], Duration::from_secs(ticks));
        }
    }

    fn on_message(&mut self, flag: &mut bool, _: &usize, fsm: &mut FsmControl<Key>) -> Handled {
        if let Some(to) = self.on_message[usize::from(*flag)] {
            fsm.set_current_state(KEYS[to]);
        }
        Handled::Yes
    }
}

#[derive(Clone, FsmStateSet)]
#[fsm(key = Key)]
struct Rows {
    a: Row,
    b: Row,
    c: Row,
    d: Row,
}

#[derive(Clone, Debug)]
struct Case {
    rows: [Row; 4],
    /// The state that must not be active with the flag up.
    forbidden: Option<usize>,
    goal: usize,
}

/// The state, the ticks spent towards its timer, and the flag.
type Place = (usize, u64, bool);

impl Case {
    fn after(&self, (state, ticks, flag): Place, step: usize) -> Place {
        let Row { on_message, timer } = self.rows[state];
        match (step, timer) {
            (0, _) => {
                on_message[usize::from(flag)].map_or((state, ticks, flag), |to| (to, 0, flag))
            }
            (1, Some((due, to))) if ticks + 1 == due => (to, 0, flag),
            (1, _) => (state, ticks + u64::from(timer.is_some()), flag),
            _ => (state, ticks, !flag),
        }
    }

    /// Sixteen steps go everywhere, as there are at most sixteen places.
    fn reachable(&self, from: Place) -> BTreeSet<Place> {
        (0..16).fold(BTreeSet::from([from]), |known, _| {
            let next = known.iter().flat_map(|&at| (0..3).map(move |step| self.after(at, step)));
            next.chain(known.iter().copied()).collect()
        })
    }

    /// Tries every sequence, shortest first, skipping none.
    fn first_way_to(&self, places: &BTreeSet<Place>) -> Option<Vec<&'static str>> {
        let sequences = (0..).flat_map(|length| {
            (0..3_usize.pow(length))
                .map(move |code| (0..length).rev().map(move |at| code / 3_usize.pow(at) % 3))
        });
        let mut ways = sequences.take_while(|_| !places.is_empty()).filter(|steps| {
            places.contains(&steps.clone().fold((0, 0, false), |at, step| self.after(at, step)))
        });
        ways.next().map(|steps| steps.map(|step| STEPS[step]).collect())
    }

    fn explorer(&self) -> Explorer<'_, Key, Rows, bool> {
        let [a, b, c, d] = self.rows;
        Explorer::new(move || (FsmManager::from_set(Rows { a, b, c, d }), false), |_, flag| *flag)
            .message(0)
            .tick(Duration::from_secs(1))
            .change("flip", |flag| *flag = !*flag)
            .invariant("allowed", |fsm, &flag| {
                !(flag && self.forbidden.is_some_and(|state| fsm.is_in(KEYS[state])))
            })
            .always_reachable(KEYS[self.goal])
            .time_limit(Duration::ZERO)
    }

    /// Returns 0 for a broken invariant, 1 for a trap and 2 for neither.
    fn check(&self, bound: usize) -> usize {
        let all = self.reachable((0, 0, false));
        let way_to = |wanted: &dyn Fn(Place) -> bool| {
            self.first_way_to(&all.iter().copied().filter(|&at| wanted(at)).collect())
        };
        let is_trap = |at| self.reachable(at).iter().all(|later| later.0 != self.goal);
        let broken = way_to(&|(state, _, flag)| flag && Some(state) == self.forbidden);

        let report = self.explorer().run();
        assert_eq!(self.explorer().by_cloning().run().to_string(), report.to_string());

        let bounded = self.explorer().max_steps(bound).run();
        let is_in_reach = broken.as_ref().is_some_and(|steps| steps.len() <= bound);
        assert_eq!(bounded.extent() == Extent::Counterexample, is_in_reach);
        if bounded.extent() != Extent::MaxSteps {
            assert_eq!(bounded.to_string(), report.to_string());
        } else if let Some(steps) = steps_of(&bounded) {
            let numbers = steps.iter().map(|name| STEPS.iter().position(|it| it == name).unwrap());
            assert!(is_trap(numbers.fold((0, 0, false), |at, step| self.after(at, step))));
        }

        if broken.is_some() {
            assert!(matches!(report.counterexamples()[0].fault(), Fault::Broken { .. }));
            assert_eq!(steps_of(&report), broken);
            return 0;
        }
        let unreached = (0..4).filter(|&state| all.iter().all(|at| at.0 != state));
        assert_eq!(report.unreached(), unreached.map(|state| KEYS[state]).collect::<Vec<_>>());
        assert_eq!((report.extent(), steps_of(&report)), (Extent::Complete, way_to(&is_trap)));
        if report.counterexamples().is_empty() { 2 } else { 1 }
    }
}

fn steps_of(report: &Report<Key>) -> Option<Vec<&str>> {
    report.counterexamples().first().map(|it| it.steps().iter().map(String::as_str).collect())
}

#[test]
fn verdicts_agree_with_brute_force() {
    let state = || 0..4_usize;
    let maybe = || proptest::option::of(state());
    let row = ([maybe(), maybe()], proptest::option::of((1..=2_u64, state())))
        .prop_map(|(on_message, timer)| Row { on_message, timer });
    let case = (proptest::array::uniform4(row), maybe(), state())
        .prop_map(|(rows, forbidden, goal)| Case { rows, forbidden, goal });

    let rng_seed = RngSeed::Fixed(1);
    let config = Config { cases: 400, rng_seed, failure_persistence: None, ..Config::default() };
    let verdicts = std::cell::RefCell::new([0; 3]);
    let result = TestRunner::new(config).run(&(case, 0..8_usize), |(case, bound)| {
        let verdict = case.check(bound);
        verdicts.borrow_mut()[verdict] += 1;
        Ok(())
    });
    result.unwrap();
    assert!(verdicts.borrow().iter().all(|&count| count >= 40), "lopsided cases: {verdicts:?}");
}
