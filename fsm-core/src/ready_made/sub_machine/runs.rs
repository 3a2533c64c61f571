//! The inner manager of each visit, and how those are saved.

use crate::base::per_visit::PerVisit;
use crate::base::time::Moment;
use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::chart::key::FsmEnum;
use crate::manager::FsmManager;
use crate::observe::Relay;
use crate::run::Run;
use crate::save::record::{Restorer, Saver};
use crate::state_set::FsmStateSet;

pub(super) type Inner<I, S, O> = FsmManager<I, S, (O, Relay)>;
type Make<I, S, O> = dyn Fn() -> FsmManager<I, S, O> + Send + Sync;

/// The names of the values in a snapshot.
const MACHINE: &str = "machine";
const IS_RESTING: &str = "machine rests";
const LAG: &str = "machine lags";

/// How a game engine whose ids differ from one run to the next notes those in the variants' fields, and mends them.
pub(super) struct Ids<V> {
    pub(super) note: fn(Vec<V>, &mut Saver<'_>),
    pub(super) mend: fn(Vec<&mut V>, &mut Restorer<'_>),
}

pub(super) struct Runs<I: FsmEnum, S, O> {
    make: Box<Make<I, S, O>>,
    /// The first is there before and between visits, so that every snapshot holds what its states remember.
    visits: PerVisit<InnerRun<I, S, O>>,
}

pub(super) struct InnerRun<I: FsmEnum, S, O> {
    pub(super) manager: Inner<I, S, O>,
    pub(super) phase: Phase,
    /// The moment of its visit that the inner machine has been brought to. Time that a visit begins or resumes
    /// with is passed on in the next update.
    pub(super) reached: Moment,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    /// It has no visit, or a restore found nothing for it.
    Unstarted,
    Started,
    /// Its machine has ended, and its state has done what follows from that.
    Resting,
}

impl<I: FsmEnum, S, O> InnerRun<I, S, O> {
    fn new(manager: FsmManager<I, S, O>) -> Self {
        let manager = manager.__map_observer(|own| (own, Relay::default()));
        Self { manager, phase: Phase::Unstarted, reached: Moment::ZERO }
    }
}

impl<I: FsmEnum, S, O> Runs<I, S, O> {
    pub(super) fn new(make: Box<Make<I, S, O>>) -> Self {
        Self { visits: PerVisit::new(InnerRun::new(make())), make }
    }

    pub(super) fn get(&self, depth: usize) -> Option<&InnerRun<I, S, O>> {
        self.visits.get(depth)
    }

    pub(super) fn latest(&self) -> &InnerRun<I, S, O> {
        self.visits.latest()
    }

    pub(super) fn all_mut(&mut self) -> impl Iterator<Item = &mut InnerRun<I, S, O>> {
        self.visits.values_mut()
    }
}

impl<I: FsmEnum, S: FsmStateSet<Key = I>, O> Runs<I, S, O> {
    pub(super) fn at(&mut self, depth: usize) -> &mut InnerRun<I, S, O> {
        self.visits.at(depth, |first| InnerRun::new((self.make)().following(&first.manager)))
    }

    pub(super) fn end(&mut self, depth: usize) {
        self.at(depth).phase = Phase::Unstarted;
        self.visits.truncate(depth);
    }

    pub(super) fn save(&self, save: &mut Saver<'_>, ids: Option<&Ids<I::__Value>>) {
        if let Some(ids) = ids {
            let runs = (0..).map_while(|depth| self.get(depth)).map(|it| &it.manager.machine.run);
            (ids.note)(runs.flat_map(Run::saved_values).collect(), save);
        }
        if !save.has_visit() {
            save.put_machine(MACHINE, &self.latest().manager);
        }
        for (depth, run) in save.visits().filter_map(|depth| Some((depth, self.get(depth)?))) {
            let save = &mut save.of_visit(depth);
            if run.phase != Phase::Unstarted {
                save.put_bytes(IS_RESTING, &[u8::from(run.phase == Phase::Resting)]);
            }
            let lag = save.now().since(run.reached);
            if lag > 0 && run.phase != Phase::Unstarted && save.label(LAG).owner.state().is_some() {
                save.put_bytes(LAG, &lag.to_le_bytes());
            }
            save.put_machine(MACHINE, &run.manager);
        }
    }

    pub(super) fn restore(&mut self, save: &mut Restorer<'_>, ids: Option<&Ids<I::__Value>>) {
        let visits = save.visits();
        self.visits.truncate(visits.end);
        if visits.is_empty() {
            self.at(0).restore(save);
        }
        for depth in visits {
            self.at(depth).restore(&mut save.of_visit(depth));
        }
        if let Some(ids) = ids {
            let values = self.all_mut().flat_map(|it| it.manager.machine.run.values.all_mut());
            (ids.mend)(values.collect(), save);
        }
    }
}

impl<I: FsmEnum, S: FsmStateSet<Key = I>, O> InnerRun<I, S, O> {
    fn restore(&mut self, save: &mut Restorer<'_>) {
        let is_readable = save.get_machine(MACHINE, &mut self.manager) || !save.contains(MACHINE);
        let lag = save.get_bytes(LAG, |bytes| bytes.try_into().map(u64::from_le_bytes));
        self.reached = save.now().minus(lag.unwrap_or(0));
        self.phase = match save.get_bytes(IS_RESTING, <[u8; 1]>::try_from).filter(|_| is_readable) {
            Some([0]) => Phase::Started,
            Some(_) => Phase::Resting,
            None => Phase::Unstarted,
        };
    }
}
