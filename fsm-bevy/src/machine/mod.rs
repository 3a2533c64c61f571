//! The component, and all that waits in it for a context.

mod copying;
#[cfg(all(feature = "reflect", feature = "serde"))]
mod reflect;
mod saving;
mod upkeep;

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::relationship::RelationshipHookMode;
use bevy_ecs::world::DeferredWorld;
use bevy_utils::prelude::ShortName;
use fsm_core::observe::FsmObserver;
use fsm_core::{BoxedStates, FsmEnum, FsmError, FsmManager};

pub(crate) use self::copying::{Copier, HasMachine};
#[cfg(all(feature = "reflect", feature = "serde"))]
pub use self::reflect::ReflectedEnum;
use self::saving::PendingSave;
use crate::context::{EcsEnum, EcsStates};
use crate::mailbox::{Mailbox, Number};
use crate::report::Named;
use crate::watch::{Seat, Watch};

/// The manager in a [`Machine`].
pub type Manager<E, S = BoxedStates<E>> = FsmManager<E, S, Watch<E>>;

/// A state machine that an [`FsmPlugin`](crate::FsmPlugin) drives. It dereferences to its manager.
///
/// It starts when it is inserted, and stops when it is removed, replaced or despawned. While its entity is
/// disabled, or lacks a component of its context, it waits, and so do its messages. It counts as changed when its
/// states do. A clone of its entity gets a machine that goes on from the same point, as from a [`Save`](crate::Save).
#[derive(Component)]
#[component(on_insert = Self::on_insert)]
#[component(clone_behavior = Custom(Self::clone_component), map_entities = Self::map_if_able)]
#[require(HasMachine<E, S>)]
pub struct Machine<E: EcsEnum, S: EcsStates<E> = BoxedStates<E>> {
    pub(crate) manager: Manager<E, S>,
    pub(crate) phase: Phase,
    pub(crate) gate: Gate,
    /// False only if it is live, its gate is open and nothing waits, so that an ordinary turn tests nothing else.
    pub(crate) needs_attention: bool,
    waiting: Option<Box<Waiting<E, S>>>,
    /// `None` if the game put its states together.
    pub(crate) copier: Option<&'static Copier<E, S>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    /// Its states are still being loaded.
    #[cfg(feature = "brain")]
    Empty,
    New,
    Live,
    Forgotten,
}

/// How far a machine that has just been inserted may go. The plugin's systems open any gate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gate {
    Open,
    /// Its events wait, for an observer that is added right after the spawn.
    Starting,
    /// It does nothing until the command that follows its insertion.
    Inserted,
    /// It does nothing, since the scene or the clone that it is part of may be half written.
    Copied,
}

