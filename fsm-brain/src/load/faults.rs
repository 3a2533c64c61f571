//! What `fsm-check` finds, in a designer's words and at its place in the file.

use std::ops::Range;

use fsm_check::{MAX_DEPTH, OptionFault, ParentFault, StateId};

use super::document::Table;
use super::outline::State;
use super::{Report, Value};

const _: () = assert!(MAX_DEPTH == fsm_core::__private::MAX_DEPTH);

/// The states as in the file, and the top of the file, which holds the root's keys.
pub(super) struct Faults<'a> {
    pub states: &'a [State<'a>],
    pub file: Table<'a>,
}

impl Faults<'_> {
    pub fn report_parent(&self, fault: &ParentFault, report: &mut Report<'_>) {
        match fault {
            ParentFault::TooDeep { state } => report.error(
                self.states[state.index()].span.clone(),
                format_args!("states nest at most {MAX_DEPTH} deep: move this one out"),
            ),
            ParentFault::Cycle { states } => {
                let name = self.name(states[0]);
                report.error(
                    self.span(states[0], "parent"),
                    format_args!("`{name}` ends up inside itself: remove or change a `parent`"),
                );
            }
        }
    }

    pub fn report_option(&self, fault: OptionFault, report: &mut Report<'_>) {
        let needs_children = |state, key| {
            let advice = format!("give a state `parent = \"{}\"`, or remove it", self.name(state));
            (state, key, format!("`{key}` needs states inside this one: {advice}"))
        };
        let (state, key, message) = match fault {
            OptionFault::ParallelLeaf { state } => needs_children(state, "parallel"),
            OptionFault::HistoryOnLeaf { state } => needs_children(state, "history"),
            OptionFault::ShallowHistoryOnParallel { state } => {
                let advice = "write \"deep\", or give `history` to the layers";
                (
                    state,
                    "history",
                    format!("a parallel state always resumes all its layers: {advice}"),
                )
            }
            OptionFault::InitialOfParallel { state, .. } => {
                (state, "initial", "with `parallel`, all the layers start: remove `initial`".into())
            }
            OptionFault::InitialNotAChild { state, initial } => {
                let place = match state {
                    StateId::ROOT => "at the top level".into(),
                    _ => format!("directly in `{}`", self.name(state)),
                };
                let advice = "name a state that is, and give that its own `initial`";
                (state, "initial", format!("`{}` is not {place}: {advice}", self.name(initial)))
            }
            OptionFault::SecondInitial { .. } => unreachable!("`initial` names one state"),
        };
        report.error(self.span(state, key), message);
    }

    fn name(&self, state: StateId) -> &str {
        self.states[state.index()].name
    }

    /// Where the value of a state's `key` is.
    fn span(&self, state: StateId, key: &str) -> Range<usize> {
        let State { table, span, .. } = &self.states[state.index()];
        let table = if state == StateId::ROOT { self.file } else { *table };
        table.get(key).map_or(span.clone(), Value::span)
    }
}

pub(super) fn warn_of_unreachable(State { name, span, .. }: &State<'_>, report: &mut Report<'_>) {
    let advice = format!("add a transition with `to = \"{name}\"`, or remove it");
    report.warn(span.clone(), format_args!("nothing leads to `{name}`: {advice}"));
}
