//! The nested and the layered chart, in our structs of states and in boxes.

use super::{BOXED, STRUCT, STRUCT_CROWD};
use crate::case::{Agent, Case, handle, plain_loop};
use crate::setting::Setting;
use crate::workload::{
    ALERT, ATTACK, CALM, CHASE, CHURN, CROWD, Guard, IDLE, NestedGuard, PATIENCE, PATROL, STEADY,
    next,
};
use fsm_core::observe::FsmObserver;
use fsm_core::prelude::*;
use std::time::Duration;

pub fn cases() -> Vec<Case> {
    vec![
        Case::single::<Machine<Nested<STEADY>>>(Setting::NestedSteady, STRUCT),
        Case::single::<Machine<Nested<CHURN>>>(Setting::NestedChurn, STRUCT),
        Case::single::<Machine<Timed<STEADY>>>(Setting::TimedSteady, STRUCT),
        Case::single::<Machine<Timed<CHURN>>>(Setting::TimedChurn, STRUCT),
        Case::single::<Machine<Layered<STEADY>>>(Setting::LayeredSteady, STRUCT),
        Case::single::<Machine<Layered<CHURN>>>(Setting::LayeredChurn, STRUCT),
        Case::single::<Boxed<STEADY>>(Setting::LayeredSteady, BOXED),
        Case::single::<Boxed<CHURN>>(Setting::LayeredChurn, BOXED),
        Case::crowd::<Machine<Layered<CROWD>>>(Setting::Heroes100k, STRUCT, plain_loop),
        Case::crowd::<Machine<Layered<CROWD>>>(Setting::Heroes100k, STRUCT_CROWD, |heroes, dt| {
            handle(FsmManager::<Hero, _>::update_crowd(heroes, dt, |hero, turn| {
                turn.run(&mut hero.fsm, &mut hero.nested);
            }));
        }),
    ]
}

/// A key that has the workload's four states under two parents.
pub trait TreeKey: for<'a> FsmEnum<Context<'a> = NestedGuard> {
    const LEAVES: [Self; 4];
}

/// A key that also has the four states of the second layer.
pub trait HeroKey: TreeKey {
    const ARMS: [Self; 4];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = NestedGuard)]
