//! Boxed states cannot be cloned or serialized. These impls never apply: they are here so that the
//! compiler reports their bound, whose text says what to do instead.

use core::convert::Infallible;

use super::BoxedStates;
use crate::chart::key::FsmEnum;

#[diagnostic::on_unimplemented(
    message = "a manager with boxed states cannot be cloned",
    label = "the states of `FsmManager<{E}>` are boxed",
    note = "keep `fsm.snapshot()` in its place, and go back to that with `fsm.restore(..)`",
    note = "or hold the states in a struct that derives `FsmStateSet` and `Clone`"
)]
pub trait CloneBoxes<E> {
    const NEVER: Infallible;
}

#[doc(hidden)]
impl<E: FsmEnum> Clone for BoxedStates<E>
where
    Self: CloneBoxes<E>,
{
    fn clone(&self) -> Self {
        match Self::NEVER {}
    }
}

#[cfg(feature = "serde")]
mod serde_impls {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{BoxedStates, FsmEnum, Infallible};

    #[diagnostic::on_unimplemented(
        message = "a manager with boxed states cannot be serialized or deserialized",
        label = "the states of `FsmManager<{E}>` are boxed",
        note = "save `fsm.snapshot()`, a `Snapshot<{E}>`, and give it to `restore` on a new manager",
        note = "or hold the states in a struct that derives `FsmStateSet` and serde's traits"
    )]
    pub trait SerializeBoxes<E> {
        const NEVER: Infallible;
    }

    #[doc(hidden)]
    impl<E: FsmEnum> Serialize for BoxedStates<E>
    where
        Self: SerializeBoxes<E>,
    {
        fn serialize<W: Serializer>(&self, _: W) -> Result<W::Ok, W::Error> {
            match Self::NEVER {}
        }
    }

    #[doc(hidden)]
    impl<'de, E: FsmEnum> Deserialize<'de> for BoxedStates<E>
    where
        Self: SerializeBoxes<E>,
    {
        fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
            match Self::NEVER {}
        }
    }
}
