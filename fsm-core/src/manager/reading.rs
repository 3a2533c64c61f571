//! What a manager tells of its machine.

use core::time::Duration;

use super::FsmManager;
use crate::base::id::Owner;
use crate::chart::Chart;
use crate::chart::key::{FsmEnum, NamedBy, StateOf};
use crate::observe::FsmView;

/// # Reading the machine
impl<E: FsmEnum, S, O> FsmManager<E, S, O> {
    /// The active leaf, or `None` while the machine is stopped. With layers, this is the leaf of
    /// the first layer: see [`current_in`](Self::current_in) for the others.
    #[must_use]
    #[inline]
    pub fn current_state(&self) -> Option<E> {
        self.view().current_state()
    }

    /// Whether `state` is active, as a leaf or as a parent.
    ///
    /// If the variant has fields, pass a value to compare the fields too, or a key to ignore them.
    #[must_use]
    #[inline]
    pub fn is_in<N: StateOf<Enum = E>>(&self, state: N) -> bool
    where
        E: NamedBy<N>,
    {
        self.view().is_in(state)
    }

    /// The leaf that was current before the [`current_state`](Self::current_state), in the same
    /// layer.
    #[must_use]
    #[inline]
    pub fn previous_state(&self) -> Option<E> {
        self.machine.run.value(self.machine.run.previous(Owner::Root))
    }

    /// The game time since the current state was entered.
    #[must_use]
    #[inline]
    pub fn time_in_state(&self) -> Duration {
        self.machine.run.time(Owner::Root)
    }

    /// Whether the machine has been started, and not stopped since.
    #[must_use]
    #[inline]
    pub fn is_running(&self) -> bool {
        self.machine.run.is_running()
    }

    /// The first active leaf at or below `key`. Pass a layer to get that layer's current state.
    #[must_use]
    #[inline]
    pub fn current_in(&self, key: E::Key) -> Option<E> {
        self.machine.run.current_in(key)
    }

    /// The variant `key` with its fields, if it is active. Use this to read the fields of a parent.
    #[must_use]
    #[inline]
    pub fn fields_of(&self, key: E::Key) -> Option<E> {
        self.view().fields_of(key)
    }

    /// The game time until the `cooldown` of `key` is over. It is zero if `key` is ready, or has no
    /// cooldown.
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

    /// A view of the rest: the time in each active state, the timers, and the states that are
    /// queued, cooling or paused.
    #[must_use]
    #[inline]
    pub fn view(&self) -> FsmView<'_, E> {
        FsmView::new(&self.machine.run)
    }

    /// The chart: which states exist, how they nest and what rules they declare.
    #[must_use]
    #[inline]
    pub fn chart(&self) -> &Chart<E> {
        &self.machine.run.chart
    }
}
