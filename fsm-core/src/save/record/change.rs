//! What fitting a save to a chart has to change.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use core::fmt;

/// One thing that [`restore_fitted`](crate::FsmManager::restore_fitted) changed. It displays as a
/// line for a log.
///
/// States go by name, since some no longer exist. An `owner` of `None` is the global state.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Change {
    /// None of the active states of the save is left, so the machine starts afresh.
    Restarted,
    /// A state that was active is gone, or cannot be active beside the others.
    #[non_exhaustive]
    Left {
        /// Its name in the save.
        state: String,
    },
    /// A paused state is gone, or cannot stay paused beside the others.
    #[non_exhaustive]
    PausedDropped {
        /// Its name in the save.
        state: String,
    },
    /// A state that was not active has to be. The next call enters it, or among paused states, the
    /// pop that resumes them.
    #[non_exhaustive]
    Entered {
        /// Its name.
        state: String,
    },
    /// A state no longer has the previous state that it had.
    #[non_exhaustive]
    PreviousForgotten {
        /// The active state.
        state: String,
        /// Where reverting led.
        previous: String,
    },
    /// A child is no longer remembered.
    #[non_exhaustive]
    HistoryForgotten {
        /// The child.
        state: String,
    },
    /// The timer of a new `after` runs, from when its state was entered.
    #[non_exhaustive]
    TimerStarted {
        /// Whose rule it is.
        state: String,
        /// Its target, as a rule writes it.
        to: String,
    },
    /// A timer has lost its owner, its target or its `after`.
    #[non_exhaustive]
    TimerDropped {
        /// Whose timer it was.
        owner: Option<String>,
        /// Its target, as a rule writes it.
        to: String,
    },
    /// A state is no longer queued.
    #[non_exhaustive]
    QueuedDropped {
        /// The target.
        to: String,
    },
    /// A state that was cooling is gone, or no longer has a cooldown.
    #[non_exhaustive]
    CooldownDropped {
        /// Its name in the save.
        state: String,
    },
    /// A state did not get back a value that it had saved.
    #[non_exhaustive]
    DataDropped {
        /// Whose value it was.
        owner: Option<String>,
        /// Which value, and why not.
        reason: String,
    },
    /// Something has changed in the machine that a state runs.
    #[non_exhaustive]
    InSubMachine {
        /// The state that runs it.
        owner: Option<String>,
        /// What has changed.
        change: Box<Change>,
    },
    /// The save contradicts itself, and the part that does is left out.
    #[non_exhaustive]
    Repaired {
        /// Why `restore` refuses it.
        reason: String,
    },
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Restarted => f.write_str("the machine starts afresh"),
            Self::Left { state } => write!(f, "`{state}` is no longer active"),
            Self::PausedDropped { state } => write!(f, "`{state}` is no longer paused"),
            Self::InSubMachine { owner, change } => {
                write!(f, "inside {}, {change}", Who(owner.as_deref()))
            }
            Self::Entered { state } => write!(f, "`{state}` is entered"),
            Self::PreviousForgotten { state, previous } => {
                write!(f, "`{state}` no longer reverts to `{previous}`")
            }
            Self::HistoryForgotten { state } => write!(f, "`{state}` is no longer remembered"),
            Self::TimerStarted { state, to } => write!(f, "`{state}` gains a timer to `{to}`"),
            Self::TimerDropped { owner, to } => {
                write!(f, "{} loses its timer to `{to}`", Who(owner.as_deref()))
            }
            Self::QueuedDropped { to } => write!(f, "`{to}` is no longer queued"),
            Self::CooldownDropped { state } => write!(f, "`{state}` is no longer cooling"),
            Self::DataDropped { owner, reason } => {
                write!(f, "{} loses data: {reason}", Who(owner.as_deref()))
            }
            Self::Repaired { reason } => write!(f, "the save is repaired, since {reason}"),
        }
    }
}

/// A reason for [`Change::DataDropped`].
pub(crate) fn without_a_state(value: &str) -> String {
    format!("its value {value:?} has no state to go to")
}

/// A state's name in backticks, or the global state.
pub(crate) struct Who<'a>(pub(crate) Option<&'a str>);

impl fmt::Display for Who<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(name) => write!(f, "`{name}`"),
            None => f.write_str("the global state"),
        }
    }
}
