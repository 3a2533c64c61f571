//! All the agents of one inspector.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use crate::charts::Charts;
use crate::log::{Extent, Log, lock};
use crate::trace::{Report, Trace, VERSION};

/// How many agents are kept after their taps are dropped.
const GONE_KEPT: usize = 100;

/// What came of the latest load of some brains.
pub(crate) struct Outcome {
    #[cfg(feature = "brain")]
    pub brains: Vec<String>,
    pub reports: Vec<Arc<Report>>,
}

pub(crate) struct Hub {
    title: String,
    agents: Mutex<Agents>,
    pub charts: Mutex<Charts>,
    pub outcomes: Mutex<Vec<Outcome>>,
    order: AtomicU64,
    /// A game has none, and so takes no input.
    #[cfg(feature = "server")]
    pub sandbox: std::sync::OnceLock<std::sync::Weak<dyn Steered>>,
}

/// What takes input from the page.
#[cfg(feature = "server")]
pub(crate) trait Steered: Send + Sync {
    fn controls(&self) -> serde_json::Value;

    /// Gives the reason if it refuses the input.
    fn steer(&self, input: &[u8]) -> Result<(), String>;
}

#[derive(Default)]
struct Agents {
    logs: BTreeMap<u64, Arc<Log>>,
    gone: VecDeque<u64>,
    count: u64,
}

impl Hub {
    pub fn new() -> Self {
        let program = std::env::current_exe().unwrap_or_default();
        let title = program.file_stem().unwrap_or_default().to_string_lossy().into();
        let (agents, charts, outcomes, order) = Default::default();
        Self {
            title,
            agents,
            charts,
            outcomes,
            order,
            #[cfg(feature = "server")]
            sandbox: std::sync::OnceLock::new(),
        }
    }

    /// Agents have clocks of their own, so only this says which of two errors is the newer.
    pub fn next_order(&self) -> u64 {
        self.order.fetch_add(1, Relaxed) + 1
    }

    pub fn add(&self, name: &str, capacity: usize) -> Arc<Log> {
        let mut agents = lock(&self.agents);
        agents.count += 1;
        let log = Arc::new(Log::new(agents.count, name, capacity));
        agents.logs.insert(log.id, Arc::clone(&log));
        log
    }

    pub fn retire(&self, log: &Log) {
        log.is_gone.store(true, Relaxed);
        let Agents { logs, gone, .. } = &mut *lock(&self.agents);
        gone.push_back(log.id);
        if gone.len() > GONE_KEPT {
            gone.pop_front().and_then(|oldest| logs.remove(&oldest));
        }
    }

    #[cfg(feature = "server")]
    pub fn log(&self, id: u64) -> Option<Arc<Log>> {
        lock(&self.agents).logs.get(&id).cloned()
    }

    pub fn logs(&self) -> Vec<Arc<Log>> {
        lock(&self.agents).logs.values().cloned().collect()
    }

    pub fn trace(&self, logs: &[Arc<Log>], extent: Extent) -> Trace<'_> {
        let mut charts = Vec::new();
        let agents = logs.iter().map(|log| log.read(extent, &mut charts)).collect();
        Trace { version: VERSION, title: &self.title, charts, agents, reports: Vec::new() }
    }

    /// Every agent, and the reports.
    pub fn whole_trace(&self, extent: Extent) -> Trace<'_> {
        let reports = lock(&self.outcomes).iter().flat_map(|it| it.reports.clone()).collect();
        Trace { reports, ..self.trace(&self.logs(), extent) }
    }
}
