//! Gathers the mistakes of one file, so that they can be shown together.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use crate::problem::{LoadError, Problem, unknown};

/// Each costs a search of the text and of the names, so a cap keeps a bad file's load linear.
const MOST_SHOWN: usize = fsm_check::MOST_SUGGESTIONS;

pub(crate) struct Report<'a> {
    file: &'a Path,
    text: &'a str,
    errors: Vec<Problem>,
    warnings: Vec<Problem>,
}

impl<'a> Report<'a> {
    pub(super) fn new(file: &'a Path, text: &'a str) -> Self {
        Self { file, text, errors: Vec::new(), warnings: Vec::new() }
    }

    pub(super) fn error(&mut self, span: Range<usize>, message: impl Display) {
        if !self.is_full() {
            self.errors.push(Problem::new(self.file, message.to_string()).at(self.text, span));
        }
    }

    /// Reports an error where a value was wanted.
    pub(super) fn refuse<T>(&mut self, span: Range<usize>, message: impl Display) -> Option<T> {
        self.error(span, message);
        None
    }

    pub(super) fn unknown<'k>(
        &mut self,
        span: Range<usize>,
        kind: impl Display,
        name: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) {
        if !self.is_full() {
            self.error(span, unknown(&kind.to_string(), name, known));
        }
    }

    pub(super) fn warn(&mut self, span: Range<usize>, message: impl Display) {
        if self.warnings.len() <= MOST_SHOWN {
            self.warnings.push(Problem::new(self.file, message.to_string()).at(self.text, span));
        }
    }

    pub(super) fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub(super) fn is_full(&self) -> bool {
        self.errors.len() > MOST_SHOWN
    }

    pub(super) fn into_error(self) -> LoadError {
        LoadError(in_order(self.errors, self.file))
    }

    pub(super) fn into_warnings(self) -> Vec<Problem> {
        in_order(self.warnings, self.file).into_iter().map(Problem::into_warning).collect()
    }
}

fn in_order(mut problems: Vec<Problem>, file: &Path) -> Vec<Problem> {
    problems.sort_by_key(|problem| (problem.line(), problem.column()));
    if let Some(extra) = problems.get_mut(MOST_SHOWN) {
        *extra = Problem::new(file, format!("there are more than these {MOST_SHOWN}"));
    }
    problems
}
