//! Where a rule or a timer leads, and how.

use core::fmt;

use crate::base::tuning::inlined;

/// Where a rule or a timer leads, and how it gets there. A state converts to [`State`](Self::State).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Target<E> {
    /// To this state, exiting what is in its way.
    State(E),
    /// To this state, pausing what is in its way: `push(A)`.
    Push(E),
    /// To this state, ending what is paused around it: `reset(A)`.
    Reset(E),
    /// To this state, even if it is active: `restart(A)`.
    Restart(E),
    /// To this state, once what is in its way can exit: `queue(A)`.
    Queue(E),
    /// Back to the states that a push has paused: `pop()`.
    Pop,
    /// To the queued state, or else to the `done` that applies: `finish()`.
    Finish,
    /// Nowhere: a brain's rule that only runs actions.
    Stay,
    /// To be settled when it is due: the timer of a brain's `after` that has an `else` or a `choose`. The
    /// number tells apart those of one state.
    Undecided(u16),
}

#[inlined]
impl<E> Target<E> {
    /// The state that it names, if any.
    pub fn state(self) -> Option<E> {
        match self {
            Self::State(state)
            | Self::Push(state)
            | Self::Reset(state)
            | Self::Restart(state)
            | Self::Queue(state) => Some(state),
            Self::Pop | Self::Finish | Self::Stay | Self::Undecided(_) => None,
        }
    }

    /// The same target, with its state in another form, such as its name.
    pub fn map<T>(self, convert: impl FnOnce(E) -> T) -> Target<T> {
        match self {
            Self::State(state) => Target::State(convert(state)),
            Self::Push(state) => Target::Push(convert(state)),
            Self::Reset(state) => Target::Reset(convert(state)),
            Self::Restart(state) => Target::Restart(convert(state)),
            Self::Queue(state) => Target::Queue(convert(state)),
            Self::Pop => Target::Pop,
            Self::Finish => Target::Finish,
            Self::Stay => Target::Stay,
            Self::Undecided(number) => Target::Undecided(number),
        }
    }

    pub(crate) fn try_map<T>(self, convert: impl FnOnce(E) -> Option<T>) -> Option<Target<T>> {
        Some(match self.map(convert) {
            Target::State(state) => Target::State(state?),
            Target::Push(state) => Target::Push(state?),
            Target::Reset(state) => Target::Reset(state?),
            Target::Restart(state) => Target::Restart(state?),
            Target::Queue(state) => Target::Queue(state?),
            Target::Pop => Target::Pop,
            Target::Finish => Target::Finish,
            Target::Stay => Target::Stay,
            Target::Undecided(number) => Target::Undecided(number),
        })
    }
}

impl<E> From<E> for Target<E> {
    fn from(state: E) -> Self {
        Self::State(state)
    }
}

/// As a rule is written, such as `A`, `push(A)` or `pop()`.
impl<E: fmt::Display> fmt::Display for Target<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::State(state) => state.fmt(f),
            Self::Push(state) => write!(f, "push({state})"),
            Self::Reset(state) => write!(f, "reset({state})"),
            Self::Restart(state) => write!(f, "restart({state})"),
            Self::Queue(state) => write!(f, "queue({state})"),
            Self::Pop => f.write_str("pop()"),
            Self::Finish => f.write_str("finish()"),
            Self::Stay => f.write_str("(stays)"),
            Self::Undecided(_) => f.write_str("(undecided)"),
        }
    }
}
