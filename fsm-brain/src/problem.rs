//! What is wrong with a file, and where.

use std::fmt::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

/// How many characters of a long line are kept on each side of a mistake's start. It is more than
/// the renderer shows, so that the renderer marks the cut.
const REACH: usize = 150;
/// The renderer shortens a longer mark by itself, but misplaces it under wide characters.
const MOST_MARKED: usize = 60;

/// Why brains could not be loaded: every mistake that was found, in the order of the files' lines.
///
/// `Debug` prints the same as `Display`, so that `?` in `main` and `unwrap` are readable too.
#[derive(Clone, PartialEq, Eq)]
pub struct LoadError {
    pub(crate) problems: Vec<Problem>,
    pub(crate) missing: Vec<PathBuf>,
    pub(crate) leaves_folder: bool,
    pub(crate) brains: Vec<String>,
}

/// One mistake or warning. It displays with the line that it is about, and each var, `include` and
/// `extends` that led there:
///
/// ```text
/// error: there is no action `wlak`: did you mean `walk`?
///   --> guard.toml:12:11
///    |
/// 12 | update = ["wlak"]
///    |           ^^^^^^
///    |
///    = note: extended at captain.toml:2:1
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    is_warning: bool,
    file: PathBuf,
    message: String,
    excerpt: Option<Excerpt>,
    trail: Vec<String>,
}

/// The line on which a mistake starts, or the part of a long line that is near the mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Excerpt {
    line: usize,
    column: usize,
    before: String,
    marked: String,
    after: String,
}

impl LoadError {
    /// An error about a file or a folder as a whole.
    pub(crate) fn about(file: &Path, message: impl fmt::Display) -> Self {
        Self::of(Problem::new(file, message))
    }

    pub(crate) fn of(problem: Problem) -> Self {
        let (missing, brains) = Default::default();
        Self { problems: vec![problem], missing, leaves_folder: false, brains }
    }

    pub(crate) fn of_brain(self, name: String) -> Self {
        Self { brains: vec![name], ..self }
    }

    /// The mistakes of both.
    pub(crate) fn and(mut self, other: Self) -> Self {
        self.problems.extend(other.problems);
        self.missing.extend(other.missing);
        self.brains.extend(other.brains);
        Self { leaves_folder: self.leaves_folder || other.leaves_folder, ..self }
    }

    /// The mistakes; at least one.
    #[must_use]
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The names of the brains that have not loaded. A mistake in a base or a part can stop several. The list is empty
    /// if the error is about a whole folder.
    #[must_use]
    pub fn brains(&self) -> &[String] {
        &self.brains
    }

    /// The bases and parts that the [`Files`](crate::Files) did not have, by their paths there.
    ///
    /// A game that reads asynchronously fetches these, and loads again.
    #[must_use]
    pub fn missing_files(&self) -> &[PathBuf] {
        &self.missing
    }

    /// Whether a base or a part lies above the folder that was loaded.
    ///
    /// A tool that is given a single file can then try the next folder up, by [`Folder::with_only`](crate::Folder::with_only).
    #[must_use]
    pub fn leaves_folder(&self) -> bool {
        self.leaves_folder
    }
}

impl Problem {
    pub(crate) fn new(file: &Path, message: impl fmt::Display) -> Self {
        let message = Printable(message.to_string().as_bytes()).to_string();
        Self { is_warning: false, file: file.into(), message, excerpt: None, trail: Vec::new() }
    }

    pub(crate) fn at(self, text: &str, span: Range<usize>) -> Self {
        Self { excerpt: Excerpt::new(text, span), ..self }
    }

    /// Adds a step, such as "included", on the way from the mistake out to the brain.
    pub(crate) fn led_by(&mut self, how: &str, file: &Path, text: &str, span: Range<usize>) {
        let (line, column) = Excerpt::new(text, span).map_or((1, 1), |it| (it.line, it.column));
        self.trail.push(format!("{how} at {}:{line}:{column}", Printable::path(file)));
    }

