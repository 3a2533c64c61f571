//! Where the behaviour of each state is stored, and how it is called.

mod boxed;
pub(crate) mod fields;
pub(crate) mod threading;

pub use self::boxed::{BoxedState, BoxedStates, IntoBoxedState};
use crate::chart::Chart;
use crate::chart::node::Index;
use crate::key::FsmKey;
use crate::state::{FsmControl, HookType};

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
    type Key: FsmKey;

    /// Promises that every leaf has a state, so that no transition need check.
    #[doc(hidden)]
    const __COMPLETE: bool;
    /// Calls are inlined, so a loop over agents in one state compiles to that state's code alone.
    #[doc(hidden)]
    const __STATIC: bool = false;

    #[doc(hidden)]
    fn __chart(&self) -> Chart<Self::Key> {
        Chart::new()
    }

    /// Whether `owner` has a state; the root's is the global state.
    #[doc(hidden)]
    fn __has(&self, owner: Index) -> bool;

    /// Runs one hook of the state of `owner`, or of `()` if it has none.
    #[doc(hidden)]
    fn __call<H: HookType>(
        &mut self,
        owner: Index,
        ctx: &mut <Self::Key as FsmKey>::Context<'_>,
        fsm: &mut FsmControl<'_, Self::Key>,
    ) -> bool;
}
