//! A chart as plain data: a constant from the derive, or built at run time.

mod erased;
mod inline_timers;
mod node;
mod target;
mod terms;

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

pub use self::erased::{Describe, ErasedChart};
pub(crate) use self::inline_timers::InlineAfter;
use self::inline_timers::MAX_INLINE_TIMERS;
pub use self::node::{History, Node, link};
pub use self::target::Target;
pub use self::terms::{Fate, Gist, Terms, Turn};
use crate::base::id::{Owner, RuleId, Slot, StateId};

/// The most states in one chart.
pub const MAX_STATES: usize = 65_000;
/// The most levels of nesting, which bounds the engine's recursion.
pub const MAX_DEPTH: usize = 100;

/// The option that declared a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named after its option")]
pub enum RuleKind {
    To,
    On,
    When,
    After,
    Done,
}

/// A declared transition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleData {
    /// What takes it.
    pub kind: RuleKind,
    /// Its target.
    pub to: Target<StateId>,
    /// The pattern, condition or closure, as the user wrote it.
    pub label: Cow<'static, str>,
    /// What else it says, such as a guard, a weight or actions, in words.
    pub detail: Cow<'static, str>,
    /// Most rules have none.
    pub terms: Option<Terms>,
}

/// A declared cooldown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CooldownData {
    /// Whose it is.
    pub state: StateId,
    /// Its closure, if any, as the user wrote it.
    pub label: Cow<'static, str>,
}

/// How a chart keeps time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeOptions {
    /// `clock = fixed`.
    pub fixed_clock: bool,
    /// `exact_time`.
    pub exact_time: bool,
}

/// Nodes and names are in chart order, after the root's; rules are grouped by node, and cooldowns are
/// in chart order.
#[derive(Debug, PartialEq, Eq)]
pub struct ChartData {
    pub(crate) nodes: Cow<'static, [Node]>,
    pub(crate) names: Names,
    /// The states sorted by name.
    pub(crate) by_name: Cow<'static, [StateId]>,
    /// The names that states had in earlier versions of the game, sorted.
    pub(crate) aliases: &'static [(&'static str, StateId)],
    pub(crate) rules: Cow<'static, [RuleData]>,
    pub(crate) cooldowns: Cow<'static, [CooldownData]>,
    pub(crate) time: TimeOptions,
    /// Each state of a brain whose conditions read its time, with the time beyond which their answers stay the same.
    pub(crate) horizons: Vec<(Owner, Duration)>,
    /// Each `after` of a brain, in order.
    pub(crate) gists: Vec<(RuleId, Gist)>,
    pub(crate) uses: Uses,
}

/// The chart's title, and then each state's name in chart order.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Names {
    Constant(&'static [&'static str]),
    Built(Vec<String>),
}

impl Names {
    pub(crate) fn of(&self, owner: Owner) -> &str {
        match self {
            Self::Constant(names) => names[owner.index()],
            Self::Built(names) => &names[owner.index()],
        }
    }

    /// The same, to outlive the chart.
    pub(crate) fn copy_of(&self, state: StateId) -> Cow<'static, str> {
        match self {
            Self::Constant(names) => names[state.index()].into(),
            Self::Built(names) => names[state.index()].clone().into(),
        }
    }
}

/// What a chart needs. For an enum these are constants, so what it does not need compiles away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(clippy::struct_excessive_bools, reason = "each is a feature of its own")]
pub(crate) struct Uses {
    pub(crate) slots: usize,
    /// One for a flat chart.
    pub(crate) depth: u8,
    pub(crate) history_cells: usize,
    pub(crate) cooldown_cells: usize,
    pub(crate) inline_timers: usize,
    /// The slot of the states that share each of those.
    pub(crate) timer_slots: [Slot; MAX_INLINE_TIMERS],
    pub(crate) layers: bool,
    pub(crate) timers: bool,
    pub(crate) closed: bool,
    pub(crate) finals: bool,
    /// Some rule leads to `queue(..)`.
    pub(crate) queues: bool,
    /// A rule may hold and yet not match: there is a cooldown, a pop or a final state.
    pub(crate) hindrances: bool,
    pub(crate) terms: bool,
    /// A pass may meet a second turn, or a `when` that only the code for terms can try.
    pub(crate) terms_in_passes: bool,
}

