//! The numbers by which the engine knows states, rules and visits.

use core::num::NonZeroU16;

use crate::base::tuning::inlined;

/// A state: its position in chart order, counted from 1. Its descendants come right after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId(NonZeroU16);

/// Whatever can have hooks, rules and children. It is as small as a [`StateId`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Owner {
    /// The parent of the top-level states. It owns the global state and the enum's own rules.
    Root,
    /// A state.
    State(StateId),
}

/// A declared rule: its position among all those of its chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RuleId(pub u32);

/// A place in the table of active visits. States that are never active together share one, and
/// among active states, slot order is chart order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot(pub(crate) u16);

/// An active visit: the global state's, or the one in a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct VisitId(u16);

/// A place in a table that only some states are in: that of history, of cooldowns or of inline timers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell(NonZeroU16);

/// An option that declares a length of time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DelayId {
    /// An `after` rule.
    After(RuleId),
    /// The `cooldown` of a state.
    Cooldown(StateId),
    /// The `within` of a rule that queues.
    Within(RuleId),
}

#[inlined]
impl StateId {
    /// The state with this number; `None` for 0, which is the root's.
    #[must_use]
    pub const fn new(number: u16) -> Option<Self> {
        match NonZeroU16::new(number) {
            Some(number) => Some(Self(number)),
            None => None,
        }
    }

    /// The state with this number, in a chart that has been checked.
    ///
    /// # Panics
    ///
    /// For 0.
    #[must_use]
    pub const fn of(number: u16) -> Self {
        Self::new(number).expect("the root is no state")
    }

    /// Its position in chart order.
    #[must_use]
    pub const fn number(self) -> u16 {
        self.0.get()
    }

    /// The state as an owner.
    #[must_use]
    pub const fn owner(self) -> Owner {
        Owner::State(self)
    }

    /// Its place in a table that begins with the root.
    #[must_use]
    pub const fn index(self) -> usize {
        self.number() as usize
    }

    /// `other == Some(self)`, in one comparison where that takes two.
    pub(crate) fn is(self, other: Option<Self>) -> bool {
        self.number() == Owner::from(other).number()
    }
}

#[inlined]
impl Owner {
    /// The root for 0, and otherwise a state.
    #[must_use]
    pub const fn new(number: u16) -> Self {
        match StateId::new(number) {
            Some(state) => Self::State(state),
            None => Self::Root,
        }
    }

    /// Its position in chart order.
    #[must_use]
    pub const fn number(self) -> u16 {
        match self {
            Self::Root => 0,
            Self::State(state) => state.number(),
        }
    }

    /// Its place in a table that begins with the root.
    #[must_use]
    pub const fn index(self) -> usize {
        self.number() as usize
    }

    /// `None` for the root.
    #[must_use]
    pub const fn state(self) -> Option<StateId> {
        match self {
            Self::Root => None,
            Self::State(state) => Some(state),
        }
    }

    /// The next state in chart order: its first child, if it has any.
    pub(crate) const fn following(self) -> StateId {
        StateId(NonZeroU16::MIN.saturating_add(self.number()))
    }
}

#[inlined]
impl From<StateId> for Owner {
    fn from(state: StateId) -> Self {
        Self::State(state)
    }
}

#[inlined]
impl From<Option<StateId>> for Owner {
    fn from(state: Option<StateId>) -> Self {
        state.map_or(Self::Root, Self::State)
    }
}

#[inlined]
impl RuleId {
    /// Its place in a table of all the rules.
    #[must_use]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

#[inlined]
impl Slot {
    pub(crate) const FIRST: Self = Self(0);
    /// Past the end of every table.
    pub(crate) const END: Self = Self(u16::MAX);

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) const fn plus(self, slots: u16) -> Self {
        Self(self.0 + slots)
    }
}

#[inlined]
impl Cell {
    pub(crate) const FIRST: Self = Self(NonZeroU16::MIN);

    pub(crate) const fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    pub(crate) const fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

#[inlined]
impl VisitId {
    pub(crate) const GLOBAL: Self = Self(0);

    pub(crate) const fn in_slot(slot: Slot) -> Self {
        Self(slot.0 + 1)
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A visit, active or paused, and what it holds a value for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Holder {
    pub(crate) owner: Owner,
    /// How many earlier visits of the owner are paused.
    pub(crate) depth: usize,
    pub(crate) purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    /// It is the visit's own, while that is paused.
    Own,
    Queued,
    /// A hook's timer to this state.
    Timer(StateId),
}
