//! A chart as the model sees it: a list of states that know their parents.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::script::Hook;

/// A position in chart order, so a sorted set of states is in chart order too.
pub type State = usize;
pub type States = BTreeSet<State>;
pub type Message = u8;
/// The one field of a state that has fields.
pub type Value = u8;
pub type Values = BTreeMap<State, Value>;

/// That of every `default`. No stamp is this large.
pub const DEFAULT: Value = 9;

/// Stands for the whole machine: the parent of the top states, and the global state.
pub const ROOT: State = 0;

/// How early a wait may end under `exact_time`.
pub const SLACK: Duration = Duration::from_micros(100);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    pub nodes: Vec<Node>,
    pub fixed_clock: bool,
    pub exact_time: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub parent: Option<State>,
    pub initial: Option<State>,
    pub parallel: bool,
    pub history: Option<History>,
    pub is_final: bool,
    pub has_fields: bool,
    pub cooldown: Option<Delay>,
    /// The limit of each of its rules that queues.
    pub within: Option<Delay>,
    pub rules: Vec<(Trigger, Target)>,
}

/// Where a rule or a timer leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    State(State),
    Push(State),
    Reset(State),
    Restart(State),
    Queue(State),
    Pop,
    Finish,
}

impl Target {
    pub fn state(mut self) -> Option<State> {
        self.state_mut().copied()
    }

    pub fn state_mut(&mut self) -> Option<&mut State> {
        match self {
            Self::State(state)
            | Self::Push(state)
            | Self::Reset(state)
            | Self::Restart(state)
            | Self::Queue(state) => Some(state),
            Self::Pop | Self::Finish => None,
        }
    }

    /// The same target with another state, if there is one.
    pub fn try_map(mut self, convert: impl FnOnce(State) -> Option<State>) -> Option<Self> {
        if let Some(state) = self.state_mut() {
            *state = convert(*state)?;
        }
        Some(self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum History {
    Shallow,
    Deep,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trigger {
    To,
    On(Message),
    OnIf(Message, Question),
    /// Holds while the world's flag with this number is set.
    When(usize),
    WhenAsked(Question),
    After(Delay),
    AfterIf(Delay, Question),
    Done,
}

/// What the closure of a guard or a condition asks. The step names the subject.
#[derive(Clone, Copy, Debug, PartialEq, strum::VariantArray)]
pub enum Question {
    SubjectIsActive,
    SubjectIsReady,
    OwnerHasWaited,
    OwnerIsCurrent,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Delay {
    Fixed(Duration),
    /// By a closure, which takes it from the script.
    Computed,
}

impl Chart {
    /// Every state but the root.
    pub fn states(&self) -> impl Iterator<Item = State> + use<> {
        1..self.nodes.len()
    }

    pub fn children(&self, parent: State) -> impl Iterator<Item = State> {
        self.states().filter(move |&state| self.nodes[state].parent == Some(parent))
    }

    /// `state` and its ancestors, innermost first and ending with the root.
    pub fn lineage(&self, state: State) -> impl Iterator<Item = State> {
        std::iter::successors(Some(state), |&state| self.nodes[state].parent)
    }

    /// Whether `inner` is `outer` or below it.
    pub fn contains(&self, outer: State, inner: State) -> bool {
        inner == outer || self.nodes[inner].parent.is_some_and(|it| self.contains(outer, it))
    }

    /// Whether one of the two contains the other.
    pub fn are_in_line(&self, a: State, b: State) -> bool {
        self.contains(a, b) || self.contains(b, a)
    }

    pub fn are_in_different_layers(&self, a: State, b: State) -> bool {
        let common = self.lineage(a).find(|&above| self.contains(above, b)).unwrap();
        !self.are_in_line(a, b) && self.nodes[common].parallel
    }

    pub fn can_be_active_together(&self, a: State, b: State) -> bool {
        self.are_in_line(a, b) || self.are_in_different_layers(a, b)
    }

    /// Whether the two are one state, or siblings that take turns.
    pub fn share_a_place(&self, a: State, b: State) -> bool {
        a == b || self.nodes[a].parent == self.nodes[b].parent && !self.is_layer(a)
    }

    pub fn is_leaf(&self, state: State) -> bool {
        self.nodes[state].initial.is_none() && !self.nodes[state].parallel
    }

    /// The root counts as the layer of all that is outside the others.
    pub fn is_layer(&self, state: State) -> bool {
        self.nodes[state].parent.is_none_or(|parent| self.nodes[parent].parallel)
    }

    pub fn layer_of(&self, state: State) -> State {
        self.lineage(state).find(|&above| self.is_layer(above)).unwrap()
    }

    pub fn clock(&self) -> Hook {
        if self.fixed_clock { Hook::FixedUpdate } else { Hook::Update }
    }

    pub fn is_closed(&self) -> bool {
        self.nodes.iter().flat_map(|node| &node.rules).any(|rule| rule.0 == Trigger::To)
    }

    /// The target of the first rule of `state` that `matches`.
    pub fn first_rule(&self, state: State, matches: impl Fn(Trigger) -> bool) -> Option<State> {
        self.nodes[state].rules.iter().find(|rule| matches(rule.0))?.1.state()
    }

    /// Where `finish` leads from `state`.
    pub fn done(&self, state: State) -> Option<State> {
        self.lineage(state).find_map(|it| self.first_rule(it, |it| it == Trigger::Done))
    }

    /// Whether these can be all the active states of a running machine.
    pub fn is_configuration(&self, active: &States) -> bool {
        let mut active_children = vec![0; self.nodes.len()];
        for &state in active {
            active_children[self.nodes[state].parent.unwrap()] += 1;
        }
        active_children.into_iter().enumerate().all(|(state, count)| {
            if state != ROOT && !active.contains(&state) || self.is_leaf(state) {
                count == 0
            } else if self.nodes[state].parallel {
                count == self.children(state).count()
            } else {
                count == 1
            }
        })
    }
}
