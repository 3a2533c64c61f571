//! The last things that a machine did, as a timeline.

use std::collections::VecDeque;
use std::fmt::{self, Arguments as Words, Debug, Write};
use std::time::Duration;

use fsm_core::chart::{Target, Trigger};
use fsm_core::observe::{FsmEvent, FsmObserver, FsmView};
use fsm_core::{FsmEnum, Hook};

use crate::text::OneLine;

/// Stands between a summary and its cause.
const BY: &str = ", by ";

/// An observer that keeps a machine's latest entries, exits, pauses, resumes, transitions, refusals,
/// failures, messages, restores and reloads.
///
/// It displays as a timeline. Times are game times, counted from when it began to watch. Messages
/// must be `Debug`.
///
/// ```
/// use fsm_core::prelude::*;
/// use fsm_tools::Recorder;
/// use std::time::Duration;
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
/// #[fsm(state = ())]
/// enum Bomb { #[fsm(after(Duration::from_secs(3) => Gone))] Lit, Gone }
///
/// let mut fsm = FsmManager::<Bomb>::new().with_observer(Recorder::new(3));
/// fsm.start(&mut ())?;
/// fsm.update(&mut (), Duration::from_secs(3))?;
///
/// let lines: Vec<_> = fsm.observer().records().map(ToString::to_string).collect();
/// assert_eq!(lines, [
///     "   3.000s  Lit -> Gone, by a timer of Lit (after 3s)",
///     "   3.000s    exit Lit",
///     "   3.000s    enter Gone",
/// ]);
/// # Ok::<(), FsmError<Bomb>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Recorder {
    records: VecDeque<Record>,
    capacity: usize,
    /// A bit for each kind.
    kept: u32,
    now: Duration,
}

/// One thing that a machine did. It displays as one line: the time, and then the text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Record {
    time: Duration,
    kind: RecordKind,
    text: String,
    summary_end: usize,
    cause_end: usize,
}

/// What a [`Record`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RecordKind {
    /// A transition, a start or a stop began.
    Transition,
    /// A state was entered.
    Enter,
    /// A state was exited.
    Exit,
    /// A queued transition had to wait.
    Queued,
    /// A request was refused.
    Refused,
    /// The delivery of a message began.
    Message,
    /// Nobody handled a message.
    Unhandled,
    /// A hook handled a message. A rule that does so shows in its transition.
    Handled,
    /// The machine had been restored from a snapshot.
    Restored,
    /// The machine moved onto another chart.
    Reloaded,
    /// A queued transition was dropped, since its time had passed.
    Expired,
    /// A state was paused.
    Pause,
    /// A state was resumed.
    Resume,
    /// A hook failed.
    Failed,
    /// A state of a sub-machine was entered, paused, resumed or exited.
    Inner,
    /// A rule was taken that finishes, or a brain's that has no target.
    Acted,
}

impl Recorder {
    /// A recorder that keeps the last `capacity` records.
    #[must_use]
    pub fn new(capacity: usize) -> Self {
        Self { records: VecDeque::new(), capacity, kept: u32::MAX, now: Duration::ZERO }
    }

    /// Leaves out these kinds from now on, so that the rest reach further back.
    #[must_use]
    pub fn ignoring(mut self, kinds: impl IntoIterator<Item = RecordKind>) -> Self {
        self.kept &= !kinds.into_iter().fold(0, |bits, kind| bits | kind.bit());
        self
    }

    /// Leaves out every kind but these from now on.
    #[must_use]
    pub fn only(mut self, kinds: impl IntoIterator<Item = RecordKind>) -> Self {
        self.kept = kinds.into_iter().fold(0, |bits, kind| bits | kind.bit());
        self
    }

    /// The records, oldest first.
    #[must_use]
    pub fn records(&self) -> impl DoubleEndedIterator<Item = &Record> + ExactSizeIterator {
        self.records.iter()
    }

