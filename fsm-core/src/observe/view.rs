//! A machine as it stands, read-only.

use core::fmt;
use core::time::Duration;

use crate::chart::Chart;
use crate::id::{Owner, StateId};
use crate::key::FsmKey;
use crate::run::{Global, Run, RunningTimer};
use crate::visit::Queued;

/// All that an inspector needs: the active states, their times, the timers, what is queued and
/// what is cooling.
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
pub struct FsmView<'a, E: FsmKey> {
    run: &'a Run<E>,
}

/// A running timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TimerInfo<E> {
    /// Whose visit it belongs to; `None` for the global state.
    pub state: Option<E>,
    /// Its target.
    pub to: E,
    /// The game time until it fires.
    pub left: Duration,
}

/// A transition that waits for `can_exit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct QueuedInfo<E> {
    /// The outermost state that it would exit.
    pub state: E,
    /// Its target.
    pub to: E,
    /// The game time for which it still waits, if `queue_state_for` gave it a limit.
    pub left: Option<Duration>,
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

impl<'a, E: FsmKey> FsmView<'a, E> {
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
        self.chart().key_of(self.run.current(Owner::Root))
    }

    /// The active states, in chart order.
    pub fn active_states(self) -> impl Iterator<Item = E> {
        self.run.active().filter_map(|state| self.run.chart.key_of(state))
    }

    /// Whether `key` is active, as a leaf or as a parent.
    #[must_use]
    #[inline]
    pub fn is_in(self, key: E) -> bool {
        self.run.active_id(key).is_some()
    }

    /// How long `key` has been active, if it is.
    #[must_use]
    pub fn time_in(self, key: E) -> Option<Duration> {
        self.run.active_id(key).map(|state| self.run.time(state.owner()))
    }

    /// Where reverting would lead from a hook of `key`, if that is active.
    #[must_use]
    pub fn previous_of(self, key: E) -> Option<E> {
        self.chart().key_of(self.run.previous(self.run.active_id(key)?.owner()))
    }

    /// False while the machine is stopped, or its global state is disabled.
    #[must_use]
    pub fn is_global_state_enabled(self) -> bool {
        self.run.global != Global::Off
    }

    /// The running timers, soonest first.
    pub fn timers(self) -> impl Iterator<Item = TimerInfo<E>> {
        self.run
            .timers_of(self.run.active_owners())
            .into_iter()
            .filter_map(move |it| self.timer_info(it))
    }

    /// The queued transitions, in chart order of the states that they wait for.
    pub fn queued(self) -> impl Iterator<Item = QueuedInfo<E>> {
        self.run.queued().filter_map(move |(state, queued)| self.queued_info(state, queued))
    }

    /// The states that are cooling, in chart order.
    pub fn cooldowns(self) -> impl Iterator<Item = CooldownInfo<E>> {
        self.run.cooldowns().filter_map(|(state, left)| {
            Some(CooldownInfo {
                state: self.run.chart.key_of(state)?,
                left: Duration::from_nanos(left),
            })
        })
    }

    pub(crate) fn timer_info(self, it: RunningTimer) -> Option<TimerInfo<E>> {
        let (state, to) = (self.chart().key_of(it.owner), self.chart().key_of(it.timer.target)?);
        Some(TimerInfo { state, to, left: Duration::from_nanos(it.nanos_left) })
    }

    pub(crate) fn queued_info(self, state: StateId, queued: Queued) -> Option<QueuedInfo<E>> {
        let chart = self.chart();
        let left =
            self.run.lasts(queued).map(|it| Duration::from_nanos(it.saturating_sub(chart.slack())));
        Some(QueuedInfo { state: chart.key_of(state)?, to: chart.key_of(queued.target)?, left })
    }

    fn write_plans(self, owner: Owner, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for it in self.run.timers_of([owner].into_iter()) {
            let (to, left) = (it.timer.target, Duration::from_nanos(it.nanos_left));
            write!(f, ", timer to {} in {left:?}", self.chart().name_of(to))?;
        }
        if let Some((state, queued)) =
            owner.state().zip(self.run.plans(owner).and_then(|it| it.queued))
            && let Some(QueuedInfo { to, left, .. }) = self.queued_info(state, queued)
        {
            write!(f, ", {} queued", self.chart().name(to))?;
            left.map_or(Ok(()), |left| write!(f, " for {left:?}"))?;
        }
        Ok(())
    }
}

impl<E: FsmKey> fmt::Display for FsmView<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.run.is_running() {
            return f.write_str("stopped");
        }
        let (chart, mut line_break) = (self.chart(), "");
        for state in self.run.active() {
            let indent = 2 * (chart.lineage(state.owner()).count() - 1);
            let (name, time) = (chart.name_of(state), self.run.time(state.owner()));
            write!(f, "{line_break}{:indent$}{name} for {time:?}", "")?;
            self.write_plans(state.owner(), f)?;
            line_break = "\n";
        }
        if !self.is_global_state_enabled() {
            f.write_str("\nglobal state, disabled")?;
        } else if self.timers().any(|timer| timer.state.is_none()) {
            f.write_str("\nglobal state")?;
            self.write_plans(Owner::Root, f)?;
        }
        for CooldownInfo { state, left } in self.cooldowns() {
            write!(f, "\n{} is cooling for {left:?}", chart.name(state))?;
        }
        Ok(())
    }
}

impl<E: FsmKey> fmt::Debug for FsmView<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FsmView({self})")
    }
}
