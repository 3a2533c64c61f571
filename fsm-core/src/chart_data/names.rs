//! The names of a chart's states, which its snapshots share with it.

use alloc::boxed::Box;
use alloc::string::String;

use crate::id::Owner;

#[cfg(target_has_atomic = "ptr")]
type Shared<T> = alloc::sync::Arc<T>;
#[cfg(not(target_has_atomic = "ptr"))]
type Shared<T> = Box<T>;

/// The chart's title, and then each state's name in chart order.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Names {
    /// An enum's.
    Constant(&'static [&'static str]),
    /// Those of a chart built at run time, or of a save.
    Built(Shared<[Box<str>]>),
}

impl Names {
    pub(crate) fn build(names: impl IntoIterator<Item = String>) -> Self {
        Self::Built(names.into_iter().map(Box::from).collect())
    }

    pub(crate) fn of(&self, owner: Owner) -> &str {
        match self {
            Self::Constant(names) => names[owner.index()],
            Self::Built(names) => &names[owner.index()],
        }
    }

    /// Whether two tables of one key type belong to the same chart. An enum has only one.
    #[inline]
    pub(crate) fn are_of_one_chart(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Constant(_), Self::Constant(_)) => true,
            (Self::Built(ours), Self::Built(theirs)) => {
                core::ptr::addr_eq(&raw const **ours, &raw const **theirs)
            }
            _ => false,
        }
    }
}

impl Clone for Names {
    fn clone(&self) -> Self {
        match self {
            Self::Constant(names) => Self::Constant(names),
            Self::Built(names) => Self::Built(names.clone()),
        }
    }

    /// Leaves a shared count alone if it can, since agents on other threads contend for it.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if !self.are_of_one_chart(source) {
            *self = source.clone();
        }
    }
}