    /// Forgets the records. Time goes on.
    pub fn clear(&mut self) {
        self.records.clear();
    }

    fn record(&mut self, kind: RecordKind, summary: Words<'_>, cause: Words<'_>, more: Words<'_>) {
        if self.capacity == 0 || self.kept & kind.bit() == 0 {
            return;
        }
        // A full ring writes over its oldest text, and so stops allocating.
        let oldest = (self.records.len() == self.capacity).then(|| self.records.pop_front());
        let mut text = oldest.flatten().map(|record| record.text).unwrap_or_default();
        text.clear();
        let [summary_end, cause_end, _] = [summary, cause, more].map(|words| {
            _ = OneLine(&mut text).write_fmt(words);
            text.len()
        });
        self.records.push_back(Record { time: self.now, kind, text, summary_end, cause_end });
    }
}

impl RecordKind {
    fn bit(self) -> u32 {
        1 << self as u32
    }
}

impl Default for Recorder {
    /// Keeps the last 100 records.
    fn default() -> Self {
        Self::new(100)
    }
}

impl<E: FsmEnum<Message: Debug>> FsmObserver<E> for Recorder {
    fn observe(&mut self, event: &FsmEvent<'_, E>, machine: FsmView<'_, E>) {
        macro_rules! record {
            ($kind:ident, [$($summary:tt)*], [$($cause:tt)*], [$($more:tt)*]) => {
                self.record(
                    RecordKind::$kind,
                    format_args!($($summary)*),
                    format_args!($($cause)*),
                    format_args!($($more)*),
                )
            };
            ($kind:ident, $($summary:tt)*) => { record!($kind, [$($summary)*], [""], [""]) };
        }
        let chart = machine.chart();
        let name = |state: Option<E>, otherwise| Or(state.map(|it| chart.display(it)), otherwise);
        let key_name =
            |state: Option<E::Key>, otherwise| state.map_or(otherwise, |it| chart.name(it));
        match *event {
            FsmEvent::Tick { dt, .. } => self.now = self.now.saturating_add(dt),
            FsmEvent::Hook { state, hook: Hook::Enter, .. } => {
                record!(Enter, "enter {}", name(state, "the global state"));
            }
            FsmEvent::Hook { state, hook: Hook::Exit, .. } => {
                record!(Exit, "exit {}", name(state, "the global state"));
            }
            FsmEvent::Hook { state, hook: Hook::Pause, .. } => {
                record!(Pause, "pause {}", name(state, "the global state"));
            }
            FsmEvent::Hook { state, hook: Hook::Resume, .. } => {
                record!(Resume, "resume {}", name(state, "the global state"));
            }
            FsmEvent::Inner { state, inner, hook, .. } => {
                let verb = match hook {
                    Hook::Enter => "enter",
                    Hook::Pause => "pause",
                    Hook::Resume => "resume",
                    _ => "exit",
                };
                record!(Inner, "{verb} {inner:?} in {}", name(state, "the global state"));
            }
            FsmEvent::Failed { error, .. } => record!(Failed, "{error}"),
            FsmEvent::Transition { from, to, resumed, cause, rule, .. } => {
                let destination = name(to.and_then(Target::state).or(resumed), "(stop)");
                let (from, to) = (name(from, "(start)"), Destination(destination, to));
                let cause = cause.display(chart);
                match rule.filter(|rule| rule.trigger != Trigger::To).map(|rule| rule.label()) {
                    None => {
                        record!(Transition, ["{from} -> {to}"], ["{BY}{cause}"], [""]);
                    }
                    Some(label) => {
                        record!(Transition, ["{from} -> {to}"], ["{BY}{cause}"], [" ({label})"]);
                    }
                }
            }
            FsmEvent::Acted { rule, .. } => {
                let verb = if rule.to == Target::Finish { "finishes" } else { "stays" };
                record!(Acted, "{} {verb} ({})", key_name(rule.from, "the machine"), rule.label());
            }
            FsmEvent::Queued { to, .. } if waits_for_cooldown(to, machine) => {
                record!(Queued, "{} queued until its cooldown is over", chart.display(to));
            }
            FsmEvent::Queued { state, to, .. } => {
                record!(
                    Queued,
                    "{} queued until {} can exit",
                    chart.display(to),
                    chart.display(state)
                );
            }
            FsmEvent::Expired { to, .. } if waits_for_cooldown(to, machine) => {
                record!(
                    Expired,
                    "{} is no longer queued: it was not ready in time",
                    chart.display(to)
                );
            }
            FsmEvent::Expired { state, to, .. } => {
                record!(
                    Expired,
                    "{} is no longer queued: {} could not exit in time",
                    chart.display(to),
                    chart.display(state)
                );
            }
            FsmEvent::Refused { to, cause, error, .. } => {
                let (to, cause) = (key_name(to, "a request"), cause.display(chart));
                record!(Refused, ["refused {to}"], ["{BY}{cause}"], [": {error}"]);
            }
            FsmEvent::Message { message, .. } => record!(Message, "message {message:?}"),
            FsmEvent::Unhandled { message, .. } => record!(Unhandled, "nobody handled {message:?}"),
            FsmEvent::Handled { state, message, .. } => {
                record!(Handled, "{} handled {message:?}", name(state, "the global state"));
            }
            FsmEvent::Restored { .. } => record!(Restored, "restored from a snapshot"),
            FsmEvent::Reloaded { .. } => record!(Reloaded, "reloaded as {}", chart.title()),
            _ => {}
        }
    }
}

