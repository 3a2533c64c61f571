//! A closure laid over one hook of a state. The other hooks pass through to that state.

use alloc::string::String;

use super::forward_hooks;
use crate::base::hook::{Handled, Hook};
use crate::chart::key::FsmEnum;
use crate::save::record::{Restorer, Saver};
use crate::state::{FsmControl, FsmState, HookType};
use crate::state_set::{BoxedState, Known, KnownThreading, Local, ThreadSafe};

type Ctx<'a, E> = <E as FsmEnum>::Context<'a>;

/// What a wrapping closure calls to run the hook that it wraps.
pub(super) type InnerAction<'a, E> = &'a mut dyn FnMut(&mut Ctx<'_, E>, &mut FsmControl<'_, E>);
pub(super) type InnerMessage<'a, E> =
    &'a mut dyn FnMut(&mut Ctx<'_, E>, &<E as FsmEnum>::Message, &mut FsmControl<'_, E>) -> Handled;
pub(super) type InnerGuard<'a, E> = &'a dyn Fn(&Ctx<'_, E>, &FsmControl<'_, E>) -> bool;

type Action<E, F> = fn(&mut F, &mut Ctx<'_, E>, &mut FsmControl<'_, E>, InnerAction<'_, E>);
type Message<E, F> = fn(
    &mut F,
    &mut Ctx<'_, E>,
    &<E as FsmEnum>::Message,
    &mut FsmControl<'_, E>,
    InnerMessage<'_, E>,
) -> Handled;
type Guard<E, F> = fn(&F, &Ctx<'_, E>, &FsmControl<'_, E>, InnerGuard<'_, E>) -> bool;

/// Which hook a closure takes over, and how it is called. Plain functions, unlike another closure
/// around it, leave an overlay exactly as `Send` as the user's own.
pub(super) enum Role<E: FsmEnum, F> {
    Action(Hook, Action<E, F>),
    Message(Message<E, F>),
    Guard(Guard<E, F>),
}

#[allow(missing_debug_implementations, reason = "users cannot name it")]
pub struct Overlay<E: FsmEnum, F> {
    pub(super) inner: BoxedState<E>,
    pub(super) closure: F,
    pub(super) role: Role<E, F>,
}

impl<E: FsmEnum, F> Overlay<E, F> {
    #[inline]
    fn act<H: HookType>(&mut self, ctx: &mut Ctx<'_, E>, fsm: &mut FsmControl<'_, E>) {
        let inner: InnerAction<'_, E> = &mut hook_of::<E, H>(&mut self.inner);
        match self.role {
            Role::Action(hook, call) if hook == H::HOOK => call(&mut self.closure, ctx, fsm, inner),
            _ => inner(ctx, fsm),
        }
    }
}

/// Written outside `Overlay`, so that it is not compiled again for each of a game's closures.
#[inline]
fn hook_of<E: FsmEnum, H: HookType>(
    state: &mut BoxedState<E>,
) -> impl FnMut(&mut Ctx<'_, E>, &mut FsmControl<'_, E>) {
    |ctx, fsm| _ = H::run(state.state_mut(), ctx, fsm)
}

impl<E: FsmEnum, F: 'static> FsmState<E> for Overlay<E, F> {
    forward_hooks!(act: on_enter Enter, on_update Update, on_fixed_update FixedUpdate,
        on_late_update LateUpdate, on_exit Exit, on_pause Pause, on_resume Resume);

    fn on_message(
        &mut self,
        ctx: &mut Ctx<'_, E>,
        message: &E::Message,
        fsm: &mut FsmControl<'_, E>,
    ) -> Handled {
        let inner: InnerMessage<'_, E> =
            &mut |ctx, message, fsm| self.inner.state_mut().on_message(ctx, message, fsm);
        match self.role {
            Role::Message(call) => call(&mut self.closure, ctx, message, fsm, inner),
            _ => inner(ctx, message, fsm),
        }
    }

    fn can_exit(&self, ctx: &Ctx<'_, E>, fsm: &FsmControl<'_, E>) -> bool {
        let inner: InnerGuard<'_, E> = &|ctx, fsm| self.inner.state().can_exit(ctx, fsm);
        match self.role {
            Role::Guard(call) => call(&self.closure, ctx, fsm, inner),
            _ => inner(ctx, fsm),
        }
    }

    fn waits_for(&self, ctx: &Ctx<'_, E>, fsm: &FsmControl<'_, E>) -> Option<String> {
        self.inner.state().waits_for(ctx, fsm)
    }

    fn on_save(&self, save: &mut Saver<'_>) {
        self.inner.state().on_save(save);
        if size_of::<F>() > 0 {
            save.__lack(
                "has a closure that captures something: if that is only a setting, mark its variant or the enum \
                 `#[fsm(unsaved)]`; otherwise move it to the context",
            );
        }
    }

    fn on_restore(&mut self, save: &mut Restorer<'_>) {
        self.inner.state_mut().on_restore(save);
    }
}

/// A closure that a state of `E` can keep: `'static`, and `Send + Sync` unless the key is `local`.
///
/// Every such closure implements it, and nothing else can.
pub trait StateClosure<E: FsmEnum>: Sized + 'static {
    #[doc(hidden)]
    fn __box(overlay: Overlay<E, Self>) -> BoxedState<E>;
}

impl<E, F: 'static> StateClosure<E> for F
where
    E: FsmEnum<__Threading: Known<E, Threading: Keeps<E, F>>>,
{
    fn __box(overlay: Overlay<E, F>) -> BoxedState<E> {
        KnownThreading::<E>::keep(overlay)
    }
}

#[diagnostic::on_unimplemented(
    message = "this closure is not `Send + Sync`",
    label = "captures something that is not `Send + Sync`",
    note = "add `#[fsm(local)]` to `{E}` if its machines stay on one thread"
)]
pub trait Keeps<E: FsmEnum, F> {
    fn keep(overlay: Overlay<E, F>) -> BoxedState<E>;
}

#[diagnostic::do_not_recommend]
impl<E: FsmEnum<__Threading = Self>, F: Send + Sync + 'static> Keeps<E, F> for ThreadSafe {
    fn keep(overlay: Overlay<E, F>) -> BoxedState<E> {
        BoxedState::new(overlay)
    }
}

#[diagnostic::do_not_recommend]
impl<E: FsmEnum<__Threading = Self>, F: 'static> Keeps<E, F> for Local {
    fn keep(overlay: Overlay<E, F>) -> BoxedState<E> {
        BoxedState::new_local(overlay)
    }
}
