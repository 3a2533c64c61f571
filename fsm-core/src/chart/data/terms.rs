//! What a brain's rule, or an `after` with a guard, has beyond a cause and a target.
//!
//! A transition as it is written in a brain may have several outcomes: an `else`, or choices. Each is a
//! rule, so that a rule still has one target, and they follow each other.

use super::Target;
use crate::base::id::{RuleId, StateId};

/// A rule that has these is taken by way of the state set, which draws and runs its actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    /// The first outcome of its transition.
    pub first: RuleId,
    /// Another outcome may be drawn in its place.
    pub is_choice: bool,
    /// When it is tried, if it is a `when`.
    pub turn: Turn,
    /// Where its timer is said to lead, if it is an `after` whose outcome is settled once it is due.
    pub timer: Option<Target<StateId>>,
}

impl Terms {
    /// Those of an enum's `after` that has a guard. Saves know its timer by `number`.
    #[must_use]
    pub const fn of_guarded_after(rule: RuleId, number: u16) -> Self {
        let timer = Some(Target::Undecided(number));
        Self { first: rule, is_choice: false, turn: Turn::First, timer }
    }
}

/// A state's turns in a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// The one that every state has, in a chart whose passes meet no terms.
    Only,
    /// The same in any other.
    First,
    /// The one that a state between it and its children would have.
    Second,
}
