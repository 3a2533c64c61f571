//! What the derive writes for every enum: its chart, its storage and its declared rules.

use core::time::Duration;

use crate::base::id::{DelayId, Owner, RuleId, StateId};
use crate::base::table::Table;
use crate::chart::data::{ChartData, Describe, ErasedChart};
use crate::chart::fields::{Fields, Value};
use crate::chart::key::FsmEnum;
use crate::chart::rules::Rules;
// Against the crate's order: a key names its boxed states.
use crate::run::visit::{InlineTimer, Visit};
use crate::state_set::{BoxedState, BoxedStates, Need, Threading};

/// The hidden part of [`FsmEnum`] and of `FsmKey`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the enum of a state machine",
    note = "add `#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]` to the enum",
    note = "if the derive wrote `{Self}` for an enum with fields, name that enum instead"
)]
#[allow(missing_docs, reason = "it is hidden")]
pub trait Declared: Sized + 'static {
    /// The enum itself if it has fields, and otherwise [`NoFields`](super::fields::NoFields).
    type __Value: Value;

    /// Leads to the chart. Zero-sized for an enum.
    type __Handle: Clone + Default + Send + Sync + 'static;
    type __Threading: Threading;
    /// One entry for the global state, then one for each state.
    type __Boxes: Table<Option<BoxedState<Self>>>
    where
        Self: FsmEnum;
    type __Visits: Table<Visit> + Clone + Send + Sync;
    type __History: Table<Option<StateId>> + Clone + Send + Sync;
    type __InlineTimers: Table<InlineTimer> + Clone + Send + Sync;

    /// What the states can leave with the control while one of their hooks runs, as a brain does its memories.
    type __Lent: Default + Send + Sync;

    /// False for a chart that is built at run time.
    const __CONSTANT: bool = size_of::<Self::__Handle>() == 0;
    /// Promises that no state is nested or parallel, which lets the tree walks fold away.
    const __FLAT: bool = false;
    /// Promises that the chart has no `to` list.
    const __OPEN: bool = false;
    /// False only if the chart has no `when` rule of its own.
    const __ROOT_WHEN: bool = true;
    /// The variants in snake case, sorted, for `#[derive(FsmStateSet)]`.
    const __FIELDS: &'static [(&'static str, StateId, Need)] = &[];
    /// Whether the enum names a global state, for the same.
    const __NAMES_GLOBAL: bool = false;

    fn __chart(handle: &Self::__Handle) -> &ChartData;
    /// `None` for a key of some other chart that was built at run time.
    fn __id(handle: &Self::__Handle, value: &Self) -> Option<StateId>;

    /// `None` for the root, or if its variant has fields and none are given.
    fn __value(handle: &Self::__Handle, owner: Owner, fields: Fields<Self>) -> Option<Self>;

    #[inline(always)]
    fn __fields(_value: Self) -> Fields<Self> {
        None
    }

    fn __register(_states: &mut BoxedStates<Self>)
    where
        Self: FsmEnum,
    {
    }

    /// Takes `step` at the layer `first`, and at each later one that it returns. For a small chart the derive
    /// writes this walk out, and the next two, so that each step has its state as a constant.
    #[inline(always)]
    fn __across(first: Owner, step: impl Step<Owner>) {
        follow(first, step);
    }

    /// Takes `step` at `first`, and at each child in the same layer that it returns.
    #[inline(always)]
    fn __down(_layer: Owner, first: StateId, step: impl Step) {
        follow(first, step);
    }

    /// The same, for parents.
    #[inline(always)]
    fn __up(layer: Owner, first: StateId, step: impl Step) {
        Self::__down(layer, first, step);
    }

    /// The code behind its rules, unless the state set has that.
    #[must_use]
    #[inline(always)]
    fn __rules() -> &'static impl Rules<Self>
    where
        Self: FsmEnum,
    {
        &()
    }

    /// `None` for a delay that is computed.
    #[must_use]
    #[inline(always)]
    fn __fixed_delay(_: &Self::__Handle, _: DelayId) -> Option<Duration> {
        None
    }

    /// The file and the line of a rule.
    #[must_use]
    fn __source(_: &Self::__Handle, _: RuleId) -> Option<(&str, usize)> {
        None
    }

    #[must_use]
    fn __erase(handle: &Self::__Handle) -> ErasedChart {
        ErasedChart::new(Described::<Self>(handle.clone()))
    }
}

struct Described<E: Declared>(E::__Handle);

impl<E: Declared> Describe for Described<E> {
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

/// Takes `step` at `first`, and at each state that it returns.
#[inline(always)]
pub(crate) fn follow<At: From<StateId>>(first: At, mut step: impl Step<At>) {
    let mut at = first;
    while let Some(next) = step(at) {
        at = next.into();
    }
}

/// Takes a step, and returns the number of the next state, or 0.
// A debug build would only grow by a copy for each state.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn step_at<At>(at: At, step: &mut impl Step<At>) -> u16 {
    if let Some(next) = step(at) { next.number() } else { 0 }
}
