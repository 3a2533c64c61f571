//! A brain that has been checked: every name is resolved, and nothing more can go wrong.

use std::ops::Range;
use std::time::Duration;

use fsm_core::__private::{Owner, StateId, Target, TimeOptions};
use fsm_core::chart::History;

use crate::formula::{Change, Formula};
use crate::key::BrainTypes;
use crate::memory::{Numbers, Slot};
use crate::registry::Unplaced;
use crate::syntax::SourceLine;

pub(crate) struct Model<G: BrainTypes> {
    pub name: String,
    pub time: TimeOptions,
    pub fps: Option<f64>,
    pub numbers: Numbers,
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
    /// Those of the numbers that belong to that part alone.
    pub memories: Range<usize>,
    /// A condition reads its `visits`.
    pub counts_visits: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Nesting {
    pub parent: Owner,
    pub depth: usize,
    pub initial: Option<StateId>,
    pub parallel: bool,
    pub is_final: bool,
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
    pub deed: Deed<G>,
}

pub(crate) enum Deed<G: BrainTypes> {
    Registered { action: Unplaced<G>, names_a_memory: bool },
    Change(Change<G>),
    Finish,
}

pub(crate) struct Transition<G: BrainTypes> {
    pub cause: Cause<G>,
    pub when: Option<Formula<G>>,
    pub outcome: Outcome<G>,
    pub otherwise: Option<StateId>,
    pub actions: Vec<Use<G>>,
    pub options: Options,
    pub source: SourceLine,
}

/// The keys of a transition that say how it is taken.
#[derive(Clone, Copy, Default)]
pub(crate) struct Options {
    /// `for`.
    pub lasts: Option<Duration>,
    pub chance: Option<f32>,
    pub restarts: Option<bool>,
    pub consumes: Consumes,
}

/// Whether an `on` keeps its message from all later rules.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Consumes {
    #[default]
    No,
    /// As every one does before version 3.
    ByVersion,
    AsWritten,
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
    /// Under `no_repeat`.
    pub rank: Option<Slot>,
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

    /// Its target, if it has just one, and no `when`, `do` or `chance`.
    pub fn plain_target(&self) -> Option<Target<StateId>> {
        let Outcome::One(target) = self.outcome else { return None };
        let is_sure = self.when.is_none() && self.options.chance.is_none();
        (is_sure && self.actions.is_empty()).then_some(target)
    }

    pub fn finishes(&self) -> bool {
        self.actions.iter().any(|it| matches!(it.deed, Deed::Finish))
    }

    /// Whether it is an `on` that leads nowhere, not even by `finish`.
    pub fn is_reaction(&self) -> bool {
        matches!((&self.cause, &self.outcome), (Cause::Message(_), Outcome::One(Target::Stay)))
            && !self.finishes()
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
