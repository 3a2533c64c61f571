//! A stack and a coroutine by hand: a `Vec` of states with their times, and a countdown.

use super::hand_match::NAME;
use crate::case::{Agent, Case};
use crate::setting::Setting;
use crate::workload::{ATTACK, CHURN, Guard, IDLE, PATIENCE, PATROL};
use std::time::Duration;

pub fn cases() -> Vec<Case> {
    vec![
        Case::single::<Stacked>(Setting::Stack, NAME),
        Case::single::<Beat>(Setting::Waiting, NAME),
    ]
}

struct Stacked {
    active: (u8, Duration),
    paused: Vec<(u8, Duration)>,
    guard: Guard,
}

impl Agent for Stacked {
    fn spawn(mut guard: Guard, _: u8) -> Self {
        guard.enter(IDLE);
        Self { active: (IDLE, Duration::ZERO), paused: Vec::new(), guard }
    }

    #[inline(always)]
    fn tick(&mut self, dt: Duration) {
        self.active.1 += dt;
        if self.active.0 == IDLE {
            self.guard.update::<CHURN>(IDLE);
            self.paused.push(std::mem::replace(&mut self.active, (PATROL, Duration::ZERO)));
            self.guard.enter(PATROL);
        } else if let Some(resumed) = self.paused.pop() {
            self.guard.update::<CHURN>(PATROL);
            self.guard.exit(PATROL);
            self.active = resumed;
        }
    }

    fn checksum(&self) -> u64 {
        self.guard.checksum()
    }
}

struct Beat {
    waited: Duration,
    guard: Guard,
}

impl Agent for Beat {
    fn spawn(guard: Guard, _: u8) -> Self {
        Self { waited: Duration::ZERO, guard }
    }

    #[inline(always)]
    fn tick(&mut self, dt: Duration) {
        self.waited += dt;
        while let Some(rest) = self.waited.checked_sub(PATIENCE) {
            self.waited = rest;
            self.guard.update::<CHURN>(ATTACK);
        }
    }

    fn checksum(&self) -> u64 {
        self.guard.checksum()
    }
}
