//! Version 2 of the save format, field for field and in order. `saving.md` explains each.
//!
//! It has no enum, since `ron::Value` would lose the variant. Whatever else a visit comes to hold is
//! another kind of [`SavedPlan`] in the same fields. No type holds itself, so no file can nest without end.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

pub(super) const VERSION: u32 = 2;

/// A timer's `number` is this plus that of its undecided target.
pub(super) const FIRST_UNDECIDED: u32 = 1 << 16;

/// An `owner` of `None` is the global state, here and below.
#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    /// A reader has taken it already, to choose this type.
    #[serde(skip_deserializing)]
    pub(super) version: u32,
    pub(super) global_enabled: bool,
    pub(super) visits: Vec<SavedVisit>,
    pub(super) remembered: Vec<SavedChild>,
    pub(super) plans: Vec<SavedPlan>,
    pub(super) paused: Vec<SavedPush>,
    pub(super) data: Vec<SavedValue>,
    pub(super) machines: Vec<SavedMachine>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedPush {
    pub(super) visits: Vec<SavedVisit>,
    pub(super) plans: Vec<SavedPlan>,
}

/// A machine that a state runs. Those that its own states run come right after it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedMachine {
    /// How many of these it is inside.
    pub(super) nesting: usize,
    pub(super) owner: Option<String>,
    pub(super) visit: Option<usize>,
    pub(super) name: String,
    pub(super) global_enabled: bool,
    pub(super) visits: Vec<SavedVisit>,
    pub(super) remembered: Vec<SavedChild>,
    pub(super) plans: Vec<SavedPlan>,
    pub(super) paused: Vec<SavedPush>,
    pub(super) data: Vec<SavedValue>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedVisit {
    pub(super) state: String,
    pub(super) nanos: u64,
    pub(super) previous: Option<String>,
    pub(super) leaf: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedChild {
    pub(super) parent: Option<String>,
    pub(super) child: String,
}

/// A field that its kind does not use is `None` or zero.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedPlan {
    pub(super) kind: Kind,
    pub(super) owner: Option<String>,
    pub(super) to: Option<String>,
    pub(super) nanos: u64,
    pub(super) number: u32,
}

/// It is stored as a string.
#[derive(Clone, Copy, Serialize, Deserialize, strum::EnumString, strum::IntoStaticStr)]
#[serde(try_from = "String", into = "&str")]
#[strum(serialize_all = "snake_case")]
pub(super) enum Kind {
    /// The save lacks all that version 1 did not record.
    #[strum(serialize = "from_version_1")]
    FromVersion1,
    Timer,
    After,
    Spent,
    Queued,
    QueuedFor,
    Cooldown,
    Sequence,
    Unentered,
    Unresumed,
    WaitingAfter,
    /// A `Sequence` whose latest step asked for a push.
    PushingSequence,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedValue {
    pub(super) owner: Option<String>,
    pub(super) visit: Option<usize>,
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
}

impl Kind {
    pub(super) fn plan(self, owner: Option<String>, to: Option<String>) -> SavedPlan {
        SavedPlan { kind: self, owner, to, nanos: 0, number: 0 }
    }
}

impl TryFrom<String> for Kind {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse().map_err(|_| format!("the snapshot has a plan of the unknown kind {name:?}"))
    }
}
