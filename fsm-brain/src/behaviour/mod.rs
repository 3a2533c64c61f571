//! What a state does, with every name resolved: the part of a brain that a tick runs.

mod action;
mod branch;
mod list;

use std::sync::Arc;
use std::time::Duration;

use fsm_core::__private::{RuleId, Turn};
use fsm_core::Hook;

pub(crate) use self::action::{Action, Run};
pub(crate) use self::branch::{Branch, Choice};
pub(crate) use self::list::List;
use crate::formula::Formula;
use crate::key::BrainTypes;
use crate::memory::Room;

pub(crate) struct Behaviour<G: BrainTypes> {
    pub enter: List<Action<G>>,
    pub exit: List<Action<G>>,
    pub first: Pass<G>,
    /// That of the `[anywhere]` of a part that it includes.
    pub second: Option<Box<Pass<G>>>,
    pub on: List<Branch<G>>,
    pub after: Box<[Branch<G>]>,
    /// Where its entries are counted, if a condition asks for them.
    pub visits: Option<Room>,
}

/// What a state does in one of its turns.
pub(crate) struct Pass<G: BrainTypes> {
    pub update: List<Action<G>>,
    pub fixed_update: List<Action<G>>,
    pub late_update: List<Action<G>>,
    pub when: List<Branch<G>>,
}

pub(crate) type Random<G> = Arc<dyn Fn(&mut <G as BrainTypes>::Context<'_>) -> f32 + Send + Sync>;

impl<G: BrainTypes> Behaviour<G> {
    pub fn has_actions(&self) -> bool {
        !self.enter.items().is_empty() || !self.exit.items().is_empty() || self.first.has_actions()
    }

    /// `None` unless the state can have a list for `hook`.
    #[inline(always)]
    pub fn actions(&self, hook: Hook) -> Option<&List<Action<G>>> {
        match hook {
            Hook::Enter => Some(&self.enter),
            Hook::Exit => Some(&self.exit),
            _ => self.first.actions(hook),
        }
    }

    pub fn pass(&self, turn: Turn) -> Option<&Pass<G>> {
        if turn == Turn::Second { self.second.as_deref() } else { Some(&self.first) }
    }

    /// The transition of which `rule` is an outcome.
    pub fn branch_of(&self, rule: RuleId) -> Option<&Branch<G>> {
        // Each list is in the order of its rules.
        self.lists().into_iter().find_map(|list| {
            let branch = list.get(list.partition_point(|it| it.rules.end <= rule.0))?;
            branch.rules.contains(&rule.0).then_some(branch)
        })
    }

    /// The latest [horizon](Formula::horizon) of its conditions.
    pub fn horizon(&self) -> Option<Duration> {
        let of_choices = self.branches().flat_map(|it| &it.choices).map(|it| &it.condition);
        self.branches().map(|it| &it.condition).chain(of_choices).filter_map(Formula::horizon).max()
    }

    fn branches(&self) -> impl Iterator<Item = &Branch<G>> {
        self.lists().into_iter().flatten()
    }

    fn lists(&self) -> [&[Branch<G>]; 4] {
        let second = self.second.as_ref().map_or(&[][..], |it| it.when.items());
        [self.first.when.items(), second, self.on.items(), &self.after]
    }
}

impl<G: BrainTypes> Pass<G> {
    pub fn has_actions(&self) -> bool {
        [&self.update, &self.fixed_update, &self.late_update]
            .iter()
            .any(|it| !it.items().is_empty())
    }

    /// `None` unless `hook` is that of an update.
    #[inline(always)]
    pub fn actions(&self, hook: Hook) -> Option<&List<Action<G>>> {
        match hook {
            Hook::Update => Some(&self.update),
            Hook::FixedUpdate => Some(&self.fixed_update),
            Hook::LateUpdate => Some(&self.late_update),
            _ => None,
        }
    }
}
