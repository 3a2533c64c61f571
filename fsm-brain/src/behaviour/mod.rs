//! What a state does, with every name resolved: the part of a brain that a tick runs.

use std::sync::Arc;

use fsm_core::__private::{RuleId, RuleSearch};

use crate::formula::{Formula, Test};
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

/// A test, and the rule that each answer takes.
pub(crate) struct Branch<G: BrainTypes> {
    test: Test<G>,
    if_true: Option<RuleId>,
    if_false: Option<RuleId>,
    /// What `test` asks, unless that is one decision, which a tick calls directly.
    formula: Option<Arc<Formula<G>>>,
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

impl<G: BrainTypes> Branch<G> {
    pub fn new(formula: Formula<G>, if_true: Option<RuleId>, if_false: Option<RuleId>) -> Self {
        if let Formula::Decision { test, .. } = formula {
            return Self { test, if_true, if_false, formula: None };
        }
        let formula = Arc::new(formula);
        let asked = Arc::clone(&formula);
        Self {
            test: Box::new(move |ctx| asked.holds(ctx)),
            if_true,
            if_false,
            formula: Some(formula),
        }
    }

    #[inline(always)]
    fn taken(&self, ctx: &G::Context<'_>, search: &mut impl RuleSearch) -> Option<RuleId> {
        let rule = if (self.test)(ctx) { self.if_true } else { self.if_false }?;
        search.takes(rule, true).then_some(rule)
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
    pub fn first_taken(
        &self,
        ctx: &G::Context<'_>,
        search: &mut impl RuleSearch,
    ) -> Option<RuleId> {
        match self {
            Self::One(only) => only.taken(ctx, search),
            Self::Other(branches) => {
                for branch in branches {
                    if let Some(rule) = branch.taken(ctx, search) {
                        return Some(rule);
                    }
                }
                None
            }
        }
    }

    /// Tells `note` the parts of the condition of `rule`.
    pub fn explain(
        &self,
        rule: RuleId,
        ctx: &G::Context<'_>,
        note: &mut dyn FnMut(&str, Option<bool>),
    ) {
        self.for_each(|branch| {
            if let Some(formula) = &branch.formula
                && [branch.if_true, branch.if_false].contains(&Some(rule))
            {
                formula.explain(Some(ctx), note);
            }
        });
    }
}
