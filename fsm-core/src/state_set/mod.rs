//! Where the behaviour of each state is stored, and how it is called.

mod box_as_state;
mod boxed;
mod fields;
mod not_copied;
mod threading;

pub use self::boxed::{BoxedState, BoxedStates, IntoBoxedState};
pub use self::fields::{Field, Need, field_number, require_states};
pub(crate) use self::threading::{Known, KnownThreading};
pub use self::threading::{Local, ThreadSafe, Threading};
use crate::base::id::{Owner, StateId};
use crate::chart::Chart;
use crate::chart::declared::Declared;
use crate::chart::key::FsmEnum;
use crate::chart::rules::Rules;
use crate::run::{Course, Toward};
use crate::save::record::{Restorer, Saver};
use crate::state::{FsmControl, FsmState, HookType};

/// The states of one machine: [`BoxedStates`], or a struct of your own that is called without boxes.
///
/// Write [`#[derive(FsmStateSet)]`](macro@crate::FsmStateSet), which lists the options. The trait
/// has hidden items that may change in any release, so do not implement it by hand.
///
/// ```
/// use fsm_core::prelude::*;
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// enum Door { Shut, WideOpen }
///
/// #[derive(Clone, Default, FsmStateSet)]
/// #[fsm(key = Door)]
/// struct Doors { shut: (), wide_open: () }
///
/// let fsm = FsmManager::from_set(Doors::default());
/// let copy = fsm.clone();
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of states",
    note = "add `#[derive(FsmStateSet)]` and `#[fsm(key = YourEnum)]` to the struct"
)]
pub trait FsmStateSet {
    /// The enum that names the states.
    type Key: FsmEnum;

    /// Promises that every leaf has a state, so that no transition need check.
    #[doc(hidden)]
    const __COMPLETE: bool;
    /// Calls are inlined, so a loop over agents in one state compiles to that state's code alone.
    #[doc(hidden)]
    const __STATIC: bool = false;

    /// The fields that are states.
    #[doc(hidden)]
    const __FIELDS: &'static [Field] = &[];

    #[doc(hidden)]
    fn __chart(&self) -> Chart<Self::Key> {
        Chart::new()
    }

    /// Whether these are states of `chart`. An enum has no other.
    #[doc(hidden)]
    #[inline(always)]
    fn __are_of(&self, _chart: &Chart<Self::Key>) -> bool {
        true
    }

    /// Whether `owner` has a state; the root's is the global state.
    #[doc(hidden)]
    fn __has(&self, owner: Owner) -> bool;

    /// False only if the root has neither a state nor a `when` rule.
    #[doc(hidden)]
    #[inline(always)]
    fn __has_root_turn(&self) -> bool {
        Self::Key::__ROOT_WHEN || self.__has(Owner::Root)
    }

    /// Runs one hook of the state of `owner`, or of `()` if it has none.
    #[doc(hidden)]
    fn __call<H: HookType>(
        &mut self,
        owner: Owner,
        ctx: &mut <Self::Key as FsmEnum>::Context<'_>,
        fsm: &mut FsmControl<'_, Self::Key>,
    ) -> bool;

    /// The state of `owner`, for the questions that change nothing. With none, `()` answers.
    #[doc(hidden)]
    fn __state(&self, _owner: Owner) -> Option<&dyn FsmState<Self::Key>> {
        None
    }

    /// Runs `on_save` of every state.
    #[doc(hidden)]
    fn __save(&self, _saver: &mut Saver<'_>) {}

    /// Runs `on_restore` of every state that `restorer` is for.
    #[doc(hidden)]
    fn __restore(&mut self, _restorer: &mut Restorer<'_>) {}

    /// Whether its rules may have terms, as a brain's do. Without it the engine's code for those is not compiled.
    #[doc(hidden)]
    const __HAS_TERMS: bool = false;

    /// The code behind the rules. An enum's is in its key; a brain's reads its agent's memories.
    #[doc(hidden)]
    #[inline(always)]
    fn __rules(&self) -> &impl Rules<Self::Key> {
        Self::Key::__rules()
    }

    /// The same, if the rules have actions.
    #[doc(hidden)]
    fn __rules_mut(&mut self) -> Option<&mut impl Rules<Self::Key>> {
        None::<&mut ()>
    }

    /// A copy on which `explain` can [rehearse](Rules::rehearse), if actions change what the rules read.
    #[doc(hidden)]
    fn __copy_to_rehearse(&self) -> Option<Self>
    where
        Self: Sized,
    {
        None
    }

    /// Follows a `stop`.
    #[doc(hidden)]
    #[inline(always)]
    fn __forget_run(&mut self) {}

    /// Gives a new set the chart of `other`, which may have been reloaded since the two were made alike.
    #[doc(hidden)]
    fn __follow(&mut self, _other: &Self) {}
}

/// The course to `target`, around the leaves that `states` lacks.
#[inline(always)]
pub(crate) fn toward<S: FsmStateSet>(target: Owner, states: &S) -> impl Course {
    Toward { target, is_registered: |leaf: StateId| S::__COMPLETE || states.__has(leaf.owner()) }
}
