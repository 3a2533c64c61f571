//! From a run to the stored form, and from that to the facts by which snapshots compare.

use alloc::borrow::Cow;
use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::record::saved::{
    Kind, Name, Saved, SavedChild, SavedPlan, SavedPush, SavedValue, SavedVisit, VERSION,
};
use super::record::{Label, Record, Taken, Value};
use crate::base::id::{Owner, StateId};
use crate::base::time::Moment;
use crate::chart::Chart;
use crate::chart::data::{Gist, History, Target};
use crate::chart::key::FsmEnum;
use crate::run::paused::Push;
use crate::run::visit::{Owed, Place, Plans, Visit};
use crate::run::{Global, Run, RunningTimer};

/// Visits that are being described together: the active ones, or those of a push.
struct Part<'a, E: FsmEnum> {
    chart: &'a Chart<E>,
    visits: Vec<SavedVisit>,
    timers: Vec<RunningTimer>,
    queued: Vec<SavedPlan>,
    others: Vec<SavedPlan>,
}

impl<'a, E: FsmEnum> Part<'a, E> {
    fn new(chart: &'a Chart<E>) -> Self {
        let (visits, timers, queued, others) = Default::default();
        Self { chart, visits, timers, queued, others }
    }

    /// `now` is the time of the visit.
    fn add(
        &mut self,
        visit: Visit,
        plans: &Plans,
        now: Moment,
        timers: impl Iterator<Item = RunningTimer>,
    ) {
        let (chart, owner, first_timer) = (self.chart, Owner::from(visit.state), self.timers.len());
        let own = |kind: Kind| kind.plan(chart.stored_name(owner), None);
        if let Some(state) = visit.state {
            let (previous, leaf) = (chart.stored_name(visit.previous), chart.node(state).is_leaf());
            self.visits.push(SavedVisit {
                state: chart.data().names.copy_of(state),
                nanos: visit.nanos,
                previous,
                leaf,
            });
        }
        self.timers.extend(timers);
        if let Some(queued) = plans.queued.filter(|it| it.until >= now) {
            let kind = if queued.lasts(now).is_some() { Kind::QueuedFor } else { Kind::Queued };
            let nanos = queued.lasts(now).unwrap_or(0);
            self.queued
                .push(SavedPlan { nanos, ..kind.plan(None, chart.stored_name(queued.target)) });
        }
        if let Some(Place { step, since, has_pushed, list }) = plans.place {
            let kind = if has_pushed { Kind::PushingSequence } else { Kind::Sequence };
            self.others.push(SavedPlan { nanos: now.since(since), number: step, ..own(kind) });
            self.others.extend((list != 0).then(|| SavedPlan { number: list, ..own(Kind::Steps) }));
        }
        match plans.owed {
            Some(Owed::Enter) => return self.others.push(own(Kind::Unentered)),
            Some(Owed::Resume) => self.others.push(own(Kind::Unresumed)),
            None => {}
        }
        let declared = self.timers[first_timer..].iter().filter(|it| it.timer.rule.is_some());
        let running: BTreeSet<_> = declared.map(|it| it.timer.target).collect();
        for (rule, to) in chart.declared_timers(owner) {
            let is_spent = !running.contains(&to);
            if is_spent {
                self.others.push(chart.aimed(Kind::Spent, owner, to));
            }
            if let Some(Gist(nanos)) = chart.gist(rule)
                && (is_spent || matches!(to, Target::Undecided(_)))
            {
                self.others.push(SavedPlan { nanos, ..chart.aimed(Kind::Gist, owner, to) });
            }
        }
    }

    fn end(mut self) -> SavedPush {
        self.timers.sort_unstable_by_key(RunningTimer::rank);
        let timers = self.timers.iter().map(|it| {
            let (kind, nanos) = match it.timer.rule {
                None => (Kind::Timer, it.nanos_left()),
                Some(_) if it.timer.is_unset() => (Kind::Unset, 0),
                Some(_) if it.timer.has_waited => (Kind::WaitingAfter, it.nanos_left()),
                Some(_) => (Kind::After, it.nanos_left()),
            };
            SavedPlan { nanos, ..self.chart.aimed(kind, it.owner, it.timer.target) }
        });
        SavedPush {
            visits: self.visits,
            plans: timers.chain(self.queued).chain(self.others).collect(),
        }
    }
}

impl<E: FsmEnum> Chart<E> {
    pub(super) fn stored_name(&self, owner: impl Into<Owner>) -> Option<Name> {
        owner.into().state().map(|state| self.data().names.copy_of(state))
    }

    fn aimed(&self, kind: Kind, owner: Owner, to: Target<StateId>) -> SavedPlan {
        SavedPlan::aimed(kind, self.stored_name(owner), to.map(|to| self.data().names.copy_of(to)))
    }
}

