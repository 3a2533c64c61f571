//! Unknown keys under `flatten`, or in an enum with a `tag`.
//!
//! There serde copies the values, and does not say which of them it then uses. The one way to find out is to
//! put a decoy in the place of one, and see whether anything trips over it.

use std::cell::{Cell, RefCell};

use serde::de::DeserializeOwned;

use super::mistake::HAS_MET_DECOY;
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

/// `watch` is that of a reading that has succeeded.
pub(super) fn report_unused<'a, T: DeserializeOwned>(
    node: &Node<'a>,
    watch: Watch<'a>,
    setting: &Setting<'_, 'a>,
    report: &mut Report,
) {
    for (position, (key, span)) in watch.keys.into_inner().into_iter().enumerate() {
        let watch = Watch { tried: Some(position), ..Watch::default() };
        HAS_MET_DECOY.set(false);
        if T::deserialize(Reader::new(node.clone(), setting, &watch)).is_ok()
            && !HAS_MET_DECOY.get()
        {
            report.unknown(&span, "parameter", key, []);
        }
    }
}
