//! A brain that has been checked: every name is resolved, and nothing more can go wrong.

use std::time::Duration;

use fsm_core::__private::{Owner, StateId, Target, TimeOptions};
use fsm_core::chart::History;

use crate::formula::Formula;
use crate::key::BrainTypes;
use crate::registry::Unplaced;
use crate::syntax::SourceLine;

pub(crate) struct Model<G: BrainTypes> {
    pub name: String,
    pub time: TimeOptions,
    /// The root, and then the states in chart order.
    pub states: Vec<State<G>>,
}

pub(crate) struct State<G: BrainTypes> {
    pub name: String,
    pub nesting: Nesting,
    pub cooldown: Option<Duration>,
    pub done: Option<StateId>,
    /// For the root, `[anywhere]`.
    pub own: Conduct<G>,
    /// The `[anywhere]` of the part that it includes.
    pub part: Option<Conduct<G>>,
    /// A condition reads its `visits`.
    pub counts_visits: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Nesting {
    pub parent: Owner,
    pub depth: usize,
    pub initial: Option<StateId>,
    pub parallel: bool,
    pub history: Option<History>,
}

pub(crate) struct Conduct<G: BrainTypes> {
    /// In the order of `LISTS`.
    pub lists: [Vec<Use<G>>; 5],
    pub transitions: Vec<Transition<G>>,
}

/// An action with its parameters.
pub(crate) struct Use<G: BrainTypes> {
    pub label: String,
    pub action: Unplaced<G>,
}

pub(crate) struct Transition<G: BrainTypes> {
    pub cause: Cause<G>,
    pub when: Option<Formula<G>>,
    pub outcome: Outcome<G>,
    pub otherwise: Option<StateId>,
    pub actions: Vec<Use<G>>,
    pub source: SourceLine,
}

pub(crate) enum Cause<G: BrainTypes> {
    Tick,
    Message(Formula<G>),
    Time(Duration),
    /// The least and the most.
    DrawnTime([Duration; 2]),
}

/// Where a transition leads if its `when` holds.
pub(crate) enum Outcome<G: BrainTypes> {
    /// It has only an `else`.
    None,
    One(Target<StateId>),
    Choice(Vec<Choice<G>>),
}

pub(crate) struct Choice<G: BrainTypes> {
    pub target: Target<StateId>,
    pub weight: f32,
    pub when: Option<Formula<G>>,
}

impl<G: BrainTypes> State<G> {
    /// Its own, and then its part's.
    pub fn transitions(&self) -> impl Iterator<Item = &Transition<G>> {
        [&self.own].into_iter().chain(&self.part).flat_map(|it| &it.transitions)
    }
}

impl<G: BrainTypes> Transition<G> {
    /// The least and the most, if it is an `after`.
    pub fn times(&self) -> Option<[Duration; 2]> {
        match self.cause {
            Cause::Time(time) => Some([time; 2]),
            Cause::DrawnTime(times) => Some(times),
            Cause::Tick | Cause::Message(_) => None,
        }
    }

    /// Its target, if it has just one, and neither a `when` nor a `do`.
    pub fn plain_target(&self) -> Option<Target<StateId>> {
        let Outcome::One(target) = self.outcome else { return None };
        (self.when.is_none() && self.actions.is_empty()).then_some(target)
    }

    /// Every target, that of `else` last.
    pub fn targets(&self) -> impl Iterator<Item = Target<StateId>> {
        let (one, choices) = match &self.outcome {
            Outcome::None => (None, &[][..]),
            Outcome::One(target) => (Some(*target), &[][..]),
            Outcome::Choice(choices) => (None, &choices[..]),
        };
        one.into_iter()
            .chain(choices.iter().map(|it| it.target))
            .chain(self.otherwise.map(Target::State))
    }
}
