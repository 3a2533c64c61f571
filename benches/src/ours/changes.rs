//! The layered chart after each of the ordinary changes that a game makes to it.

use super::trees::{Arm, HeroKey, Machine, TreeKey, Work, hero, tree_states};
use crate::case::{Agent, Case, handle};
use crate::setting::Setting;
use crate::workload::{
    ALERT, ATTACK, CALM, CHASE, CHURN, Guard, IDLE, NestedGuard, PATROL, STEADY,
};
use fsm_core::observe::{FsmEvent, FsmObserver, FsmView};
use fsm_core::prelude::*;
use std::hint::black_box;
use std::time::Duration;

pub fn cases() -> Vec<Case> {
    let mut cases = cases_with::<STEADY>(Setting::LayeredSteady);
    cases.extend(cases_with::<CHURN>(Setting::LayeredChurn));
    cases
}

fn cases_with<const MASK: u32>(setting: Setting) -> Vec<Case> {
    vec![
        Case::single::<CalledTwice<MASK>>(setting, "ours-second-caller"),
        Case::single::<Machine<Led<MASK>>>(setting, "ours-parent-asks"),
        Case::single::<Machine<Closed<MASK>>>(setting, "ours-closed"),
        Case::single::<Machine<Plain<MASK>, Counter>>(setting, "ours-observed"),
        Case::single::<AfterAPop<MASK>>(setting, "ours-after-a-pop"),
        Case::single::<Machine<Large<MASK>>>(setting, "ours-33-states"),
        Case::single::<Machine<Larger<MASK>>>(setting, "ours-65-states"),
    ]
}

hero!(Plain for Hero, Work);
hero!(Led for LedHero, Leader);
hero!(Closed for ClosedHero, Work, closed by to);
hero!(Large for LargeHero, Work, spare a b c d e f g h i j k l m n o p q r s t u);
hero!(Larger for LargerHero, Work, spare a b c d e f g h i j k l m n o p q r s t u v w x y z
    aa ab ac ad ae af ag ah ai aj ak al am an ao ap aq ar at au av aw ax ay az ba bb);

/// As [`Work`], but a parent does its child's last tick, and asks for the transition.
#[derive(Default)]
struct Leader<const STATE: u8, const MASK: u32>(Work<STATE, MASK>);

impl<E: TreeKey, const STATE: u8, const MASK: u32> FsmState<E> for Leader<STATE, MASK> {
    fn on_enter(&mut self, nested: &mut NestedGuard, fsm: &mut FsmControl<E>) {
        self.0.on_enter(nested, fsm);
    }

    fn on_update(&mut self, nested: &mut NestedGuard, fsm: &mut FsmControl<E>) {
        if !matches!(STATE, CALM | ALERT) {
            nested.guard.update::<MASK>(STATE);
            return;
        }
        nested.update_parent(STATE);
        if nested.guard.will_move_on::<MASK>() {
            let is_first =
                fsm.is_in(E::LEAVES[usize::from(if STATE == CALM { IDLE } else { CHASE })]);
            match (STATE, is_first) {
                (CALM, true) => Work::<IDLE, CHURN>.on_update(nested, fsm),
                (CALM, false) => Work::<PATROL, CHURN>.on_update(nested, fsm),
                (_, true) => Work::<CHASE, CHURN>.on_update(nested, fsm),
                (_, false) => Work::<ATTACK, CHURN>.on_update(nested, fsm),
            }
        }
    }

    fn on_exit(&mut self, nested: &mut NestedGuard, fsm: &mut FsmControl<E>) {
        self.0.on_exit(nested, fsm);
    }
}

/// Counts transitions.
#[derive(Default)]
struct Counter(u64);

impl<E: FsmKey> FsmObserver<E> for Counter {
    fn observe(&mut self, event: &FsmEvent<'_, E>, _: FsmView<'_, E>) {
        self.0 += u64::from(matches!(event, FsmEvent::Transition { .. }));
    }
}

/// The program calls `update` in a second place too.
struct CalledTwice<const MASK: u32>(Machine<Plain<MASK>>);

impl<const MASK: u32> Agent for CalledTwice<MASK> {
    fn spawn(guard: Guard, state: u8) -> Self {
        let mut machine = Machine::<Plain<MASK>>::spawn(guard, state);
        if black_box(false) {
            machine.tick(black_box(Duration::ZERO));
        }
        Self(machine)
    }

    #[inline(always)]
    fn tick(&mut self, dt: Duration) {
        self.0.tick(dt);
    }

    fn checksum(&self) -> u64 {
        self.0.checksum()
    }
}

/// The machine has once pushed a state, and popped it.
struct AfterAPop<const MASK: u32>(Machine<Plain<MASK>>);

impl<const MASK: u32> Agent for AfterAPop<MASK> {
    fn spawn(guard: Guard, state: u8) -> Self {
        let mut machine = Machine::<Plain<MASK>>::spawn(guard, state);
        let elsewhere = &mut NestedGuard::new(Guard::new(0));
        handle(machine.fsm.push_state(elsewhere, Hero::Aim));
        handle(machine.fsm.pop_state(elsewhere));
        Self(machine)
    }

    #[inline(always)]
    fn tick(&mut self, dt: Duration) {
        self.0.tick(dt);
    }

    fn checksum(&self) -> u64 {
        self.0.checksum()
    }
}
