//! The trait that ties an enum to its chart, its storage and its declared rules.

use core::fmt::Debug;
use core::time::Duration;

use crate::base::id::{DelayId, Owner, RuleId, StateId};
use crate::chart::data::{ChartData, Describe, ErasedChart};
use crate::chart::rules::Rules;
// Against the crate's order: a key names its boxed states.
use crate::base::table::Table;
use crate::run::visit::{InlineTimer, Visit};
use crate::state_set::{BoxedState, BoxedStates, Need, ThreadSafe, Threading};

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
    /// Promises that the chart has no `to` list.
    #[doc(hidden)]
    const __OPEN: bool = false;
    /// False only if the chart has no `when` rule of its own.
    #[doc(hidden)]
    const __ROOT_WHEN: bool = true;
    /// The variants in snake case, sorted, for `#[derive(FsmStateSet)]`.
    #[doc(hidden)]
    const __FIELDS: &'static [(&'static str, StateId, Need)] = &[];
    /// Whether the enum names a global state, for the same.
    #[doc(hidden)]
    const __NAMES_GLOBAL: bool = false;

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

    /// Takes `step` at the first layer, and at each later one that it returns. For a small chart the derive
    /// writes this walk out, and the next two, so that each step has its state as a constant.
    #[doc(hidden)]
    #[inline(always)]
    fn __each_layer(first: Owner, mut step: impl Step<Owner>) {
        let mut layer = first;
        while let Some(next) = step(layer) {
            layer = next.owner();
        }
    }

    /// Takes `step` at `first`, and at each child in the same layer that it returns.
    #[doc(hidden)]
    #[inline(always)]
    fn __down(_layer: Owner, first: StateId, mut step: impl Step) {
        let mut state = first;
        while let Some(next) = step(state) {
            state = next;
        }
    }

    /// The same, for parents.
    #[doc(hidden)]
    #[inline(always)]
    fn __up(layer: Owner, first: StateId, step: impl Step) {
        Self::__down(layer, first, step);
    }

    /// The code behind its rules, unless the state set has that.
    #[doc(hidden)]
    #[must_use]
    #[inline(always)]
    fn __rules() -> &'static impl Rules<Self> {
        &()
    }

    /// `None` for a delay that is computed.
    #[doc(hidden)]
    #[must_use]
    #[inline(always)]
    fn __fixed_delay(_: &Self::__Handle, _: DelayId) -> Option<Duration> {
        None
    }

    /// The file and the line of a rule.
    #[doc(hidden)]
    #[must_use]
    fn __source(_: &Self::__Handle, _: RuleId) -> Option<(&str, usize)> {
        None
    }

    #[doc(hidden)]
    #[must_use]
    fn __erase(handle: &Self::__Handle) -> ErasedChart {
        ErasedChart::new(Described::<Self>(handle.clone()))
    }
}

struct Described<E: FsmKey>(E::__Handle);

impl<E: FsmKey> Describe for Described<E> {
    fn data(&self) -> &ChartData {
        E::__chart(&self.0)
    }

    fn fixed_delay(&self, delay: DelayId) -> Option<Duration> {
        E::__fixed_delay(&self.0, delay)
    }

    fn source(&self, rule: RuleId) -> Option<(&str, usize)> {
        E::__source(&self.0, rule)
    }
}

/// What a walk does at a state or a layer. It returns the next.
pub trait Step<At = StateId>: FnMut(At) -> Option<StateId> {}

impl<At, F: FnMut(At) -> Option<StateId>> Step<At> for F {}

/// Takes a step, and returns the number of the next state, or 0.
// A debug build would only grow by a copy for each state.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn step_at<At>(at: At, step: &mut impl Step<At>) -> u16 {
    Owner::from(step(at)).number()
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

/// What every key is. The derive's [`Rules`] assume it, so that an enum which lacks `Copy` gets one error, and not two.
pub trait KeyBounds: Copy + Debug + Eq + Send + Sync + 'static {}

impl<E: FsmKey> KeyBounds for E {}
