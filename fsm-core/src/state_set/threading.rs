//! Whether a key's boxes are `Send + Sync`, chosen by a type so that `FsmState` needs no such bound.

use alloc::boxed::Box;

use crate::key::FsmKey;
use crate::state::FsmState;

/// The default: states are `Send + Sync`, and so is the manager.
#[derive(Debug)]
pub enum ThreadSafe {}

/// `#[fsm(local)]`: states may hold `Rc` and the like.
#[derive(Debug)]
pub enum Local {}

pub trait Threading: 'static {
    type Dyn<E: FsmKey>: ?Sized;

    fn erase<E: FsmKey>(state: impl FsmState<E> + Send + Sync) -> Box<Self::Dyn<E>>;
    fn as_state<E: FsmKey>(state: &Self::Dyn<E>) -> &dyn FsmState<E>;
    fn as_state_mut<E: FsmKey>(state: &mut Self::Dyn<E>) -> &mut dyn FsmState<E>;
}

macro_rules! impl_threading {
    ($threading:ty $(, $bound:ident)*) => {
        impl Threading for $threading {
            type Dyn<E: FsmKey> = dyn FsmState<E> $(+ $bound)*;

            fn erase<E: FsmKey>(state: impl FsmState<E> + Send + Sync) -> Box<Self::Dyn<E>> {
                Box::new(state)
            }

            #[inline(always)]
            fn as_state<E: FsmKey>(state: &Self::Dyn<E>) -> &dyn FsmState<E> {
                state
            }

            #[inline(always)]
            fn as_state_mut<E: FsmKey>(state: &mut Self::Dyn<E>) -> &mut dyn FsmState<E> {
                state
            }
        }
    };
}

impl_threading!(ThreadSafe, Send, Sync);
impl_threading!(Local);

/// A threading that can box a `T`.
#[diagnostic::on_unimplemented(
    message = "the state `{T}` is not `Send + Sync`",
    label = "not `Send + Sync`",
    note = "add `#[fsm(local)]` to the enum if its machines stay on one thread"
)]
pub trait Admits<T>: Threading {
    fn admit<E: FsmKey>(state: T) -> Box<Self::Dyn<E>>
    where
        T: FsmState<E>;
}

#[diagnostic::do_not_recommend]
impl<T: Send + Sync> Admits<T> for ThreadSafe {
    fn admit<E: FsmKey>(state: T) -> Box<Self::Dyn<E>>
    where
        T: FsmState<E>,
    {
        Box::new(state)
    }
}

#[diagnostic::do_not_recommend]
impl<T> Admits<T> for Local {
    fn admit<E: FsmKey>(state: T) -> Box<Self::Dyn<E>>
    where
        T: FsmState<E>,
    {
        Box::new(state)
    }
}
