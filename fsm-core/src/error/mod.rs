//! Everything that a manager's call can refuse.

mod hook_error;

use alloc::string::String;
use alloc::vec::Vec;
use core::error::Error;
use core::fmt;

pub use self::hook_error::HookError;
use crate::base::hook::Hook;
use crate::chart::Chart;
use crate::chart::key::FsmEnum;

/// The most transitions and messages in one call of a manager.
pub(crate) const STEP_LIMIT: u16 = 10_000;
/// After this many, a call makes up for no more lost time.
pub(crate) const CATCH_UP_LIMIT: u16 = STEP_LIMIT / 2;
/// The most pushes that wait for their pop at once.
pub(crate) const STACK_LIMIT: usize = 1_000;

/// Why a call failed. The machine stays usable, and no registered state is lost.
///
/// ```
/// use fsm_core::prelude::*;
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// enum Door { Shut }
///
/// let error = FsmManager::<Door>::new().start(&mut ()).unwrap_err();
/// assert!(matches!(error, FsmError::NotRegistered { state: Door::Shut, .. }));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FsmError<E: FsmEnum> {
    /// A machine that was never started got an update, a message, or a transition other than
    /// `set_current_state`. After `stop` those do nothing.
    #[non_exhaustive]
    NotStarted {
        /// The machine's chart.
        chart: Chart<E>,
    },
    /// A leaf to be entered, or a key to be removed, has no state.
    #[non_exhaustive]
    NotRegistered {
        /// The key with no state.
        state: E::Key,
        /// Names the states.
        chart: Chart<E>,
    },
    /// A state was added to a key that has one.
    #[non_exhaustive]
    AlreadyRegistered {
        /// The key that has a state.
        state: E::Key,
        /// Names the states.
        chart: Chart<E>,
    },
    /// The state of an active key was to be added, replaced or removed.
    #[non_exhaustive]
    StateActive {
        /// The active key.
        state: E::Key,
        /// Names the states.
        chart: Chart<E>,
    },
    /// The chart is closed by `to(..)`, and no active state declares this target.
    #[non_exhaustive]
    Undeclared {
        /// The first leaf that the transition would have exited.
        from: E::Key,
        /// The target.
        to: E::Key,
        /// Names the states.
        chart: Chart<E>,
    },
    /// An `on_exit` requested or queued a transition.
    #[non_exhaustive]
    RequestInExit {
        /// The state being exited; `None` for the global state.
        state: Option<E::Key>,
        /// Names the states.
        chart: Chart<E>,
    },
    /// `finish` was called where no `done` applies.
    #[non_exhaustive]
    NoDone {
        /// The state that called it; `None` for the global state.
        state: Option<E::Key>,
        /// Names the states.
        chart: Chart<E>,
    },
    /// One call reached 10,000 transitions and messages. What was still waiting is dropped.
    #[non_exhaustive]
    TransitionLoop {
        /// Where the machine was left, in the layer that was to move next.
        state: E::Key,
        /// Names the states.
        chart: Chart<E>,
    },
    /// The key names a state that this brain does not have.
    #[non_exhaustive]
    ForeignKey {
        /// The chart that lacks it.
        chart: Chart<E>,
    },
    /// A snapshot names a state that the chart does not have. If it was renamed, give it
    /// `#[fsm(alias = OldName)]`; otherwise see [`restore_fitted`](crate::FsmManager::restore_fitted).
    #[non_exhaustive]
    UnknownState {
        /// The name in the snapshot.
        name: String,
        /// The chart that lacks it.
        chart: Chart<E>,
    },
    /// A snapshot describes a situation that this chart cannot be in.
    /// [`restore_fitted`](crate::FsmManager::restore_fitted) keeps what it can of it.
    #[non_exhaustive]
    ImpossibleSnapshot {
        /// What is wrong, naming the states.
        reason: String,
    },
    /// A snapshot was saved in a format that this release does not know.
    #[non_exhaustive]
    SnapshotVersion {
        /// The version in the snapshot.
        version: u32,
    },
    /// A snapshot is [partial](crate::Snapshot::check), so it can be neither written nor restored.
    #[non_exhaustive]
    Unsaved {
        /// The names of the states whose data it may lack, such as `Duty::Patrol`.
        states: Vec<String>,
        /// A line for each, which says what it lacks and what to do.
        reasons: String,
    },
    /// A state cannot read a value that a snapshot holds for it.
    #[non_exhaustive]
    UnreadableData {
        /// Whose value it is; `None` for the global state.
        state: Option<E::Key>,
        /// Which value, and why not.
        reason: String,
        /// Names the states.
        chart: Chart<E>,
    },
    /// The manager was given the states of an agent with another brain. It refuses every call until
    /// it has its own again.
    #[non_exhaustive]
    ForeignStates {
        /// The manager's chart.
        chart: Chart<E>,
    },
    /// A hook called [`fail`](crate::FsmControl::fail). The `source` of this error is the hook's own.
    #[non_exhaustive]
    Failed {
        /// Whose hook it was; `None` for the global state.
        state: Option<E::Key>,
        /// Which hook.
        hook: Hook,
        /// What it passed.
        error: HookError,
        /// Names the states.
        chart: Chart<E>,
    },
    /// An `on_pause` requested or queued a transition.
    #[non_exhaustive]
    RequestInPause {
        /// The state being paused; `None` for the global state.
        state: Option<E::Key>,
        /// Names the states.
        chart: Chart<E>,
    },
    /// The state of a paused key was to be added, replaced or removed.
    #[non_exhaustive]
    StatePaused {
        /// The paused key.
        state: E::Key,
        /// Names the states.
        chart: Chart<E>,
    },
    /// A push was asked for while 1,000 were waiting for their pop.
    #[non_exhaustive]
    StackFull {
        /// Its target.
        to: E::Key,
        /// Names the states.
        chart: Chart<E>,
    },
    /// A transition would enter an ancestor of its target that has fields, and nothing gives them.
    #[non_exhaustive]
    NeedsFields {
        /// The ancestor.
        state: E::Key,
        /// The target.
        to: E::Key,
        /// Names the states.
        chart: Chart<E>,
    },
    /// Fields were given to a state that is not active.
    #[non_exhaustive]
    NotActive {
        /// That state.
        state: E::Key,
        /// Names the states.
        chart: Chart<E>,
    },
    /// A hook set a timer to a variant with fields, and its visit has one there with other fields, or from an `after`.
    /// The earlier timer runs on.
    #[non_exhaustive]
    ConflictingTimers {
        /// Whose visit it is; `None` for the global state.
        state: Option<E::Key>,
        /// The target of both.
        to: E::Key,
        /// Names the states.
        chart: Chart<E>,
    },
}

