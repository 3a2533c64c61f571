//! A state made of closures.

use alloc::string::String;
use core::fmt;

use super::forward_hooks;
use super::overlay::{InnerAction, InnerGuard, InnerMessage, Overlay, Role, StateClosure};
use crate::base::hook::{Handled, Hook};
use crate::chart::key::FsmEnum;
use crate::save::record::{Restorer, Saver};
use crate::state::{FsmControl, FsmState, HookType};
use crate::state_set::{BoxedState, IntoBoxedState};

/// A state made of closures, for one that is too small to deserve a type.
///
/// Each hook has three builder methods. `update` adds a closure after what is there,
/// `replace_update` takes its place, and `wrap_update` decides when to call it. Name the key, as in
/// `FnState::<Job>::new()`, and the closures need no type annotations.
///
/// ```
/// use fsm_core::prelude::*;
///
/// # struct Orc { x: f32, limping: bool }
/// # #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// # #[fsm(context = Orc)]
/// # enum Gait { Walk, Run }
/// let walk = || FnState::<Gait>::new().update(|orc, fsm| orc.x += fsm.dt_secs());
///
/// // Running is walking twice, for those who can.
/// let run = walk().wrap_update(|orc, fsm, walk| {
///     walk(orc, fsm);
///     if !orc.limping {
///         walk(orc, fsm);
///     }
/// });
/// ```
#[must_use = "register it with `add_state`"]
pub struct FnState<E: FsmEnum>(BoxedState<E>);

