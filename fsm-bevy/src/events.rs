//! What observers and the error handler are told.

use std::fmt;

use bevy_ecs::prelude::*;
use fsm_core::chart::Chart;
use fsm_core::{FsmEnum, FsmError};

use crate::named::Named;

macro_rules! visit_events {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(EntityEvent, Clone, Debug)]
        pub struct $name<E: FsmEnum> {
            /// Whose machine it is. After a despawn it is gone.
            pub entity: Entity,
            /// The state, with the fields that it had at that moment.
            pub state: E,
            pub(crate) chart: Chart<E>,
        }

        impl<E: FsmEnum> $name<E> {
            /// The state's name, which is how a brain's states are known.
            #[must_use]
            pub fn name(&self) -> &str {
                self.chart.name(self.state)
            }
        }
    )*};
}

visit_events! {
    /// A state has been entered. Markers and children are already as the machine's call has left them.
    Entered,
    /// A state has been exited.
    Exited,
    /// A push has paused a state.
    Paused,
    /// A pop has resumed a state.
    Resumed,
}

/// A machine has been put into the states of a save, with no hook and no other event. Its markers and
/// children have followed.
#[derive(EntityEvent, Clone, Debug)]
pub struct Restored<E: FsmEnum> {
    /// Whose machine it is.
    pub entity: Entity,
    /// Its active states, in chart order.
    pub states: Vec<E>,
    pub(crate) chart: Chart<E>,
}

impl<E: FsmEnum> Restored<E> {
    /// The names of those states.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.states.iter().map(|&state| self.chart.name(state))
    }
}

/// What Bevy's error handler gets when a machine's call fails. By default it is logged, and the game goes on.
#[derive(Clone, Debug)]
pub struct MachineError<E: FsmEnum> {
    /// Whose machine it is.
    pub entity: Entity,
    /// The first error of the call.
    pub error: FsmError<E>,
    name: Option<Name>,
}

impl<E: FsmEnum> fmt::Display for MachineError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the machine of {}: {}", Named(self.entity, self.name.as_ref()), self.error)
    }
}

impl<E: FsmEnum> std::error::Error for MachineError<E> {}

/// Passes an error on to the handler, without ending the system.
#[cold]
pub(crate) fn report<E: FsmEnum>(commands: &mut Commands, entity: Entity, error: FsmError<E>) {
    commands.queue(move |world: &mut World| -> Result {
        Err(BevyError::error(MachineError { entity, error, name: world.get(entity).cloned() }))
    });
}
