//! Updating many agents at once.

mod groups;
mod numbering;
mod sweep;

use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use self::sweep::sweep;
use crate::chart::key::FsmEnum;
use crate::error::FsmError;
use crate::manager::FsmManager;
use crate::observe::FsmObserver;
use crate::state::hook_type;
use crate::state_set::FsmStateSet;

/// One agent's turn in [`FsmManager::update_crowd`].
pub struct CrowdTurn<'a, E: FsmEnum, S, O>(&'a mut Work<'a, E, S, O>);

type Work<'a, E, S, O> = dyn FnMut(&mut FsmManager<E, S, O>, &mut <E as FsmEnum>::Context<'_>) + 'a;

impl<E: FsmEnum, S, O> CrowdTurn<'_, E, S, O> {
    /// Lends the agent's machine and its context.
    #[inline(always)]
    pub fn run(self, fsm: &mut FsmManager<E, S, O>, ctx: &mut E::Context<'_>) {
        (self.0)(fsm, ctx);
    }
}

impl<E: FsmEnum, S, O> fmt::Debug for CrowdTurn<'_, E, S, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("CrowdTurn(..)")
    }
}

/// The agents of a crowd whose update returned an error. All the others ran as usual.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CrowdErrors<E: FsmEnum>(Vec<(usize, FsmError<E>)>);

/// # Updating many machines at once
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> FsmManager<E, S, O> {
    /// Calls [`update`](Self::update) on every agent, faster than a loop would if they are many,
    /// in mixed states, and have a struct of states. In a flat chart the first 15 states get a loop each.
    /// A nested or layered one is grouped if at most 16 combinations of its states can be active.
    ///
    /// `lend` gets an agent and a turn, and runs the turn with that agent's machine and context; it
    /// may leave an agent out by not running it. `lend` should do nothing else: it may also be
    /// called once beforehand, to read the agent's state.
    ///
    /// Agents run in chunks of 64 in slice order, and within a chunk either in slice order or
    /// grouped by state. The order depends only on the agents' number and states, so it is the same
    /// in a replay.
    ///
    /// ```
    /// use fsm_core::prelude::*;
    /// use std::time::Duration;
    ///
    /// # #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    /// # #[fsm(context = u32)]
    /// # enum Mood { Calm }
    /// # #[derive(Default, FsmStateSet)]
    /// # #[fsm(key = Mood)]
    /// # struct Moods { calm: () }
    /// #[derive(Default)]
    /// struct Sheep { fsm: FsmManager<Mood, Moods>, wool: u32 }
    ///
    /// let mut flock: Vec<Sheep> = (0..1000).map(|_| Sheep::default()).collect();
    /// flock.iter_mut().for_each(|sheep| sheep.fsm.start(&mut sheep.wool).unwrap());
    /// let dt = Duration::from_millis(16);
    /// FsmManager::update_crowd(&mut flock, dt, |sheep, turn| {
    ///     turn.run(&mut sheep.fsm, &mut sheep.wool);
    /// })?;
    /// # Ok::<(), fsm_core::CrowdErrors<Mood>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The position and the error of each agent whose update failed.
    #[inline]
    pub fn update_crowd<A>(
        agents: &mut [A],
        dt: Duration,
        lend: impl FnMut(&mut A, CrowdTurn<'_, E, S, O>),
    ) -> Result<(), CrowdErrors<E>> {
        sweep::<hook_type::Update, _, _, _, _>(agents, dt, lend)
    }

    /// As [`update_crowd`](Self::update_crowd), for [`fixed_update`](Self::fixed_update).
    ///
    /// # Errors
    ///
    /// The position and the error of each agent whose update failed.
    #[inline]
    pub fn fixed_update_crowd<A>(
        agents: &mut [A],
        dt: Duration,
        lend: impl FnMut(&mut A, CrowdTurn<'_, E, S, O>),
    ) -> Result<(), CrowdErrors<E>> {
        sweep::<hook_type::FixedUpdate, _, _, _, _>(agents, dt, lend)
    }

    /// As [`update_crowd`](Self::update_crowd), for [`late_update`](Self::late_update).
    ///
    /// # Errors
    ///
    /// The position and the error of each agent whose update failed.
    #[inline]
    pub fn late_update_crowd<A>(
        agents: &mut [A],
        dt: Duration,
        lend: impl FnMut(&mut A, CrowdTurn<'_, E, S, O>),
    ) -> Result<(), CrowdErrors<E>> {
        sweep::<hook_type::LateUpdate, _, _, _, _>(agents, dt, lend)
    }
}

impl<E: FsmEnum> CrowdErrors<E> {
    /// Each failed agent's position in the slice, with its error, in slice order. Never empty.
    #[must_use]
    pub fn as_slice(&self) -> &[(usize, FsmError<E>)] {
        &self.0
    }
}

impl<E: FsmEnum> fmt::Display for CrowdErrors<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_slice() {
            [] => Ok(()),
            [(agent, error)] => write!(f, "agent {agent}: {error}"),
            [(agent, error), rest @ ..] => {
                write!(f, "agent {agent} and {} more: {error}", rest.len())
            }
        }
    }
}

impl<E: FsmEnum> core::error::Error for CrowdErrors<E> {}
