//! The component, and all that waits in it for a context.

use std::collections::VecDeque;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_utils::prelude::ShortName;
use fsm_core::observe::FsmObserver;
use fsm_core::save::Change;
use fsm_core::{BoxedStates, FsmEnum, FsmError, FsmManager, Snapshot};

use crate::context::{CtxOf, EcsEnum, EcsStates};
use crate::events::report;
use crate::named::Named;
use crate::save::Save;
use crate::watch::{Note, Seat, Watch};

/// The manager in a [`Machine`].
pub type Manager<E, S = BoxedStates<E>> = FsmManager<E, S, Watch<E>>;

/// A state machine that an [`FsmPlugin`](crate::FsmPlugin) drives. It dereferences to its manager.
///
/// It starts when it is inserted, and stops when it is removed, replaced or despawned. While its entity is
/// disabled, or lacks a component of its context, it waits, and so do its messages. It counts as changed when its
/// states do.
#[derive(Component)]
#[component(on_insert = Self::on_insert)]
pub struct Machine<E: EcsEnum, S: EcsStates<E> = BoxedStates<E>> {
    pub(crate) manager: Manager<E, S>,
    pub(crate) phase: Phase,
    /// False only if it is live and nothing waits, so that an ordinary turn tests nothing else.
    pub(crate) needs_attention: bool,
    waiting: Option<Box<Waiting<E, S>>>,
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

/// Something to do with a manager, once it has a context.
pub(crate) type Job<E, S> = Box<
    dyn FnOnce(&mut Manager<E, S>, &mut <E as FsmEnum>::Context<'_>) -> Result<(), FsmError<E>>
        + Send
        + Sync,
>;

struct Waiting<E: EcsEnum, S> {
    snapshot: Option<Snapshot<E>>,
    jobs: VecDeque<Job<E, S>>,
    /// Soonest first, each with the time that it has left.
    messages: VecDeque<(Duration, Arc<E::Message>)>,
}

/// What the plugin of these machines leaves in the world.
#[derive(Resource)]
pub(crate) struct Driver<E: EcsEnum, S: EcsStates<E>> {
    /// Attends to one at once.
    pub attend: fn(&mut World, Entity),
    pub is_real_time: bool,
    pub machine: PhantomData<fn() -> (E, S)>,
}

impl<E: EcsEnum, S: EcsStates<E>> Machine<E, S> {
    /// A machine of this manager. One that is running already goes on where it is.
    #[must_use]
    pub fn new(manager: FsmManager<E, S>) -> Self {
        let manager = manager.with_observer(Watch::default());
        Self { manager, phase: Phase::New, needs_attention: true, waiting: None }
    }

    /// A machine that goes on from `save` in place of starting, and so runs no hook. One that was saved before it
    /// could start still starts.
    ///
    /// The save is [fitted](FsmManager::restore_fitted) to today's chart, and each change is logged. If it cannot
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
        self.keep_for_start(save);
        self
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

    /// Its snapshot, and the messages that wait for it.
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

    /// Goes back to `save`, and runs no hook. Markers and children follow when [`FsmSystems`](crate::FsmSystems)
    /// next runs, even if time is paused.
    ///
    /// The save is fitted, as in [`from_save`](Self::from_save), and this gives the changes. If the machine waits for
    /// its brain, so does the save, and they are logged.
    ///
    /// # Errors
    ///
    /// As for [`FsmManager::restore_fitted`], and then nothing has changed.
    pub fn load(&mut self, save: &Save<E>) -> Result<Vec<Change>, FsmError<E>>
    where
        E::Message: Clone,
    {
        #[cfg(feature = "brain")]
        if self.phase == Phase::Empty {
            self.keep_for_start(save.clone());
            return Ok(Vec::new());
        }
        let changes = self.restore_fitted(&save.snapshot)?;
        self.phase = if save.is_new { Phase::New } else { Phase::Live };
        if self.waiting.is_some() || !save.messages.is_empty() {
            let Waiting { snapshot, messages, .. } = self.waiting();
            *snapshot = None;
            messages.clear();
            messages.extend(
                save.messages.iter().map(|(left, message)| (*left, Arc::new(message.clone()))),
            );
        }
        Ok(changes)
    }

    /// Drops the messages that wait for it.
    pub fn cancel_messages(&mut self) {
        self.waiting.iter_mut().for_each(|waiting| waiting.messages.clear());
    }

    /// Makes it run no more hooks, not even on a despawn: for the world that a load replaces.
    pub fn forget(&mut self) {
        (self.phase, self.needs_attention) = (Phase::Forgotten, true);
    }

    fn keep_for_start(&mut self, Save { snapshot, messages, is_new }: Save<E>) {
        let waiting = self.waiting();
        waiting.snapshot = (!is_new).then_some(snapshot);
        waiting.messages = messages.into_iter().map(|(left, it)| (left, Arc::new(it))).collect();
    }

    fn add_what_waits(&self, save: &mut Save<E>)
    where
        E::Message: Clone,
    {
        save.is_new = !matches!(self.phase, Phase::Live | Phase::Forgotten) && !self.is_running();
        let Some(waiting) = &self.waiting else { return };
        save.messages.extend(
            waiting.messages.iter().map(|(left, message)| (*left, E::Message::clone(message))),
        );
        if let Some(snapshot) = &waiting.snapshot {
            save.snapshot.clone_from(snapshot);
            save.is_new = false;
        }
    }

    fn waiting(&mut self) -> &mut Waiting<E, S> {
        self.needs_attention = true;
        self.waiting.get_or_insert_with(|| {
            Box::new(Waiting { snapshot: None, jobs: VecDeque::new(), messages: VecDeque::new() })
        })
    }

    pub(crate) fn add_job(&mut self, job: Job<E, S>) {
        self.waiting().jobs.push_back(job);
    }

    pub(crate) fn post(&mut self, message: Arc<E::Message>, delay: Duration) {
        let messages = &mut self.waiting().messages;
        messages.insert(messages.partition_point(|it| it.0 <= delay), (delay, message));
    }

    /// Does all that has waited for a context. Says whether it can then take a turn.
    #[cold]
    pub(crate) fn attend(&mut self, ctx: &mut CtxOf<'_, E>) -> bool {
        let begun = match self.phase {
            Phase::New => self.begin(ctx),
            // A call that does nothing, but lets the observer hear of a restore.
            Phase::Live => self.manager.resume(E::__lend(ctx)),
            _ => return false,
        };
        check(ctx, begun);
        while let Some(job) = self.waiting.as_mut().and_then(|it| it.jobs.pop_front()) {
            let done = job(&mut self.manager, E::__lend(ctx));
            check(ctx, done);
        }
        self.deliver(Duration::ZERO, ctx);
        true
    }

    /// Lets `elapsed` pass for its messages, and delivers those that are due.
    #[cold]
    pub(crate) fn deliver(&mut self, elapsed: Duration, ctx: &mut CtxOf<'_, E>) {
        if let Some(waiting) = &mut self.waiting {
            waiting.messages.iter_mut().for_each(|it| it.0 = it.0.saturating_sub(elapsed));
            let slack = self.manager.chart().__time_slack();
            while let Some((_, message)) = waiting.messages.pop_front_if(|it| it.0 <= slack) {
                let sent = self.manager.send_ref(E::__lend(ctx), &message);
                check(ctx, sent.map(drop));
            }
        }
        self.needs_attention = self.waiting.as_ref().is_some_and(|it| !it.messages.is_empty());
    }

    fn begin(&mut self, ctx: &mut CtxOf<'_, E>) -> Result<(), FsmError<E>> {
        self.phase = Phase::Live;
        let snapshot = self.waiting.as_mut().and_then(|it| it.snapshot.take());
        match snapshot.map(|it| self.manager.restore_fitted(&it)) {
            Some(Ok(changes)) => {
                for change in changes {
                    let entity = ctx.entity;
                    ctx.commands.queue(move |world: &mut World| {
                        let whose = Named::of(world, entity);
                        log::warn!("the save of the machine of {whose} was fitted: {change}");
                    });
                }
                return self.manager.resume(E::__lend(ctx));
            }
            Some(Err(error)) => report(&mut ctx.commands, ctx.entity, error),
            None if self.manager.is_running() => {
                self.manager.observer_mut().notes.push(Note::Unsure);
            }
            None => {}
        }
        let started = self.manager.start(E::__lend(ctx));
        if !self.manager.is_running() {
            // It lies idle. Otherwise a refused start would be followed by a `NotStarted` on every turn.
            let stopped = self.manager.stop(E::__lend(ctx));
            check(ctx, stopped);
        }
        started
    }

    /// It waits for the other commands, which may bring the rest of its context.
    fn on_insert(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
        world.commands().queue(move |world: &mut World| Self::attend_now(world, entity));
    }

    pub(crate) fn attend_now(world: &mut World, entity: Entity) {
        match world.get_resource::<Driver<E, S>>() {
            Some(&Driver { attend, .. }) => attend(world, entity),
            None => log::warn!(
                "no plugin drives the {} of {}: add an `FsmPlugin` for it",
                ShortName::of::<Self>(),
                Named::of(world, entity)
            ),
        }
    }
}

#[inline(always)]
pub(crate) fn check<E: EcsEnum>(ctx: &mut CtxOf<'_, E>, result: Result<(), FsmError<E>>) {
    if let Err(error) = result {
        report(&mut ctx.commands, ctx.entity, error);
    }
}

impl<E: EcsEnum, S: EcsStates<E> + Default> Default for Machine<E, S> {
    fn default() -> Self {
        Self::new(FsmManager::default())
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
