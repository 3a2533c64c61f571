//! A frame of a rollback game: an update, nine saves and a restore, for agents with timers.

use super::states::{GuardKey, TimedDuty, Work};
use super::{BOXED, BRAIN, STRUCT, brain};
use crate::case::{Agent, Case, SAVES_PER_FRAME, handle, plain_loop};
use crate::setting::Setting;
use crate::workload::{ATTACK, CHASE, Guard, IDLE, PATROL, STEADY};
use fsm_brain::BrainStates;
use fsm_core::prelude::*;
use std::hint::black_box;
use std::time::Duration;

pub fn cases() -> Vec<Case> {
    fn case<A: Agent>(name: &'static str) -> Case {
        Case::crowd::<A>(Setting::Rollback, name, plain_loop)
    }

    vec![
        case::<Rolled<States, Snapshot<_>>>(STRUCT),
        case::<Rolled<States, FsmManager<_, _>>>("ours-struct-clones"),
        case::<Rolled<BoxedStates<TimedDuty>, Snapshot<_>>>(BOXED),
        case::<Rolled<BrainStates<Guard>, Snapshot<_>>>(BRAIN),
        case::<Rolled<BrainStates<Guard>, FsmManager<_, _>>>("ours-brain-clones"),
    ]
}

type Manager<S> = FsmManager<<S as FsmStateSet>::Key, S>;

/// The states of a guard with a declared timer in each.
trait Timed: FsmStateSet<Key: for<'a> FsmEnum<Context<'a> = Guard>> + Sized + 'static {
    fn machine(state: u8) -> (Manager<Self>, Self::Key);
}

#[derive(Clone, Default, FsmStateSet)]
#[fsm(key = TimedDuty)]
struct States {
    idle: Work<IDLE, STEADY>,
    patrol: Work<PATROL, STEADY>,
    chase: Work<CHASE, STEADY>,
    attack: Work<ATTACK, STEADY>,
}

impl Timed for States {
    fn machine(state: u8) -> (Manager<Self>, TimedDuty) {
        (FsmManager::default(), TimedDuty::of(state))
    }
}

impl Timed for BoxedStates<TimedDuty> {
    fn machine(state: u8) -> (Manager<Self>, TimedDuty) {
        let (mut fsm, it) = (FsmManager::new(), States::default());
        handle(fsm.add_state(TimedDuty::Idle, it.idle));
        handle(fsm.add_state(TimedDuty::Patrol, it.patrol));
        handle(fsm.add_state(TimedDuty::Chase, it.chase));
        handle(fsm.add_state(TimedDuty::Attack, it.attack));
        (fsm, TimedDuty::of(state))
    }
}

impl Timed for BrainStates<Guard> {
    fn machine(state: u8) -> (Manager<Self>, Self::Key) {
        let brain = brain::timed();
        (brain.agent(), brain.state(&format!("s{state}")).expect("it is one of the four"))
    }
}

/// What a game keeps of a machine for each frame.
trait Kept<S: Timed>: 'static {
    fn new(fsm: &Manager<S>) -> Self;
    fn save(&mut self, fsm: &Manager<S>);
    fn restore(&self, fsm: &mut Manager<S>);
}

impl<S: Timed> Kept<S> for Snapshot<S::Key> {
    fn new(fsm: &Manager<S>) -> Self {
        fsm.snapshot()
    }

    fn save(&mut self, fsm: &Manager<S>) {
        fsm.snapshot_into(self);
    }

    fn restore(&self, fsm: &mut Manager<S>) {
        handle(fsm.restore(self));
    }
}

impl<S: Timed + Clone> Kept<S> for Manager<S> {
    fn new(fsm: &Self) -> Self {
        fsm.clone()
    }

    fn save(&mut self, fsm: &Self) {
        self.clone_from(fsm);
    }

    fn restore(&self, fsm: &mut Self) {
        fsm.clone_from(self);
    }
}

struct Rolled<S: Timed, K> {
    fsm: Manager<S>,
    guard: Guard,
    frames: [K; SAVES_PER_FRAME],
}

impl<S: Timed, K: Kept<S>> Agent for Rolled<S, K>
where
    Self: Send,
{
    fn spawn(mut guard: Guard, state: u8) -> Self {
        let (mut fsm, state) = S::machine(state);
        handle(fsm.set_current_state(&mut guard, state));
        Self { frames: std::array::from_fn(|_| K::new(&fsm)), fsm, guard }
    }

    fn tick(&mut self, dt: Duration) {
        handle(self.fsm.update(&mut self.guard, dt));
        for frame in &mut self.frames {
            frame.save(black_box(&self.fsm));
        }
        black_box(&self.frames)[0].restore(&mut self.fsm);
    }

    fn checksum(&self) -> u64 {
        self.guard.checksum()
    }
}
