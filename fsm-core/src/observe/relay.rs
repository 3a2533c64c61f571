//! Passing on what a machine does to the machine around it.

use alloc::vec::Vec;

use super::{FsmEvent, FsmObserver, FsmView};
use crate::base::hook::Hook;
use crate::chart::inner::InnerState;
use crate::chart::key::FsmEnum;

/// The observer of a machine that runs inside a state of another. It keeps the entries, pauses, resumes
/// and exits until `FsmControl::relay` passes them on.
#[derive(Clone, Debug, Default)]
pub struct Relay {
    pub(crate) events: Vec<(InnerState, Hook)>,
    /// The active states may have changed, with or without an event.
    pub(crate) has_news: bool,
}

impl<E: FsmEnum> FsmObserver<E> for Relay {
    #[inline]
    fn observe(&mut self, event: &FsmEvent<'_, E>, FsmView { run }: FsmView<'_, E>) {
        let id = |state: Option<E>| run.chart.id(state?);
        match *event {
            FsmEvent::Hook { state, hook } if hook.is_part_of_a_transition() => {
                self.events.extend(id(state).map(|state| (run.as_inner(state), hook)));
            }
            FsmEvent::Inner { state, inner, hook } => {
                self.events.push((run.lift(id(state).into(), inner), hook));
            }
            FsmEvent::Restored | FsmEvent::Reloaded => {}
            _ => return,
        }
        self.has_news = true;
    }
}
