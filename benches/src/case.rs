//! How an implementation plugs into the harness.

use crate::setting::Setting;
use crate::workload::{self, Guard, TICK};
use rayon::prelude::*;
use std::fmt::Debug;
use std::hint::black_box;
use std::time::Duration;

/// Large enough that rayon's own work does not show, small enough to share out evenly.
pub const AGENTS_PER_TASK: usize = 4096;

/// A rollback game saves the frame that it has reached, and the eight that it has replayed.
pub const SAVES_PER_FRAME: usize = 9;

/// A machine with its context.
pub trait Agent: Send + Sized + 'static {
    /// Returns an agent that has entered `state`.
    fn spawn(guard: Guard, state: u8) -> Self;
    fn tick(&mut self, dt: Duration);
    fn checksum(&self) -> u64;
}

/// Agents of one implementation, behind a call that is dynamic only outside the measured loop.
pub trait Population {
    fn run(&mut self, ticks: u32);
    fn checksum(&self) -> u64;
}

/// One implementation in one setting.
pub struct Case {
    pub setting: Setting,
    pub name: &'static str,
    pub agent_bytes: usize,
    spawn: Box<dyn Fn(u32) -> Box<dyn Population>>,
}

impl Case {
    /// One agent, hidden from the optimiser on each tick so that it stays in memory.
    pub fn single<A: Agent>(setting: Setting, name: &'static str) -> Self {
        Self::new(setting, name, |agents: &mut [A], ticks, dt| {
            let agent = &mut agents[0];
            for _ in 0..ticks {
                black_box(&mut *agent).tick(dt);
            }
        })
    }

    /// Many agents, which `step` advances by a tick.
    pub fn crowd<A: Agent>(
        setting: Setting,
        name: &'static str,
        step: fn(&mut [A], Duration),
    ) -> Self {
        Self::new(setting, name, move |agents, ticks, dt| {
            for _ in 0..ticks {
                step(agents, dt);
            }
        })
    }

    fn new<A: Agent>(
        setting: Setting,
        name: &'static str,
        run: impl Fn(&mut [A], u32, Duration) + Copy + 'static,
    ) -> Self {
        let spawn_one = move |index| {
            let guard = Guard::new(index);
            let state = match setting {
                Setting::Settled => guard.settled_start(),
                _ => guard.mixed_start(),
            };
            A::spawn(guard, state)
        };
        Self {
            setting,
            name,
            agent_bytes: size_of::<A>(),
            spawn: Box::new(move |count| {
                let agents = (0..count).map(spawn_one).collect();
                Box::new(Agents { agents, run })
            }),
        }
    }

    pub fn spawn(&self, agents: u32) -> Box<dyn Population> {
        (self.spawn)(agents)
    }
}

/// The cases that every implementation has, given its agent for each of the three masks.
pub fn common_cases<Steady: Agent, Churn: Agent, Crowd: Agent>(name: &'static str) -> Vec<Case> {
    vec![
        Case::single::<Steady>(Setting::Steady, name),
        Case::single::<Churn>(Setting::Churn, name),
        Case::crowd::<Crowd>(Setting::Crowd100k, name, plain_loop),
        Case::crowd::<Crowd>(Setting::Crowd1m, name, plain_loop),
    ]
}

pub fn plain_loop<A: Agent>(agents: &mut [A], dt: Duration) {
    for agent in agents {
        agent.tick(dt);
    }
}

pub fn on_threads<A: Agent>(agents: &mut [A], dt: Duration, step: fn(&mut [A], Duration)) {
    agents.par_chunks_mut(AGENTS_PER_TASK).for_each(|chunk| step(chunk, dt));
}

/// Looks at a result as a game must, with the reporting out of line.
#[inline(always)]
pub fn handle<T>(result: Result<T, impl Debug>) {
    #[cold]
    #[inline(never)]
    fn fail(error: impl Debug) {
        panic!("a machine failed: {error:?}");
    }

    if let Err(error) = result {
        fail(error);
    }
}

struct Agents<A, F> {
    agents: Vec<A>,
    run: F,
}

impl<A: Agent, F: Fn(&mut [A], u32, Duration)> Population for Agents<A, F> {
    fn run(&mut self, ticks: u32) {
        // A game's frame time is not a constant that the compiler can fold.
        (self.run)(&mut self.agents, ticks, black_box(TICK));
    }

    fn checksum(&self) -> u64 {
        workload::checksum(self.agents.iter().map(A::checksum))
    }
}
