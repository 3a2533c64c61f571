//! Each outcome of a transition becomes a rule of the chart.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Duration;

use fsm_core::__private::{Fate, Gist, RuleData, RuleId, RuleKind, StateId, Target, Terms, Turn};

use crate::behaviour::{self, Action, Branch};
use crate::check::model::{Cause, Choice, Consumes, Options, Outcome, State, Transition};
use crate::formula::Formula;
use crate::key::BrainTypes;
use crate::memory::Room;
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
    pub gists: Vec<(RuleId, Gist)>,
    pub data: Vec<RuleData>,
    pub delays: Vec<Option<Duration>>,
    pub sources: Vec<Option<SourceLine>>,
}

impl<'m> Rules<'m> {
    pub fn new(names: &'m [String], cooldowns: &'m [Option<Duration>]) -> Self {
        let (undecided_times, next_numbers, gists, data, delays, sources) = Default::default();
        Self { names, cooldowns, undecided_times, next_numbers, gists, data, delays, sources }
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

    /// Adds a rule for each of its targets, in order. `reacts` says whether its state, or one above, has a reaction.
    pub fn add<G: BrainTypes>(
        &mut self,
        transition: &Transition<G>,
        turn: Turn,
        reacts: bool,
    ) -> Range<u32> {
        let (first, timer, options) = (self.next(), self.timer(transition), transition.options);
        let is_reaction = transition.is_reaction();
        let fate = match (&transition.cause, options.consumes) {
            (Cause::Message(_), Consumes::No) if is_reaction => Fate::Heard,
            // With no reaction to go on to, it might as well consume, which the fast path can do.
            (Cause::Message(_), Consumes::No) if reacts => Fate::Answered,
            _ => Fate::Consumed,
        };
        let restarts = options.restarts;
        let shared = Terms { turn, timer, restarts, is_reaction, fate, ..Terms::none(first) };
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
            let is_else = transition.otherwise.is_some() && position + 1 == count;
            let (when, actions, options) = match (&transition.when, is_else) {
                (_, false) => (when.clone(), &*actions, options),
                (Some(when), _) if options.chance.is_none() => {
                    (Some(when.negated_label()), "", Options::default())
                }
                _ => (None, "", Options::default()),
            };
            let (label, guard) = match &cause {
                Some(cause) => (cause.clone(), when),
                None => (when.unwrap_or_default(), None),
            };
            let detail = match detail(guard, options, choices.get(position), actions) {
                detail if detail.is_empty() && is_else && timer.is_some() => "else".into(),
                detail => detail,
            };
            let (is_choice, has_chance) = (position < choices.len(), options.chance.is_some());
            let terms = Terms { is_choice, has_chance, ..shared };
            let terms = (!detail.is_empty() || terms != Terms::none(first)).then_some(terms);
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

    /// Where the timer of an `after` is said to lead, if it may have to wait or has actions. Notes its gist.
    fn timer<G: BrainTypes>(&mut self, transition: &Transition<G>) -> Option<Target<StateId>> {
        let times = transition.times()?;
        let targets = transition.targets().filter_map(Target::state);
        let words = [
            times.map(|it| it.as_nanos().to_string()).to_vec(),
            targets.map(|it| self.names[it.index()].clone()).collect(),
            transition.actions.iter().map(|it| it.label.clone()).collect(),
            transition.when.iter().map(ToString::to_string).collect(),
        ];
        let hashes = words.each_ref().map(|it| fsm_check::stable_number(&it.join(" ")));
        self.gists.push((self.next(), Gist::new(hashes)));
        if let Some(target) = transition.plain_target() {
            return self.cooldowns[target.state()?.index()].map(|_| target);
        }
        // A save that has no gists knows the timer by this number alone.
        let is_alone = self.undecided_times.get(&times) == Some(&1);
        let start =
            if is_alone { hashes[0] } else { fsm_check::stable_number(&words.concat().join(" ")) };
        Some(Target::Undecided(self.free_number(start)))
    }

    /// The first from `start` on that no timer of the state has.
    fn free_number(&mut self, start: u16) -> u16 {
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
    options: Options,
    choice: Option<&Choice<G>>,
    actions: &str,
) -> String {
    let odds = choice.map(|Choice { weight, when, .. }| match when {
        Some(when) => format!("weight {weight} when {when}"),
        None => format!("weight {weight}"),
    });
    let parts = [
        guard.map(|it| format!("when {it}")),
        options.lasts.map(|it| format!("for {it:?}")),
        options.chance.map(|it| format!("chance {it}")),
        odds,
        choice.and_then(|it| it.rank).map(|_| "no repeat".into()),
        (!actions.is_empty()).then(|| format!("do {actions}")),
        options.restarts.map(|it| if it { "restart" } else { "no restart" }.into()),
        (options.consumes == Consumes::AsWritten).then(|| "consume".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// `rules` are those that [`Rules::add`] has given it.
pub(super) fn branch<G: BrainTypes>(
    transition: Transition<G>,
    rules: Range<u32>,
    actions: Vec<Action<G>>,
    lost: Option<Room>,
) -> Branch<G> {
    let Transition { cause, when, outcome, otherwise, options, .. } = transition;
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
        rank: it.rank,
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
        chance: options.chance.unwrap_or(1.0),
        lost,
        rules,
    }
}
