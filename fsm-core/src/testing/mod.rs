//! A kit for unit-testing transitions.

#![allow(clippy::missing_panics_doc, reason = "a panic is how a test fails; `FsmTest` says when")]

mod log;

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::mem::take;
use core::time::Duration;

pub use self::log::{HookLog, Logged};
use crate::base::hook::Hook;
use crate::chart::Shown;
use crate::chart::key::is_as_named;
use crate::chart::key::{FsmEnum, NamedBy, StateOf};
use crate::error::FsmError;
use crate::manager::FsmManager;
use crate::observe::{FsmObserver, InnerState};
use crate::state_set::{BoxedState, BoxedStates, FsmStateSet, IntoBoxedState};

/// The manager inside an [`FsmTest`].
pub type Tested<E, S = BoxedStates<E>, O = ()> = FsmManager<E, S, HookLog<E, O>>;

/// A machine, its context and a log of its hooks, with steps and assertions that chain.
///
/// A step panics if the machine returns an error; [`call`](Self::call) lets a test expect one. Every
/// failure points at the test's own line, and prints the machine and its log.
///
/// ```
/// use fsm_core::prelude::*;
/// use fsm_core::testing::{FsmTest, Logged::*};
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// #[fsm(context = u32, state = ())]
/// enum Wolf { Sleep, #[fsm(when(is_hungry => Hunt))] Roam, Hunt }
///
/// fn is_hungry(food: &u32) -> bool { *food == 0 }
///
/// let mut test = FsmTest::new(FsmManager::<Wolf>::new(), 0);
/// test.start_in(Wolf::Roam).clear_log();
/// test.tick().assert_log([Update(Wolf::Roam), Exit(Wolf::Roam), Enter(Wolf::Hunt)]);
/// ```
pub struct FsmTest<'c, E: FsmEnum, S = BoxedStates<E>, O = ()> {
    fsm: Tested<E, S, O>,
    ctx: Box<E::Context<'c>>,
    dt: Duration,
    every_hook: bool,
}

impl<'c, E: FsmEnum<Context<'c>: Sized>> FsmTest<'c, E> {
    /// Tests one state by itself, started in `key`. Every other key gets a state that does nothing,
    /// and there is no global state; the enum's rules and timers still apply.
    #[track_caller]
    pub fn alone<Kind>(key: E, state: impl IntoBoxedState<E, Kind>, ctx: E::Context<'c>) -> Self {
        let mut test = Self::new(FsmManager::from_set(BoxedStates::empty()), ctx);
        test.step(|fsm, _| {
            let mut others = fsm.chart().states().collect::<Vec<_>>().into_iter();
            others.try_for_each(|other| fsm.add_state(other, BoxedState::new(())))?;
            fsm.replace_state(key.to_key(), state)
        });
        test.start_in(key);
        test
    }
}

