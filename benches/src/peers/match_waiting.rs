//! A coroutine by hand: a countdown.

use super::hand_match::NAME;
use crate::case::{Agent, Case};
use crate::setting::Setting;
use crate::workload::{ATTACK, CHURN, Guard, PATIENCE};
use std::time::Duration;

pub fn cases() -> Vec<Case> {
    vec![Case::single::<Beat>(Setting::Waiting, NAME)]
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
