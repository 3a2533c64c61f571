//! The calls of a game loop: starting, updating, changing state and sending.

use core::time::Duration;

use super::FsmManager;
use crate::base::hook::Handled;
use crate::base::time::nanos;
use crate::chart::key::FsmEnum;
use crate::error::FsmError;
use crate::observe::FsmObserver;
use crate::run::request::{Order, Origin, Request, Timing, Verb};
use crate::state::hook_type;
use crate::state_set::FsmStateSet;

/// # Starting and stopping
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> FsmManager<E, S, O> {
    /// Starts the machine: enters the global state, and then the initial states. Does nothing if
    /// the machine is already running.
    ///
    /// # Errors
    ///
    /// [`NotRegistered`](FsmError::NotRegistered) if an initial leaf has no state, which leaves the
    /// machine stopped. Otherwise, the first error from the hooks or from what they request.
    #[inline]
    pub fn start(&mut self, ctx: &mut E::Context<'_>) -> Result<(), FsmError<E>> {
        self.machine.start(ctx)
    }

    /// Stops the machine: exits every active and paused state, and then the global state. The
    /// machine forgets its history, timers, cooldowns and waiting messages.
    ///
    /// Dropping a manager runs no hook, so call this first if your `on_exit` hooks matter.
    ///
    /// # Errors
    ///
    /// [`RequestInExit`](FsmError::RequestInExit) if a hook asks for a transition. The machine
    /// stops all the same.
    #[allow(clippy::redundant_closure_for_method_calls, reason = "a path would fix its lifetimes")]
    pub fn stop(&mut self, ctx: &mut E::Context<'_>) -> Result<(), FsmError<E>> {
        self.machine.call_as_is(ctx, None, |call| call.stop_for_outside())
    }
}

/// # Updating
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> FsmManager<E, S, O> {
    /// Runs one frame of the machine.
    ///
    /// First `dt` is added to the machine's time, unless the enum has `clock = fixed`. Then
    /// `on_update` runs for the global state and for each active state. Last, the messages that
    /// hooks sent are delivered, queued states are tried, and due timers fire, in that order.
    ///
    /// # Errors
    ///
    /// [`NotStarted`](FsmError::NotStarted) if the machine was never started. Otherwise, the first
    /// error from the hooks, rules and timers, or from what they request.
    #[inline(always)]
    pub fn update(&mut self, ctx: &mut E::Context<'_>, dt: Duration) -> Result<(), FsmError<E>> {
        self.machine.update::<hook_type::Update>(None, ctx, nanos(dt))
    }

    /// Runs one physics step: as [`update`](Self::update), but calls `on_fixed_update`. It advances
    /// time only if the enum has `clock = fixed`.
    ///
    /// # Errors
    ///
    /// As for [`update`](Self::update).
    #[inline(always)]
    pub fn fixed_update(
        &mut self,
        ctx: &mut E::Context<'_>,
        dt: Duration,
    ) -> Result<(), FsmError<E>> {
        self.machine.update::<hook_type::FixedUpdate>(None, ctx, nanos(dt))
    }

    /// Runs the end of a frame: as [`update`](Self::update), but calls `on_late_update`. It never
    /// advances time.
    ///
    /// # Errors
    ///
    /// As for [`update`](Self::update).
    #[inline(always)]
    pub fn late_update(
        &mut self,
        ctx: &mut E::Context<'_>,
        dt: Duration,
    ) -> Result<(), FsmError<E>> {
        self.machine.update::<hook_type::LateUpdate>(None, ctx, nanos(dt))
    }

    /// Updates the machine without passing time, again and again, until an update makes no
    /// transition in this machine or in a sub-machine.
    ///
    /// A turn-based game calls this after each command, so that every `when` rule has had its
    /// effect. Each round is an [`update`](Self::update) with a `dt` of zero, or a
    /// [`fixed_update`](Self::fixed_update) if the enum has `clock = fixed`.
    ///
    /// # Errors
    ///
    /// [`TransitionLoop`](FsmError::TransitionLoop) if the machine never comes to rest, or as for
    /// [`update`](Self::update).
    #[allow(clippy::redundant_closure_for_method_calls, reason = "a path would fix its lifetimes")]
    pub fn settle(&mut self, ctx: &mut E::Context<'_>) -> Result<(), FsmError<E>> {
        self.machine.call_as_is(ctx, None, |call| call.settle())
    }
}

