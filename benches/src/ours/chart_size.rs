//! The same three active states in a small chart and a large one, with boxed states.

use crate::case::{Agent, Case, handle};
use crate::setting::Setting;
use crate::workload::Guard;
use fsm_core::prelude::*;
use std::time::Duration;

const SMALL: &str = "ours-10-states";
const LARGE: &str = "ours-1000-states";

pub fn cases() -> Vec<Case> {
    vec![
        Case::single::<Update<Small>>(Setting::ChartUpdate, SMALL),
        Case::single::<Update<Large>>(Setting::ChartUpdate, LARGE),
        Case::single::<Transition<Small>>(Setting::ChartTransition, SMALL),
        Case::single::<Transition<Large>>(Setting::ChartTransition, LARGE),
        Case::single::<Message<Small>>(Setting::ChartMessage, SMALL),
        Case::single::<Message<Large>>(Setting::ChartMessage, LARGE),
    ]
}

/// The first and last leaves, so that any search through the chart shows in the figures.
trait Ends: FsmSendKey + for<'a> FsmKey<Context<'a> = u64, Message = ()> {
    const FIRST: Self;
    const LAST: Self;
}

include!(concat!(env!("OUT_DIR"), "/charts.rs"));

/// Counts its hooks.
struct Count;

impl<E: Ends> FsmState<E> for Count {
    fn on_enter(&mut self, hooks: &mut u64, _: &mut FsmControl<E>) {
        *hooks += 1;
    }

    fn on_update(&mut self, hooks: &mut u64, _: &mut FsmControl<E>) {
        *hooks += 1;
    }

    fn on_message(&mut self, hooks: &mut u64, (): &(), _: &mut FsmControl<E>) -> Handled {
        *hooks += 1;
        Handled::No
    }

    fn on_exit(&mut self, hooks: &mut u64, _: &mut FsmControl<E>) {
        *hooks += 1;
    }
}

/// A tick updates three states.
struct Update<E: Ends> {
    fsm: FsmManager<E>,
    hooks: u64,
}

impl<E: Ends> Agent for Update<E> {
    fn spawn(_: Guard, _: u8) -> Self {
        let mut fsm = FsmManager::new();
        let mut hooks = 0;
        handle(fsm.set_current_state(&mut hooks, E::LAST));
        Self { fsm, hooks }
    }

    #[inline(always)]
    fn tick(&mut self, dt: Duration) {
        handle(self.fsm.update(&mut self.hooks, dt));
    }

    fn checksum(&self) -> u64 {
        self.hooks
    }
}

/// A tick exits three states and enters three, at the other end of the chart.
struct Transition<E: Ends> {
    machine: Update<E>,
    targets: [E; 2],
}

impl<E: Ends> Agent for Transition<E> {
    fn spawn(guard: Guard, state: u8) -> Self {
        Self { machine: Update::spawn(guard, state), targets: [E::FIRST, E::LAST] }
    }

    #[inline(always)]
    fn tick(&mut self, _: Duration) {
        let Update { fsm, hooks } = &mut self.machine;
        handle(fsm.set_current_state(hooks, self.targets[0]));
        self.targets.reverse();
    }

    fn checksum(&self) -> u64 {
        self.machine.hooks
    }
}

/// A tick offers a message to three states, of which none handles it.
struct Message<E: Ends>(Update<E>);

impl<E: Ends> Agent for Message<E> {
    fn spawn(guard: Guard, state: u8) -> Self {
        Self(Update::spawn(guard, state))
    }

    #[inline(always)]
    fn tick(&mut self, _: Duration) {
        handle(self.0.fsm.send(&mut self.0.hooks, ()));
    }

    fn checksum(&self) -> u64 {
        self.0.hooks
    }
}
