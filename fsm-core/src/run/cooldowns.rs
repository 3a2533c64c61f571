//! Cooldowns, and which rules they hold back.

use super::Run;
use super::request::{Transition, Verb};
use crate::id::{Cell, StateId};
use crate::key::FsmKey;
use crate::time::Moment;
use crate::tuning::{inlined, out_of_line};

/// Why a rule whose condition holds does not match.
#[derive(Clone, Copy)]
pub(crate) enum Hindrance {
    Cooling {
        nanos_left: u64,
    },
    /// Its target would be exited, and entered again as it begins to cool.
    WouldRestart,
}

#[inlined]
impl<E: FsmKey> Run<E> {
    /// Zero once `state` is ready.
    pub(crate) fn cooldown_left(&self, state: StateId) -> u64 {
        let ready_at = |cell: Cell| self.extras()?.ready_at.get(cell.index());
        let Some(ready_at) = self.chart.cooldown_cell(state).and_then(ready_at) else { return 0 };
        let left = ready_at.since(self.now());
        if left > self.chart.slack() { left } else { 0 }
    }

    /// Replaces what was left of the cooldown of `state`, if it has one.
    pub(crate) fn start_cooldown(&mut self, state: StateId, nanos: u64) {
        let Some(cell) = self.chart.cooldown_cell(state) else { return };
        let end = self.now().plus(nanos);
        match self.extras_if_any().and_then(|it| it.ready_at.get_mut(cell.index())) {
            Some(ready_at) => *ready_at = end,
            None => out_of_line(self, move |run| {
                let ready_at = &mut run.extras_mut().ready_at;
                ready_at.resize(cell.index(), Moment::default());
                ready_at.push(end);
            }),
        }
    }

    /// What keeps an `on` or a `when` rule from making this transition.
    pub(crate) fn hindrance(&self, Transition { verb, target }: Transition) -> Option<Hindrance> {
        self.chart.cooldown_cell(target)?;
        if self.is_active(target) {
            return (verb != Verb::Change).then_some(Hindrance::WouldRestart);
        }
        let nanos_left = self.cooldown_left(target);
        (nanos_left > 0).then_some(Hindrance::Cooling { nanos_left })
    }
}

impl<E: FsmKey> Run<E> {
    /// The states that are cooling, in chart order, each with the time that it has left.
    #[inline]
    pub(crate) fn cooldowns(&self) -> impl Iterator<Item = (StateId, u64)> {
        let all = self.chart.data().cooldowns.iter();
        all.map(|it| (it.state, self.cooldown_left(it.state))).filter(|&(_, left)| left > 0)
    }
}