/// # Changing state
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> FsmManager<E, S, O> {
    /// Goes to `key` now. If `key` is already active, it is exited and entered again. If the
    /// machine is stopped, it starts in `key`.
    ///
    /// # Errors
    ///
    /// [`Undeclared`](FsmError::Undeclared) or [`NotRegistered`](FsmError::NotRegistered) if the
    /// transition is refused. Otherwise, the first error from the hooks or from what they request.
    #[inline]
    pub fn set_current_state(
        &mut self,
        ctx: &mut E::Context<'_>,
        key: E,
    ) -> Result<(), FsmError<E>> {
        self.machine.go(ctx, Verb::Set, key)
    }

    /// Goes to `key` now, unless `key` is already active or the machine is stopped.
    ///
    /// # Errors
    ///
    /// [`NotStarted`](FsmError::NotStarted), or as for [`set_current_state`](Self::set_current_state).
    #[inline]
    pub fn change_state(&mut self, ctx: &mut E::Context<'_>, key: E) -> Result<(), FsmError<E>> {
        self.machine.go(ctx, Verb::Change, key)
    }

    /// Goes back to the [`previous_state`](Self::previous_state), and does nothing if there is
    /// none. This is allowed even if no `to(..)` declares that transition.
    ///
    /// In a machine with layers, this reverts the first layer. To revert another, go to the state
    /// that [`previous_of`](crate::observe::FsmView::previous_of) gives for that layer.
    ///
    /// # Errors
    ///
    /// [`NotStarted`](FsmError::NotStarted), or as for [`set_current_state`](Self::set_current_state).
    #[allow(clippy::redundant_closure_for_method_calls, reason = "a path would fix its lifetimes")]
    pub fn revert_to_previous_state(
        &mut self,
        ctx: &mut E::Context<'_>,
    ) -> Result<(), FsmError<E>> {
        self.machine.call(ctx, |call| call.revert())
    }

    /// Goes to `key` as soon as the current move allows it: an input buffer.
    ///
    /// The transition waits until the cooldown of `key` is over, and every state that it would exit
    /// returns `true` from [`can_exit`](crate::FsmState::can_exit). It is tried now, and again
    /// after each update and each `send`.
    ///
    /// # Errors
    ///
    /// [`NotStarted`](FsmError::NotStarted), or as for [`set_current_state`](Self::set_current_state).
    pub fn queue_state(&mut self, ctx: &mut E::Context<'_>, key: E) -> Result<(), FsmError<E>> {
        self.perform(ctx, Order::to(key, self.chart(), Request::Queue))
    }

    /// As [`queue_state`](Self::queue_state), but gives up once more than `within` of game time has
    /// passed: an input buffer that expires.
    ///
    /// # Errors
    ///
    /// [`NotStarted`](FsmError::NotStarted), or as for [`set_current_state`](Self::set_current_state).
    pub fn queue_state_for(
        &mut self,
        ctx: &mut E::Context<'_>,
        key: E,
        within: Duration,
    ) -> Result<(), FsmError<E>> {
        let (request, timing) = (
            Order::to(key, self.chart(), Request::Queue),
            Timing { overdue: 0, within: Some(nanos(within)) },
        );
        self.machine.call(ctx, |call| call.perform_timed(request, Origin::OUTSIDE, timing))
    }
}

/// # Sending messages
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> FsmManager<E, S, O> {
    /// Delivers a message now, and returns whether a state handled it.
    ///
    /// The innermost active state of each layer is offered the message first, then the parents, and
    /// last the global state. The message goes no further up than the first state that handles it.
    /// Afterwards the queued states are tried.
    ///
    /// # Errors
    ///
    /// [`NotStarted`](FsmError::NotStarted) if the machine was never started. Otherwise, the first
    /// error from the hooks and rules, or from what they request.
    #[allow(clippy::needless_pass_by_value, reason = "it reads as `FsmControl::send` does")]
    #[inline]
    pub fn send(
        &mut self,
        ctx: &mut E::Context<'_>,
        message: E::Message,
    ) -> Result<Handled, FsmError<E>> {
        self.send_ref(ctx, &message)
    }

    /// As [`send`](Self::send), but borrows the message, so that other machines can get it too.
    ///
    /// # Errors
    ///
    /// As for [`send`](Self::send).
    #[inline]
    pub fn send_ref(
        &mut self,
        ctx: &mut E::Context<'_>,
        message: &E::Message,
    ) -> Result<Handled, FsmError<E>> {
        self.machine.send(ctx, message).map(Handled::from)
    }
}
