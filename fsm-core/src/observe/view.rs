//! A machine as it stands, read-only.

use core::time::Duration;

use crate::base::id::{Owner, RuleId, StateId};
use crate::base::time::Moment;
use crate::chart::inner::InnerState;
use crate::chart::key::{FsmEnum, NamedBy, StateOf};
use crate::chart::{Chart, Target};
use crate::run::visit::Queued;
use crate::run::{Global, Run, RunningTimer};

/// All that an inspector needs: the active states, their times, the timers, what is queued,
/// what is cooling and what is paused.
///
/// It displays as an indented tree.
///
/// ```
/// use fsm_core::prelude::*;
/// use std::time::Duration;
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// #[fsm(state = ())]
/// enum Bomb { #[fsm(after(Duration::from_secs(3) => Gone))] Lit, Gone }
///
/// let mut fsm = FsmManager::<Bomb>::new();
/// fsm.start(&mut ())?;
/// fsm.update(&mut (), Duration::from_secs(1))?;
/// assert_eq!(fsm.view().to_string(), "Lit for 1s, timer to Gone in 2s");
/// # Ok::<(), FsmError<Bomb>>(())
/// ```
#[derive(Clone, Copy)]
pub struct FsmView<'a, E: FsmEnum> {
    pub(super) run: &'a Run<E>,
}

/// A running timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TimerInfo<E> {
    /// Whose visit it belongs to; `None` for the global state.
    pub state: Option<E>,
    /// Where it leads.
    pub to: Target<E>,
    /// The game time until it fires, or until it begins to wait for its guard.
    pub left: Duration,
    /// The [index](crate::chart::Rule::index) of the `after` that set it, unless a hook did.
    pub rule: Option<usize>,
}

/// A visit that a push has paused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PausedInfo<E> {
    /// The state.
    pub state: E,
    /// Which push holds it, counting from 0 for the earliest.
    pub push: usize,
    /// Its time in state, which stands still.
    pub time: Duration,
}

/// A transition that waits for `can_exit`, or for its target's cooldown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct QueuedInfo<E> {
    /// The outermost state that it would exit.
    pub state: E,
    /// Its target.
    pub to: E,
    /// The game time for which it still waits, if `queue_state_for` gave it a limit.
    pub left: Option<Duration>,
    /// The [index](crate::chart::Rule::index) of the rule that queued it, if one did. A save leaves that out.
    pub rule: Option<usize>,
}

/// A state whose cooldown is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CooldownInfo<E> {
    /// The state.
    pub state: E,
    /// The game time until it is ready.
    pub left: Duration,
}

impl<'a, E: FsmEnum> FsmView<'a, E> {
    #[inline(always)]
    pub(crate) fn new(run: &'a Run<E>) -> Self {
        Self { run }
    }

    /// The machine's chart.
    #[must_use]
    pub fn chart(self) -> &'a Chart<E> {
        &self.run.chart
    }

    /// The first active leaf; `None` while the machine is stopped.
    #[must_use]
    #[inline]
    pub fn current_state(self) -> Option<E> {
        self.run.value(self.run.current(Owner::Root))
    }

    /// The active states, in chart order.
    pub fn active_states(self) -> impl Iterator<Item = E> {
        self.run.active().filter_map(|state| self.run.value(state))
    }

    /// Whether `state` is active, as a leaf or as a parent. A value also asks for its fields, and a key for any.
    #[must_use]
    #[inline]
    pub fn is_in<N: StateOf<Enum = E>>(self, state: N) -> bool
    where
        E: NamedBy<N>,
    {
        self.run.is_in(&state)
    }

    /// The value of `key`, if it is active.
    #[must_use]
    #[inline]
    pub fn fields_of(self, key: E::Key) -> Option<E> {
        self.run.value(self.run.active_id(key)?)
    }

    /// How long `key` has been active, if it is.
    #[must_use]
    pub fn time_in(self, key: E::Key) -> Option<Duration> {
        self.run.active_id(key).map(|state| self.run.time(state.owner()))
    }

    /// Where reverting would lead from a hook of `key`, if that is active.
    #[must_use]
    pub fn previous_of(self, key: E::Key) -> Option<E> {
        self.run.value(self.run.previous(self.run.active_id(key)?.owner()))
    }

    /// False while the machine is stopped, or its global state is disabled.
    #[must_use]
    pub fn is_global_state_enabled(self) -> bool {
        self.run.global != Global::Off
    }

    /// Whether `state`, a key or a value, has a visit that a push has paused.
    #[must_use]
    pub fn is_paused<N: StateOf<Enum = E>>(self, state: N) -> bool
    where
        E: NamedBy<N>,
    {
        self.run.has_paused(&state)
    }

    /// The paused visits: the earliest push first, and each push in chart order.
    pub fn paused(self) -> impl Iterator<Item = PausedInfo<E>> {
        self.run.paused_values().map(|(push, it, state)| PausedInfo {
            state,
            push,
            time: Duration::from_nanos(it.visit.nanos),
        })
    }

    /// The active states of the [machine that `key` runs](crate::SubMachine), if it is active, in chart
    /// order. `None` is the global state.
    pub fn inner_states(
        self,
        key: impl Into<Option<E::Key>>,
    ) -> impl Iterator<Item = &'a InnerState> {
        let holder =
            key.into().map_or(Some(Owner::Root), |key| Some(self.run.active_id(key)?.owner()));
        holder.into_iter().flat_map(move |it| self.run.shown_in(it, self.run.paused_visits(it)))
    }

    /// The running timers, soonest first. Those of paused visits are not running.
    pub fn timers(self) -> impl Iterator<Item = TimerInfo<E::Key>> {
        self.run.timers().into_iter().filter_map(move |it| self.timer_info(it))
    }

    /// The queued transitions, in chart order of the states that they wait for.
    pub fn queued(self) -> impl Iterator<Item = QueuedInfo<E>> {
        self.run.queued(0).filter_map(move |(state, queued)| self.queued_info(state, queued))
    }

    /// The states that are cooling, in chart order.
    pub fn cooldowns(self) -> impl Iterator<Item = CooldownInfo<E::Key>> {
        self.run.cooldowns().filter_map(|(state, left)| {
            Some(CooldownInfo {
                state: self.run.chart.key_of(state)?,
                left: Duration::from_nanos(left),
            })
        })
    }

    pub(crate) fn timer_info(self, it: RunningTimer) -> Option<TimerInfo<E::Key>> {
        let to = self
            .chart()
            .timer_outcome(it.owner, it.timer.target)
            .try_map(|state| self.chart().key_of(state))?;
        Some(TimerInfo {
            state: self.chart().key_of(it.owner),
            to,
            left: Duration::from_nanos(it.nanos_left()),
            rule: it.timer.rule.map(RuleId::index),
        })
    }

    pub(crate) fn queued_info(self, state: StateId, queued: Queued) -> Option<QueuedInfo<E>> {
        let chart = self.chart();
        let left = queued
            .lasts(Moment::ZERO)
            .map(|it| Duration::from_nanos(it.saturating_sub(chart.slack())));
        let rule = queued.rule.map(RuleId::index);
        Some(QueuedInfo {
            state: self.run.value(state)?,
            to: chart.value(queued.target, self.run.queued_fields(state))?,
            left,
            rule,
        })
    }
}
