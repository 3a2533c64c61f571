//! The baseline for each verb: a message, a timer, a transition from outside, the stack, and a new machine.

use super::hand_match::{NAME, State};
use crate::case::{Agent, Case};
use crate::setting::Setting;
use crate::workload::{ALERT, CALM, Guard, IDLE, Input, NestedGuard, TICK};
use std::hint::black_box;
use std::time::Duration;

pub fn cases() -> Vec<Case> {
    fn case<const SETTING: u8>() -> Case {
        Case::single::<Machine<SETTING>>(
            <Setting as strum::VariantArray>::VARIANTS[usize::from(SETTING)],
            NAME,
        )
    }

    vec![
        case::<SEND>(),
        case::<NESTED_SEND>(),
        case::<TIMER>(),
        case::<SET>(),
        case::<STACK>(),
        case::<SPAWN>(),
    ]
}

const SEND: u8 = Setting::Send as u8;
const NESTED_SEND: u8 = Setting::NestedSend as u8;
const TIMER: u8 = Setting::Timer as u8;
const SET: u8 = Setting::Set as u8;
const STACK: u8 = Setting::Stack as u8;
const SPAWN: u8 = Setting::Spawn as u8;

struct Machine<const SETTING: u8> {
    state: State,
    nanos: u64,
    paused: Vec<(State, u64)>,
    data: NestedGuard,
}

impl<const SETTING: u8> Machine<SETTING> {
    #[inline(always)]
    fn go(&mut self, from: State, to: State) {
        self.data.guard.exit(from as u8);
        self.state = to;
        self.data.guard.enter(to as u8);
    }

    #[inline(always)]
    fn send(&mut self) {
        use State::{Attack, Chase, Idle, Patrol};

        match (self.state, self.data.draw_input()) {
            (Idle, Input::Step) => self.go(Idle, Patrol),
            (Idle, Input::Leap) => self.go(Idle, Chase),
            (Patrol, Input::Step) => self.go(Patrol, Chase),
            (Patrol, Input::Leap) => self.go(Patrol, Attack),
            (Chase, Input::Step) => self.go(Chase, Attack),
            (Chase, Input::Leap) => self.go(Chase, Idle),
            (Attack, Input::Step) => self.go(Attack, Idle),
            (Attack, Input::Leap) => self.go(Attack, Patrol),
        }
    }

    #[inline(always)]
    fn nested_send(&mut self) {
        use State::{Attack, Chase, Idle, Patrol};

        match (self.state, self.data.draw_input()) {
            (Idle, Input::Step) => self.go(Idle, Patrol),
            (Patrol, Input::Step) => self.go(Patrol, Idle),
            (Chase, Input::Step) => self.go(Chase, Attack),
            (Attack, Input::Step) => self.go(Attack, Chase),
            (Idle | Patrol, Input::Leap) => self.change_parent(CALM, ALERT, Chase),
            (Chase | Attack, Input::Leap) => self.change_parent(ALERT, CALM, Idle),
        }
    }

    #[inline(always)]
    fn change_parent(&mut self, from: u8, to: u8, initial: State) {
        let guard = &mut self.data.guard;
        guard.exit(self.state as u8);
        guard.exit(from);
        self.state = initial;
        guard.enter(to);
        guard.enter(initial as u8);
    }

    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "a frame is short")]
    fn update(&mut self, state: State, next: State, dt: Duration) {
        self.nanos += dt.as_nanos() as u64;
        self.data.work(state as u8, false);
        if let Some(overdue) = self.nanos.checked_sub(TICK.as_nanos() as u64) {
            self.nanos = overdue;
            self.go(state, next);
        }
    }

    #[inline(always)]
    fn push_or_pop(&mut self) {
        let to = State::ALL[usize::from(self.data.draw_state())];
        if let Some(resumed) = self.paused.pop() {
            self.data.guard.exit(self.state as u8);
            (self.state, self.nanos) = resumed;
        } else {
            self.paused.push((self.state, self.nanos));
            (self.state, self.nanos) = (to, 0);
            self.data.guard.enter(to as u8);
        }
    }
}

impl<const SETTING: u8> Agent for Machine<SETTING> {
    fn spawn(mut guard: Guard, _: u8) -> Self {
        match SETTING {
            SPAWN => {}
            NESTED_SEND => [CALM, IDLE].into_iter().for_each(|state| guard.enter(state)),
            _ => guard.enter(IDLE),
        }
        Self { state: State::Idle, nanos: 0, paused: Vec::new(), data: NestedGuard::new(guard) }
    }

    #[inline(always)]
    fn tick(&mut self, dt: Duration) {
        match SETTING {
            SEND => self.send(),
            NESTED_SEND => self.nested_send(),
            TIMER => match self.state {
                State::Idle => self.update(State::Idle, State::Patrol, dt),
                State::Patrol => self.update(State::Patrol, State::Chase, dt),
                State::Chase => self.update(State::Chase, State::Attack, dt),
                State::Attack => self.update(State::Attack, State::Idle, dt),
            },
            SET => {
                let to = State::ALL[usize::from(self.data.draw_state())];
                self.go(self.state, to);
            }
            STACK => self.push_or_pop(),
            _ => {
                self.data.guard.enter(IDLE);
                black_box(&mut (State::Idle, 0_u64));
            }
        }
    }

    fn checksum(&self) -> u64 {
        self.data.checksum()
    }
}
