//! A `Box` of a state is a state. When it is registered, the machine keeps that very box.

use alloc::boxed::Box;
use alloc::string::String;

use super::threading::{Admits, Known, KnownThreading, Local, ThreadSafe};
use crate::base::hook::Handled;
use crate::chart::key::FsmEnum;
use crate::save::record::{Restorer, Saver};
use crate::state::{FsmControl, FsmState};

/// Implements every hook by calling that of the state in the box.
macro_rules! hooks_of_the_content {
    () => {
        hooks_of_the_content!(on_enter on_update on_fixed_update on_late_update on_exit on_pause on_resume);

        #[inline]
        fn on_message(
            &mut self,
            ctx: &mut E::Context<'_>,
            message: &E::Message,
            fsm: &mut FsmControl<'_, E>,
        ) -> Handled {
            (**self).on_message(ctx, message, fsm)
        }

        #[inline]
        fn can_exit(&self, ctx: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> bool {
            (**self).can_exit(ctx, fsm)
        }

        fn waits_for(&self, ctx: &E::Context<'_>, fsm: &FsmControl<'_, E>) -> Option<String> {
            (**self).waits_for(ctx, fsm)
        }

        fn on_save(&self, save: &mut Saver<'_>) {
            (**self).on_save(save);
        }

        fn on_restore(&mut self, save: &mut Restorer<'_>) {
            (**self).on_restore(save);
        }
    };
    ($($hook:ident)+) => {$(
        #[inline]
        fn $hook(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
            (**self).$hook(ctx, fsm);
        }
    )+};
}

/// `T` must be `Send + Sync` unless the key is `local`. Generic code needs `E: FsmSendKey`.
#[allow(clippy::needless_maybe_sized, reason = "`Concrete` reports it, with advice")]
impl<E, T: ?Sized> FsmState<E> for Box<T>
where
    E: FsmEnum<__Threading: Known<E, Threading: AdmitsBox<E, T>>>,
    T: FsmState<E> + Concrete<E>,
{
    hooks_of_the_content!();

    fn __into_send_box(self) -> Box<dyn FsmState<E> + Send + Sync>
    where
        Self: Send + Sync,
    {
        KnownThreading::<E>::into_send_box(self)
    }

    fn __into_local_box(self) -> Box<dyn FsmState<E>> {
        self
    }
}

impl<E: FsmEnum> FsmState<E> for Box<dyn FsmState<E> + Send + Sync> {
    hooks_of_the_content!();

    fn __into_send_box(self) -> Self {
        self
    }

    fn __into_local_box(self) -> Box<dyn FsmState<E>> {
        self
    }
}

impl<E: FsmEnum> FsmState<E> for Box<dyn FsmState<E> + Send> {
    hooks_of_the_content!();

    fn __into_local_box(self) -> Box<dyn FsmState<E>> {
        self
    }
}

impl<E: FsmEnum> FsmState<E> for Box<dyn FsmState<E>> {
    hooks_of_the_content!();

    fn __into_local_box(self) -> Self {
        self
    }
}

/// `Sized`, with advice for a box of the user's own trait.
#[diagnostic::on_unimplemented(
    message = "a `Box<{Self}>` must be converted to be a state of `{E}`",
    label = "a box of another trait",
    note = "write `state as Box<dyn FsmState<{E}> + Send + Sync>`, or for a `local` key `state as Box<dyn FsmState<{E}>>`"
)]
pub trait Concrete<E>: Sized {}

#[diagnostic::do_not_recommend]
impl<E, T> Concrete<E> for T {}

/// A threading that can keep a `Box<T>` as it is. That takes `T: Send + Sync`, which the compiler
/// does not conclude from `Box<T>: Send + Sync`.
///
/// The supertrait makes one error of the two bounds that such a box would fail.
#[diagnostic::on_unimplemented(
    message = "the boxed state `{T}` is not `Send + Sync`",
    label = "not `Send + Sync`",
    note = "add `#[fsm(local)]` to `{E}` if its machines stay on one thread"
)]
pub trait AdmitsBox<E: FsmEnum, T: ?Sized>: Admits<E, Box<T>> {
    fn into_send_box(state: Box<T>) -> Box<dyn FsmState<E> + Send + Sync>
    where
        T: FsmState<E> + Sized,
        Box<T>: FsmState<E> + Send + Sync;
}

#[diagnostic::do_not_recommend]
impl<E: FsmEnum, T: Send + Sync + ?Sized> AdmitsBox<E, T> for ThreadSafe {
    fn into_send_box(state: Box<T>) -> Box<dyn FsmState<E> + Send + Sync>
    where
        T: FsmState<E> + Sized,
    {
        state
    }
}

#[diagnostic::do_not_recommend]
impl<E: FsmEnum<__Threading = Self>, T: ?Sized> AdmitsBox<E, T> for Local {
    /// A `local` key never asks for this: it keeps the box through `__into_local_box`.
    fn into_send_box(state: Box<T>) -> Box<dyn FsmState<E> + Send + Sync>
    where
        Box<T>: FsmState<E> + Send + Sync,
    {
        Box::new(state)
    }
}
