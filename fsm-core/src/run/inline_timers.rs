//! The timers that lie in the manager itself, each as a deadline in its visit's time.

use super::visit::{InlineTimer, Timer, Visit};
use super::{Run, RunningTimer};
use crate::base::id::{Cell, Owner, RuleId, StateId};
use crate::base::time::Moment;
use crate::base::tuning::{apart, inlined};
use crate::chart::data::Target;
use crate::chart::key::FsmEnum;

/// The only inline timer that is due.
pub(crate) struct LoneTimer {
    pub(crate) state: StateId,
    pub(crate) cell: usize,
    /// For how many nanoseconds it could have fired.
    pub(crate) late: u64,
}

#[inlined(in_release)]
impl<E: FsmEnum> Run<E> {
    #[inline(always)]
    pub(super) fn has_inline_timers(&self) -> bool {
        !matches!(self.inline_timers.as_ref(), [])
    }

    /// Says whether a timer that is due at this time in state has found room.
    pub(crate) fn try_inline_timer(&mut self, cell: Cell, due: Moment) -> bool {
        let fires_from =
            due.minus(self.chart.slack()).as_nanos().filter(|&it| it != InlineTimer::NEVER);
        let Some(fires_from) = fires_from else {
            return false;
        };
        self.inline_timers.as_mut()[cell.index()] =
            InlineTimer { fires_from, number: self.next_timer_number() };
        true
    }

    #[inline(always)]
    pub(crate) fn is_inline_timer_due(&self) -> bool {
        let mut index = self.inline_timers.as_ref().len();
        if !E::__CONSTANT && index > 0 {
            return apart(|| (0..index).any(|cell| self.is_due(cell)));
        }
        while index > 0 {
            index -= 1;
            if self.is_due(index) {
                return true;
            }
        }
        false
    }

    /// `None` also if the time of its visit has saturated.
    pub(crate) fn lone_due_timer(&self) -> Option<LoneTimer> {
        let (mut lone, timers) = (None, self.inline_timers.as_ref());
        for (cell, timer) in timers.iter().enumerate() {
            let Visit { state, nanos, .. } = self.visit_with(cell);
            if let Some(late) = nanos.checked_sub(timer.fires_from) {
                if lone.is_some() || nanos == u64::MAX {
                    return None;
                }
                lone = Some(LoneTimer { state: state?, cell, late });
            }
        }
        lone
    }

    /// Cancels those of `owner` whose target `is_meant`.
    #[inline]
    pub(super) fn cancel_inline_timers(
        &mut self,
        owner: Owner,
        is_meant: impl Fn(Target<StateId>) -> bool,
    ) {
        if self.has_inline_timers() {
            let [first, second] = self.chart.inline_afters(owner);
            self.cancel_if(first, &is_meant);
            self.cancel_if(second, &is_meant);
        }
    }

    /// Moves those at and below `top` to the plans of their visits, which a push takes along.
    pub(super) fn plan_inline_timers(&mut self, top: StateId) {
        if self.has_inline_timers() {
            self.change_within(top.owner(), Self::plan_inline_timers_of);
        }
    }

    fn cancel_if(
        &mut self,
        after: Option<(RuleId, Cell)>,
        is_meant: impl Fn(Target<StateId>) -> bool,
    ) {
        if let Some((rule, cell)) = after
            && is_meant(self.chart.rule_data(rule).to)
        {
            self.inline_timers.as_mut()[cell.index()].fires_from = InlineTimer::NEVER;
        }
    }

    #[inline(always)]
    fn is_due(&self, cell: usize) -> bool {
        self.inline_timers.as_ref()[cell].fires_from <= self.visit_with(cell).nanos
    }

    /// The visit in the slot that this place belongs to.
    #[inline(always)]
    fn visit_with(&self, cell: usize) -> Visit {
        self.visits.as_ref()
            [if E::__FLAT { 0 } else { self.chart.uses().timer_slots[cell].index() }]
    }

    pub(super) fn running(&self, owner: Owner, rule: RuleId, cell: usize) -> Option<RunningTimer> {
        let &InlineTimer { fires_from, number } = self.inline_timers.as_ref().get(cell)?;
        let due = Moment::ZERO.plus(fires_from).plus(self.chart.slack());
        let timer = Timer { number, ..Timer::new(self.chart.rule_data(rule).to, due, Some(rule)) };
        (fires_from != InlineTimer::NEVER)
            .then(|| RunningTimer::new(owner, timer, self.now_of(owner)))
    }
}

impl<E: FsmEnum> Run<E> {
    pub(super) fn inline_timers_of(&self, owner: Owner) -> impl Iterator<Item = RunningTimer> {
        let afters = self.chart.inline_afters(owner).into_iter().flatten();
        afters.filter_map(move |(rule, cell)| self.running(owner, rule, cell.index()))
    }

    pub(super) fn due_inline_timers(&self) -> impl Iterator<Item = RunningTimer> {
        let due = (0..self.inline_timers.as_ref().len()).filter(|&cell| self.is_due(cell));
        due.filter_map(|cell| {
            let state = self.visit_with(cell).state?;
            self.running(state.owner(), self.chart.after_in(state, cell)?, cell)
        })
    }

    fn plan_inline_timers_of(&mut self, state: StateId) {
        for (rule, cell) in self.chart.inline_afters(state.owner()).into_iter().flatten() {
            if let Some(RunningTimer { owner, timer, .. }) =
                self.running(state.owner(), rule, cell.index())
            {
                self.keep_in_plans(owner, timer);
            }
        }
        self.cancel_inline_timers(state.owner(), |_| true);
    }
}
