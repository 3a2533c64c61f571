//! Which states exist, how they nest, and which transitions they declare.

pub(crate) mod data;
pub(crate) mod declared;
mod endings;
pub(crate) mod erased_key;
pub(crate) mod facts;
pub(crate) mod fields;
pub(crate) mod inner;
pub(crate) mod key;
mod query;
pub(crate) mod rules;

use core::fmt;
use core::time::Duration;

use crate::base::hook::Hook;
use crate::base::id::{DelayId, Owner, RuleId};
pub use crate::chart::data::{History, Target};
use crate::chart::data::{Node, RuleKind};
use crate::chart::key::{FsmEnum, NamedBy};

/// The shape of a machine, for tools that draw or inspect it. Cheap to clone.
///
/// It knows states by their [keys](FsmEnum::Key). Where a method takes an `Option` of one, `None` stands for the
/// machine as a whole.
///
/// ```
/// use fsm_core::{chart::Chart, prelude::*};
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// enum Hero { Ground, #[fsm(parent = Ground)] Walk, Air }
///
/// let chart = Chart::<Hero>::new();
/// assert_eq!(chart.parent(Hero::Walk), Some(Hero::Ground));
/// assert!(chart.children(None).eq([Hero::Ground, Hero::Air]));
/// assert_eq!(chart.find("Air"), Some(Hero::Air));
/// ```
#[derive(Clone)]
pub struct Chart<E: FsmEnum> {
    pub(crate) handle: E::__Handle,
}

/// A transition that a chart declares. Each outcome of a brain's transition is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rule<'a, E> {
    /// Its position in [`Chart::rules`].
    pub index: usize,
    /// The state that declares it; `None` for a rule from anywhere.
    pub from: Option<E>,
    /// Where it leads.
    pub to: Target<E>,
    /// What takes it.
    pub trigger: Trigger<'a>,
    /// What else it says: the guard of an `after`, the limit of a `queue`, or a brain's `when`, `weight`
    /// and `do`. Mostly empty.
    pub detail: &'a str,
}

