//! How often each state was entered and each transition taken.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use fsm_core::chart::{Chart, Rule, Target};
use fsm_core::observe::{Cause, FsmEvent, FsmObserver, FsmView};
use fsm_core::{FsmEnum, Hook};

/// An observer that counts the states entered and the transitions taken, over any number of runs.
///
/// Lend it to one machine after another, or give each its own and [`merge`](Self::merge) them. It
/// displays as a list of what was missed, and a [`Diagram`](crate::Diagram) can show its counts.
///
/// ```
/// use fsm_core::{chart::Chart, prelude::*};
/// use fsm_tools::Coverage;
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// #[fsm(message = char, state = ())]
/// enum Door { #[fsm(on('o' => Open))] Shut, #[fsm(on('s' => Shut))] Open }
///
/// let mut coverage = Coverage::new(&Chart::new());
/// let mut fsm = FsmManager::<Door>::new().with_observer(&mut coverage);
/// fsm.start(&mut ())?;
/// fsm.send(&mut (), 'o')?;
///
/// assert_eq!(coverage.to_string(), "\
/// Door: entered 2 of 2 states, took 1 of 2 declared transitions
///   never taken: Open -> Shut, on 's'");
/// # Ok::<(), FsmError<Door>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Coverage<E: FsmEnum> {
    chart: Chart<E>,
    /// By name, because a key need not be `Hash`.
    entries: HashMap<String, u64>,
    /// By [`Rule::index`].
    taken: Vec<u64>,
    undeclared: BTreeMap<Undeclared, u64>,
}

/// A transition that code made and the chart does not mention.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Undeclared {
    /// `None` for the global state.
    pub(crate) from: Option<String>,
    /// `None` for a stop.
    pub(crate) to: Option<Target<String>>,
    pub(crate) label: String,
}

impl<E: FsmEnum> Coverage<E> {
    /// Nothing counted yet. Machines with any other chart, such as another brain's, add nothing.
    #[must_use]
    pub fn new(chart: &Chart<E>) -> Self {
        Self {
            chart: chart.clone(),
            entries: chart.states().map(|state| (chart.name(state).to_owned(), 0)).collect(),
            taken: vec![0; chart.rules().count()],
            undeclared: BTreeMap::new(),
        }
    }

    /// Adds the counts of `other`, if it is of the same chart.
    pub fn merge(&mut self, other: &Self) {
        if self.chart != other.chart {
            return;
        }
        for (name, count) in &mut self.entries {
            *count += other.entries[name];
        }
        for (count, more) in self.taken.iter_mut().zip(&other.taken) {
            *count += more;
        }
        for (transition, more) in &other.undeclared {
            *self.undeclared.entry(transition.clone()).or_default() += more;
        }
    }

    /// How often `state` was entered.
    #[must_use]
    pub fn times_entered(&self, state: E::Key) -> u64 {
        self.entries.get(self.chart.name(state)).copied().unwrap_or(0)
    }

    /// How often one of the chart's [`rules`](Chart::rules) was taken.
    #[must_use]
    pub fn times_taken(&self, rule: Rule<'_, E::Key>) -> u64 {
        self.taken.get(rule.index).copied().unwrap_or(0)
    }

    /// The states never entered, in chart order.
    pub fn missed_states(&self) -> impl Iterator<Item = E::Key> {
        self.chart.states().filter(|&state| self.times_entered(state) == 0)
    }

    /// The declared transitions never taken, in the order of [`Chart::rules`].
    pub fn missed_rules(&self) -> impl Iterator<Item = Rule<'_, E::Key>> {
        self.chart.rules().filter(|&rule| self.times_taken(rule) == 0)
    }

    /// Asserts that every state was entered and every declared transition taken.
    ///
    /// # Panics
    ///
    /// If any was missed, listing them all.
    #[track_caller]
    pub fn assert_complete(&self) {
        assert!(self.missed_states().count() + self.missed_rules().count() == 0, "{self}");
    }

    pub(crate) fn chart(&self) -> &Chart<E> {
        &self.chart
    }

    pub(crate) fn undeclared(&self) -> &BTreeMap<Undeclared, u64> {
        &self.undeclared
    }
}

impl<E: FsmEnum> FsmObserver<E> for Coverage<E> {
    fn observe(&mut self, event: &FsmEvent<'_, E>, machine: FsmView<'_, E>) {
        let chart = machine.chart();
        if *chart != self.chart {
            return;
        }
        let count = match *event {
            FsmEvent::Hook { state: Some(state), hook: Hook::Enter, .. } => {
                self.entries.get_mut(chart.name(state))
            }
            FsmEvent::Transition { rule: Some(rule), .. } | FsmEvent::Acted { rule, .. } => {
                self.taken.get_mut(rule.index)
            }
            FsmEvent::Transition { from: Some(leaf), to, cause, .. } => {
                let label = match cause {
                    Cause::Hook { hook, .. } => format!("by {hook}"),
                    Cause::Timer { .. } => "by a timer".to_owned(),
                    Cause::Queue { .. } => "queued".to_owned(),
                    Cause::MessageRule { .. } | Cause::WhenRule { .. } => "by an action".to_owned(),
                    _ => "from outside".to_owned(),
                };
                let name = |state: E::Key| chart.name(state).to_owned();
                let (from, to) = (
                    cause.__source(leaf.to_key()).map(name),
                    to.map(|to| to.map(|it| name(it.to_key()))),
                );
                Some(self.undeclared.entry(Undeclared { from, to, label }).or_default())
            }
            _ => None,
        };
        if let Some(count) = count {
            *count += 1;
        }
    }
}

impl<E: FsmEnum> fmt::Display for Coverage<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (chart, states, rules) = (&self.chart, self.entries.len(), self.taken.len());
        let entered = states - self.missed_states().count();
        let taken = rules - self.missed_rules().count();
        write!(f, "{}: entered {entered} of {states} states, ", chart.title())?;
        write!(f, "took {taken} of {rules} declared transitions")?;
        for state in self.missed_states() {
            write!(f, "\n  never entered: {}", chart.name(state))?;
        }
        for rule in self.missed_rules() {
            let from = rule.from.map_or("(anywhere)", |state| chart.name(state));
            let to = rule.to.map(|state| chart.name(state));
            write!(f, "\n  never taken: {from} -> {to}, {}", rule.label())?;
        }
        Ok(())
    }
}
