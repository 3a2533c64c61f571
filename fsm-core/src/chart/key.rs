//! The traits of an enum whose variants are the states of a machine.

use core::fmt::Debug;

use crate::base::id::{Owner, StateId};
use crate::chart::declared::Declared;
use crate::chart::fields::Fields;
// Against the crate's order: a key names its boxed states.
use crate::state_set::ThreadSafe;

/// An enum whose variants are the states of a machine, with fields or without.
///
/// Write [`#[derive(FsmKey)]`](macro@crate::FsmKey), which lists the options. The trait has hidden
/// items that may change in any release, so do not implement it by hand.
///
/// A *value* of the enum enters a state, or tells of a visit. A [*key*](Self::Key) only names a state.
///
/// ```
/// use fsm_core::prelude::*;
///
/// #[derive(Clone, Copy, Debug, PartialEq, FsmKey)]
/// #[fsm(state = ())]
/// enum Door { Shut, Ajar { angle: f32 } }
///
/// let mut fsm = FsmManager::<Door>::new();
/// fsm.set_current_state(&mut (), Door::Ajar { angle: 0.5 })?;
/// assert_eq!(fsm.current_state(), Some(Door::Ajar { angle: 0.5 }));
/// assert!(fsm.is_in(DoorKey::Ajar));
/// # Ok::<(), FsmError<Door>>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the enum of a state machine",
    note = "add `#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]` to the enum",
    note = "if the derive wrote `{Self}` for an enum with fields, name that enum instead"
)]
pub trait FsmEnum:
    Copy
    + Debug
    + PartialEq
    + Send
    + Sync
    + Declared
    + StateOf<Enum = Self>
    + NamedBy<Self>
    + NamedBy<<Self as FsmEnum>::Key>
{
    /// What each hook borrows: `#[fsm(context = Type)]`.
    type Context<'a>: ?Sized;

    /// What `send` takes: `#[fsm(message = Type)]`.
    type Message: 'static;

    /// The same variants with no fields. For `Move` the derive writes `MoveKey`, and an enum that has no
    /// fields is its own key.
    type Key: StateOf<Enum = Self> + Debug + Eq + Send + Sync + 'static;

    /// The variant of this value, without its fields.
    fn to_key(self) -> Self::Key;

    /// `None` for the root.
    #[doc(hidden)]
    fn __key(handle: &Self::__Handle, owner: Owner) -> Option<Self::Key>;
}

/// An enum that is its own key, since no variant has fields. Every one is an [`FsmEnum`].
///
/// Write [`#[derive(FsmKey)]`](macro@crate::FsmKey), which lists the options. The trait has hidden
/// items that may change in any release, so do not implement it by hand.
///
/// ```
/// use fsm_core::prelude::*;
///
/// struct Door { locked: bool }
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// #[fsm(context = Door)]
/// enum Hinge { Shut, Open }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the key of a state machine",
    note = "add `#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]` to the enum",
    note = "if its variants have fields, it is an `FsmEnum` and not an `FsmKey`"
)]
// With `FsmEnum` as a supertrait, either `E::Context` or `<E as FsmKey>::Context` would not compile.
pub trait FsmKey: Copy + Debug + Eq + Send + Sync + Declared {
    /// What each hook borrows: `#[fsm(context = Type)]`.
    type Context<'a>: ?Sized;

    /// What `send` takes: `#[fsm(message = Type)]`.
    type Message: 'static;
}

#[diagnostic::do_not_recommend]
impl<E: FsmKey> FsmEnum for E {
    type Context<'a> = <E as FsmKey>::Context<'a>;
    type Message = <E as FsmKey>::Message;
    type Key = E;

    #[inline(always)]
    fn to_key(self) -> E {
        self
    }

    #[inline(always)]
    fn __key(handle: &E::__Handle, owner: Owner) -> Option<E> {
        E::__value(handle, owner, None)
    }
}

/// A value or a [key](FsmEnum::Key) of an enum. Through it, a manager's type is inferred from the states that it is given.
pub trait StateOf: Copy {
    /// That enum.
    type Enum;
}

#[diagnostic::do_not_recommend]
impl<E: FsmKey> StateOf for E {
    type Enum = E;
}

/// Says that an `N` can ask for a state of this enum: a key for any visit, or a value for one with the same fields.
#[diagnostic::on_unimplemented(
    message = "`{N}` does not name a state of `{Self}`",
    label = "expected a `{Self}`, or its key"
)]
pub trait NamedBy<N>: Declared {
    /// `None` for a key of some other chart that was built at run time.
    #[doc(hidden)]
    fn __named(handle: &Self::__Handle, name: &N) -> Option<StateId>;

    /// The fields that it asks for, unless any will do.
    #[doc(hidden)]
    #[inline(always)]
    fn __asked_fields(_name: &N) -> Fields<Self> {
        None
    }
}

/// Whether `name` asks for a visit of its variant that has these fields.
#[inline(always)]
pub(crate) fn is_as_named<E: NamedBy<N>, N>(fields: Fields<E>, name: &N) -> bool {
    let asked = E::__asked_fields(name);
    asked.is_none() || asked == fields
}

#[diagnostic::do_not_recommend]
impl<E: FsmEnum> NamedBy<E> for E {
    #[inline(always)]
    fn __named(handle: &E::__Handle, value: &E) -> Option<StateId> {
        E::__id(handle, value)
    }

    #[inline(always)]
    fn __asked_fields(value: &E) -> Fields<E> {
        E::__fields(*value)
    }
}

/// Every [`FsmEnum`] that is not `#[fsm(local)]`.
///
/// Under this bound generic code can add plain states and use [`FnState`](crate::FnState), and the
/// manager is `Send + Sync`.
///
/// ```
/// use fsm_core::prelude::*;
///
/// fn idle_in<E: FsmSendEnum>(key: E::Key) -> Result<impl Send + Sync, FsmError<E>> {
///     let mut fsm = FsmManager::<E>::new();
///     fsm.add_state(key, FnState::<E>::new().update(|_, fsm| fsm.stop()))?;
///     Ok(fsm)
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an enum whose states are `Send + Sync`",
    note = "derive `FsmKey` on it, without `#[fsm(local)]`"
)]
pub trait FsmSendEnum: FsmEnum<__Threading = ThreadSafe, __Boxes: Send + Sync> {}

#[diagnostic::do_not_recommend]
impl<E: FsmEnum<__Threading = ThreadSafe, __Boxes: Send + Sync>> FsmSendEnum for E {}

/// Every [`FsmSendEnum`] that is its own key.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a key whose states are `Send + Sync`",
    note = "derive `FsmKey` on it, without `#[fsm(local)]`",
    note = "code that also takes enums with fields has the bound `FsmSendEnum`"
)]
pub trait FsmSendKey: FsmKey<__Threading = ThreadSafe, __Boxes: Send + Sync> {}

#[diagnostic::do_not_recommend]
impl<E: FsmKey<__Threading = ThreadSafe, __Boxes: Send + Sync>> FsmSendKey for E {}

/// What every enum is. The derive's other impls assume it, so that one which lacks `Copy` gets one error, and not several.
pub trait KeyBounds: Copy + Debug + PartialEq + Send + Sync + 'static {}

impl<E: FsmEnum> KeyBounds for E {}
