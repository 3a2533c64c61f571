//! A machine as it stands, read-only.

use core::fmt;
use core::time::Duration;

use crate::chart::Chart;
use crate::chart::node::{Index, ROOT};
use crate::key::FsmKey;
use crate::run::{Global, Run};

/// All that an inspector needs: the active states, their times, the timers and what is queued.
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
        self.chart().key(self.run.current(ROOT))
    }

    /// The active states, in chart order.
    pub fn active_states(self) -> impl Iterator<Item = E> {
        self.run.active().filter_map(|state| self.run.chart.key(state))
    }

    /// Whether `key` is active, as a leaf or as a parent.
    #[must_use]
    #[inline]
    pub fn is_in(self, key: E) -> bool {
        self.run.active_index(key).is_some()
    }

    /// How long `key` has been active, if it is.
    #[must_use]
    pub fn time_in(self, key: E) -> Option<Duration> {
        self.run.active_index(key).map(|state| self.run.time(state))
    }

    /// Where reverting would lead from a hook of `key`, if that is active.
    #[must_use]
    pub fn previous_of(self, key: E) -> Option<E> {
        self.chart().key(self.run.previous(self.run.active_index(key)?))
    }

    /// False while the machine is stopped, or its global state is disabled.
    #[must_use]
    pub fn is_global_state_enabled(self) -> bool {
        self.run.global != Global::Off
    }

    /// The running timers, soonest first.
    pub fn timers(self) -> impl Iterator<Item = TimerInfo<E>> {
        let chart = self.chart();
        self.run.timers().filter_map(|timer| {
            let left = Duration::from_nanos(timer.nanos_left);
            Some(TimerInfo { state: chart.key(timer.owner), to: chart.key(timer.target)?, left })
        })
    }

    /// The queued transitions, in chart order of the states that they wait for.
    pub fn queued(self) -> impl Iterator<Item = QueuedInfo<E>> {
        let chart = self.chart();
        self.run.queued().iter().filter_map(|queued| {
            Some(QueuedInfo { state: chart.key(queued.owner)?, to: chart.key(queued.target)? })
        })
    }

    fn write_waiting(self, owner: Index, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (chart, state) = (self.chart(), self.chart().key(owner));
        for timer in self.timers().filter(|timer| timer.state == state) {
            write!(f, ", timer to {} in {:?}", chart.name(timer.to), timer.left)?;
        }
        for queued in self.queued().filter(|queued| Some(queued.state) == state) {
            write!(f, ", {} queued", chart.name(queued.to))?;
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
            let indent = 2 * (chart.lineage(state).count() - 1);
            let (name, time) = (chart.name_at(state), self.run.time(state));
            write!(f, "{line_break}{:indent$}{name} for {time:?}", "")?;
            self.write_waiting(state, f)?;
            line_break = "\n";
        }
        if !self.is_global_state_enabled() {
            f.write_str("\nglobal state, disabled")?;
        } else if self.timers().any(|timer| timer.state.is_none()) {
            f.write_str("\nglobal state")?;
            self.write_waiting(ROOT, f)?;
        }
        Ok(())
    }
}

impl<E: FsmKey> fmt::Debug for FsmView<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FsmView({self})")
    }
}