/// Something to do with a manager, once it has a context.
pub(crate) type Job<E, S> = Box<
    dyn FnOnce(&mut Manager<E, S>, &mut <E as FsmEnum>::Context<'_>) -> Result<(), FsmError<E>>
        + Send
        + Sync,
>;

struct Waiting<E: EcsEnum, S> {
    save: Option<PendingSave<E>>,
    /// Moves it onto a newer brain. Unlike a call, it is no part of a save.
    reload: Option<Job<E, S>>,
    mailbox: Mailbox<E::Message, Job<E, S>>,
}

/// What the plugin of these machines leaves in the world.
#[derive(Resource)]
pub(crate) struct Driver<E: EcsEnum, S: EcsStates<E>> {
    /// Starts one that has just been inserted.
    pub welcome: fn(&mut World, Entity),
    /// Attends to one at once.
    pub attend: Attend<E>,
    /// Takes away what showed one that is not there.
    pub clear: fn(&mut World, Entity),
    /// Those that have come in this frame, which its end is to look at.
    pub arrivals: Vec<Entity>,
    /// For each machine, if they are reflected.
    pub copier: Option<&'static Copier<E, S>>,
    /// It has met its first machine.
    pub is_prepared: bool,
}

/// It may be given a message for the machine.
pub(crate) type Attend<E> = fn(&mut World, Entity, Option<Arc<<E as FsmEnum>::Message>>);

impl<E: EcsEnum, S: EcsStates<E>> Machine<E, S> {
    /// A machine of this manager. One that is running already goes on where it is.
    ///
    /// Neither a clone nor a scene can hold it, since they could not make its states.
    #[must_use]
    pub fn new(manager: FsmManager<E, S>) -> Self {
        let mut machine = Self {
            phase: if manager.is_running() { Phase::Live } else { Phase::New },
            manager: manager.with_observer(Watch::default()),
            gate: Gate::Open,
            needs_attention: true,
            waiting: None,
            copier: None,
        };
        if machine.phase == Phase::Live {
            machine.note_states();
        }
        machine
    }

    /// The same machine, also watched by `observer`, such as a `Recorder`, in place of any earlier one.
    #[must_use]
    pub fn with_observer(mut self, observer: impl FsmObserver<E> + Send + Sync + 'static) -> Self {
        self.set_observer(observer);
        self
    }

    /// As [`with_observer`](Self::with_observer), for one that has been spawned.
    pub fn set_observer(&mut self, observer: impl FsmObserver<E> + Send + Sync + 'static) {
        self.manager.observer_mut().seat(Seat::Game, observer);
    }

    /// That observer, if it is an `O`.
    #[must_use]
    pub fn observer<O: 'static>(&self) -> Option<&O> {
        self.manager.observer().guest(Seat::Game)
    }

    /// Drops the messages that wait for it.
    pub fn cancel_messages(&mut self) {
        self.waiting.iter_mut().for_each(|it| it.mailbox.cancel_messages_before(Number::MAX));
    }

    /// Makes it run no more hooks, not even on a despawn: for the world that a load replaces.
    pub fn forget(&mut self) {
        (self.phase, self.needs_attention) = (Phase::Forgotten, true);
    }

    pub(crate) fn is_shut_in(&self) -> bool {
        matches!(self.gate, Gate::Inserted | Gate::Copied)
    }

    pub(crate) fn shut_in(&mut self, gate: Gate) {
        (self.gate, self.needs_attention) = (gate, true);
    }

    /// A stop ends the messages that were posted before it, so that a pooled enemy takes no hit from its last life.
    fn heed_stop(&mut self, stop: Number) {
        if std::mem::take(&mut self.manager.observer_mut().has_stopped) {
            self.waiting.iter_mut().for_each(|it| it.mailbox.cancel_messages_before(stop));
        }
    }

    fn waiting(&mut self) -> &mut Waiting<E, S> {
        self.heed_stop(Number::MAX);
        self.needs_attention = true;
        self.waiting.get_or_insert_with(|| {
            Box::new(Waiting { save: None, reload: None, mailbox: Mailbox::new() })
        })
    }

    /// It waits for the other commands, which may bring the rest of its context.
    fn on_insert(mut world: DeferredWorld, context: HookContext) {
        // Only scenes and linked clones insert in another mode.
        let is_copied = !matches!(context.relationship_hook_mode, RelationshipHookMode::Run);
        let Some(mut machine) = world.get_mut::<Self>(context.entity) else { return };
        let is_copied = is_copied || machine.gate == Gate::Copied;
        machine.shut_in(if is_copied { Gate::Copied } else { Gate::Inserted });
        let entity = context.entity;
        world.commands().queue(move |world: &mut World| {
            match world.get_resource::<Driver<E, S>>() {
                Some(&Driver { welcome, .. }) => welcome(world, entity),
                // A scene may be kept in a world of its own.
                None if is_copied => {}
                None => log::warn!(
                    "no plugin drives the {} of {}: add an `FsmPlugin` for it, or for a brain a `BrainPlugin`",
                    ShortName::of::<Self>(),
                    Named::of(world, entity)
                ),
            }
        });
    }
}

impl<E: EcsEnum, S: EcsStates<E> + Default> Default for Machine<E, S> {
    fn default() -> Self {
        Self {
            copier: Some(&Copier { make: Self::default, map: |_, _| {} }),
            ..Self::new(FsmManager::default())
        }
    }
}

impl<E: EcsEnum, S: EcsStates<E>> Deref for Machine<E, S> {
    type Target = Manager<E, S>;

    fn deref(&self) -> &Manager<E, S> {
        &self.manager
    }
}

impl<E: EcsEnum, S: EcsStates<E>> DerefMut for Machine<E, S> {
    fn deref_mut(&mut self) -> &mut Manager<E, S> {
        self.needs_attention = true;
        &mut self.manager
    }
}

impl<E: EcsEnum, S: EcsStates<E>> fmt::Debug for Machine<E, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Machine").field(&self.manager).finish()
    }
}
