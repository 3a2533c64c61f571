#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod recorder;

pub use recorder::{Record, RecordKind, Recorder};
