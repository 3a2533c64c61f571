//! The baseline for the hero: a `match` for each layer, with a time in state.

use super::hand_match::NAME;
use crate::case::{Agent, Case};
use crate::setting::Setting;
use crate::workload::{
    AIRTIME, ATTACK, CALM, CHASE, Guard, IDLE, Input, NestedGuard, PATROL, RECOVERY, SWING,
};
use std::time::Duration;

pub fn cases() -> Vec<Case> {
    vec![
        Case::single::<Hero<false>>(Setting::Hero, NAME),
        Case::single::<Hero<true>>(Setting::HeroHistory, NAME),
    ]
}

#[derive(Clone, Copy)]
#[repr(u8)]
enum Body {
    Idle = IDLE,
    Run = PATROL,
    Air = CHASE,
}

#[derive(Clone, Copy)]
#[repr(u8)]
enum Arms {
    Ready = IDLE,
    Recover = PATROL,
    Fire = ATTACK,
}

struct Hero<const HAS_HISTORY: bool> {
    body: Body,
    on_the_ground: Body,
    arms: Arms,
    nanos_in_air: u64,
    nanos_in_arms: u64,
    data: NestedGuard,
}

#[expect(clippy::cast_possible_truncation, reason = "these times are short")]
const fn nanos(time: Duration) -> u64 {
    time.as_nanos() as u64
}

impl<const HAS_HISTORY: bool> Hero<HAS_HISTORY> {
    #[inline(always)]
    fn send(&mut self, input: Input) {
        match (input, self.body, self.arms) {
            (Input::Leap, Body::Idle | Body::Run, _) => {
                self.data.guard.exit(self.body as u8);
                self.data.guard.exit(CALM);
                if HAS_HISTORY {
                    self.on_the_ground = self.body;
                }
                (self.body, self.nanos_in_air) = (Body::Air, 0);
                self.data.guard.enter(CHASE);
            }
            (Input::Step, _, Arms::Ready) => self.move_arms(Arms::Ready, Arms::Fire, 0),
            _ => {}
        }
    }

    #[inline(always)]
    fn walk(&mut self, state: Body, other: Body) {
        self.data.work(CALM, false);
        self.data.work(state as u8, false);
        if self.data.changes_pace() {
            self.data.guard.exit(state as u8);
            self.body = other;
            self.data.guard.enter(other as u8);
        }
    }

    #[inline(always)]
    fn fly(&mut self, dt: u64) {
        self.nanos_in_air += dt;
        self.data.work(CHASE, false);
        if self.nanos_in_air >= nanos(AIRTIME) {
            self.data.guard.exit(CHASE);
            self.body = if HAS_HISTORY { self.on_the_ground } else { Body::Idle };
            self.data.guard.enter(CALM);
            self.data.guard.enter(self.body as u8);
        }
    }

    #[inline(always)]
    fn wait(&mut self, state: Arms, time: Duration, next: Arms, dt: u64) {
        self.nanos_in_arms += dt;
        self.data.work(state as u8, true);
        if let Some(overdue) = self.nanos_in_arms.checked_sub(nanos(time)) {
            self.move_arms(state, next, overdue);
        }
    }

    #[inline(always)]
    fn move_arms(&mut self, from: Arms, to: Arms, overdue: u64) {
        self.data.arms.exit(from as u8);
        (self.arms, self.nanos_in_arms) = (to, overdue);
        self.data.arms.enter(to as u8);
    }
}

impl<const HAS_HISTORY: bool> Agent for Hero<HAS_HISTORY> {
    fn spawn(guard: Guard, _: u8) -> Self {
        let mut data = NestedGuard::new(guard);
        data.guard.enter(CALM);
        data.guard.enter(IDLE);
        data.arms.enter(IDLE);
        Self {
            body: Body::Idle,
            on_the_ground: Body::Idle,
            arms: Arms::Ready,
            nanos_in_air: 0,
            nanos_in_arms: 0,
            data,
        }
    }

    #[inline(always)]
    fn tick(&mut self, dt: Duration) {
        if let Some(input) = self.data.press() {
            self.send(input);
        }
        match self.body {
            Body::Idle => self.walk(Body::Idle, Body::Run),
            Body::Run => self.walk(Body::Run, Body::Idle),
            Body::Air => self.fly(nanos(dt)),
        }
        match self.arms {
            Arms::Ready => self.data.work(IDLE, true),
            Arms::Fire => self.wait(Arms::Fire, SWING, Arms::Recover, nanos(dt)),
            Arms::Recover => self.wait(Arms::Recover, RECOVERY, Arms::Ready, nanos(dt)),
        }
    }

    fn checksum(&self) -> u64 {
        self.data.checksum()
    }
}