impl<E: FsmEnum> fmt::Display for FsmError<E> {
    #[allow(clippy::too_many_lines, reason = "one arm for each error")]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotStarted { chart } => {
                write!(f, "`{}` was never started: call `start` first", chart.title())
            }
            Self::NotRegistered { state, chart } => write!(
                f,
                "{} is not registered: call `add_state` for it, or give it `#[fsm(state = ..)]`",
                Named(chart, *state)
            ),
            Self::AlreadyRegistered { state, chart } => write!(
                f,
                "{} is already registered: use `replace_state` to change it",
                Named(chart, *state)
            ),
            Self::StateActive { state, chart } => write!(
                f,
                "{} is active: leave it or stop the machine before changing what is registered",
                Named(chart, *state)
            ),
            Self::Undeclared { from, to, chart } => write!(
                f,
                "{} may not go to {}: add `#[fsm(to({}))]` to it",
                Named(chart, *from),
                Named(chart, *to),
                chart.name(*to)
            ),
            Self::RequestInExit { state, chart } => write!(
                f,
                "{} requested a transition in `on_exit`: send a message from there instead",
                Named(chart, *state)
            ),
            Self::NoDone { state: Some(state), chart } => write!(
                f,
                "{} called `finish` with nowhere to go: give it or a parent a `done` state",
                Named(chart, *state)
            ),
            Self::NoDone { state: None, chart } => write!(
                f,
                "the global state of `{}` cannot `finish`: use `set_current_state` or `stop`",
                chart.title()
            ),
            Self::TransitionLoop { state, chart } => write!(
                f,
                "gave up in {} after {STEP_LIMIT} transitions and messages in one call: look for \
                 states that lead to each other at once, as by an `after` of no time, or that answer each other's messages for ever",
                Named(chart, *state)
            ),
            Self::ForeignKey { chart } => write!(
                f,
                "the key is not a state of `{}`: look it up by name in this chart",
                chart.title()
            ),
            Self::UnknownState { name, chart } => write!(
                f,
                "the snapshot names the state {name:?}, which `{}` does not have: use \
                 `restore_fitted` to go on without it, or give a renamed variant `#[fsm(alias = OldName)]`",
                chart.title()
            ),
            Self::ImpossibleSnapshot { reason } => write!(
                f,
                "the snapshot does not fit this chart, because {reason}: use `restore_fitted` to keep what does fit"
            ),
            Self::SnapshotVersion { version } => write!(
                f,
                "the snapshot has format version {version}, which this release cannot read: open \
                 it with the release that saved it, or a later one"
            ),
            Self::Unsaved { reasons, .. } => {
                write!(
                    f,
                    "the snapshot is partial, so a restore would not bring back all that these hold:{reasons}"
                )
            }
            Self::UnreadableData { state, reason, chart } => write!(
                f,
                "{} cannot be restored, because {reason}: use `restore_fitted` to go on without it",
                Named(chart, *state)
            ),
            Self::Failed { state, hook, error, chart } => {
                write!(f, "{} failed in `{hook}`: {error}", Named(chart, *state))
            }
            Self::RequestInPause { state, chart } => write!(
                f,
                "{} requested a transition in `on_pause`: send a message from there instead",
                Named(chart, *state)
            ),
            Self::StatePaused { state, chart } => write!(
                f,
                "{} is paused: end its visit or stop the machine before changing what is registered",
                Named(chart, *state)
            ),
            Self::StackFull { to, chart } => write!(
                f,
                "{} cannot be pushed on top of {STACK_LIMIT} others: look for a push that no pop or \
                 reset ever undoes",
                Named(chart, *to)
            ),
            Self::NeedsFields { state, to, chart } => write!(
                f,
                "{} lies inside {}, which has fields and is not active: go to `{}` first",
                Named(chart, *to),
                Named(chart, *state),
                chart.name(*state)
            ),
            Self::NotActive { state, chart } => write!(
                f,
                "{} is not active, so its fields cannot be set: use `set_current_state` to enter it",
                Named(chart, *state)
            ),
            Self::ConflictingTimers { state, to, chart } => write!(
                f,
                "{} already has a timer to {}, with other fields: call `cancel_timer` first",
                Named(chart, *state),
                Named(chart, *to)
            ),
            Self::ForeignStates { chart } => write!(
                f,
                "the agent runs `{}` and has the states of another brain: give it back its own, and \
                 use `adopt` to change brains",
                chart.title()
            ),
        }
    }
}

impl<E: FsmEnum> Error for FsmError<E> {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        match self {
            Self::Failed { error, .. } => Some(error.get()),
            _ => None,
        }
    }
}

/// A state, or an `Option` of one where `None` is the global state.
struct Named<'a, E: FsmEnum, T>(&'a Chart<E>, T);

impl<E: FsmEnum, T: Copy + Into<Option<E::Key>>> fmt::Display for Named<'_, E, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.1.into() {
            Some(state) => write!(f, "`{}::{}`", self.0.title(), self.0.name(state)),
            None => f.write_str("the global state"),
        }
    }
}