impl<E: FsmEnum> Run<E> {
    /// All but the states' own data. Of history it holds the children that `matter`.
    pub(super) fn describe(&self, matter: impl Fn(StateId) -> bool) -> Saved {
        let (chart, mut active, none) = (&self.chart, Part::new(&self.chart), Plans::default());
        for owner in self.active_owners() {
            let visit = owner.state().map_or(Visit::default(), |state| self.visit(state));
            active.add(
                visit,
                self.plans(owner).unwrap_or(&none),
                self.now_of(owner),
                self.timers_of(owner),
            );
        }
        let SavedPush { visits, mut plans } = active.end();
        let cooling = |(state, nanos)| SavedPlan {
            nanos,
            ..Kind::Cooldown.plan(chart.stored_name(state), None)
        };
        plans.extend(self.cooldowns().map(cooling));
        let remembered = self.history.as_ref().iter().flatten().filter(|&&child| matter(child));
        let remembered = remembered.map(|&child| SavedChild {
            parent: chart.stored_name(chart.node(child).parent),
            child: chart.data().names.copy_of(child),
        });
        Saved {
            version: VERSION,
            global_enabled: self.global != Global::Off,
            visits,
            remembered: remembered.collect(),
            plans,
            paused: self.pushes().iter().map(|push| self.describe_push(push)).collect(),
            ..Saved::default()
        }
    }

    fn describe_push(&self, push: &Push) -> SavedPush {
        let mut part = Part::new(&self.chart);
        push.iter().for_each(|it| part.add(it.visit, &it.plans, it.now(), it.timers()));
        // Every paused visit is owed that.
        part.others.retain(|plan| plan.kind != Kind::Unresumed);
        part.end()
    }

    /// Whether some history can enter this inactive state again as it was.
    pub(super) fn may_come_back(&self, state: StateId) -> bool {
        let parent = self.chart.node_of(self.chart.node(state).parent);
        (parent.parallel || self.remembered(parent) == Some(state)) && self.can_resume(state)
    }

    /// Whether some history can still ask for this remembered child, or layer.
    fn can_resume(&self, child: StateId) -> bool {
        let Owner::State(parent) = self.chart.node(child).parent else { return false };
        if self.chart.node(parent).history.is_some() {
            return true;
        }
        // Otherwise it counts only on the path that a deep history remembers.
        for state in self.chart.lineage(parent.owner()) {
            let above = self.chart.node_of(self.chart.node(state).parent);
            if !above.parallel && self.remembered(above) != Some(state) {
                return false;
            } else if above.history == Some(History::Deep) {
                return true;
            }
        }
        false
    }
}

impl Record {
    /// With `clues` it holds those too, as if they were values.
    pub(super) fn saved(&self, clues: bool) -> Cow<'_, Saved> {
        let taken @ Taken { run, data, .. } = match self {
            Self::Taken(taken) => taken,
            Self::Read(saved) => return Cow::Borrowed(saved),
        };
        let mut saved = run.describe(|child| !run.is_active(child) && run.can_resume(child));
        saved.data = taken.stored_fields();
        for (Label { owner, visit, name }, value) in data.values() {
            let (owner, name) = (run.chart.stored_name(owner), Name::Owned(name.into()));
            match value {
                Value::Clue(_) if !clues => {}
                Value::Bytes(bytes) | Value::Clue(bytes) => {
                    saved.data.push(SavedValue { owner, visit, name, bytes: bytes.into() });
                }
                Value::Machine(inner) => {
                    saved.add_machine(owner, visit, name, inner.saved(clues).into_owned());
                }
            }
        }
        Cow::Owned(saved)
    }

    pub(super) fn facts(&self) -> Saved {
        self.saved(false).into_owned().into_facts(u64::MAX)
    }
}

impl Saved {
    /// Leaves only what bears on what the machine does next, with times in state cut down to `limit`. What matters
    /// only to a later version of its chart is no fact.
    pub(super) fn into_facts(mut self, limit: u64) -> Self {
        let mut machines: Vec<_> = self
            .inner_machines()
            .map(|(it, inner)| (it.owner.clone(), it.visit, it.name.clone(), inner))
            .collect();
        machines.sort_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));
        self.machines.clear();
        for (owner, visit, name, inner) in machines {
            self.add_machine(owner, visit, name, inner.into_facts(limit));
        }
        self.remembered.iter_mut().for_each(|it| it.parent = None);
        self.data.sort_by(|a, b| (&a.owner, a.visit).cmp(&(&b.owner, b.visit)));
        #[cfg(feature = "serde")]
        self.data.iter_mut().for_each(|it| super::record::cbor::sort_maps(&mut it.bytes));
        let paused = self.paused.iter_mut().map(|push| (&mut push.visits, &mut push.plans));
        for (visits, plans) in paused.chain([(&mut self.visits, &mut self.plans)]) {
            for visit in visits {
                (visit.nanos, visit.leaf) = (visit.nanos.min(limit), false);
            }
            let (mut targets, is_alone) = (BTreeSet::new(), plans.len() == 1);
            plans.retain_mut(|plan| {
                plan.kind = if plan.kind == Kind::After { Kind::Timer } else { plan.kind };
                let mut is_first =
                    || targets.insert((plan.owner.clone(), plan.to.clone(), plan.number));
                let is_overtaken = plan.kind.is_timer() && !is_alone && !is_first();
                !is_overtaken
                    && !matches!(
                        plan.kind,
                        Kind::Spent | Kind::Gist | Kind::Steps | Kind::FromVersion1
                    )
            });
        }
        self
    }
}
