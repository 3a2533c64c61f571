//! Between a record and the newest stored form.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::v2::{Kind, Saved, SavedChild, SavedPlan, SavedValue, SavedVisit, VERSION};
use crate::chart_data::{MAX_STATES, Names};
use crate::id::{Owner, StateId};
use crate::snapshot::record::{
    Plan, Record, RecordedTimer, RecordedVisit, Remembered, Setter, Source,
};
use crate::visit::Place;

impl TryFrom<&Record> for Saved {
    type Error = String;

    fn try_from(record: &Record) -> Result<Self, String> {
        if let Source::UnknownVersion(version) = record.source {
            return Err(format!("a snapshot of format version {version} cannot be written again"));
        }
        record.data.failure.clone().map_or(Ok(()), Err)?;
        let name = |state| String::from(record.name(state));
        let owner = |owner: Owner| owner.state().map(name);

        let visits = record.visits.iter().map(|it| SavedVisit {
            state: name(it.state),
            nanos: it.nanos,
            previous: it.previous.map(name),
            leaf: it.is_leaf,
        });
        let child =
            |it: &Remembered| SavedChild { parent: it.parent.map(name), child: name(it.child) };
        let timers = record.timers.iter().map(|it| {
            let kind = if it.setter == Setter::Hook { Kind::Timer } else { Kind::After };
            SavedPlan { nanos: it.nanos_left, ..kind.plan(owner(it.owner), Some(name(it.to))) }
        });
        let plans = record.plans.iter().filter_map(|&plan| {
            Some(match plan {
                Plan::Queued { to, lasts: None } => Kind::Queued.plan(None, Some(name(to))),
                Plan::Queued { to, lasts: Some(nanos) } => {
                    SavedPlan { nanos, ..Kind::QueuedFor.plan(None, Some(name(to))) }
                }
                Plan::Cooldown { state, nanos_left: nanos } => {
                    SavedPlan { nanos, ..Kind::Cooldown.plan(Some(name(state)), None) }
                }
                // Neither running nor spent, it will be found to be new again.
                Plan::Unset { .. } => return None,
                Plan::Sequence { owner: it, place: Place { step, nanos, .. } } => {
                    SavedPlan { nanos, number: step, ..Kind::Sequence.plan(owner(it), None) }
                }
                Plan::Unentered { owner: it } => Kind::Unentered.plan(owner(it), None),
                Plan::Spent { state, to } => Kind::Spent.plan(Some(name(state)), Some(name(to))),
            })
        });
        let mark = (record.source == Source::Version1).then(|| Kind::FromVersion1.plan(None, None));
        let data = record.data.values().map(|(it, name, bytes)| SavedValue {
            owner: owner(it),
            name: name.into(),
            bytes: bytes.into(),
        });
        Ok(Self {
            version: VERSION,
            global_enabled: record.global_enabled,
            visits: visits.collect(),
            remembered: record.history.iter().map(child).collect(),
            plans: mark.into_iter().chain(timers).chain(plans).collect(),
            data: data.collect(),
        })
    }
}

impl TryFrom<Saved> for Record {
    type Error = String;

    fn try_from(saved: Saved) -> Result<Self, String> {
        let (mut record, mut ids) = (Self::new(Names::build([]), Source::Current), Ids::default());
        record.global_enabled = saved.global_enabled;
        // First, so that the values' owners are numbered in the order in which they come.
        for SavedValue { owner, name, bytes } in saved.data {
            record.data.push(ids.owner(owner)?, &name, |buffer| buffer.extend(bytes));
        }
        record.data.sort();
        for SavedVisit { state, nanos, previous, leaf } in saved.visits {
            let (state, previous) = (ids.state(state)?, ids.owner(previous)?.state());
            record.visits.push(RecordedVisit { state, nanos, previous, is_leaf: leaf });
        }
        for SavedChild { parent, child } in saved.remembered {
            record
                .history
                .push(Remembered { parent: ids.owner(parent)?.state(), child: ids.state(child)? });
        }
        for plan in saved.plans {
            record.add(plan, &mut ids)?;
        }
        let mut seen = BTreeSet::new();
        for timer in &mut record.timers {
            timer.is_overtaken = !seen.insert((timer.owner, timer.to));
        }
        record.names = ids.into_names();
        Ok(record)
    }
}

impl Record {
    fn add(&mut self, plan: SavedPlan, ids: &mut Ids) -> Result<(), String> {
        let SavedPlan { kind, owner, to, nanos, number } = plan;
        let (owner, to) = (ids.owner(owner)?, ids.owner(to)?.state());
        let timer = |to, setter| RecordedTimer {
            owner,
            to,
            nanos_left: nanos,
            setter,
            is_overtaken: false,
            rank: Default::default(),
        };
        match (kind, owner, to) {
            (Kind::FromVersion1, ..) => self.source = Source::Version1,
            (Kind::Timer, _, Some(to)) => self.timers.push(timer(to, Setter::Hook)),
            (Kind::After, Owner::State(_), Some(to)) => {
                self.timers.push(timer(to, Setter::After(None)));
            }
            (Kind::Spent, Owner::State(state), Some(to)) => {
                self.plans.push(Plan::Spent { state, to });
            }
            (Kind::Queued, _, Some(to)) => self.plans.push(Plan::Queued { to, lasts: None }),
            (Kind::QueuedFor, _, Some(to)) => {
                self.plans.push(Plan::Queued { to, lasts: Some(nanos) });
            }
            (Kind::Cooldown, Owner::State(state), _) => {
                self.plans.push(Plan::Cooldown { state, nanos_left: nanos });
            }
            (Kind::Sequence, ..) => {
                self.plans.push(Plan::Sequence {
                    owner,
                    place: Place { step: number, nanos, head_start: 0 },
                });
            }
            (Kind::Unentered, ..) => self.plans.push(Plan::Unentered { owner }),
            (
                Kind::Timer
                | Kind::After
                | Kind::Spent
                | Kind::Queued
                | Kind::QueuedFor
                | Kind::Cooldown,
                ..,
            ) => {
                let kind = <&str>::from(kind);
                return Err(format!(
                    "the snapshot has a plan of the kind {kind:?} that lacks a state"
                ));
            }
        }
        Ok(())
    }
}

/// Numbers the names of a save as they come.
#[derive(Default)]
struct Ids(BTreeMap<String, StateId>);

impl Ids {
    fn state(&mut self, name: String) -> Result<StateId, String> {
        let count = u16::try_from(self.0.len()).ok().filter(|&it| usize::from(it) <= MAX_STATES);
        let count = count.ok_or_else(|| format!("the snapshot names over {MAX_STATES} states"))?;
        Ok(*self.0.entry(name).or_insert(Owner::new(count).following()))
    }

    fn owner(&mut self, name: Option<String>) -> Result<Owner, String> {
        name.map_or(Ok(Owner::Root), |name| self.state(name).map(Owner::State))
    }

    fn into_names(self) -> Names {
        let mut names: Vec<_> = self.0.into_iter().collect();
        names.sort_unstable_by_key(|&(_, state)| state);
        Names::build([String::new()].into_iter().chain(names.into_iter().map(|(name, _)| name)))
    }
}
