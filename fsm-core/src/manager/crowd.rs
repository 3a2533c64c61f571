//! Updating many agents at once.
//!
//! With agents in mixed states, most of an update's time goes to mispredicting which state is next.
//! So a chunk of agents is listed by state, and each list gets a loop of its own. Each loop calls the
//! ordinary update, with the state as a constant, which cuts it down to that one state's code.

use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use super::FsmManager;
use crate::chart::node::Index;
use crate::error::FsmError;
use crate::key::FsmKey;
use crate::observe::FsmObserver;
use crate::set::FsmStateSet;
use crate::state::{HookType, hook};

/// Small enough to stay in the cache between listing and running, and to index with a byte.
const CHUNK: usize = 256;
/// Below this many agents, listing them costs more than it saves.
const FEW: usize = 64;
/// The first 15 states get a list and a loop each. The rest share list 0 with stopped machines.
const LISTS: usize = 16;

/// One agent's turn in [`FsmManager::update_crowd`].
pub struct CrowdTurn<'a, E: FsmKey, S, O>(&'a mut Work<'a, E, S, O>);

type Work<'a, E, S, O> = dyn FnMut(&mut FsmManager<E, S, O>, &mut <E as FsmKey>::Context<'_>) + 'a;

impl<E: FsmKey, S, O> CrowdTurn<'_, E, S, O> {
    /// Lends the agent's machine and its context.
    #[inline(always)]
    pub fn run(self, fsm: &mut FsmManager<E, S, O>, ctx: &mut E::Context<'_>) {
        (self.0)(fsm, ctx);
    }
}

impl<E: FsmKey, S, O> fmt::Debug for CrowdTurn<'_, E, S, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("CrowdTurn(..)")
    }
}

/// The agents of a crowd whose update returned an error. All the others ran as usual.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CrowdErrors<E: FsmKey>(Vec<(usize, FsmError<E>)>);

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> FsmManager<E, S, O> {
    /// Calls [`update`](Self::update) on every agent, faster than a loop would if they are many,
    /// in mixed states, and have a flat struct of states. The first 15 states get a loop each.
    ///
    /// `lend` gets an agent and a turn, and runs the turn with that agent's machine and context; it
    /// may leave an agent out by not running it. `lend` should do nothing else: it is also called to
    /// read an agent's state, up to twice before the one call that updates it.
    ///
    /// Agents run in chunks of 256 in slice order, and within a chunk either in slice order or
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
        Self::pass_crowd::<hook::Update, A>(agents, dt, lend)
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
        Self::pass_crowd::<hook::FixedUpdate, A>(agents, dt, lend)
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
        Self::pass_crowd::<hook::LateUpdate, A>(agents, dt, lend)
    }

    #[inline]
    fn pass_crowd<H: HookType, A>(
        agents: &mut [A],
        dt: Duration,
        mut lend: impl FnMut(&mut A, CrowdTurn<'_, E, S, O>),
    ) -> Result<(), CrowdErrors<E>> {
        let mut errors = Vec::new();
        let mut lists = None;
        for (number, agents) in agents.chunks_mut(CHUNK).enumerate() {
            let mut chunk = Chunk { agents, first: number * CHUNK, dt, errors: &mut errors };
            if const { E::__FLAT && S::__STATIC } && chunk.is_mixed(&mut lend) {
                chunk.run_grouped::<H, S, O>(lists.get_or_insert_with(empty_lists), &mut lend);
            } else {
                chunk.run::<H, S, O, 0>(0..chunk.agents.len(), &mut lend);
            }
        }
        if errors.is_empty() {
            return Ok(());
        }
        errors.sort_by_key(|(agent, _)| *agent);
        Err(CrowdErrors(errors))
    }
}

/// The positions of one chunk's agents: a stretch of `CHUNK` bytes for each list.
type Lists = [u8; LISTS * CHUNK];

fn empty_lists() -> Lists {
    [0; LISTS * CHUNK]
}

struct Chunk<'a, A, E: FsmKey> {
    agents: &'a mut [A],
    first: usize,
    dt: Duration,
    errors: &'a mut Vec<(usize, FsmError<E>)>,
}

