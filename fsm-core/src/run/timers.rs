//! Timers: those in visits' plans, and the one that a flat chart may keep inline.

use smallvec::SmallVec;

use super::request::{Request, Verb};
use super::visit::{InlineTimer, Plans, Timer};
use super::{Route, Run};
use crate::base::id::{Owner, RuleId, StateId};
use crate::base::time::Moment;
use crate::base::tuning::inlined;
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

#[inlined]
impl<E: FsmEnum> Run<E> {
    /// Sets the timer of an `after`, for a visit that has just begun.
    pub(crate) fn set_declared_timer(
        &mut self,
        state: StateId,
        rule: RuleId,
        target: Target<StateId>,
        delay: u64,
    ) {
        // Only a state's first can find the machine without timers.
        if !self.try_inline_timer(delay) {
            let timer = Timer::new(target, Moment::ZERO.plus(delay), Some(rule));
            if self.inline_timer.as_ref().is_empty() {
                self.plan_timer(state.owner(), timer);
            } else {
                self.set_timer(state.owner(), timer);
            }
        }
    }

    /// Sets a timer, where there is none inline.
    pub(super) fn plan_timer(&mut self, owner: Owner, timer: Timer) {
        let sleep = timer.due.minus(self.chart.slack()).since(self.now_of(owner));
        let (visit, schedule) = (self.visit_id(owner), self.schedule_mut());
        schedule.clock.wake_in(sleep);
        schedule.has_newly_due |= sleep == 0;
        let number = schedule.timers_set;
        schedule.plans_to_add(visit.index()).add_timer(Timer { number, ..timer });
        schedule.timers_set += 1;
    }

    pub(crate) fn is_inline_timer_due(&self) -> bool {
        let [due] = self.inline_timer.as_ref() else { return false };
        due.0 <= self.visits.as_ref()[0].nanos
    }

    pub(super) fn cancel_inline_timer(&mut self, owner: Owner) {
        if let (Owner::State(_), [due]) = (owner, self.inline_timer.as_mut()) {
            *due = InlineTimer::NEVER;
        }
    }

    /// Says whether the first timer of the state, which is due at this time in state, has found room.
    pub(crate) fn try_inline_timer(&mut self, due: u64) -> bool {
        let fits = E::__FLAT
            && self.inline_timer.as_ref() == [InlineTimer::NEVER]
            && (self.chart.slack()..u64::MAX).contains(&due)
            && !self.has_planned_timers();
        if fits {
            self.inline_timer.as_mut().fill(InlineTimer(due - self.chart.slack()));
        }
        fits
    }

    pub(crate) fn has_planned_timers(&self) -> bool {
        let has_timers = |plans: &Plans| !plans.timers.is_empty();
        self.schedule
            .as_ref()
            .is_some_and(|it| it.may_have_plans && it.plans.iter().any(has_timers))
    }

    pub(super) fn inline_timer(&self) -> Option<RunningTimer> {
        let due = self.inline_timer.as_ref().first().filter(|&&due| due != InlineTimer::NEVER)?;
        let owner = self.first_active()?.owner();
        let (rule, target) = self.chart.declared_timers(owner).next()?;
        let timer = Timer::new(target, Moment::ZERO.plus(due.0 + self.chart.slack()), Some(rule));
        Some(RunningTimer::new(owner, timer, self.now_of(owner)))
    }
}

impl<E: FsmEnum> Run<E> {
    /// Every timer of an active owner, in no particular order.
    pub(crate) fn timers_of(&self, owner: Owner) -> impl Iterator<Item = RunningTimer> {
        let (planned, now) =
            (self.plans(owner).map_or(&[][..], |it| &it.timers), self.now_of(owner));
        let planned = planned.iter().map(move |&timer| RunningTimer::new(owner, timer, now));
        planned.chain(self.inline_timer().filter(|it| it.owner == owner))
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

    #[inline(never)]
    pub(crate) fn set_timer(&mut self, owner: Owner, timer: Timer) {
        self.plan_inline_timer();
        self.plan_timer(owner, timer);
    }

    /// Moves the inline timer, if there is one, to the plans of its visit.
    #[inline]
    pub(super) fn plan_inline_timer(&mut self) {
        if let Some(RunningTimer { owner, timer, .. }) = self.inline_timer() {
            self.cancel_inline_timer(owner);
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
        self.cancel_inline_timer(owner);
        if let Some(plans) = self.plans_mut(owner) {
            plans.timers.clear();
        }
    }

    /// Cancels the timers of `owner` that lead to `target`.
    pub(crate) fn cancel_timer(&mut self, owner: Owner, target: Target<E::Key>) {
        let chart = self.chart.clone();
        let target = match target.try_map(|key| chart.id(key)) {
            Some(Target::Restart(state)) => Target::State(state),
            Some(target) => target,
            None => return,
        };
        if self.inline_timer().is_some_and(|it| it.timer.target == target) {
            self.cancel_inline_timer(owner);
        }
        if let Some(plans) = self.plans_mut(owner) {
            plans.timers.retain(|timer| chart.timer_outcome(owner, timer.target) != target);
        }
    }

    /// Takes out a timer that fires, and those that it overtakes.
    #[inline]
    pub(crate) fn spend(&mut self, it: RunningTimer) {
        // An inline timer is the only one.
        self.cancel_inline_timer(it.owner);
        if let Some(plans) = self.plans_mut(it.owner) {
            plans.timers.retain(|other| other.target != it.timer.target);
        }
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
