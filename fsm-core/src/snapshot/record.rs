//! What a snapshot holds in memory, and how that is copied from and to a run of the same chart.

use alloc::vec::Vec;

use crate::chart_data::{History, Names, RuleKind};
use crate::id::{Owner, RuleId, StateId};
use crate::key::FsmKey;
use crate::run::{Global, Run, RunningTimer};
use crate::state_data::StateData;
use crate::time::Moment;
use crate::visit::{Place, Visit};

/// Its ids are positions in `names`. If those are a chart's own, the record was taken from a run of
/// that chart and fits it. Any other record may say anything, and has to be fitted first.
pub(super) struct Record {
    pub(super) names: Names,
    pub(super) source: Source,
    pub(super) global_enabled: bool,
    /// In chart order.
    pub(super) visits: Vec<RecordedVisit>,
    pub(super) history: Vec<Remembered>,
    /// In the order in which they would fire.
    pub(super) timers: Vec<RecordedTimer>,
    pub(super) plans: Vec<Plan>,
    pub(super) data: StateData,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only a save is of another version"))]
pub(super) enum Source {
    /// A run, or a save of today's version.
    Current,
    /// It lacks the leaves, the parents in history, the setters of timers, and what is spent.
    Version1,
    /// Nothing else of it could be read.
    UnknownVersion(u32),
}

#[derive(Clone, Copy)]
pub(super) struct RecordedVisit {
    pub(super) state: StateId,
    pub(super) nanos: u64,
    pub(super) previous: Option<StateId>,
    pub(super) is_leaf: bool,
}

/// The last child of a parent that is not active.
#[derive(Clone, Copy)]
pub(super) struct Remembered {
    pub(super) parent: Option<StateId>,
    pub(super) child: StateId,
}

#[derive(Clone, Copy)]
pub(super) struct RecordedTimer {
    pub(super) owner: Owner,
    pub(super) to: StateId,
    pub(super) nanos_left: u64,
    pub(super) setter: Setter,
    /// An earlier one has the same owner and target.
    pub(super) is_overtaken: bool,
    pub(super) rank: (Moment, u64),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setter {
    Hook,
    /// A save does not say which `after` it was.
    After(Option<RuleId>),
}

/// What a visit has, beside its timers. Queued states come first.
#[derive(Clone, Copy)]
pub(super) enum Plan {
    /// Its owner follows from the active states.
    Queued {
        to: StateId,
        /// For how many nanoseconds more it is tried.
        lasts: Option<u64>,
    },
    Sequence {
        owner: Owner,
        place: Place,
    },
    Unentered {
        owner: Owner,
    },
    /// An `after` that has fired or been cancelled, which tells it from one that is new.
    Spent {
        state: StateId,
        to: StateId,
    },
    /// A computed `after` that is new, and whose timer the next call sets.
    Unset {
        state: StateId,
        to: StateId,
    },
    /// The one thing here that belongs to no visit.
    Cooldown {
        state: StateId,
        nanos_left: u64,
    },
}

impl Record {
    /// That of a stopped machine.
    pub(super) fn new(names: Names, source: Source) -> Self {
        Self {
            names,
            source,
            global_enabled: false,
            visits: Vec::new(),
            history: Vec::new(),
            timers: Vec::new(),
            plans: Vec::new(),
            data: StateData::default(),
        }
    }

    pub(super) fn of<E: FsmKey>(run: &Run<E>) -> Self {
        let mut record = Self::new(run.chart.data().names.clone(), Source::Current);
        record.visits.reserve_exact(run.active().count());
        record.copy_from(run);
        record
    }

    /// Whether `owner` has a visit, in a record that fits its chart.
    pub(super) fn is_active(&self, owner: Owner) -> bool {
        match owner {
            Owner::Root => self.global_enabled,
            Owner::State(state) => self.visits.binary_search_by_key(&state, |it| it.state).is_ok(),
        }
    }

    /// Replaces all but the states' own data.
    #[inline]
    pub(super) fn copy_from<E: FsmKey>(&mut self, run: &Run<E>) {
        self.names.clone_from(&run.chart.data().names);
        (self.source, self.global_enabled) = (Source::Current, run.global != Global::Off);
        self.visits.clear();
        self.timers.clear();
        self.plans.clear();
        self.copy_history(run, |child| !run.is_active(child) && can_resume(run, child));
        if run.is_urgent() {
            self.plans.extend(
                run.queued().map(|(_, it)| Plan::Queued { to: it.target, lasts: run.lasts(it) }),
            );
            self.plans
                .extend(run.unset_timers().iter().map(|&(state, to)| Plan::Unset { state, to }));
        }
        self.copy_plans(run, Owner::Root);
        for state in run.active() {
            let Visit { nanos, previous, .. } = run.visit(state);
            let is_leaf = run.chart.node(state).is_leaf();
            self.visits.push(RecordedVisit { state, nanos, previous, is_leaf });
            self.copy_plans(run, state.owner());
        }
        for (state, nanos_left) in run.cooldowns() {
            self.plans.push(Plan::Cooldown { state, nanos_left });
        }
        self.timers.sort_unstable_by_key(|timer| timer.rank);
    }

