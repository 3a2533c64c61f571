//! The inner manager of each visit, and how those are saved.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::time::Duration;

use crate::key::FsmKey;
use crate::manager::FsmManager;
use crate::observe::Relay;
use crate::state_data::{Restorer, Saver};
use crate::state_set::FsmStateSet;

pub(super) type Inner<I, S, O> = FsmManager<I, S, (O, Relay)>;
type Make<I, S, O> = dyn Fn() -> FsmManager<I, S, O> + Send + Sync;

/// The names of the values in a snapshot.
const MACHINE: &str = "machine";
const IS_RESTING: &str = "machine rests";

pub(super) struct Runs<I: FsmKey, S, O> {
    make: Box<Make<I, S, O>>,
    /// It is there before and between visits, so that every snapshot holds what its states remember.
    first: InnerRun<I, S, O>,
    /// One for each visit that is pushed over another.
    later: Vec<InnerRun<I, S, O>>,
}

pub(super) struct InnerRun<I: FsmKey, S, O> {
    depth: usize,
    pub(super) manager: Inner<I, S, O>,
    pub(super) phase: Phase,
    /// The visit's time when it began or resumed. A later update in that call has had no `dt`.
    pub(super) since: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    /// It has no visit, or a restore found nothing for it.
    Unstarted,
    Started,
    /// Its machine has ended, and its state has done what follows from that.
    Resting,
}

impl<I: FsmKey, S, O> InnerRun<I, S, O> {
    fn new(depth: usize, manager: FsmManager<I, S, O>) -> Self {
        let manager = manager.__map_observer(|own| (own, Relay::default()));
        Self { depth, manager, phase: Phase::Unstarted, since: Duration::ZERO }
    }
}

impl<I: FsmKey, S, O> Runs<I, S, O> {
    pub(super) fn new(make: Box<Make<I, S, O>>) -> Self {
        Self { first: InnerRun::new(0, make()), later: Vec::new(), make }
    }

    pub(super) fn get(&self, depth: usize) -> Option<&InnerRun<I, S, O>> {
        self.later.iter().chain([&self.first]).rfind(|run| run.depth == depth)
    }

    pub(super) fn at(&mut self, depth: usize) -> &mut InnerRun<I, S, O> {
        if depth == 0 {
            return &mut self.first;
        }
        let found = self.later.iter().rposition(|run| run.depth == depth).unwrap_or_else(|| {
            self.later.push(InnerRun::new(depth, (self.make)()));
            self.later.len() - 1
        });
        &mut self.later[found]
    }

    pub(super) fn latest(&self) -> &InnerRun<I, S, O> {
        self.later.iter().max_by_key(|run| run.depth).unwrap_or(&self.first)
    }

    pub(super) fn all_mut(&mut self) -> impl Iterator<Item = &mut InnerRun<I, S, O>> {
        [&mut self.first].into_iter().chain(&mut self.later)
    }

    pub(super) fn end(&mut self, depth: usize) {
        self.at(depth).phase = Phase::Unstarted;
        self.later.retain(|run| run.depth < depth);
    }
}

impl<I: FsmKey, S: FsmStateSet<Key = I>, O> Runs<I, S, O> {
    pub(super) fn save(&self, save: &mut Saver<'_>) {
        if !save.has_visit() {
            save.put_machine(MACHINE, &self.first.manager);
        }
        for run in save.visits().filter_map(|depth| self.get(depth)) {
            let save = &mut save.of_visit(run.depth);
            if run.phase != Phase::Unstarted {
                save.put_bytes(IS_RESTING, &[u8::from(run.phase == Phase::Resting)]);
            }
            save.put_machine(MACHINE, &run.manager);
        }
    }

    pub(super) fn restore(&mut self, save: &mut Restorer<'_>) {
        let visits = save.visits();
        self.later.retain(|run| visits.contains(&run.depth));
        if visits.is_empty() {
            self.first.restore(save);
        }
        for depth in visits {
            self.at(depth).restore(&mut save.of_visit(depth));
        }
    }
}

impl<I: FsmKey, S: FsmStateSet<Key = I>, O> InnerRun<I, S, O> {
    fn restore(&mut self, save: &mut Restorer<'_>) {
        let is_readable = save.get_machine(MACHINE, &mut self.manager) || !save.contains(MACHINE);
        self.since = Duration::ZERO;
        self.phase = match save.get_bytes(IS_RESTING, <[u8; 1]>::try_from).filter(|_| is_readable) {
            Some([0]) => Phase::Started,
            Some(_) => Phase::Resting,
            None => Phase::Unstarted,
        };
    }
}
