//! The clock, and what runs on it: timers, cooldowns and the limits of queued states.

use std::time::Duration;

use super::hooks::Occasion;
use super::{Flow, Looped, MOST_STEPS, Model, Nanos, Queued, Request, Timer, nanos};
use crate::chart::{Delay, SLACK, State, Target};
use crate::coverage::Case;
use crate::script::{Event, Hook};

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
        self.drop_expired();
    }

    pub(super) fn drop_expired(&mut self) {
        for (state, Queued { to, until }) in self.run.queued.clone() {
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

    /// `advanced` is what this update added to the clock.
    pub(super) fn fire_timers(&mut self, advanced: Nanos) -> Flow {
        let (is_exact, newest) = (self.chart.exact_time, self.last_id);
        loop {
            let mut timers = self.timers();
            timers.retain(|timer| is_exact || timer.id <= newest);
            let Some(&timer) = timers.first() else { return Ok(()) };
            self.note_edge(timer.due, Case::TimerFiredAtSlack, Case::TimerJustOverSlack);
            if !self.is_over(timer.due) {
                return Ok(());
            }
            if is_exact && self.call.steps == MOST_STEPS {
                self.coverage.note(Case::TimerStayedAtLimit);
                return Err(Looped);
            }
            let overdue = if is_exact { self.run.now.saturating_sub(timer.due) } else { 0 };
            let is_tied = timers.get(1).is_some_and(|next| next.due == timer.due);
            self.coverage.note(Case::TimerFired);
            self.coverage.note_if(is_tied, Case::TimersTied);
            self.coverage.note_if(timer.id > newest, Case::TimerSetMeanwhileFired);
            self.coverage.note_if(overdue > advanced, Case::CarryCapped);

            self.run.timers.retain(|&other| other != timer);
            if let Some(aim) = self.aim(timer.to, timer.owner) {
                self.coverage.note_if(!matches!(timer.to, Target::State(_)), Case::StackTimer);
                self.perform(Request::Overdue(aim, overdue.min(advanced)), None)?;
            }
            self.settle()?;
        }
    }

    /// For one visit and target, the sooner due time is kept.
    pub(super) fn set_timer(&mut self, owner: State, to: Target, delay: Duration, overdue: Nanos) {
        let due = self.run.now - overdue + nanos(delay);
        let is_rival = |timer: &Timer| timer.owner == owner && timer.to == to;
        self.coverage.note_if(self.run.timers.iter().any(is_rival), Case::TimerSetAgain);
        self.run.timers.retain(|timer| !is_rival(timer) || timer.due <= due);
        if !self.run.timers.iter().any(is_rival) {
            let id = self.new_id();
            self.run.timers.push(Timer { id, owner, to, due });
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
