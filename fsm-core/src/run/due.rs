//! The order in which the due timers of one update fire.

use core::cmp::Reverse;
use core::mem::take;

use smallvec::SmallVec;

use super::{Run, RunningTimer};
use crate::base::id::Owner;
use crate::base::time::Moment;
use crate::chart::key::FsmEnum;

/// The ranks and the owners of the timers that were due at the last look, the next one last.
pub(super) type Agenda = SmallVec<[((Moment, u64), Owner); 4]>;

/// How far the timers of one update have come. Only under exact time do later ones join them.
#[derive(Default)]
pub(crate) struct DueTimers {
    /// The number that the next timer would have got at the first look.
    first_new: Option<u64>,
    /// The rank of the last that has to wait.
    passed: Option<(Moment, u64)>,
    /// The same, when one first fired early. Later ones get no slack, or a ring of very short ones would never end.
    first_after_early: Option<u64>,
}

impl DueTimers {
    /// Leaves a timer for the next update.
    #[inline]
    pub(crate) fn pass_over(&mut self, timer: RunningTimer) {
        self.passed = Some(timer.rank());
    }

    /// Comes as a timer fires early. `next_number` is that of the next timer to be set.
    #[inline]
    pub(crate) fn note_early(&mut self, next_number: u64) {
        self.first_after_early.get_or_insert(next_number);
    }

    #[inline]
    fn admits(&self, rank @ (ahead, number): (Moment, u64)) -> bool {
        let has_slack = self.first_after_early.is_none_or(|first| number < first);
        (ahead <= Moment::ZERO || has_slack) && self.passed < Some(rank)
    }
}

impl<E: FsmEnum> Run<E> {
    /// The next timer to fire. It is given again until it is spent, or passed over.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn next_due(&mut self, due: &mut DueTimers) -> Option<RunningTimer> {
        let (is_first, is_exact) = (due.first_new.is_none(), self.chart.has_exact_time());
        let first_new = *due.first_new.get_or_insert_with(|| self.next_timer_number());
        let planned = self.next_planned(due, is_first);
        if !self.is_inline_timer_due() {
            return planned;
        }
        let inline = self
            .due_inline_timers()
            .filter(|it| (is_exact || it.timer.number < first_new) && due.admits(it.rank()));
        inline.chain(planned).min_by_key(RunningTimer::rank)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_planned(&mut self, due: &DueTimers, is_first: bool) -> Option<RunningTimer> {
        let takes_new = is_first || self.chart.has_exact_time();
        let schedule = self.schedule.as_mut()?;
        if takes_new && (take(&mut schedule.has_newly_due) || is_first) {
            self.list_due_timers();
        }
        loop {
            let &(rank @ (ahead, number), owner) = self.schedule.as_ref()?.agenda.last()?;
            // What has fired since may have ended its visit, or cancelled it.
            if due.admits(rank)
                && owner.state().is_none_or(|state| self.is_active(state))
                && let Some(&timer) =
                    self.plans(owner)?.timers.iter().find(|it| it.number == number)
            {
                return Some(RunningTimer { owner, timer, ahead });
            }
            self.schedule.as_mut()?.agenda.pop();
        }
    }

    #[inline]
    fn list_due_timers(&mut self) {
        let (latest, is_awake) = (Moment::ZERO.plus(self.chart.slack()), self.is_awake());
        self.schedule_mut().agenda.clear();
        let mut next = is_awake.then_some(Owner::Root);
        while let Some(owner) = next {
            let (visit, now) = (self.visit_id(owner), self.now_of(owner));
            let schedule = self.schedule_mut();
            for &timer in &schedule.plans[visit.index()].timers {
                let rank = RunningTimer::new(owner, timer, now).rank();
                if rank.0 <= latest {
                    schedule.agenda.push((rank, owner));
                }
            }
            next = self.owner_after(owner);
        }
        self.schedule_mut().agenda.sort_unstable_by_key(|it| Reverse(it.0));
    }
}
