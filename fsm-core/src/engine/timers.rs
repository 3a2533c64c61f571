//! Firing the timers that are due.

use core::mem::take;
use core::time::Duration;

use super::Call;
use super::fast_path::Failure;
use super::rules::FirstMatch;
use crate::base::hook::Hook;
use crate::base::id::{Owner, Purpose, RuleId, StateId};
use crate::base::time::Moment;
use crate::base::tuning::inlined;
use crate::chart::data::{RuleKind, Target};
use crate::chart::fields::Fields;
use crate::chart::key::FsmEnum;
use crate::chart::rules::Rules;
use crate::error::{CATCH_UP_LIMIT, STEP_LIMIT};
use crate::observe::FsmObserver;
use crate::run::request::{Order, Origin, Request, Timing, Transition, Verb, Via};
use crate::run::visit::FirstTurn;
use crate::run::walk::{Anywhere, Walk};
use crate::run::{DueTimers, LoneTimer, RunningTimer};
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

/// The timers of one update.
pub(super) struct Round {
    due: DueTimers,
    /// When the latest to fire under exact time was due, counted from now.
    last_beat: Option<Moment>,
    /// Whether this update has advanced the clock.
    is_clock: bool,
}

impl Round {
    #[inline]
    pub(super) fn new(is_clock: bool) -> Self {
        Self { due: DueTimers::default(), last_beat: None, is_clock }
    }
}

