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
#[cfg(all(feature = "brain", feature = "server"))]
mod sandbox;
#[cfg(feature = "server")]
mod server;
mod stage;
mod standing;
mod tap;
mod trace;

pub use inspector::Inspector;
#[cfg(all(feature = "brain", feature = "server"))]
pub use sandbox::Sandbox;
pub use tap::Tap;
