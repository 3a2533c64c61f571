//! The public face of the engine.

mod reading;
mod registry;
mod relay;
mod stack;

use core::fmt;
use core::time::Duration;

use crate::base::hook::Handled;
use crate::base::id::Owner;
use crate::base::time::nanos;
use crate::chart::Target;
use crate::chart::key::FsmEnum;
use crate::engine::Machine;
use crate::error::FsmError;
use crate::observe::FsmObserver;
use crate::run::Run;
use crate::run::request::{Order, Origin, Request, Timing, Verb};
use crate::state::hook_type;
use crate::state_set::{BoxedStates, FsmStateSet};

/// A state machine whose states are named by the enum `E`.
///
/// `S` stores the states: boxes that are registered at start-up, or a
/// [struct of your own](FsmStateSet). `O` [watches](FsmObserver) it. The manager does not own the
/// context; each call borrows it.
///
/// A call that runs hooks also runs every request and message that follows from them. If one is
/// refused, it changes nothing, the call goes on, and the first error is returned.
///
/// ```
/// use fsm_core::prelude::*;
/// use std::time::Duration;
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// #[fsm(context = f32)]
/// enum Lift { Rising, #[fsm(state = ())] Arrived }
///
/// let mut fsm = FsmManager::<Lift>::new();
/// fsm.add_state(Lift::Rising, FnState::<Lift>::new().update(|height, fsm| {
///     *height += 2.0 * fsm.dt_secs();
///     if *height >= 3.0 {
///         fsm.set_current_state(Lift::Arrived);
///     }
/// }))?;
///
/// let mut height = 0.0;
/// fsm.start(&mut height)?;
/// fsm.update(&mut height, Duration::from_secs(2))?;
/// assert_eq!(fsm.current_state(), Some(Lift::Arrived));
/// # Ok::<(), FsmError<Lift>>(())
/// ```
pub struct FsmManager<E: FsmEnum, S = BoxedStates<E>, O = ()> {
    pub(crate) machine: Machine<E, S, O>,
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>> FsmManager<E, S> {
    /// A stopped machine with these states.
    #[must_use]
    #[inline]
    pub fn from_set(states: S) -> Self {
        Self { machine: Machine { run: Run::new(states.__chart()), states, observer: () } }
    }
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> FsmManager<E, S, O> {
    /// Enters the global state and then the initial states. Does nothing on a running machine.
    ///
    /// # Errors
    ///
    /// [`NotRegistered`](FsmError::NotRegistered) if an initial leaf has no state, which leaves the
    /// machine stopped; or the first error of what the hooks ask for.
    #[inline]
    pub fn start(&mut self, ctx: &mut E::Context<'_>) -> Result<(), FsmError<E>> {
        self.machine.start(ctx)
    }

    /// Exits every state that is active or paused and then the global state, and forgets the run.
    ///
    /// # Errors
    ///
    /// [`RequestInExit`](FsmError::RequestInExit) if a hook asks for a transition. The machine
    /// stops all the same.
    #[allow(clippy::redundant_closure_for_method_calls, reason = "a path would fix its lifetimes")]
    pub fn stop(&mut self, ctx: &mut E::Context<'_>) -> Result<(), FsmError<E>> {
        self.machine.call_as_is(ctx, None, |call| call.stop_for_outside())
    }

    /// Advances time, unless the key has `clock = fixed`, and runs `on_update` of the global state
    /// and the active states. Sent messages, queued states and due timers follow, in that order.
    ///
    /// # Errors
    ///
    /// [`NotStarted`](FsmError::NotStarted), or the first error of what the hooks, rules and timers ask for.
    #[inline(always)]
    pub fn update(&mut self, ctx: &mut E::Context<'_>, dt: Duration) -> Result<(), FsmError<E>> {
        self.machine.update::<hook_type::Update>(None, ctx, nanos(dt))
    }

    /// As [`update`](Self::update), for `on_fixed_update`. It advances time only under
    /// `clock = fixed`.
    ///
    /// # Errors
    ///
    /// As for [`update`](Self::update).
    #[inline(always)]
    pub fn fixed_update(
        &mut self,
        ctx: &mut E::Context<'_>,
        dt: Duration,
    ) -> Result<(), FsmError<E>> {
        self.machine.update::<hook_type::FixedUpdate>(None, ctx, nanos(dt))
    }

    /// As [`update`](Self::update), for `on_late_update`. It never advances time.
    ///
    /// # Errors
    ///
    /// As for [`update`](Self::update).
    #[inline(always)]
    pub fn late_update(
        &mut self,
        ctx: &mut E::Context<'_>,
        dt: Duration,
    ) -> Result<(), FsmError<E>> {
        self.machine.update::<hook_type::LateUpdate>(None, ctx, nanos(dt))
    }

    /// Runs the clock's update with a `dt` of zero until one makes no transition, here or in a sub-machine.
    /// A turn-based game calls it after each command, so that every `when` rule has had its effect.
    ///
    /// # Errors
    ///
    /// [`TransitionLoop`](FsmError::TransitionLoop) if the machine never comes to rest, or as for
    /// [`update`](Self::update).
    #[allow(clippy::redundant_closure_for_method_calls, reason = "a path would fix its lifetimes")]
    pub fn settle(&mut self, ctx: &mut E::Context<'_>) -> Result<(), FsmError<E>> {
        self.machine.call_as_is(ctx, None, |call| call.settle())
    }

    /// Goes to `key`, entering it again if it is active. A stopped machine starts there.
    ///
    /// # Errors
    ///
    /// [`Undeclared`](FsmError::Undeclared) or [`NotRegistered`](FsmError::NotRegistered) if the
    /// transition is refused, or the first error of what the hooks ask for.
    #[inline]
    pub fn set_current_state(
        &mut self,
        ctx: &mut E::Context<'_>,
        key: E,
    ) -> Result<(), FsmError<E>> {
        self.machine.go(ctx, Verb::Set, key)
    }

    /// Goes to `key`, unless it is active or the machine is stopped.
    ///
    /// # Errors
    ///
    /// [`NotStarted`](FsmError::NotStarted), or as for [`set_current_state`](Self::set_current_state).
    #[inline]
    pub fn change_state(&mut self, ctx: &mut E::Context<'_>, key: E) -> Result<(), FsmError<E>> {
        self.machine.go(ctx, Verb::Change, key)
    }

    /// Goes to `key` as soon as its cooldown is over, and every state that it would exit answers
    /// [`can_exit`](crate::FsmState::can_exit): now, or after a later update or `send`.
    ///
    /// # Errors
    ///
    /// [`NotStarted`](FsmError::NotStarted), or as for [`set_current_state`](Self::set_current_state).
    pub fn queue_state(&mut self, ctx: &mut E::Context<'_>, key: E) -> Result<(), FsmError<E>> {
        self.perform(ctx, Order::to(key, self.chart(), Request::Queue))
    }

    /// As [`queue_state`](Self::queue_state), but it is dropped untried once more than `within` of
    /// game time has passed: an input buffer that expires.
    ///
    /// # Errors
    ///
    /// [`NotStarted`](FsmError::NotStarted), or as for [`set_current_state`](Self::set_current_state).
    pub fn queue_state_for(
        &mut self,
        ctx: &mut E::Context<'_>,
        key: E,
        within: Duration,
    ) -> Result<(), FsmError<E>> {
        let (request, timing) = (
            Order::to(key, self.chart(), Request::Queue),
            Timing { overdue: 0, within: Some(nanos(within)) },
        );
        self.machine.call(ctx, |call| call.perform_timed(request, Origin::OUTSIDE, timing))
    }

    /// Goes to [`previous_state`](Self::previous_state), if there is one. A closed chart allows it.
    ///
    /// With layers, that is in the first one. For another, go to [`previous_of`](crate::observe::FsmView::previous_of) that layer.
    ///
    /// # Errors
    ///
    /// [`NotStarted`](FsmError::NotStarted), or as for [`set_current_state`](Self::set_current_state).
    #[allow(clippy::redundant_closure_for_method_calls, reason = "a path would fix its lifetimes")]
    pub fn revert_to_previous_state(
        &mut self,
        ctx: &mut E::Context<'_>,
    ) -> Result<(), FsmError<E>> {
        self.machine.call(ctx, |call| call.revert())
    }

    /// Exits the global state and keeps it. The enum's own rules still apply.
    ///
    /// # Errors
    ///
    /// The first error of what its `on_exit` asks for.
    pub fn disable_global_state(&mut self, ctx: &mut E::Context<'_>) -> Result<(), FsmError<E>> {
        self.perform(ctx, Request::DisableGlobal)
    }

    /// Enters the global state again, if it is disabled and the machine is running.
    ///
    /// # Errors
    ///
    /// The first error of what its `on_enter` asks for.
    pub fn enable_global_state(&mut self, ctx: &mut E::Context<'_>) -> Result<(), FsmError<E>> {
        self.perform(ctx, Request::EnableGlobal)
    }

    /// Offers a message to the innermost active states, then up through their parents, and last to
    /// the global state, until one handles it. Then the queued states are tried.
    ///
    /// # Errors
    ///
    /// [`NotStarted`](FsmError::NotStarted), or the first error of what the hooks and rules ask for.
    #[allow(clippy::needless_pass_by_value, reason = "it reads as `FsmControl::send` does")]
    #[inline]
    pub fn send(
        &mut self,
        ctx: &mut E::Context<'_>,
        message: E::Message,
    ) -> Result<Handled, FsmError<E>> {
        self.send_ref(ctx, &message)
    }

    /// As [`send`](Self::send), for a message that other machines are to get too.
    ///
    /// # Errors
    ///
    /// As for [`send`](Self::send).
    #[inline]
    pub fn send_ref(
        &mut self,
        ctx: &mut E::Context<'_>,
        message: &E::Message,
    ) -> Result<Handled, FsmError<E>> {
        self.machine.send(ctx, message).map(Handled::from)
    }

    fn perform(
        &mut self,
        ctx: &mut E::Context<'_>,
        order: impl Into<Order<E::__Value>>,
    ) -> Result<(), FsmError<E>> {
        let order = order.into();
        self.machine.call(ctx, |call| call.perform(order, Origin::OUTSIDE))
    }
}

impl<E: FsmEnum, S, O> FsmManager<E, S, O> {
    /// Cancels every queued state, in every layer.
    pub fn cancel_queued_state(&mut self) {
        self.machine.run.unqueue_around(Owner::Root);
    }

    /// Cancels every timer, declared ones and the global state's included. Cooldowns run on.
    pub fn cancel_timers(&mut self) {
        self.machine.run.cancel_timers(Owner::Root);
        self.machine.run.change_within(Owner::Root, |run, state| run.cancel_timers(state.owner()));
    }

    /// Cancels every timer to one target, and lets the others run on. The target is a state, or a
    /// [`Target`] such as `Target::Pop`.
    pub fn cancel_timer(&mut self, target: impl Into<Target<E::Key>>) {
        let (run, target) = (&mut self.machine.run, target.into());
        run.cancel_timer(Owner::Root, target);
        run.change_within(Owner::Root, |run, state| run.cancel_timer(state.owner(), target));
    }

    /// Ends the cooldown of `key`, if one is running.
    pub fn clear_cooldown(&mut self, key: E::Key) {
        self.machine.run.clear_cooldown(key);
    }

    /// Changes the fields of an active state, with no hook. No running timer or queued state changes.
    ///
    /// # Errors
    ///
    /// [`NotActive`](FsmError::NotActive) if that state is not.
    #[inline]
    pub fn set_fields(&mut self, value: E) -> Result<(), FsmError<E>> {
        let result = self.machine.run.set_fields(value);
        result.map_err(|state| FsmError::NotActive { state, chart: self.chart().clone() })
    }

    /// Lends `edit` the value of each active state that has fields, and [sets](Self::set_fields) what it leaves there.
    ///
    /// # Errors
    ///
    /// [`NotActive`](FsmError::NotActive) if it leaves another variant, which is not active.
    pub fn edit_fields(&mut self, edit: impl FnMut(&mut E)) -> Result<(), FsmError<E>> {
        let result = self.machine.run.edit_fields(edit);
        result.map_err(|state| FsmError::NotActive { state, chart: self.chart().clone() })
    }

    /// The state set.
    #[must_use]
    pub fn states(&self) -> &S {
        &self.machine.states
    }

    /// The state set, to change the states' own fields.
    #[must_use]
    pub fn states_mut(&mut self) -> &mut S {
        &mut self.machine.states
    }

    /// The same machine, watched by `observer` in place of the one it had.
    #[must_use]
    pub fn with_observer<P: FsmObserver<E>>(self, observer: P) -> FsmManager<E, S, P> {
        self.__map_observer(|_| observer)
    }

    /// The observer.
    #[must_use]
    pub fn observer(&self) -> &O {
        &self.machine.observer
    }

    /// The observer, to change or clear it.
    #[must_use]
    pub fn observer_mut(&mut self) -> &mut O {
        &mut self.machine.observer
    }

    /// The same machine, watched by what `map` makes of its observer, such as a pair.
    #[doc(hidden)]
    #[must_use]
    pub fn __map_observer<P>(self, map: impl FnOnce(O) -> P) -> FsmManager<E, S, P> {
        let Machine { mut run, states, observer } = self.machine;
        run.take_untold_restore();
        FsmManager { machine: Machine { run, states, observer: map(observer) } }
    }
}

/// `clone_from` reuses the space of the manager that it overwrites.
impl<E: FsmEnum, S: Clone, O: Clone> Clone for FsmManager<E, S, O> {
    fn clone(&self) -> Self {
        Self { machine: self.machine.clone() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.machine.clone_from(&source.machine);
    }
}

impl<E: FsmEnum, S: FsmStateSet<Key = E> + Default, O: Default> Default for FsmManager<E, S, O> {
    #[inline]
    fn default() -> Self {
        FsmManager::from_set(S::default()).__map_observer(|()| O::default())
    }
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O> fmt::Debug for FsmManager<E, S, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use alloc::vec::Vec;

        let (chart, view) = (self.chart(), self.view());
        let registered =
            |&key: &E::Key| chart.id(key).is_some_and(|it| self.states().__has(it.owner()));
        let name = |key: E::Key| chart.name(key);
        let shown = |value: E| alloc::format!("{}", chart.display(value));
        let timers = view.timers().map(|timer| (timer.to.map(name), timer.left));
        f.debug_struct("FsmManager")
            .field("chart", &chart.title())
            .field("active", &view.active_states().map(shown).collect::<Vec<_>>())
            .field("paused", &self.paused_states().map(shown).collect::<Vec<_>>())
            .field("previous", &self.previous_state().map(shown))
            .field("time_in_state", &self.time_in_state())
            .field("timers", &timers.collect::<Vec<_>>())
            .field("queued", &view.queued().map(|queued| shown(queued.to)).collect::<Vec<_>>())
            .field(
                "global_enabled",
                &(self.states().__has(Owner::Root) && view.is_global_state_enabled()),
            )
            .field("registered", &chart.states().filter(registered).map(name).collect::<Vec<_>>())
            .finish()
    }
}