impl<'c, E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> FsmTest<'c, E, S, O> {
    /// Takes a machine as it is, and its context. A tick is 10 ms.
    #[must_use]
    pub fn new(fsm: FsmManager<E, S, O>, ctx: E::Context<'c>) -> Self
    where
        E::Context<'c>: Sized,
    {
        Self::from_box(fsm, Box::new(ctx))
    }

    /// As [`new`](Self::new), for a context such as `dyn Trait`.
    #[must_use]
    pub fn from_box(fsm: FsmManager<E, S, O>, ctx: Box<E::Context<'c>>) -> Self {
        let fsm = fsm.__map_observer(|own| HookLog { entries: Vec::new(), own });
        Self { fsm, ctx, dt: Duration::from_millis(10), every_hook: false }
    }

    /// Sets the length of a tick.
    pub fn set_dt(&mut self, dt: Duration) -> &mut Self {
        self.dt = dt;
        self
    }

    /// Makes each tick a whole frame, `fixed_update`, `update` and `late_update`, in place of only
    /// the one that is the clock.
    pub fn run_every_hook(&mut self) -> &mut Self {
        self.every_hook = true;
        self
    }

    /// Starts the machine in its initial states.
    #[track_caller]
    pub fn start(&mut self) -> &mut Self {
        self.step(FsmManager::start)
    }

    /// Starts the machine in any state, stopping it first if it is running.
    #[track_caller]
    pub fn start_in(&mut self, key: E) -> &mut Self {
        self.step(FsmManager::stop).set_current_state(key)
    }

    /// Calls [`FsmManager::set_current_state`].
    #[track_caller]
    pub fn set_current_state(&mut self, key: E) -> &mut Self {
        self.step(|fsm, ctx| fsm.set_current_state(ctx, key))
    }

    /// Calls [`FsmManager::push_state`].
    #[track_caller]
    pub fn push_state(&mut self, key: E) -> &mut Self {
        self.step(|fsm, ctx| fsm.push_state(ctx, key))
    }

    /// Calls [`FsmManager::pop_state`].
    #[track_caller]
    pub fn pop_state(&mut self) -> &mut Self {
        self.step(FsmManager::pop_state)
    }

    /// Calls [`FsmManager::reset_to_state`].
    #[track_caller]
    pub fn reset_to_state(&mut self, key: E) -> &mut Self {
        self.step(|fsm, ctx| fsm.reset_to_state(ctx, key))
    }

    /// Calls [`FsmManager::queue_state`].
    #[track_caller]
    pub fn queue_state(&mut self, key: E) -> &mut Self {
        self.step(|fsm, ctx| fsm.queue_state(ctx, key))
    }

    /// Queues `key`, for at most `within`.
    #[track_caller]
    pub fn queue_state_for(&mut self, key: E, within: Duration) -> &mut Self {
        self.step(|fsm, ctx| fsm.queue_state_for(ctx, key, within))
    }

    /// Calls [`FsmManager::send`].
    #[track_caller]
    pub fn send(&mut self, message: E::Message) -> &mut Self {
        self.step(|fsm, ctx| fsm.send(ctx, message))
    }

    /// Calls [`FsmManager::settle`].
    #[track_caller]
    pub fn settle(&mut self) -> &mut Self {
        self.step(FsmManager::settle)
    }

    /// Changes the context.
    pub fn arrange(&mut self, change: impl FnOnce(&mut E::Context<'c>)) -> &mut Self {
        change(&mut self.ctx);
        self
    }

    /// Runs one tick.
    #[track_caller]
    pub fn tick(&mut self) -> &mut Self {
        self.tick_by(self.dt)
    }

    /// Runs this many ticks.
    #[track_caller]
    pub fn ticks(&mut self, count: u32) -> &mut Self {
        for _ in 0..count {
            self.tick();
        }
        self
    }

    /// Runs ticks that add up to exactly `time`; the last may be shorter.
    #[track_caller]
    pub fn advance(&mut self, mut time: Duration) -> &mut Self {
        const MOST_TICKS: u32 = 10_000_000;
        assert!(
            time <= self.dt.saturating_mul(MOST_TICKS),
            "{time:?} is more than {MOST_TICKS} ticks of {:?}: call `set_dt` with a longer tick",
            self.dt
        );
        while !time.is_zero() {
            self.tick_by(self.dt.min(time));
            time = time.saturating_sub(self.dt);
        }
        self
    }

    /// Runs ticks until `condition` holds, and fails if it takes more than `most_ticks`.
    #[track_caller]
    pub fn tick_until(
        &mut self,
        most_ticks: u32,
        mut condition: impl FnMut(&Tested<E, S, O>, &E::Context<'c>) -> bool,
    ) -> &mut Self {
        let mut ticks = 0;
        while !condition(&self.fsm, &self.ctx) {
            assert!(ticks < most_ticks, "the condition is false after {ticks} ticks\n{self:?}");
            self.tick();
            ticks += 1;
        }
        self
    }

    /// Makes any call of the manager, and returns its result, which may be an error.
    pub fn call<T>(
        &mut self,
        call: impl FnOnce(&mut Tested<E, S, O>, &mut E::Context<'c>) -> T,
    ) -> T {
        call(&mut self.fsm, &mut self.ctx)
    }

    /// Makes any call of the manager that should succeed.
    #[track_caller]
    pub fn step<T>(
        &mut self,
        call: impl FnOnce(&mut Tested<E, S, O>, &mut E::Context<'c>) -> Result<T, FsmError<E>>,
    ) -> &mut Self {
        if let Err(error) = self.call(call) {
            panic!("{error}\n{self:?}");
        }
        self
    }

    /// Asserts that `state` is active, as a leaf or as a parent. Here and below, a value also asserts its fields, and a key does not.
    #[track_caller]
    pub fn assert_state<N: StateOf<Enum = E>>(&mut self, state: N) -> &mut Self
    where
        E: NamedBy<N>,
    {
        assert!(self.fsm.is_in(state), "expected to be in {}\n{self:?}", self.show(state));
        self
    }

    /// Asserts all the active states, parents included, in chart order.
    #[track_caller]
    pub fn assert_active<N: StateOf<Enum = E>>(
        &mut self,
        states: impl IntoIterator<Item = N>,
    ) -> &mut Self
    where
        E: NamedBy<N>,
    {
        self.assert_states("be in", self.fsm.active_states(), states);
        self
    }

    /// Asserts the active leaves, in chart order.
    #[track_caller]
    pub fn assert_leaves<N: StateOf<Enum = E>>(
        &mut self,
        states: impl IntoIterator<Item = N>,
    ) -> &mut Self
    where
        E: NamedBy<N>,
    {
        self.assert_states("be in", self.fsm.active_leaves(), states);
        self
    }

    /// Asserts all the paused states: the earliest push first, and each push in chart order.
    ///
    /// If the enum has fields, an empty list needs its type: `assert_paused::<MoveKey>([])`.
    #[track_caller]
    pub fn assert_paused<N: StateOf<Enum = E>>(
        &mut self,
        states: impl IntoIterator<Item = N>,
    ) -> &mut Self
    where
        E: NamedBy<N>,
    {
        self.assert_states("have paused", self.fsm.paused_states(), states);
        self
    }

    /// Asserts the names of the active states of the machine that `key` runs, in chart order.
    #[track_caller]
    pub fn assert_inner<'n>(
        &mut self,
        key: E::Key,
        names: impl IntoIterator<Item = &'n str>,
    ) -> &mut Self {
        let (names, holder): (Vec<_>, _) =
            (names.into_iter().collect(), self.fsm.chart().name(key));
        let actual = self.fsm.view().inner_states(key).map(InnerState::name);
        assert!(actual.eq(names.iter().copied()), "expected {holder} to be in {names:?}\n{self:?}");
        self
    }

    /// Asserts the whole log, and clears it.
    #[track_caller]
    pub fn assert_log(&mut self, expected: impl IntoIterator<Item = Logged<E>>) -> &mut Self {
        let expected: Vec<_> = expected.into_iter().collect();
        let actual = take(&mut self.fsm.observer_mut().entries);
        let table = || log::side_by_side(&expected, &actual, self.fsm.chart());
        assert!(expected == actual, "the hook log differs\n{}", table());
        self
    }

    /// Asserts the log's entries, exits, pauses and resumes, whatever lies between them, and clears it.
    #[track_caller]
    pub fn assert_transitions(
        &mut self,
        expected: impl IntoIterator<Item = Logged<E>>,
    ) -> &mut Self {
        self.fsm.observer_mut().entries.retain(Logged::is_part_of_a_transition);
        self.assert_log(expected)
    }

    /// Forgets what has been logged so far.
    pub fn clear_log(&mut self) -> &mut Self {
        self.fsm.observer_mut().entries.clear();
        self
    }

    /// The hooks that have run since the log was last asserted or cleared.
    #[must_use]
    pub fn log(&self) -> &[Logged<E>] {
        &self.fsm.observer().entries
    }

    /// The machine.
    #[must_use]
    pub fn fsm(&self) -> &Tested<E, S, O> {
        &self.fsm
    }

    /// The observer that the machine came with.
    #[must_use]
    pub fn observer(&self) -> &O {
        &self.fsm.observer().own
    }

    /// The context.
    #[must_use]
    pub fn context(&self) -> &E::Context<'c> {
        &self.ctx
    }

    #[track_caller]
    fn assert_states<N: StateOf<Enum = E>>(
        &self,
        verb: &str,
        actual: impl Iterator<Item = E>,
        expected: impl IntoIterator<Item = N>,
    ) where
        E: NamedBy<N>,
    {
        let (chart, actual): (_, Vec<E>) = (self.fsm.chart(), actual.collect());
        let expected: Vec<N> = expected.into_iter().collect();
        let is_meant = |(&value, &name): (&E, &N)| {
            chart.id(value) == chart.id(name) && is_as_named::<E, N>(E::__fields(value), &name)
        };
        let names: Vec<_> = expected.iter().map(|&name| self.show(name)).collect();
        let are_same = actual.len() == expected.len() && actual.iter().zip(&expected).all(is_meant);
        assert!(are_same, "expected to {verb} {names:?}\n{self:?}");
    }

    fn show<N: StateOf<Enum = E>>(&self, state: N) -> String
    where
        E: NamedBy<N>,
    {
        Shown(self.fsm.chart().name(state), E::__asked_fields(&state)).to_string()
    }

    #[track_caller]
    fn tick_by(&mut self, dt: Duration) -> &mut Self {
        let (all, clock) = (self.every_hook, self.fsm.chart().clock());
        if all || clock == Hook::FixedUpdate {
            self.step(|fsm, ctx| fsm.fixed_update(ctx, dt));
        }
        if all || clock == Hook::Update {
            self.step(|fsm, ctx| fsm.update(ctx, dt));
        }
        if all {
            self.step(|fsm, ctx| fsm.late_update(ctx, dt));
        }
        self
    }
}

impl<E: FsmEnum, S, O> fmt::Debug for FsmTest<'_, E, S, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let log = log::tail(&self.fsm.observer().entries, self.fsm.chart());
        write!(f, "machine:\n{}\nlog: {log}", self.fsm.view())
    }
}
