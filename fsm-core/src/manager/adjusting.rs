//! The rarer calls: cancelling, editing fields, and reaching the states and the observer.

use super::FsmManager;
use crate::base::id::Owner;
use crate::chart::Target;
use crate::chart::key::FsmEnum;
use crate::engine::Machine;
use crate::error::FsmError;
use crate::observe::FsmObserver;
use crate::run::request::Request;
use crate::state::FsmState;
use crate::state_set::{BoxedState, BoxedStates, FsmStateSet};

/// # Cancelling timers, queued states and cooldowns
impl<E: FsmEnum, S, O> FsmManager<E, S, O> {
    /// Cancels the timers of the active states and of the global state, including those that an
    /// `after` declares. Cooldowns keep running, and a paused state keeps its timers.
    pub fn cancel_timers(&mut self) {
        self.machine.run.cancel_timers(Owner::Root);
        self.machine.run.change_within(Owner::Root, |run, state| run.cancel_timers(state.owner()));
    }

    /// As [`cancel_timers`](Self::cancel_timers), but only for the timers that lead to `target`.
    /// The target is a state, or a [`Target`] such as `Target::Pop`.
    pub fn cancel_timer(&mut self, target: impl Into<Target<E::Key>>) {
        let (run, target) = (&mut self.machine.run, target.into());
        run.cancel_timer(Owner::Root, target);
        run.change_within(Owner::Root, |run, state| run.cancel_timer(state.owner(), target));
    }

    /// Cancels the queued state of every layer. A paused state keeps what it has queued.
    pub fn cancel_queued_state(&mut self) {
        self.machine.run.unqueue_around(Owner::Root);
    }

    /// Ends the cooldown of `key`, if one is running.
    pub fn clear_cooldown(&mut self, key: E::Key) {
        self.machine.run.clear_cooldown(key);
    }
}

/// # Changing a variant's fields
impl<E: FsmEnum, S, O> FsmManager<E, S, O> {
    /// Gives an active state the fields of `value`. No hook runs, and no running timer or queued
    /// state changes.
    ///
    /// # Errors
    ///
    /// [`NotActive`](FsmError::NotActive) if the variant of `value` is not active.
    #[inline]
    pub fn set_fields(&mut self, value: E) -> Result<(), FsmError<E>> {
        let result = self.machine.run.set_fields(value);
        result.map_err(|state| FsmError::NotActive { state, chart: self.chart().clone() })
    }

    /// Calls `edit` with the value of each active state that has fields, and stores the edited
    /// value as [`set_fields`](Self::set_fields) does.
    ///
    /// # Errors
    ///
    /// [`NotActive`](FsmError::NotActive) if `edit` changes a value to a variant that is not
    /// active.
    pub fn edit_fields(&mut self, edit: impl FnMut(&mut E)) -> Result<(), FsmError<E>> {
        let result = self.machine.run.edit_fields(edit);
        result.map_err(|state| FsmError::NotActive { state, chart: self.chart().clone() })
    }
}

/// # Switching the global state off and on
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> FsmManager<E, S, O> {
    /// Exits the global state, which then gets no hook until it is enabled. It stays registered,
    /// and the rules that are declared on the enum still apply.
    ///
    /// # Errors
    ///
    /// The first error from the global state's `on_exit`, or from what that hook requests.
    pub fn disable_global_state(&mut self, ctx: &mut E::Context<'_>) -> Result<(), FsmError<E>> {
        self.perform(ctx, Request::DisableGlobal)
    }

    /// Enters the global state again, if it is disabled and the machine is running.
    ///
    /// # Errors
    ///
    /// The first error from the global state's `on_enter`, or from what that hook requests.
    pub fn enable_global_state(&mut self, ctx: &mut E::Context<'_>) -> Result<(), FsmError<E>> {
        self.perform(ctx, Request::EnableGlobal)
    }
}

/// # Reaching a registered state
impl<E: FsmEnum, O: FsmObserver<E>> FsmManager<E, BoxedStates<E>, O> {
    /// The state that is registered for `key`, if its type is `T`. If the state was registered in a
    /// `Box`, `T` is the type inside the box.
    #[must_use]
    pub fn get_state<T: FsmState<E>>(&self, key: E::Key) -> Option<&T> {
        self.get_boxed_state(key)?.downcast_ref()
    }

    /// As [`get_state`](Self::get_state), to change the state.
    #[must_use]
    pub fn get_state_mut<T: FsmState<E>>(&mut self, key: E::Key) -> Option<&mut T> {
        let state = self.chart().id(key)?.owner();
        self.states_mut().get_mut(state)?.downcast_mut()
    }

    /// The state that is registered for `key`, whatever its type.
    #[must_use]
    pub fn get_boxed_state(&self, key: E::Key) -> Option<&BoxedState<E>> {
        self.states().get(self.chart().id(key)?.owner())
    }

    /// Whether a state is registered for `key`.
    #[must_use]
    pub fn has_state(&self, key: E::Key) -> bool {
        self.get_boxed_state(key).is_some()
    }

    /// The keys that have a registered state, in chart order.
    pub fn registered_states(&self) -> impl Iterator<Item = E::Key> {
        self.chart().states().filter(|&key| self.has_state(key))
    }

    /// The global state, if its type is `T`. If the state was registered in a `Box`, `T` is the
    /// type inside the box.
    #[must_use]
    pub fn get_global_state<T: FsmState<E>>(&self) -> Option<&T> {
        self.states().get(Owner::Root)?.downcast_ref()
    }

    /// As [`get_global_state`](Self::get_global_state), to change the state.
    #[must_use]
    pub fn get_global_state_mut<T: FsmState<E>>(&mut self) -> Option<&mut T> {
        self.states_mut().get_mut(Owner::Root)?.downcast_mut()
    }
}

/// # Reaching the state set and the observer
impl<E: FsmEnum, S, O> FsmManager<E, S, O> {
    /// The machine's states: your struct of states, or the boxes.
    #[must_use]
    pub fn states(&self) -> &S {
        &self.machine.states
    }

    /// The machine's states, to change their own fields.
    #[must_use]
    pub fn states_mut(&mut self) -> &mut S {
        &mut self.machine.states
    }

    /// Returns this machine with `observer` watching it, in place of the observer that it had.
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
