#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod charts;
mod hub;
mod inspector;
mod log;
mod page;
#[cfg(feature = "brain")]
mod reports;
#[cfg(feature = "server")]
mod server;
mod stage;
mod standing;
mod tap;
mod trace;

pub use inspector::Inspector;
pub use tap::Tap;
