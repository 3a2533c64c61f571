#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod coverage;
mod diagram;
mod explorer;
mod recorder;
mod text;

pub use coverage::Coverage;
pub use diagram::Diagram;
pub use explorer::{Counterexample, Explored, Explorer, Extent, Fault, Probe, Report};
pub use recorder::{Record, RecordKind, Recorder};
