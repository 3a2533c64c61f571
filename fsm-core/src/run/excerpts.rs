//! Copying visits and their plans out of a run, and back in: for a snapshot, and for a push.

use super::{Run, RunningTimer};
use crate::id::{Owner, StateId};
use crate::key::FsmKey;
use crate::record::{Excerpt, Plan, RecordedTimer, RecordedVisit, Setter};
use crate::tuning::inlined;
use crate::visit::{Place, Timer, Visit};

#[inlined]
impl<E: FsmKey> Run<E> {
    /// Overwrites `excerpt` with the visits at and below `top`. The root's is the global state's.
    pub(crate) fn copy_out(&self, top: Owner, excerpt: &mut Excerpt) {
        excerpt.clear();
        if self.is_urgent() {
            self.copy_urgent_plans(top, excerpt);
        }
        if top == Owner::Root {
            self.copy_plans(top, excerpt);
        }
        let mut next = self.first_within(top);
        while let Some(state) = next {
            let Visit { nanos, previous, .. } = self.visit(state);
            let is_leaf = self.chart.node(state).is_leaf();
            excerpt.visits.push(RecordedVisit { state, nanos, previous, is_leaf });
            self.copy_plans(state.owner(), excerpt);
            next = self.next_within(top, state);
        }
        excerpt.timers.sort_unstable_by_key(|timer| timer.rank);
    }

    fn copy_plans(&self, owner: Owner, excerpt: &mut Excerpt) {
        let mut declared = 0;
        self.each_timer_of(owner, |running| {
            declared += usize::from(running.timer.rule.is_some());
            excerpt.timers.push(running.into());
        });
        if let Some(place) = self.plans(owner).and_then(|plans| plans.place) {
            excerpt.plans.push(Plan::Sequence { owner, place: Place { head_start: 0, ..place } });
        }
        if let Some(hook) = self.owed(owner) {
            excerpt.plans.push(Plan::Owed { owner, hook });
        }
        if let Owner::State(state) = owner
            && self.chart.uses().timers
            && declared < self.chart.declared_timers(owner).count()
        {
            self.copy_spent(state, excerpt);
        }
    }

    /// Puts the visits of `excerpt` into their slots, which are vacant. It leaves history alone.
    pub(crate) fn copy_in(&mut self, excerpt: &Excerpt) {
        for &RecordedVisit { state, nanos, previous, .. } in &excerpt.visits {
            *self.visit_mut(state) =
                Visit { nanos, state: Some(state), previous, ..Visit::default() };
        }
        for timer in &excerpt.timers {
            let rule = if let Setter::After(rule) = timer.setter { rule } else { None };
            self.resume_timer(timer.owner, timer.to, timer.nanos_left, rule);
            if self.chart.uses().terms && timer.has_waited {
                self.note_waiting_timer(timer.owner, timer.to);
            }
        }
        for &plan in &excerpt.plans {
            self.copy_plan_in(plan);
        }
    }
}

impl<E: FsmKey> Run<E> {
    fn copy_urgent_plans(&self, top: Owner, excerpt: &mut Excerpt) {
        let queued = self.queued(0).filter(|&(state, _)| self.chart.contains(top, state));
        let queued = queued.map(|(_, it)| Plan::Queued {
            to: it.target,
            lasts: self.lasts(it),
            rule: it.rule,
        });
        let unset = self.unset_timers().iter().filter(|it| self.chart.contains(top, it.0));
        excerpt.plans.extend(queued.chain(unset.map(|&(state, to)| Plan::Unset { state, to })));
    }

    #[cold]
    fn copy_spent(&self, state: StateId, excerpt: &mut Excerpt) {
        let owner = state.owner();
        for (_, to) in self.chart.declared_timers(owner) {
            let is_running =
                |it: &RecordedTimer| (it.owner, it.to) == (owner, to) && it.setter != Setter::Hook;
            let is_to_come = self.is_unentered(owner) || self.unset_timers().contains(&(state, to));
            if !is_to_come && !excerpt.timers.iter().any(is_running) {
                excerpt.plans.push(Plan::Spent { state, to });
            }
        }
    }

    #[inline]
    fn copy_plan_in(&mut self, plan: Plan) {
        match plan {
            Plan::Queued { to, lasts, rule } => {
                if let Some(route) = self.route(to) {
                    self.queue(route.exited, self.to_queue(to, lasts, rule));
                }
            }
            Plan::Sequence { owner, place } => self.set_place(owner, place),
            Plan::Owed { owner, hook } => self.owe(owner, hook),
            Plan::Unset { state, to } => self.defer_timers(state, to),
            Plan::Cooldown { state, nanos_left } => self.start_cooldown(state, nanos_left),
            Plan::Spent { .. } => {}
        }
    }
}

impl From<RunningTimer> for RecordedTimer {
    #[inline]
    fn from(RunningTimer { owner, timer, nanos_left, is_overtaken }: RunningTimer) -> Self {
        let setter = if timer.rule.is_some() { Setter::After(timer.rule) } else { Setter::Hook };
        let Timer { target: to, has_waited, .. } = timer;
        Self { owner, to, nanos_left, setter, is_overtaken, has_waited, rank: timer.rank() }
    }
}
