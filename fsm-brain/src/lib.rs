#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod agent;
mod behaviour;
mod brain;
mod formula;
mod key;
mod library;
mod load;
mod memory;
mod problem;
mod registry;
#[cfg(feature = "watch")]
mod watch;

pub use agent::{Agent, BrainStates};
pub use brain::{Adoption, Brain};
pub use key::{BrainControl, BrainKey, BrainTypes};
pub use library::{Library, Reload};
pub use problem::{LoadError, Problem};
pub use registry::{Offer, OfferKind, Registry};
