//! Timers: those in visits' plans, and the one that a flat chart may keep inline.

use smallvec::SmallVec;

use super::request::{Request, Verb};
use super::{Route, Run};
use crate::chart_data::{RuleKind, Target};
use crate::id::{Owner, RuleId, StateId};
use crate::key::FsmKey;
use crate::time::Moment;
use crate::tuning::inlined;
use crate::visit::{InlineTimer, Timer};

/// A timer as it stands in a run.
#[derive(Clone, Copy)]
pub(crate) struct RunningTimer {
    pub(crate) owner: Owner,
    pub(crate) timer: Timer,
    /// Zero once it is due.
    pub(crate) nanos_left: u64,
    /// See [`Plans::is_overtaken`].
    pub(crate) is_overtaken: bool,
}

/// The timers that were due at one point. Only under exact time do later ones join them.
pub(crate) struct DueTimers {
    has_inline: bool,
    set_before: u64,
    /// The rank of the last that has to wait. Any that is set afterwards ranks later.
    passed: Option<(Moment, u64)>,
    /// How many timers had been set when one fired early. Later ones get no slack, or a ring of very
    /// short ones would never end.
    set_before_early: Option<u64>,
}

impl DueTimers {
    /// Leaves a timer for the next update.
    pub(crate) fn pass_over(&mut self, timer: Timer) {
        self.passed = Some(timer.rank());
    }

    #[inline(always)]
    fn include(&self, timer: &Timer) -> bool {
        timer.number < self.set_before && self.passed.is_none_or(|passed| passed < timer.rank())
    }

    #[inline(always)]
    fn has_slack(&self, timer: &Timer) -> bool {
        self.set_before_early.is_none_or(|number| timer.number < number)
    }
}

#[inlined]
impl<E: FsmKey> Run<E> {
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
            let head_start = if self.chart.has_exact_time() { self.visit(state).nanos } else { 0 };
            let due = self.due_in(delay, head_start);
            if E::__FLAT {
                self.set_timer(state.owner(), target, due, Some(rule));
            } else {
                self.plan_timer(state.owner(), target, due, Some(rule));
            }
        }
    }

    /// Sets a timer, where there is none inline.
    fn plan_timer(
        &mut self,
        owner: Owner,
        target: Target<StateId>,
        due: Moment,
        rule: Option<RuleId>,
    ) {
        let (visit, slack, schedule) =
            (self.visit_id(owner), self.chart.slack(), self.schedule_mut());
        let number = schedule.timers_set;
        schedule.timers_set += 1;
        schedule.clock.wake_by(due.minus(slack));
        schedule.plans[visit.index()].add_timer(Timer {
            due,
            number,
            target,
            rule,
            has_waited: false,
        });
    }

    /// The end of a delay, of which `spent` has passed.
    pub(crate) fn due_in(&self, delay: u64, spent: u64) -> Moment {
        self.now().plus(delay).minus(spent)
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

    fn try_inline_timer(&mut self, time_in_state: u64) -> bool {
        let new = InlineTimer(time_in_state.wrapping_sub(self.chart.slack()));
        let fits = self.inline_timer.as_ref() == [InlineTimer::NEVER]
            && (self.chart.slack()..u64::MAX).contains(&time_in_state)
            && !self.has_planned_timers();
        if fits {
            self.inline_timer.as_mut().fill(new);
        }
        fits
    }

    pub(super) fn has_planned_timers(&self) -> bool {
        self.schedule.as_ref().is_some_and(|it| it.plans.iter().any(|it| !it.timers.is_empty()))
    }

    pub(super) fn inline_timer(&self) -> Option<RunningTimer> {
        let due = self.inline_timer.as_ref().first().filter(|&&due| due != InlineTimer::NEVER)?;
        let (visit, due) = (self.visits.as_ref()[0], due.0 + self.chart.slack());
        let (owner, nanos_left) = (visit.state?.owner(), due.saturating_sub(visit.nanos));
        let (rule, data) =
            self.chart.numbered_rules(owner).find(|it| it.1.kind == RuleKind::After)?;
        let target = data.to;
        let timer = Timer {
            due: self.due_in(due, visit.nanos),
            number: 0,
            target,
            rule: Some(rule),
            has_waited: false,
        };
        Some(RunningTimer { owner, timer, nanos_left, is_overtaken: false })
    }

    /// Calls `visit` with each timer of an active owner.
    pub(crate) fn each_timer_of(&self, owner: Owner, mut visit: impl FnMut(RunningTimer)) {
        // Only a flat chart has one, and then its owner is the one active state.
        if owner != Owner::Root
            && let Some(inline) = self.inline_timer()
        {
            visit(inline);
        }
        let Some(plans) = self.plans(owner) else { return };
        for &timer in &plans.timers {
            let (nanos_left, is_overtaken) =
                (timer.due.since(self.now()), plans.is_overtaken(&timer));
            visit(RunningTimer { owner, timer, nanos_left, is_overtaken });
        }
    }
}

