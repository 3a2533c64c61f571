//! A state that is built anew for each visit.

mod others;

use alloc::string::String;
use core::fmt;

use self::others::Others;
use crate::hook::Handled;
use crate::id::Owner;
use crate::key::FsmKey;
use crate::record::{Label, Visits};
use crate::state::{FsmControl, FsmState};
use crate::state_data::{Outcome, Restorer, Saver};

/// Builds a fresh `T` on each entry and drops it on exit, so no data is left from the last visit.
///
/// `Fresh::<T>::default()` builds it with `T::default()`, and [`Fresh::new`] with a closure. If a
/// [`restore`](crate::FsmManager::restore) lands in the middle of a visit and there is no `T`, one
/// is built when the next hook needs it. What `T` [saves](FsmState::on_save) comes back to it.
///
/// A state that is pushed over itself has a `T` for each visit. serde saves only the latest. A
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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent))]
pub struct Fresh<T, F = ()> {
    state: Option<T>,
    #[cfg_attr(feature = "serde", serde(skip))]
    build: F,
    #[cfg_attr(feature = "serde", serde(skip, default = "Others::default"))]
    others: Others<T>,
}

impl<T, F> Fresh<T, F> {
    /// Builds the state from the context, with a `Fn(&Context) -> T`.
    #[must_use]
    pub fn new(build: F) -> Self {
        Self { state: None, build, others: Others::default() }
    }

    /// The state of the latest visit, active or paused.
    #[must_use]
    pub fn get(&self) -> Option<&T> {
        self.state.as_ref()
    }

    /// The state of the latest visit, active or paused.
    #[must_use]
    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.state.as_mut()
    }

    fn built<E: FsmKey>(&mut self, ctx: &E::Context<'_>) -> &mut T
    where
        T: FsmState<E>,
        F: Build<E, T>,
    {
        self.state.get_or_insert_with(|| build(&self.build, &self.others, ctx))
    }

    /// Drops the state of the latest visit.
    fn clear(&mut self) {
        self.state = None;
        self.others.forget_restored(self.others.depth());
    }

    fn restore_visit<E: FsmKey>(&mut self, depth: usize, save: &mut Restorer<'_>)
    where
        T: FsmState<E>,
        F: Build<E, T>,
    {
        self.others.forget_restored(depth);
        let is_latest = depth == self.others.depth();
        if let Some(state) =
            if is_latest { &mut self.state } else { &mut self.others.slot(depth).state }
        {
            state.on_restore(save);
        } else if save.has_visit() && save.values().next().is_some() {
            // Reading them now, if it can be done, lets an unreadable one refuse the restore.
            if let Some(mut trial) = self.build.build_without_context() {
                trial.on_restore(save);
            }
            let restored = &mut self.others.slot(depth).restored;
            for (label, value) in save.values() {
                restored.push(Label { owner: Owner::Root, visit: None, ..label }, value);
            }
        }
    }
}

fn build<E: FsmKey, T: FsmState<E>>(
    builder: &impl Build<E, T>,
    others: &Others<T>,
    ctx: &E::Context<'_>,
) -> T {
    let (mut state, depth) = (builder.build(ctx), others.depth());
    if let Some(data) = others.get(depth).map(|slot| &slot.restored).filter(|data| !data.is_empty())
    {
        let (visits, ignored) =
            (Visits { paused: depth, is_active: true }, &mut Outcome::default());
        state.on_restore(&mut Restorer::new(data, &|_| visits, &|_| true, ignored).of_visit(depth));
    }
    state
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
pub trait Build<E: FsmKey, T> {
    fn build(&self, ctx: &E::Context<'_>) -> T;

    fn build_without_context(&self) -> Option<T> {
        None
    }
}

impl<E: FsmKey, T: Default> Build<E, T> for () {
    fn build(&self, _: &E::Context<'_>) -> T {
        T::default()
    }

    fn build_without_context(&self) -> Option<T> {
        Some(T::default())
    }
}

impl<E: FsmKey, T, F: Fn(&E::Context<'_>) -> T> Build<E, T> for F {
    fn build(&self, ctx: &E::Context<'_>) -> T {
        self(ctx)
    }
}

impl<E: FsmKey, T: FsmState<E>, F: Build<E, T> + 'static> FsmState<E> for Fresh<T, F> {
    fn on_enter(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        self.others.claim(&mut self.state, fsm.visit_depth());
        // A value outlives a restore that ends its visit, in case another comes back to it.
        self.clear();
        self.built(ctx).on_enter(ctx, fsm);
    }

    fn on_update(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        self.built(ctx).on_update(ctx, fsm);
    }

    fn on_fixed_update(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        self.built(ctx).on_fixed_update(ctx, fsm);
    }

    fn on_late_update(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        self.built(ctx).on_late_update(ctx, fsm);
    }

    fn on_exit(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        let depth = fsm.visit_depth();
        self.others.claim(&mut self.state, depth);
        self.built(ctx).on_exit(ctx, fsm);
        self.clear();
        self.others.claim(&mut self.state, depth.saturating_sub(1));
    }

    fn on_pause(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        self.built(ctx).on_pause(ctx, fsm);
    }

    fn on_resume(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        self.others.claim(&mut self.state, fsm.visit_depth());
        self.built(ctx).on_resume(ctx, fsm);
    }

    fn on_message(
        &mut self,
        ctx: &mut E::Context<'_>,
        message: &E::Message,
        fsm: &mut FsmControl<'_, E>,
    ) -> Handled {
        self.built(ctx).on_message(ctx, message, fsm)
    }

    fn can_exit(&self, ctx: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> bool {
        match &self.state {
            Some(state) => state.can_exit(ctx, fsm),
            None => build(&self.build, &self.others, ctx).can_exit(ctx, fsm),
        }
    }

    fn waits_for(&self, ctx: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> Option<String> {
        match &self.state {
            Some(state) => state.waits_for(ctx, fsm),
            None => build(&self.build, &self.others, ctx).waits_for(ctx, fsm),
        }
    }

    fn on_save(&self, save: &mut Saver<'_>) {
        for depth in save.visits() {
            let (slot, save) = (self.others.get(depth), &mut save.of_visit(depth));
            let at_hand = self.state.as_ref().filter(|_| depth == self.others.depth());
            if let Some(state) = at_hand.or_else(|| slot?.state.as_ref()) {
                state.on_save(save);
                continue;
            }
            for (label, value) in slot.into_iter().flat_map(|slot| slot.restored.values()) {
                save.data.push(save.label(label.name), value);
            }
        }
    }

    fn on_restore(&mut self, save: &mut Restorer<'_>) {
        let mut visits = save.visits();
        // With no visit, a value that has outlived one is told all the same.
        let latest = visits.next_back().unwrap_or(visits.start);
        self.others.turn_to(&mut self.state, latest);
        for depth in visits.chain([latest]) {
            self.restore_visit(depth, &mut save.of_visit(depth));
        }
    }
}

impl<T: fmt::Debug, F> fmt::Debug for Fresh<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Fresh").field(&self.state).finish()
    }
}
