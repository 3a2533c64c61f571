//! What a state does, with every name resolved: the part of a brain that a tick runs.

use fsm_core::__private::RuleId;

use crate::key::{BrainControl, BrainTypes};
use crate::memory::Memories;
use crate::registry::Messages;

pub(crate) struct Behaviour<G: BrainTypes> {
    pub enter: List<Action<G>>,
    pub update: List<Action<G>>,
    pub fixed_update: List<Action<G>>,
    pub late_update: List<Action<G>>,
    pub exit: List<Action<G>>,
    pub when: List<Branch<G>>,
    pub on: List<Branch<Messages<G>>>,
}

/// An action with its parameters and the room for its memory.
pub(crate) type Action<G> = Box<
    dyn Fn(&mut Memories, &mut <G as BrainTypes>::Context<'_>, &mut BrainControl<'_, G>)
        + Send
        + Sync,
>;

/// A decision with its parameters.
pub(crate) type Test<G> = Box<dyn Fn(&<G as BrainTypes>::Context<'_>) -> bool + Send + Sync>;

/// A test, and the rule that each answer takes.
pub(crate) struct Branch<G: BrainTypes> {
    pub test: Test<G>,
    pub if_true: Option<RuleId>,
    pub if_false: Option<RuleId>,
}

/// Most lists have one item, and a loop around it would cost as much as a small action.
pub(crate) enum List<T> {
    One(T),
    Other(Box<[T]>),
}

impl<G: BrainTypes> Behaviour<G> {
    pub fn has_actions(&self) -> bool {
        let lists = [&self.enter, &self.update, &self.fixed_update, &self.late_update, &self.exit];
        lists.iter().any(|actions| !actions.is_empty())
    }
}

impl<T> From<Vec<T>> for List<T> {
    fn from(items: Vec<T>) -> Self {
        match <[T; 1]>::try_from(items) {
            Ok([only]) => Self::One(only),
            Err(items) => Self::Other(items.into()),
        }
    }
}

impl<T> List<T> {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Other(items) if items.is_empty())
    }

    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(&T)) {
        match self {
            Self::One(only) => visit(only),
            Self::Other(items) => items.iter().for_each(visit),
        }
    }
}

impl<G: BrainTypes> List<Branch<G>> {
    #[inline(always)]
    pub fn first_taken(&self, ctx: &G::Context<'_>) -> Option<RuleId> {
        let taken = |it: &Branch<G>| if (it.test)(ctx) { it.if_true } else { it.if_false };
        match self {
            Self::One(only) => taken(only),
            Self::Other(branches) => branches.iter().find_map(taken),
        }
    }
}