#[inlined(in_release)]
impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Ends an uneventful update in which an inline timer is due. If it is the only one, there is no order to keep.
    pub(super) fn fire_lone_timer<W: Walk>(&mut self, pass: Hook) -> Failure<E> {
        let (is_clock, next_number) = (self.chart().is_clock(pass), self.run().next_timer_number());
        // A struct has too few states for one pass to use up the call's steps.
        let lone = self.run().lone_due_timer().filter(|_| S::__STATIC || self.steps < STEP_LIMIT);
        let Some(LoneTimer { state, cell, late }) = lone else {
            return self.hand_over(move |call| call.after_pass(pass));
        };
        let (walk, mut asker, mut hop) =
            (W::of(self.chart().layer_of(state)), Origin::OUTSIDE, None);
        walk.down::<E>(state, |state| {
            let (owner, rule) = (state.owner(), self.chart().after_in(state, cell)?);
            let (origin, to) = (Origin::timer(owner, Some(rule)), self.chart().rule_data(rule).to);
            let Request::Go(verb @ Verb::Set, target) = self.timer_request(origin, to) else {
                return None;
            };
            let last = if W::IS_FLAT { state } else { self.run().first_leaf(state) };
            self.find_hop::<W>(
                state,
                last,
                Transition { verb, target, fields: None },
                origin,
                &mut hop,
            );
            let transition = &mut hop.as_mut()?.transition;
            (asker, transition.fields) =
                (origin, self.spend(origin, to, Request::Go(verb, target)));
            None
        });
        let Some(hop) = &hop else {
            return self.hand_over(move |call| call.after_pass(pass));
        };
        self.make_shared(
            walk,
            hop,
            asker,
            self.carried(late.saturating_sub(self.chart().slack()), is_clock),
        );
        if !self.is_eventful && !self.run().is_inline_timer_due() {
            return None;
        }
        let entered = hop.route.entered;
        self.hand_over(move |call| call.after_lone_timer(entered, late, next_number, is_clock))
    }

    /// What a timer to `to` asks for, if it has no terms.
    fn timer_request(&self, origin: Origin, to: Target<StateId>) -> Request {
        let (run, owner) = (self.run(), origin.owner);
        let request = run.request_for(owner, Verb::Set, to);
        let is_barred = run.chart.uses().finals
            && origin.rule().is_some()
            && run.final_in_the_way(owner, request).is_some();
        if is_barred { Request::Nowhere } else { request }
    }

    /// Takes out such a timer as it fires, and those that it overtakes. Returns the value of its target.
    fn spend(&mut self, origin: Origin, to: Target<StateId>, request: Request) -> Fields<E> {
        let (owner, rule) = (origin.owner, origin.rule());
        self.fsm.run.cancel_timers_if(owner, move |target| target == to);
        if let Some(rule) = rule.filter(|_| !matches!(request, Request::Nowhere)) {
            self.report_if_acted(owner, rule);
        }
        self.fsm.begin(owner, self.chart().clock());
        match (rule, request.target()) {
            (_, None) => None,
            (Some(rule), _) => self.target_fields(owner, rule),
            (None, Some(target)) => self.run().held(owner, Purpose::Timer(target)),
        }
    }

    /// A timer carries the time by which it is overdue, up to as much as this update has advanced the clock.
    fn carried(&self, overdue: u64, is_clock: bool) -> u64 {
        if is_clock && self.chart().has_exact_time() { overdue.min(self.fsm.dt) } else { 0 }
    }
}

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Goes on with the round that such a timer has begun, in which it has entered `entered`.
    fn after_lone_timer(&mut self, entered: StateId, late: u64, next_number: u64, is_clock: bool) {
        self.fsm.run.forget_first_turns();
        self.fsm.run.change_within(entered.owner(), |run, state| {
            run.visit_mut(state).first_turn = FirstTurn::Owed;
        });
        self.run_waiting();
        if self.chart().has_exact_time() {
            let ahead = Moment::ZERO.plus(self.chart().slack()).minus(late);
            let mut round = Round { last_beat: Some(ahead), ..Round::new(is_clock) };
            if ahead > Moment::ZERO {
                round.due.note_early(next_number);
            }
            self.fsm.run.mark_begun(Owner::Root, FirstTurn::Owed);
            self.fire_timers(round);
        }
        self.fsm.run.sleep();
    }

    /// Fires them soonest first.
    pub(super) fn fire_timers(&mut self, Round { mut due, mut last_beat, is_clock }: Round) {
        let is_exact = self.chart().has_exact_time();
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
                self.fire(firing, is_clock);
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
                due.note_early(self.run().next_timer_number());
            }
            // After one transition within a layer, the other layers need not be searched. There may be thousands.
            let mut layer = owner.state().map_or(Owner::Root, |state| self.chart().layer_of(state));
            let stays = matches!(firing.request, Request::Go(Verb::Set, to) if self.chart().contains(layer, to));
            if early > 0 && self.run().is_urgent() && self.try_queued_ahead(owner, early) {
                layer = Owner::Root;
            } else {
                self.fire(firing, is_clock);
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
            let request = self.timer_request(Origin::timer(owner, rule), timer.timer.target);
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
    fn fire(&mut self, firing: Firing, is_clock: bool) {
        let (RunningTimer { owner, timer, .. }, overdue) =
            (firing.timer, self.carried(firing.timer.overdue(), is_clock));
        if let Some(ready) = firing.outcome {
            let wins = !S::__HAS_TERMS || self.wins(owner, ready);
            // A loser's timer stays due, and its `else` is found when it is tried again.
            if !wins && self.chart().has_else(owner, ready) {
                return;
            }
            self.fsm.run.cancel_timers_if(owner, |target| target == timer.target);
            if !wins {
                return;
            }
            let rule = self.take_rule(owner, RuleKind::After, ready);
            if !timer.has_waited {
                self.fsm.carry_time(Duration::from_nanos(overdue));
            }
            self.leave_waiting(Origin { owner, via: Via::Rule(rule) });
            return self.run_waiting();
        }
        let (request, origin) = (firing.request, Origin::timer(owner, timer.rule));
        let order = Order { request, fields: self.spend(origin, timer.target, request) };
        let timing = Timing { overdue, within: self.limit_of(order.request, origin) };
        self.perform_timed(order, origin, timing);
    }

    /// Gives a turn that takes no time to a visit that would otherwise have none, and tries the queued states.
    #[cold]
    fn give_first_turn(&mut self, state: StateId) {
        let visit = self.fsm.run.visit_mut(state);
        (visit.is_new, visit.first_turn) = (false, FirstTurn::Had);
        let (age, dt) = (visit.nanos, take(&mut self.fsm.dt));
        let origin = if self.chart().is_clock(Hook::Update) {
            self.take_turn::<hook_type::Update, Anywhere>(state.owner())
        } else {
            self.take_turn::<hook_type::FixedUpdate, Anywhere>(state.owner())
        };
        self.serve_turns(origin, self.chart().clock());
        self.run_waiting();
        if self.run().is_urgent() {
            self.retry_queued(age);
        }
        self.fsm.dt = dt;
        // Two states whose `when` rules lead to each other would otherwise take turns for ever.
        self.fsm.run.mark_begun(Owner::Root, FirstTurn::Had);
    }
}
