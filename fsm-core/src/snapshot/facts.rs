//! A record by the names of its states, which is how snapshots compare, hash and print.

use super::record::{Plan, Record, Source};
use crate::id::{Owner, StateId};

/// Something that bears on what a machine does next. What matters only to a later version of its
/// chart is no fact. An `owner` of `None` is the global state.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) enum Fact<'a> {
    UnknownVersion(u32),
    GlobalEnabled,
    Active { state: &'a str, nanos: u64, previous: Option<&'a str> },
    Remembered(&'a str),
    Timer { owner: Option<&'a str>, to: &'a str, nanos_left: u64 },
    Queued { to: &'a str, lasts: Option<u64> },
    Sequence { owner: Option<&'a str>, step: u32, nanos: u64 },
    Unentered { owner: Option<&'a str> },
    Unset { state: &'a str, to: &'a str },
    Cooldown { state: &'a str, nanos_left: u64 },
    Data { owner: Option<&'a str>, name: &'a str, bytes: &'a [u8] },
}

impl Record {
    pub(super) fn name(&self, state: StateId) -> &str {
        self.names.of(state.owner())
    }

    /// `None` for the root.
    pub(super) fn name_of(&self, owner: impl Into<Owner>) -> Option<&str> {
        owner.into().state().map(|state| self.name(state))
    }

    pub(super) fn facts(&self) -> impl Iterator<Item = Fact<'_>> {
        let head = match self.source {
            Source::UnknownVersion(version) => Some(Fact::UnknownVersion(version)),
            _ => self.global_enabled.then_some(Fact::GlobalEnabled),
        };
        let visits = self.visits.iter().map(|it| Fact::Active {
            state: self.name(it.state),
            nanos: it.nanos,
            previous: self.name_of(it.previous),
        });
        let history = self.history.iter().map(|it| Fact::Remembered(self.name(it.child)));
        let timers = self.timers.iter().filter(|it| !it.is_overtaken).map(|it| Fact::Timer {
            owner: self.name_of(it.owner),
            to: self.name(it.to),
            nanos_left: it.nanos_left,
        });
        let plans = self.plans.iter().filter_map(|&plan| match plan {
            Plan::Queued { to, lasts } => Some(Fact::Queued { to: self.name(to), lasts }),
            Plan::Sequence { owner, place } => Some(Fact::Sequence {
                owner: self.name_of(owner),
                step: place.step,
                nanos: place.nanos,
            }),
            Plan::Unentered { owner } => Some(Fact::Unentered { owner: self.name_of(owner) }),
            Plan::Cooldown { state, nanos_left } => {
                Some(Fact::Cooldown { state: self.name(state), nanos_left })
            }
            Plan::Unset { state, to } => {
                Some(Fact::Unset { state: self.name(state), to: self.name(to) })
            }
            Plan::Spent { .. } => None,
        });
        let data = self.data.values();
        let data =
            data.map(|(owner, name, bytes)| Fact::Data { owner: self.name_of(owner), name, bytes });
        head.into_iter().chain(visits).chain(history).chain(timers).chain(plans).chain(data)
    }
}