    /// What is the same when several brains meet one mistake.
    pub(crate) fn identity(&self) -> (PathBuf, Option<usize>, Option<usize>, String) {
        (self.file.clone(), self.line(), self.column(), self.message.clone())
    }

    pub(crate) fn into_warning(self) -> Self {
        Self { is_warning: true, ..self }
    }

    /// Whether the file loads in spite of it.
    #[must_use]
    pub fn is_warning(&self) -> bool {
        self.is_warning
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
        let rest = later.lines().next().unwrap_or_default();
        let column = before.chars().count() + 1;
        let marked = rest.char_indices().take_while(|&(at, _)| at < span.len());
        let marked = marked.take(MOST_MARKED).count();
        // The renderer would let some control characters through, such as U+009B.
        let printable = |it: char| if it.is_control() && it != '\t' { '\u{fffd}' } else { it };
        Some(Self {
            line: earlier.matches('\n').count() + 1,
            column,
            before: before.chars().skip(column.saturating_sub(REACH)).map(printable).collect(),
            marked: rest.chars().take(marked).map(printable).collect(),
            after: rest.chars().take(REACH).skip(marked).map(printable).collect(),
        })
    }

    fn snippet(&self) -> Snippet<'_, Annotation<'_>> {
        let Self { line, before, marked, after, .. } = self;
        let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
        Snippet::source(format!("{before}{marked}{after}")).line_start(*line).annotation(mark)
    }

    /// The renderer counts the column in the excerpt, which may lack the start of the line.
    fn correct_column(&self, rendered: &str) -> String {
        let Some((title, rest)) = rendered.split_once('\n') else { return rendered.into() };
        let place = |column| format!(":{}:{column}\n", self.line);
        let counted = self.before.chars().count() + 1;
        format!("{title}\n{}", rest.replacen(&place(counted), &place(self.column), 1))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.is_warning { Level::WARNING } else { Level::ERROR };
        let title = level.primary_title(&self.message);
        let file = Printable::path(&self.file).to_string();
        let trail = self.trail.iter().map(|step| Level::NOTE.message(step));
        let render = |group: Group<'_>| Renderer::plain().render(&[group]);
        f.write_str(&match &self.excerpt {
            Some(excerpt) => {
                let group = title.element(excerpt.snippet().path(file)).elements(trail);
                excerpt.correct_column(&render(group))
            }
            None => render(title.element(Origin::path(file)).elements(trail)),
        })
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for LoadError {}

/// Text for a terminal: control characters, and bytes that are not UTF-8, show as their escapes.
pub(crate) struct Printable<'a>(pub &'a [u8]);

impl<'a> Printable<'a> {
    pub fn path(path: &'a Path) -> Self {
        Self(path.as_os_str().as_encoded_bytes())
    }
}

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for chunk in self.0.utf8_chunks() {
            for it in chunk.valid().chars() {
                if it.is_control() {
                    write!(f, "{}", it.escape_default())
                } else {
                    f.write_char(it)
                }?;
            }
            write!(f, "{}", chunk.invalid().escape_ascii())?;
        }
        Ok(())
    }
}

/// Says that there is no such `kind` of thing, and suggests the nearest or lists the few there are.
pub(crate) fn unknown<'a>(
    kind: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    const MOST_LISTED: usize = 12;
    let known: Vec<&str> = known.into_iter().collect();
    let ends_so = |it: &&str| it.strip_suffix(name).is_some_and(|rest| rest.ends_with('/'));
    let in_full = known.iter().copied().find(ends_so);
    let advice = match in_full.or_else(|| fsm_check::nearest(name, known.iter().copied())) {
        Some(nearest) => format!(": did you mean `{nearest}`?"),
        None if known.is_empty() || known.len() > MOST_LISTED => String::new(),
        None => format!(": choose from `{}`", known.join("`, `")),
    };
    format!("there is no {kind} `{name}`{advice}")
}
