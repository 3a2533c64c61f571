//! The behaviour of one state: its hooks.

mod control;
mod reading;
mod requesting;

use alloc::boxed::Box;
use alloc::string::String;
use core::any::Any;

pub use self::control::FsmControl;
use crate::base::hook::{Handled, Hook};
use crate::chart::key::FsmEnum;
use crate::save::record::{Restorer, Saver};

/// The behaviour of one state. Every hook does nothing by default, and `()` keeps it that way.
///
/// Hooks never nest: what one requests through `fsm` happens after it returns.
///
/// A box of a state is a state too: a `Box<T>`, or a `Box<dyn FsmState<E> + Send + Sync>`. A
/// `#[fsm(local)]` key also takes a `Box<dyn FsmState<E>>`.
///
/// ```
/// use fsm_core::prelude::*;
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// #[fsm(context = u32)]
/// enum Torch { #[fsm(state = Burn)] Lit, #[fsm(state = ())] Out }
///
/// struct Burn;
///
/// impl FsmState<Torch> for Burn {
///     fn on_update(&mut self, oil: &mut u32, fsm: &mut FsmControl<Torch>) {
///         *oil -= 1;
///         if *oil == 0 {
///             fsm.set_current_state(Torch::Out);
///         }
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a state of `{E}`",
    label = "not a state of `{E}`",
    note = "write `impl FsmState<{E}> for {Self}`, or use `FnState` for closures"
)]
#[allow(unused_variables, reason = "editors copy these names into implementations")]
pub trait FsmState<E: FsmEnum>: Any {
    /// Begins a visit.
    #[inline]
    fn on_enter(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {}

    /// Runs on each [`update`](crate::FsmManager::update).
    #[inline]
    fn on_update(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {}

    /// Runs on each [`fixed_update`](crate::FsmManager::fixed_update).
    #[inline]
    fn on_fixed_update(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {}

    /// Runs on each [`late_update`](crate::FsmManager::late_update).
    #[inline]
    fn on_late_update(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {}

    /// Ends a visit. It may send a message, but requesting a transition here is an error.
    #[inline]
    fn on_exit(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {}

    /// Comes in place of `on_exit` when a [push](FsmControl::push_state) pauses the visit. It may
    /// request as little as `on_exit`.
    #[inline]
    fn on_pause(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {}

    /// Comes when a [pop](FsmControl::pop_state) resumes the visit. A visit that ends while it is
    /// paused gets only `on_exit`.
    #[inline]
    fn on_resume(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {}

    /// Is offered a message. Unless it is handled, this state's `on` rules come next, and then its
    /// parent.
    #[inline]
    fn on_message(
        &mut self,
        ctx: &mut E::Context<'_>,
        message: &E::Message,
        fsm: &mut FsmControl<'_, E>,
    ) -> Handled {
        Handled::No
    }

    /// Whether a [queued](FsmControl::queue_state) transition may exit this state now. No other
    /// transition asks.
    #[inline]
    fn can_exit(&self, ctx: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> bool {
        true
    }

    /// What this active state is waiting for, in words that follow "waits for". Only
    /// [`explain`](crate::FsmManager::explain) asks.
    #[inline]
    fn waits_for(&self, ctx: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> Option<String> {
        None
    }

    /// Puts data of its own in a [`Snapshot`](crate::Snapshot), whether or not it is active.
    ///
    /// A state that has fields must override this, or its variant be marked `#[fsm(unsaved)]`. Otherwise
    /// snapshots are [partial](crate::Snapshot::check).
    ///
    /// ```
    /// use fsm_core::prelude::*;
    /// use fsm_core::save::{Restorer, Saver};
    ///
    /// # #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    /// # enum Duty { Patrol }
    /// struct Patrol { waypoint: usize }
    ///
    /// impl FsmState<Duty> for Patrol {
    ///     fn on_save(&self, save: &mut Saver) {
    ///         save.put("waypoint", &self.waypoint);
    ///     }
    ///
    ///     fn on_restore(&mut self, save: &mut Restorer) {
    ///         self.waypoint = save.get("waypoint").unwrap_or(self.waypoint);
    ///     }
    /// }
    /// ```
    #[inline]
    fn on_save(&self, save: &mut Saver<'_>) {
        if size_of_val(self) > 0 {
            save.note_unsaved_fields();
        }
    }

    /// Is told of each restore, whether or not it is active or has saved anything.
    ///
    /// If another state's data makes the restore fail, this may run again with what `on_save` gave
    /// just before. A state that saves values must override this too, or a restore fails with
    /// [`UnreadableData`](crate::FsmError::UnreadableData).
    #[inline]
    fn on_restore(&mut self, save: &mut Restorer<'_>) {
        if size_of_val(self) > 0 {
            save.refuse_unread();
        }
    }

    /// The derive reaches a field only through this trait, so that a wrong type is one error.
    #[doc(hidden)]
    #[inline(always)]
    fn __run<H: HookType>(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) -> bool
    where
        Self: Sized,
    {
        H::run(self, ctx, fsm)
    }

    #[doc(hidden)]
    #[inline]
    fn __as_dyn(&self) -> &dyn FsmState<E>
    where
        Self: Sized,
    {
        self
    }

    /// Boxes the state. A box overrides this and the next, so that it is not boxed twice.
    #[doc(hidden)]
    fn __into_send_box(self) -> Box<dyn FsmState<E> + Send + Sync>
    where
        Self: Sized + Send + Sync,
    {
        Box::new(self)
    }

    #[doc(hidden)]
    fn __into_local_box(self) -> Box<dyn FsmState<E>>
    where
        Self: Sized,
    {
        Box::new(self)
    }
}

impl<E: FsmEnum> FsmState<E> for () {}

/// A [`Hook`] as a type, so that code written once for all hooks compiles to a direct call of one.
pub trait HookType {
    /// The hook that this type stands for.
    const HOOK: Hook;

    /// Runs the hook. The answer is that of `on_message` or `can_exit`, and otherwise false.
    #[inline(always)]
    fn run<E: FsmEnum, T: FsmState<E> + ?Sized>(
        state: &mut T,
        ctx: &mut E::Context<'_>,
        fsm: &mut FsmControl<'_, E>,
    ) -> bool {
        match Self::HOOK {
            Hook::Enter => state.on_enter(ctx, fsm),
            Hook::Update => state.on_update(ctx, fsm),
            Hook::FixedUpdate => state.on_fixed_update(ctx, fsm),
            Hook::LateUpdate => state.on_late_update(ctx, fsm),
            Hook::Exit => state.on_exit(ctx, fsm),
            Hook::Pause => state.on_pause(ctx, fsm),
            Hook::Resume => state.on_resume(ctx, fsm),
            Hook::Message => {
                return fsm.message().is_some_and(|it| state.on_message(ctx, it, fsm).into());
            }
            Hook::CanExit => return state.can_exit(ctx, fsm),
        }
        false
    }
}

/// The [`HookType`] of each hook.
pub(crate) mod hook_type {
    macro_rules! hook_types {
        ($($name:ident),*) => {$(
            pub(crate) enum $name {}

            impl super::HookType for $name {
                const HOOK: super::Hook = super::Hook::$name;
            }
        )*};
    }

    hook_types!(Enter, Update, FixedUpdate, LateUpdate, Exit, Message, CanExit, Pause, Resume);
}
