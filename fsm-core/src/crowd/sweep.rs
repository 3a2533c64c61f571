//! The loops over a crowd.
//!
//! With agents in mixed states, most of an update's time goes to mispredicting which state is next.
//! So each state gets a loop of its own over a chunk. It calls the ordinary update with the state as
//! a constant, which cuts that down to the one state's code. A tree has one loop, which takes the
//! chunk a combination of states at a time.

use alloc::vec::Vec;
use core::time::Duration;

use super::groups::{CHUNK, GROUPS, Groups, group_of};
use super::numbering::Numbering;
use super::{CrowdErrors, CrowdTurn};
use crate::base::id::StateId;
use crate::base::time::nanos;
use crate::chart::Chart;
use crate::chart::key::FsmEnum;
use crate::error::FsmError;
use crate::manager::FsmManager;
use crate::observe::FsmObserver;
use crate::run::Run;
use crate::state::HookType;
use crate::state_set::FsmStateSet;

/// How many agents take the plain loop before states are looked at again.
const PLAIN_STRETCH: usize = 8 * CHUNK;

struct Sweep<'a, E: FsmEnum, L> {
    /// In nanoseconds.
    dt: u64,
    lend: L,
    errors: &'a mut Vec<(usize, FsmError<E>)>,
}

#[inline]
pub(super) fn sweep<H: HookType, A, E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>>(
    agents: &mut [A],
    dt: Duration,
    lend: impl FnMut(&mut A, CrowdTurn<'_, E, S, O>),
) -> Result<(), CrowdErrors<E>> {
    let (len, mut errors) = (agents.len(), Vec::new());
    let mut sweep = Sweep { dt: nanos(dt), lend, errors: &mut errors };
    let numbering = if const { S::__STATIC && !E::__FLAT } && len >= CHUNK {
        Numbering::new(&Chart::<E>::new())
    } else {
        None
    };
    let mut first = 0;
    while first < len {
        if const { E::__FLAT && S::__STATIC } {
            let group_of = |run: &Run<E>| group_of(run.first_active(), E::__FIELDS.len());
            first = sweep.run_while_mixed::<H, A, S, O>(agents, first, group_of);
        } else if const { S::__STATIC }
            && let Some(numbering) = &numbering
        {
            first =
                sweep.run_while_mixed::<H, A, S, O>(agents, first, |run| numbering.group_of(run));
        }
        sweep.run_in_order::<H, A, S, O>(&mut agents[first..len.min(first + PLAIN_STRETCH)], first);
        first += PLAIN_STRETCH;
    }
    if errors.is_empty() {
        return Ok(());
    }
    errors.sort_by_key(|(agent, _)| *agent);
    Err(CrowdErrors(errors))
}

impl<E: FsmEnum, L> Sweep<'_, E, L> {
    /// A function of its own, so that it has the registers to itself.
    #[inline(never)]
    fn run_in_order<H: HookType, A, S: FsmStateSet<Key = E>, O: FsmObserver<E>>(
        &mut self,
        agents: &mut [A],
        first: usize,
    ) where
        L: FnMut(&mut A, CrowdTurn<'_, E, S, O>),
    {
        for (position, agent) in agents.iter_mut().enumerate() {
            self.update::<H, A, S, O, 0>(agent, first + position);
        }
    }

    /// Runs whole chunks by group from `first`, and returns the first agent that is left.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run_while_mixed<H: HookType, A, S: FsmStateSet<Key = E>, O: FsmObserver<E>>(
        &mut self,
        agents: &mut [A],
        mut first: usize,
        group_of: impl Fn(&Run<E>) -> u8,
    ) -> usize
    where
        L: FnMut(&mut A, CrowdTurn<'_, E, S, O>),
    {
        let Some(chunk) = agents[first..].first_chunk_mut::<CHUNK>() else { return first };
        let mut numbers =
            core::array::from_fn(|position| self.group(&mut chunk[position], &group_of));
        while let Some((chunk, later)) = agents[first..].split_first_chunk_mut::<CHUNK>()
            && let groups = Groups::new(&numbers)
            && groups.are_mixed()
        {
            // Reading the next chunk meanwhile, in order, hides the wait for its memory.
            let mut ahead = numbers.iter_mut().zip(later);
            macro_rules! run_group {
                ($group:expr, $known:literal) => {
                    for position in groups.members($group) {
                        if let Some((number, agent)) = ahead.next() {
                            *number = self.group(agent, &group_of);
                        }
                        self.update::<H, A, S, O, $known>(&mut chunk[position], first + position);
                    }
                };
            }
            macro_rules! run_states {
                ($($group:literal)*) => {$(
                    if const { $group < E::__FIELDS.len() + 1 } {
                        run_group!($group, $group);
                    }
                )*};
            }
            if const { E::__FLAT } {
                run_states!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 0);
            } else {
                for group in 0..GROUPS {
                    run_group!(group, 0);
                }
            }
            first += CHUNK;
        }
        first
    }

    #[inline(always)]
    fn group<A, S, O>(&mut self, agent: &mut A, group_of: impl Fn(&Run<E>) -> u8) -> u8
    where
        L: FnMut(&mut A, CrowdTurn<'_, E, S, O>),
    {
        let mut group = 0;
        (self.lend)(agent, CrowdTurn(&mut |fsm, _| group = group_of(&fsm.machine.run)));
        group
    }

    /// Updates an agent that is expected in the state of `GROUP`, if that has one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn update<H: HookType, A, S: FsmStateSet<Key = E>, O: FsmObserver<E>, const GROUP: u16>(
        &mut self,
        agent: &mut A,
        position: usize,
    ) where
        L: FnMut(&mut A, CrowdTurn<'_, E, S, O>),
    {
        let (dt, errors) = (self.dt, &mut *self.errors);
        let mut update = with_signature::<E, S, O, _>(
            #[inline(always)]
            |fsm, ctx| {
                let known = const { StateId::new(GROUP) };
                if known.is_some() && known != fsm.machine.run.first_active() {
                    errors
                        .extend(update_stray::<H, E, S, O>(fsm, ctx, dt).map(|it| (position, it)));
                } else if let Err(error) = fsm.machine.update::<H>(known, ctx, dt) {
                    errors.push((position, error));
                }
            },
        );
        (self.lend)(agent, CrowdTurn(&mut update));
    }
}

/// For an agent whose state another agent's hook has changed since it was grouped.
#[cold]
#[inline(never)]
fn update_stray<H: HookType, E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>>(
    fsm: &mut FsmManager<E, S, O>,
    ctx: &mut E::Context<'_>,
    dt: u64,
) -> Option<FsmError<E>> {
    fsm.machine.update::<H>(None, ctx, dt).err()
}

/// Only a call's argument can carry an attribute, so the closure passes through here.
#[inline(always)]
fn with_signature<E: FsmEnum, S, O, F>(closure: F) -> F
where
    F: FnMut(&mut FsmManager<E, S, O>, &mut E::Context<'_>),
{
    closure
}
