//! A record by the names of its states, which is how snapshots compare, hash and print.

use alloc::vec::Vec;

use crate::chart_data::Target;
use crate::record::{Excerpt, Label, Plan, Record, Source, Value};
use crate::visit::{Owed, Place};

/// Something that bears on what a machine does next. What matters only to a later version of its
/// chart is no fact. An `owner` of `None` is the global state.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) enum Fact<'a> {
    UnknownVersion(u32),
    GlobalEnabled,
    Active { state: &'a str, nanos: u64, previous: Option<&'a str> },
    Remembered(&'a str),
    Timer { owner: Option<&'a str>, to: Target<&'a str>, nanos_left: u64, has_waited: bool },
    Queued { to: &'a str, lasts: Option<u64> },
    Sequence { owner: Option<&'a str>, step: u32, nanos: u64, has_pushed: bool },
    Unentered { owner: Option<&'a str> },
    Unresumed { owner: Option<&'a str> },
    Unset { state: &'a str, to: Target<&'a str> },
    Cooldown { state: &'a str, nanos_left: u64 },
    Paused(Vec<Self>),
    Data { owner: Option<&'a str>, visit: Option<usize>, name: &'a str, value: Datum<'a> },
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) enum Datum<'a> {
    Bytes(&'a [u8]),
    Machine(Vec<Fact<'a>>),
}

impl Record {
    pub(super) fn facts(&self) -> impl Iterator<Item = Fact<'_>> {
        let head = match self.source {
            Source::UnknownVersion(version) => Some(Fact::UnknownVersion(version)),
            _ => self.global_enabled.then_some(Fact::GlobalEnabled),
        };
        let history = self.history.iter().map(|it| Fact::Remembered(self.name(it.child)));
        let paused = self.paused.iter().map(|push| Fact::Paused(self.facts_of(push).collect()));
        // A save lists machines apart from other values, and so loses their order among those.
        let is_machine = |(_, value): &(_, Value<'_>)| matches!(value, Value::Machine(_));
        let mut machines: Vec<_> = self.data.values().filter(is_machine).collect();
        machines.sort_by_key(|(label, _)| self.name_of(label.owner));
        let data = self.data.values().filter(move |it| !is_machine(it)).chain(machines);
        let data = data.filter_map(|(label, value)| self.data_fact(label, value));
        head.into_iter().chain(self.facts_of(&self.active)).chain(history).chain(paused).chain(data)
    }

    fn facts_of<'a>(&'a self, excerpt: &'a Excerpt) -> impl Iterator<Item = Fact<'a>> {
        let visits = excerpt.visits.iter().map(|it| Fact::Active {
            state: self.name(it.state),
            nanos: it.nanos,
            previous: self.name_of(it.previous),
        });
        let timers = excerpt.timers.iter().filter(|it| !it.is_overtaken).map(|it| Fact::Timer {
            owner: self.name_of(it.owner),
            to: it.to.map(|to| self.name(to)),
            nanos_left: it.nanos_left,
            has_waited: it.has_waited,
        });
        visits.chain(timers).chain(excerpt.plans.iter().filter_map(|&plan| self.plan_fact(plan)))
    }

    fn plan_fact(&self, plan: Plan) -> Option<Fact<'_>> {
        Some(match plan {
            Plan::Queued { to, lasts, .. } => Fact::Queued { to: self.name(to), lasts },
            Plan::Sequence { owner, place: Place { step, nanos, has_pushed, .. } } => {
                Fact::Sequence { owner: self.name_of(owner), step, nanos, has_pushed }
            }
            Plan::Owed { owner, hook: Owed::Enter } => {
                Fact::Unentered { owner: self.name_of(owner) }
            }
            Plan::Owed { owner, hook: Owed::Resume } => {
                Fact::Unresumed { owner: self.name_of(owner) }
            }
            Plan::Cooldown { state, nanos_left } => {
                Fact::Cooldown { state: self.name(state), nanos_left }
            }
            Plan::Unset { state, to } => {
                Fact::Unset { state: self.name(state), to: to.map(|to| self.name(to)) }
            }
            Plan::Spent { .. } => return None,
        })
    }

    fn data_fact<'a>(
        &'a self,
        Label { owner, visit, name }: Label<'a>,
        value: Value<'a>,
    ) -> Option<Fact<'a>> {
        let value = match value {
            Value::Bytes(bytes) => Datum::Bytes(bytes),
            Value::Machine(record) => Datum::Machine(record.facts().collect()),
            Value::Clue(_) => return None,
        };
        Some(Fact::Data { owner: self.name_of(owner), visit, name, value })
    }
}
