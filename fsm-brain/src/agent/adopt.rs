//! Making an agent of a brain, and moving one onto another brain.

use fsm_core::observe::FsmObserver;
use fsm_core::{FsmError, FsmKey, FsmManager, SubMachine};

use super::{Agent, BrainStates};
use crate::brain::Brain;
use crate::key::{BrainKey, BrainTypes};
use crate::memory::Memories;

/// What [`Brain::adopt`] did to an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Adoption {
    /// It had this brain already.
    Unchanged,
    /// It goes on where it was, or stays stopped.
    Continued,
    /// Each of its states is gone, so it was stopped under the old brain and started under the new.
    Restarted,
}

impl<G: BrainTypes> Brain<G> {
    /// A new agent, not yet started.
    #[must_use]
    pub fn agent(&self) -> Agent<G> {
        FsmManager::from_set(BrainStates::new(self))
    }

    /// Moves an agent onto this brain, from an earlier version of it or from any other.
    ///
    /// States are matched by name. Those that stay active or paused keep their time, and run no action. A
    /// parent or a layer that the agent has lost is exited under the old brain, and one that it has
    /// gained is entered. An `after` counts from when its state was entered. A parent that has lost its active child enters its
    /// initial one. If none of its active states is left, the agent stops and starts again. It keeps the numbers of its
    /// `[memory]` by name, and its observer stays attached.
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
            BrainStates::move_active_memories(agent, Memories::put_aside);
        }
        let restarted =
            agent.__reload(ctx, &self.chart(), |states, depth| states.move_to(self, depth));
        if has_paused {
            BrainStates::move_active_memories(agent, Memories::bring_back);
        }
        Ok(if resumed.and(restarted)? { Adoption::Restarted } else { Adoption::Continued })
    }

    /// As [`adopt`](Self::adopt), for the agents that a state of another machine runs: that of each visit, and those
    /// of the visits to come.
    ///
    /// # Errors
    ///
    /// The first error of any of them. They all move.
    pub fn adopt_inner<E: FsmKey, O: FsmObserver<BrainKey<G>>>(
        &self,
        host: &mut SubMachine<E, BrainKey<G>, BrainStates<G>, O>,
        ctx: &mut G::Context<'_>,
    ) -> Result<(), FsmError<BrainKey<G>>> {
        let mut first = Ok(());
        for agent in host.managers_mut() {
            first = first.and(self.adopt(agent, ctx).map(drop));
        }
        first
    }
}
