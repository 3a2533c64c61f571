//! An explanation in words.

use alloc::vec::Vec;
use core::fmt::{self, Formatter};

use super::{Clause, Explanation, JudgedRule, Verdict, Wait};
use crate::chart::key::FsmEnum;
use crate::chart::{Rule, Target};
use crate::observe::{QueuedInfo, TimerInfo};

impl<E: FsmEnum> fmt::Display for Explanation<'_, E> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.is_running {
            return f.write_str("the machine is stopped");
        } else if self.rules.is_empty() && self.waits.is_empty() && self.memories.is_empty() {
            return f.write_str("no rule applies, and nothing waits");
        }
        let mut line_break = "";
        for rule in &self.rules {
            f.write_str(core::mem::replace(&mut line_break, "\n"))?;
            self.write_judged(rule, f)?;
        }
        for wait in &self.waits {
            f.write_str(core::mem::replace(&mut line_break, "\n"))?;
            self.write_wait(wait, f)?;
        }
        for (name, value) in &self.memories {
            write!(f, "{}{name} is {value}", core::mem::replace(&mut line_break, "\n"))?;
        }
        Ok(())
    }
}

struct Words<F>(F);

impl<F: Fn(&mut Formatter<'_>) -> fmt::Result> fmt::Display for Words<F> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0(f)
    }
}

impl<E: FsmEnum> Explanation<'_, E> {
    /// The verdict on one of its [rules](Self::rules) in words, such as `holds, but Bite is cooling for 2s`.
    #[doc(hidden)]
    pub fn __display_verdict(&self, judged: &JudgedRule<'_, E::Key>) -> impl fmt::Display {
        Words(move |f: &mut Formatter<'_>| self.write_verdict(judged, f))
    }

    /// One of its [waits](Self::waits) in words.
    #[doc(hidden)]
    pub fn __display_wait(&self, wait: &Wait<'_, E::Key>) -> impl fmt::Display {
        Words(move |f: &mut Formatter<'_>| self.write_wait(wait, f))
    }

    fn name(&self, state: Option<E::Key>, otherwise: &'static str) -> &str {
        state.map_or(otherwise, |state| self.chart.name(state))
    }

    fn target(&self, target: Target<E::Key>) -> Target<&str> {
        target.map(|state| self.chart.name(state))
    }

    fn write_rule(&self, rule: &Rule<'_, E::Key>, f: &mut Formatter<'_>) -> fmt::Result {
        let (from, to) = (self.name(rule.from, "anywhere"), self.target(rule.to));
        write!(f, "{from} -> {to}, {}: ", rule.label())
    }

    fn write_judged(&self, judged: &JudgedRule<'_, E::Key>, f: &mut Formatter<'_>) -> fmt::Result {
        let JudgedRule { rule, clauses, .. } = judged;
        self.write_rule(rule, f)?;
        self.write_verdict(judged, f)?;
        for (position, clause) in clauses.iter().enumerate() {
            write!(f, "{}{clause}", if position == 0 { " (" } else { ", " })?;
        }
        f.write_str(if clauses.is_empty() { "" } else { ")" })
    }

    fn write_verdict(&self, judged: &JudgedRule<'_, E::Key>, f: &mut Formatter<'_>) -> fmt::Result {
        let JudgedRule { rule, verdict, .. } = judged;
        let (from, to) = (self.name(rule.from, "anywhere"), self.name(rule.to.state(), ""));
        match *verdict {
            Verdict::Fires => f.write_str("fires"),
            Verdict::OtherMessage => f.write_str("is for another message"),
            Verdict::DoesNotHold => f.write_str("does not hold"),
            Verdict::TargetActive => write!(f, "holds, but {to} is active"),
            Verdict::Cooling(left) => write!(f, "holds, but {to} is cooling for {left:?}"),
            Verdict::WouldRestart => write!(f, "holds, but {to} would restart, and has a cooldown"),
            Verdict::NotRegistered(leaf) => {
                write!(f, "holds, but {} has no state", self.chart.name(leaf))
            }
            Verdict::NeedsFields(state) => {
                write!(f, "holds, but {} has fields and is not active", self.chart.name(state))
            }
            Verdict::NothingToPop => f.write_str("holds, but nothing is paused"),
            Verdict::StackFull => f.write_str("holds, but the stack is full"),
            Verdict::Acts => f.write_str("runs its actions"),
            Verdict::MayBeDrawn => f.write_str("may be drawn"),
            Verdict::ChoiceActive => f.write_str("not drawn, since another choice is active"),
            Verdict::Queues => write!(f, "queues {to}, which has to wait"),
            Verdict::Final(state) => write!(f, "holds, but {} is final", self.chart.name(state)),
            Verdict::EarlierRuleHolds => f.write_str("not tried, since a rule before it holds"),
            Verdict::StateLeft => write!(f, "not tried, since {from} is left first"),
            Verdict::HandledBelow => {
                f.write_str("not tried, since a state further in takes the message")
            }
        }
    }

    fn write_wait(&self, wait: &Wait<'_, E::Key>, f: &mut Formatter<'_>) -> fmt::Result {
        let name = |state| self.name(state, "the global state");
        match *wait {
            Wait::State { state, ref what } => write!(f, "{} waits for {what}", name(state)),
            Wait::Layers { state, ref layers } => {
                let layers: Vec<_> = layers.iter().map(|&it| self.chart.name(it)).collect();
                let state = self.name(state, "the machine");
                write!(f, "{state} waits for the end of {}", layers.join(" and "))
            }
            Wait::Queued {
                queued: QueuedInfo { state, to, left, .. },
                held_by,
                waits_for_cooldown,
            } => {
                write!(f, "{} -> {}, queued", name(Some(state)), name(Some(to)))?;
                left.map_or(Ok(()), |left| write!(f, " for {left:?}"))?;
                match held_by {
                    Some(_) => write!(f, ": {} cannot exit yet", name(held_by)),
                    None if waits_for_cooldown => {
                        write!(f, ": waits for the cooldown of {}", name(Some(to)))
                    }
                    None => f.write_str(": can go"),
                }
            }
            Wait::Timer { timer: TimerInfo { state, to, left, .. }, rule } => {
                match rule {
                    Some(rule) => self.write_rule(&rule, f),
                    None => write!(f, "{} -> {}, by a timer: ", name(state), self.target(to)),
                }?;
                write!(f, "due in {left:?}")
            }
            Wait::Paused { state } => write!(f, "{} is paused until a pop", name(Some(state))),
            Wait::Spent { rule } => {
                self.write_rule(&rule, f)?;
                f.write_str("its timer has fired or been cancelled")
            }
        }
    }
}

impl fmt::Display for Clause {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let value = self.holds.map_or("not asked", |holds| if holds { "true" } else { "FALSE" });
        write!(f, "{} is {value}", self.text)?;
        for (position, (name, value)) in self.values.iter().enumerate() {
            write!(f, "{}{name} is {value}", if position == 0 { " (" } else { ", " })?;
        }
        f.write_str(if self.values.is_empty() { "" } else { ")" })
    }
}
