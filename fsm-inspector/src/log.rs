//! What is kept of one agent. The game writes it, and the page reads it.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fsm_core::FsmEnum;
use fsm_core::explain::{self, Verdict};

use crate::trace::{
    Agent, Chart, Clause, Event, Events, Explanation, Fault, Judged, Kind, Nanos, Standing, Step,
    Wait, shortened,
};

/// Steps without events replace each other within this time, or a timer that is set on every
/// update would push out all else.
const QUIET_SPAN: Nanos = 250_000_000;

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
    last_fault: Option<Arc<Fault>>,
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

    pub fn add(&self, events: Events, missed: u64, standing: Standing, chart: &Arc<Chart>) {
        let at = self.now.load(Relaxed);
        let step = Arc::new(Step { at, chart: chart.id, events, missed, standing });
        let mut kept = lock(&self.kept);
        let mut latest = kept.steps.iter().rev().map(|it| &it.0);
        let is_quiet = |it: &&Arc<Step>| it.events.is_empty();
        if step.events.is_empty()
            && latest
                .next()
                .filter(is_quiet)
                .and(latest.next())
                .is_some_and(|it| at - it.at < QUIET_SPAN)
        {
            kept.steps.pop_back();
        } else if kept.steps.len() == kept.capacity {
            kept.steps.pop_front();
            kept.dropped += 1;
        }
        kept.steps.push_back((step, Arc::clone(chart)));
    }

    /// It is kept apart from the steps, and so outlasts them.
    pub fn count_fault(&self, text: &str) {
        let fault = Arc::new(Fault { at: self.now.load(Relaxed), text: shortened(text) });
        let mut kept = lock(&self.kept);
        (kept.faults, kept.last_fault) = (kept.faults + 1, Some(fault));
    }

    /// Adds an event that is none of the machine's own.
    pub fn remark(&self, kind: Kind, text: &str) {
        let last = lock(&self.kept).steps.back().cloned();
        if let Some((last, chart)) = last {
            let event = Event { kind, text: shortened(text), cause: None, taken: None };
            self.add([event].into(), 0, last.standing.clone(), &chart);
        }
    }

    pub fn explain<E: FsmEnum>(&self, why: &explain::Explanation<'_, E>) {
        let rules = why.rules().iter().map(|it| judged(why, it)).collect();
        let waits = why.waits().iter().map(|it| wait(why, it)).collect();
        let mut kept = lock(&self.kept);
        kept.explanation = kept.steps.back().map(|(_, chart)| {
            let at = self.now.load(Relaxed);
            (Arc::new(Explanation { at, chart: chart.id, rules, waits }), Arc::clone(chart))
        });
    }

    /// Adds to `charts` those that it names.
    pub fn read(&self, extent: Extent, charts: &mut Vec<Arc<Chart>>) -> Agent {
        let kept = lock(&self.kept);
        let (skipped, explanation) = match extent {
            #[cfg(feature = "server")]
            Extent::LastStep => (kept.steps.len().saturating_sub(1), None),
            Extent::From(step) => {
                let skipped = step.saturating_sub(kept.dropped).try_into().unwrap_or(usize::MAX);
                (kept.steps.len().min(skipped), kept.explanation.as_ref())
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
            faults: kept.faults,
            last_fault: kept.last_fault.clone(),
            first: kept.dropped + skipped as u64,
            steps: steps.map(|it| Arc::clone(&it.0)).collect(),
            explanation: explanation.map(|it| Arc::clone(&it.0)),
        }
    }
}

fn judged<E: FsmEnum>(
    why: &explain::Explanation<'_, E>,
    it: &explain::JudgedRule<'_, E::Key>,
) -> Judged {
    let clause = |clause: &explain::Clause| Clause {
        text: shortened(&clause.text),
        holds: clause.holds,
        values: clause
            .values
            .iter()
            .map(|(name, value)| (name.clone(), value.to_string()))
            .collect(),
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