impl<E: FsmKey> Run<E> {
    /// The timers of these owners that will fire unless their visits end, soonest first.
    pub(crate) fn timers_of(
        &self,
        owners: impl Iterator<Item = Owner>,
    ) -> SmallVec<[RunningTimer; 8]> {
        let mut timers = SmallVec::<[RunningTimer; 8]>::new();
        owners.for_each(|owner| self.each_timer_of(owner, |timer| timers.push(timer)));
        timers.retain(|it| !it.is_overtaken);
        timers.sort_unstable_by_key(|it| it.timer.rank());
        timers
    }

    /// By how much the first timer that is sure to exit or pause `state` is overdue.
    #[cold]
    pub(crate) fn overrun(&self, state: StateId) -> u64 {
        let mut most = 0;
        for owner in self.active_owners().filter(|_| self.chart.has_exact_time()) {
            self.each_timer_of(owner, |RunningTimer { timer, .. }| {
                let request = self.request_for(owner, Verb::Set, timer.target);
                let leaves = |route: Route| self.chart.contains(route.exited, state);
                if !matches!(request, Request::Queue(_))
                    && self.route_of(request).is_some_and(leaves)
                {
                    most = most.max(self.now().since(timer.due));
                }
            });
        }
        most
    }

    /// `rule` is the `after` that sets it, unless a hook does.
    #[inline(never)]
    pub(crate) fn set_timer(
        &mut self,
        owner: Owner,
        target: Target<StateId>,
        due: Moment,
        rule: Option<RuleId>,
    ) {
        if let Some(RunningTimer { owner, timer, .. }) = self.take_inline_timer() {
            self.set_timer(owner, timer.target, timer.due, timer.rule);
        }
        self.plan_timer(owner, target, due, rule);
    }

    /// As [`set_timer`](Self::set_timer), for one that was running when a snapshot was taken.
    #[inline]
    pub(crate) fn resume_timer(
        &mut self,
        owner: Owner,
        target: Target<StateId>,
        nanos_left: u64,
        rule: Option<RuleId>,
    ) {
        let first = || self.chart.declared_timers(owner).next().map(|(rule, _)| rule);
        let may_be_inline =
            !self.inline_timer.as_ref().is_empty() && rule.is_some() && rule == first();
        let due = self.visits.as_ref()[0].nanos.saturating_add(nanos_left);
        if !(may_be_inline && self.try_inline_timer(due)) {
            self.set_timer(owner, target, self.due_in(nanos_left, 0), rule);
        }
    }

    /// Notes that the declared timer of `owner` with this target is due, and waits.
    #[cold]
    pub(crate) fn note_waiting_timer(&mut self, owner: Owner, target: Target<StateId>) {
        for timer in self.plans_mut(owner).into_iter().flat_map(|plans| &mut plans.timers) {
            timer.has_waited |= timer.target == target && timer.rule.is_some();
        }
    }

    pub(crate) fn cancel_timers(&mut self, owner: Owner) {
        self.cancel_inline_timer(owner);
        if let Some(plans) = self.plans_mut(owner) {
            plans.timers.clear();
        }
    }

    /// Cancels the timers of `owner` that lead to `target`.
    pub(crate) fn cancel_timer(&mut self, owner: Owner, target: Target<E>) {
        let chart = self.chart.clone();
        let target = match target.try_map(|key| chart.id(key)) {
            Some(Target::Restart(state)) => Target::State(state),
            Some(target) => target,
            None => return,
        };
        let is_kept = |to| chart.timer_outcome(owner, to) != target;
        if self.inline_timer().is_some_and(|it| it.timer.target == target) {
            self.cancel_inline_timer(owner);
        }
        if let Some(plans) = self.plans_mut(owner) {
            plans.timers.retain(|timer| is_kept(timer.target));
        }
        if let Some(extras) = self.extras_if_any() {
            extras.unset_timers.retain(|&(state, to)| state.owner() != owner || is_kept(to));
        }
    }

