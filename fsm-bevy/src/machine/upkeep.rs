//! What a machine does beside its updates, once it has a context: starting, reloading, calls and messages.

use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;

use super::{Gate, Job, Machine, Phase};
use crate::context::{CtxOf, EcsEnum, EcsStates};
use crate::events::attempt;
use crate::mailbox::{Errand, Number};
use crate::watch::Note;

impl<E: EcsEnum, S: EcsStates<E>> Machine<E, S> {
    pub(crate) fn post(&mut self, message: Arc<E::Message>, delay: Duration) {
        self.waiting().mailbox.post(Errand::Message(message), delay);
    }

    pub(crate) fn add_call(&mut self, call: Job<E, S>) {
        self.waiting().mailbox.post(Errand::Call(call), Duration::ZERO);
    }

    #[cfg(feature = "brain")]
    pub(crate) fn set_reload(&mut self, reload: Job<E, S>) {
        self.waiting().reload = Some(reload);
    }

    /// Does all that has waited for a context. Says whether it can then take a turn.
    #[cold]
    pub(crate) fn attend(&mut self, ctx: &mut CtxOf<'_, E>) -> bool {
        if let Some(loaded) = self.load_pending() {
            let entity = ctx.entity;
            ctx.commands.queue(move |world: &mut World| loaded.report(world, entity));
        }
        match self.phase {
            Phase::New => self.begin(ctx),
            // It runs the hooks that a restore has left owing.
            Phase::Live => attempt(ctx, |ctx| self.manager.resume(ctx)),
            _ => return false,
        }
        if let Some(reload) = self.waiting.as_mut().and_then(|it| it.reload.take()) {
            attempt(ctx, |ctx| reload(&mut self.manager, ctx));
            // A machine that a reload starts again is the same enemy.
            self.manager.observer_mut().has_stopped &= !self.manager.is_running();
        }
        self.deliver(Duration::ZERO, ctx);
        true
    }

    /// Lets `elapsed` pass for its messages, and delivers those that are due.
    #[cold]
    pub(crate) fn deliver(&mut self, elapsed: Duration, ctx: &mut CtxOf<'_, E>) {
        self.heed_stop(Number::MAX);
        self.waiting.iter_mut().for_each(|it| it.mailbox.advance(elapsed));
        while let Some((number, errand)) =
            self.waiting.as_mut().and_then(|it| it.mailbox.take_due())
        {
            match errand {
                Errand::Message(message) => {
                    self.receive(&message, ctx);
                    self.heed_stop(Number::MAX);
                }
                Errand::Call(call) => {
                    attempt(ctx, |ctx| call(&mut self.manager, ctx));
                    self.manager.__report_restore();
                    self.heed_stop(number);
                }
            }
        }
        let has_mail = self.waiting.as_ref().is_some_and(|it| !it.mailbox.is_empty());
        self.needs_attention = has_mail || self.is_shut_in();
    }

    pub(crate) fn receive(&mut self, message: &E::Message, ctx: &mut CtxOf<'_, E>) {
        attempt(ctx, |ctx| self.manager.send_ref(ctx, message).map(drop));
    }

    /// As [`attend`](Self::attend), in one of the plugin's systems, where no scene or clone can be half written.
    #[cold]
    pub(crate) fn admit(&mut self, ctx: &mut CtxOf<'_, E>) -> bool {
        self.gate = Gate::Open;
        self.attend(ctx)
    }

    /// Whether it may have been loaded since it was last shown.
    pub(crate) fn may_have_news(&self) -> bool {
        self.is_shut_in() || self.manager.__has_untold_restore() || self.has_pending_save()
    }

    /// Notes the states of a manager that was running before it came here.
    pub(super) fn note_states(&mut self) {
        let notes = Note::of_restore(self.manager.view());
        self.manager.observer_mut().add(notes);
    }

    fn begin(&mut self, ctx: &mut CtxOf<'_, E>) {
        self.phase = Phase::Live;
        attempt(ctx, |ctx| self.manager.start(ctx));
        if !self.manager.is_running() {
            // It lies idle. Otherwise a refused start would be followed by a `NotStarted` on every turn.
            attempt(ctx, |ctx| self.manager.stop(ctx));
        }
    }
}
