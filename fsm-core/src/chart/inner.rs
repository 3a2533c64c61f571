//! A state of a machine that runs inside another.

use alloc::boxed::Box;
use core::fmt;

use crate::base::hook::Hook;
use crate::base::id::{Owner, StateId};
use crate::chart::data::ErasedChart;
use crate::chart::facts::InnerEvent;

/// A state of a [`SubMachine`](crate::SubMachine), as the machine around it sees it. It displays as
/// its name.
#[derive(Clone)]
pub struct InnerState {
    pub(crate) chart: ErasedChart,
    pub(crate) state: StateId,
    pub(crate) depth: usize,
}

/// An active state of the machine that a visit runs.
#[derive(Clone, Debug)]
pub(crate) struct Shown {
    pub(crate) holder: Owner,
    /// The depth of the holder's visit.
    pub(crate) visit: usize,
    pub(crate) inner: InnerState,
}

/// What an inner machine has done, for the observer of the machine around it.
#[derive(Clone, Debug)]
pub(crate) enum Relayed {
    Hook(InnerState, Hook),
    Event(Box<InnerEvent>),
}

impl InnerState {
    /// Its name.
    #[must_use]
    pub fn name(&self) -> &str {
        self.chart.data().names.of(self.state.owner())
    }

    /// The name of its enum or its brain.
    #[must_use]
    pub fn machine(&self) -> &str {
        self.chart.data().names.of(Owner::Root)
    }

    /// How many inner states it is nested in, counting those that run machines of their own.
    #[must_use]
    pub fn depth(&self) -> usize {
        self.depth
    }
}

impl fmt::Display for InnerState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for InnerState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}::{}", self.machine(), self.name())
    }
}
