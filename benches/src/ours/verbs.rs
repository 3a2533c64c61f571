//! Each verb of the manager on every tick, for any kind of machine.

use crate::case::{Agent, Case, handle};
use crate::setting::Setting;
use crate::workload::{Guard, Input, NestedGuard};
use fsm_core::prelude::*;
use std::hint::black_box;
use std::marker::PhantomData;
use std::time::Duration;

/// Every setting of a verb, given the machines of the flat, the nested and the timed chart.
pub fn cases<Flat: Named, Nested: Factory, Timed: Factory>(name: &'static str) -> Vec<Case> {
    vec![
        Case::single::<Machine<Flat, Message>>(Setting::Send, name),
        Case::single::<Machine<Nested, Message>>(Setting::NestedSend, name),
        Case::single::<Machine<Timed, Update>>(Setting::Timer, name),
        Case::single::<Machine<Flat, Set>>(Setting::Set, name),
        Case::single::<Machine<Flat, PushOrPop>>(Setting::Stack, name),
        Case::single::<Spawner<Flat>>(Setting::Spawn, name),
    ]
}

/// Makes machines of one chart.
pub trait Factory: Default + Send + 'static {
    type Key: for<'a> FsmEnum<Context<'a> = NestedGuard, Message = Input>;
    type States: FsmStateSet<Key = Self::Key> + Send;

    fn machine(&self) -> FsmManager<Self::Key, Self::States>;
}

/// Makes those of the flat chart, whose states code can name.
pub trait Named: Factory {
    fn key(&self, state: u8) -> Self::Key;
}

/// Makes machines with the states `S`, of an enum.
pub struct With<S>(PhantomData<fn() -> S>);

impl<S> Default for With<S> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<S> Factory for With<S>
where
    S: FsmStateSet<Key: for<'a> FsmEnum<Context<'a> = NestedGuard, Message = Input>>
        + Default
        + Send
        + 'static,
{
    type Key = S::Key;
    type States = S;

    #[inline(always)]
    fn machine(&self) -> FsmManager<S::Key, S> {
        FsmManager::from_set(S::default())
    }
}

/// A state that does the work of `STATE`, on the second layer's data if it `IS_ARM`.
#[derive(Default)]
pub struct Work<const STATE: u8, const IS_ARM: bool = false>;

impl<E, const STATE: u8, const IS_ARM: bool> FsmState<E> for Work<STATE, IS_ARM>
where
    E: for<'a> FsmEnum<Context<'a> = NestedGuard>,
{
    fn on_enter(&mut self, it: &mut NestedGuard, _: &mut FsmControl<E>) {
        it.part(IS_ARM).enter(STATE);
    }

    fn on_update(&mut self, it: &mut NestedGuard, _: &mut FsmControl<E>) {
        it.work(STATE, IS_ARM);
    }

    fn on_exit(&mut self, it: &mut NestedGuard, _: &mut FsmControl<E>) {
        it.part(IS_ARM).exit(STATE);
    }
}

/// A machine that has been started, and is driven by the verb `V`.
pub struct Machine<F: Factory, V> {
    fsm: FsmManager<F::Key, F::States>,
    data: NestedGuard,
    factory: F,
    verb: V,
}

pub trait Verb<F: Factory>: Default + Send + 'static {
    fn tick(it: &mut Machine<F, Self>, dt: Duration);
}

impl<F: Factory, V: Verb<F>> Agent for Machine<F, V> {
    fn spawn(guard: Guard, _: u8) -> Self {
        let (factory, mut data) = (F::default(), NestedGuard::new(guard));
        let mut fsm = factory.machine();
        handle(fsm.start(&mut data));
        Self { fsm, data, factory, verb: V::default() }
    }

    #[inline(always)]
    fn tick(&mut self, dt: Duration) {
        V::tick(self, dt);
    }

    fn checksum(&self) -> u64 {
        self.data.checksum()
    }
}

/// An input, if there is one, and an update.
#[derive(Default)]
pub struct Frame;

impl<F: Factory> Verb<F> for Frame {
    #[inline(always)]
    fn tick(it: &mut Machine<F, Self>, dt: Duration) {
        if let Some(input) = it.data.press() {
            handle(it.fsm.send(&mut it.data, input));
        }
        handle(it.fsm.update(&mut it.data, dt));
    }
}

#[derive(Default)]
struct Update;

impl<F: Factory> Verb<F> for Update {
    #[inline(always)]
    fn tick(it: &mut Machine<F, Self>, dt: Duration) {
        handle(it.fsm.update(&mut it.data, dt));
    }
}

#[derive(Default)]
struct Message;

impl<F: Factory> Verb<F> for Message {
    #[inline(always)]
    fn tick(it: &mut Machine<F, Self>, _: Duration) {
        let input = it.data.draw_input();
        handle(it.fsm.send(&mut it.data, input));
    }
}

#[derive(Default)]
struct Set;

impl<F: Named> Verb<F> for Set {
    #[inline(always)]
    fn tick(it: &mut Machine<F, Self>, _: Duration) {
        let state = it.factory.key(it.data.draw_state());
        handle(it.fsm.set_current_state(&mut it.data, state));
    }
}

#[derive(Default)]
struct PushOrPop {
    has_pushed: bool,
}

impl<F: Named> Verb<F> for PushOrPop {
    #[inline(always)]
    fn tick(it: &mut Machine<F, Self>, _: Duration) {
        let state = it.factory.key(it.data.draw_state());
        it.verb.has_pushed ^= true;
        if it.verb.has_pushed {
            handle(it.fsm.push_state(&mut it.data, state));
        } else {
            handle(it.fsm.pop_state(&mut it.data));
        }
    }
}

/// Makes a machine on each tick, starts it and drops it.
struct Spawner<F>(F, NestedGuard);

impl<F: Factory> Agent for Spawner<F> {
    fn spawn(guard: Guard, _: u8) -> Self {
        Self(F::default(), NestedGuard::new(guard))
    }

    #[inline(always)]
    fn tick(&mut self, _: Duration) {
        let mut fsm = self.0.machine();
        handle(fsm.start(&mut self.1));
        black_box(&mut fsm);
    }

    fn checksum(&self) -> u64 {
        self.1.checksum()
    }
}
