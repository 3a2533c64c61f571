//! What a search found, and how it prints.

use std::fmt;

use fsm_core::chart::Chart;
use fsm_core::{FsmEnum, FsmError};

use crate::Recorder;
use crate::text::counted;

/// What an [`Explorer`](crate::Explorer) found, and how far it looked. It displays all of that.
#[derive(Clone, Debug)]
#[must_use = "a report fails no test until it is asserted"]
pub struct Report<E: FsmEnum> {
    pub(super) chart: Chart<E>,
    pub(super) extent: Extent,
    pub(super) situations: usize,
    pub(super) counterexamples: Vec<Counterexample<E>>,
    pub(super) unreached: Vec<E::Key>,
    pub(super) untaken: Vec<String>,
    pub(super) unseen: Vec<Option<String>>,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Extent {
    /// It tried every step in every situation that can be reached.
    Complete,
    /// It stopped at a broken invariant, an error or a panic.
    Counterexample,
    /// It was cut off by [`max_steps`](crate::Explorer::max_steps).
    MaxSteps,
    /// It was cut off by [`max_situations`](crate::Explorer::max_situations).
    MaxSituations,
    /// It ran out of situations that it could tell apart, but [cannot see inside](Report::unseen) some state.
    Unseen,
}

/// Steps that lead to a [`Fault`]. It prints them with the active leaves after each, and the call
/// that replays them.
#[derive(Clone)]
pub struct Counterexample<E: FsmEnum>(Box<Story<E>>);

#[derive(Clone)]
struct Story<E: FsmEnum> {
    fault: Fault<E>,
    steps: Vec<String>,
    /// After the start, and then after each step.
    places: Vec<String>,
    timeline: Recorder,
}

/// What is wrong at the end of a [`Counterexample`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault<E: FsmEnum> {
    /// An invariant does not hold.
    #[non_exhaustive]
    Broken {
        /// Its name.
        invariant: String,
    },
    /// The manager returned an error.
    #[non_exhaustive]
    Error {
        /// The error.
        error: FsmError<E>,
    },
    /// A hook, step or invariant panicked.
    #[non_exhaustive]
    Panic {
        /// What it said.
        message: String,
    },
    /// No further steps lead to a state that should always be reachable.
    #[non_exhaustive]
    Trap {
        /// That state.
        goal: E::Key,
        /// Names the states.
        chart: Chart<E>,
    },
}

impl<E: FsmEnum> Report<E> {
    /// Whether the search was complete, or what ended it.
    #[must_use]
    pub fn extent(&self) -> Extent {
        self.extent
    }

    /// How many different situations it saw.
    #[must_use]
    pub fn situations(&self) -> usize {
        self.situations
    }

    /// The shortest way to a broken invariant, an error or a panic. If there is none, the shortest
    /// way into a trap for each goal that has one. A search that is cut off lists only certain traps.
    #[must_use]
    pub fn counterexamples(&self) -> &[Counterexample<E>] {
        &self.counterexamples
    }

    /// The states that it never saw entered, in chart order. After a complete search, no order of the
    /// steps enters them.
    #[must_use]
    pub fn unreached(&self) -> &[E::Key] {
        &self.unreached
    }

    /// The names of the steps that it never took, as they were added. After a complete search, their
    /// [`only_if`](crate::Explorer::only_if) holds in no situation that can be reached.
    #[must_use]
    pub fn untaken_steps(&self) -> &[String] {
        &self.untaken
    }

    /// The names of the states that were in the middle of something that no snapshot holds, such as a
    /// `Script`; `None` is the global state. The search may have taken two different situations for one,
    /// so it is not complete, and reports no traps.
    #[must_use]
    pub fn unseen(&self) -> &[Option<String>] {
        &self.unseen
    }

    /// Asserts that the search was complete, reached every state, took every step, and found no
    /// counterexample.
    ///
    /// # Panics
    ///
    /// If not, printing the report.
    #[track_caller]
    pub fn assert_clean(&self) {
        self.assert_no_counterexample();
        let tried_everything = self.unreached.is_empty() && self.untaken.is_empty();
        assert!(self.extent == Extent::Complete && tried_everything, "{self}");
    }

    /// Asserts that it found no counterexample, however far it looked.
    ///
    /// # Panics
    ///
    /// If it found one, printing the report.
    #[track_caller]
    pub fn assert_no_counterexample(&self) {
        assert!(self.counterexamples.is_empty(), "{self}");
    }
}

