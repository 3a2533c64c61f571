//! What is kept of one agent. The game writes it, and the page reads it.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fsm_core::FsmEnum;
use fsm_core::explain::{self, Verdict};

use crate::trace::{
    Agent, Chart, Clause, Event, Events, Explanation, Fault, Judged, Kind, Nanos, Repeats,
    Standing, Step, Wait, shortened,
};

/// Steps without events replace each other within this time, and steps that repeat are counted. Otherwise what
/// happens on every update would push out all else.
const QUIET_SPAN: Nanos = 250_000_000;
const ERRORS_KEPT: usize = 20;
/// How long an agent counts as shown after a page has asked about it.
#[cfg(feature = "server")]
const SHOWN_FOR: Nanos = 1_000_000_000;

pub(crate) struct Log {
    pub id: u64,
    name: Arc<str>,
    pub now: AtomicI64,
    pub is_gone: AtomicBool,
    /// The page shows this agent, and has read its last explanation.
    pub is_asked: AtomicBool,
    /// A reader holds it only to copy pointers, so the game never waits for a browser.
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    steps: VecDeque<(Arc<Step>, Arc<Chart>)>,
    capacity: usize,
    dropped: u64,
    faults: u64,
    errors: VecDeque<Arc<Fault>>,
    shown_until: Nanos,
    is_lent: bool,
    /// It goes as soon as it may be untrue.
    explanation: Option<(Arc<Explanation>, Arc<Chart>)>,
}

/// How much of a log to read.
#[derive(Clone, Copy)]
pub(crate) enum Extent {
    #[cfg(feature = "server")]
    LastStep,
    From(u64),
}

/// Nothing here is left half done by a panic.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Log {
    pub fn new(id: u64, name: &str, capacity: usize) -> Self {
        let (now, is_gone, is_asked) = Default::default();
        let kept = Mutex::new(Kept { capacity, ..Kept::default() });
        Self { id, name: shortened(name).into(), now, is_gone, is_asked, kept }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Notes that a page shows this agent.
    #[cfg(feature = "server")]
    pub fn ask(&self) {
        lock(&self.kept).shown_until = self.now.load(Relaxed).saturating_add(SHOWN_FOR);
        self.is_asked.store(true, Relaxed);
    }

    pub fn add(&self, events: Events, missed: u64, standing: Standing, chart: &Arc<Chart>) {
        let at = self.now.load(Relaxed);
        let mut step = Step { at, chart: chart.id, events, missed, repeated: None, standing };
        let mut kept = lock(&self.kept);
        if kept.explanation.take_if(|(why, _)| is_overtaken(why, &step)).is_some()
            && at < kept.shown_until
        {
            self.is_asked.store(true, Relaxed);
        }
        if kept.is_replaced_by(&mut step) {
            kept.steps.pop_back();
        } else if kept.steps.len() == kept.capacity {
            kept.steps.pop_front();
            kept.dropped += 1;
        }
        kept.steps.push_back((Arc::new(step), Arc::clone(chart)));
    }

    /// An error of the next step. It is kept apart from the steps, and so outlasts them.
    pub fn count_fault(&self, order: u64, text: &str) {
        let (at, text, mut kept) = (self.now.load(Relaxed), shortened(text), lock(&self.kept));
        let step = kept.dropped + kept.steps.len() as u64;
        if kept.errors.len() == ERRORS_KEPT {
            kept.errors.pop_front();
        }
        kept.errors.push_back(Arc::new(Fault { order, at, step, text }));
        kept.faults += 1;
    }

    /// Adds an event that is none of the machine's own.
    pub fn remark(&self, kind: Kind, text: &str) {
        let last = lock(&self.kept).steps.back().cloned();
        if let Some((last, chart)) = last {
            self.add([Event::new(kind, text)].into(), 0, last.standing.clone(), &chart);
        }
    }

    pub fn explain<E: FsmEnum>(&self, why: &explain::Explanation<'_, E>) {
        let rules = why.rules().iter().map(|it| judged(why, it)).collect();
        // A step says more of what is paused.
        let waits = why.waits().iter().filter(|it| !matches!(it, explain::Wait::Paused { .. }));
        let waits = waits.map(|it| wait(why, it)).collect();
        let memories = as_text(why.memories());
        let mut kept = lock(&self.kept);
        kept.is_lent = true;
        kept.explanation = kept.steps.back().map(|(_, chart)| {
            let at = self.now.load(Relaxed);
            (
                Arc::new(Explanation { at, chart: chart.id, rules, waits, memories }),
                Arc::clone(chart),
            )
        });
    }

    /// Adds to `charts` those that it names.
    pub fn read(&self, extent: Extent, charts: &mut Vec<Arc<Chart>>) -> Agent {
        let kept = lock(&self.kept);
        let (skipped, errors, explanation) = match extent {
            #[cfg(feature = "server")]
            Extent::LastStep => (kept.steps.len().saturating_sub(1), 1, None),
            Extent::From(step) => {
                let skipped = step.saturating_sub(kept.dropped).try_into().unwrap_or(usize::MAX);
                (kept.steps.len().min(skipped), ERRORS_KEPT, kept.explanation.as_ref())
            }
        };
        let steps = kept.steps.range(skipped..);
        for chart in steps.clone().map(|it| &it.1).chain(explanation.map(|it| &it.1)) {
            if charts.iter().rev().all(|it| it.id != chart.id) {
                charts.push(Arc::clone(chart));
            }
        }
        Agent {
            id: self.id,
            name: Arc::clone(&self.name),
            now: self.now.load(Relaxed),
            gone: self.is_gone.load(Relaxed),
            lent: kept.is_lent,
            faults: kept.faults,
            errors: kept
                .errors
                .range(kept.errors.len().saturating_sub(errors)..)
                .cloned()
                .collect(),
            first: kept.dropped + skipped as u64,
            steps: steps.map(|it| Arc::clone(&it.0)).collect(),
            explanation: explanation.map(|it| Arc::clone(&it.0)),
        }
    }
}

