//! Where a rule or a timer leads, and how.

use core::fmt;

use crate::tuning::inlined;

/// Where a transition leads, and what it does with the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Target<E> {
    /// To this state, exiting what is in its way.
    State(E),
    /// To this state, pausing what is in its way: `push(A)`.
    Push(E),
    /// To this state, ending what is paused around it: `reset(A)`.
    Reset(E),
    /// Back to the states that a push has paused: `pop()`.
    Pop,
    /// Nowhere: a brain's rule that only runs actions.
    Stay,
    /// To be settled when it is due: the timer of a brain's `after` with `when`, `choose` or `do`. The
    /// number tells apart those of one state.
    Undecided(u16),
}

#[inlined]
impl<E> Target<E> {
    /// The state that it names, if any.
    pub fn state(self) -> Option<E> {
        match self {
            Self::State(state) | Self::Push(state) | Self::Reset(state) => Some(state),
            Self::Pop | Self::Stay | Self::Undecided(_) => None,
        }
    }

    /// The same target, with its state in another form, such as its name.
    pub fn map<T>(self, convert: impl FnOnce(E) -> T) -> Target<T> {
        match self {
            Self::State(state) => Target::State(convert(state)),
            Self::Push(state) => Target::Push(convert(state)),
            Self::Reset(state) => Target::Reset(convert(state)),
            Self::Pop => Target::Pop,
            Self::Stay => Target::Stay,
            Self::Undecided(number) => Target::Undecided(number),
        }
    }

    pub(crate) fn try_map<T>(self, convert: impl FnOnce(E) -> Option<T>) -> Option<Target<T>> {
        Some(match self {
            Self::State(state) => Target::State(convert(state)?),
            Self::Push(state) => Target::Push(convert(state)?),
            Self::Reset(state) => Target::Reset(convert(state)?),
            Self::Pop => Target::Pop,
            Self::Stay => Target::Stay,
            Self::Undecided(number) => Target::Undecided(number),
        })
    }
}

/// As a rule is written: `A`, `push(A)`, `reset(A)` or `pop()`.
impl<E: fmt::Display> fmt::Display for Target<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::State(state) => state.fmt(f),
            Self::Push(state) => write!(f, "push({state})"),
            Self::Reset(state) => write!(f, "reset({state})"),
            Self::Pop => f.write_str("pop()"),
            Self::Stay => f.write_str("(stays)"),
            Self::Undecided(_) => f.write_str("(undecided)"),
        }
    }
}
