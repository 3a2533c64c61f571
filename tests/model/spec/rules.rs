//! Declared rules, and the closures in them.

use std::time::Duration;

use super::hooks::Occasion;
use super::{Model, Move, Queued, Request, Timer, Way, Wishes};
use crate::chart::{Delay, Question, ROOT, State, Target, Trigger};
use crate::coverage::Case;
use crate::script::Hook;

impl Model<'_> {
    /// Adds to `wishes` what their owner's first matching rule from position `first` asks for, and returns its
    /// position. It is an `on` if the occasion is a message, and otherwise a `when`.
    pub(super) fn take_rule(
        &mut self,
        first: usize,
        occasion: Occasion,
        wishes: &mut Wishes,
    ) -> Option<usize> {
        let (state, is_when, mut has_held_back) = (wishes.owner, occasion.message.is_none(), false);
        for (position, &(trigger, target)) in
            self.chart.nodes[state].rules.iter().enumerate().skip(first)
        {
            if !self.holds(trigger, state, occasion) {
                continue;
            }
            let skips_active = match target {
                Target::Restart(_) => false,
                Target::Queue(_) => is_when,
                _ => {
                    is_when
                        || state == ROOT
                            && target.state().is_none_or(|to| !self.chart.nodes[to].has_fields)
                }
            };
            match target.state().filter(|&to| skips_active && self.is_in(to)) {
                Some(to) => {
                    self.coverage.note_if(self.is_cooling(to), Case::ChangeIgnoredCooldown);
                    let way = self.aim(target, state)?.0;
                    self.request(Request::Change(Move(way, to, self.stamp(to, 0))), wishes);
                }
                None if self.is_ready(target, state) => {
                    self.wish_target(target, skips_active, occasion, wishes);
                }
                None => {
                    has_held_back = true;
                    continue;
                }
            }
            self.coverage.note_if(has_held_back, Case::RuleAfterHeldBackRule);
            return Some(position);
        }
        None
    }

    /// Whether the first `when` that matches, in any active state or the root, would make a transition.
    pub(super) fn has_a_when_to_take(&mut self) -> bool {
        let owners: Vec<_> = [ROOT].into_iter().chain(self.active()).collect();
        owners.into_iter().any(|state| {
            for &(trigger, target) in &self.chart.nodes[state].rules {
                if !self.holds(trigger, state, Occasion::default()) {
                    continue;
                }
                let is_idle = !matches!(target, Target::Restart(_))
                    && target.state().is_some_and(|to| self.is_in(to));
                if is_idle || self.is_ready(target, state) {
                    return !is_idle && !matches!(target, Target::Queue(_));
                }
            }
            false
        })
    }

    /// Whether nothing holds back a rule of `owner` with this target.
    pub(super) fn is_ready(&mut self, target: Target, owner: State) -> bool {
        let Some(aim @ Move(way, to, _)) = self.aim(target, owner) else {
            self.coverage.note(Case::PopRuleUnmatched);
            return false;
        };
        self.coverage.note_if(way != Way::Plain, Case::StackRule);
        let minds_cooldown = !matches!(target, Target::Pop | Target::Queue(_) | Target::Finish);
        !(way == Way::Plain && self.is_barred_by_final(owner, to)
            || minds_cooldown && self.is_held_back(aim))
    }

    /// Adds the request of a rule that is taken.
    pub(super) fn wish_target(
        &mut self,
        target: Target,
        skips_active: bool,
        occasion: Occasion,
        wishes: &mut Wishes,
    ) {
        let Some(aim @ Move(way, to, value)) = self.aim(target, wishes.owner) else { return };
        match target {
            Target::Queue(_) => {
                let within = self.chart.nodes[wishes.owner].within;
                let limit =
                    within.map(|it| self.length_of(it, wishes.owner, Hook::Within, occasion));
                let until = limit.map(|limit| self.queue_limit(limit, wishes.overdue));
                self.wish_queued(
                    Queued { to, value, until, by_rule: true, follows_a_move: false },
                    wishes,
                );
            }
            Target::Finish => self.request(Request::Finish { done: to, by_rule: true }, wishes),
            _ if skips_active && way != Way::Pop => self.request(Request::Change(aim), wishes),
            _ => self.request(Request::Permitted(aim), wishes),
        }
    }

    fn holds(&mut self, trigger: Trigger, own: State, occasion: Occasion) -> bool {
        match (trigger, occasion.message) {
            (Trigger::On(pattern), Some(message)) => pattern == message,
            (Trigger::OnIf(pattern, question), Some(message)) if pattern == message => {
                let holds = self.ask(question, own, occasion);
                self.coverage.note(if holds { Case::GuardHeld } else { Case::GuardFailed });
                holds
            }
            (Trigger::When(flag), None) => self.world().flag(flag),
            (Trigger::WhenAsked(question), None) => {
                let holds = self.ask(question, own, occasion);
                self.coverage.note(if holds { Case::ConditionHeld } else { Case::ConditionFailed });
                holds
            }
            _ => false,
        }
    }

    pub(super) fn ask(&self, question: Question, own: State, occasion: Occasion) -> bool {
        self.world().answer(question, self.sight(own, Hook::Condition, occasion))
    }

    pub(super) fn is_held_back(&mut self, Move(way, to, _): Move) -> bool {
        if self.chart.nodes[to].cooldown.is_none() {
            return false;
        }
        let ends_a_paused_visit = match way {
            Way::Reset => self.reset_ends_a_visit_of(to),
            Way::Plain | Way::Revert => self.transition_ends_a_visit_of(to),
            Way::Push | Way::Pop => false,
        };
        let would_restart = ends_a_paused_visit || way != Way::Push && self.is_in(to);
        self.coverage.note_if(ends_a_paused_visit && !self.is_in(to), Case::ResetRuleWouldRestart);
        self.coverage.note_if(self.is_cooling(to), Case::RuleCooling);
        self.coverage.note_if(would_restart && !self.is_cooling(to), Case::RuleWouldRestart);
        self.is_cooling(to) || would_restart
    }

    pub(super) fn set_declared_timers(&mut self, state: State, occasion: Occasion) {
        for (position, &(trigger, to)) in self.chart.nodes[state].rules.iter().enumerate() {
            let (delay, guard) = match trigger {
                Trigger::After(delay) => (delay, None),
                Trigger::AfterIf(delay, guard) => (delay, Some((position, guard))),
                _ => continue,
            };
            self.coverage.note_if(delay == Delay::Computed, Case::AfterComputed);
            let length = self.length_of(delay, state, Hook::After, occasion);
            let timer = self.timer(state, to, length, occasion.overdue);
            self.set_timer(Timer { by_rule: true, guard, ..timer });
        }
    }

    pub(super) fn length_of(
        &self,
        delay: Delay,
        own: State,
        closure: Hook,
        occasion: Occasion,
    ) -> Duration {
        match delay {
            Delay::Fixed(length) => length,
            Delay::Computed => self.world().react(self.sight(own, closure, occasion)).delay,
        }
    }
}
