//! The state set through which the engine runs a brain's actions.

mod adopt;
mod numbers;
mod rules;

use std::fmt;

use fsm_core::__private::{HookType, Owner, Rules};
use fsm_core::chart::Chart;
use fsm_core::save::{Restorer, Saver};
use fsm_core::{FsmManager, FsmStateSet, Hook};

pub use self::adopt::Adoption;
pub use self::numbers::MemoryError;
use crate::behaviour::Behaviour;
use crate::brain::Brain;
use crate::formula::Scene;
use crate::key::{BrainControl, BrainKey, BrainTypes};
use crate::memory::{Layout, Memories};

/// One enemy that runs a brain, from [`Brain::agent`]. It is an ordinary [`FsmManager`].
///
/// A clone copies all its memories. A snapshot holds its `[memory]`, and those of its actions whose types the registry
/// [saves](crate::Registry::save_memory).
pub type Agent<G, O = ()> = FsmManager<BrainKey<G>, BrainStates<G>, O>;

/// What an [`Agent`] has in place of states: its brain, its `[memory]`, and the memories of its actions.
pub struct BrainStates<G: BrainTypes> {
    brain: Brain<G>,
    memories: Memories,
}

impl<G: BrainTypes> BrainStates<G> {
    pub(crate) fn new(brain: &Brain<G>) -> Self {
        Self { brain: brain.clone(), memories: Memories::new(&brain.0.layout) }
    }

    /// The brain that the agent runs: `agent.states().brain()`.
    #[must_use]
    pub fn brain(&self) -> &Brain<G> {
        &self.brain
    }

    #[inline]
    fn scene<'a, 'c, 'm>(
        &'a self,
        state: &Behaviour<G>,
        ctx: &'a G::Context<'c>,
        fsm: &'a BrainControl<'m, G>,
    ) -> Scene<'a, 'c, 'm, G> {
        Scene::new(ctx, fsm, &self.memories, state.visits)
    }

    /// Comes before the actions of a hook. States take turns in the same cells, so a paused one moves out.
    #[inline(always)]
    fn shift_memories(&mut self, owner: Owner, hook: Hook, fsm: &BrainControl<'_, G>) {
        match hook {
            Hook::Pause => self.memories.put_aside(&self.brain.0.layout, owner, fsm.visit_depth()),
            Hook::Resume | Hook::Exit if self.memories.has_any_aside() => {
                self.memories.bring_back(&self.brain.0.layout, owner, fsm.visit_depth());
            }
            _ => {}
        }
    }

    /// Calls `shift` with each active state, and the depth of its visit.
    pub(crate) fn move_active_memories<O>(
        agent: &mut Agent<G, O>,
        shift: fn(&mut Memories, &Layout, Owner, usize),
    ) {
        for state in agent.active_states().collect::<Vec<_>>() {
            let depth = agent.paused_states().filter(|&paused| paused == state).count();
            let Self { brain, memories } = agent.states_mut();
            shift(memories, &brain.0.layout, state.hint, depth);
        }
    }

    /// `depth` gives the new depth of each visit that goes on.
    pub(crate) fn move_to(
        &mut self,
        brain: &Brain<G>,
        depth: &dyn Fn(Owner, usize) -> Option<usize>,
    ) {
        let old = std::mem::replace(self, Self::new(brain));
        self.memories.inherit((old.memories, &old.brain.0.layout), &brain.0.layout, depth);
    }
}

impl<G: BrainTypes> FsmStateSet for BrainStates<G> {
    type Key = BrainKey<G>;

    const __COMPLETE: bool = true;
    const __HAS_TERMS: bool = true;

    fn __chart(&self) -> Chart<BrainKey<G>> {
        self.brain.chart()
    }

    /// The same file loaded twice has the same chart.
    #[inline(always)]
    fn __are_of(&self, chart: &Chart<BrainKey<G>>) -> bool {
        #[cold]
        #[inline(never)]
        fn have_one_chart<G: BrainTypes>(a: &Brain<G>, b: &Brain<G>) -> bool {
            a.0.chart == b.0.chart
        }

        self.brain.is(chart.__handle()) || have_one_chart(&self.brain, chart.__handle())
    }

    #[inline(always)]
    fn __has(&self, owner: Owner) -> bool {
        owner != Owner::Root || self.brain.0.has_global
    }

    #[inline(always)]
    fn __has_root_turn(&self) -> bool {
        self.brain.0.has_root_turn
    }

    #[inline(always)]
    fn __call<H: HookType>(
        &mut self,
        owner: Owner,
        ctx: &mut G::Context<'_>,
        fsm: &mut BrainControl<'_, G>,
    ) -> bool {
        self.shift_memories(owner, H::HOOK, fsm);
        let actions = self.brain.behaviour(owner).and_then(|state| state.actions(H::HOOK));
        // No state holds up a queued transition, and only rules handle messages.
        let Some(actions) = actions else { return H::HOOK == Hook::CanExit };
        actions.for_each(|action| (action.run)(&mut self.memories, ctx, fsm));
        false
    }

    #[inline(always)]
    fn __rules(&self) -> &impl Rules<BrainKey<G>> {
        self
    }

    fn __rules_mut(&mut self) -> Option<&mut impl Rules<BrainKey<G>>> {
        Some(self)
    }

    fn __copy_to_rehearse(&self) -> Option<Self> {
        Some(self.clone())
    }

    fn __forget_run(&mut self) {
        self.brain.0.layout.numbers.reset(&mut self.memories.numbers);
    }

    fn __follow(&mut self, other: &Self) {
        if !self.brain.is(&other.brain) {
            *self = Self::new(&other.brain);
        }
    }

    fn __save(&self, saver: &mut Saver<'_>) {
        self.memories.save(&self.brain.0.layout, saver);
    }

    fn __restore(&mut self, restorer: &mut Restorer<'_>) {
        self.memories.restore(&self.brain.0.layout, restorer);
    }
}

/// Those of the default brain, until the agent [adopts](Brain::adopt) another.
impl<G: BrainTypes> Default for BrainStates<G> {
    fn default() -> Self {
        Self::new(&Brain::default())
    }
}

impl<G: BrainTypes> Clone for BrainStates<G> {
    fn clone(&self) -> Self {
        Self { brain: self.brain.clone(), memories: self.memories.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        let Self { brain, memories } = source;
        self.brain.clone_from(brain);
        self.memories.clone_from(memories);
    }
}

impl<G: BrainTypes> fmt::Debug for BrainStates<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut states = f.debug_struct("BrainStates");
        states.field("brain", &self.brain);
        self.memories().for_each(|(name, value)| _ = states.field(name, &value));
        states.finish_non_exhaustive()
    }
}
