//! A machine by the names of its states: the stored form, field for field and in order. `saving.md` explains
//! each. Snapshots are also compared, printed and fitted in this form.
//!
//! It has no enum, since `ron::Value` would lose the variant. Whatever else a visit comes to hold is
//! another kind of [`SavedPlan`] in the same fields. No type holds itself, so no file can nest without end.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use crate::chart::data::Target;

/// Version 2 has the same fields.
pub(crate) const VERSION: u32 = 3;

/// A timer's `number` is this plus that of its undecided target.
const FIRST_UNDECIDED: u32 = 1 << 16;

pub(crate) type Name = Cow<'static, str>;

macro_rules! stored {
    ($($(#[$meta:meta])* struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
        pub(crate) struct $name { $($(#[$field_meta])* pub(crate) $field: $type,)* }
    )*};
}

stored! {
    /// An `owner` of `None` is the global state, here and below.
    struct Saved {
        /// A reader has taken it already, to choose this type. If it is unknown, the rest is empty.
        #[cfg_attr(feature = "serde", serde(skip_deserializing))]
        version: u32,
        global_enabled: bool,
        visits: Vec<SavedVisit>,
        remembered: Vec<SavedChild>,
        plans: Vec<SavedPlan>,
        paused: Vec<SavedPush>,
        data: Vec<SavedValue>,
        machines: Vec<SavedMachine>,
    }

    struct SavedPush {
        visits: Vec<SavedVisit>,
        plans: Vec<SavedPlan>,
    }

    /// A machine that a state runs. Those that its own states run come right after it.
    struct SavedMachine {
        /// How many of these it is inside.
        nesting: usize,
        owner: Option<Name>,
        visit: Option<usize>,
        name: Name,
        global_enabled: bool,
        visits: Vec<SavedVisit>,
        remembered: Vec<SavedChild>,
        plans: Vec<SavedPlan>,
        paused: Vec<SavedPush>,
        data: Vec<SavedValue>,
    }

    struct SavedVisit {
        state: Name,
        nanos: u64,
        previous: Option<Name>,
        leaf: bool,
    }

    struct SavedChild {
        parent: Option<Name>,
        child: Name,
    }

    /// A field that its kind does not use is `None` or zero.
    struct SavedPlan {
        kind: Kind,
        owner: Option<Name>,
        to: Option<Name>,
        nanos: u64,
        number: u32,
    }

    struct SavedValue {
        owner: Option<Name>,
        visit: Option<usize>,
        name: Name,
        bytes: Vec<u8>,
    }
}

/// It is stored as a string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize, strum::EnumString, strum::IntoStaticStr),
    serde(try_from = "alloc::string::String", into = "&str"),
    strum(serialize_all = "snake_case")
)]
pub(crate) enum Kind {
    /// The save lacks all that version 1 did not record: the leaves, the parents in history, the setters of
    /// timers, and what is spent.
    #[default]
    #[cfg_attr(feature = "serde", strum(serialize = "from_version_1"))]
    FromVersion1,
    Timer,
    After,
    WaitingAfter,
    /// An `after` that has fired or been cancelled, as have all others with its target. That tells it from
    /// one that is new.
    Spent,
    /// What a brain's `after` says, in its `nanos`, unless it is a plain one that is running.
    Gist,
    /// A computed `after` that is new, and whose timer the next call sets.
    Unset,
    Queued,
    QueuedFor,
    Cooldown,
    Sequence,
    /// A `Sequence` whose latest step asked for a push.
    PushingSequence,
    /// It follows either, with a fingerprint of the `Sequence`'s steps in its `number`.
    Steps,
    Unentered,
    Unresumed,
}

impl Kind {
    pub(crate) fn plan(self, owner: Option<Name>, to: Option<Name>) -> SavedPlan {
        SavedPlan { kind: self, owner, to, nanos: 0, number: 0 }
    }

    pub(crate) fn is_timer(self) -> bool {
        matches!(self, Self::Timer | Self::After | Self::WaitingAfter)
    }
}

impl SavedPlan {
    /// One of a kind that has a timer's target.
    pub(crate) fn aimed(kind: Kind, owner: Option<Name>, target: Target<Name>) -> Self {
        let number = match target {
            Target::State(_) | Target::Restart(_) => 0,
            Target::Push(_) => 1,
            Target::Reset(_) => 2,
            Target::Pop => 3,
            Target::Stay => 4,
            Target::Queue(_) => 5,
            Target::Finish => 6,
            Target::Undecided(number) => FIRST_UNDECIDED + u32::from(number),
        };
        Self { number, ..kind.plan(owner, target.state()) }
    }

    /// `None` if its number is unknown, or it lacks the state that this needs.
    pub(crate) fn target(&self) -> Option<Target<&str>> {
        let to = self.to.as_deref();
        match self.number {
            0 => to.map(Target::State),
            1 => to.map(Target::Push),
            2 => to.map(Target::Reset),
            3 => Some(Target::Pop),
            5 => to.map(Target::Queue),
            6 => Some(Target::Finish),
            number => number.checked_sub(FIRST_UNDECIDED)?.try_into().ok().map(Target::Undecided),
        }
    }
}

impl Saved {
    pub(crate) fn is_from_version_1(&self) -> bool {
        self.plans.iter().any(|plan| plan.kind == Kind::FromVersion1)
    }

    pub(crate) fn add_machine(
        &mut self,
        owner: Option<Name>,
        visit: Option<usize>,
        name: Name,
        inner: Self,
    ) {
        let Self { global_enabled, visits, remembered, plans, paused, data, machines, .. } = inner;
        #[rustfmt::skip]
        self.machines.push(SavedMachine {
            nesting: 0, owner, visit, name, global_enabled, visits, remembered, plans, paused, data,
        });
        self.machines
            .extend(machines.into_iter().map(|it| SavedMachine { nesting: it.nesting + 1, ..it }));
    }

    /// The machines that its own states run, each also as a save by itself.
    pub(crate) fn inner_machines(&self) -> impl Iterator<Item = (&SavedMachine, Self)> {
        self.machines.chunk_by(|_, next| next.nesting > 0).map(|nested| {
            let SavedMachine { global_enabled, visits, remembered, plans, paused, data, .. } =
                nested[0].clone();
            let outward =
                |it: &SavedMachine| SavedMachine { nesting: it.nesting - 1, ..it.clone() };
            let (version, machines) = (self.version, nested[1..].iter().map(outward).collect());
            (
                &nested[0],
                Self { version, global_enabled, visits, remembered, plans, paused, data, machines },
            )
        })
    }
}
