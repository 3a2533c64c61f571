//! Cooldowns, and which rules they hold back.

use super::Run;
use super::request::{Request, Verb};
use crate::base::id::{Cell, Owner, StateId};
use crate::base::time::Moment;
use crate::base::tuning::{inlined, out_of_line};
use crate::chart::key::FsmEnum;

/// Why a rule whose condition holds does not match.
#[derive(Clone, Copy)]
pub(crate) enum Hindrance {
    Cooling {
        nanos_left: u64,
    },
    /// Its target would be exited, and entered again as it begins to cool.
    WouldRestart,
    NothingToPop,
    /// It would exit this final state.
    Final(StateId),
}

#[inlined(in_release)]
impl<E: FsmEnum> Run<E> {
    /// Zero once `state` is ready.
    pub(crate) fn cooldown_left(&self, state: StateId) -> u64 {
        self.cooldown_left_before(state, 0)
    }

    /// Whether the latest cooldown of `state` had yet to end, `ago` nanoseconds ago.
    pub(crate) fn was_cooling(&self, state: StateId, ago: u64) -> bool {
        self.cooldown_left_before(state, ago) > 0
    }

    fn cooldown_left_before(&self, state: StateId, ago: u64) -> u64 {
        let ready_at = |cell: Cell| self.extras()?.ready_at.get(cell.index());
        let Some(ready_at) = self.chart.cooldown_cell(state).and_then(ready_at) else { return 0 };
        let left = ready_at.since(self.now().minus(ago));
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
                ready_at.resize(cell.index(), Moment::ZERO);
                ready_at.push(end);
            }),
        }
    }

    /// What keeps a rule of `owner` from making this request.
    pub(crate) fn hindrance(&self, owner: Owner, request: Request) -> Option<Hindrance> {
        if self.chart.uses().finals
            && let Some(state) = self.final_in_the_way(owner, request)
        {
            return Some(Hindrance::Final(state));
        }
        match request {
            Request::Nowhere => Some(Hindrance::NothingToPop),
            Request::Go(Verb::Finish, _) => None,
            _ => self.cooldown_hindrance(request),
        }
    }

    /// Whether a queued `target` has to wait for its cooldown.
    pub(crate) fn waits_for_cooldown(&self, target: StateId) -> bool {
        self.cooldown_hindrance(Request::Go(Verb::Set, target)).is_some()
    }

    fn cooldown_hindrance(&self, request: Request) -> Option<Hindrance> {
        let (Request::Go(verb, target)
        | Request::Push(verb, target)
        | Request::Reset(verb, target)) = request
        else {
            return None;
        };
        self.chart.cooldown_cell(target)?;
        let is_active = self.is_active(target);
        let would_restart = match request {
            _ if is_active && verb == Verb::Change => return None,
            Request::Push(..) => false,
            _ => is_active || (self.has_pushes() && self.ends_paused_visit_of_target(request)),
        };
        if would_restart {
            return Some(Hindrance::WouldRestart);
        }
        let nanos_left = self.cooldown_left(target);
        (nanos_left > 0).then_some(Hindrance::Cooling { nanos_left })
    }
}

impl<E: FsmEnum> Run<E> {
    /// The states that are cooling, in chart order, each with the time that it has left.
    #[inline]
    pub(crate) fn cooldowns(&self) -> impl Iterator<Item = (StateId, u64)> {
        let all = self.chart.data().cooldowns.iter();
        all.map(|it| (it.state, self.cooldown_left(it.state))).filter(|&(_, left)| left > 0)
    }

    /// Makes `key` ready.
    pub(crate) fn clear_cooldown(&mut self, key: E::Key) {
        if let Some(state) = self.chart.id(key).filter(|&state| self.cooldown_left(state) > 0) {
            self.start_cooldown(state, 0);
        }
    }

    /// Whether a push may hold up a cooldown, so that every update has to look.
    #[inline]
    pub(super) fn may_hold_cooldowns(&self) -> bool {
        self.chart.uses().cooldown_cells > 0 && self.has_pushes()
    }

    /// Comes before the clock advances by `dt`. A cooldown inside a state that is paused and not
    /// active stands still.
    #[inline]
    pub(super) fn hold_cooldowns(&mut self, dt: u64) {
        for cell in 0..self.chart.uses().cooldown_cells {
            let state = self.chart.data().cooldowns[cell].state;
            let is_away = |above| !self.is_active(above) && self.is_paused(above);
            if let left @ 1.. = self.cooldown_left(state)
                && self.chart.lineage(state.owner()).skip(1).any(is_away)
            {
                let end = self.now().plus(left).plus(dt);
                self.extras_mut().ready_at[cell] = end;
            }
        }
    }
}