fn waits_for_cooldown<E: FsmEnum>(target: E, machine: FsmView<'_, E>) -> bool {
    let target = target.to_key();
    machine.cooldowns().any(|it| it.state == target)
        || (machine.is_in(target) && machine.chart().cooldown(target).is_some())
}

/// A state, or the words for none.
struct Or<T>(Option<T>, &'static str);

impl<T: fmt::Display> fmt::Display for Or<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self(Some(state), _) => state.fmt(f),
            Self(None, words) => f.write_str(words),
        }
    }
}

/// Where a transition leads, and how it gets there.
struct Destination<T, E>(T, Option<Target<E>>);

impl<T: fmt::Display, E: Copy> fmt::Display for Destination<T, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self(name, Some(Target::Pop)) => write!(f, "pop() to {name}"),
            Self(name, Some(target)) => write!(f, "{}", target.map(|_| name)),
            Self(name, None) => name.fmt(f),
        }
    }
}

impl fmt::Display for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line_break = "";
        for record in &self.records {
            write!(f, "{line_break}{record}")?;
            line_break = "\n";
        }
        Ok(())
    }
}

impl Record {
    /// The game time since the recorder began to watch.
    #[must_use]
    pub fn time(&self) -> Duration {
        self.time
    }

    /// What it is about.
    #[must_use]
    pub fn kind(&self) -> RecordKind {
        self.kind
    }

    /// What happened, on one line and without the time. The wording may change between releases.
    #[must_use]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The start of the text, without the cause, rule or error: `Patrol -> Chase`.
    #[must_use]
    pub fn summary(&self) -> &str {
        &self.text[..self.summary_end]
    }

    /// Who asked for a transition, made or refused: `on_update of Patrol`.
    #[must_use]
    pub fn cause(&self) -> Option<&str> {
        self.text[self.summary_end..self.cause_end].strip_prefix(BY)
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use RecordKind::{Enter, Exit, Handled, Inner, Pause, Resume, Unhandled};

        let follows =
            matches!(self.kind, Enter | Exit | Pause | Resume | Inner | Handled | Unhandled);
        let indent = if follows { "  " } else { "" };
        let (secs, millis) = (self.time.as_secs(), self.time.subsec_millis());
        write!(f, "{secs:4}.{millis:03}s  {indent}{}", self.text)
    }
}
