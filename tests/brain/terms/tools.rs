//! How observers, diagrams and `explain` show a transition with terms.

use std::time::Duration;

use fsm_tools::{Coverage, Diagram, Recorder};

use super::{B, C, a};
use crate::game::World;
use crate::roster::{brain, start};

const SHOWN: &str = "{ on = 'odd', when = 'x > 1', do = 'rest' }, { when = 'near', do = 'finish' },
    { after = '1s', when = 'seen', choose = [{ to = 'b', weight = 3 }, { to = 'c', when = 'x < y' }] }";

#[test]
fn observers_and_diagrams_know_each_outcome() {
    let brain = brain(&[&format!("done = 'c', {}", a(SHOWN)), B, C]);
    let mut agent =
        brain.agent().with_observer((Recorder::default(), Coverage::new(&brain.chart())));
    let world = &mut World { numbers: [2.0; 3], flags: &["seen"], ..World::default() };
    agent.start(world).unwrap();
    agent.send(world, 1).unwrap();
    agent.update(world, Duration::from_secs(1)).unwrap();
    agent.set_current_state(world, brain.state("a").unwrap()).unwrap();
    world.flags = &["near"];
    agent.update(world, Duration::ZERO).unwrap();

    let (recorder, coverage) = agent.observer();
    let causes = recorder.records().map(fsm_tools::Record::text).filter(|it| it.starts_with("a "));
    assert_eq!(
        causes.collect::<Vec<_>>(),
        [
            "a stays (on odd, when x > 1, do rest)",
            "a -> b, by a timer of a (after 1s, when seen, weight 3)",
            "a stays (when near, do finish)",
            "a -> c, by a rule of a (done)",
        ]
    );
    assert_eq!(
        coverage.to_string(),
        "test: entered 3 of 3 states, took 4 of 5 declared transitions\n  never taken: a -> c, after 1s, when seen, weight 1 when x < y"
    );
    let dot = Diagram::new(&brain.chart()).to_dot();
    for label in ["stays", "on odd, when x > 1, do rest", "after 1s, when seen, weight 3"] {
        assert!(dot.contains(label), "{dot}");
    }
}

#[test]
fn explain_gives_values_and_never_draws() {
    let mut play = start(&[&format!("done = 'c', {}", a(SHOWN)), B, C]);
    play.tick(1500).flags(&["seen", "near"]).x(-2.5);
    let expected = [
        "a -> (stays), when near, do finish: runs its actions",
        "a -> b, after 1s, when seen, weight 3: may be drawn",
        "a -> c, after 1s, when seen, weight 1 when x < y: may be drawn (seen is true, x < y is true (x is -2.5, y is 0))",
        "a -> b, after 1s, when seen, weight 3: due in 0ns",
        "a -> c, after 1s, when seen, weight 1 when x < y: due in 0ns",
    ];
    assert_eq!(play.agent.explain(&play.world).to_string(), expected.join("\n"));
    assert_eq!(
        play.agent.explain_message(&play.world, &1).to_string().lines().next().unwrap(),
        "a -> (stays), on odd, when x > 1, do rest: does not hold (odd is true, x > 1 is FALSE (x is -2.5))"
    );
    play.has_drawn(0).logged("");
}
