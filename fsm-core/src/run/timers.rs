//! Setting, listing and cancelling timers, wherever they are kept.

use smallvec::SmallVec;

use super::request::{Request, Verb};
use super::visit::{Plans, Timer};
use super::{Route, Run};
use crate::base::id::{Owner, RuleId, StateId};
use crate::base::time::Moment;
use crate::base::tuning::{apart, inlined};
use crate::chart::data::Target;
use crate::chart::key::FsmEnum;

/// A timer as it stands now.
#[derive(Clone, Copy)]
pub(crate) struct RunningTimer {
    pub(crate) owner: Owner,
    pub(crate) timer: Timer,
    /// When it is due, counted from now.
    pub(crate) ahead: Moment,
}

pub(crate) type RunningTimers = SmallVec<[RunningTimer; 8]>;

#[inlined]
impl RunningTimer {
    /// `now` is the time of its visit.
    pub(crate) fn new(owner: Owner, timer: Timer, now: Moment) -> Self {
        Self { owner, timer, ahead: timer.due.counted_from(now) }
    }

    /// Zero once it is due.
    pub(crate) fn nanos_left(self) -> u64 {
        self.ahead.since(Moment::ZERO)
    }

    pub(crate) fn overdue(self) -> u64 {
        Moment::ZERO.since(self.ahead)
    }

    /// Timers fire soonest first, ties in the order set.
    pub(crate) fn rank(&self) -> (Moment, u64) {
        (self.ahead, self.timer.number)
    }
}

/// Those that will fire unless their visits end, soonest first. One that another overtakes on the way to its
/// target is kept only for a later version of the chart, which may lack that other.
pub(crate) fn to_come(timers: impl Iterator<Item = RunningTimer>) -> RunningTimers {
    let mut timers: RunningTimers = timers.filter(|it| !it.timer.is_unset()).collect();
    timers.sort_unstable_by_key(|it| (it.owner, it.timer.target, it.rank()));
    timers.dedup_by_key(|it| (it.owner, it.timer.target));
    timers.sort_unstable_by_key(RunningTimer::rank);
    timers
}

#[inlined(in_release)]
impl<E: FsmEnum> Run<E> {
    /// Sets a timer in the plans of `owner`.
    pub(crate) fn plan_timer(&mut self, owner: Owner, timer: Timer) {
        self.keep_in_plans(owner, Timer { number: self.next_timer_number(), ..timer });
    }

    /// The same for one that has its number.
    pub(super) fn keep_in_plans(&mut self, owner: Owner, timer: Timer) {
        let sleep = timer.due.minus(self.chart.slack()).since(self.now_of(owner));
        let (visit, schedule) = (self.visit_id(owner), self.schedule_mut());
        schedule.clock.wake_in(sleep);
        schedule.has_newly_due |= sleep == 0;
        schedule.last_timer = schedule.last_timer.max(timer.number);
        schedule.plans_to_add(visit.index()).add_timer(timer);
    }

    pub(crate) fn next_timer_number(&self) -> u64 {
        let mut last = if let Some(schedule) = &self.schedule { schedule.last_timer } else { 0 };
        for timer in self.inline_timers.as_ref() {
            last = last.max(timer.number);
        }
        last + 1
    }

    pub(crate) fn has_planned_timers(&self) -> bool {
        let has_timers = |plans: &Plans| !plans.timers.is_empty();
        self.schedule
            .as_ref()
            .is_some_and(|it| it.may_have_plans && it.plans.iter().any(has_timers))
    }

    /// Cancels the timers of `owner` whose target `is_meant`.
    pub(crate) fn cancel_timers_if(
        &mut self,
        owner: Owner,
        is_meant: impl Fn(Target<StateId>) -> bool,
    ) {
        self.cancel_inline_timers(owner, &is_meant);
        if matches!(&self.schedule, Some(schedule) if schedule.may_have_plans) {
            apart(|| {
                self.plans_mut(owner)
                    .map(|plans| plans.timers.retain(|timer| !is_meant(timer.target)))
            });
        }
    }
}

