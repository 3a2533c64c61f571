//! A state that is built anew for each visit.

use core::fmt;

use crate::key::FsmKey;
use crate::state::{FsmControl, FsmState, Handled};

/// Builds a fresh `T` on each entry and drops it on exit, so no data is left from the last visit.
///
/// `Fresh::<T>::default()` builds it with `T::default()`, and [`Fresh::new`] with a closure. If a
/// [`restore`](crate::FsmManager::restore) lands in the middle of a visit and there is no `T`, one
/// is built when the next hook needs it.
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
}

impl<T, F> Fresh<T, F> {
    /// Builds the state from the context, with a `Fn(&Context) -> T`.
    #[must_use]
    pub fn new(build: F) -> Self {
        Self { state: None, build }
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
        F: Build<E, T>,
    {
        self.state.get_or_insert_with(|| self.build.build(ctx))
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
pub trait Build<E: FsmKey, T> {
    fn build(&self, ctx: &E::Context<'_>) -> T;
}

impl<E: FsmKey, T: Default> Build<E, T> for () {
    fn build(&self, _: &E::Context<'_>) -> T {
        T::default()
    }
}

impl<E: FsmKey, T, F: Fn(&E::Context<'_>) -> T> Build<E, T> for F {
    fn build(&self, ctx: &E::Context<'_>) -> T {
        self(ctx)
    }
}

impl<E: FsmKey, T: FsmState<E>, F: Build<E, T> + 'static> FsmState<E> for Fresh<T, F> {
    fn on_enter(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        // A restore can end a visit without its exit.
        self.state = None;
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
        self.state = None;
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
            None => self.build.build(ctx).can_exit(ctx, fsm),
        }
    }
}

impl<T: fmt::Debug, F> fmt::Debug for Fresh<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Fresh").field(&self.state).finish()
    }
}