/// What takes a [`Rule`]. It displays as a label, such as `after 1.5s`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Trigger<'a> {
    /// Code, which `to(..)` permits to go there.
    To,
    /// A message that matches this pattern.
    On(&'a str),
    /// This condition.
    When(&'a str),
    /// This much time in the state.
    After(Delay<'a>),
    /// A call of `finish`.
    Done,
}

/// How long an `after` or a cooldown lasts. It displays as the time, or as the closure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Delay<'a> {
    /// Always this long.
    Fixed(Duration),
    /// As long as this closure, or a draw from this range, says each time that it begins.
    Computed(&'a str),
}

impl<E: FsmEnum> Chart<E> {
    /// The chart of a derived enum. A brain's chart comes from the brain or its manager.
    #[must_use]
    pub fn new() -> Self {
        Self::__from_handle(E::__Handle::default())
    }

    #[doc(hidden)]
    pub fn __from_handle(handle: E::__Handle) -> Self {
        Self { handle }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn __handle(&self) -> &E::__Handle {
        &self.handle
    }

    /// The name of the enum or the brain.
    #[must_use]
    pub fn title(&self) -> &str {
        self.name_of(Owner::Root)
    }

    /// The name of a state; `?` for a key of another brain.
    #[must_use]
    pub fn name<N>(&self, state: N) -> &str
    where
        E: NamedBy<N>,
    {
        self.id(state).map_or("?", |state| self.name_of(state))
    }

    /// A value as tools show it: by `Debug` if it has fields, and otherwise by its [name](Self::name).
    pub fn display(&self, value: E) -> impl fmt::Display {
        Shown(self.name(value), E::__fields(value))
    }

    /// The state with this name.
    #[must_use]
    pub fn find(&self, name: &str) -> Option<E::Key> {
        self.key_of(self.id_named(name)?)
    }

    /// Every state in chart order: depth-first, parents before children, siblings as declared.
    pub fn states(&self) -> impl Iterator<Item = E::Key> {
        self.owners().filter_map(|state| self.key_of(state))
    }

    /// The position of `state` in [`states`](Self::states); `None` for a key of another brain.
    #[doc(hidden)]
    #[must_use]
    pub fn __index<N>(&self, state: N) -> Option<usize>
    where
        E: NamedBy<N>,
    {
        Some(self.id(state)?.index() - 1)
    }

    /// Whether the two are of one enum, or of one load of a brain. It takes no time, where `==` compares their
    /// states and rules.
    #[doc(hidden)]
    #[must_use]
    pub fn __is_same(&self, other: &Self) -> bool {
        size_of::<E::__Handle>() == 0 || core::ptr::eq(self.data(), other.data())
    }

    /// The state that `state` is nested in.
    #[must_use]
    pub fn parent(&self, state: E::Key) -> Option<E::Key> {
        self.key_of(self.node(self.id(state)?).parent)
    }

    /// How many states `state` is nested in.
    #[must_use]
    pub fn depth(&self, state: E::Key) -> usize {
        self.id(state).map_or(0, |state| self.lineage(state.owner()).count() - 1)
    }

    /// The states directly inside `parent`, as declared.
    pub fn children(&self, parent: impl Into<Option<E::Key>>) -> impl Iterator<Item = E::Key> {
        let parent = self.owner(parent.into()).into_iter();
        parent.flat_map(|parent| self.children_of(parent)).filter_map(|child| self.key_of(child))
    }

    /// The child that `parent` enters by default; `None` for a leaf or a parallel state.
    #[must_use]
    pub fn initial(&self, parent: impl Into<Option<E::Key>>) -> Option<E::Key> {
        self.key_of(self.owner_node(parent.into())?.initial)
    }

    /// Whether all the children of `parent` are active at once.
    #[must_use]
    pub fn is_parallel(&self, parent: impl Into<Option<E::Key>>) -> bool {
        self.owner_node(parent.into()).is_some_and(|node| node.parallel)
    }

    /// What `state` resumes when it is entered again.
    #[must_use]
    pub fn history(&self, state: E::Key) -> Option<History> {
        self.owner_node(Some(state))?.history
    }

    /// Whether `state` is marked `final`.
    #[must_use]
    pub fn is_final(&self, state: E::Key) -> bool {
        self.id(state).is_some_and(|state| self.is_final_state(state))
    }

    /// Where finishing leads from `state`: to its own `done`, or that of its nearest ancestor with one.
    #[must_use]
    pub fn done(&self, state: E::Key) -> Option<E::Key> {
        let (_, (_, done)) = self.done_of(self.id(state)?.owner())?;
        self.key_of(done)
    }

    /// The cooldown that `state` declares.
    #[must_use]
    pub fn cooldown(&self, state: E::Key) -> Option<Delay<'_>> {
        let state = self.id(state)?;
        let cell = self.node_of(state.owner()).cooldown_cell?;
        Some(self.delay(DelayId::Cooldown(state), &self.data().cooldowns[cell.index()].label))
    }

    /// A wait with no more than this left is over: 0.1 ms under exact time, and otherwise zero.
    #[doc(hidden)]
    #[must_use]
    #[inline]
    pub fn __time_slack(&self) -> Duration {
        Duration::from_nanos(self.slack())
    }

    /// The hook whose calls advance time: [`Hook::Update`] or [`Hook::FixedUpdate`].
    #[must_use]
    #[inline(always)]
    pub fn clock(&self) -> Hook {
        if self.data().time.fixed_clock { Hook::FixedUpdate } else { Hook::Update }
    }

    /// Every declared transition: those from anywhere, and then each state's in chart order.
    pub fn rules(&self) -> impl Iterator<Item = Rule<'_, E::Key>> {
        let own = move |owner| self.rules_of(owner).filter_map(move |id| self.rule(owner, id));
        self.owners().flat_map(own)
    }

    /// The file and the line on which the transition of a brain's rule begins. A `done` has none.
    #[must_use]
    pub fn source(&self, rule: &Rule<'_, E::Key>) -> Option<(&str, usize)> {
        E::__source(&self.handle, RuleId(rule.index.try_into().ok()?))
    }

    /// As [`rule`](Self::rule), where its owner is not at hand.
    pub(crate) fn find_rule(&self, id: RuleId) -> Option<Rule<'_, E::Key>> {
        let owner =
            self.data().nodes.partition_point(|node| node.first_rule + node.rule_count <= id.0);
        self.rule(Owner::new(owner.try_into().ok()?), id)
    }

    pub(crate) fn rule(&self, owner: Owner, id: RuleId) -> Option<Rule<'_, E::Key>> {
        let rule = self.rule_data(id);
        let trigger = match rule.kind {
            RuleKind::To => Trigger::To,
            RuleKind::On => Trigger::On(&rule.label),
            RuleKind::When => Trigger::When(&rule.label),
            RuleKind::After => Trigger::After(self.delay(DelayId::After(id), &rule.label)),
            RuleKind::Done => Trigger::Done,
        };
        let (from, to) = (self.key_of(owner), rule.to.try_map(|state| self.key_of(state))?);
        Some(Rule { index: id.index(), from, to, trigger, detail: &rule.detail })
    }

    fn delay<'a>(&self, id: DelayId, label: &'a str) -> Delay<'a> {
        E::__fixed_delay(&self.handle, id).map_or(Delay::Computed(label), Delay::Fixed)
    }

    fn owner(&self, state: Option<E::Key>) -> Option<Owner> {
        state.map_or(Some(Owner::Root), |state| self.id(state).map(Owner::State))
    }

    fn owner_node(&self, state: Option<E::Key>) -> Option<&Node> {
        self.owner(state).map(|owner| self.node_of(owner))
    }
}

impl<'a, E> Rule<'a, E> {
    /// Its trigger and its detail, such as `after 1s, weight 3`.
    pub fn label(&self) -> impl fmt::Display + use<'a, E> {
        Label(self.trigger, self.detail)
    }
}

impl<E: FsmEnum> Default for Chart<E> {
    fn default() -> Self {
        Self::new()
    }
}

impl<E: FsmEnum> PartialEq for Chart<E> {
    fn eq(&self, other: &Self) -> bool {
        core::ptr::eq(self.data(), other.data()) || self.data() == other.data()
    }
}

impl<E: FsmEnum> Eq for Chart<E> {}

impl<E: FsmEnum> fmt::Debug for Chart<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Chart({})", self.title())
    }
}

impl fmt::Display for Trigger<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::To => f.write_str("in code"),
            Self::On(pattern) => write!(f, "on {pattern}"),
            Self::When(condition) => write!(f, "when {condition}"),
            Self::After(delay) => write!(f, "after {delay}"),
            Self::Done => f.write_str("done"),
        }
    }
}

/// A state's name, and its value if it has fields.
pub(crate) struct Shown<'a, V>(pub(crate) &'a str, pub(crate) Option<V>);

impl<V: fmt::Debug> fmt::Display for Shown<'_, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.1 {
            Some(value) => write!(f, "{value:?}"),
            None => f.pad(self.0),
        }
    }
}

struct Label<'a>(Trigger<'a>, &'a str);

impl fmt::Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(trigger, detail) = self;
        write!(f, "{trigger}{}{detail}", if detail.is_empty() { "" } else { ", " })
    }
}

impl fmt::Display for Delay<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(time) => write!(f, "{time:?}"),
            Self::Computed(closure) => f.write_str(closure),
        }
    }
}