    pub(crate) fn cancel_all_timers(&mut self) {
        self.inline_timer.as_mut().fill(InlineTimer::NEVER);
        if let Some(schedule) = &mut self.schedule {
            schedule.plans.iter_mut().for_each(|plans| plans.timers.clear());
        }
        self.forget_unset_timers();
    }

    pub(super) fn forget_unset_timers(&mut self) {
        if let Some(extras) = self.extras_if_any() {
            extras.unset_timers.clear();
        }
    }

    /// Leaves the timers from `state` to `target` for the next call to set.
    pub(crate) fn defer_timers(&mut self, state: StateId, target: Target<StateId>) {
        self.extras_mut().unset_timers.push((state, target));
        self.schedule_mut().urge();
    }

    /// Each state and target that [`defer_timers`](Self::defer_timers) was given.
    #[inline]
    pub(crate) fn unset_timers(&self) -> &[(StateId, Target<StateId>)] {
        self.extras().map_or(&[], |extras| &extras.unset_timers)
    }

    pub(crate) fn take_unset_timer(&mut self) -> Option<(StateId, Target<StateId>)> {
        let unset = &mut self.extras_if_any()?.unset_timers;
        (!unset.is_empty()).then(|| unset.remove(0))
    }

    pub(crate) fn advance_timers(&mut self, dt: u64) {
        if self.may_hold_cooldowns() {
            self.hold_cooldowns(dt);
        }
        if let Some(schedule) = &mut self.schedule {
            schedule.clock.advance(dt);
        }
    }

    #[inline]
    pub(crate) fn due_timers(&self) -> DueTimers {
        let set_before = self.schedule.as_ref().map_or(0, |schedule| schedule.timers_set);
        let has_inline = self.is_inline_timer_due();
        DueTimers { has_inline, set_before, passed: None, set_before_early: None }
    }

    /// Comes just before `timer` fires, under exact time. Returns how early it is.
    #[inline]
    pub(crate) fn note_firing(&self, due: &mut DueTimers, timer: Timer) -> u64 {
        let early = timer.due.since(self.now());
        if early > 0 {
            due.set_before_early.get_or_insert(due.set_before);
        }
        early
    }

    /// The next of `due` to fire.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn next_due(&self, due: &mut DueTimers) -> Option<(Owner, Timer)> {
        if self.chart.has_exact_time() {
            let DueTimers { passed, set_before_early, .. } = *due;
            *due = DueTimers { passed, set_before_early, ..self.due_timers() };
        }
        if core::mem::take(&mut due.has_inline)
            && let Some(inline) = self.inline_timer()
        {
            let is_due = inline.nanos_left == 0 || due.set_before_early.is_none();
            return is_due.then_some((inline.owner, inline.timer));
        } else if !self.is_awake() {
            return None;
        }
        let (now, mut next) = (self.now(), None::<(Owner, Timer)>);
        let is_due =
            |it: &Timer| it.due <= now.plus(if due.has_slack(it) { self.chart.slack() } else { 0 });
        self.all_plans().for_each(|(owner, plans)| {
            for timer in plans.timers.iter().filter(|it| is_due(it) && due.include(it)) {
                if next.is_none_or(|(_, next)| timer.rank() < next.rank()) {
                    next = Some((owner, *timer));
                }
            }
        });
        next
    }

    /// Takes out a timer that fires, and those that it overtakes. Returns how overdue it is.
    #[inline]
    pub(crate) fn spend(&mut self, owner: Owner, timer: Timer) -> u64 {
        // An inline timer is the only one.
        self.cancel_inline_timer(owner);
        if let Some(plans) = self.plans_mut(owner) {
            plans.timers.retain(|other| other.target != timer.target);
        }
        self.now().since(timer.due)
    }

    #[inline]
    fn take_inline_timer(&mut self) -> Option<RunningTimer> {
        self.inline_timer().inspect(|inline| self.cancel_inline_timer(inline.owner))
    }
}
