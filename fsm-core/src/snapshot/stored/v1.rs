//! Version 1 of the save format, field for field and in order, and its step up to version 2.

use alloc::string::String;
use alloc::vec::Vec;

use serde::Deserialize;

use super::v2::{self, Kind, SavedChild, SavedPlan};

/// What follows the version.
#[derive(Deserialize)]
pub(super) struct Saved {
    pub(super) global_enabled: bool,
    pub(super) active: Vec<SavedVisit>,
    pub(super) history: Vec<String>,
    pub(super) timers: Vec<SavedTimer>,
    pub(super) queued: Vec<String>,
    pub(super) bookmarks: Vec<SavedBookmark>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedVisit {
    state: String,
    nanos: u64,
    previous: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedTimer {
    owner: Option<String>,
    to: String,
    nanos_left: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedBookmark {
    owner: Option<String>,
    step: u32,
    nanos: u64,
}

impl From<Saved> for v2::Saved {
    fn from(old: Saved) -> Self {
        let visit = |SavedVisit { state, nanos, previous }| v2::SavedVisit {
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
            version: v2::VERSION,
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
