//! The clock, and what runs on it: timers, cooldowns and the limits of queued states.

use std::time::Duration;

use super::hooks::Occasion;
use super::{
    Flow, Id, Looped, MOST_STEPS, Model, Move, Nanos, Queued, Request, Timer, Way, Wishes, nanos,
};
use crate::chart::{Delay, SLACK, State, Target};
use crate::coverage::Case;
use crate::script::{Event, Hook};

/// How far the timers of one update have come.
#[derive(Default)]
struct Round {
    /// The last id from before it.
    newest: Id,
    /// The last id from before a timer fired early.
    newest_with_slack: Option<Id>,
    /// The latest timer that has had to wait. The round goes on with those after it.
    passed: Option<(Nanos, Id)>,
    last_beat: Option<Nanos>,
    without_a_turn: Vec<Id>,
}

impl Model<'_> {
    pub(super) fn slack(&self) -> Nanos {
        if self.chart.exact_time { nanos(SLACK) } else { 0 }
    }

    /// Whether a timer or a cooldown that ends at `end` is over.
    pub(super) fn is_over(&self, end: Nanos) -> bool {
        end <= self.run.now + self.slack()
    }

    /// Notes a wait that ends on the very edge of the slack, or a nanosecond beyond it.
    fn note_edge(&mut self, end: Nanos, on: Case, beyond: Case) {
        let edge = self.run.now + self.slack();
        self.coverage.note_if(self.chart.exact_time && end == edge, on);
        self.coverage.note_if(self.chart.exact_time && end == edge + 1, beyond);
    }

    pub(super) fn advance(&mut self, dt: Nanos) {
        for state in self.chart.states() {
            let is_away = |above| self.is_paused(above) && !self.is_in(above);
            if self.is_cooling(state) && self.chart.lineage(state).skip(1).any(is_away) {
                self.coverage.note_if(dt > 0, Case::CooldownHeld);
                *self.run.cooldowns.get_mut(&state).unwrap() += dt;
            }
        }
        self.run.now += dt;
        for end in self.run.cooldowns.clone().into_values() {
            self.note_edge(end, Case::CooldownEndedAtSlack, Case::CooldownJustOverSlack);
        }
    }

    pub(super) fn drop_expired(&mut self) {
        for (state, Queued { to, until, .. }) in self.run.queued.clone() {
            let (Some(until), now) = (until, self.run.now) else { continue };
            if now > until + self.slack() {
                self.coverage.note(Case::QueuedExpired);
                self.run.queued.remove(&state);
                self.call.events.push(Event::Expired { state, to });
            } else {
                self.coverage.note_if(now == until + self.slack(), Case::QueuedAtItsLimit);
                self.coverage.note_if(now > until, Case::QueuedLastedIntoSlack);
            }
        }
    }

    /// Comes last in an update of the kind `hook`.
    pub(super) fn fire_timers(&mut self, hook: Hook, dt: Duration) -> Flow {
        let is_clock = hook == self.chart.clock();
        let (is_exact, advanced) = (self.chart.exact_time, if is_clock { nanos(dt) } else { 0 });
        let occasion = Occasion { dt, ..Occasion::default() };
        let mut round = Round { newest: self.last_id, ..Round::default() };
        while let Some(timer) = self.next_due(&round) {
            if self.call.steps >= MOST_STEPS / 2 && round.last_beat.is_some_and(|it| it < timer.due)
            {
                self.coverage.note(Case::StoppedCatchingUp);
                break;
            } else if is_exact && self.call.steps == MOST_STEPS {
                self.coverage.note(Case::TimerStayedAtLimit);
                return Err(Looped);
            } else if timer.guard.is_some() && !(is_clock && self.guard_holds(timer, occasion)) {
                round.passed = Some((timer.due, timer.id));
                continue;
            }
            let mut aim = self.aim(timer.to, timer.owner);
            aim.take_if(|Move(way, to, _)| {
                timer.by_rule && *way == Way::Plain && self.is_barred_by_final(timer.owner, *to)
            });
            if let Some(state) = aim.and_then(|aim| self.first_without_a_turn(aim, &mut round)) {
                self.coverage.note(Case::FirstTurnGiven);
                let age = self.run.now - self.run.visits[&state].since;
                self.take_turn(state, self.chart.clock(), Duration::ZERO)?;
                self.settle()?;
                self.retry_queued(Case::QueuedWentInFirstTurn, age)?;
                continue;
            }
            let overdue = if is_exact && !timer.has_waited {
                self.run.now.saturating_sub(timer.due)
            } else {
                0
            };
            self.coverage.note_if(overdue > advanced, Case::CarryCapped);
            self.coverage.note_if(timer.id > round.newest, Case::TimerSetMeanwhileFired);
            if timer.due > self.run.now {
                round.newest_with_slack.get_or_insert(self.last_id);
            }
            self.call.begun.clear();
            if !self.try_queued_ahead(timer.owner, timer.due.saturating_sub(self.run.now))? {
                self.fire(timer, aim, overdue.min(advanced), occasion)?;
            }
            if is_exact {
                round.without_a_turn.append(&mut self.call.begun);
                round.last_beat = Some(timer.due);
            }
        }
        Ok(())
    }

    fn next_due(&mut self, round: &Round) -> Option<Timer> {
        let mut timers = self.timers();
        timers.retain(|it| {
            (self.chart.exact_time || it.id <= round.newest) && Some((it.due, it.id)) > round.passed
        });
        self.note_edge(timers.first()?.due, Case::TimerFiredAtSlack, Case::TimerJustOverSlack);
        timers.retain(|it| self.is_over(it.due));
        let with_slack = timers.len();
        timers.retain(|it| {
            it.due <= self.run.now || round.newest_with_slack.is_none_or(|newest| it.id <= newest)
        });
        self.coverage.note_if(timers.len() < with_slack, Case::TimerGotNoSlack);
        self.coverage.note_if(matches!(timers[..], [a, b, ..] if a.due == b.due), Case::TimersTied);
        timers.first().copied()
    }

    /// If the guard does not hold, or something holds the rule back, the timer waits.
    fn guard_holds(&mut self, timer: Timer, occasion: Occasion) -> bool {
        let holds = self.ask(timer.guard.unwrap().1, timer.owner, occasion)
            && self.is_ready(timer.to, timer.owner);
        self.coverage.note(if holds { Case::AfterGuardHeld } else { Case::AfterWaited });
        self.run.timers.iter_mut().find(|it| it.id == timer.id).unwrap().has_waited |= !holds;
        holds
    }

    /// The first visit that an earlier timer began, and that `aim` would leave before it has had a turn.
    fn first_without_a_turn(&mut self, Move(way, to, _): Move, round: &mut Round) -> Option<State> {
        let from = if way == Way::Reset { self.reset_from(to) } else { to };
        let id = |state: State| self.run.visits[&state].id;
        let state =
            self.exits(from).into_iter().find(|&it| round.without_a_turn.contains(&id(it)))?;
        round.without_a_turn.retain(|&it| it != id(state));
        Some(state)
    }

    fn fire(
        &mut self,
        timer: Timer,
        aim: Option<Move>,
        overdue: Nanos,
        occasion: Occasion,
    ) -> Flow {
        self.coverage.note(Case::TimerFired);
        self.run.timers.retain(|other| other.id != timer.id);
        let Some(aim) = aim else { return Ok(()) };
        self.coverage.note_if(aim.0 != Way::Plain, Case::StackTimer);
        let mut wishes = Wishes { overdue, ..self.no_wishes(timer.owner, None) };
        if timer.by_rule {
            self.wish_target(timer.to, false, occasion, &mut wishes);
        } else {
            self.request(Request::Set(Move(aim.0, aim.1, timer.value)), &mut wishes);
        }
        self.run.wishes.push_back(wishes);
        self.settle()
    }

    /// A hook's timer, whose delay counts from `overdue` ago.
    pub(super) fn timer(
        &mut self,
        owner: State,
        to: Target,
        delay: Duration,
        overdue: Nanos,
    ) -> Timer {
        let (id, due) = (self.new_id(), self.run.now - overdue + nanos(delay));
        Timer { id, owner, to, due, by_rule: false, guard: None, has_waited: false, value: None }
    }

    /// For one visit and target, the sooner due time is kept. An `after` with a guard has no rival.
    pub(super) fn set_timer(&mut self, new: Timer) {
        let is_rival = |it: &Timer| (it.owner, it.to, it.guard) == (new.owner, new.to, new.guard);
        self.coverage.note_if(self.run.timers.iter().any(is_rival), Case::TimerSetAgain);
        self.run.timers.retain(|timer| !is_rival(timer) || timer.due <= new.due);
        if !self.run.timers.iter().any(is_rival) {
            self.run.timers.push(new);
        }
    }

    pub(super) fn cancel_timer(&mut self, to: Target, is_meant: impl Fn(State) -> bool) {
        let to = if let Target::Restart(state) = to { Target::State(state) } else { to };
        let before = self.run.timers.len();
        self.run.timers.retain(|it| it.to != to || !is_meant(it.owner));
        self.coverage.note_if(self.run.timers.len() < before, Case::OneTimerCancelled);
    }

    pub(super) fn clear_cooldown(&mut self, state: State) {
        self.coverage.note_if(self.is_cooling(state), Case::CooldownCleared);
        if self.is_cooling(state) {
            self.run.cooldowns.insert(state, self.run.now);
        }
    }

    /// When a queued state's limit runs out, if it counts from `overdue` ago.
    pub(super) fn queue_limit(&mut self, limit: Duration, overdue: Nanos) -> Nanos {
        self.coverage.note_if(overdue > 0, Case::CarriedIntoQueue);
        self.coverage.note_if(overdue > nanos(limit), Case::QueueLimitCutToZero);
        // Time saturates with the slack included.
        let longest = nanos(Duration::MAX) - self.slack();
        self.run.now + nanos(limit).saturating_sub(overdue).min(longest)
    }

    pub(super) fn start_cooldown(&mut self, state: State, occasion: Occasion) {
        let Some(delay) = self.chart.nodes[state].cooldown else { return };
        self.coverage.note_if(delay == Delay::Computed, Case::CooldownComputed);
        self.coverage.note_if(self.is_cooling(state), Case::CooldownReplaced);
        self.coverage.note_if(occasion.overdue > 0, Case::CarriedIntoCooldown);
        let length = self.length_of(delay, state, Hook::Cooldown, occasion);
        self.run.cooldowns.insert(state, self.run.now - occasion.overdue + nanos(length));
    }

    pub(super) fn is_cooling(&self, state: State) -> bool {
        self.run.cooldowns.get(&state).is_some_and(|&end| !self.is_over(end))
    }
}
