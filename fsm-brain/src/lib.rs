#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod agent;
mod behaviour;
mod brain;
mod check;
mod compile;
mod expand;
mod files;
mod format;
mod formula;
mod key;
mod library;
mod load;
mod memory;
mod parameters;
mod problem;
mod registry;
mod schema;
mod syntax;

pub use agent::{Adoption, Agent, BrainStates, MemoryError};
pub use brain::Brain;
pub use files::{Files, Folder};
pub use key::{BrainControl, BrainKey, BrainTypes};
pub use library::{Findings, Library, Reload};
pub use parameters::{MemoryRef, StateRef};
pub use problem::{LoadError, Problem};
pub use registry::Registry;

/// What the inspector's sandbox needs. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::registry::stand_ins::{Piece, PieceKind, StandIns};
}
