//! What `fsm-check` finds in the tree, in a designer's words and at its place in the file.

use fsm_check::{MAX_DEPTH, OptionFault, ParentFault, StateId};

use super::outline::Outline;
use crate::expand::{Report, Span};

const _: () = assert!(MAX_DEPTH == fsm_core::__private::MAX_DEPTH);

impl<'a> Outline<'_, 'a> {
    pub(super) fn report_faults(&self, report: &mut Report) {
        for fault in self.tree.parent_faults() {
            self.report_parent(fault, report);
        }
        if self.is_whole {
            for fault in self.tree.option_faults() {
                self.report_option(fault, report);
            }
        }
    }

    fn report_parent(&self, fault: &ParentFault, report: &mut Report) {
        match fault {
            ParentFault::TooDeep { state } => report.error(
                &self.entries[state.index()].span,
                format_args!("states nest at most {MAX_DEPTH} deep: move this one out"),
            ),
            ParentFault::Cycle { states } => {
                let name = self.name(states[0]);
                report.error(
                    &self.span(states[0], "parent"),
                    format_args!("`{name}` ends up inside itself: remove or change a `parent`"),
                );
            }
        }
    }

    fn report_option(&self, fault: OptionFault, report: &mut Report) {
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
            OptionFault::FinalLayer { state } => {
                let advice = "put a final state inside it";
                (state, "final", format!("a layer lasts as long as its parent: {advice}"))
            }
        };
        report.error(&self.span(state, key), message);
    }

    /// As the file that has the state writes it, so that a mistake in a part reads the same in each host.
    fn name(&self, state: StateId) -> &'a str {
        self.entries[state.index()].section.get("name").and_then(|it| it.text()).unwrap_or_default()
    }

    /// Where the value of a state's `key` is.
    fn span(&self, state: StateId, key: &str) -> Span<'a> {
        let entry = &self.entries[state.index()];
        entry.nesting_key(key).map_or(entry.span.clone(), |it| it.span)
    }
}
