//! A loaded brain: a chart, and what each of its states does, with every name resolved.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use fsm_core::__private::{
    ChartData, Declared, DelayId, Describe, ErasedChart, InlineTimer, NoFields, Node, Owner,
    RuleId, StateId, ThreadSafe, TimeOptions, Visit,
};
use fsm_core::chart::Chart;
use fsm_core::{BoxedState, FsmKey};

use crate::behaviour::{Behaviour, Random};
use crate::key::{BrainKey, BrainTypes};
use crate::memory::Layout;
use crate::problem::Problem;
use crate::syntax::SourceLine;

/// The behaviour in one file, with its bases and parts. It never changes, and its clones and agents share it on any thread.
///
/// The default brain has one state, `idle`, which does nothing.
///
/// ```
/// # struct Door;
/// # impl fsm_brain::BrainTypes for Door { type Context<'a> = (); type Message = (); }
/// use fsm_brain::{Brain, Registry};
/// use std::time::Duration;
///
/// let text = r#"
///     version = 3
///
///     [[state]]
///     name = "open"
///     transitions = [{ after = "2s", to = "shut" }]
///
///     [[state]]
///     name = "shut"
/// "#;
/// let brain = Brain::parse(&Registry::<Door>::new(), "door.toml", text)?;
///
/// let mut door = brain.agent();
/// door.start(&mut ())?;
/// door.update(&mut (), Duration::from_secs(2))?;
/// assert_eq!(door.current_state(), brain.state("shut"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Brain<G: BrainTypes>(pub(crate) Arc<Loaded<G>>);

/// The lists are in chart order, and begin with the root.
pub(crate) struct Loaded<G: BrainTypes> {
    pub name: String,
    pub chart: ChartData,
    pub behaviours: Box<[Behaviour<G>]>,
    /// Whether `[anywhere]` has actions, which makes it the global state.
    pub has_global: bool,
    /// Whether it has those, or a `when`.
    pub has_root_turn: bool,
    pub keys: Box<[BrainKey<G>]>,
    pub state_by_fingerprint: HashMap<u64, StateId>,
    /// For each rule: its time, if it is an `after` that has a fixed one.
    pub delays: Box<[Option<Duration>]>,
    /// For each rule: where its transition is written.
    pub sources: Box<[Option<SourceLine>]>,
    pub cooldowns: Box<[Option<Duration>]>,
    pub random: Option<Random<G>>,
    pub layout: Layout,
    pub warnings: Vec<Problem>,
}

impl<G: BrainTypes> Brain<G> {
    /// The name of its file, without the extension. One in a library's subfolder begins with that, as
    /// `forest/guard` does.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// What is allowed but probably not meant, such as a state that nothing leads to.
    #[must_use]
    pub fn warnings(&self) -> &[Problem] {
        &self.0.warnings
    }

    /// The state with this name.
    #[must_use]
    pub fn state(&self, name: &str) -> Option<BrainKey<G>> {
        self.chart().find(name)
    }

    /// Its states and transitions, for tools that draw or inspect them.
    #[must_use]
    pub fn chart(&self) -> Chart<BrainKey<G>> {
        Chart::__from_handle(self.clone())
    }

    #[inline(always)]
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    #[inline(always)]
    pub(crate) fn behaviour(&self, owner: Owner) -> Option<&Behaviour<G>> {
        self.0.behaviours.get(owner.index())
    }
}

impl<G: BrainTypes> Loaded<G> {
    /// A brain whose states do nothing yet. The root's name is the brain's.
    pub fn new(names: &[String], chart: impl FnOnce(Vec<String>) -> ChartData) -> Self {
        let key =
            |(state, number): (&String, _)| BrainKey::new(&names[0], state, Owner::new(number));
        let keys: Box<[_]> = names.iter().zip(0..).map(key).collect();
        Self {
            name: names[0].clone(),
            chart: chart(names.to_vec()),
            behaviours: Box::default(),
            has_global: false,
            has_root_turn: false,
            state_by_fingerprint: keys
                .iter()
                .filter_map(|it| Some((it.fingerprint, it.hint.state()?)))
                .collect(),
            keys,
            delays: Box::default(),
            sources: Box::default(),
            cooldowns: Box::default(),
            random: None,
            layout: Layout::default(),
            warnings: Vec::new(),
        }
    }
}

impl<G: BrainTypes> FsmKey for BrainKey<G> {
    type Context<'a> = G::Context<'a>;
    type Message = G::Message;
}

#[doc(hidden)]
impl<G: BrainTypes> Declared for BrainKey<G> {
    type __Value = NoFields;
    type __Handle = Brain<G>;
    type __Threading = ThreadSafe;
    type __Boxes = Box<[Option<BoxedState<Self>>]>;
    type __Visits = Box<[Visit]>;
    type __History = Box<[Option<StateId>]>;
    type __InlineTimers = Box<[InlineTimer]>;
    type __Lent = Box<[f32]>;

    const __OPEN: bool = true;

    #[inline(always)]
    fn __chart(brain: &Brain<G>) -> &ChartData {
        &brain.0.chart
    }

    #[inline]
    fn __id(brain: &Brain<G>, key: &Self) -> Option<StateId> {
        if Self::__value(brain, key.hint, None) == Some(*key) {
            key.hint.state()
        } else {
            brain.0.state_by_fingerprint.get(&key.fingerprint).copied()
        }
    }

    #[inline]
    fn __value(brain: &Brain<G>, owner: Owner, _: Option<NoFields>) -> Option<Self> {
        brain.0.keys.get(owner.index()).copied().filter(|_| owner != Owner::Root)
    }

    #[inline]
    fn __fixed_delay(brain: &Brain<G>, delay: DelayId) -> Option<Duration> {
        brain.0.fixed_delay(delay)
    }

    fn __source(brain: &Brain<G>, rule: RuleId) -> Option<(&str, usize)> {
        brain.0.source(rule)
    }

    fn __erase(brain: &Brain<G>) -> ErasedChart {
        ErasedChart::Built(Arc::<Loaded<G>>::clone(&brain.0))
    }
}

impl<G: BrainTypes> Describe for Loaded<G> {
    fn data(&self) -> &ChartData {
        &self.chart
    }

    #[inline]
    fn fixed_delay(&self, delay: DelayId) -> Option<Duration> {
        match delay {
            DelayId::After(rule) => *self.delays.get(rule.index())?,
            DelayId::Cooldown(state) => *self.cooldowns.get(state.index())?,
            DelayId::Within(_) => None,
        }
    }

    fn source(&self, rule: RuleId) -> Option<(&str, usize)> {
        self.sources.get(rule.index())?.as_ref().map(|(file, line)| (&**file, *line))
    }
}

impl<G: BrainTypes> Default for Brain<G> {
    fn default() -> Self {
        let node = |initial| Node::new(Owner::Root, initial, false, None, 0);
        let nodes = vec![node(StateId::new(1)), node(None)];
        let chart =
            |names| ChartData::build(nodes, names, Vec::new(), Vec::new(), TimeOptions::default());
        Self(Arc::new(Loaded::new(&["default".into(), "idle".into()], chart)))
    }
}

impl<G: BrainTypes> Clone for Brain<G> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }

    /// Leaves the shared count alone if it can, since agents on other threads contend for it.
    fn clone_from(&mut self, source: &Self) {
        if !self.is(source) {
            *self = source.clone();
        }
    }
}

impl<G: BrainTypes> fmt::Debug for Brain<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Brain").field(&self.name()).finish()
    }
}
