//! Whether a key's boxes are `Send + Sync`, chosen by a type so that `FsmState` needs no such bound.

use alloc::boxed::Box;

use crate::chart::declared::Declared;
use crate::chart::key::FsmEnum;
use crate::state::FsmState;

/// The default: states are `Send + Sync`, and so is the manager.
#[derive(Debug)]
pub enum ThreadSafe {}

/// `#[fsm(local)]`: states may hold `Rc` and the like.
#[derive(Debug)]
pub enum Local {}

/// The box in which a machine of `E` keeps a state.
pub(super) type StateBox<E> = Box<<<E as Declared>::__Threading as Threading>::Dyn<E>>;

pub trait Threading: 'static {
    type Dyn<E: FsmEnum>: ?Sized;

    fn erase<E: FsmEnum>(state: impl FsmState<E> + Send + Sync) -> Box<Self::Dyn<E>>;
    fn as_state<E: FsmEnum>(state: &Self::Dyn<E>) -> &dyn FsmState<E>;
    fn as_state_mut<E: FsmEnum>(state: &mut Self::Dyn<E>) -> &mut dyn FsmState<E>;
}

macro_rules! impl_threading {
    ($threading:ty, $into_box:ident $(, $bound:ident)*) => {
        impl Threading for $threading {
            type Dyn<E: FsmEnum> = dyn FsmState<E> $(+ $bound)*;

            fn erase<E: FsmEnum>(state: impl FsmState<E> + Send + Sync) -> Box<Self::Dyn<E>> {
                state.$into_box()
            }

            #[inline(always)]
            fn as_state<E: FsmEnum>(state: &Self::Dyn<E>) -> &dyn FsmState<E> {
                state
            }

            #[inline(always)]
            fn as_state_mut<E: FsmEnum>(state: &mut Self::Dyn<E>) -> &mut dyn FsmState<E> {
                state
            }
        }
    };
}

impl_threading!(ThreadSafe, __into_send_box, Send, Sync);
impl_threading!(Local, __into_local_box);

/// The threading of `E`, where the compiler knows which it is.
///
/// Under a bare `E: FsmKey` a bound on this fails here, before it can blame a state or a closure.
pub(crate) type KnownThreading<E> = <<E as Declared>::__Threading as Known<E>>::Threading;

#[diagnostic::on_unimplemented(
    message = "the bound `{E}: FsmKey` does not say whether states must be `Send + Sync`",
    label = "needs `{E}: FsmSendKey`",
    note = "write `{E}: FsmSendKey`, which holds for every key that is not `#[fsm(local)]`",
    note = "in place of `{E}: FsmEnum`, write `{E}: FsmSendEnum`",
    note = "code for `local` keys too can take a `BoxedState<{E}>` from its caller"
)]
pub trait Known<E> {
    type Threading;
}

#[diagnostic::do_not_recommend]
impl<E> Known<E> for ThreadSafe {
    type Threading = Self;
}

#[diagnostic::do_not_recommend]
impl<E> Known<E> for Local {
    type Threading = Self;
}

/// A threading that can box a `T`.
#[diagnostic::on_unimplemented(
    message = "the state `{T}` is not `Send + Sync`",
    label = "not `Send + Sync`",
    note = "in place of any `Box<dyn FsmState<{E}>>`, write `Box<dyn FsmState<{E}> + Send + Sync>`",
    note = "add `#[fsm(local)]` to `{E}` if its machines stay on one thread"
)]
pub trait Admits<E: FsmEnum, T> {
    fn admit(state: T) -> StateBox<E>
    where
        T: FsmState<E>;
}

#[diagnostic::do_not_recommend]
impl<E: FsmEnum, T: Send + Sync> Admits<E, T> for ThreadSafe {
    fn admit(state: T) -> StateBox<E>
    where
        T: FsmState<E>,
    {
        E::__Threading::erase(state)
    }
}

#[diagnostic::do_not_recommend]
impl<E: FsmEnum<__Threading = Self>, T> Admits<E, T> for Local {
    fn admit(state: T) -> StateBox<E>
    where
        T: FsmState<E>,
    {
        state.__into_local_box()
    }
}

/// `Send + Sync` as one bound, so that a state that is neither gives one error.
#[diagnostic::on_unimplemented(
    message = "the state `{Self}` is not `Send + Sync`",
    label = "not `Send + Sync`",
    note = "in place of any `Box<dyn FsmState<{E}>>`, write `Box<dyn FsmState<{E}> + Send + Sync>`",
    note = "in generic code, write `{E}: FsmSendKey`; for a `local` key, use `BoxedState::new_local`"
)]
pub trait SendAndSync<E>: Send + Sync {}

#[diagnostic::do_not_recommend]
impl<E, T: Send + Sync> SendAndSync<E> for T {}
