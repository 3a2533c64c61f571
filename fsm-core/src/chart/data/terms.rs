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
    /// It is taken only if it wins a draw. An `else` never has to.
    pub has_chance: bool,
    /// When it is tried, if it is a `when`.
    pub turn: Turn,
    /// Where its timer is said to lead, if it is an `after` whose outcome is settled once it is due.
    pub timer: Option<Target<StateId>>,
    /// Whether it enters an active target again, if it is an `on` that says so.
    pub restarts: Option<bool>,
    /// It is an `on` that leads nowhere.
    pub is_reaction: bool,
    /// What it makes of the message, if it is an `on`.
    pub fate: Fate,
}

impl Terms {
    /// Those of an enum's `after` that has a guard. Saves know its timer by `number`.
    #[must_use]
    pub const fn of_guarded_after(rule: RuleId, number: u16) -> Self {
        Self { timer: Some(Target::Undecided(number)), ..Self::none(rule) }
    }

    /// Those that change nothing about a rule.
    #[must_use]
    pub const fn none(first: RuleId) -> Self {
        Self {
            first,
            is_choice: false,
            has_chance: false,
            turn: Turn::First,
            timer: None,
            restarts: None,
            is_reaction: false,
            fate: Fate::Consumed,
        }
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

/// What has become of a message so far. An enum's hooks and rules consume each that they handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// Nothing has handled it.
    Unhandled,
    /// Only reactions have, so it can still cause a transition.
    Heard,
    /// It has caused its transition, and goes on to reactions alone.
    Answered,
    /// It goes no further.
    Consumed,
}

/// Hashes of what a brain's `after` says: its time, its targets, its actions and its condition, in 16 bits each. By
/// these a save finds the rule again once its file has been edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gist(pub(crate) u64);

impl Gist {
    pub(crate) const TIME: u64 = 0xffff;
    pub(crate) const TARGETS: u64 = Self::TIME << 16;
    pub(crate) const ACTIONS: u64 = Self::TIME << 32;
    pub(crate) const CONDITION: u64 = Self::TIME << 48;

    /// The hashes are in that order.
    #[must_use]
    pub fn new(hashes: [u16; 4]) -> Self {
        Self(hashes.iter().rfold(0, |later, &hash| later << 16 | u64::from(hash)))
    }
}