impl<E: FsmEnum> Counterexample<E> {
    pub(super) fn new(
        fault: Fault<E>,
        steps: Vec<String>,
        places: Vec<String>,
        timeline: Recorder,
    ) -> Self {
        Self(Box::new(Story { fault, steps, places, timeline }))
    }

    /// What is wrong after the last step.
    #[must_use]
    pub fn fault(&self) -> &Fault<E> {
        &self.0.fault
    }

    /// The names of the steps, as [`replay`](crate::Explorer::replay) takes them.
    #[must_use]
    pub fn steps(&self) -> &[String] {
        &self.0.steps
    }

    /// The last 1,000 things that the machine did on the way, with the cause of each transition.
    #[must_use]
    pub fn timeline(&self) -> &Recorder {
        &self.0.timeline
    }
}

impl<E: FsmEnum> fmt::Display for Report<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (title, situations) = (self.chart.title(), counted(self.situations, "situation"));
        let extent = match self.extent {
            Extent::Complete => "was complete after",
            Extent::Counterexample => "stopped at a counterexample after",
            Extent::MaxSteps => "was cut off by `max_steps` after",
            Extent::MaxSituations => "was cut off by `max_situations` after",
            Extent::Unseen => "ended, and is not complete, after",
        };
        write!(f, "The search of {title} {extent} {situations}.")?;
        if matches!(self.extent, Extent::MaxSteps | Extent::MaxSituations) {
            write!(f, "\nTo finish it, raise the bound, lower `time_limit`, or fingerprint less.")?;
        }
        if self.extent != Extent::Counterexample && !self.unseen.is_empty() {
            let names: Vec<_> =
                self.unseen.iter().map(|it| it.as_deref().unwrap_or("the global state")).collect();
            write!(
                f,
                "\nIt cannot see inside {}, so it may have missed situations. `snapshot().check()` says what a state leaves unsaved. \
                 A running `Script` is never seen, and `time_limit` must cover the times in a brain's conditions.",
                names.join(", ")
            )?;
        }
        if self.extent != Extent::Counterexample && !self.unreached.is_empty() {
            let names: Vec<_> = self.unreached.iter().map(|&it| self.chart.name(it)).collect();
            let never = if self.extent == Extent::Complete { "Never" } else { "Not yet" };
            write!(f, "\n{never} reached: {}.", names.join(", "))?;
        }
        let is_complete = self.extent == Extent::Complete;
        if self.extent != Extent::Counterexample && !self.untaken.is_empty() {
            let names: Vec<_> = self.untaken.iter().map(|name| format!("{name:?}")).collect();
            let never = if is_complete {
                "Never taken, since `only_if` never held"
            } else {
                "Not yet taken"
            };
            write!(f, "\n{never}: {}.", names.join(", "))?;
        }
        if self.counterexamples.is_empty() {
            let scope =
                if is_complete && !self.untaken.is_empty() { " among the other steps" } else { "" };
            write!(f, "\nIt found no counterexample{scope}.")?;
        }
        self.counterexamples.iter().try_for_each(|it| write!(f, "\n{it}"))
    }
}

impl<E: FsmEnum> fmt::Display for Counterexample<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Story { fault, steps, places, .. } = &*self.0;
        writeln!(f, "After {}, {fault}:", counted(steps.len(), "step"))?;
        let names = ["(start)"].into_iter().chain(steps.iter().map(String::as_str));
        let width = names.clone().map(|name| name.chars().count()).max().unwrap_or(0);
        for (number, (name, place)) in names.zip(places).enumerate() {
            writeln!(f, "{number:4}. {name:width$}  => {place}")?;
        }
        let no_steps = if steps.is_empty() { " as [&str; 0]" } else { "" };
        write!(f, "To see it again: explorer.replay({steps:?}{no_steps})")
    }
}

/// As `Display`, so that unwrapping a replay prints the steps.
impl<E: FsmEnum> fmt::Debug for Counterexample<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<E: FsmEnum> std::error::Error for Counterexample<E> {}

impl<E: FsmEnum> fmt::Display for Fault<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Broken { invariant } => write!(f, "the invariant {invariant:?} is broken"),
            Self::Error { error } => write!(f, "the machine returns an error ({error})"),
            Self::Panic { message } => write!(f, "the code panics ({message})"),
            Self::Trap { goal, chart } => {
                write!(f, "{} can never be reached again", chart.name(*goal))
            }
        }
    }
}