impl<A, E: FsmKey> Chunk<'_, A, E> {
    /// Whether grouping is likely to pay, judging by how often neighbours differ in a sample.
    #[inline(always)]
    fn is_mixed<S, O>(&mut self, lend: &mut impl FnMut(&mut A, CrowdTurn<'_, E, S, O>)) -> bool {
        const SAMPLE: usize = 16;
        if self.agents.len() < FEW {
            return false;
        }
        let (mut last, mut changes) = (state_of(&mut self.agents[0], lend), 0);
        for agent in &mut self.agents[1..SAMPLE] {
            let state = state_of(agent, lend);
            changes += usize::from(state != last);
            last = state;
        }
        changes >= SAMPLE / 4
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run_grouped<H: HookType, S: FsmStateSet<Key = E>, O: FsmObserver<E>>(
        &mut self,
        lists: &mut Lists,
        lend: &mut impl FnMut(&mut A, CrowdTurn<'_, E, S, O>),
    ) {
        let mut ends: [usize; LISTS] = core::array::from_fn(|list| list * CHUNK);
        #[allow(clippy::cast_possible_truncation, reason = "a chunk has 256 agents")]
        for (position, agent) in self.agents.iter_mut().enumerate() {
            let state = usize::from(state_of(agent, lend));
            // Neither `%` changes a value. Each is cheaper than the bounds check that it replaces.
            let list = if E::__FIELDS.len() < LISTS || state < LISTS { state % LISTS } else { 0 };
            lists[ends[list] % (LISTS * CHUNK)] = position as u8;
            ends[list] += 1;
        }
        macro_rules! run_lists {
            ($($state:literal)*) => {$(
                if const { $state < E::__FIELDS.len() + 1 } {
                    let listed = lists[CHUNK * $state..ends[$state]].iter();
                    self.run::<H, S, O, $state>(listed.map(|&it| usize::from(it)), lend);
                }
            )*};
        }
        run_lists!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0);
    }

    /// Updates the agents at `positions`, which are expected in `STATE` unless that is 0.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run<H: HookType, S: FsmStateSet<Key = E>, O: FsmObserver<E>, const STATE: Index>(
        &mut self,
        positions: impl Iterator<Item = usize>,
        lend: &mut impl FnMut(&mut A, CrowdTurn<'_, E, S, O>),
    ) {
        let (dt, first, errors) = (self.dt, self.first, &mut *self.errors);
        for position in positions {
            let mut update = with_signature::<E, S, O, _>(
                #[inline(always)]
                |fsm, ctx| {
                    let result = if STATE == 0 {
                        fsm.machine.update::<H>(ctx, dt)
                    } else if fsm.machine.run.state_in(0) == STATE {
                        fsm.machine.update_from::<H>(Some(STATE), ctx, dt)
                    } else {
                        update_stray::<H, E, S, O>(fsm, ctx, dt)
                    };
                    if let Err(error) = result {
                        errors.push((first + position, error));
                    }
                },
            );
            lend(&mut self.agents[position], CrowdTurn(&mut update));
        }
    }
}

/// For an agent whose state another agent's hook has changed since it was listed.
#[cold]
#[inline(never)]
fn update_stray<H: HookType, E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>>(
    fsm: &mut FsmManager<E, S, O>,
    ctx: &mut E::Context<'_>,
    dt: Duration,
) -> Result<(), FsmError<E>> {
    fsm.machine.update::<H>(ctx, dt)
}

/// Only a call's argument can carry an attribute, so the closure passes through here.
#[inline(always)]
fn with_signature<E: FsmKey, S, O, F>(closure: F) -> F
where
    F: FnMut(&mut FsmManager<E, S, O>, &mut E::Context<'_>),
{
    closure
}

#[inline(always)]
fn state_of<A, E: FsmKey, S, O>(
    agent: &mut A,
    lend: &mut impl FnMut(&mut A, CrowdTurn<'_, E, S, O>),
) -> Index {
    let mut state = 0;
    lend(agent, CrowdTurn(&mut |fsm, _| state = fsm.machine.run.state_in(0)));
    state
}

impl<E: FsmKey> CrowdErrors<E> {
    /// Each failed agent's position in the slice, with its error, in slice order. Never empty.
    #[must_use]
    pub fn as_slice(&self) -> &[(usize, FsmError<E>)] {
        &self.0
    }
}

impl<E: FsmKey> fmt::Display for CrowdErrors<E> {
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

impl<E: FsmKey> core::error::Error for CrowdErrors<E> {}
