//! A state that is built anew for each visit.

use alloc::boxed::Box;
use alloc::string::String;
use core::fmt;

use super::forward_hooks;
use crate::base::hook::Handled;
use crate::base::id::Owner;
use crate::base::per_visit::PerVisit;
use crate::base::time::Moment;
use crate::chart::key::FsmEnum;
use crate::run::visit::Place;
use crate::save::record::{Label, Outcome, Restorer, Saver, StateData, VisitTable, Visits};
use crate::state::{FsmControl, FsmState, HookType};

/// Builds a fresh `T` on each entry and drops it on exit, so no data is left from the last visit.
///
/// `Fresh::<T>::default()` builds it with `T::default()`, and [`Fresh::new`] with a closure. If a
/// [`restore`](crate::FsmManager::restore) lands in the middle of a visit and there is no `T`, one
/// is built when the next hook needs it. What `T` [saves](FsmState::on_save) comes back to it.
///
/// A state that is pushed over itself has a `T` for each visit. A
/// `Sequence`, a `Script` and a `SubMachine` keep their visits apart by themselves, and need no `Fresh`.
///
/// ```
/// use fsm_core::prelude::*;
///
/// # struct Guard { x: f32 }
/// # #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// # #[fsm(context = Guard)]
/// # enum Duty { Search }
/// struct Search { around: f32 }
/// impl FsmState<Duty> for Search {}
///
/// let mut fsm = FsmManager::<Duty>::new();
/// fsm.add_state(Duty::Search, Fresh::new(|guard: &Guard| Search { around: guard.x }))?;
/// # Ok::<(), FsmError<Duty>>(())
/// ```
#[derive(Clone)]
pub struct Fresh<T, F = ()> {
    pub(super) visits: PerVisit<Held<T>>,
    build: F,
    is_saved: bool,
    /// serde has put the latest visit's state at depth 0, and no restore has yet said which that visit is.
    pub(super) is_loaded: bool,
}

/// What one visit has.
pub(super) struct Held<T> {
    pub(super) state: Option<T>,
    restored: Option<Box<Restored>>,
}

/// What a restore gave to a state that is not built before its next hook.
#[derive(Clone, Default)]
struct Restored {
    data: StateData,
    depth: usize,
    now: Moment,
}

impl<T, F> Fresh<T, F> {
    /// Builds the state from the context, with a `Fn(&Context) -> T`.
    #[must_use]
    pub fn new(build: F) -> Self {
        Self { visits: PerVisit::default(), build, is_saved: false, is_loaded: false }
    }

    /// Says that `T` saves its data in [`on_save`](FsmState::on_save).
    ///
    /// Between visits a `Fresh` that builds from the context has no `T` to ask. Without this its snapshots are
    /// therefore [partial](crate::Snapshot::check), unless `T` has no size.
    #[must_use]
    pub fn saved(self) -> Self {
        Self { is_saved: true, ..self }
    }

    /// The state of the latest visit, active or paused.
    #[must_use]
    pub fn get(&self) -> Option<&T> {
        self.visits.latest().state.as_ref()
    }

