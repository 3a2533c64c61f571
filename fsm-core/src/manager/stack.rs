//! The manager's verbs for pausing and resuming.

#![allow(clippy::redundant_closure_for_method_calls, reason = "a path would fix its lifetimes")]

use super::FsmManager;
use crate::chart::key::{FsmEnum, NamedBy, StateOf};
use crate::error::FsmError;
use crate::observe::FsmObserver;
use crate::run::request::{Order, Request};
use crate::state_set::FsmStateSet;

/// # Pausing and resuming
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> FsmManager<E, S, O> {
    /// Goes to `key`, but pauses the states that the transition would exit. They stay paused until
    /// [`pop_state`](Self::pop_state) resumes them. Does nothing on a stopped machine.
    ///
    /// ```
    /// use fsm_core::prelude::*;
    ///
    /// #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    /// #[fsm(state = ())]
    /// enum Screen { Play, Pause }
    ///
    /// let mut fsm = FsmManager::<Screen>::new();
    /// fsm.start(&mut ())?;
    /// fsm.push_state(&mut (), Screen::Pause)?;
    /// assert!(fsm.is_paused(Screen::Play));
    /// fsm.pop_state(&mut ())?;
    /// assert!(fsm.is_in(Screen::Play));
    /// # Ok::<(), FsmError<Screen>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`StackFull`](FsmError::StackFull), or as for [`change_state`](Self::change_state).
    #[inline]
    pub fn push_state(&mut self, ctx: &mut E::Context<'_>, key: E) -> Result<(), FsmError<E>> {
        self.machine.push(ctx, key)
    }

    /// Undoes the latest push: exits the states that took the place of the paused ones, and resumes
    /// the paused ones. Does nothing if nothing is paused. A pop is allowed even if no `to(..)`
    /// declares it.
    ///
    /// # Errors
    ///
    /// [`NotStarted`](FsmError::NotStarted) if the machine was never started. Otherwise, the first
    /// error from the hooks or from what they request.
    #[inline]
    pub fn pop_state(&mut self, ctx: &mut E::Context<'_>) -> Result<(), FsmError<E>> {
        self.machine.pop(ctx)
    }

    /// Goes to `key`, and exits the paused states of its layer, as when the player quits from a
    /// pause menu. Other layers keep their paused states. Does nothing on a stopped machine.
    ///
    /// # Errors
    ///
    /// As for [`change_state`](Self::change_state).
    pub fn reset_to_state(&mut self, ctx: &mut E::Context<'_>, key: E) -> Result<(), FsmError<E>> {
        self.perform(ctx, Order::to(key, self.chart(), Request::reset))
    }

    /// Tells the states that the game will not update this machine for a while. Runs `on_pause` of
    /// the active states and then of the global state, and drops any message that those hooks send.
    ///
    /// The states stay active, so [`is_paused`](Self::is_paused) is false for them. The next call
    /// that takes the context resumes them first, unless that call is `suspend` or `stop`. So an
    /// `update` ends the suspension.
    ///
    /// # Errors
    ///
    /// [`RequestInPause`](FsmError::RequestInPause) or [`Failed`](FsmError::Failed).
    pub fn suspend(&mut self, ctx: &mut E::Context<'_>) -> Result<(), FsmError<E>> {
        self.machine.call_as_is(ctx, None, |call| call.suspend())
    }

    /// Undoes [`suspend`](Self::suspend): runs `on_resume` of the global state and then of the active states.
    ///
    /// # Errors
    ///
    /// The first error from the hooks, or from what they request.
    pub fn resume(&mut self, ctx: &mut E::Context<'_>) -> Result<(), FsmError<E>> {
        self.machine.call(ctx, |_| ())
    }
}

/// # Reading what is paused
impl<E: FsmEnum, S, O> FsmManager<E, S, O> {
    /// Whether a push has paused `state`, which is a key or a value. A state that was pushed over
    /// itself is both paused and active.
    #[must_use]
    pub fn is_paused<N: StateOf<Enum = E>>(&self, state: N) -> bool
    where
        E: NamedBy<N>,
    {
        self.view().is_paused(state)
    }

    /// The paused states: those of the earliest push first, and within a push in chart order.
    pub fn paused_states(&self) -> impl Iterator<Item = E> {
        self.view().paused().map(|paused| paused.state)
    }
}
