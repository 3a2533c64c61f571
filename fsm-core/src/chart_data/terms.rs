//! What a brain's rule can have beyond a cause and a target.
//!
//! A transition as it is written there may have several outcomes: an `else`, or choices. Each is a
//! rule, so that a rule still has one target, and they follow each other.

use alloc::string::String;

use super::Target;
use crate::id::{RuleId, StateId};

/// A rule that has these is taken by way of the state set, which draws and runs its actions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms {
    /// The first outcome of its transition.
    pub first: RuleId,
    /// Another outcome may be drawn in its place.
    pub is_choice: bool,
    /// When it is tried, if it is a `when`.
    pub turn: Turn,
    /// Where its timer is said to lead, if it is an `after` whose outcome is settled once it is due.
    pub timer: Option<Target<StateId>>,
    /// Its guard, weight and actions, in words.
    pub detail: String,
}

/// A state's turns in a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// The one that every state has.
    First,
    /// The one that a state between it and its children would have.
    Second,
}
