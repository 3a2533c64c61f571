//! Each tool on an enum with fields.

use std::fmt;

use fsm_core::chart::Chart;
use fsm_core::prelude::*;
use fsm_tools::{Coverage, Diagram, Explorer, Recorder};

/// Its `Debug` tells no two apart.
#[derive(Clone, Copy, PartialEq)]
struct Code(u8);

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("*")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
#[fsm(message = u8, state = ())]
enum Safe {
    #[fsm(on(digit => Dialled { code: Code(*digit), tries: 1.0 }))]
    Shut,
    #[fsm(on(digit if code == Code(2) && *digit == 1 => Open))]
    Dialled {
        code: Code,
        tries: f32,
    },
    Open,
}

#[test]
fn the_recorder_shows_values_and_coverage_and_diagrams_count_variants() {
    let mut fsm =
        FsmManager::<Safe>::new().with_observer((Recorder::new(3), Coverage::new(&Chart::new())));
    fsm.start(&mut ()).unwrap();
    fsm.send(&mut (), 1).unwrap();
    let (recorder, coverage) = fsm.observer();
    let lines: Vec<_> = recorder.records().map(fsm_tools::Record::summary).collect();
    assert_eq!(
        lines,
        [
            "Shut -> Dialled { code: *, tries: 1.0 }",
            "exit Shut",
            "enter Dialled { code: *, tries: 1.0 }"
        ]
    );
    assert!(
        coverage.times_entered(SafeKey::Dialled) == 1
            && coverage.missed_states().eq([SafeKey::Open])
    );
    let diagram = || Diagram::new(fsm.chart());
    let by_value = diagram().highlight(fsm.active_states()).to_mermaid();
    assert!(
        by_value.contains("class s1 active")
            && by_value == diagram().highlight([SafeKey::Dialled]).to_mermaid()
    );
}

#[test]
fn the_explorer_tells_apart_fields_that_differ_only_by_eq() {
    let explorer =
        Explorer::new(|| (FsmManager::<Safe>::new(), ()), |_, ()| ()).message(1).message(2);
    let report = explorer.always_reachable(SafeKey::Open).run();
    assert_eq!((report.situations(), report.unreached()), (4, &[][..]));
    assert_eq!(report.counterexamples()[0].steps(), ["send 1"]);
}
