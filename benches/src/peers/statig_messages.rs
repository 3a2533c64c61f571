//! Messages in statig, to a flat chart and to a nested one.
#![allow(
    clippy::trivially_copy_pass_by_ref,
    clippy::wildcard_imports,
    reason = "statig's macro sets the signatures"
)]

use super::statig::NAME;
use crate::case::{Agent, Case};
use crate::setting::Setting;
use crate::workload::{ALERT, ATTACK, CALM, CHASE, Guard, IDLE, Input, NestedGuard, PATROL};
use statig::blocking::InitializedStateMachine;
use statig::prelude::*;
use std::time::Duration;

pub fn cases() -> Vec<Case> {
    vec![
        Case::single::<flat::Machine>(Setting::Send, NAME),
        Case::single::<nested::Machine>(Setting::NestedSend, NAME),
    ]
}

macro_rules! agent {
    () => {
        pub struct Machine(InitializedStateMachine<Duties>, NestedGuard);

        impl Agent for Machine {
            fn spawn(guard: Guard, _: u8) -> Self {
                let mut data = NestedGuard::new(guard);
                Self(Duties.uninitialized_state_machine().init_with_context(&mut data), data)
            }

            #[inline(always)]
            fn tick(&mut self, _: Duration) {
                let input = self.1.draw_input();
                self.0.handle_with_context(&input, &mut self.1);
            }

            fn checksum(&self) -> u64 {
                self.1.checksum()
            }
        }
    };
}

mod flat {
    use super::*;

    #[derive(Default)]
    pub struct Duties;

    #[state_machine(initial = "State::idle()")]
    impl Duties {
        #[state(entry_action = "enter_idle", exit_action = "exit_idle")]
        fn idle(event: &Input, context: &mut NestedGuard) -> Outcome<State> {
            _ = context; // statig learns the type of the context from a state.
            Transition(match event {
                Input::Step => State::patrol(),
                Input::Leap => State::chase(),
            })
        }

        #[state(entry_action = "enter_patrol", exit_action = "exit_patrol")]
        fn patrol(event: &Input) -> Outcome<State> {
            Transition(match event {
                Input::Step => State::chase(),
                Input::Leap => State::attack(),
            })
        }

        #[state(entry_action = "enter_chase", exit_action = "exit_chase")]
        fn chase(event: &Input) -> Outcome<State> {
            Transition(match event {
                Input::Step => State::attack(),
                Input::Leap => State::idle(),
            })
        }

        #[state(entry_action = "enter_attack", exit_action = "exit_attack")]
        fn attack(event: &Input) -> Outcome<State> {
            Transition(match event {
                Input::Step => State::idle(),
                Input::Leap => State::patrol(),
            })
        }

        #[action]
        fn enter_idle(context: &mut NestedGuard) {
            context.guard.enter(IDLE);
        }

        #[action]
        fn exit_idle(context: &mut NestedGuard) {
            context.guard.exit(IDLE);
        }

        #[action]
        fn enter_patrol(context: &mut NestedGuard) {
            context.guard.enter(PATROL);
        }

        #[action]
        fn exit_patrol(context: &mut NestedGuard) {
            context.guard.exit(PATROL);
        }

        #[action]
        fn enter_chase(context: &mut NestedGuard) {
            context.guard.enter(CHASE);
        }

        #[action]
        fn exit_chase(context: &mut NestedGuard) {
            context.guard.exit(CHASE);
        }

        #[action]
        fn enter_attack(context: &mut NestedGuard) {
            context.guard.enter(ATTACK);
        }

        #[action]
        fn exit_attack(context: &mut NestedGuard) {
            context.guard.exit(ATTACK);
        }
    }

    agent!();
}

mod nested {
    use super::*;

    #[derive(Default)]
    pub struct Duties;

    #[state_machine(initial = "State::idle()")]
    impl Duties {
        #[superstate(entry_action = "enter_calm", exit_action = "exit_calm")]
        fn calm(event: &Input) -> Outcome<State> {
            if let Input::Leap = event { Transition(State::chase()) } else { Super }
        }

        #[superstate(entry_action = "enter_alert", exit_action = "exit_alert")]
        fn alert(event: &Input) -> Outcome<State> {
            if let Input::Leap = event { Transition(State::idle()) } else { Super }
        }

        #[state(superstate = "calm", entry_action = "enter_idle", exit_action = "exit_idle")]
        fn idle(event: &Input, context: &mut NestedGuard) -> Outcome<State> {
            _ = context; // statig learns the type of the context from a state.
            if let Input::Step = event { Transition(State::patrol()) } else { Super }
        }

        #[state(superstate = "calm", entry_action = "enter_patrol", exit_action = "exit_patrol")]
        fn patrol(event: &Input) -> Outcome<State> {
            if let Input::Step = event { Transition(State::idle()) } else { Super }
        }

        #[state(superstate = "alert", entry_action = "enter_chase", exit_action = "exit_chase")]
        fn chase(event: &Input) -> Outcome<State> {
            if let Input::Step = event { Transition(State::attack()) } else { Super }
        }

        #[state(superstate = "alert", entry_action = "enter_attack", exit_action = "exit_attack")]
        fn attack(event: &Input) -> Outcome<State> {
            if let Input::Step = event { Transition(State::chase()) } else { Super }
        }

        #[action]
        fn enter_calm(context: &mut NestedGuard) {
            context.guard.enter(CALM);
        }

        #[action]
        fn exit_calm(context: &mut NestedGuard) {
            context.guard.exit(CALM);
        }

        #[action]
        fn enter_alert(context: &mut NestedGuard) {
            context.guard.enter(ALERT);
        }

        #[action]
        fn exit_alert(context: &mut NestedGuard) {
            context.guard.exit(ALERT);
        }

        #[action]
        fn enter_idle(context: &mut NestedGuard) {
            context.guard.enter(IDLE);
        }

        #[action]
        fn exit_idle(context: &mut NestedGuard) {
            context.guard.exit(IDLE);
        }

        #[action]
        fn enter_patrol(context: &mut NestedGuard) {
            context.guard.enter(PATROL);
        }

        #[action]
        fn exit_patrol(context: &mut NestedGuard) {
            context.guard.exit(PATROL);
        }

        #[action]
        fn enter_chase(context: &mut NestedGuard) {
            context.guard.enter(CHASE);
        }

        #[action]
        fn exit_chase(context: &mut NestedGuard) {
            context.guard.exit(CHASE);
        }

        #[action]
        fn enter_attack(context: &mut NestedGuard) {
            context.guard.enter(ATTACK);
        }

        #[action]
        fn exit_attack(context: &mut NestedGuard) {
            context.guard.exit(ATTACK);
        }
    }

    agent!();
}
