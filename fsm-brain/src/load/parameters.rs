//! Reads a value into a type of the game's, in as many passes as it takes to find every mistake.

use std::cell::RefCell;
use std::ops::Range;

use serde::de::DeserializeOwned;

use super::reader::Reader;
use super::{Report, Value};

/// Each hidden key costs a pass. Only a map has more than this, and a map uses all its keys.
const MOST_HIDDEN: usize = 200;

/// Keys are known by where they begin in the file.
#[derive(Default)]
pub(super) struct Pass {
    /// Keys to leave out. serde stops at a mistake, so the next is found by reading past it.
    pub skipped: Vec<usize>,
    /// A key whose value is to be unreadable. If the pass still succeeds, nothing uses that key.
    pub spoiled: Option<usize>,
    /// The keys that the pass could not check against a list of names.
    pub hidden: RefCell<Vec<(Range<usize>, String)>>,
}

/// `advice` says how to write the value, in case a part of it is missing.
pub(crate) fn deserialize<T: DeserializeOwned>(
    value: &Value<'_>,
    advice: &str,
    report: &mut Report<'_>,
) -> Option<T> {
    let mut pass = Pass::default();
    while !report.is_full() {
        let mistake = match T::deserialize(Reader::new(value, &pass)) {
            Ok(read) if pass.skipped.is_empty() => {
                report_unused::<T>(value, pass.hidden.take(), report);
                return Some(read);
            }
            Ok(_) => return None,
            Err(mistake) => mistake,
        };
        let span = mistake.span.clone().unwrap_or(value.span());
        if !mistake.is_omission {
            report.error(span, &mistake);
        } else if pass.skipped.is_empty() {
            report.error(span, format_args!("{mistake}: {advice}"));
        }
        pass.skipped.push(mistake.key?);
    }
    None
}

fn report_unused<T: DeserializeOwned>(
    value: &Value<'_>,
    hidden: Vec<(Range<usize>, String)>,
    report: &mut Report<'_>,
) {
    for (span, name) in hidden.into_iter().take(MOST_HIDDEN) {
        let pass = Pass { spoiled: Some(span.start), ..Pass::default() };
        if T::deserialize(Reader::new(value, &pass)).is_ok() {
            report.unknown(span, "parameter", &name, []);
        }
    }
}
