//! Under `exact_time`, where timers lead does not depend on how time is cut into frames.

use std::mem::discriminant;
use std::time::Duration;

use fsm_core::{BoxedStates, Snapshot};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

use crate::chart::{Chart, Delay, ROOT, Target, Trigger};
use crate::engine::{self, Probes};
use crate::generate::{chart, check, made_sound};
use crate::probe::{Recorder, Watcher};
use crate::runtime_key::{RuntimeKey, install};
use crate::script::{Call, Event, World};

/// A timer that ends early carries nothing, so the cut matters if a frame ends within the slack
/// before a due time. Every delay and frame is a multiple of this, which is coarser than the slack.
const GRID: Duration = Duration::from_micros(125);
/// In steps of the grid.
const RUN_LENGTH: u32 = 200;

/// Makes a timer of every rule of a state, and puts each fixed delay on the grid.
fn chart_of_timers() -> impl Strategy<Value = Chart> {
    (chart(), vec(1..30_u32, 1..20)).prop_map(|(mut chart, lengths)| {
        let mut lengths = lengths.into_iter().cycle();
        let mut fixed = || Delay::Fixed(GRID * lengths.next().unwrap());
        chart.nodes[ROOT].rules.clear();
        let mut rules = chart.nodes.iter().flat_map(|node| &node.rules);
        let pushes = rules.any(|rule| matches!(rule.1, Target::Push(_)));
        for node in &mut chart.nodes {
            // A paused parent holds a cooldown for whole frames.
            node.cooldown.take_if(|_| pushes && node.parent != Some(ROOT));
            if let Some(cooldown @ Delay::Fixed(_)) = &mut node.cooldown {
                *cooldown = fixed();
            }
            // A queued state is tried once a frame.
            node.rules.retain(|rule| !matches!(rule.1, Target::Queue(_)));
            for (trigger, _) in &mut node.rules {
                if ![Trigger::After(Delay::Computed), Trigger::Done].contains(trigger) {
                    *trigger = Trigger::After(fixed());
                }
            }
        }
        made_sound(chart)
    })
}

/// The moments at which frames end, in steps of the grid.
fn frame_ends() -> impl Strategy<Value = Vec<u32>> {
    btree_set(0..RUN_LENGTH, 0..30).prop_map(|ends| ends.into_iter().chain([RUN_LENGTH]).collect())
}

/// Adds the target of each transition to `made`.
fn outcome(chart: &Chart, frame_ends: &[u32], made: &mut Vec<Target>) -> Snapshot<RuntimeKey> {
    install(chart);
    let leaves = chart.states().filter(|&it| chart.is_leaf(it)).collect();
    let mut fsm = BoxedStates::manager(&leaves).with_observer(Recorder::default());
    fsm.start(&mut World::idle()).unwrap();
    let mut now = 0;
    for &end in frame_ends {
        let frame = Call::Update(chart.clock(), GRID * (end - now));
        engine::call(&mut fsm, &mut World::new(&frame.into())).unwrap();
        now = end;
    }
    for event in Watcher::<RuntimeKey>::take(fsm.observer_mut()).unwrap() {
        if let Event::Transition { target, .. } = event {
            made.extend(target);
        }
    }
    fsm.snapshot()
}

#[test]
fn only_exact_time_makes_the_cut_irrelevant() {
    let (mut charts, mut inexact_differences, mut made) = (0, 0, vec![]);
    check(150, (chart_of_timers(), frame_ends(), frame_ends()), |(chart, one, other)| {
        let exact = Chart { exact_time: true, ..chart.clone() };
        prop_assert_eq!(outcome(&exact, &one, &mut made), outcome(&exact, &other, &mut vec![]));

        let inexact = Chart { exact_time: false, ..chart };
        let [one, other] = [one, other].map(|ends| outcome(&inexact, &ends, &mut vec![]));
        inexact_differences += usize::from(one != other);
        charts += 1;
        Ok(())
    });
    assert!(inexact_differences > charts / 2, "only {inexact_differences} of {charts} differed");
    for kind in [Target::Push(ROOT), Target::Pop, Target::Reset(ROOT)] {
        let count = made.iter().filter(|it| discriminant(*it) == discriminant(&kind)).count();
        assert!(count >= 20, "only {count} timers were like {kind:?}");
    }
}