impl Uses {
    const fn of(mut nodes: &[Node], mut rules: &[RuleData]) -> Self {
        let slots = nodes[0].slots_below as usize;
        let mut uses = Self {
            slots,
            depth: nodes[0].levels_below,
            history_cells: 0,
            cooldown_cells: 0,
            inline_timers: 0,
            timer_slots: [Slot::FIRST; MAX_INLINE_TIMERS],
            layers: false,
            timers: false,
            closed: false,
            finals: false,
            queues: false,
            hindrances: false,
            terms: false,
            terms_in_passes: false,
        };
        while let [node, rest @ ..] = nodes {
            uses.history_cells += node.history_cell.is_some() as usize;
            uses.cooldown_cells += node.cooldown_cell.is_some() as usize;
            uses.hindrances |= node.cooldown_cell.is_some() || node.is_final;
            let mut timers = node.inline_timers.as_slice();
            while let [Some(InlineAfter { cell, .. }), later @ ..] = timers {
                uses.timer_slots[cell.index()] = node.slot;
                uses.inline_timers += (cell.index() == uses.inline_timers) as usize;
                timers = later;
            }
            uses.finals |= node.is_final;
            uses.layers |= node.parallel;
            nodes = rest;
        }
        while let [rule, rest @ ..] = rules {
            uses.timers |= matches!(rule.kind, RuleKind::After);
            uses.closed |= matches!(rule.kind, RuleKind::To);
            uses.hindrances |= matches!(rule.to, Target::Pop);
            uses.queues |= matches!(rule.to, Target::Queue(_));
            uses.terms |= rule.terms.is_some();
            rules = rest;
        }
        uses
    }
}

impl ChartData {
    /// A chart made at compile time, from nodes that are already linked.
    #[must_use]
    pub const fn constant(
        nodes: &'static [Node],
        names: &'static [&'static str],
        by_name: &'static [StateId],
        aliases: &'static [(&'static str, StateId)],
        rules: &'static [RuleData],
        cooldowns: &'static [CooldownData],
        time: TimeOptions,
    ) -> Self {
        Self {
            nodes: Cow::Borrowed(nodes),
            names: Names::Constant(names),
            by_name: Cow::Borrowed(by_name),
            aliases,
            rules: Cow::Borrowed(rules),
            cooldowns: Cow::Borrowed(cooldowns),
            time,
            horizons: Vec::new(),
            gists: Vec::new(),
            uses: Uses::of(nodes, rules),
        }
    }

    /// A chart made at run time. The caller has checked it as the derive would.
    #[must_use]
    pub fn build(
        mut nodes: Vec<Node>,
        names: Vec<String>,
        rules: Vec<RuleData>,
        cooldowns: Vec<CooldownData>,
        time: TimeOptions,
    ) -> Self {
        debug_assert!(nodes.len() == names.len() && nodes.len() <= MAX_STATES + 1);
        link(&mut nodes, &rules, &cooldowns);
        let mut by_name: Vec<_> = (1..nodes[0].end.number()).filter_map(StateId::new).collect();
        by_name.sort_unstable_by_key(|state| &names[state.index()]);
        Self {
            uses: Uses::of(&nodes, &rules),
            nodes: nodes.into(),
            names: Names::Built(names),
            by_name: by_name.into(),
            aliases: &[],
            rules: rules.into(),
            cooldowns: cooldowns.into(),
            horizons: Vec::new(),
            gists: Vec::new(),
            time,
        }
    }

    /// Says what only a brain's file shows: whether a pass meets terms, which times its conditions compare with, and
    /// what each `after` says.
    #[must_use]
    pub fn of_a_brain(
        self,
        terms_in_passes: bool,
        horizons: Vec<(Owner, Duration)>,
        gists: Vec<(RuleId, Gist)>,
    ) -> Self {
        Self { uses: Uses { terms_in_passes, ..self.uses }, horizons, gists, ..self }
    }

    /// The most states that can be active at once.
    #[must_use]
    pub const fn slots(&self) -> usize {
        self.uses.slots
    }

    /// How many timers a machine keeps inline.
    #[must_use]
    pub const fn inline_timers(&self) -> usize {
        self.uses.inline_timers
    }

    /// How many parents remember their last child.
    #[must_use]
    pub const fn history_cells(&self) -> usize {
        self.uses.history_cells
    }
}
