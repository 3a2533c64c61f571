//! Ready-made states. The engine knows none of them.

mod fn_state;
mod fresh;
mod overlay;
#[cfg(all(feature = "std", not(target_os = "none")))]
mod script;
mod sequence;
mod stored_fresh;
mod sub_machine;

pub use self::fn_state::FnState;
pub use self::fresh::Fresh;
pub use self::overlay::StateClosure;
#[cfg(all(feature = "std", not(target_os = "none")))]
pub use self::script::{Cue, CueStep, Script};
pub use self::sequence::Sequence;
pub use self::stored_fresh::{AnyField, StateField};
pub use self::sub_machine::SubMachine;

/// Implements hooks that take only the context and the control, by calling `self.$forward`.
macro_rules! forward_hooks {
    ($forward:ident<E>: $($method:ident $hook:ident),*) => {$(
        #[inline]
        fn $method(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
            self.$forward::<crate::state::hook_type::$hook, E>(ctx, fsm);
        }
    )*};
    ($forward:ident: $($method:ident $hook:ident),*) => {$(
        #[inline]
        fn $method(&mut self, ctx: &mut E::Context<'_>, fsm: &mut FsmControl<'_, E>) {
            self.$forward::<crate::state::hook_type::$hook>(ctx, fsm);
        }
    )*};
}
use forward_hooks;
