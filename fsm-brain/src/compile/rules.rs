//! Each outcome of a transition becomes a rule of the chart.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Duration;

use fsm_core::__private::{RuleData, RuleId, RuleKind, StateId, Target, Terms, Turn};

use crate::behaviour::{self, Action, Branch};
use crate::check::model::{Cause, Choice, Outcome, State, Transition};
use crate::formula::Formula;
use crate::key::BrainTypes;
use crate::syntax::SourceLine;

/// In characters.
const LONGEST_REPEATED: usize = 200;

/// The last three lists are by rule.
pub(super) struct Rules<'m> {
    names: &'m [String],
    cooldowns: &'m [Option<Duration>],
    /// How many undecided timers of the state that is being compiled have each time.
    undecided_times: HashMap<[Duration; 2], usize>,
    /// Their numbers so far, each with where to look for a free one.
    next_numbers: HashMap<u16, u16>,
    pub data: Vec<RuleData>,
    pub delays: Vec<Option<Duration>>,
    pub sources: Vec<Option<SourceLine>>,
}

impl<'m> Rules<'m> {
    pub fn new(names: &'m [String], cooldowns: &'m [Option<Duration>]) -> Self {
        let (undecided_times, next_numbers, data, delays, sources) = Default::default();
        Self { names, cooldowns, undecided_times, next_numbers, data, delays, sources }
    }

    /// Returns its first rule.
    pub fn begin_state<G: BrainTypes>(&mut self, state: &State<G>) -> RuleId {
        (self.undecided_times, self.next_numbers) = Default::default();
        for times in state
            .transitions()
            .filter(|it| it.plain_target().is_none())
            .filter_map(Transition::times)
        {
            *self.undecided_times.entry(times).or_default() += 1;
        }
        self.next()
    }

    #[allow(clippy::cast_possible_truncation, reason = "a brain has more bytes than rules")]
    pub fn next(&self) -> RuleId {
        RuleId(self.data.len() as u32)
    }

    pub fn add_done(&mut self, done: Option<StateId>) {
        if let Some(done) = done {
            let (kind, to, (label, detail)) =
                (RuleKind::Done, Target::State(done), Default::default());
            self.push(RuleData { kind, to, label, detail, terms: None }, None, None);
        }
    }

    /// Adds a rule for each of its targets, in order.
    pub fn add<G: BrainTypes>(&mut self, transition: &Transition<G>, turn: Turn) -> Range<u32> {
        let (first, timer) = (self.next(), self.timer(transition));
        let choices =
            if let Outcome::Choice(choices) = &transition.outcome { &choices[..] } else { &[] };
        // Every choice repeats these, so there they are kept short.
        let most = if choices.is_empty() { usize::MAX } else { LONGEST_REPEATED };
        let (kind, cause, delay) = match &transition.cause {
            Cause::Tick => (RuleKind::When, None, None),
            Cause::Message(message) => {
                (RuleKind::On, Some(shortened(message.to_string(), most)), None)
            }
            Cause::Time(time) => (RuleKind::After, Some(String::new()), Some(*time)),
            Cause::DrawnTime([least, most]) => {
                (RuleKind::After, Some(format!("{least:?} to {most:?}")), None)
            }
        };
        let actions: Vec<_> = transition.actions.iter().map(|it| &*it.label).collect();
        let actions = shortened(actions.join(" and "), most);
        let when = transition.when.as_ref().map(|it| shortened(it.to_string(), most));
        let count = transition.targets().count();
        for (position, to) in transition.targets().enumerate() {
            let (when, actions) = match &transition.when {
                Some(when) if transition.otherwise.is_some() && position + 1 == count => {
                    (Some(when.negated_label()), "")
                }
                _ => (when.clone(), &*actions),
            };
            let (label, guard) = match &cause {
                Some(cause) => (cause.clone(), when),
                None => (when.unwrap_or_default(), None),
            };
            let (is_choice, detail) =
                (position < choices.len(), detail(guard, choices.get(position), actions));
            let is_plain = detail.is_empty() && timer.is_none() && turn == Turn::First;
            let terms = (!is_plain).then_some(Terms { first, is_choice, turn, timer });
            let source = Some(transition.source.clone());
            let (label, detail) = (label.into(), detail.into());
            self.push(RuleData { kind, to, label, detail, terms }, delay, source);
        }
        first.0..self.next().0
    }

    fn push(&mut self, data: RuleData, delay: Option<Duration>, source: Option<SourceLine>) {
        self.data.push(data);
        self.delays.push(delay);
        self.sources.push(source);
    }

    /// Where the timer of an `after` is said to lead, if it may have to wait or has actions.
    fn timer<G: BrainTypes>(&mut self, transition: &Transition<G>) -> Option<Target<StateId>> {
        match transition.plain_target() {
            _ if transition.times().is_none() => None,
            Some(target) => self.cooldowns[target.state()?.index()].map(|_| target),
            None => Some(Target::Undecided(self.timer_number(transition))),
        }
    }

    /// A save or a reload finds the timer again by this. It comes from its time, so that neither an edit of
    /// another line nor one of what it does changes it. Only where two have one time does the rest count.
    fn timer_number<G: BrainTypes>(&mut self, transition: &Transition<G>) -> u16 {
        let times = transition.times().unwrap_or_default();
        let mut words = times.map(|it| it.as_nanos().to_string()).to_vec();
        if self.undecided_times.get(&times) > Some(&1) {
            words.extend(
                transition
                    .targets()
                    .filter_map(Target::state)
                    .map(|it| self.names[it.index()].clone()),
            );
            words.extend(transition.actions.iter().map(|it| it.label.clone()));
            words.extend(transition.when.as_ref().map(ToString::to_string));
        }
        let start = fsm_check::stable_number(&words.join(" "));
        let mut number = self.next_numbers.get(&start).copied().unwrap_or(start);
        while self.next_numbers.contains_key(&number) && self.next_numbers.len() <= u16::MAX.into()
        {
            number = number.wrapping_add(1);
        }
        self.next_numbers.extend([start, number].map(|it| (it, number.wrapping_add(1))));
        number
    }
}

fn shortened(mut label: String, most: usize) -> String {
    if let Some((end, _)) = label.char_indices().nth(most) {
        label.replace_range(end.., "…");
    }
    label
}

fn detail<G: BrainTypes>(
    guard: Option<String>,
    choice: Option<&Choice<G>>,
    actions: &str,
) -> String {
    let odds = choice.map(|Choice { weight, when, .. }| match when {
        Some(when) => format!("weight {weight} when {when}"),
        None => format!("weight {weight}"),
    });
    let actions = (!actions.is_empty()).then(|| format!("do {actions}"));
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
