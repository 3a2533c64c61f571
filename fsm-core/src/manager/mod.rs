//! The public face of the engine.

// The reference lists the manager's methods in the order of these modules, so the everyday ones
// come first. The blank lines keep rustfmt from sorting them.
mod registry;
mod running;

mod reading;
mod stack;

mod adjusting;
mod relay;

use core::fmt;

use crate::base::id::Owner;
use crate::chart::key::FsmEnum;
use crate::engine::Machine;
use crate::error::FsmError;
use crate::observe::FsmObserver;
use crate::run::request::{Order, Origin};
use crate::state_set::{BoxedStates, FsmStateSet};

/// A state machine whose states are named by the enum `E`.
///
/// [Create](Self::new) a manager, [register](Self::add_state) its states, [`start`](Self::start)
/// it, and call [`update`](Self::update) on every frame. The methods below come in groups, the
/// everyday ones first.
///
/// The manager does not own the **context**, the game data that the states work on. Each call that
/// runs hooks borrows it as `ctx`. Before such a call returns, it also makes every transition and
/// delivers every message that the hooks ask for. A transition that is refused changes nothing: the
/// call goes on, and returns its first error.
///
/// The other two type parameters have defaults. `S` stores the states, as boxes that you register
/// at start-up or as a [struct of your own](FsmStateSet). `O` is an [observer](FsmObserver), which
/// is told what the machine does.
///
/// Below, a **leaf** is a state with no children. A **layer** is a child of a `parallel` state, and
/// is active together with its siblings. **Chart order** is parents before children, and siblings
/// as the enum declares them.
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

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> FsmManager<E, S, O> {
    fn perform(
        &mut self,
        ctx: &mut E::Context<'_>,
        order: impl Into<Order<E::__Value>>,
    ) -> Result<(), FsmError<E>> {
        let order = order.into();
        self.machine.call(ctx, |call| call.perform(order, Origin::OUTSIDE))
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
