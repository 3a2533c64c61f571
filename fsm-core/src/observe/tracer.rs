//! An observer that feeds the `tracing` crate.

use alloc::string::{String, ToString};
use core::fmt::{Debug, Display};

use tracing::field::display;
use tracing::{debug, trace, warn};

use super::{FsmEvent, FsmObserver, FsmView};
use crate::base::hook::Hook;
use crate::chart::Target;
use crate::chart::key::FsmEnum;

/// Turns what a machine does into `tracing` events with the target `fsm`.
///
/// Each has the fields `agent` and `machine`. Refusals and failures are warnings; transitions, entries,
/// pauses, resumes, exits and messages are at debug level; ticks and the other hooks are at trace level.
///
/// ```
/// use fsm_core::{observe::Tracer, prelude::*};
///
/// # #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// # enum Guard { Patrol }
/// let fsm = FsmManager::<Guard>::new().with_observer(Tracer::new("north gate"));
/// ```
#[derive(Clone, Debug)]
pub struct Tracer {
    agent: String,
}

impl Tracer {
    /// A tracer whose events are labelled with `agent`.
    #[must_use]
    #[allow(clippy::needless_pass_by_value, reason = "an id or a literal needs no `&`")]
    pub fn new(agent: impl Display) -> Self {
        Self { agent: agent.to_string() }
    }
}

impl<E: FsmEnum<Message: Debug>> FsmObserver<E> for Tracer {
    fn observe(&mut self, event: &FsmEvent<'_, E>, view: FsmView<'_, E>) {
        let chart = view.chart();
        let (agent, machine) = (self.agent.as_str(), chart.title());
        let name = |state: Option<E>| state.map(|state| chart.name(state));
        let key_name = |state: Option<E::Key>| state.map(|state| chart.name(state));
        // The names stay as they are, for filters.
        let fields = |state: Option<E>| state.and_then(E::__fields).map(tracing::field::debug);
        match *event {
            FsmEvent::Tick { dt } => trace!(target: "fsm", agent, machine, ?dt, "tick"),
            FsmEvent::Hook { state, hook } => {
                let (state, value) = (name(state).unwrap_or("(global)"), fields(state));
                match hook {
                    Hook::Enter => debug!(target: "fsm", agent, machine, state, value, "enter"),
                    Hook::Exit => debug!(target: "fsm", agent, machine, state, "exit"),
                    Hook::Pause => debug!(target: "fsm", agent, machine, state, "pause"),
                    Hook::Resume => debug!(target: "fsm", agent, machine, state, "resume"),
                    _ => trace!(target: "fsm", agent, machine, state, %hook, "hook"),
                }
            }
            FsmEvent::Transition { from, to: target, resumed, cause, rule } => {
                let to = name(target.and_then(Target::state).or(resumed));
                let (from, cause) = (name(from), cause.display(chart));
                let rule = rule.map(|rule| display(rule.label()));
                let stack = target.and_then(|target| match target {
                    Target::Push(_) => Some("push"),
                    Target::Reset(_) => Some("reset"),
                    Target::Pop => Some("pop"),
                    _ => None,
                });
                debug!(target: "fsm", agent, machine, from, to, stack, %cause, rule, "transition");
            }
            FsmEvent::Acted { rule } => {
                let (state, rule) = (key_name(rule.from).unwrap_or("(global)"), rule.label());
                debug!(target: "fsm", agent, machine, state, %rule, "acted");
            }
            FsmEvent::Queued { state, to, .. } => {
                let (state, to) = (chart.name(state), chart.name(to));
                debug!(target: "fsm", agent, machine, state, to, "queued");
            }
            FsmEvent::Expired { state, to } => {
                let (state, to) = (chart.name(state), chart.name(to));
                debug!(target: "fsm", agent, machine, state, to, "expired");
            }
            FsmEvent::Refused { to, cause, error } => {
                let (to, cause) = (key_name(to), cause.display(chart));
                warn!(target: "fsm", agent, machine, to, %cause, %error, "refused");
            }
            FsmEvent::Failed { error } => warn!(target: "fsm", agent, machine, %error, "failed"),
            FsmEvent::Inner { state, inner, hook } => {
                let state = name(state).unwrap_or("(global)");
                debug!(target: "fsm", agent, machine, state, %inner, %hook, "inner");
            }
            FsmEvent::Message { message } => {
                debug!(target: "fsm", agent, machine, content = ?message, "message");
            }
            FsmEvent::Handled { state, message } => {
                let state = name(state).unwrap_or("(global)");
                debug!(target: "fsm", agent, machine, state, content = ?message, "handled");
            }
            FsmEvent::Restored => debug!(target: "fsm", agent, machine, "restored"),
            FsmEvent::Reloaded => debug!(target: "fsm", agent, machine, "reloaded"),
            FsmEvent::Registry { state, edit } => {
                let state = key_name(state).unwrap_or("(global)");
                trace!(target: "fsm", agent, machine, state, ?edit, "registry");
            }
            FsmEvent::CallEnded | FsmEvent::__Inner { .. } => {}
            FsmEvent::Unhandled { message } => {
                debug!(target: "fsm", agent, machine, content = ?message, "unhandled");
            }
        }
    }
}
