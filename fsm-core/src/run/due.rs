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
    has_begun: bool,
    /// The rank of the last that has to wait.
    passed: Option<(Moment, u64)>,
    /// How many timers had been set when one fired early. Later ones get no slack, or a ring of very
    /// short ones would never end.
    set_before_early: Option<u64>,
}

impl DueTimers {
    /// Leaves a timer for the next update.
    #[inline]
    pub(crate) fn pass_over(&mut self, timer: RunningTimer) {
        self.passed = Some(timer.rank());
    }
}

impl<E: FsmEnum> Run<E> {
    /// Comes just before a timer fires early.
    pub(crate) fn note_early_firing(&self, due: &mut DueTimers) {
        due.set_before_early.get_or_insert(self.schedule.as_ref().map_or(0, |it| it.timers_set));
    }

    /// The next timer to fire. It is given again until it is spent, or passed over.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn next_due(&mut self, due: &mut DueTimers) -> Option<RunningTimer> {
        let is_first = !core::mem::replace(&mut due.has_begun, true);
        let takes_new = is_first || self.chart.has_exact_time();
        if self.is_inline_timer_due()
            && let Some(inline) = self.inline_timer()
        {
            let is_due = inline.nanos_left() == 0 || due.set_before_early.is_none();
            return (takes_new && is_due).then_some(inline);
        }
        let schedule = self.schedule.as_mut()?;
        if takes_new && (take(&mut schedule.has_newly_due) || is_first) {
            self.list_due_timers();
        }
        loop {
            let &(rank @ (ahead, number), owner) = self.schedule.as_ref()?.agenda.last()?;
            let has_slack = due.set_before_early.is_none_or(|set| number < set);
            // What has fired since may have ended its visit, or cancelled it.
            if (ahead <= Moment::ZERO || has_slack)
                && due.passed < Some(rank)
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