#[rustfmt::skip]
enum Duty {
    Calm,
        #[fsm(parent = Calm)] Idle,
        #[fsm(parent = Calm)] Patrol,
    Alert,
        #[fsm(parent = Alert)] Chase,
        #[fsm(parent = Alert)] Attack,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = NestedGuard)]
#[rustfmt::skip]
enum TimedDuty {
    Calm,
        #[fsm(parent = Calm, after(PATIENCE => Patrol))] Idle,
        #[fsm(parent = Calm, after(PATIENCE => Chase))] Patrol,
    Alert,
        #[fsm(parent = Alert, after(PATIENCE => Attack))] Chase,
        #[fsm(parent = Alert, after(PATIENCE => Idle))] Attack,
}

/// Declares the struct of states of a [`TreeKey`], with any further fields.
macro_rules! tree_states {
    ($name:ident for $key:ident, $work:ident $(, $field:ident: $state:ty)*) => {
        impl TreeKey for $key {
            const LEAVES: [Self; 4] = [Self::Idle, Self::Patrol, Self::Chase, Self::Attack];
        }

        #[derive(Default, FsmStateSet)]
        #[fsm(key = $key)]
        struct $name<const MASK: u32> {
            calm: $work<CALM, MASK>,
            idle: $work<IDLE, MASK>,
            patrol: $work<PATROL, MASK>,
            alert: $work<ALERT, MASK>,
            chase: $work<CHASE, MASK>,
            attack: $work<ATTACK, MASK>,
            $($field: $state,)*
        }
    };
}
pub(super) use tree_states;

/// Declares the layered chart and its struct of states. It may be closed, or have spare states.
macro_rules! hero {
    ($name:ident for $key:ident, $work:ident $(, closed by $to:ident)? $(, spare $($spare:ident)*)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
        #[fsm(context = NestedGuard, parallel)]
        #[allow(non_camel_case_types, reason = "a spare variant has the name of its field")]
        enum $key {
            Body,
                #[fsm(parent = Body)] Calm,
                    #[fsm(parent = Calm $(, $to(Patrol))?)] Idle,
                    #[fsm(parent = Calm $(, $to(Chase))?)] Patrol,
                #[fsm(parent = Body)] Alert,
                    #[fsm(parent = Alert $(, $to(Attack))?)] Chase,
                    #[fsm(parent = Alert $(, $to(Idle))?)] Attack,
                $($(#[fsm(parent = Body)] $spare,)*)?
            Arms,
                #[fsm(parent = Arms $(, $to(Draw))?)] Rest,
                #[fsm(parent = Arms $(, $to(Aim))?)] Draw,
                #[fsm(parent = Arms $(, $to(Fire))?)] Aim,
                #[fsm(parent = Arms $(, $to(Rest))?)] Fire,
        }

        impl HeroKey for $key {
            const ARMS: [Self; 4] = [Self::Rest, Self::Draw, Self::Aim, Self::Fire];
        }

        tree_states!($name for $key, $work, rest: Arm<IDLE, MASK>, draw: Arm<PATROL, MASK>,
            aim: Arm<CHASE, MASK>, fire: Arm<ATTACK, MASK> $($(, $spare: $work<PATROL, MASK>)*)?);
    };
}
pub(super) use hero;

tree_states!(Nested for Duty, Work);
tree_states!(Timed for TimedDuty, Work);
hero!(Layered for Hero, Work);

#[derive(Default)]
pub struct Work<const STATE: u8, const MASK: u32>;

impl<E: TreeKey, const STATE: u8, const MASK: u32> FsmState<E> for Work<STATE, MASK> {
    fn on_enter(&mut self, nested: &mut NestedGuard, _: &mut FsmControl<E>) {
        nested.guard.enter(STATE);
    }

    fn on_update(&mut self, nested: &mut NestedGuard, fsm: &mut FsmControl<E>) {
        if matches!(STATE, CALM | ALERT) {
            nested.update_parent(STATE);
        } else if nested.guard.update::<MASK>(STATE) {
            fsm.set_current_state(E::LEAVES[usize::from(next(STATE))]);
        }
    }

    fn on_exit(&mut self, nested: &mut NestedGuard, _: &mut FsmControl<E>) {
        nested.guard.exit(STATE);
    }
}

/// A state of the second layer.
#[derive(Default)]
pub struct Arm<const STATE: u8, const MASK: u32>;

impl<E: HeroKey, const STATE: u8, const MASK: u32> FsmState<E> for Arm<STATE, MASK> {
    fn on_enter(&mut self, nested: &mut NestedGuard, _: &mut FsmControl<E>) {
        nested.arms.enter(STATE);
    }

    fn on_update(&mut self, nested: &mut NestedGuard, fsm: &mut FsmControl<E>) {
        if nested.arms.update::<MASK>(STATE) {
            fsm.set_current_state(E::ARMS[usize::from(next(STATE))]);
        }
    }

    fn on_exit(&mut self, nested: &mut NestedGuard, _: &mut FsmControl<E>) {
        nested.arms.exit(STATE);
    }
}

pub struct Machine<S: FsmStateSet, O = ()> {
    pub fsm: FsmManager<S::Key, S, O>,
    nested: NestedGuard,
}

impl<S: FsmStateSet<Key: TreeKey>, O: FsmObserver<S::Key>> Machine<S, O> {
    fn start(mut fsm: FsmManager<S::Key, S, O>, guard: Guard, state: u8) -> Self {
        let mut nested = NestedGuard::new(guard);
        handle(fsm.set_current_state(&mut nested, S::Key::LEAVES[usize::from(state)]));
        Self { fsm, nested }
    }
}

impl<S, O> Agent for Machine<S, O>
where
    S: FsmStateSet<Key: TreeKey> + Default + 'static,
    O: FsmObserver<S::Key> + Default + 'static,
    Self: Send,
{
    fn spawn(guard: Guard, state: u8) -> Self {
        Self::start(FsmManager::default(), guard, state)
    }

    #[inline(always)]
    fn tick(&mut self, dt: Duration) {
        handle(self.fsm.update(&mut self.nested, dt));
    }

    fn checksum(&self) -> u64 {
        self.nested.checksum()
    }
}

struct Boxed<const MASK: u32>(Machine<BoxedStates<Hero>>);

impl<const MASK: u32> Agent for Boxed<MASK> {
    fn spawn(guard: Guard, state: u8) -> Self {
        let it = Layered::<MASK>::default();
        let mut fsm = FsmManager::new();
        handle(fsm.add_state(Hero::Calm, it.calm));
        handle(fsm.add_state(Hero::Idle, it.idle));
        handle(fsm.add_state(Hero::Patrol, it.patrol));
        handle(fsm.add_state(Hero::Alert, it.alert));
        handle(fsm.add_state(Hero::Chase, it.chase));
        handle(fsm.add_state(Hero::Attack, it.attack));
        handle(fsm.add_state(Hero::Rest, it.rest));
        handle(fsm.add_state(Hero::Draw, it.draw));
        handle(fsm.add_state(Hero::Aim, it.aim));
        handle(fsm.add_state(Hero::Fire, it.fire));
        Self(Machine::start(fsm, guard, state))
    }

    #[inline(always)]
    fn tick(&mut self, dt: Duration) {
        self.0.tick(dt);
    }

    fn checksum(&self) -> u64 {
        self.0.checksum()
    }
}
