//! Guards and cooldowns by hand: a `match`, and a countdown for each cooldown.

use super::hand_match::{NAME, State};
use crate::case::{Agent, Case};
use crate::setting::Setting;
use crate::workload::{ATTACK, CHASE, CHURN, Guard, IDLE, PATROL, RELOAD, STEADY};
use std::time::Duration;

pub fn cases() -> Vec<Case> {
    vec![
        Case::single::<Guarded<STEADY>>(Setting::RulesSteady, NAME),
        Case::single::<Guarded<CHURN>>(Setting::RulesChurn, NAME),
    ]
}

/// Times are in nanoseconds.
struct Guarded<const MASK: u32> {
    state: State,
    guard: Guard,
    time_in_state: u64,
    chase_cooldown: u64,
    attack_cooldown: u64,
}

impl<const MASK: u32> Guarded<MASK> {
    #[inline(always)]
    fn switch(&mut self, from: u8, to: State) {
        self.guard.exit(from);
        match from {
            CHASE => self.chase_cooldown = nanos(self.guard.breather()),
            ATTACK => self.attack_cooldown = nanos(RELOAD),
            _ => {}
        }
        (self.state, self.time_in_state) = (to, 0);
        self.guard.enter(to as u8);
    }

    /// Goes on to a state that is ready, and otherwise back to the first.
    #[inline(always)]
    fn advance(&mut self, from: u8, to: State, cooldown: u64) {
        if self.guard.update::<MASK>(from) {
            if self.guard.is_fit() && cooldown == 0 {
                self.switch(from, to);
            } else {
                self.switch(from, State::Idle);
            }
        }
    }
}

impl<const MASK: u32> Agent for Guarded<MASK> {
    fn spawn(mut guard: Guard, state: u8) -> Self {
        guard.enter(state);
        let state = State::ALL[usize::from(state)];
        Self { state, guard, time_in_state: 0, chase_cooldown: 0, attack_cooldown: 0 }
    }

    #[inline(always)]
    fn tick(&mut self, dt: Duration) {
        let dt = nanos(dt);
        self.time_in_state += dt;
        self.chase_cooldown = self.chase_cooldown.saturating_sub(dt);
        self.attack_cooldown = self.attack_cooldown.saturating_sub(dt);
        match self.state {
            State::Idle => {
                if self.guard.update::<MASK>(IDLE) {
                    self.switch(IDLE, State::Patrol);
                }
            }
            State::Patrol => self.advance(PATROL, State::Chase, self.chase_cooldown),
            State::Chase => self.advance(CHASE, State::Attack, self.attack_cooldown),
            State::Attack => {
                if self.guard.update::<MASK>(ATTACK) && self.time_in_state > 0 {
                    self.switch(ATTACK, State::Idle);
                }
            }
        }
    }

    fn checksum(&self) -> u64 {
        self.guard.checksum()
    }
}

#[inline(always)]
#[expect(clippy::cast_possible_truncation, reason = "these times are short")]
fn nanos(time: Duration) -> u64 {
    time.as_nanos() as u64
}
