//! Taking a machine's save, and going back to one.

use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;
use fsm_core::save::Change;
use fsm_core::{FsmError, Snapshot};

use super::{Machine, Phase};
use crate::context::{EcsEnum, EcsStates};
use crate::events::MachineError;
use crate::report::{Named, handle};
use crate::save::Save;
use crate::watch::Note;

/// A save that waits for the machine to be inserted, or for its brain.
pub(super) struct PendingSave<E> {
    pub snapshot: Snapshot<E>,
    pub is_new: bool,
    /// A copy that cannot go on must not start afresh.
    pub is_copy: bool,
}

/// What came of a pending save.
pub(crate) struct Loaded<E: EcsEnum>(pub(super) Result<Vec<Change>, FsmError<E>>);

impl<E: EcsEnum, S: EcsStates<E>> Machine<E, S> {
    /// A machine that goes on from `save` in place of starting, and so runs no hook. One that was saved before it
    /// could start still starts.
    ///
    /// The save is [fitted](fsm_core::FsmManager::restore_fitted) to today's chart, and each change is logged. If it cannot
    /// be, that is reported, and the machine starts afresh.
    #[must_use]
    pub fn from_save(save: Save<E>) -> Self
    where
        S: Default,
    {
        Self::default().with_save(save)
    }

    /// The same, for a machine that was made by [`new`](Self::new).
    #[must_use]
    pub fn with_save(mut self, save: Save<E>) -> Self {
        self.keep(save, false);
        self
    }

    /// Its snapshot, and the messages that wait for it. While a [`call`](crate::FsmCommands::call) waits too, the
    /// save is [partial](Save::check).
    #[must_use]
    pub fn save(&self) -> Save<E>
    where
        E::Message: Clone,
    {
        let mut save = Save::from(self.manager.snapshot());
        self.add_what_waits(&mut save);
        save
    }

    /// The same into the space of an earlier save, for rollback.
    pub fn save_into(&self, save: &mut Save<E>)
    where
        E::Message: Clone,
    {
        self.manager.snapshot_into(&mut save.snapshot);
        save.messages.clear();
        self.add_what_waits(save);
    }

    /// Goes back to `save`, and runs no hook. The messages and calls that waited are dropped. Markers and children
    /// follow when [`FsmSystems`](crate::FsmSystems) next runs, and at the latest as the frame ends.
    ///
    /// The save is fitted, as in [`from_save`](Self::from_save), and this gives the changes. If the machine waits for
    /// its brain, so does the save, and they are logged.
    ///
    /// # Errors
    ///
    /// As for [`restore_fitted`](fsm_core::FsmManager::restore_fitted), and then nothing has changed.
    pub fn load(&mut self, save: &Save<E>) -> Result<Vec<Change>, FsmError<E>>
    where
        E::Message: Clone,
    {
        #[cfg(feature = "brain")]
        if self.phase == Phase::Empty {
            save.check()?;
            self.keep(save.clone(), false);
            return Ok(Vec::new());
        }
        let changes = self.go_back_to(&save.snapshot, save.is_new)?;
        if self.waiting.is_some() || !save.messages.is_empty() {
            let (waiting, messages) = (self.waiting(), save.messages.iter());
            waiting.save = None;
            waiting.mailbox.refill(messages.map(|(left, it)| (*left, Arc::new(it.clone()))));
        }
        Ok(changes)
    }

    pub(super) fn keep(&mut self, Save { snapshot, messages, is_new }: Save<E>, is_copy: bool) {
        let waiting = self.waiting();
        waiting.save = Some(PendingSave { snapshot, is_new, is_copy });
        waiting.mailbox.refill(messages.into_iter().map(|(left, it)| (left, Arc::new(it))));
    }

    pub(super) fn has_pending_save(&self) -> bool {
        self.waiting.as_ref().is_some_and(|it| it.save.is_some())
    }

    /// Restores a save that has waited, which needs no context.
    pub(crate) fn load_pending(&mut self) -> Option<Loaded<E>> {
        let has_states = matches!(self.phase, Phase::New | Phase::Live);
        let save = self.waiting.as_mut().filter(|_| has_states)?.save.take()?;
        let outcome = if save.is_new && self.phase == Phase::New {
            save.snapshot.check().map(|()| Vec::new())
        } else {
            self.go_back_to(&save.snapshot, save.is_new)
        };
        if save.is_copy {
            self.manager.observer_mut().add([Note::Unsure]);
            if outcome.is_err() && self.phase == Phase::New {
                self.forget();
            }
        }
        Some(Loaded(outcome))
    }

    pub(super) fn go_back_to(
        &mut self,
        snapshot: &Snapshot<E>,
        is_new: bool,
    ) -> Result<Vec<Change>, FsmError<E>> {
        let changes = self.restore_fitted(snapshot)?;
        self.phase = if is_new { Phase::New } else { Phase::Live };
        Ok(changes)
    }

    /// Makes a snapshot of its manager stand for all of it but its messages. Says whether it has yet to start.
    pub(super) fn complete(&self, snapshot: &mut Snapshot<E>) -> bool {
        match self.waiting.as_deref() {
            Some(waiting) if waiting.mailbox.has_call() => snapshot.__lack(
                "has a `commands.call` waiting, which no save can hold: send it a message instead, or save once it has run",
            ),
            Some(super::Waiting { save: Some(pending), .. }) => {
                snapshot.clone_from(&pending.snapshot);
                return pending.is_new;
            }
            _ => {}
        }
        !matches!(self.phase, Phase::Live | Phase::Forgotten) && !self.is_running()
    }

    pub(super) fn messages(&self) -> impl Iterator<Item = (Duration, &Arc<E::Message>)> {
        let waiting = self.waiting.iter().filter(|_| !self.manager.observer().has_stopped);
        waiting.flat_map(|it| it.mailbox.messages())
    }

    fn add_what_waits(&self, save: &mut Save<E>)
    where
        E::Message: Clone,
    {
        save.is_new = self.complete(&mut save.snapshot);
        save.messages.extend(self.messages().map(|(left, it)| (left, E::Message::clone(it))));
    }
}

impl<E: EcsEnum> Loaded<E> {
    pub fn report(self, world: &World, entity: Entity) {
        match self.0 {
            Ok(changes) => {
                for change in changes {
                    let whose = Named::of(world, entity);
                    log::warn!("the save of the machine of {whose} was fitted: {change}");
                }
            }
            Err(error) => handle(world, MachineError::of(world, entity, error)),
        }
    }
}
