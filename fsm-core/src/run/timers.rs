//! Timers: those in visits' plans, and the one that a flat chart may keep inline.

use smallvec::SmallVec;

use super::Run;
use crate::chart_data::RuleKind;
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
    /// See [`Plans::is_overtaken`](crate::visit::Plans::is_overtaken).
    pub(crate) is_overtaken: bool,
}

/// The timers that were due at one point. One that is set later is not among them.
pub(crate) struct DueTimers {
    has_inline: bool,
    set_before: u64,
}

#[inlined]
impl<E: FsmKey> Run<E> {
    /// Sets the timers of a state that is being entered.
    pub(crate) fn set_declared_timers(&mut self, state: StateId) {
        for rule in self.chart.rules_of(state.owner()) {
            let data = self.chart.rule_data(rule);
            if data.kind == RuleKind::After {
                let (target, delay) = (data.to, self.chart.delay(rule));
                // Only the first can find the machine without timers.
                if !self.try_inline_timer(delay) {
                    self.set_timer(state.owner(), target, delay, Some(rule));
                }
            }
        }
    }

    pub(crate) fn is_inline_timer_due(&self) -> bool {
        self.inline_timer.as_ref().iter().any(|due| due.0 <= self.visits.as_ref()[0].nanos)
    }

    pub(super) fn cancel_inline_timer(&mut self, owner: Owner) {
        if owner != Owner::Root {
            self.inline_timer.as_mut().fill(InlineTimer::NEVER);
        }
    }

    fn try_inline_timer(&mut self, time_in_state: u64) -> bool {
        let new = InlineTimer(time_in_state);
        let fits = self.inline_timer.as_ref() == [InlineTimer::NEVER]
            && new != InlineTimer::NEVER
            && !self.has_planned_timers();
        if fits {
            self.inline_timer.as_mut().fill(new);
        }
        fits
    }

    pub(super) fn has_planned_timers(&self) -> bool {
        self.schedule.as_ref().is_some_and(|it| it.plans.iter().any(|it| !it.timers.is_empty()))
    }

    fn now(&self) -> Moment {
        self.schedule.as_ref().map_or_else(Moment::default, |schedule| schedule.clock.now())
    }

    pub(super) fn inline_timer(&self) -> Option<RunningTimer> {
        let due = self.inline_timer.as_ref().first().filter(|&&due| due != InlineTimer::NEVER)?;
        let visit = self.visits.as_ref()[0];
        let (owner, nanos_left) = (visit.state?.owner(), due.0.saturating_sub(visit.nanos));
        let (rule, target) = self.chart.declared(owner, RuleKind::After).next()?;
        let timer = Timer { due: self.now().plus(nanos_left), number: 0, target, rule: Some(rule) };
        Some(RunningTimer { owner, timer, nanos_left, is_overtaken: false })
    }

    /// Calls `visit` with each timer of an active owner.
    pub(crate) fn each_timer_of(&self, owner: Owner, mut visit: impl FnMut(RunningTimer)) {
        if let Some(inline) = self.inline_timer().filter(|inline| inline.owner == owner) {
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

    /// `rule` is the `after` that sets it, unless a hook does.
    #[inline(never)]
    pub(crate) fn set_timer(
        &mut self,
        owner: Owner,
        target: StateId,
        delay: u64,
        rule: Option<RuleId>,
    ) {
        if let Some(inline) = self.take_inline_timer() {
            self.set_timer(inline.owner, inline.timer.target, inline.nanos_left, inline.timer.rule);
        }
        let (visit, schedule) = (self.visit_id(owner), self.schedule_mut());
        let (due, number) = (schedule.clock.now().plus(delay), schedule.timers_set);
        schedule.timers_set += 1;
        schedule.clock.wake_by(due);
        schedule.plans[visit.index()].add_timer(Timer { due, number, target, rule });
    }

    /// As [`set_timer`](Self::set_timer), for one that was running when a snapshot was taken.
    #[inline]
    pub(crate) fn resume_timer(
        &mut self,
        owner: Owner,
        target: StateId,
        nanos_left: u64,
        rule: Option<RuleId>,
    ) {
        let first = || self.chart.declared(owner, RuleKind::After).next().map(|(rule, _)| rule);
        let may_be_inline =
            !self.inline_timer.as_ref().is_empty() && rule.is_some() && rule == first();
        let due = self.visits.as_ref()[0].nanos.saturating_add(nanos_left);
        if !(may_be_inline && self.try_inline_timer(due)) {
            self.set_timer(owner, target, nanos_left, rule);
        }
    }

    pub(crate) fn cancel_timers(&mut self, owner: Owner) {
        self.cancel_inline_timer(owner);
        if let Some(plans) = self.plans_mut(owner) {
            plans.timers.clear();
        }
    }

    pub(crate) fn advance_timers(&mut self, dt: u64) {
        if let Some(schedule) = &mut self.schedule {
            schedule.clock.advance(dt);
        }
    }

    #[inline]
    pub(crate) fn due_timers(&self) -> DueTimers {
        let set_before = self.schedule.as_ref().map_or(0, |schedule| schedule.timers_set);
        DueTimers { has_inline: self.is_inline_timer_due(), set_before }
    }

    /// Takes out the next of `due` to fire, and those that it overtakes.
    #[inline]
    pub(crate) fn take_next(&mut self, due: &mut DueTimers) -> Option<(Owner, Timer)> {
        if core::mem::take(&mut due.has_inline)
            && let Some(inline) = self.take_inline_timer()
        {
            return Some((inline.owner, inline.timer));
        } else if !self.is_awake() {
            return None;
        }
        let (now, mut next) = (self.now(), None::<(Owner, Timer)>);
        self.all_plans().for_each(|(owner, plans)| {
            for timer in
                plans.timers.iter().filter(|it| it.due <= now && it.number < due.set_before)
            {
                if next.is_none_or(|(_, next)| timer.rank() < next.rank()) {
                    next = Some((owner, *timer));
                }
            }
        });
        let (owner, timer) = next?;
        self.plans_mut(owner)?.timers.retain(|other| other.target != timer.target);
        next
    }

    #[inline]
    fn take_inline_timer(&mut self) -> Option<RunningTimer> {
        self.inline_timer().inspect(|inline| self.cancel_inline_timer(inline.owner))
    }
}