macro_rules! action_builders {
    ($($hook:ident $method:ident $alias:literal: $add:ident $replace:ident $wrap:ident;)*) => {$(
        #[doc = concat!("Adds a closure to [`", stringify!($method), "`](FsmState::", stringify!($method), "), after what is there.")]
        #[doc(alias = $alias)]
        pub fn $add<F>(self, closure: F) -> Self
        where
            F: FnMut(&mut E::Context<'_>, &mut FsmControl<'_, E>) + StateClosure<E>,
        {
            self.overlay(closure, Role::Action(Hook::$hook, |closure, ctx, fsm, inner| {
                inner(ctx, fsm);
                closure(ctx, fsm);
            }))
        }

        #[doc = concat!("Replaces `", stringify!($method), "` with a closure.")]
        pub fn $replace<F>(self, closure: F) -> Self
        where
            F: FnMut(&mut E::Context<'_>, &mut FsmControl<'_, E>) + StateClosure<E>,
        {
            self.overlay(closure, Role::Action(Hook::$hook, |closure, ctx, fsm, _| closure(ctx, fsm)))
        }

        #[doc = concat!("Wraps `", stringify!($method), "`: the closure's last argument runs what is there.")]
        pub fn $wrap<F>(self, closure: F) -> Self
        where
            F: FnMut(&mut E::Context<'_>, &mut FsmControl<'_, E>, InnerAction<'_, E>) + StateClosure<E>,
        {
            let role = Role::<E, F>::Action(Hook::$hook, |closure, ctx, fsm, inner| closure(ctx, fsm, inner));
            self.overlay(closure, role)
        }
    )*};
}

impl<E: FsmEnum> FnState<E> {
    /// A state that does nothing yet.
    pub fn new() -> Self {
        Self(BoxedState::new(()))
    }

    /// A variation of any other state: it behaves as `base` until closures change it.
    pub fn extending<Kind>(base: impl IntoBoxedState<E, Kind>) -> Self {
        Self(base.into_boxed_state())
    }

    action_builders! {
        Enter on_enter "on_enter": enter replace_enter wrap_enter;
        Update on_update "on_update": update replace_update wrap_update;
        FixedUpdate on_fixed_update "on_fixed_update": fixed_update replace_fixed_update wrap_fixed_update;
        LateUpdate on_late_update "on_late_update": late_update replace_late_update wrap_late_update;
        Exit on_exit "on_exit": exit replace_exit wrap_exit;
        Pause on_pause "on_pause": pause replace_pause wrap_pause;
        Resume on_resume "on_resume": resume replace_resume wrap_resume;
    }

    /// Adds a closure to [`on_message`](FsmState::on_message), after what is there. Both run, and
    /// the message is handled if either says so.
    #[doc(alias = "on_message")]
    pub fn message<F>(self, closure: F) -> Self
    where
        F: FnMut(&mut E::Context<'_>, &E::Message, &mut FsmControl<'_, E>) -> Handled,
        F: StateClosure<E>,
    {
        let role = Role::<E, F>::Message(|closure, ctx, message, fsm, inner| {
            let answers = [inner(ctx, message, fsm), closure(ctx, message, fsm)];
            answers.contains(&Handled::Yes).into()
        });
        self.overlay(closure, role)
    }

    /// Replaces `on_message` with a closure.
    pub fn replace_message<F>(self, closure: F) -> Self
    where
        F: FnMut(&mut E::Context<'_>, &E::Message, &mut FsmControl<'_, E>) -> Handled,
        F: StateClosure<E>,
    {
        self.overlay(closure, Role::Message(|closure, ctx, it, fsm, _| closure(ctx, it, fsm)))
    }

    /// Wraps `on_message`: the closure's last argument runs what is there.
    pub fn wrap_message<F>(self, closure: F) -> Self
    where
        F: FnMut(
            &mut E::Context<'_>,
            &E::Message,
            &mut FsmControl<'_, E>,
            InnerMessage<'_, E>,
        ) -> Handled,
        F: StateClosure<E>,
    {
        self.overlay(
            closure,
            Role::Message(|closure, ctx, it, fsm, inner| closure(ctx, it, fsm, inner)),
        )
    }

    /// Adds a condition to [`can_exit`](FsmState::can_exit). All must hold.
    #[doc(alias = "can_exit")]
    pub fn exit_guard<F>(self, closure: F) -> Self
    where
        F: Fn(&E::Context<'_>, &FsmControl<'_, E>) -> bool + StateClosure<E>,
    {
        self.overlay(
            closure,
            Role::Guard(|closure, ctx, fsm, inner| inner(ctx, fsm) && closure(ctx, fsm)),
        )
    }

    /// Replaces `can_exit` with a closure.
    pub fn replace_exit_guard<F>(self, closure: F) -> Self
    where
        F: Fn(&E::Context<'_>, &FsmControl<'_, E>) -> bool + StateClosure<E>,
    {
        self.overlay(closure, Role::Guard(|closure, ctx, fsm, _| closure(ctx, fsm)))
    }

    /// Wraps `can_exit`: the closure's last argument asks what is there.
    pub fn wrap_exit_guard<F>(self, closure: F) -> Self
    where
        F: Fn(&E::Context<'_>, &FsmControl<'_, E>, InnerGuard<'_, E>) -> bool + StateClosure<E>,
    {
        self.overlay(closure, Role::Guard(|closure, ctx, fsm, inner| closure(ctx, fsm, inner)))
    }

    pub(super) fn overlay<F: StateClosure<E>>(self, closure: F, role: Role<E, F>) -> Self {
        Self(F::__box(Overlay { inner: self.0, closure, role }))
    }

    #[inline]
    fn run<H: HookType>(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
        H::run(self.0.state_mut(), ctx, fsm);
    }
}

impl<E: FsmEnum> FsmState<E> for FnState<E> {
    forward_hooks!(run: on_enter Enter, on_update Update, on_fixed_update FixedUpdate,
        on_late_update LateUpdate, on_exit Exit, on_pause Pause, on_resume Resume);

    #[inline]
    fn on_message(
        &mut self,
        ctx: &mut E::Context<'_>,
        message: &E::Message,
        fsm: &mut FsmControl<'_, E>,
    ) -> Handled {
        self.0.state_mut().on_message(ctx, message, fsm)
    }

    #[inline]
    fn can_exit(&self, ctx: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> bool {
        self.0.state().can_exit(ctx, fsm)
    }

    fn waits_for(&self, ctx: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> Option<String> {
        self.0.state().waits_for(ctx, fsm)
    }

    fn on_save(&self, save: &mut Saver<'_>) {
        self.0.state().on_save(save);
    }

    fn on_restore(&mut self, save: &mut Restorer<'_>) {
        self.0.state_mut().on_restore(save);
    }
}

impl<E: FsmEnum> Default for FnState<E> {
    fn default() -> Self {
        Self::new()
    }
}

impl<E: FsmEnum> fmt::Debug for FnState<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("FnState(..)")
    }
}
