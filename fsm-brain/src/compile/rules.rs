//! Each outcome of a transition becomes a rule of the chart.

use std::collections::HashSet;
use std::ops::Range;
use std::time::Duration;

use fsm_core::__private::{RuleData, RuleId, RuleKind, StateId, Target, Terms, Turn};

use crate::behaviour::{self, Action, Branch};
use crate::check::model::{Cause, Choice, Outcome, Transition};
use crate::formula::Formula;
use crate::key::BrainTypes;

/// The last three lists are by rule.
pub(super) struct Rules<'m> {
    names: &'m [String],
    cooldowns: &'m [Option<Duration>],
    /// Those of the undecided timers of the state that is being compiled.
    timer_numbers: HashSet<u16>,
    pub data: Vec<RuleData>,
    pub terms: Vec<Option<Terms>>,
    pub delays: Vec<Option<Duration>>,
}

impl<'m> Rules<'m> {
    pub fn new(names: &'m [String], cooldowns: &'m [Option<Duration>]) -> Self {
        let (timer_numbers, data, terms, delays) = Default::default();
        Self { names, cooldowns, timer_numbers, data, terms, delays }
    }

    /// Returns its first rule.
    pub fn begin_state(&mut self) -> RuleId {
        self.timer_numbers.clear();
        self.next()
    }

    #[allow(clippy::cast_possible_truncation, reason = "a brain has more bytes than rules")]
    pub fn next(&self) -> RuleId {
        RuleId(self.data.len() as u32)
    }

    pub fn add_done(&mut self, done: Option<StateId>) {
        if let Some(done) = done {
            self.push(
                RuleData { kind: RuleKind::Done, to: Target::State(done), label: "".into() },
                None,
                None,
            );
        }
    }

    /// Adds a rule for each of its targets, in order.
    pub fn add<G: BrainTypes>(&mut self, transition: &Transition<G>, turn: Turn) -> Range<u32> {
        let (first, timer) = (self.next(), self.timer(transition));
        let choices =
            if let Outcome::Choice(choices) = &transition.outcome { &choices[..] } else { &[] };
        let count = transition.targets().count();
        for (position, to) in transition.targets().enumerate() {
            let is_else = transition.otherwise.is_some() && position + 1 == count;
            let choice = choices.get(position);
            let when = transition
                .when
                .as_ref()
                .map(|it| if is_else { it.negated_label() } else { it.to_string() });
            let (kind, label, delay, guard) = match &transition.cause {
                Cause::Tick => (RuleKind::When, when.unwrap_or_default(), None, None),
                Cause::Message(message) => (RuleKind::On, message.to_string(), None, when),
                Cause::Time(time) => (RuleKind::After, String::new(), Some(*time), when),
                Cause::DrawnTime([least, most]) => {
                    (RuleKind::After, format!("{least:?} to {most:?}"), None, when)
                }
            };
            let actions: Vec<_> =
                transition.actions.iter().filter(|_| !is_else).map(|it| &*it.label).collect();
            let detail = detail(guard, choice, &actions);
            let is_plain = detail.is_empty() && timer.is_none() && turn == Turn::First;
            let terms = (!is_plain).then(|| Terms {
                first,
                is_choice: choice.is_some(),
                turn,
                timer,
                detail,
            });
            self.push(RuleData { kind, to, label: label.into() }, terms, delay);
        }
        first.0..self.next().0
    }

    fn push(&mut self, data: RuleData, terms: Option<Terms>, delay: Option<Duration>) {
        self.data.push(data);
        self.terms.push(terms);
        self.delays.push(delay);
    }

    /// Where the timer of an `after` is said to lead, if it may have to wait or has actions.
    fn timer<G: BrainTypes>(&mut self, transition: &Transition<G>) -> Option<Target<StateId>> {
        match transition {
            Transition { cause: Cause::Tick | Cause::Message(_), .. } => None,
            Transition { outcome: Outcome::One(target), when: None, actions, .. }
                if actions.is_empty() =>
            {
                self.cooldowns[target.state()?.index()].map(|_| *target)
            }
            _ => Some(Target::Undecided(self.timer_number(transition))),
        }
    }

    /// A save or a reload finds the timer again by this, so it comes from what the transition leads to,
    /// and not from its position, its time or its numbers.
    fn timer_number<G: BrainTypes>(&mut self, transition: &Transition<G>) -> u16 {
        let states =
            transition.targets().filter_map(Target::state).map(|it| &*self.names[it.index()]);
        let mut names: Vec<_> = states.collect();
        if names.is_empty() {
            names.extend(transition.actions.iter().filter_map(|it| it.label.split('(').next()));
        }
        let hash = |name: &str| {
            name.bytes().fold(0_u16, |hash, it| hash.wrapping_mul(31).wrapping_add(it.into()))
        };
        let start = names.into_iter().map(hash).fold(0, u16::wrapping_add);
        let mut numbers = (0..=u16::MAX).map(|step| start.wrapping_add(step));
        numbers.find(|&it| self.timer_numbers.insert(it)).unwrap_or(start)
    }
}

fn detail<G: BrainTypes>(
    guard: Option<String>,
    choice: Option<&Choice<G>>,
    actions: &[&str],
) -> String {
    let odds = choice.map(|Choice { weight, when, .. }| match when {
        Some(when) => format!("weight {weight} when {when}"),
        None => format!("weight {weight}"),
    });
    let actions = (!actions.is_empty()).then(|| format!("do {}", actions.join(" and ")));
    let parts: Vec<_> =
        [guard.map(|it| format!("when {it}")), odds, actions].into_iter().flatten().collect();
    parts.join(", ")
}

/// `rules` are those that [`Rules::add`] has given it.
pub(super) fn branch<G: BrainTypes>(
    transition: Transition<G>,
    rules: Range<u32>,
    actions: Vec<Action<G>>,
) -> Branch<G> {
    let Transition { cause, when, outcome, otherwise, .. } = transition;
    let or_always = |when: Option<_>| when.unwrap_or(Formula::Fixed(true));
    let (if_true, choices) = match outcome {
        Outcome::None => (None, Vec::new()),
        Outcome::One(_) => (Some(RuleId(rules.start)), Vec::new()),
        Outcome::Choice(choices) => (None, choices),
    };
    let choices = choices.into_iter().zip(rules.clone());
    let choices = choices.map(|(it, rule)| behaviour::Choice {
        rule: RuleId(rule),
        weight: it.weight,
        condition: or_always(it.when),
    });
    Branch {
        condition: or_always(when),
        if_true,
        if_false: otherwise.map(|_| RuleId(rules.end - 1)),
        choices: choices.collect(),
        times: if let Cause::DrawnTime(times) = cause { Some(times) } else { None },
        message: if let Cause::Message(message) = cause { Some(message) } else { None },
        actions: actions.into(),
        rules,
    }
}
