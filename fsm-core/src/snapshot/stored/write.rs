//! From a record to the newest stored form.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::v2::{
    FIRST_UNDECIDED, Kind, Saved, SavedChild, SavedMachine, SavedPlan, SavedPush, SavedValue,
    SavedVisit, VERSION,
};
use crate::chart_data::Target;
use crate::id::{Owner, StateId};
use crate::record::{Excerpt, Label, Plan, Record, Remembered, Setter, Source, Value};
use crate::visit::{Owed, Place};

impl TryFrom<&Record> for Saved {
    type Error = String;

    fn try_from(record: &Record) -> Result<Self, String> {
        if let Source::UnknownVersion(version) = record.source {
            return Err(format!("a snapshot of format version {version} cannot be written again"));
        }
        record.data.failure.clone().map_or(Ok(()), Err)?;
        Ok(record.saved())
    }
}

impl Record {
    fn saved(&self) -> Saved {
        let SavedPush { visits, plans } = self.saved_excerpt(&self.active);
        let mark = (self.source == Source::Version1).then(|| Kind::FromVersion1.plan(None, None));
        let child = |it: &Remembered| SavedChild {
            parent: self.owned_name(it.parent),
            child: self.name(it.child).into(),
        };
        let mut saved = Saved {
            version: VERSION,
            global_enabled: self.global_enabled,
            visits,
            remembered: self.history.iter().map(child).collect(),
            plans: mark.into_iter().chain(plans).collect(),
            paused: self.paused.iter().map(|push| self.saved_excerpt(push)).collect(),
            data: Vec::new(),
            machines: Vec::new(),
        };
        self.data.values().for_each(|(label, value)| self.add_value(label, value, &mut saved));
        saved
    }

    fn add_value(
        &self,
        Label { owner, visit, name }: Label<'_>,
        value: Value<'_>,
        saved: &mut Saved,
    ) {
        let (owner, name) = (self.owned_name(owner), name.into());
        match value {
            Value::Bytes(bytes) => {
                saved.data.push(SavedValue { owner, visit, name, bytes: bytes.into() });
            }
            Value::Machine(inner) => {
                let Saved {
                    global_enabled, visits, remembered, plans, paused, data, machines, ..
                } = inner.saved();
                #[rustfmt::skip]
                saved.machines.push(SavedMachine {
                    nesting: 0, owner, visit, name, global_enabled, visits, remembered, plans, paused, data,
                });
                let deeper = |it: SavedMachine| SavedMachine { nesting: it.nesting + 1, ..it };
                saved.machines.extend(machines.into_iter().map(deeper));
            }
            Value::Clue(_) => {}
        }
    }

    fn saved_excerpt(&self, excerpt: &Excerpt) -> SavedPush {
        let visits = excerpt.visits.iter().map(|it| SavedVisit {
            state: self.name(it.state).into(),
            nanos: it.nanos,
            previous: self.owned_name(it.previous),
            leaf: it.is_leaf,
        });
        let timers = excerpt.timers.iter().map(|it| {
            let kind = match it.setter {
                Setter::Hook => Kind::Timer,
                Setter::After(_) if it.has_waited => Kind::WaitingAfter,
                Setter::After(_) => Kind::After,
            };
            SavedPlan { nanos: it.nanos_left, ..self.plan_to(kind, it.owner, it.to) }
        });
        let plans = excerpt.plans.iter().filter_map(|&plan| self.saved_plan(plan));
        SavedPush { visits: visits.collect(), plans: timers.chain(plans).collect() }
    }

    fn saved_plan(&self, plan: Plan) -> Option<SavedPlan> {
        let of = |kind: Kind, owner: Owner| kind.plan(self.owned_name(owner), None);
        let queued = |kind, to| self.plan_to(kind, Owner::Root, Target::State(to));
        Some(match plan {
            Plan::Queued { to, lasts: None, .. } => queued(Kind::Queued, to),
            Plan::Queued { to, lasts: Some(nanos), .. } => {
                SavedPlan { nanos, ..queued(Kind::QueuedFor, to) }
            }
            Plan::Cooldown { state, nanos_left: nanos } => {
                SavedPlan { nanos, ..of(Kind::Cooldown, state.owner()) }
            }
            // Neither running nor spent, it will be found to be new again.
            Plan::Unset { .. } => return None,
            Plan::Sequence { owner, place: Place { step, nanos, has_pushed, .. } } => {
                let kind = if has_pushed { Kind::PushingSequence } else { Kind::Sequence };
                SavedPlan { nanos, number: step, ..of(kind, owner) }
            }
            Plan::Owed { owner, hook: Owed::Enter } => of(Kind::Unentered, owner),
            Plan::Owed { owner, hook: Owed::Resume } => of(Kind::Unresumed, owner),
            Plan::Spent { state, to } => self.plan_to(Kind::Spent, state.owner(), to),
        })
    }

    fn plan_to(&self, kind: Kind, owner: Owner, to: Target<StateId>) -> SavedPlan {
        let number = match to {
            Target::State(_) | Target::Restart(_) => 0,
            Target::Push(_) => 1,
            Target::Reset(_) => 2,
            Target::Pop => 3,
            Target::Stay => 4,
            Target::Queue(_) => 5,
            Target::Finish => 6,
            Target::Undecided(number) => FIRST_UNDECIDED + u32::from(number),
        };
        SavedPlan { number, ..kind.plan(self.owned_name(owner), self.owned_name(to.state())) }
    }

    fn owned_name(&self, owner: impl Into<Owner>) -> Option<String> {
        self.name_of(owner).map(String::from)
    }
}
