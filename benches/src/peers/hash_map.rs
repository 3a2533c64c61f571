//! The classic game pattern: a dictionary from keys to state objects.

use crate::case::{Agent, Case, common_cases};
use crate::workload::{ATTACK, CHASE, CHURN, CROWD, Guard, IDLE, PATROL, STEADY, next};
use std::collections::HashMap;
use std::time::Duration;

pub fn cases() -> Vec<Case> {
    common_cases::<Machine<STEADY>, Machine<CHURN>, Machine<CROWD>>("hash-map")
}

trait State: Send {
    fn enter(&mut self, guard: &mut Guard);
    fn update(&mut self, guard: &mut Guard) -> Option<u8>;
    fn exit(&mut self, guard: &mut Guard);
}

struct Duty<const STATE: u8, const MASK: u32>;

impl<const STATE: u8, const MASK: u32> State for Duty<STATE, MASK> {
    fn enter(&mut self, guard: &mut Guard) {
        guard.enter(STATE);
    }

    fn update(&mut self, guard: &mut Guard) -> Option<u8> {
        guard.update::<MASK>(STATE).then_some(next(STATE))
    }

    fn exit(&mut self, guard: &mut Guard) {
        guard.exit(STATE);
    }
}

struct Machine<const MASK: u32> {
    states: HashMap<u8, Box<dyn State>>,
    current: u8,
    guard: Guard,
}

impl<const MASK: u32> Machine<MASK> {
    fn enter(&mut self, key: u8) {
        self.current = key;
        let state = self.states.get_mut(&key).expect("a registered state");
        state.enter(&mut self.guard);
    }
}

impl<const MASK: u32> Agent for Machine<MASK> {
    fn spawn(guard: Guard, state: u8) -> Self {
        let states: [(u8, Box<dyn State>); 4] = [
            (IDLE, Box::new(Duty::<IDLE, MASK>)),
            (PATROL, Box::new(Duty::<PATROL, MASK>)),
            (CHASE, Box::new(Duty::<CHASE, MASK>)),
            (ATTACK, Box::new(Duty::<ATTACK, MASK>)),
        ];
        let mut machine = Self { states: states.into(), current: state, guard };
        machine.enter(state);
        machine
    }

    #[inline(always)]
    fn tick(&mut self, _: Duration) {
        let state = self.states.get_mut(&self.current);
        let state = state.expect("a registered state");
        if let Some(next) = state.update(&mut self.guard) {
            state.exit(&mut self.guard);
            self.enter(next);
        }
    }

    fn checksum(&self) -> u64 {
        self.guard.checksum()
    }
}
