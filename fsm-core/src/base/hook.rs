//! The names of the hooks, and the answer of `on_message`.

use core::fmt;

/// Whether a message was dealt with. It converts to and from `bool`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Handled {
    /// It goes no further up.
    Yes,
    /// It goes on to the parent.
    No,
}

impl From<bool> for Handled {
    #[inline]
    fn from(handled: bool) -> Self {
        if handled { Self::Yes } else { Self::No }
    }
}

impl From<Handled> for bool {
    #[inline]
    fn from(handled: Handled) -> Self {
        handled == Handled::Yes
    }
}

/// One of the methods of [`FsmState`](crate::FsmState). It displays as the method's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Hook {
    /// [`FsmState::on_enter`](crate::FsmState::on_enter).
    Enter,
    /// [`FsmState::on_update`](crate::FsmState::on_update).
    Update,
    /// [`FsmState::on_fixed_update`](crate::FsmState::on_fixed_update).
    FixedUpdate,
    /// [`FsmState::on_late_update`](crate::FsmState::on_late_update).
    LateUpdate,
    /// [`FsmState::on_exit`](crate::FsmState::on_exit).
    Exit,
    /// [`FsmState::on_message`](crate::FsmState::on_message).
    Message,
    /// [`FsmState::can_exit`](crate::FsmState::can_exit).
    CanExit,
    /// [`FsmState::on_pause`](crate::FsmState::on_pause).
    Pause,
    /// [`FsmState::on_resume`](crate::FsmState::on_resume).
    Resume,
}

impl Hook {
    /// Whether its state is being left, so that it may request no transition.
    #[inline(always)]
    pub(crate) fn is_leaving(self) -> bool {
        matches!(self, Self::Exit | Self::Pause)
    }

    #[inline]
    pub(crate) fn is_part_of_a_transition(self) -> bool {
        matches!(self, Self::Enter | Self::Exit | Self::Pause | Self::Resume)
    }
}

impl fmt::Display for Hook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> Result<(), fmt::Error> {
        f.pad(match self {
            Self::Enter => "on_enter",
            Self::Update => "on_update",
            Self::FixedUpdate => "on_fixed_update",
            Self::LateUpdate => "on_late_update",
            Self::Exit => "on_exit",
            Self::Message => "on_message",
            Self::CanExit => "can_exit",
            Self::Pause => "on_pause",
            Self::Resume => "on_resume",
        })
    }
}
