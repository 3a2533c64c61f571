//! A state that is built anew for each visit.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::mem::take;

use crate::hook::Handled;
use crate::id::Owner;
use crate::key::FsmKey;
use crate::record::{Label, StateData, Visits};
use crate::state::{FsmControl, FsmState};
use crate::state_data::{Outcome, Restorer, Saver};

/// Builds a fresh `T` on each entry and drops it on exit, so no data is left from the last visit.
///
/// `Fresh::<T>::default()` builds it with `T::default()`, and [`Fresh::new`] with a closure. If a
/// [`restore`](crate::FsmManager::restore) lands in the middle of a visit and there is no `T`, one
/// is built when the next hook needs it. What `T` [saves](FsmState::on_save) comes back to it.
///
/// A state that is pushed over itself has a `T` for each visit. serde saves only the latest.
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
    #[cfg_attr(feature = "serde", serde(skip, default = "Option::default"))]
    rare: Option<Box<Rare<T>>>,
}

/// What only a restore or a push over itself needs.
#[derive(Clone)]
struct Rare<T> {
    /// What a restore gave to a state that is not built before the next hook.
    restored: StateData,
    /// The same two for each earlier visit, by depth.
    earlier: Vec<(Option<T>, StateData)>,
}

impl<T> Rare<T> {
    fn of(rare: &mut Option<Box<Self>>) -> &mut Self {
        rare.get_or_insert_with(|| {
            Box::new(Self { restored: StateData::default(), earlier: Vec::new() })
        })
    }
}

impl<T, F> Fresh<T, F> {
    /// Builds the state from the context, with a `Fn(&Context) -> T`.
    #[must_use]
    pub fn new(build: F) -> Self {
        Self { state: None, build, rare: None }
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
        self.state.get_or_insert_with(|| build(&self.build, self.rare.as_deref(), ctx))
    }

    /// Drops the state of the visit, and keeps the space for what a restore gives.
    fn clear(&mut self) {
        self.state = None;
        if let Some(rare) = &mut self.rare {
            rare.restored.clear();
        }
    }

    /// That of the visit whose value is `state`.
    fn depth(&self) -> usize {
        self.rare.as_ref().map_or(0, |rare| rare.earlier.len())
    }

    /// Drops the values of the visits after the one at `depth`.
    fn go_back_to(&mut self, depth: usize) {
        if let Some(rare) = &mut self.rare
            && rare.earlier.len() > depth
            && let Some(visit) = rare.earlier.drain(depth..).next()
        {
            (self.state, rare.restored) = visit;
        }
    }
}

fn build<E: FsmKey, T: FsmState<E>>(
    builder: &impl Build<E, T>,
    rare: Option<&Rare<T>>,
    ctx: &E::Context<'_>,
) -> T {
    let mut state = builder.build(ctx);
    if let Some(Rare { restored, earlier }) = rare.filter(|rare| !rare.restored.is_empty()) {
        let (visits, ignored) =
            (Visits { paused: earlier.len(), is_active: true }, &mut Outcome::default());
        state.on_restore(
            &mut Restorer::new(restored, &|_| visits, &|_| true, ignored).of_visit(earlier.len()),
        );
    }
    state
}

fn save_visit<E: FsmKey>(
    state: Option<&impl FsmState<E>>,
    restored: Option<&StateData>,
    save: &mut Saver<'_>,
) {
    match state {
        Some(state) => state.on_save(save),
        None => {
            for (label, value) in restored.into_iter().flat_map(StateData::values) {
                save.data.push(save.label(label.name), value);
            }
        }
    }
}

/// `restored` gives the place for values that have to wait for their state.
fn restore_visit<'a, E: FsmKey, T: FsmState<E>>(
    builder: &impl Build<E, T>,
    state: Option<&mut T>,
    restored: impl FnOnce() -> &'a mut StateData,
    save: &mut Restorer<'_>,
) {
    if let Some(state) = state {
        state.on_restore(save);
    } else if save.has_visit() && save.values().next().is_some() {
        // Reading them now, if it can be done, lets an unreadable one refuse the restore.
        if let Some(mut trial) = builder.build_without_context() {
            trial.on_restore(save);
        }
        let restored = restored();
        for (label, value) in save.values() {
            restored.push(Label { owner: Owner::Root, ..label }, value);
        }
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
        let depth = fsm.visit_depth();
        while self.depth() < depth {
            let (state, rare) = (self.state.take(), Rare::of(&mut self.rare));
            rare.earlier.push((state, take(&mut rare.restored)));
        }
        self.go_back_to(depth);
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
        self.go_back_to(depth);
        self.built(ctx).on_exit(ctx, fsm);
        self.clear();
        self.go_back_to(depth.saturating_sub(1));
    }

    fn on_pause(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        self.built(ctx).on_pause(ctx, fsm);
    }

    fn on_resume(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        self.go_back_to(fsm.visit_depth());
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
            None => build(&self.build, self.rare.as_deref(), ctx).can_exit(ctx, fsm),
        }
    }

    fn waits_for(&self, ctx: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> Option<String> {
        match &self.state {
            Some(state) => state.waits_for(ctx, fsm),
            None => build(&self.build, self.rare.as_deref(), ctx).waits_for(ctx, fsm),
        }
    }

    fn on_save(&self, save: &mut Saver<'_>) {
        let (mut visits, rare) = (save.visits(), self.rare.as_deref());
        let Some(latest) = visits.next_back() else { return };
        for depth in visits {
            if let Some((state, restored)) = rare.and_then(|rare| rare.earlier.get(depth)) {
                save_visit(state.as_ref(), Some(restored), &mut save.of_visit(depth));
            }
        }
        save_visit(self.state.as_ref(), rare.map(|it| &it.restored), &mut save.of_visit(latest));
    }

    fn on_restore(&mut self, save: &mut Restorer<'_>) {
        let mut visits = save.visits();
        let latest = visits.next_back().unwrap_or(visits.start);
        self.go_back_to(latest);
        if self.depth() < latest {
            // The value at hand stays with the latest visit, since that is the one that serde saves.
            Rare::of(&mut self.rare).earlier.resize_with(latest, Default::default);
        }
        if let Some(rare) = &mut self.rare {
            rare.restored.clear();
            for (depth, (state, restored)) in visits.clone().zip(&mut rare.earlier[visits]) {
                restored.clear();
                restore_visit(&self.build, state.as_mut(), || restored, &mut save.of_visit(depth));
            }
        }
        let Self { state, build, rare } = self;
        restore_visit(
            build,
            state.as_mut(),
            || &mut Rare::of(rare).restored,
            &mut save.of_visit(latest),
        );
    }
}

impl<T: fmt::Debug, F> fmt::Debug for Fresh<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Fresh").field(&self.state).finish()
    }
}
