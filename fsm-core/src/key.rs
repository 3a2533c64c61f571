//! The trait that ties an enum to its chart, its storage and its declared rules.

use core::fmt::Debug;
use core::time::Duration;

use crate::chart_data::ChartData;
use crate::id::{Owner, RuleId, StateId};
// The one import against the crate's order: a key names its table of boxed states.
use crate::state_set::{BoxedState, BoxedStates, ThreadSafe, Threading};
use crate::table::Table;
use crate::visit::{InlineTimer, Visit};

/// An enum whose variants name the states of a machine.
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
    note = "add `#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]` to the enum"
)]
pub trait FsmKey: Copy + Debug + Eq + Send + Sync + 'static {
    /// What each hook borrows: `#[fsm(context = Type)]`.
    type Context<'a>: ?Sized;
    /// What `send` takes: `#[fsm(message = Type)]`.
    type Message: 'static;

    /// Leads to the chart. Zero-sized for an enum.
    #[doc(hidden)]
    type __Handle: Clone + Default + Send + Sync + 'static;
    #[doc(hidden)]
    type __Threading: Threading;
    /// One entry for the global state, then one for each state.
    #[doc(hidden)]
    type __Boxes: Table<Option<BoxedState<Self>>>;
    #[doc(hidden)]
    type __Visits: Table<Visit> + Clone + Send + Sync;
    #[doc(hidden)]
    type __History: Table<Option<StateId>> + Clone + Send + Sync;
    /// Room for one if the chart is flat and declares timers, and otherwise none.
    #[doc(hidden)]
    type __InlineTimer: Table<InlineTimer> + Clone + Send + Sync;

    /// Promises that no state is nested or parallel, which lets the tree walks fold away.
    #[doc(hidden)]
    const __FLAT: bool = false;
    /// The variants in snake case, sorted, for `#[derive(FsmStateSet)]`.
    #[doc(hidden)]
    const __FIELDS: &'static [(&'static str, StateId, bool)] = &[];

    #[doc(hidden)]
    fn __chart(handle: &Self::__Handle) -> &ChartData;
    /// `None` for a key of some other chart that was built at run time.
    #[doc(hidden)]
    fn __id(handle: &Self::__Handle, key: Self) -> Option<StateId>;
    /// `None` for the root.
    #[doc(hidden)]
    fn __key(handle: &Self::__Handle, owner: Owner) -> Option<Self>;

    #[doc(hidden)]
    fn __register(_states: &mut BoxedStates<Self>) {}

    /// The first `on` rule of the owner that matches.
    #[doc(hidden)]
    #[must_use]
    #[inline(always)]
    fn __on(_: &Self::__Handle, _: Owner, _: &Self::Message) -> Option<RuleId> {
        None
    }

    /// The first `when` rule of the owner that holds.
    #[doc(hidden)]
    #[must_use]
    #[inline(always)]
    fn __when(_: &Self::__Handle, _: Owner, _: &Self::Context<'_>) -> Option<RuleId> {
        None
    }

    /// The delay of an `after` rule.
    #[doc(hidden)]
    #[must_use]
    #[inline(always)]
    fn __delay(_: &Self::__Handle, _: RuleId) -> Duration {
        Duration::MAX
    }
}

/// Every key that is not `#[fsm(local)]`.
///
/// Under this bound generic code can add plain states and use [`FnState`](crate::FnState), and the
/// manager is `Send + Sync`.
///
/// ```
/// use fsm_core::prelude::*;
///
/// fn idle_in<E: FsmSendKey>(key: E) -> Result<impl Send + Sync, FsmError<E>> {
///     let mut fsm = FsmManager::<E>::new();
///     fsm.add_state(key, FnState::<E>::new().update(|_, fsm| fsm.stop()))?;
///     Ok(fsm)
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a key whose states are `Send + Sync`",
    note = "derive `FsmKey` on it, without `#[fsm(local)]`"
)]
pub trait FsmSendKey: FsmKey<__Threading = ThreadSafe, __Boxes: Send + Sync> {}

#[diagnostic::do_not_recommend]
impl<E: FsmKey<__Threading = ThreadSafe, __Boxes: Send + Sync>> FsmSendKey for E {}