impl Kept {
    /// Whether `step` takes the place of the last one. If it repeats that one, it is made to count both.
    fn is_replaced_by(&self, step: &mut Step) -> bool {
        let mut latest = self.steps.iter().rev().map(|it| &it.0);
        if step.events.is_empty() {
            let is_last_quiet = latest.next().is_some_and(|it| it.events.is_empty());
            return is_last_quiet && latest.next().is_some_and(|it| step.at - it.at < QUIET_SPAN);
        }
        if let Some(name) = setting(step) {
            // A slider that is dragged takes one step.
            return latest
                .next()
                .is_some_and(|it| setting(it) == Some(name) && step.at - it.at < QUIET_SPAN);
        }
        let can_repeat = step
            .events
            .iter()
            .all(|it| it.stays() || [Kind::Note, Kind::Action].contains(&it.kind));
        let Some(last) = latest.next().filter(|_| can_repeat) else { return false };
        let Repeats { times, until } =
            last.repeated.unwrap_or(Repeats { times: 0, until: last.at });
        let is_repeat = step.at - until < QUIET_SPAN
            && (step.chart, &step.events, &step.standing)
                == (last.chart, &last.events, &last.standing);
        if is_repeat {
            (step.at, step.repeated) =
                (last.at, Some(Repeats { times: times + 1, until: step.at }));
        }
        is_repeat
    }
}

/// The name of the number that a designer has set, if that is what the step is.
fn setting(step: &Step) -> Option<&str> {
    let event = step.events.first().filter(|it| it.kind == Kind::Setting)?;
    Some(event.text.rsplit_once(" = ")?.0)
}

/// Whether the machine has moved since it was explained, or has taken a rule that was said not to hold.
fn is_overtaken(why: &Explanation, step: &Step) -> bool {
    step.events.iter().any(|event| match &event.taken {
        Some(taken) if event.stays() => {
            why.rules.iter().any(|it| Some(it.rule) == taken.rule && it.verdict != "fires")
        }
        _ => matches!(event.kind, Kind::Transition | Kind::Other),
    })
}

fn as_text(numbers: &[(String, f32)]) -> Vec<(String, String)> {
    numbers.iter().map(|(name, value)| (name.clone(), value.to_string())).collect()
}

fn judged<E: FsmEnum>(
    why: &explain::Explanation<'_, E>,
    it: &explain::JudgedRule<'_, E::Key>,
) -> Judged {
    let clause = |clause: &explain::Clause| Clause {
        text: shortened(&clause.text),
        holds: clause.holds,
        values: as_text(&clause.values),
    };
    Judged {
        rule: it.rule.index,
        verdict: match it.verdict {
            Verdict::Fires | Verdict::Acts | Verdict::Queues | Verdict::MayBeDrawn => "fires",
            Verdict::DoesNotHold | Verdict::OtherMessage => "false",
            Verdict::EarlierRuleHolds | Verdict::StateLeft | Verdict::HandledBelow => "untried",
            _ => "held",
        },
        text: shortened(&why.__display_verdict(it).to_string()),
        clauses: it.clauses.iter().map(clause).collect(),
    }
}

fn wait<E: FsmEnum>(why: &explain::Explanation<'_, E>, it: &explain::Wait<'_, E::Key>) -> Wait {
    let rule = match *it {
        explain::Wait::Timer { rule, .. } => rule,
        explain::Wait::Spent { rule, .. } => Some(rule),
        _ => None,
    };
    Wait { rule: rule.map(|it| it.index), text: shortened(&why.__display_wait(it).to_string()) }
}
