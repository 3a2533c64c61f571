//! What a snapshot holds in memory, as plain data.

mod data;
mod excerpt;

use alloc::vec::Vec;

pub(crate) use self::data::{Label, StateData, Value};
pub(crate) use self::excerpt::{Excerpt, Plan, RecordedTimer, RecordedVisit, Setter};
use crate::chart_data::Names;
use crate::id::{Owner, StateId};
use crate::pool::Pool;

/// Its ids are positions in `names`. If those are a chart's own, the record was taken from a run of
/// that chart and fits it. Any other record may say anything, and has to be fitted first.
#[derive(Debug)]
pub(crate) struct Record {
    pub(crate) names: Names,
    pub(crate) source: Source,
    pub(crate) global_enabled: bool,
    pub(crate) active: Excerpt,
    pub(crate) history: Vec<Remembered>,
    /// The earliest push first.
    pub(crate) paused: Pool<Excerpt>,
    pub(crate) data: StateData,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only a save is of another version"))]
pub(crate) enum Source {
    /// A run, or a save of today's version.
    Current,
    /// It lacks the leaves, the parents in history, the setters of timers, and what is spent.
    Version1,
    /// Nothing else of it could be read.
    UnknownVersion(u32),
}

/// The last child of a parent that is not active.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Remembered {
    pub(crate) parent: Option<StateId>,
    pub(crate) child: StateId,
}

/// The visits of one state that are under way. The paused ones are the earlier.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visits {
    pub(crate) paused: usize,
    pub(crate) is_active: bool,
}

impl Record {
    /// That of a stopped machine.
    pub(crate) fn new(names: Names, source: Source) -> Self {
        Self {
            names,
            source,
            global_enabled: false,
            active: Excerpt::default(),
            history: Vec::new(),
            paused: Pool::new(),
            data: StateData::default(),
        }
    }

    pub(crate) fn name(&self, state: StateId) -> &str {
        self.names.of(state.owner())
    }

    /// `None` for the root.
    pub(crate) fn name_of(&self, owner: impl Into<Owner>) -> Option<&str> {
        owner.into().state().map(|state| self.name(state))
    }

    /// The pushes, and then what is active: the order in which a state's visits began.
    pub(crate) fn excerpts(&self) -> impl Iterator<Item = &Excerpt> + Clone {
        self.paused.iter().chain([&self.active])
    }

    /// In a record that fits its chart.
    pub(crate) fn visits_of(&self, owner: Owner) -> Visits {
        match owner {
            Owner::Root => Visits { paused: 0, is_active: self.global_enabled },
            Owner::State(state) => Visits {
                paused: self.paused.iter().filter(|push| push.holds(state)).count(),
                is_active: self.active.holds(state),
            },
        }
    }
}

impl Clone for Record {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.names.clone(), self.source);
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, other: &Self) {
        let Self { names, source, global_enabled, active, history, paused, data } = other;
        self.names.clone_from(names);
        (self.source, self.global_enabled) = (*source, *global_enabled);
        self.active.clone_from(active);
        self.history.clone_from(history);
        self.paused.overwrite(paused);
        self.data.clone_from(data);
    }
}
