//! Keys that have no effect under `flatten`, or in an enum with a `tag`.
//!
//! There serde copies the values, and does not say which of them it then uses. The one way to find out is to
//! put a decoy in the place of one, and see whether anything trips over it.

use std::cell::{Cell, RefCell};

use serde::de::DeserializeOwned;

use super::mistake::{Raised, Refusal};
use super::reader::{Reader, Setting};
use crate::expand::{Node, Report, Span};

/// Each costs a reading. Only a map has more keys than this, and a map uses them all.
const MOST_TRIED: usize = 200;

/// What one reading notes of the hidden keys.
#[derive(Default)]
pub(super) struct Watch<'a> {
    keys: RefCell<Vec<(&'a str, Span<'a>)>>,
    count: Cell<usize>,
    /// Which of them gets the decoy.
    tried: Option<usize>,
}

impl<'a> Watch<'a> {
    /// Notes a hidden key, and says whether it is to get the decoy.
    pub fn is_tried(&self, key: &(&'a str, Span<'a>)) -> bool {
        let position = self.count.replace(self.count.get() + 1);
        if self.tried.is_none() && position < MOST_TRIED {
            self.keys.borrow_mut().push(key.clone());
        }
        self.tried == Some(position)
    }
}

/// `watch` is that of a reading that has succeeded, although the type has raised and dropped the errors in `dropped`.
pub(super) fn report_unused<'a, T: DeserializeOwned>(
    node: &Node<'a>,
    watch: Watch<'a>,
    dropped: &[Refusal],
    setting: &Setting<'_, 'a>,
    report: &mut Report,
) {
    let (mut unknown, mut has_stopped_early) = (Vec::new(), false);
    for (position, (key, span)) in watch.keys.into_inner().into_iter().enumerate() {
        let watch = Watch { tried: Some(position), ..Watch::default() };
        let (read, Raised { refusals, has_met_decoy }) =
            Raised::during(|| T::deserialize(Reader::new(node.clone(), setting, &watch)));
        if read.is_ok() && !has_met_decoy {
            unknown.push((key, span));
        } else if read.is_ok() && refusals.len() == dropped.len() {
            // The decoy has spoilt only what was spoilt already, such as an `Option` that lacks a field.
            if let Some((cause, _)) =
                dropped.iter().zip(&refusals).find(|(own, other)| own != other)
            {
                has_stopped_early |= !cause.is_omission;
                report.error(&span, format_args!("`{key}` has no effect: {}", cause.message));
            }
        }
    }
    // The keys after a wrong value have not been asked for, and may be right.
    for (key, span) in unknown.into_iter().filter(|_| !has_stopped_early) {
        report.unknown(&span, "parameter", key, []);
    }
}
