//! What a manager tells of its machine.

use core::time::Duration;

use super::FsmManager;
use crate::base::id::Owner;
use crate::chart::Chart;
use crate::chart::key::{FsmEnum, NamedBy, StateOf};
use crate::observe::FsmView;

impl<E: FsmEnum, S, O> FsmManager<E, S, O> {
    /// Whether the machine has been started, and not stopped since.
    #[must_use]
    #[inline]
    pub fn is_running(&self) -> bool {
        self.machine.run.is_running()
    }

    /// The first active leaf; `None` while the machine is stopped.
    #[must_use]
    #[inline]
    pub fn current_state(&self) -> Option<E> {
        self.view().current_state()
    }

    /// The leaf that was current before, in the layer of the current state.
    #[must_use]
    #[inline]
    pub fn previous_state(&self) -> Option<E> {
        self.machine.run.value(self.machine.run.previous(Owner::Root))
    }

    /// The first active leaf at or below `key`: for a layer, its current state.
    #[must_use]
    #[inline]
    pub fn current_in(&self, key: E::Key) -> Option<E> {
        self.machine.run.current_in(key)
    }

    /// Whether `state` is active, as a leaf or as a parent. A value also asks for its fields, and a key for any.
    #[must_use]
    #[inline]
    pub fn is_in<N: StateOf<Enum = E>>(&self, state: N) -> bool
    where
        E: NamedBy<N>,
    {
        self.view().is_in(state)
    }

    /// The value of `key` if it is active, such as that of a parent.
    #[must_use]
    #[inline]
    pub fn fields_of(&self, key: E::Key) -> Option<E> {
        self.view().fields_of(key)
    }

    /// The game time since the current state was entered.
    #[must_use]
    #[inline]
    pub fn time_in_state(&self) -> Duration {
        self.machine.run.time(Owner::Root)
    }

    /// The game time until the `cooldown` of `key` is over; zero if it is ready, or has none.
    #[must_use]
    #[inline]
    pub fn cooldown_left(&self, key: E::Key) -> Duration {
        let state = self.chart().id(key);
        Duration::from_nanos(state.map_or(0, |state| self.machine.run.cooldown_left(state)))
    }

    /// The active states, parents included, in chart order.
    pub fn active_states(&self) -> impl Iterator<Item = E> {
        self.view().active_states()
    }

    /// The active states that have no children, in chart order: one for each innermost layer.
    pub fn active_leaves(&self) -> impl Iterator<Item = E> {
        let run = &self.machine.run;
        run.active()
            .filter(|&state| run.chart.node(state).is_leaf())
            .filter_map(|state| run.value(state))
    }

    /// The times of all active states, the timers, and what is queued, cooling or paused.
    #[must_use]
    #[inline]
    pub fn view(&self) -> FsmView<'_, E> {
        FsmView::new(&self.machine.run)
    }

    /// Which states exist, how they nest and what they declare.
    #[must_use]
    #[inline]
    pub fn chart(&self) -> &Chart<E> {
        &self.machine.run.chart
    }
}
