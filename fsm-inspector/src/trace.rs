//! The trace: all that the page is told, live or saved. `docs/inspector.md` describes the format.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use smallvec::SmallVec;

pub(crate) const VERSION: u32 = 2;
/// In characters.
const LONGEST_TEXT: usize = 500;

/// Game time on an agent's own clock, which is zero when it is attached.
pub(crate) type Nanos = i64;
/// What is usual is kept inline, here and in a standing: in a crowd, each allocation costs a cache miss.
pub(crate) type Events = SmallVec<[Event; 1]>;

#[derive(Serialize)]
pub(crate) struct Trace<'a> {
    pub version: u32,
    pub title: &'a str,
    pub charts: Vec<Arc<Chart>>,
    pub agents: Vec<Agent>,
    pub reports: Vec<Arc<Report>>,
}

/// A mistake in a brain's files, a warning, or word that it has been loaded.
#[derive(Serialize)]
pub(crate) struct Report {
    /// Its place among the inspector's reports and errors.
    pub order: u64,
    pub level: &'static str,
    pub text: String,
    pub source: Option<String>,
    /// The line that it is about, as a terminal shows it.
    pub excerpt: Option<String>,
    /// An earlier version of the brain still runs.
    pub runs_on: bool,
}

#[derive(Clone, Serialize)]
pub(crate) struct Chart {
    pub id: u64,
    #[serde(flatten)]
    pub shape: Shape,
}

/// States and rules are known by their positions. A parent comes before its children.
#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct Shape {
    pub title: String,
    pub parallel: bool,
    pub states: Vec<State>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, PartialEq, Serialize)]
#[allow(clippy::struct_excessive_bools, reason = "they are keys of the format")]
pub(crate) struct State {
    pub name: String,
    pub parent: Option<usize>,
    pub initial: bool,
    pub parallel: bool,
    /// It is no state, but stands for a sub-machine, whose states it holds.
    pub machine: bool,
    #[serde(rename = "final")]
    pub is_final: bool,
    pub history: Option<&'static str>,
    pub cooldown: Option<String>,
}

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct Rule {
    pub from: Option<usize>,
    #[serde(flatten)]
    pub target: Target,
    pub trigger: &'static str,
    pub label: String,
    pub source: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Target {
    pub how: &'static str,
    pub to: Option<usize>,
}

#[derive(Serialize)]
pub(crate) struct Agent {
    pub id: u64,
    pub name: Arc<str>,
    pub now: Nanos,
    pub gone: bool,
    /// The game has lent it the context, now or earlier.
    pub lent: bool,
    /// How many errors it has had, of which `errors` are the latest.
    pub faults: u64,
    pub errors: Vec<Arc<Fault>>,
    /// How many steps came before these.
    pub first: u64,
    pub steps: Vec<Arc<Step>>,
    pub explanation: Option<Arc<Explanation>>,
}

#[derive(Serialize)]
pub(crate) struct Fault {
    /// Its place among the inspector's reports and errors.
    pub order: u64,
    pub at: Nanos,
    /// The number of the step that holds it.
    pub step: u64,
    pub text: String,
}

/// A call in which something happened, and how it left the machine.
#[derive(Serialize)]
pub(crate) struct Step {
    pub at: Nanos,
    pub chart: u64,
    #[serde(skip_serializing_if = "Events::is_empty")]
    pub events: Events,
    /// How many more events there were.
    #[serde(skip_serializing_if = "is_zero")]
    pub missed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeated: Option<Repeats>,
    #[serde(flatten)]
    pub standing: Standing,
}

/// The calls that have followed a step closely, and done the same.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Repeats {
    pub times: u64,
    pub until: Nanos,
}

#[derive(PartialEq, Serialize)]
pub(crate) struct Event {
    pub kind: Kind,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub taken: Option<Taken>,
    /// The state that a fault is of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed: Option<usize>,
}

impl Event {
    pub fn new(kind: Kind, text: &str) -> Self {
        Self { kind, text: shortened(text), cause: None, taken: None, failed: None }
    }

    /// Whether it is a rule that only runs actions, as one may on every frame.
    pub fn stays(&self) -> bool {
        self.taken.as_ref().is_some_and(|it| it.target.how == "stay")
    }
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Transition,
    Message,
    Unhandled,
    Fault,
    Note,
    /// One of the game's, which a sandbox does not run.
    Action,
    /// A designer has set a number in a sandbox: `health = 12`.
    Setting,
    Other,
}

/// The arrow that a transition follows.
#[derive(PartialEq, Serialize)]
pub(crate) struct Taken {
    pub from: Option<usize>,
    #[serde(flatten)]
    pub target: Target,
    pub rule: Option<usize>,
}

/// It holds moments, and no times left, so that it stays the same while time passes. Sub-machines are part of it.
#[derive(Clone, Default, PartialEq, Serialize)]
pub(crate) struct Standing {
    /// Each with the moment of its entry, if that is known.
    pub active: SmallVec<[(usize, Option<Nanos>); 3]>,
    /// Those of them that have fields, each with its value by `Debug`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<(usize, String)>,
    /// Each with its time in state, if that is known.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paused: Vec<(usize, Option<Nanos>)>,
    #[serde(skip_serializing_if = "SmallVec::is_empty")]
    pub timers: SmallVec<[Plan; 1]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paused_timers: Vec<PausedTimer>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub queued: Vec<Plan>,
    /// Each with the moment at which it is ready.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cooling: Vec<(usize, Nanos)>,
    /// The layers whose ends are waited for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub awaited: Vec<usize>,
}

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct PausedTimer {
    pub state: Option<usize>,
    #[serde(flatten)]
    pub target: Target,
    pub left: Nanos,
}

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct Plan {
    pub state: Option<usize>,
    #[serde(flatten)]
    pub target: Target,
    /// `None` for a queued state with no limit, and for a timer that is due but has to wait.
    pub until: Option<Nanos>,
    /// The rule that has queued it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<usize>,
}

#[derive(Serialize)]
pub(crate) struct Explanation {
    pub at: Nanos,
    pub chart: u64,
    pub rules: Vec<Judged>,
    pub waits: Vec<Wait>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub memories: Vec<(String, String)>,
}

#[derive(Serialize)]
pub(crate) struct Judged {
    pub rule: usize,
    pub verdict: &'static str,
    pub text: String,
    pub clauses: Vec<Clause>,
}

#[derive(Serialize)]
pub(crate) struct Clause {
    pub text: String,
    pub holds: Option<bool>,
    /// As text, since JSON has no NaN.
    pub values: Vec<(String, String)>,
}

#[derive(Serialize)]
pub(crate) struct Wait {
    pub rule: Option<usize>,
    pub text: String,
}

#[allow(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
fn is_zero(count: &u64) -> bool {
    *count == 0
}

pub(crate) fn nanos(time: Duration) -> Nanos {
    time.as_nanos().try_into().unwrap_or(Nanos::MAX)
}

pub(crate) fn shortened(text: &str) -> String {
    // Most are short, and counting bytes is quicker.
    let end = (text.len() > LONGEST_TEXT).then(|| text.char_indices().nth(LONGEST_TEXT));
    end.flatten().map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}