impl<E: FsmEnum> Run<E> {
    /// Every timer of an active owner, in no particular order.
    pub(crate) fn timers_of(&self, owner: Owner) -> impl Iterator<Item = RunningTimer> {
        self.planned_timers_of(owner).chain(self.inline_timers_of(owner))
    }

    pub(super) fn planned_timers_of(&self, owner: Owner) -> impl Iterator<Item = RunningTimer> {
        let (planned, now) =
            (self.plans(owner).map_or(&[][..], |it| &it.timers), self.now_of(owner));
        planned.iter().map(move |&timer| RunningTimer::new(owner, timer, now))
    }

    /// Those of all active owners that are [`to_come`].
    pub(crate) fn timers(&self) -> RunningTimers {
        to_come(self.active_owners().flat_map(|owner| self.timers_of(owner)))
    }

    /// By how much the first timer that is sure to exit or pause `state` is overdue.
    #[cold]
    pub(crate) fn overrun(&self, state: StateId) -> u64 {
        let leaves = |it: &RunningTimer| {
            let request = self.request_for(it.owner, Verb::Set, it.timer.target);
            let exits_it = |route: Route| self.chart.contains(route.exited, state);
            !matches!(request, Request::Queue(_)) && self.route_of(request).is_some_and(exits_it)
        };
        let timers = self.active_owners().flat_map(|owner| self.timers_of(owner));
        let overdue = timers.filter(|it| self.chart.has_exact_time() && it.overdue() > 0);
        overdue.filter(leaves).map(RunningTimer::overdue).max().unwrap_or(0)
    }

    /// Sets any timer, inline if it has a place there.
    #[inline(never)]
    pub(crate) fn set_timer(&mut self, owner: Owner, timer: Timer) {
        let afters = timer.rule.map(|_| self.chart.inline_afters(owner)).into_iter().flatten();
        let is_inline =
            afters.flatten().find(|it| Some(it.0) == timer.rule).is_some_and(|(rule, cell)| {
                let has_sooner = self
                    .running(owner, rule, cell.index())
                    .is_some_and(|it| it.timer.due <= timer.due);
                has_sooner || self.try_inline_timer(cell, timer.due)
            });
        if !is_inline {
            self.plan_timer(owner, timer);
        }
    }

    /// Leaves the timer of a computed `after` for the next call to set.
    pub(crate) fn defer_timer(&mut self, state: StateId, rule: RuleId, target: Target<StateId>) {
        self.set_timer(state.owner(), Timer::new(target, Moment::NEVER, Some(rule)));
        self.schedule_mut().urge();
    }

    /// Takes out one that is deferred, and gives its target.
    #[inline]
    pub(crate) fn take_unset_timer(&mut self, owner: Owner) -> Option<Target<StateId>> {
        let timers = &mut self.plans_mut(owner)?.timers;
        timers.iter().position(Timer::is_unset).map(|at| timers.remove(at).target)
    }

    /// Notes that a timer is due, and has to wait.
    #[cold]
    pub(crate) fn note_waiting_timer(&mut self, it: RunningTimer) {
        for timer in self.plans_mut(it.owner).into_iter().flat_map(|plans| &mut plans.timers) {
            timer.has_waited |= timer.number == it.timer.number;
        }
    }

    pub(crate) fn cancel_timers(&mut self, owner: Owner) {
        self.cancel_timers_if(owner, |_| true);
    }

    /// Cancels the timers of `owner` that lead to `target`.
    pub(crate) fn cancel_timer(&mut self, owner: Owner, target: Target<E::Key>) {
        let chart = self.chart.clone();
        let target = match target.try_map(|key| chart.id(key)) {
            Some(Target::Restart(state)) => Target::State(state),
            Some(target) => target,
            None => return,
        };
        self.cancel_timers_if(owner, |it| chart.timer_outcome(owner, it) == target);
    }

    pub(crate) fn advance_timers(&mut self, dt: u64) {
        if self.may_hold_cooldowns() {
            self.hold_cooldowns(dt);
        }
        if let Some(schedule) = &mut self.schedule {
            schedule.clock.advance(dt);
        }
    }
}
