//! Reads a value into a type of the game's.
//!
//! serde reads it once, and stops at its first mistake. Only then is the value compared with the type's
//! [`Shape`], which finds the others.

mod hidden;
mod key;
mod memory_ref;
mod mistake;
mod plain;
mod reader;
mod shape;
mod state_ref;
mod trace;
mod variant;

use serde::de::DeserializeOwned;

pub use self::memory_ref::MemoryRef;
use self::mistake::Raised;
pub(crate) use self::plain::{Plain, Range};
use self::reader::Reader;
pub(crate) use self::reader::{Setting, time};
pub(crate) use self::shape::{Named, Shape};
pub use self::state_ref::StateRef;
use crate::expand::{Node, Report};

/// `shape` is that of `T`. `advice` says how to write the value, in case a part of it is missing.
pub(crate) fn read<'a, T: DeserializeOwned>(
    node: &Node<'a>,
    shape: &Shape,
    advice: &str,
    setting: &Setting<'_, 'a>,
    report: &mut Report,
) -> Option<T> {
    let watch = hidden::Watch::default();
    let (read, raised) =
        Raised::during(|| T::deserialize(Reader::new(node.clone(), setting, &watch)));
    let first = match read {
        Ok(read) => {
            hidden::report_unused::<T>(node, watch, &raised.refusals, setting, report);
            return Some(read);
        }
        Err(mistake) => mistake,
    };
    let mut found = Vec::new();
    shape.check(Reader::new(node.clone(), setting, &watch), &mut found);
    let span = first.span.as_ref().unwrap_or(&node.span);
    // What seems to be missing is often there, misspelt.
    if first.is_omission && found.is_empty() {
        report.error(span, format_args!("{first}: {advice}"));
    } else if !first.is_omission && found.iter().all(|it| it.0.identity() != span.identity()) {
        report.error(span, &first);
    }
    for (span, message) in found {
        report.error(&span, message);
    }
    None
}

/// The same for one of the format's own values.
pub(crate) fn read_plain<'a, T: DeserializeOwned>(
    node: &Node<'a>,
    setting: &Setting<'_, 'a>,
    report: &mut Report,
) -> Option<T> {
    read(node, &Shape::Unknown(String::new()), "give it a value", setting, report)
}