    #[inline]
    pub(super) fn copy_history<E: FsmKey>(
        &mut self,
        run: &Run<E>,
        matters: impl Fn(StateId) -> bool,
    ) {
        self.history.clear();
        for &child in run.history.as_ref().iter().flatten() {
            if matters(child) {
                self.history
                    .push(Remembered { parent: run.chart.node(child).parent.state(), child });
            }
        }
    }

    #[inline(always)]
    fn copy_plans<E: FsmKey>(&mut self, run: &Run<E>, owner: Owner) {
        run.each_timer_of(owner, |timer| self.timers.push(timer.into()));
        if let Some(place) = run.plans(owner).and_then(|plans| plans.place) {
            self.plans.push(Plan::Sequence { owner, place: Place { head_start: 0, ..place } });
        }
        if run.is_unentered(owner) {
            self.plans.push(Plan::Unentered { owner });
        } else if let Owner::State(state) = owner
            && run.chart.uses().timers
        {
            for (_, to) in run.chart.declared(owner, RuleKind::After) {
                if run.is_spent(state, to) {
                    self.plans.push(Plan::Spent { state, to });
                }
            }
        }
    }

    /// Overwrites a run of the record's own chart, in the space that it has.
    #[inline]
    pub(super) fn copy_to<E: FsmKey>(&self, run: &mut Run<E>) {
        debug_assert!(self.names.are_of_one_chart(&run.chart.data().names));
        run.reset();
        run.global = if self.global_enabled { Global::On } else { Global::Off };
        for &RecordedVisit { state, nanos, previous, .. } in &self.visits {
            *run.visit_mut(state) = Visit { nanos, state: Some(state), previous, is_new: false };
            run.remember(state);
        }
        for remembered in &self.history {
            run.remember(remembered.child);
        }
        for timer in &self.timers {
            let rule = if let Setter::After(rule) = timer.setter { rule } else { None };
            run.resume_timer(timer.owner, timer.to, timer.nanos_left, rule);
        }
        for &plan in &self.plans {
            match plan {
                Plan::Queued { to, lasts } => {
                    if let Some(route) = run.route(to) {
                        run.queue(route.exited, to, lasts);
                    }
                }
                Plan::Sequence { owner, place } => run.set_place(owner, place),
                Plan::Unentered { owner } => run.mark_unentered(owner),
                Plan::Unset { state, to } => run.defer_timers(state, to),
                Plan::Cooldown { state, nanos_left } => run.start_cooldown(state, nanos_left),
                Plan::Spent { .. } => {}
            }
        }
        run.debug_check();
    }
}

impl Clone for Record {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.names.clone(), self.source);
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, other: &Self) {
        let Self { names, source, global_enabled, visits, history, timers, plans, data } = other;
        self.names.clone_from(names);
        (self.source, self.global_enabled) = (*source, *global_enabled);
        self.visits.clone_from(visits);
        self.history.clone_from(history);
        self.timers.clone_from(timers);
        self.plans.clone_from(plans);
        self.data.clone_from(data);
    }
}

impl From<RunningTimer> for RecordedTimer {
    #[inline]
    fn from(RunningTimer { owner, timer, nanos_left, is_overtaken }: RunningTimer) -> Self {
        let setter = if timer.rule.is_some() { Setter::After(timer.rule) } else { Setter::Hook };
        Self { owner, to: timer.target, nanos_left, setter, is_overtaken, rank: timer.rank() }
    }
}

/// Whether some history can still ask for this remembered child.
fn can_resume<E: FsmKey>(run: &Run<E>, child: StateId) -> bool {
    let Owner::State(parent) = run.chart.node(child).parent else { return false };
    if run.chart.node(parent).history.is_some() {
        return true;
    }
    // Otherwise it counts only on the path that a deep history remembers.
    for state in run.chart.lineage(parent.owner()) {
        let above = run.chart.node_of(run.chart.node(state).parent);
        if !above.parallel && run.remembered(above) != Some(state) {
            return false;
        } else if above.history == Some(History::Deep) {
            return true;
        }
    }
    false
}