    /// The state of the latest visit, active or paused.
    #[must_use]
    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.visits.latest_mut().state.as_mut()
    }

    /// Makes the visit at `depth` the latest, and gives it the state that serde has loaded.
    pub(super) fn turn_to(&mut self, depth: usize) -> &mut Held<T> {
        let loaded =
            core::mem::take(&mut self.is_loaded).then(|| self.visits.latest_mut().state.take());
        let held = self.visits.at(depth, |_| Held::default());
        if let Some(loaded) = loaded {
            held.state = loaded;
        }
        held
    }

    #[inline]
    fn built<E: FsmEnum>(&mut self, ctx: &E::Context<'_>, fsm: &mut FsmControl<'_, E>) -> &mut T
    where
        T: FsmState<E>,
        F: Build<E, T>,
    {
        let Held { state, restored } = self.visits.latest_mut();
        state.get_or_insert_with(|| {
            build(&self.build, restored.as_deref(), ctx, |unreadable| fsm.fail(unreadable))
        })
    }

    fn ask<E: FsmEnum, A>(&self, ctx: &E::Context<'_>, question: impl FnOnce(&T) -> A) -> A
    where
        T: FsmState<E>,
        F: Build<E, T>,
    {
        match self.visits.latest() {
            Held { state: Some(state), .. } => question(state),
            Held { restored, .. } => question(&build(&self.build, restored.as_deref(), ctx, drop)),
        }
    }

    #[inline]
    fn pass_on<H: HookType, E: FsmEnum>(
        &mut self,
        ctx: &mut E::Context<'_>,
        fsm: &mut FsmControl<'_, E>,
    ) where
        T: FsmState<E>,
        F: Build<E, T>,
    {
        H::run(self.built(ctx, fsm), ctx, fsm);
    }
}

/// `report` hears of each value that cannot be read, unless the restore has told of it.
fn build<E: FsmEnum, T: FsmState<E>, F: Build<E, T>>(
    builder: &F,
    restored: Option<&Restored>,
    ctx: &E::Context<'_>,
    mut report: impl FnMut(String),
) -> T {
    let mut state = builder.build(ctx);
    if let Some(it) = restored.filter(|it| !it.data.is_empty()) {
        let outcome = &mut Outcome::default();
        state.on_restore(&mut Restorer::new(&it.data, it, &|_| true, outcome).of_visit(it.depth));
        for (_, reason) in outcome.failures.drain(..).filter(|_| !F::CAN_BUILD_ALONE) {
            report(reason);
        }
    }
    state
}

impl<T> Held<T> {
    /// It keeps its space.
    fn forget_restored(&mut self) {
        self.restored.iter_mut().for_each(|it| it.data.clear());
    }

    fn clear(&mut self) {
        self.state = None;
        self.forget_restored();
    }

    fn restore<E: FsmEnum>(
        &mut self,
        depth: usize,
        builder: &impl Build<E, T>,
        save: &mut Restorer<'_>,
    ) where
        T: FsmState<E>,
    {
        self.forget_restored();
        if let Some(state) = &mut self.state {
            state.on_restore(save);
        } else if save.has_visit() && save.values().next().is_some() {
            // Reading them now, if it can be done, lets an unreadable one refuse the restore.
            if let Some(mut trial) = builder.build_without_context() {
                trial.on_restore(save);
            }
            let restored = self.restored.get_or_insert_default();
            (restored.depth, restored.now) = (depth, save.now());
            for (label, value) in save.values().filter(|it| it.0.name != Place::LIST) {
                restored.data.push(Label { owner: Owner::Root, visit: None, ..label }, value);
            }
        }
    }
}

impl<T> Default for Held<T> {
    fn default() -> Self {
        Self { state: None, restored: None }
    }
}

/// Spare room is not copied, so that a rollback by clones allocates nothing.
impl<T: Clone> Clone for Held<T> {
    fn clone(&self) -> Self {
        let restored = self.restored.as_ref().filter(|it| !it.data.is_empty());
        Self { state: self.state.clone(), restored: restored.cloned() }
    }
}

impl VisitTable for Restored {
    fn visits_of(&self, _: Owner) -> Visits {
        Visits { paused: self.depth, is_active: true }
    }

    fn time_of(&self, _: Owner, _: usize) -> Moment {
        self.now
    }

    fn is_unsaved(&self, _: Owner) -> bool {
        false
    }
}

impl<T> Default for Fresh<T> {
    fn default() -> Self {
        Self::new(())
    }
}

