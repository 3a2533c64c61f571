//! One machine twice: with its states' data in the context, and in the variants of its enum.

use crate::case::{Agent, Case, handle};
use crate::setting::Setting;
use crate::workload::{ATTACK, CHASE, CHURN, Guard, IDLE, PATROL, STEADY, checksum};
use fsm_core::prelude::*;
use std::time::Duration;

pub const IN_CONTEXT: &str = "ours-in-context";
pub const IN_VARIANT: &str = "ours-in-variant";

pub fn cases() -> Vec<Case> {
    vec![
        Case::single::<Machine<Plain, PlainSet<STEADY>>>(Setting::FieldsSteady, IN_CONTEXT),
        Case::single::<Machine<Laden, LadenSet<STEADY>>>(Setting::FieldsSteady, IN_VARIANT),
        Case::single::<Machine<Plain, PlainSet<CHURN>>>(Setting::FieldsChurn, IN_CONTEXT),
        Case::single::<Machine<Laden, LadenSet<CHURN>>>(Setting::FieldsChurn, IN_VARIANT),
    ]
}

/// The allocations of 1,000 transitions, each with a save into a kept snapshot and a restore.
pub fn allocations() -> u64 {
    let mut agent = Machine::<Laden, LadenSet<CHURN>>::spawn(Guard::new(0), IDLE);
    let mut kept = agent.fsm.snapshot();
    let mut frame = || {
        agent.tick(Duration::ZERO);
        agent.fsm.snapshot_into(&mut kept);
        handle(agent.fsm.restore(&kept));
    };
    (0..8).for_each(|_| frame());
    allocation_counter::measure(|| (0..1_000).for_each(|_| frame())).count_total
}

/// A patrol counts its steps, a chase gets that count as its pace, and an attack adds the pace to `dealt`.
struct Soldier {
    guard: Guard,
    dealt: u32,
    /// The data of the active state, for the enum that has no fields.
    carried: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Soldier)]
enum Plain {
    Idle,
    Patrol,
    Chase,
    Attack,
}

#[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
#[fsm(context = Soldier)]
enum Laden {
    Idle,
    Patrol { steps: u32 },
    Chase { pace: u32 },
    Attack { force: u32 },
}

#[derive(Default)]
struct Work<const STATE: u8, const MASK: u32>;

impl<const STATE: u8, const MASK: u32> FsmState<Plain> for Work<STATE, MASK> {
    fn on_enter(&mut self, it: &mut Soldier, _: &mut FsmControl<Plain>) {
        it.guard.enter(STATE);
    }

    fn on_update(&mut self, it: &mut Soldier, fsm: &mut FsmControl<Plain>) {
        match STATE {
            IDLE => it.carried = 0,
            PATROL => it.carried = it.carried.wrapping_add(1),
            _ => it.dealt = it.dealt.wrapping_add(it.carried),
        }
        if it.guard.update::<MASK>(STATE) {
            fsm.set_current_state(
                [Plain::Patrol, Plain::Chase, Plain::Attack, Plain::Idle][usize::from(STATE)],
            );
        }
    }

    fn on_exit(&mut self, it: &mut Soldier, _: &mut FsmControl<Plain>) {
        it.guard.exit(STATE);
    }
}

impl<const STATE: u8, const MASK: u32> FsmState<Laden> for Work<STATE, MASK> {
    fn on_enter(&mut self, it: &mut Soldier, _: &mut FsmControl<Laden>) {
        it.guard.enter(STATE);
    }

    fn on_update(&mut self, it: &mut Soldier, fsm: &mut FsmControl<Laden>) {
        let next = match (STATE, fsm.own_state()) {
            (IDLE, _) => Laden::Patrol { steps: 0 },
            (PATROL, Some(Laden::Patrol { steps })) => {
                let steps = steps.wrapping_add(1);
                fsm.set_fields(Laden::Patrol { steps });
                Laden::Chase { pace: steps }
            }
            (CHASE, Some(Laden::Chase { pace })) => {
                it.dealt = it.dealt.wrapping_add(pace);
                Laden::Attack { force: pace }
            }
            (ATTACK, Some(Laden::Attack { force })) => {
                it.dealt = it.dealt.wrapping_add(force);
                Laden::Idle
            }
            _ => return,
        };
        if it.guard.update::<MASK>(STATE) {
            fsm.set_current_state(next);
        }
    }

    fn on_exit(&mut self, it: &mut Soldier, _: &mut FsmControl<Laden>) {
        it.guard.exit(STATE);
    }
}

macro_rules! state_set {
    ($name:ident, $key:ident) => {
        #[derive(Default, FsmStateSet)]
        #[fsm(key = $key)]
        struct $name<const MASK: u32> {
            idle: Work<IDLE, MASK>,
            patrol: Work<PATROL, MASK>,
            chase: Work<CHASE, MASK>,
            attack: Work<ATTACK, MASK>,
        }
    };
}

state_set!(PlainSet, Plain);
state_set!(LadenSet, Laden);

struct Machine<E: FsmEnum, S> {
    fsm: FsmManager<E, S>,
    soldier: Soldier,
}

impl<E, S> Agent for Machine<E, S>
where
    E: for<'a> FsmEnum<Context<'a> = Soldier>,
    S: FsmStateSet<Key = E> + Default + 'static,
    Self: Send,
{
    fn spawn(guard: Guard, _: u8) -> Self {
        let mut fsm = FsmManager::from_set(S::default());
        let mut soldier = Soldier { guard, dealt: 0, carried: 0 };
        handle(fsm.start(&mut soldier));
        Self { fsm, soldier }
    }

    #[inline(always)]
    fn tick(&mut self, dt: Duration) {
        handle(self.fsm.update(&mut self.soldier, dt));
    }

    fn checksum(&self) -> u64 {
        checksum([self.soldier.guard.checksum(), self.soldier.dealt.into()])
    }
}
