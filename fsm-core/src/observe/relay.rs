//! Passing on what a machine does to the machine around it.

use alloc::vec::Vec;

use super::facts::as_inner;
use super::{FsmEvent, FsmObserver, FsmView};
use crate::chart::Chart;
use crate::chart::inner::Relayed;
use crate::chart::key::FsmEnum;

/// The observer of a machine that runs inside a state of another. It keeps the entries, pauses, resumes
/// and exits until `FsmControl::relay` passes them on.
#[derive(Clone, Debug, Default)]
pub struct Relay {
    pub(crate) events: Vec<Relayed>,
    /// The machine around it is inspected, and wants to hear of its transitions too.
    pub(crate) is_inspected: bool,
    /// The active states may have changed, with or without an event.
    pub(crate) has_news: bool,
}

impl Relay {
    #[cold]
    fn keep_for_inspector<E: FsmEnum>(&mut self, event: &FsmEvent<'_, E>, chart: &Chart<E>) {
        if let Some(event) = as_inner(event, chart) {
            self.events.push(Relayed::Event(event.into()));
            self.has_news = true;
        }
    }
}

impl<E: FsmEnum> FsmObserver<E> for Relay {
    #[inline]
    fn observe(&mut self, event: &FsmEvent<'_, E>, FsmView { run }: FsmView<'_, E>) {
        let id = |state: Option<E>| run.chart.id(state?);
        match *event {
            FsmEvent::Hook { state, hook } if hook.is_part_of_a_transition() => {
                self.events.extend(id(state).map(|state| Relayed::Hook(run.as_inner(state), hook)));
            }
            FsmEvent::Inner { state, inner, hook } => {
                self.events.push(Relayed::Hook(run.lift(id(state).into(), inner), hook));
            }
            FsmEvent::Restored | FsmEvent::Reloaded => {}
            _ if self.is_inspected => return self.keep_for_inspector(event, &run.chart),
            _ => return,
        }
        self.has_news = true;
    }
}