#[diagnostic::on_unimplemented(
    message = "`Fresh` cannot build a `{T}` for `{E}`",
    note = "pass `Fresh::new` a closure `|ctx: &YourContext| state`, or implement `Default`"
)]
pub trait Build<E: FsmEnum, T> {
    const CAN_BUILD_ALONE: bool = false;
    fn build(&self, ctx: &E::Context<'_>) -> T;

    fn build_without_context(&self) -> Option<T> {
        None
    }
}

impl<E: FsmEnum, T: Default> Build<E, T> for () {
    const CAN_BUILD_ALONE: bool = true;
    fn build(&self, _: &E::Context<'_>) -> T {
        T::default()
    }

    fn build_without_context(&self) -> Option<T> {
        Some(T::default())
    }
}

impl<E: FsmEnum, T, F: Fn(&E::Context<'_>) -> T> Build<E, T> for F {
    fn build(&self, ctx: &E::Context<'_>) -> T {
        self(ctx)
    }
}

impl<E: FsmEnum, T: FsmState<E>, F: Build<E, T> + 'static> FsmState<E> for Fresh<T, F> {
    forward_hooks!(pass_on<E>: on_update Update, on_fixed_update FixedUpdate, on_late_update LateUpdate, on_pause Pause);

    fn on_enter(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        // A value outlives a restore that ends its visit, in case another comes back to it.
        self.turn_to(fsm.visit_depth()).clear();
        self.built(ctx, fsm).on_enter(ctx, fsm);
    }

    fn on_exit(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        let depth = fsm.visit_depth();
        self.turn_to(depth);
        self.built(ctx, fsm).on_exit(ctx, fsm);
        self.visits.latest_mut().clear();
        self.visits.truncate(depth);
    }

    fn on_resume(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        self.turn_to(fsm.visit_depth());
        self.built(ctx, fsm).on_resume(ctx, fsm);
    }

    fn on_message(
        &mut self,
        ctx: &mut E::Context<'_>,
        message: &E::Message,
        fsm: &mut FsmControl<'_, E>,
    ) -> Handled {
        self.built(ctx, fsm).on_message(ctx, message, fsm)
    }

    fn can_exit(&self, ctx: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> bool {
        self.ask(ctx, |state| state.can_exit(ctx, fsm))
    }

    fn waits_for(&self, ctx: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> Option<String> {
        self.ask(ctx, |state| state.waits_for(ctx, fsm))
    }

    fn on_save(&self, save: &mut Saver<'_>) {
        let visits = save.visits();
        // The verdict must not depend on whether there is a value at the moment.
        if size_of::<T>() > 0
            && !self.is_saved
            && (visits.is_empty() || self.get().is_none() || !F::CAN_BUILD_ALONE)
        {
            match self.build.build_without_context() {
                Some(blank) => save.without_values(|save| blank.on_save(save)),
                None if save.with_fields => {}
                None => save.__lack(
                    "is a `Fresh` that builds from the context: if its state has an `on_save`, add `.saved()`; \
                     if a restore may build it anew, mark its variant `#[fsm(unsaved)]`",
                ),
            }
        }
        for (depth, held) in
            visits.clone().filter_map(|depth| Some((depth, self.visits.get(depth)?)))
        {
            let save = &mut save.of_visit(depth);
            save.with_fields &= save.with_earlier_visits || depth + 1 == visits.end;
            if let Some(state) = &held.state {
                state.on_save(save);
                continue;
            }
            for (label, value) in held.restored.iter().flat_map(|it| it.data.values()) {
                save.data.push(save.label(label.name), value);
            }
        }
    }

    /// It drops no value, since the restore may yet be undone.
    fn on_restore(&mut self, save: &mut Restorer<'_>) {
        let mut visits = save.visits();
        // With no visit, a value that has outlived one is told all the same.
        let latest = visits.next_back().unwrap_or(visits.start);
        self.turn_to(latest);
        for depth in visits.chain([latest]) {
            self.visits.at(depth, |_| Held::default()).restore(
                depth,
                &self.build,
                &mut save.of_visit(depth),
            );
        }
    }
}

impl<T: fmt::Debug, F> fmt::Debug for Fresh<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Fresh").field(&self.get()).finish()
    }
}
