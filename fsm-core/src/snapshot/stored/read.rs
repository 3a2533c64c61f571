//! From the newest stored form to a record.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::{IntoIter, Vec};
use core::iter::Peekable;

use super::v2::{
    FIRST_UNDECIDED, Kind, Saved, SavedChild, SavedMachine, SavedPlan, SavedPush, SavedValue,
    SavedVisit,
};
use crate::chart_data::{MAX_DEPTH, MAX_STATES, Names, Target};
use crate::error::STACK_LIMIT;
use crate::id::{Owner, StateId};
use crate::record::{
    Excerpt, Label, Plan, Record, RecordedTimer, RecordedVisit, Remembered, Setter, Source, Value,
};
use crate::visit::{Owed, Place};

type Machines = Peekable<IntoIter<SavedMachine>>;

impl TryFrom<Saved> for Record {
    type Error = String;

    fn try_from(mut saved: Saved) -> Result<Self, String> {
        if saved.machines.iter().any(|machine| machine.nesting >= MAX_DEPTH) {
            return Err(format!("the snapshot has machines nested over {MAX_DEPTH} deep"));
        }
        let machines = &mut core::mem::take(&mut saved.machines).into_iter().peekable();
        let record = Self::read(saved, 0, machines)?;
        machines.next().map_or(Ok(record), |SavedMachine { name, .. }| {
            Err(format!("the snapshot has a machine {name:?} that is inside no other"))
        })
    }
}

impl Record {
    /// Takes those of `machines` that are at this `nesting`, or inside them.
    fn read(saved: Saved, nesting: usize, machines: &mut Machines) -> Result<Self, String> {
        if saved.paused.len() > STACK_LIMIT {
            return Err(format!("the snapshot has over {STACK_LIMIT} pushes"));
        }
        let is_old = saved.plans.iter().any(|plan| matches!(plan.kind, Kind::FromVersion1));
        let source = if is_old { Source::Version1 } else { Source::Current };
        let (mut record, ids) = (Self::new(Names::build([]), source), &mut Ids::default());
        record.global_enabled = saved.global_enabled;
        for SavedValue { owner, visit, name, bytes } in saved.data {
            record
                .data
                .push(Label { owner: ids.owner(owner)?, visit, name: &name }, Value::Bytes(&bytes));
        }
        while let Some(machine) = machines.next_if(|machine| machine.nesting == nesting) {
            #[rustfmt::skip]
            let SavedMachine {
                owner, visit, name, global_enabled, visits, remembered, plans, paused, data, ..
            } = machine;
            let (version, none) = (saved.version, Vec::new());
            let inner = Saved {
                version,
                global_enabled,
                visits,
                remembered,
                plans,
                paused,
                data,
                machines: none,
            };
            let label = Label { owner: ids.owner(owner)?, visit, name: &name };
            record.data.push_machine(label, Self::read(inner, nesting + 1, machines)?);
        }
        record.data.sort();
        record.active = Excerpt::read(SavedPush { visits: saved.visits, plans: saved.plans }, ids)?;
        for SavedChild { parent, child } in saved.remembered {
            let (parent, child) = (ids.owner(parent)?.state(), ids.state(child)?);
            record.history.push(Remembered { parent, child });
        }
        for push in saved.paused {
            record.paused.push(Excerpt::read(push, ids)?);
        }
        record.names = ids.names();
        Ok(record)
    }
}

impl Excerpt {
    fn read(saved: SavedPush, ids: &mut Ids) -> Result<Self, String> {
        let mut excerpt = Self::default();
        for SavedVisit { state, nanos, previous, leaf } in saved.visits {
            let (state, previous) = (ids.state(state)?, ids.owner(previous)?.state());
            excerpt.visits.push(RecordedVisit { state, nanos, previous, is_leaf: leaf });
        }
        for plan in saved.plans {
            excerpt.add(plan, ids)?;
        }
        let mut seen = BTreeSet::new();
        for timer in &mut excerpt.timers {
            timer.is_overtaken = !seen.insert((timer.owner, timer.to));
        }
        Ok(excerpt)
    }

    fn add(&mut self, plan: SavedPlan, ids: &mut Ids) -> Result<(), String> {
        let SavedPlan { kind, owner, to, nanos, number } = plan;
        let (owner, to) = (ids.owner(owner)?, ids.owner(to)?.state());
        let lacks_a_state = || {
            format!(
                "the snapshot has a plan of the kind {:?} that lacks a state",
                <&str>::from(kind)
            )
        };
        let (state, to) =
            (|| owner.state().ok_or_else(lacks_a_state), || to.ok_or_else(lacks_a_state));
        let target = || match number {
            0 => to().map(Target::State),
            1 => to().map(Target::Push),
            2 => to().map(Target::Reset),
            3 => Ok(Target::Pop),
            5 => to().map(Target::Queue),
            6 => Ok(Target::Finish),
            _ => (number.checked_sub(FIRST_UNDECIDED).and_then(|it| it.try_into().ok()))
                .map(Target::Undecided)
                .ok_or_else(|| {
                    format!("the snapshot has a timer with the unknown number {number}")
                }),
        };
        let plan = match kind {
            Kind::FromVersion1 => return Ok(()),
            Kind::Timer | Kind::After | Kind::WaitingAfter => {
                let setter = match kind {
                    Kind::Timer => Setter::Hook,
                    _ => state().map(|_| Setter::After(None))?,
                };
                let (to, rank) = (target()?, Default::default());
                self.timers.push(RecordedTimer {
                    owner,
                    to,
                    nanos_left: nanos,
                    setter,
                    is_overtaken: false,
                    has_waited: matches!(kind, Kind::WaitingAfter),
                    rank,
                });
                return Ok(());
            }
            Kind::Spent => Plan::Spent { state: state()?, to: target()? },
            Kind::Queued => Plan::Queued { to: to()?, lasts: None, rule: None },
            Kind::QueuedFor => Plan::Queued { to: to()?, lasts: Some(nanos), rule: None },
            Kind::Cooldown => Plan::Cooldown { state: state()?, nanos_left: nanos },
            Kind::Sequence | Kind::PushingSequence => {
                let has_pushed = matches!(kind, Kind::PushingSequence);
                Plan::Sequence {
                    owner,
                    place: Place { step: number, nanos, head_start: 0, has_pushed },
                }
            }
            Kind::Unentered => Plan::Owed { owner, hook: Owed::Enter },
            Kind::Unresumed => Plan::Owed { owner, hook: Owed::Resume },
        };
        self.plans.push(plan);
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

    fn names(&mut self) -> Names {
        let mut names: Vec<_> = core::mem::take(&mut self.0).into_iter().collect();
        names.sort_unstable_by_key(|&(_, state)| state);
        Names::build([String::new()].into_iter().chain(names.into_iter().map(|(name, _)| name)))
    }
}
