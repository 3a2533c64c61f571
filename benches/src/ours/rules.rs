//! A flat chart whose transitions are all declared, with guards and cooldowns.

use super::STRUCT;
use crate::case::{Agent, Case, handle};
use crate::setting::Setting;
use crate::workload::{ATTACK, CHASE, CHURN, Guard, IDLE, PATROL, RELOAD, STEADY};
use fsm_core::prelude::*;
use std::time::Duration;

pub fn cases() -> Vec<Case> {
    vec![
        Case::single::<steady::Machine>(Setting::RulesSteady, STRUCT),
        Case::single::<churn::Machine>(Setting::RulesChurn, STRUCT),
    ]
}

/// A state's work, with no transition in it.
#[derive(Default)]
pub struct Work<const STATE: u8>;

impl<E: for<'a> FsmKey<Context<'a> = Guard>, const STATE: u8> FsmState<E> for Work<STATE> {
    fn on_enter(&mut self, guard: &mut Guard, _: &mut FsmControl<E>) {
        guard.enter(STATE);
    }

    fn on_update(&mut self, guard: &mut Guard, _: &mut FsmControl<E>) {
        guard.update::<0>(STATE);
    }

    fn on_exit(&mut self, guard: &mut Guard, _: &mut FsmControl<E>) {
        guard.exit(STATE);
    }
}

// A key cannot be generic, so each mask has its own.
macro_rules! machine {
    ($module:ident, $mask:ident) => {
        mod $module {
            use super::*;

            #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
            #[fsm(context = Guard)]
            enum Duty {
                #[fsm(when(|it| it.moves_on::<$mask>() => Patrol))]
                Idle,
                #[fsm(when(|it| it.moves_on::<$mask>() && it.is_fit() => Chase))]
                #[fsm(when(|it| it.moves_on::<$mask>() => Idle))]
                Patrol,
                #[fsm(when(|it| it.moves_on::<$mask>() && it.is_fit() => Attack))]
                #[fsm(when(|it| it.moves_on::<$mask>() => Idle), cooldown = |it| it.breather())]
                Chase,
                #[fsm(when(|it, fsm| it.moves_on::<$mask>() && !fsm.time_in_state().is_zero() => Idle))]
                #[fsm(cooldown = RELOAD)]
                Attack,
            }

            #[derive(Default, FsmStateSet)]
            #[fsm(key = Duty)]
            struct Duties {
                idle: Work<IDLE>,
                patrol: Work<PATROL>,
                chase: Work<CHASE>,
                attack: Work<ATTACK>,
            }

            pub struct Machine {
                fsm: FsmManager<Duty, Duties>,
                guard: Guard,
            }

            impl Agent for Machine {
                fn spawn(mut guard: Guard, state: u8) -> Self {
                    let key = [Duty::Idle, Duty::Patrol, Duty::Chase, Duty::Attack][usize::from(state)];
                    let mut fsm = FsmManager::from_set(Duties::default());
                    handle(fsm.set_current_state(&mut guard, key));
                    Self { fsm, guard }
                }

                #[inline(always)]
                fn tick(&mut self, dt: Duration) {
                    handle(self.fsm.update(&mut self.guard, dt));
                }

                fn checksum(&self) -> u64 {
                    self.guard.checksum()
                }
            }
        }
    };
}

machine!(steady, STEADY);
machine!(churn, CHURN);
