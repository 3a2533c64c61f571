//! What the inspector says of a machine, through `FsmView` and the recorder. The same code serves
//! the hero's enum and an enemy's brain file.

use fsm_core::FsmKey;
use fsm_core::observe::FsmView;
use fsm_tools::{Record, Recorder};
use std::time::Duration;

#[derive(Debug, PartialEq)]
pub struct Inspection {
    /// Every state, in chart order.
    pub tree: Vec<Row>,
    /// The running timers and the queued states.
    pub waiting: Vec<String>,
    /// The latest first.
    pub history: Vec<Record>,
}

#[derive(Debug, PartialEq)]
pub struct Row {
    pub name: String,
    pub depth: usize,
    /// `None` unless the state is active.
    pub time: Option<Duration>,
}

impl Inspection {
    pub fn of<E: FsmKey>(view: FsmView<E>, recorder: &Recorder) -> Self {
        let chart = view.chart();
        let row = |state| Row {
            name: chart.name(state).into(),
            depth: chart.depth(state),
            time: view.time_in(state),
        };
        let timers = view.timers().map(|timer| {
            format!("{} in {:.2}s", timer.to.map(|to| chart.name(to)), timer.left.as_secs_f32())
        });
        let queued = view
            .queued()
            .map(|queued| format!("{} after {}", chart.name(queued.to), chart.name(queued.state)));
        Self {
            tree: chart.states().map(row).collect(),
            waiting: timers.chain(queued).collect(),
            history: recorder.records().rev().cloned().collect(),
        }
    }
}
