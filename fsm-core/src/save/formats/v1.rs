//! Version 1 of the save format, field for field and in order, and its step up to the newest.

use alloc::vec::Vec;

use serde::Deserialize;

use crate::save::record::saved::{self, Kind, Name, SavedChild, SavedPlan};

/// What follows the version.
#[derive(Deserialize)]
pub(super) struct Saved {
    pub(super) global_enabled: bool,
    pub(super) active: Vec<SavedVisit>,
    pub(super) history: Vec<Name>,
    pub(super) timers: Vec<SavedTimer>,
    pub(super) queued: Vec<Name>,
    pub(super) bookmarks: Vec<SavedBookmark>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedVisit {
    state: Name,
    nanos: u64,
    previous: Option<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedTimer {
    owner: Option<Name>,
    to: Name,
    nanos_left: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedBookmark {
    owner: Option<Name>,
    step: u32,
    nanos: u64,
}

impl From<Saved> for saved::Saved {
    fn from(old: Saved) -> Self {
        let visit = |SavedVisit { state, nanos, previous }| saved::SavedVisit {
            state,
            nanos,
            previous,
            leaf: false,
        };
        let timer = |SavedTimer { owner, to, nanos_left }| SavedPlan {
            nanos: nanos_left,
            ..Kind::Timer.plan(owner, Some(to))
        };
        let place = |SavedBookmark { owner, step, nanos }| SavedPlan {
            nanos,
            number: step,
            ..Kind::Sequence.plan(owner, None)
        };
        let plans = [Kind::FromVersion1.plan(None, None)]
            .into_iter()
            .chain(old.timers.into_iter().map(timer))
            .chain(old.queued.into_iter().map(|to| Kind::Queued.plan(None, Some(to))))
            .chain(old.bookmarks.into_iter().map(place));
        Self {
            version: saved::VERSION,
            global_enabled: old.global_enabled,
            visits: old.active.into_iter().map(visit).collect(),
            remembered: old
                .history
                .into_iter()
                .map(|child| SavedChild { parent: None, child })
                .collect(),
            plans: plans.collect(),
            paused: Vec::new(),
            data: Vec::new(),
            machines: Vec::new(),
        }
    }
}
