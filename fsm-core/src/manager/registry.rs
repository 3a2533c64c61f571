//! The manager as a dictionary of boxed states.

use super::FsmManager;
use crate::base::id::Owner;
use crate::chart::key::{FsmEnum, StateOf};
use crate::error::FsmError;
use crate::observe::{FsmEvent, FsmObserver, RegistryEdit};
use crate::state::FsmState;
use crate::state_set::{BoxedState, BoxedStates, IntoBoxedState};

impl<E: FsmEnum> FsmManager<E> {
    /// A stopped machine with the states that the enum declares through `state` and `global`.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// [`new`](Self::new), plus these states, such as a `HashMap` of boxes.
    ///
    /// # Errors
    ///
    /// [`AlreadyRegistered`](FsmError::AlreadyRegistered) if a key comes twice, or the enum
    /// declares its state.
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

impl<E: FsmEnum, O: FsmObserver<E>> FsmManager<E, BoxedStates<E>, O> {
    /// Registers a state or a `Box` of one, or takes back a [`BoxedState`] that was removed.
    ///
    /// # Errors
    ///
    /// [`AlreadyRegistered`](FsmError::AlreadyRegistered) if `key` has a state, and otherwise
    /// [`StateActive`](FsmError::StateActive) or [`StatePaused`](FsmError::StatePaused) if it has a visit.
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

    /// Registers a state, and returns the one that `key` had.
    ///
    /// # Errors
    ///
    /// [`StateActive`](FsmError::StateActive) or [`StatePaused`](FsmError::StatePaused) if `key` has a visit.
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

    /// Takes a state out of the machine.
    ///
    /// # Errors
    ///
    /// [`StateActive`](FsmError::StateActive) or [`StatePaused`](FsmError::StatePaused) if `key` has a
    /// visit, and otherwise [`NotRegistered`](FsmError::NotRegistered) if it has no state.
    pub fn remove_state(&mut self, key: E::Key) -> Result<BoxedState<E>, FsmError<E>> {
        let Some(removed) = self.inactive_entry(key)?.take() else {
            return Err(FsmError::NotRegistered { state: key, chart: self.chart().clone() });
        };
        self.machine.report(&FsmEvent::Registry { state: Some(key), edit: RegistryEdit::Removed });
        Ok(removed)
    }

    /// The state of `key`, if it is a `T`. For one that came in a box, name the `T` inside.
    #[must_use]
    pub fn get_state<T: FsmState<E>>(&self, key: E::Key) -> Option<&T> {
        self.get_boxed_state(key)?.downcast_ref()
    }

    /// The state of `key`, if it is a `T`. For one that came in a box, name the `T` inside.
    #[must_use]
    pub fn get_state_mut<T: FsmState<E>>(&mut self, key: E::Key) -> Option<&mut T> {
        let state = self.chart().id(key)?.owner();
        self.states_mut().get_mut(state)?.downcast_mut()
    }

    /// The state of `key`, whatever its type.
    #[must_use]
    pub fn get_boxed_state(&self, key: E::Key) -> Option<&BoxedState<E>> {
        self.states().get(self.chart().id(key)?.owner())
    }

    /// Whether `key` has a state.
    #[must_use]
    pub fn has_state(&self, key: E::Key) -> bool {
        self.get_boxed_state(key).is_some()
    }

    /// The keys that have a state, in chart order.
    pub fn registered_states(&self) -> impl Iterator<Item = E::Key> {
        self.chart().states().filter(|&key| self.has_state(key))
    }

    /// Installs the global state. On a running machine the old one is exited, and the new one is
    /// entered even if the old one was disabled.
    ///
    /// # Errors
    ///
    /// The first error of what those hooks ask for.
    pub fn set_global_state<Kind>(
        &mut self,
        ctx: &mut E::Context<'_>,
        state: impl IntoBoxedState<E, Kind>,
    ) -> Result<(), FsmError<E>> {
        self.machine
            .call(ctx, |call| call.replace_global(|states| states.__put(Owner::Root, state)))
    }

    /// The global state, if it is a `T`. For one that came in a box, name the `T` inside.
    #[must_use]
    pub fn get_global_state<T: FsmState<E>>(&self) -> Option<&T> {
        self.states().get(Owner::Root)?.downcast_ref()
    }

    /// The global state, if it is a `T`. For one that came in a box, name the `T` inside.
    #[must_use]
    pub fn get_global_state_mut<T: FsmState<E>>(&mut self) -> Option<&mut T> {
        self.states_mut().get_mut(Owner::Root)?.downcast_mut()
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
