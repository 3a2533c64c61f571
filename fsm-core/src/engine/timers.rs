//! Firing the timers that are due.

use core::mem::take;
use core::time::Duration;

use super::Call;
use super::rules::FirstMatch;
use crate::base::hook::Hook;
use crate::base::id::{Owner, Purpose, RuleId, StateId};
use crate::chart::data::RuleKind;
use crate::chart::key::FsmEnum;
use crate::chart::rules::Rules;
use crate::error::{CATCH_UP_LIMIT, STEP_LIMIT};
use crate::observe::FsmObserver;
use crate::run::request::{Order, Origin, Request, Timing, Verb, Via};
use crate::run::visit::FirstTurn;
use crate::run::{DueTimers, RunningTimer};
use crate::state::hook_type;
use crate::state_set::FsmStateSet;

/// A timer that is due, and what it will do.
#[derive(Clone, Copy)]
struct Firing {
    timer: RunningTimer,
    request: Request,
    /// The outcome that is ready, if it is an `after` that might have had to wait.
    outcome: Option<RuleId>,
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Fires them soonest first. Each carries the time by which it is overdue, up to as much as this
    /// update has advanced the clock.
    #[inline]
    pub(super) fn fire_timers(&mut self, is_clock: bool) {
        let is_exact = self.chart().has_exact_time();
        let most_overdue = if is_exact && is_clock { self.fsm.dt } else { 0 };
        let (mut due, mut last_beat) = (DueTimers::default(), None);
        while !self.has_given_up()
            && let Some(it @ RunningTimer { owner, timer, ahead }) = self.fsm.run.next_due(&mut due)
        {
            if self.steps >= CATCH_UP_LIMIT && last_beat.is_some_and(|beat| beat < ahead) {
                return;
            }
            // A timer that repeats must outlast the error.
            if is_exact && self.steps == STEP_LIMIT {
                self.count_step(owner, timer.target.state(), Origin::timer(owner, timer.rule));
                return;
            }
            let Some(firing) = self.firing(it, is_clock) else {
                due.pass_over(it);
                continue;
            };
            if !is_exact {
                self.fire(firing, 0);
                continue;
            }
            if last_beat.is_none() {
                self.fsm.run.forget_first_turns();
            } else if let Some(state) = self.run().owed_a_turn_before(firing.request) {
                self.give_first_turn(state);
                continue;
            }
            let (early, steps) = (it.nanos_left(), self.steps);
            if early > 0 {
                self.run().note_early_firing(&mut due);
            }
            // After one transition within a layer, the other layers need not be searched. There may be thousands.
            let mut layer = owner.state().map_or(Owner::Root, |state| self.chart().layer_of(state));
            let stays = matches!(firing.request, Request::Go(Verb::Set, to) if self.chart().contains(layer, to));
            if early > 0 && self.run().is_urgent() && self.try_queued_ahead(owner, early) {
                layer = Owner::Root;
            } else {
                self.fire(firing, most_overdue);
            }
            let top = if stays && self.steps == steps + 1 && self.run().has_visit(layer) {
                layer
            } else {
                Owner::Root
            };
            self.fsm.run.mark_begun(top, FirstTurn::Owed);
            last_beat = Some(ahead);
        }
    }

    /// `None` if it has to wait.
    #[inline]
    fn firing(&mut self, timer: RunningTimer, is_clock: bool) -> Option<Firing> {
        let (run, owner, rule) = (self.run(), timer.owner, timer.timer.rule);
        let Some(first) = rule.filter(|&rule| run.chart.is_settled_when_due(rule)) else {
            let request = run.request_for(owner, Verb::Set, timer.timer.target);
            let is_barred = rule.is_some() && run.final_in_the_way(owner, request).is_some();
            let request = if is_barred { Request::Nowhere } else { request };
            return Some(Firing { timer, request, outcome: None });
        };
        // Conditions are asked only on the clock.
        if !is_clock {
            return None;
        }
        self.fsm.begin(owner, self.chart().clock());
        let search = &mut FirstMatch::new(self.run(), owner, RuleKind::After);
        let Some(rule) = self.states.__rules().after(owner, first, self.ctx, self.fsm, search)
        else {
            self.fsm.run.note_waiting_timer(timer);
            return None;
        };
        let request = self.run().rule_request(owner, RuleKind::After, rule);
        Some(Firing { timer, request, outcome: Some(rule) })
    }

    #[inline]
    fn fire(&mut self, Firing { timer: it, request, outcome }: Firing, most_overdue: u64) {
        let (RunningTimer { owner, timer, .. }, overdue) = (it, it.overdue().min(most_overdue));
        self.fsm.run.spend(it);
        if let Some(ready) = outcome {
            let rule = self.take_rule(owner, RuleKind::After, ready);
            if !timer.has_waited {
                self.fsm.carry_time(Duration::from_nanos(overdue));
            }
            self.leave_waiting(Origin { owner, via: Via::Rule(rule) });
            return self.run_waiting();
        }
        let origin = Origin::timer(owner, timer.rule);
        if let Some(rule) = timer.rule.filter(|_| !matches!(request, Request::Nowhere)) {
            self.report_if_acted(owner, rule);
        }
        self.fsm.begin(owner, self.chart().clock());
        let timing = Timing { overdue, within: self.limit_of(request, origin) };
        let fields = match (timer.rule, request.target()) {
            (_, None) => None,
            (Some(rule), _) => self.target_fields(owner, rule),
            (None, Some(target)) => self.run().held(owner, Purpose::Timer(target)),
        };
        self.perform_timed(Order { request, fields }, origin, timing);
    }

    /// Gives a turn that takes no time to a visit that would otherwise have none, and tries the queued states.
    #[cold]
    fn give_first_turn(&mut self, state: StateId) {
        let visit = self.fsm.run.visit_mut(state);
        (visit.is_new, visit.first_turn) = (false, FirstTurn::Had);
        let (age, dt) = (visit.nanos, take(&mut self.fsm.dt));
        if self.chart().is_clock(Hook::Update) {
            self.give_turns::<hook_type::Update>(state);
        } else {
            self.give_turns::<hook_type::FixedUpdate>(state);
        }
        self.run_waiting();
        if self.run().is_urgent() {
            self.retry_queued(age);
        }
        self.fsm.dt = dt;
        // Two states whose `when` rules lead to each other would otherwise take turns for ever.
        self.fsm.run.mark_begun(Owner::Root, FirstTurn::Had);
    }
}
