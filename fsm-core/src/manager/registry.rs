//! Creating a manager, and registering its boxed states.

use super::FsmManager;
use crate::base::id::Owner;
use crate::chart::key::{FsmEnum, StateOf};
use crate::engine::Machine;
use crate::error::FsmError;
use crate::observe::{FsmEvent, FsmObserver, RegistryEdit};
use crate::run::Run;
use crate::state_set::{BoxedState, BoxedStates, FsmStateSet, IntoBoxedState};

/// # Creating a machine
impl<E: FsmEnum> FsmManager<E> {
    /// Creates a stopped machine. It already has the states that the enum declares with `state` and
    /// `global`. Register the others with [`add_state`](Self::add_state), and then call
    /// [`start`](Self::start).
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Creates a machine as [`new`](Self::new) does, and registers each pair of a key and a state.
    /// `pairs` can be a `HashMap` of boxes, for example.
    ///
    /// # Errors
    ///
    /// [`AlreadyRegistered`](FsmError::AlreadyRegistered) if a key comes twice, or if the enum
    /// already declares a state for that key.
    pub fn from_map<K: StateOf<Enum = E>, Kind>(
        pairs: impl IntoIterator<Item = (K, impl IntoBoxedState<E, Kind>)>,
    ) -> Result<Self, FsmError<E>>
    where
        E: FsmEnum<Key = K>,
    {
        let mut fsm = Self::new();
        pairs.into_iter().try_for_each(|(key, state)| fsm.add_state(key, state))?;
        Ok(fsm)
    }
}

/// # Creating a machine from a struct of states
impl<E: FsmEnum, S: FsmStateSet<Key = E>> FsmManager<E, S> {
    /// Creates a stopped machine whose states are the fields of a [struct of your
    /// own](FsmStateSet).
    #[must_use]
    #[inline]
    pub fn from_set(states: S) -> Self {
        Self { machine: Machine { run: Run::new(states.__chart()), states, observer: () } }
    }
}

/// # Registering states
impl<E: FsmEnum, O: FsmObserver<E>> FsmManager<E, BoxedStates<E>, O> {
    /// Registers `state` as the code that runs while the machine is in `key`.
    ///
    /// `state` is any [`FsmState`](crate::FsmState), a `Box` of one, or a [`BoxedState`] that
    /// [`remove_state`](Self::remove_state) returned. `()` is the state that does nothing.
    ///
    /// # Errors
    ///
    /// [`AlreadyRegistered`](FsmError::AlreadyRegistered) if `key` has a state, and otherwise
    /// [`StateActive`](FsmError::StateActive) or [`StatePaused`](FsmError::StatePaused) if `key` is
    /// active or paused.
    pub fn add_state<K: StateOf<Enum = E>, Kind>(
        &mut self,
        key: K,
        state: impl IntoBoxedState<E, Kind>,
    ) -> Result<(), FsmError<E>>
    where
        E: FsmEnum<Key = K>,
    {
        if self.has_state(key) {
            return Err(FsmError::AlreadyRegistered { state: key, chart: self.chart().clone() });
        }
        self.replace_state(key, state).map(drop)
    }

    /// Registers `state` for `key`, and returns the state that `key` had before, if any.
    ///
    /// # Errors
    ///
    /// [`StateActive`](FsmError::StateActive) or [`StatePaused`](FsmError::StatePaused) if `key` is
    /// active or paused.
    pub fn replace_state<K: StateOf<Enum = E>, Kind>(
        &mut self,
        key: K,
        state: impl IntoBoxedState<E, Kind>,
    ) -> Result<Option<BoxedState<E>>, FsmError<E>>
    where
        E: FsmEnum<Key = K>,
    {
        let old = self.inactive_entry(key)?.replace(state.into_boxed_state());
        self.machine.report(&FsmEvent::Registry { state: Some(key), edit: RegistryEdit::Put });
        Ok(old)
    }

    /// Takes the state of `key` out of the machine, and returns it.
    ///
    /// # Errors
    ///
    /// [`StateActive`](FsmError::StateActive) or [`StatePaused`](FsmError::StatePaused) if `key` is
    /// active or paused, and otherwise [`NotRegistered`](FsmError::NotRegistered) if `key` has no
    /// state.
    pub fn remove_state(&mut self, key: E::Key) -> Result<BoxedState<E>, FsmError<E>> {
        let Some(removed) = self.inactive_entry(key)?.take() else {
            return Err(FsmError::NotRegistered { state: key, chart: self.chart().clone() });
        };
        self.machine.report(&FsmEvent::Registry { state: Some(key), edit: RegistryEdit::Removed });
        Ok(removed)
    }

    /// Registers the global state, whose hooks run whichever state the machine is in.
    ///
    /// On a running machine the old global state is exited, and the new one is entered even if the
    /// old one was disabled.
    ///
    /// # Errors
    ///
    /// The first error from those two hooks, or from what they request.
    pub fn set_global_state<Kind>(
        &mut self,
        ctx: &mut E::Context<'_>,
        state: impl IntoBoxedState<E, Kind>,
    ) -> Result<(), FsmError<E>> {
        self.machine
            .call(ctx, |call| call.replace_global(|states| states.__put(Owner::Root, state)))
    }

    fn inactive_entry(&mut self, key: E::Key) -> Result<&mut Option<BoxedState<E>>, FsmError<E>> {
        let chart = self.chart().clone();
        match chart.id(key) {
            None => Err(FsmError::ForeignKey { chart }),
            Some(_) if self.is_in(key) => Err(FsmError::StateActive { state: key, chart }),
            Some(_) if self.is_paused(key) => Err(FsmError::StatePaused { state: key, chart }),
            Some(state) => Ok(self.states_mut().entry(state.owner())),
        }
    }
}
