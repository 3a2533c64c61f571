//! What observers and the error handler are told.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bevy_ecs::prelude::*;
use fsm_core::chart::Chart;
use fsm_core::{FsmEnum, FsmError, Hook};

use crate::context::{CtxOf, EcsEnum};
use crate::report::Named;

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
    /// A state is now active, whether it was entered, resumed or restored. It follows the event that says which.
    ///
    /// This is the one to observe for whatever shows the active state, such as an animation.
    Activated,
}

/// A machine has been put into the states of a save, with no hook. Its markers and children have followed, and each of
/// its states is then [`Activated`].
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

/// What observers are to hear at one time, with no command applied in between.
pub(crate) enum Tidings<E: FsmEnum> {
    Visit {
        hook: Hook,
        state: E,
        chart: Chart<E>,
    },
    /// `settled` are those of the states that are not about to be entered or resumed.
    Restored {
        states: Vec<E>,
        settled: Vec<E>,
        chart: Chart<E>,
    },
}

/// Which of a machine's events have observers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[allow(clippy::struct_excessive_bools, reason = "there is one for each event")]
pub(crate) struct Audience {
    entered: bool,
    exited: bool,
    paused: bool,
    resumed: bool,
    activated: bool,
    restored: bool,
}

impl Audience {
    /// An event has a key once it has had an observer. The key is a component, so the answer holds for as long as
    /// the world has no new one.
    pub fn of<E: FsmEnum>(world: &World) -> Self {
        Self {
            entered: world.event_key::<Entered<E>>().is_some(),
            exited: world.event_key::<Exited<E>>().is_some(),
            paused: world.event_key::<Paused<E>>().is_some(),
            resumed: world.event_key::<Resumed<E>>().is_some(),
            activated: world.event_key::<Activated<E>>().is_some(),
            restored: world.event_key::<Restored<E>>().is_some(),
        }
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn hears(self, hook: Hook) -> bool {
        match hook {
            Hook::Enter => self.entered || self.activated,
            Hook::Exit => self.exited,
            Hook::Pause => self.paused,
            _ => self.resumed || self.activated,
        }
    }

    pub fn tell<E: FsmEnum>(self, world: &mut World, entity: Entity, tidings: Tidings<E>) {
        let Self { entered, exited, paused, resumed, activated, restored } = self;
        match tidings {
            Tidings::Visit { hook, state, chart: own } => {
                let chart = own.clone();
                match hook {
                    Hook::Enter if entered => world.trigger(Entered { entity, state, chart }),
                    Hook::Exit if exited => world.trigger(Exited { entity, state, chart }),
                    Hook::Pause if paused => world.trigger(Paused { entity, state, chart }),
                    Hook::Resume if resumed => world.trigger(Resumed { entity, state, chart }),
                    _ => {}
                }
                if activated && matches!(hook, Hook::Enter | Hook::Resume) {
                    world.trigger(Activated { entity, state, chart: own });
                }
            }
            Tidings::Restored { states, settled, chart } => {
                if restored {
                    world.trigger(Restored { entity, states, chart: chart.clone() });
                }
                for state in settled.into_iter().filter(|_| activated) {
                    world.trigger(Activated { entity, state, chart: chart.clone() });
                }
            }
        }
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

impl<E: FsmEnum> MachineError<E> {
    pub(crate) fn of(world: &World, entity: Entity, error: FsmError<E>) -> BevyError {
        BevyError::error(Self { entity, error, name: world.get(entity).cloned() })
    }
}

/// Makes a call of a manager. An error or a panic goes to the handler with the commands, and holds up no other call.
pub(crate) fn attempt<'a, E: EcsEnum>(
    ctx: &mut CtxOf<'a, E>,
    call: impl FnOnce(&mut E::Context<'a>) -> Result<(), FsmError<E>>,
) {
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        if let Err(error) = call(E::__lend(ctx)) {
            report(&mut ctx.commands, ctx.entity, error);
        }
    }));
    if let Err(payload) = outcome {
        let entity = ctx.entity;
        ctx.commands.queue(move |world: &mut World| -> Result {
            let text = format!("a hook of the machine of {} panicked", Named::of(world, entity));
            Err(BevyError::panic(text, payload))
        });
    }
}

/// Passes an error on to the handler, without ending the system.
#[cold]
pub(crate) fn report<E: FsmEnum>(commands: &mut Commands, entity: Entity, error: FsmError<E>) {
    commands
        .queue(move |world: &mut World| -> Result { Err(MachineError::of(world, entity, error)) });
}
