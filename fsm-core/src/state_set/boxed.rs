//! The dictionary of boxed states: a table indexed by variant.

use core::any::Any;
use core::fmt;

use super::FsmStateSet;
use super::threading::{Admits, Known, KnownThreading, Local, SendAndSync, StateBox, Threading};
use crate::base::id::Owner;
use crate::base::table::Table;
use crate::chart::Chart;
use crate::chart::key::FsmEnum;
use crate::save::record::{Restorer, Saver};
use crate::state::{FsmControl, FsmState, HookType};

/// A state of any type, as the manager stores it. A `Box` of a state becomes one as it is,
/// with no second allocation.
///
/// ```
/// use fsm_core::prelude::*;
///
/// // Code that is generic over every key, `local` or not, boxes its states itself.
/// fn idle_in<E: FsmKey>(key: E) -> Result<FsmManager<E>, FsmError<E>> {
///     FsmManager::from_map([(key, BoxedState::new(()))])
/// }
/// ```
pub struct BoxedState<E: FsmEnum>(StateBox<E>);

impl<E: FsmEnum> BoxedState<E> {
    /// Boxes a state that is `Send + Sync`, for any key.
    #[must_use]
    pub fn new(state: impl FsmState<E> + SendAndSync<E>) -> Self {
        Self(E::__Threading::erase(state))
    }

    /// Boxes a state that is not `Send + Sync`, for a `#[fsm(local)]` key.
    #[must_use]
    pub fn new_local(state: impl FsmState<E>) -> Self
    where
        E: FsmEnum<__Threading = Local>,
    {
        Self(state.__into_local_box())
    }

    /// The state, if it is a `T` or was given as a box of one.
    #[must_use]
    pub fn downcast_ref<T: FsmState<E>>(&self) -> Option<&T> {
        <dyn Any>::downcast_ref(self.state())
    }

    /// The state, if it is a `T` or was given as a box of one.
    #[must_use]
    pub fn downcast_mut<T: FsmState<E>>(&mut self) -> Option<&mut T> {
        <dyn Any>::downcast_mut(self.state_mut())
    }

    #[inline(always)]
    pub(crate) fn state(&self) -> &dyn FsmState<E> {
        E::__Threading::as_state(&*self.0)
    }

    #[inline(always)]
    pub(crate) fn state_mut(&mut self) -> &mut dyn FsmState<E> {
        E::__Threading::as_state_mut(&mut *self.0)
    }
}

impl<E: FsmEnum> fmt::Debug for BoxedState<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("BoxedState(..)")
    }
}

/// What can be registered for a key: a [`BoxedState`], or an [`FsmState`] that is `Send + Sync`
/// unless the key is `local`. A `Box` of such a state is one too.
///
/// `Kind` only tells those two apart, and is always inferred. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a state of `{E}`",
    label = "not a state of `{E}`",
    note = "write `impl FsmState<{E}> for {Self}`, or use `FnState` for closures"
)]
pub trait IntoBoxedState<E: FsmEnum, Kind>: sealed::Sealed<E, Kind> {
    /// Boxes the state, unless it is boxed already.
    fn into_boxed_state(self) -> BoxedState<E>;
}

mod sealed {
    pub trait Sealed<E, Kind> {}

    #[derive(Debug)]
    pub enum Plain {}

    #[derive(Debug)]
    pub enum Boxed {}

    impl<E, T> Sealed<E, Plain> for T {}
    impl<E: super::FsmEnum> Sealed<E, Boxed> for super::BoxedState<E> {}
}

impl<E, T> IntoBoxedState<E, sealed::Plain> for T
where
    E: FsmEnum<__Threading: Known<E, Threading: Admits<E, T>>>,
    T: FsmState<E>,
{
    fn into_boxed_state(self) -> BoxedState<E> {
        BoxedState(KnownThreading::<E>::admit(self))
    }
}

impl<E: FsmEnum> IntoBoxedState<E, sealed::Boxed> for BoxedState<E> {
    fn into_boxed_state(self) -> Self {
        self
    }
}

/// The state set of [`FsmManager::new`](crate::FsmManager::new): states that are registered while
/// the game runs. The manager's own methods reach them.
pub struct BoxedStates<E: FsmEnum>(E::__Boxes);

impl<E: FsmEnum> BoxedStates<E> {
    #[inline]
    pub(crate) fn empty() -> Self {
        Self(Table::with_len(Chart::<E>::new().data().nodes.len()))
    }

    #[inline(always)]
    pub(crate) fn get(&self, owner: Owner) -> Option<&BoxedState<E>> {
        self.0.as_ref().get(owner.index())?.as_ref()
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, owner: Owner) -> Option<&mut BoxedState<E>> {
        self.0.as_mut().get_mut(owner.index())?.as_mut()
    }

    pub(crate) fn entry(&mut self, owner: Owner) -> &mut Option<BoxedState<E>> {
        &mut self.0.as_mut()[owner.index()]
    }

    #[doc(hidden)]
    #[inline]
    pub fn __put<Kind>(&mut self, owner: Owner, state: impl IntoBoxedState<E, Kind>) {
        *self.entry(owner) = Some(state.into_boxed_state());
    }
}

/// The states that the enum declares.
impl<E: FsmEnum> Default for BoxedStates<E> {
    #[inline]
    fn default() -> Self {
        let mut states = Self::empty();
        E::__register(&mut states);
        states
    }
}

impl<E: FsmEnum> FsmStateSet for BoxedStates<E> {
    type Key = E;

    const __COMPLETE: bool = false;

    #[inline(always)]
    fn __has(&self, owner: Owner) -> bool {
        self.get(owner).is_some()
    }

    #[inline(always)]
    fn __call<H: HookType>(
        &mut self,
        owner: Owner,
        ctx: &mut E::Context<'_>,
        fsm: &mut FsmControl<'_, E>,
    ) -> bool {
        match self.get_mut(owner) {
            Some(state) => H::run(state.state_mut(), ctx, fsm),
            None => H::run(&mut (), ctx, fsm),
        }
    }

    fn __state(&self, owner: Owner) -> Option<&dyn FsmState<E>> {
        self.get(owner).map(BoxedState::state)
    }

    #[inline]
    fn __save(&self, saver: &mut Saver<'_>) {
        for (state, number) in self.0.as_ref().iter().zip(0..) {
            if let Some(state) = state {
                state.state().on_save(saver.__of(Owner::new(number)));
            }
        }
    }

    #[inline]
    fn __restore(&mut self, restorer: &mut Restorer<'_>) {
        for (state, number) in self.0.as_mut().iter_mut().zip(0..) {
            if let Some((state, restorer)) = state.as_mut().zip(restorer.__of(Owner::new(number))) {
                state.state_mut().on_restore(restorer);
            }
        }
    }
}

impl<E: FsmEnum> fmt::Debug for BoxedStates<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let chart = Chart::<E>::new();
        let registered = chart.owners().filter(|&owner| self.__has(owner));
        let name = |owner| if owner == Owner::Root { "(global)" } else { chart.name_of(owner) };
        f.debug_set().entries(registered.map(name)).finish()
    }
}
