//! The nested and the layered chart, in our structs of states and in boxes.

use super::{BOXED, STRUCT};
use crate::case::{Agent, Case, handle};
use crate::setting::Setting;
use crate::workload::{
    ALERT, ATTACK, CALM, CHASE, CHURN, Guard, IDLE, NestedGuard, PATIENCE, PATROL, STEADY, next,
};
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
    ]
}

/// A key that has the workload's four states under two parents.
trait TreeKey: for<'a> FsmKey<Context<'a> = NestedGuard> {
    const LEAVES: [Self; 4];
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = NestedGuard, parallel)]
#[rustfmt::skip]
enum Hero {
    Body,
        #[fsm(parent = Body)] Calm,
            #[fsm(parent = Calm)] Idle,
            #[fsm(parent = Calm)] Patrol,
        #[fsm(parent = Body)] Alert,
            #[fsm(parent = Alert)] Chase,
            #[fsm(parent = Alert)] Attack,
    Arms,
        #[fsm(parent = Arms)] Rest,
        #[fsm(parent = Arms)] Draw,
        #[fsm(parent = Arms)] Aim,
        #[fsm(parent = Arms)] Fire,
}

const ARMS: [Hero; 4] = [Hero::Rest, Hero::Draw, Hero::Aim, Hero::Fire];

/// Declares the struct of states of a [`TreeKey`], with any further fields.
macro_rules! tree_states {
    ($name:ident for $key:ident $(, $field:ident: $state:ty)*) => {
        impl TreeKey for $key {
            const LEAVES: [Self; 4] = [Self::Idle, Self::Patrol, Self::Chase, Self::Attack];
        }

        #[derive(Default, FsmStateSet)]
        #[fsm(key = $key)]
        struct $name<const MASK: u32> {
            calm: Work<CALM, MASK>,
            idle: Work<IDLE, MASK>,
            patrol: Work<PATROL, MASK>,
            alert: Work<ALERT, MASK>,
            chase: Work<CHASE, MASK>,
            attack: Work<ATTACK, MASK>,
            $($field: $state,)*
        }
    };
}

tree_states!(Nested for Duty);
tree_states!(Timed for TimedDuty);
tree_states!(Layered for Hero,
    rest: Arm<IDLE, MASK>, draw: Arm<PATROL, MASK>, aim: Arm<CHASE, MASK>, fire: Arm<ATTACK, MASK>);

#[derive(Default)]
struct Work<const STATE: u8, const MASK: u32>;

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
struct Arm<const STATE: u8, const MASK: u32>;

impl<const STATE: u8, const MASK: u32> FsmState<Hero> for Arm<STATE, MASK> {
    fn on_enter(&mut self, nested: &mut NestedGuard, _: &mut FsmControl<Hero>) {
        nested.arms.enter(STATE);
    }

    fn on_update(&mut self, nested: &mut NestedGuard, fsm: &mut FsmControl<Hero>) {
        if nested.arms.update::<MASK>(STATE) {
            fsm.set_current_state(ARMS[usize::from(next(STATE))]);
        }
    }

    fn on_exit(&mut self, nested: &mut NestedGuard, _: &mut FsmControl<Hero>) {
        nested.arms.exit(STATE);
    }
}

struct Machine<S: FsmStateSet> {
    fsm: FsmManager<S::Key, S>,
    nested: NestedGuard,
}

impl<S: FsmStateSet<Key: TreeKey>> Machine<S> {
    fn start(mut fsm: FsmManager<S::Key, S>, guard: Guard, state: u8) -> Self {
        let mut nested = NestedGuard::new(guard);
        handle(fsm.set_current_state(&mut nested, S::Key::LEAVES[usize::from(state)]));
        Self { fsm, nested }
    }
}

impl<S: FsmStateSet<Key: TreeKey> + Default + 'static> Agent for Machine<S>
where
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
