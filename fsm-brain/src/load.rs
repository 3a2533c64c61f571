//! From a file to a brain, through the stages: read, expand, check and compile.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::brain::Brain;
use crate::check::{Role, check};
use crate::compile::compile;
use crate::expand::{Report, expand};
use crate::files::{Files, Folder, brain_name, shown};
use crate::key::BrainTypes;
use crate::problem::{LoadError, Problem};
use crate::registry::Registry;
use crate::syntax::{Document, Kind, Shelf, Unread};

impl<G: BrainTypes> Brain<G> {
    /// Loads a file, whose bases and parts lie in its folder or below. The brain is named after it:
    /// `guard.toml` gives `guard`.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, or has mistakes. The error lists them with their places.
    pub fn load(registry: &Registry<G>, file: impl AsRef<Path>) -> Result<Self, LoadError> {
        let folder = Folder::around(file.as_ref());
        Self::from_files(registry, &folder, folder.only().unwrap_or(file.as_ref()))
    }

    /// Loads text that came from elsewhere, and needs no other file. `file` names the brain and appears in
    /// errors.
    ///
    /// # Errors
    ///
    /// If the text has mistakes. The error lists them with their places.
    pub fn parse(
        registry: &Registry<G>,
        file: impl AsRef<Path>,
        text: &str,
    ) -> Result<Self, LoadError> {
        let place = Folder::around(file.as_ref());
        let name = place.only().unwrap_or(file.as_ref()).to_owned();
        Self::from_files(registry, &Alone { place, text }, name)
    }

    /// Loads one of `files`, with its bases and parts. The brain is named after its path there:
    /// `forest/guard.toml` gives `forest/guard`.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load). The error also lists the [files that are missing](LoadError::missing_files).
    pub fn from_files(
        registry: &Registry<G>,
        files: &impl Files,
        path: impl AsRef<Path>,
    ) -> Result<Self, LoadError> {
        let path = path.as_ref();
        load(registry, &Shelf::new(files), path, &mut BTreeSet::new())
            .and_then(|brain| brain.ok_or_else(|| is_no_brain(&shown(files, path))))
            .map_err(|error| error.of_brain(brain_name(path)))
    }
}

/// `None` for a part. Adds to `used` each other file that it has tried to read.
pub(crate) fn load<G: BrainTypes>(
    registry: &Registry<G>,
    shelf: &Shelf<'_>,
    path: &Path,
    used: &mut BTreeSet<PathBuf>,
) -> Result<Option<Brain<G>>, LoadError> {
    let (document, mut report) = (open(shelf, path)?, Report::default());
    if is_part(document) {
        return Ok(None);
    }
    let expanded = expand(shelf, document, used, &mut report);
    match expanded.and_then(|it| check(registry, &brain_name(path), Role::Brain, it, &mut report)) {
        Some(model) => {
            let warnings = report.into_warnings(&document.shown);
            Ok(Some(Brain(Arc::new(compile(registry, model, warnings)))))
        }
        None => Err(report.into_error(&document.shown)),
    }
}

/// The mistakes that a part would have in any brain.
pub(crate) fn check_part<G: BrainTypes>(
    registry: &Registry<G>,
    shelf: &Shelf<'_>,
    path: &Path,
) -> Vec<Problem> {
    let (Ok(document), mut report) = (shelf.document(path), Report::default()) else {
        return Vec::new();
    };
    let expanded = expand(shelf, document, &mut BTreeSet::new(), &mut report);
    expanded.and_then(|it| check(registry, "", Role::Part, it, &mut report));
    report.into_error(&document.shown).problems
}

pub(crate) fn is_no_brain(file: &Path) -> LoadError {
    LoadError::about(file, "this is a part: load a brain that includes or extends it")
}

fn open<'s>(shelf: &'s Shelf<'_>, path: &Path) -> Result<&'s Document, LoadError> {
    shelf.document(path).map_err(|unread| match unread {
        Unread::Malformed(problem) => LoadError::of(problem.clone()),
        Unread::Unreadable(error) => LoadError {
            missing: unread.is_missing().then(|| path.into()).into_iter().collect(),
            ..LoadError::about(&shown(shelf.files, path), format_args!("cannot read it: {error}"))
        },
    })
}

/// This is asked before anything else is read, so it follows only the file's own vars.
fn is_part(document: &Document) -> bool {
    let top = &document.root.kind;
    let var = |text: &str| top.entry("vars")?.value.kind.entry(text.strip_prefix('$')?);
    let written = top.entry("part").filter(|_| document.version > 1);
    let entry = written
        .and_then(|it| if let Kind::Text(text) = &it.value.kind { var(text) } else { Some(it) });
    entry.is_some_and(|it| matches!(it.value.kind, Kind::Boolean(true)))
}

/// A text that stands for the one file of `place`.
struct Alone<'t> {
    place: Folder,
    text: &'t str,
}

impl Files for Alone<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if self.place.only() == Some(path) {
            return Ok(self.text.into());
        }
        let reason =
            "`Brain::parse` has no files: the game needs `Brain::load` or `Brain::from_files`";
        Err(io::Error::new(ErrorKind::Unsupported, reason))
    }

    fn list(&self) -> io::Result<Vec<PathBuf>> {
        self.place.list()
    }

    fn folder(&self) -> Option<&Folder> {
        Some(&self.place)
    }
}
