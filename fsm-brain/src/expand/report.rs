//! Gathers the mistakes of one brain, so that they can be shown together.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::node::{How, Span, Step};
use crate::problem::{LoadError, Problem, unknown};
use crate::syntax::Document;

/// Each costs a search of the text and of the names, so a cap keeps a bad file's load linear.
const MOST_SHOWN: usize = fsm_check::MOST_SUGGESTIONS;

/// A place that is reached several times, as in a part that is included twice, is told of once.
#[derive(Default)]
pub(crate) struct Report {
    errors: Vec<Problem>,
    warnings: Vec<Problem>,
    /// Each place, with what has been said of it.
    told: HashSet<((*const Document, Range<usize>), String)>,
    pub(super) missing: BTreeSet<PathBuf>,
    pub(super) leaves_folder: bool,
}

impl Report {
    pub fn error(&mut self, span: &Span<'_>, message: impl Display) {
        if !self.is_full() && self.is_news(span, message.to_string()) {
            self.errors.push(problem(span, message));
        }
    }

    /// Reports an error where a value was wanted.
    pub fn refuse<T>(&mut self, span: &Span<'_>, message: impl Display) -> Option<T> {
        self.error(span, message);
        None
    }

    pub fn unknown<'k>(
        &mut self,
        span: &Span<'_>,
        kind: impl Display,
        name: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) {
        if !self.is_full() && self.is_news(span, kind.to_string()) {
            self.error(span, unknown(&kind.to_string(), name, known));
        }
    }

    pub fn warn(&mut self, span: &Span<'_>, message: impl Display) {
        if self.warnings.len() <= MOST_SHOWN && self.is_news(span, String::new()) {
            self.warnings.push(problem(span, message).into_warning());
        }
    }

    /// Reports why the file that `step` leads to does not parse.
    pub(super) fn malformed(&mut self, problem: &Problem, step: &Step<'_>) {
        let identity = problem.identity();
        if !self.is_full() && self.errors.iter().all(|it| it.identity() != identity) {
            self.errors
                .push(with_trail(problem.clone(), [step].into_iter().chain(step.from.steps())));
        }
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.errors.len() > MOST_SHOWN
    }

    /// `file` is the brain's own.
    pub fn into_error(self, file: &Path) -> LoadError {
        let problems = in_order(self.errors, more(file));
        let missing = self.missing.into_iter().collect();
        LoadError { problems, missing, leaves_folder: self.leaves_folder, brains: Vec::new() }
    }

    pub fn into_warnings(self, file: &Path) -> Vec<Problem> {
        in_order(self.warnings, more(file).into_warning())
    }

    fn is_news(&mut self, span: &Span<'_>, what: String) -> bool {
        self.told.insert((span.identity(), what))
    }
}

fn problem(span: &Span<'_>, message: impl Display) -> Problem {
    let Document { shown, text, .. } = span.document;
    with_trail(Problem::new(shown, message).at(text, span.range.clone()), span.steps())
}

fn with_trail<'s>(mut problem: Problem, steps: impl Iterator<Item = &'s Step<'s>>) -> Problem {
    for Step { how, from } in steps {
        let how = match how {
            How::Extends => "extended",
            How::Include => "included",
            How::Var(name) => &format!("used as `${name}`"),
        };
        problem.led_by(how, &from.document.shown, &from.document.text, from.range.clone());
    }
    problem
}

fn more(file: &Path) -> Problem {
    Problem::new(file, format_args!("there are more than these {MOST_SHOWN}"))
}

fn in_order(mut problems: Vec<Problem>, more: Problem) -> Vec<Problem> {
    problems.sort_by_cached_key(|it| (it.file().to_owned(), it.line(), it.column()));
    if let Some(extra) = problems.get_mut(MOST_SHOWN) {
        *extra = more;
    }
    problems
}
