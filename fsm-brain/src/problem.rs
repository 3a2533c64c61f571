//! What is wrong with a file, and where.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// How many characters of a long line are shown on each side of a mistake's start.
const REACH: usize = 100;

/// Why brains could not be loaded: every mistake that was found, in the order of the files' lines.
///
/// `Debug` prints the same as `Display`, so that `?` in `main` and `unwrap` are readable too.
#[derive(Clone, PartialEq, Eq)]
pub struct LoadError(pub(crate) Vec<Problem>);

/// One mistake or warning. It displays with the line that it is about:
///
/// ```text
/// error: there is no action `wlak`: did you mean `walk`?
///   --> guard.toml:12:11
///    |
/// 12 | update = ["wlak"]
///    |           ^^^^^^
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    is_warning: bool,
    file: PathBuf,
    message: String,
    excerpt: Option<Excerpt>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Excerpt {
    line: usize,
    column: usize,
    text: String,
    underline: String,
}

impl LoadError {
    /// An error about a file or a folder as a whole.
    pub(crate) fn about(file: &Path, message: impl fmt::Display) -> Self {
        Self(vec![Problem::new(file, message.to_string())])
    }

    /// The mistakes; at least one.
    #[must_use]
    pub fn problems(&self) -> &[Problem] {
        &self.0
    }
}

impl Problem {
    pub(crate) fn new(file: &Path, message: String) -> Self {
        Self { is_warning: false, file: file.into(), message, excerpt: None }
    }

    pub(crate) fn at(self, text: &str, span: Range<usize>) -> Self {
        Self { excerpt: Excerpt::new(text, span), ..self }
    }

    pub(crate) fn into_warning(self) -> Self {
        Self { is_warning: true, ..self }
    }

    /// The file or folder, as it was named when loading.
    #[must_use]
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The line, counted from 1; `None` if it is about the whole file.
    #[must_use]
    pub fn line(&self) -> Option<usize> {
        self.excerpt.as_ref().map(|excerpt| excerpt.line)
    }

    /// The column in characters, counted from 1; `None` if it is about the whole file.
    #[must_use]
    pub fn column(&self) -> Option<usize> {
        self.excerpt.as_ref().map(|excerpt| excerpt.column)
    }

    /// What is wrong and what to do, without the place.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl Excerpt {
    fn new(text: &str, span: Range<usize>) -> Option<Self> {
        let (earlier, later) = text.split_at_checked(span.start)?;
        let before = earlier.rsplit('\n').next()?;
        let after = later.lines().next().unwrap_or_default();
        let column = before.chars().count() + 1;
        let before = before.chars().skip(column.saturating_sub(REACH));
        let marked = after.char_indices().take_while(|&(at, _)| at < span.len()).take(REACH);
        let printable = |it: char| if it.is_control() && it != '\t' { '\u{fffd}' } else { it };
        // Tabs are repeated below the line, so that the marks line up at any tab width.
        let indent = before.clone().map(|it| if it == '\t' { it } else { ' ' });
        Some(Self {
            line: earlier.matches('\n').count() + 1,
            column,
            text: before.chain(after.chars().take(REACH)).map(printable).collect(),
            underline: indent.chain(std::iter::repeat_n('^', marked.count().max(1))).collect(),
        })
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (level, file) =
            (if self.is_warning { "warning" } else { "error" }, self.file.display());
        writeln!(f, "{level}: {}", self.message)?;
        let Some(Excerpt { line, column, text, underline }) = &self.excerpt else {
            return write!(f, " --> {file}");
        };
        let gap = " ".repeat(line.to_string().len());
        write!(f, "{gap}--> {file}:{line}:{column}\n{gap} |\n{line} | {text}\n{gap} | {underline}")
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for LoadError {}

/// Says that there is no such `kind` of thing, and suggests the nearest or lists the few there are.
pub(crate) fn unknown<'a>(
    kind: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    const MOST_LISTED: usize = 12;
    let known: Vec<&str> = known.into_iter().collect();
    let advice = match fsm_check::nearest(name, known.iter().copied()) {
        Some(nearest) => format!(": did you mean `{nearest}`?"),
        None if known.is_empty() || known.len() > MOST_LISTED => String::new(),
        None => format!(": choose from `{}`", known.join("`, `")),
    };
    format!("there is no {kind} `{name}`{advice}")
}
