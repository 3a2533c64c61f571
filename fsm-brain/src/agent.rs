//! The state set through which the engine runs a brain's actions.

use std::fmt;

use fsm_core::__private::{HookType, Index, ROOT};
use fsm_core::chart::Chart;
use fsm_core::{FsmManager, FsmStateSet, Hook};

use crate::brain::{Action, Brain};
use crate::key::{BrainControl, BrainKey, BrainTypes};
use crate::memory::Memories;

/// One enemy that runs a brain, from [`Brain::agent`]. It is an ordinary [`FsmManager`].
///
/// A clone copies its actions' memories too, which makes it the way to roll back. A snapshot holds
/// states and times, and no memory.
pub type Agent<G, O = ()> = FsmManager<BrainKey<G>, BrainStates<G>, O>;

/// What an [`Agent`] has in place of states: its brain, and the memories of its actions.
pub struct BrainStates<G: BrainTypes> {
    brain: Brain<G>,
    memories: Memories,
    /// Whether `[anywhere]` has actions, which makes it the global state.
    has_global: bool,
}

impl<G: BrainTypes> BrainStates<G> {
    pub(crate) fn new(brain: &Brain<G>) -> Self {
        let has_global = brain.behaviour(ROOT).is_some_and(|root| {
            let lists =
                [&root.enter, &root.update, &root.fixed_update, &root.late_update, &root.exit];
            lists.iter().any(|actions| !actions.is_empty())
        });
        Self { brain: brain.clone(), memories: Memories::new(&brain.0.layout), has_global }
    }

    /// The brain that the agent runs: `agent.states().brain()`.
    #[must_use]
    pub fn brain(&self) -> &Brain<G> {
        &self.brain
    }

    pub(crate) fn move_to(&mut self, brain: &Brain<G>) {
        let old = std::mem::replace(self, Self::new(brain));
        self.memories.inherit(old.memories, &brain.0.layout);
    }
}

impl<G: BrainTypes> FsmStateSet for BrainStates<G> {
    type Key = BrainKey<G>;

    const __COMPLETE: bool = true;

    fn __chart(&self) -> Chart<BrainKey<G>> {
        self.brain.chart()
    }

    #[inline(always)]
    fn __has(&self, owner: Index) -> bool {
        owner != ROOT || self.has_global
    }

    #[inline(always)]
    fn __call<H: HookType>(
        &mut self,
        owner: Index,
        ctx: &mut G::Context<'_>,
        fsm: &mut BrainControl<'_, G>,
    ) -> bool {
        if let Some(behaviour) = self.brain.behaviour(owner) {
            let actions: &[_] = match H::HOOK {
                Hook::Enter => &behaviour.enter,
                Hook::Update => &behaviour.update,
                Hook::FixedUpdate => &behaviour.fixed_update,
                Hook::LateUpdate => &behaviour.late_update,
                Hook::Exit => &behaviour.exit,
                _ => &[],
            };
            let mut run = |action: &Action<G>| action(&mut self.memories, ctx, fsm);
            match actions {
                // Setting up the loop costs as much as a small action.
                [only] => run(only),
                _ => actions.iter().for_each(run),
            }
        }
        // No state holds up a queued transition, and only rules handle messages.
        H::HOOK == Hook::CanExit
    }
}

impl<G: BrainTypes> Clone for BrainStates<G> {
    fn clone(&self) -> Self {
        Self { brain: self.brain.clone(), memories: self.memories.clone(), ..*self }
    }
}

impl<G: BrainTypes> fmt::Debug for BrainStates<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BrainStates").field("brain", &self.brain).finish_non_exhaustive()
    }
}
