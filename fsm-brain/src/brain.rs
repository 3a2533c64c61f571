//! A loaded brain: a chart, and what each of its states does, with every name resolved.

use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use fsm_core::__private::{ChartData, Node, Owner, StateId, TimeOptions};
use fsm_core::chart::Chart;
use fsm_core::observe::FsmObserver;
use fsm_core::{FsmError, FsmManager};

use crate::agent::{Agent, BrainStates};
use crate::behaviour::Behaviour;
use crate::key::{BrainKey, BrainTypes};
use crate::load;
use crate::memory::{Layout, Memories};
use crate::problem::{LoadError, Problem};
use crate::registry::Registry;

/// The behaviour in one file. It never changes, and its clones and agents share it on any thread.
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
///     version = 1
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

/// What [`Brain::adopt`] did to an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Adoption {
    /// It had this brain already.
    Unchanged,
    /// It goes on where it was, or stays stopped.
    Continued,
    /// Its state is gone, so it was stopped under the old brain and started under the new.
    Restarted,
}

/// The lists are in chart order, and begin with the root.
pub(crate) struct Loaded<G: BrainTypes> {
    pub name: String,
    pub chart: ChartData,
    pub behaviours: Box<[Behaviour<G>]>,
    /// Whether `[anywhere]` has actions, which makes it the global state.
    pub has_global: bool,
    /// Whether the root has a `when`, which every tick asks.
    pub decides_anywhere: bool,
    pub keys: Box<[BrainKey<G>]>,
    pub state_by_fingerprint: HashMap<u64, StateId>,
    /// For each rule.
    pub delays: Box<[Duration]>,
    pub layout: Layout,
    pub warnings: Vec<Problem>,
}

impl<G: BrainTypes> Brain<G> {
    /// Loads a file. The brain is named after it: `guard.toml` gives `guard`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or has mistakes. The error lists them with their places.
    pub fn load(registry: &Registry<G>, file: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::parse(registry, &file, &load::read(file.as_ref())?)
    }

    /// Loads text that came from elsewhere. `file` names the brain and appears in errors.
    ///
    /// # Errors
    ///
    /// If the text has mistakes. The error lists them with their places.
    pub fn parse(
        registry: &Registry<G>,
        file: impl AsRef<Path>,
        text: &str,
    ) -> Result<Self, LoadError> {
        load::parse(registry, file.as_ref(), text).map(|loaded| Self(Arc::new(loaded)))
    }

    /// The name of its file, without the folder and the extension.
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

    /// A new agent, not yet started.
    #[must_use]
    pub fn agent(&self) -> Agent<G> {
        FsmManager::from_set(BrainStates::new(self))
    }

    /// Moves an agent onto this brain, from an earlier version of it or from any other.
    ///
    /// States are matched by name. Those that stay active or paused keep their time, and run no action. A
    /// parent or a layer that the agent has lost is exited under the old brain, and one that it has
    /// gained is entered. An `after` counts from when its state was entered. If none of its
    /// innermost states is left, the agent stops and starts again. Its observer stays attached.
    ///
    /// # Errors
    ///
    /// The first error of what the exit and enter actions ask for. The agent moves all the same.
    pub fn adopt<O: FsmObserver<BrainKey<G>>>(
        &self,
        agent: &mut Agent<G, O>,
        ctx: &mut G::Context<'_>,
    ) -> Result<Adoption, FsmError<BrainKey<G>>> {
        if self.is(agent.states().brain()) && self.is(agent.chart().__handle()) {
            return Ok(Adoption::Unchanged);
        }
        // The exit of a paused state needs the cells that an active one is using.
        let has_paused = agent.paused_states().next().is_some();
        let resumed = if has_paused { agent.resume(ctx) } else { Ok(()) };
        if has_paused {
            BrainStates::move_active_memories(agent, Memories::shelve);
        }
        let restarted =
            agent.__reload(ctx, &self.chart(), |states, depth| states.move_to(self, depth));
        if has_paused {
            BrainStates::move_active_memories(agent, Memories::unshelve);
        }
        Ok(if resumed.and(restarted)? { Adoption::Restarted } else { Adoption::Continued })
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
            decides_anywhere: false,
            state_by_fingerprint: keys
                .iter()
                .filter_map(|it| Some((it.fingerprint, it.hint.state()?)))
                .collect(),
            keys,
            delays: Box::default(),
            layout: Layout::default(),
            warnings: Vec::new(),
        }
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
