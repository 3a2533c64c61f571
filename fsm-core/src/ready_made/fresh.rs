//! A state that is built anew for each visit.

use alloc::boxed::Box;
use alloc::string::String;
use core::fmt;

use crate::hook::Handled;
use crate::id::Owner;
use crate::key::FsmKey;
use crate::state::{FsmControl, FsmState};
use crate::state_data::{Restorer, Saver, StateData};

/// Builds a fresh `T` on each entry and drops it on exit, so no data is left from the last visit.
///
/// `Fresh::<T>::default()` builds it with `T::default()`, and [`Fresh::new`] with a closure. If a
/// [`restore`](crate::FsmManager::restore) lands in the middle of a visit and there is no `T`, one
/// is built when the next hook needs it. What `T` [saves](FsmState::on_save) comes back to it.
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
    /// What a restore gave to a state that is not built before the next hook.
    #[cfg_attr(feature = "serde", serde(skip))]
    restored: Option<Box<StateData>>,
}

impl<T, F> Fresh<T, F> {
    /// Builds the state from the context, with a `Fn(&Context) -> T`.
    #[must_use]
    pub fn new(build: F) -> Self {
        Self { state: None, build, restored: None }
    }

    /// The state of the visit under way.
    #[must_use]
    pub fn get(&self) -> Option<&T> {
        self.state.as_ref()
    }

    /// The state of the visit under way.
    #[must_use]
    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.state.as_mut()
    }

    fn built<E: FsmKey>(&mut self, ctx: &E::Context<'_>) -> &mut T
    where
        T: FsmState<E>,
        F: Build<E, T>,
    {
        self.state.get_or_insert_with(|| build(&self.build, self.restored.as_deref(), ctx))
    }

    /// Drops the state of the visit, and keeps the space for what a restore gives.
    fn clear(&mut self) {
        self.state = None;
        if let Some(restored) = &mut self.restored {
            restored.clear();
        }
    }
}

fn build<E: FsmKey, T: FsmState<E>>(
    builder: &impl Build<E, T>,
    restored: Option<&StateData>,
    ctx: &E::Context<'_>,
) -> T {
    let mut state = builder.build(ctx);
    if let Some(data) = restored.filter(|data| !data.is_empty()) {
        state.on_restore(&mut Restorer::new(data, &|_| true, &|_| true));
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
        self.built(ctx).on_exit(ctx, fsm);
        self.clear();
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
            None => build(&self.build, self.restored.as_deref(), ctx).can_exit(ctx, fsm),
        }
    }

    fn waits_for(&self, ctx: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> Option<String> {
        match &self.state {
            Some(state) => state.waits_for(ctx, fsm),
            None => build(&self.build, self.restored.as_deref(), ctx).waits_for(ctx, fsm),
        }
    }

    fn on_save(&self, save: &mut Saver<'_>) {
        match (&self.state, &self.restored) {
            (Some(state), _) if save.is_active() => state.on_save(save),
            (None, Some(data)) => data.values().for_each(|(_, name, it)| save.put_bytes(name, it)),
            _ => {}
        }
    }

    fn on_restore(&mut self, save: &mut Restorer<'_>) {
        if let Some(state) = &mut self.state {
            return state.on_restore(save);
        }
        self.clear();
        if save.is_active() && save.values().next().is_some() {
            // Reading them now, if it can be done, lets an unreadable one refuse the restore.
            if let Some(mut trial) = self.build.build_without_context() {
                trial.on_restore(save);
            }
            let data = self.restored.get_or_insert_default();
            for (name, bytes) in save.values() {
                data.push(Owner::Root, name, |buffer| buffer.extend_from_slice(bytes));
            }
        }
    }
}

impl<T: fmt::Debug, F> fmt::Debug for Fresh<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Fresh").field(&self.state).finish()
    }
}
