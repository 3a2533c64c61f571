//! The manager's verbs for pausing and resuming.

#![allow(clippy::redundant_closure_for_method_calls, reason = "a path would fix its lifetimes")]

use super::FsmManager;
use crate::chart::key::{FsmEnum, NamedBy, StateOf};
use crate::error::FsmError;
use crate::observe::FsmObserver;
use crate::run::request::{Order, Request};
use crate::state_set::FsmStateSet;

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> FsmManager<E, S, O> {
    /// Goes to `key`, and pauses the states that this would exit until a [pop](Self::pop_state). It does
    /// nothing on a stopped machine.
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

    /// Undoes the latest push, if there is one: exits what is active in the place of the paused states,
    /// and resumes those. A closed chart allows it.
    ///
    /// # Errors
    ///
    /// [`NotStarted`](FsmError::NotStarted), or the first error of what the hooks ask for.
    #[inline]
    pub fn pop_state(&mut self, ctx: &mut E::Context<'_>) -> Result<(), FsmError<E>> {
        self.machine.pop(ctx)
    }

    /// Goes to `key`, and ends all that is paused in its layer. It does nothing on a stopped machine.
    ///
    /// # Errors
    ///
    /// As for [`change_state`](Self::change_state).
    pub fn reset_to_state(&mut self, ctx: &mut E::Context<'_>, key: E) -> Result<(), FsmError<E>> {
        self.perform(ctx, Order::to(key, self.chart(), Request::reset))
    }

    /// Tells a machine that whatever drives it is stopping for a while: runs `on_pause` of the active states and then of
    /// the global state, and drops what they send.
    ///
    /// The states stay active, so [`is_paused`](Self::is_paused) is not true of them. The next call, other than this one or `stop`, begins by resuming them.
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
    /// The first error of what the hooks ask for.
    pub fn resume(&mut self, ctx: &mut E::Context<'_>) -> Result<(), FsmError<E>> {
        self.machine.call(ctx, |_| ())
    }
}

impl<E: FsmEnum, S, O> FsmManager<E, S, O> {
    /// Whether `state`, a key or a value, has a visit that a push has paused. It may have an active one as well.
    #[must_use]
    pub fn is_paused<N: StateOf<Enum = E>>(&self, state: N) -> bool
    where
        E: NamedBy<N>,
    {
        self.view().is_paused(state)
    }

    /// The paused states: the earliest push first, and each push in chart order.
    pub fn paused_states(&self) -> impl Iterator<Item = E> {
        self.view().paused().map(|paused| paused.state)
    }
}
