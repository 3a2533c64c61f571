//! smlang, with one event for each tick.
//!
//! Its guards cannot change the context, so one looks ahead at the random number. Its exit hooks
//! run before a transition's action, so the exit work goes at the end of that action.

use crate::case::{Agent, Case, common_cases, handle};
use crate::workload::{ATTACK, CHASE, CHURN, CROWD, Guard, IDLE, PATROL, STEADY};
use std::time::Duration;

pub fn cases() -> Vec<Case> {
    common_cases::<Machine<STEADY>, Machine<CHURN>, Machine<CROWD>>("smlang")
}

smlang::statemachine! {
    transitions: {
        *Idle + Tick [moves_on] / leave_idle = Patrol,
        Idle + Tick / idle,
        Patrol + Tick [moves_on] / leave_patrol = Chase,
        Patrol + Tick / patrol,
        Chase + Tick [moves_on] / leave_chase = Attack,
        Chase + Tick / chase,
        Attack + Tick [moves_on] / leave_attack = Idle,
        Attack + Tick / attack,
    }
}

struct Context<const MASK: u32>(Guard);

impl<const MASK: u32> StateMachineContext for Context<MASK> {
    fn moves_on(&self) -> Result<bool, ()> {
        Ok(self.0.will_move_on::<MASK>())
    }

    fn on_entry_idle(&mut self) {
        self.0.enter(IDLE);
    }

    fn idle(&mut self) -> Result<(), ()> {
        self.0.update::<MASK>(IDLE);
        Ok(())
    }

    fn leave_idle(&mut self) -> Result<(), ()> {
        self.idle().map(|()| self.0.exit(IDLE))
    }

    fn on_entry_patrol(&mut self) {
        self.0.enter(PATROL);
    }

    fn patrol(&mut self) -> Result<(), ()> {
        self.0.update::<MASK>(PATROL);
        Ok(())
    }

    fn leave_patrol(&mut self) -> Result<(), ()> {
        self.patrol().map(|()| self.0.exit(PATROL))
    }

    fn on_entry_chase(&mut self) {
        self.0.enter(CHASE);
    }

    fn chase(&mut self) -> Result<(), ()> {
        self.0.update::<MASK>(CHASE);
        Ok(())
    }

    fn leave_chase(&mut self) -> Result<(), ()> {
        self.chase().map(|()| self.0.exit(CHASE))
    }

    fn on_entry_attack(&mut self) {
        self.0.enter(ATTACK);
    }

    fn attack(&mut self) -> Result<(), ()> {
        self.0.update::<MASK>(ATTACK);
        Ok(())
    }

    fn leave_attack(&mut self) -> Result<(), ()> {
        self.attack().map(|()| self.0.exit(ATTACK))
    }
}

type Machine<const MASK: u32> = StateMachine<Context<MASK>>;

impl<const MASK: u32> Agent for Machine<MASK> {
    fn spawn(mut guard: Guard, state: u8) -> Self {
        // smlang does not enter its first state.
        guard.enter(state);
        let state = match state {
            IDLE => States::Idle,
            PATROL => States::Patrol,
            CHASE => States::Chase,
            _ => States::Attack,
        };
        Self::new_with_state(Context(guard), state)
    }

    #[inline(always)]
    fn tick(&mut self, _: Duration) {
        handle(self.process_event(Events::Tick));
    }

    fn checksum(&self) -> u64 {
        self.context().0.checksum()
    }
}
