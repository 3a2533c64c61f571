//! Declared rules, and the closures in them.

use std::time::Duration;

use super::hooks::Occasion;
use super::{Model, Move, Request, Way};
use crate::chart::{Delay, Question, ROOT, State, Trigger};
use crate::coverage::Case;
use crate::script::Hook;

impl Model<'_> {
    /// What the first matching rule of `state` asks for: an `on` if the occasion is a message, and
    /// otherwise a `when`.
    pub(super) fn matching_rule(&mut self, state: State, occasion: Occasion) -> Option<Request> {
        let acts_as_change = state == ROOT || occasion.message.is_none();
        let mut has_held_back = false;
        for &(trigger, target) in &self.chart.nodes[state].rules {
            if !self.holds(trigger, state, occasion) {
                continue;
            }
            let Some(aim @ Move(way, to)) = self.aim(target, state) else {
                self.coverage.note(Case::PopRuleUnmatched);
                continue;
            };
            self.coverage.note_if(way != Way::Plain, Case::StackRule);
            if way == Way::Pop {
                return Some(Request::Permitted(aim));
            } else if acts_as_change && self.is_in(to) {
                self.coverage.note_if(self.is_cooling(to), Case::ChangeIgnoredCooldown);
            } else if self.is_held_back(aim) {
                has_held_back = true;
                continue;
            }
            self.coverage.note_if(has_held_back, Case::RuleAfterHeldBackRule);
            return Some(if acts_as_change {
                Request::Change(aim)
            } else {
                Request::Permitted(aim)
            });
        }
        None
    }

    fn holds(&mut self, trigger: Trigger, own: State, occasion: Occasion) -> bool {
        match (trigger, occasion.message) {
            (Trigger::On(pattern), Some(message)) => pattern == message,
            (Trigger::OnIf(pattern, question), Some(message)) if pattern == message => {
                let holds = self.ask(question, own, occasion);
                self.coverage.note(if holds { Case::GuardHeld } else { Case::GuardFailed });
                holds
            }
            (Trigger::When(flag), None) => self.world().step.flags[flag],
            (Trigger::WhenAsked(question), None) => {
                let holds = self.ask(question, own, occasion);
                self.coverage.note(if holds { Case::ConditionHeld } else { Case::ConditionFailed });
                holds
            }
            _ => false,
        }
    }

    fn ask(&self, question: Question, own: State, occasion: Occasion) -> bool {
        self.world().answer(question, self.sight(own, Hook::Condition, occasion))
    }

    fn is_held_back(&mut self, Move(way, to): Move) -> bool {
        if self.chart.nodes[to].cooldown.is_none() {
            return false;
        }
        let ends_a_paused_visit = way == Way::Reset && self.reset_ends_a_visit_of(to);
        let would_restart = ends_a_paused_visit || way != Way::Push && self.is_in(to);
        self.coverage.note_if(ends_a_paused_visit && !self.is_in(to), Case::ResetRuleWouldRestart);
        self.coverage.note_if(self.is_cooling(to), Case::RuleCooling);
        self.coverage.note_if(would_restart && !self.is_cooling(to), Case::RuleWouldRestart);
        self.is_cooling(to) || would_restart
    }

    pub(super) fn set_declared_timers(&mut self, state: State, occasion: Occasion) {
        for &(trigger, to) in &self.chart.nodes[state].rules {
            if let Trigger::After(delay) = trigger {
                self.coverage.note_if(delay == Delay::Computed, Case::AfterComputed);
                let length = self.length_of(delay, state, Hook::After, occasion);
                self.set_timer(state, to, length, occasion.overdue);
            }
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
