//! A folder of brains, loaded at start-up and again when files change.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use fsm_core::FsmError;
use fsm_core::observe::FsmObserver;

use crate::agent::Agent;
use crate::brain::{Adoption, Brain};
use crate::key::{BrainKey, BrainTypes, fingerprint};
use crate::load;
use crate::problem::{LoadError, unknown};
use crate::registry::Registry;

/// The brains of a folder, by name. Keep it wherever the game keeps its other assets.
///
/// ```no_run
/// # struct Enemy;
/// # impl fsm_brain::BrainTypes for Enemy { type Context<'a> = Enemy; type Message = (); }
/// # let (registry, mut enemy) = (fsm_brain::Registry::<Enemy>::new(), Enemy);
/// let mut library = fsm_brain::Library::load(registry, "assets/brains")?;
/// let mut guard = library.get("guard")?.agent();
/// guard.start(&mut enemy)?;
///
/// // When a designer presses a key. The `watch` feature notices changes by itself.
/// for outcome in library.reload() {
///     println!("{outcome}");
/// }
/// library.refresh(&mut guard, &mut enemy)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Library<G: BrainTypes> {
    registry: Registry<G>,
    path: PathBuf,
    is_folder: bool,
    brains: BTreeMap<String, Brain<G>>,
    /// A fingerprint of what each file last held, or why it could not be read.
    seen: BTreeMap<PathBuf, Result<u64, LoadError>>,
    /// Why the folder itself could not be read, the last time.
    folder_error: Option<LoadError>,
    #[cfg(feature = "watch")]
    watch: Option<crate::watch::Watch>,
}

/// What became of a file that changed. It displays as a line for a log, with any problems below.
#[non_exhaustive]
pub enum Reload<G: BrainTypes> {
    /// The library now hands out this brain. [`Library::refresh`] moves running agents onto it.
    Loaded(Brain<G>),
    /// The file is broken or gone. The library keeps the last brain that it gave.
    Failed(LoadError),
}

impl<G: BrainTypes> Library<G> {
    /// Loads every `.toml` file in a folder, hidden files and subfolders aside; or a single file.
    ///
    /// # Errors
    ///
    /// If anything cannot be read, or has mistakes. The error lists those of all the files.
    pub fn load(registry: Registry<G>, path: impl Into<PathBuf>) -> Result<Self, LoadError> {
        let path = path.into();
        let mut library = Self {
            registry,
            is_folder: path.is_dir(),
            path,
            brains: BTreeMap::new(),
            seen: BTreeMap::new(),
            folder_error: None,
            #[cfg(feature = "watch")]
            watch: None,
        };
        let mut problems = Vec::new();
        for outcome in library.reload() {
            if let Reload::Failed(error) = outcome {
                problems.extend(error.0);
            }
        }
        if problems.is_empty() { Ok(library) } else { Err(LoadError(problems)) }
    }

    /// The brain of the file with this name, less its extension.
    ///
    /// # Errors
    ///
    /// If there is none. The error suggests the nearest name.
    pub fn get(&self, name: &str) -> Result<&Brain<G>, LoadError> {
        self.brains.get(name).ok_or_else(|| {
            let known = self.brains.keys().map(String::as_str);
            LoadError::about(&self.path, unknown("brain", name, known))
        })
    }

    /// Every brain, in the order of their names.
    pub fn brains(&self) -> impl Iterator<Item = &Brain<G>> {
        self.brains.values()
    }

    /// What the files may use.
    #[must_use]
    pub fn registry(&self) -> &Registry<G> {
        &self.registry
    }

    /// Reads the files again, and loads those that are new or changed. Each change is told once.
    #[must_use = "a designer needs to hear why a file did not load"]
    pub fn reload(&mut self) -> Vec<Reload<G>> {
        let files = self.files();
        let before = std::mem::replace(&mut self.folder_error, files.as_ref().err().cloned());
        let mut files = match files {
            Ok(files) => files,
            Err(_) if before == self.folder_error => return Vec::new(),
            Err(error) => return vec![Reload::Failed(error)],
        };
        let present = files.clone();
        files.extend(self.seen.keys().cloned());
        files.sort();
        files.dedup();
        files.iter().filter_map(|file| self.reload_file(file, &present)).collect()
    }

    /// Moves an agent onto the library's brain of the same name, as [`Brain::adopt`] does. An agent
    /// that is up to date, or whose brain is not in the library, is left as it is. A name is only
    /// the file's stem, so with several libraries, ask the one that the agent came from.
    ///
    /// # Errors
    ///
    /// As for [`Brain::adopt`].
    pub fn refresh<O: FsmObserver<BrainKey<G>>>(
        &self,
        agent: &mut Agent<G, O>,
        ctx: &mut G::Context<'_>,
    ) -> Result<Adoption, FsmError<BrainKey<G>>> {
        let newest = self.brains.get(agent.states().brain().name());
        newest.map_or(Ok(Adoption::Unchanged), |brain| brain.adopt(agent, ctx))
    }

    fn files(&self) -> Result<Vec<PathBuf>, LoadError> {
        if !self.is_folder {
            return Ok(vec![self.path.clone()]);
        }
        let entries = self.path.read_dir();
        let paths = entries.and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let paths: Vec<PathBuf> = paths.map_err(|error| {
            LoadError::about(&self.path, format_args!("cannot read the folder: {error}"))
        })?;
        Ok(paths.into_iter().filter(|path| is_brain_file(path) && !path.is_dir()).collect())
    }

    fn reload_file(&mut self, file: &Path, present: &[PathBuf]) -> Option<Reload<G>> {
        let is_twin = |other: &&PathBuf| other.file_stem() == file.file_stem() && *other < file;
        let text = match present.iter().find(is_twin) {
            Some(twin) => {
                let message = format!("{} gives a brain the same name: rename one", twin.display());
                Err(LoadError::about(file, message))
            }
            None => load::read(file),
        };
        let now = text.as_ref().map(fingerprint).map_err(LoadError::clone);
        if self.seen.insert(file.into(), now.clone()) == Some(now) {
            return None;
        }
        Some(match text.and_then(|text| Brain::parse(&self.registry, file, &text)) {
            Ok(brain) => {
                self.brains.insert(brain.name().into(), brain.clone());
                Reload::Loaded(brain)
            }
            Err(error) => Reload::Failed(error),
        })
    }
}

#[cfg(feature = "watch")]
impl<G: BrainTypes> Library<G> {
    /// Begins to notice changes, for [`poll`](Self::poll). It needs the `watch` feature.
    ///
    /// Call it again if the folder itself is replaced. The target of a link is not watched.
    ///
    /// # Errors
    ///
    /// If the operating system cannot watch the folder.
    pub fn watch(&mut self) -> Result<(), LoadError> {
        let file = (!self.is_folder).then_some(&*self.path);
        // An editor that saves by renaming replaces the file, so it is the folder that is watched.
        let folder = file.map_or(Some(&*self.path), Path::parent).unwrap_or(Path::new(""));
        let watch = crate::watch::Watch::new(&Path::new(".").join(folder), file);
        self.watch = Some(watch.map_err(|error| {
            LoadError::about(&self.path, format_args!("cannot watch for changes: {error}"))
        })?);
        Ok(())
    }

    /// Does a [`reload`](Self::reload) if files have changed and then been left alone for a tenth
    /// of a second. Otherwise it touches no file, so call it on every frame.
    #[must_use = "a designer needs to hear why a file did not load"]
    pub fn poll(&mut self) -> Vec<Reload<G>> {
        let is_due = self.watch.as_ref().is_some_and(crate::watch::Watch::take_settled_change);
        if is_due { self.reload() } else { Vec::new() }
    }
}

/// Editors and operating systems leave hidden files with the same extension beside the real ones.
pub(crate) fn is_brain_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        && !load::brain_name(path).starts_with('.')
}

impl<G: BrainTypes> fmt::Debug for Library<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut library = f.debug_struct("Library");
        library.field("path", &self.path).field("brains", &self.brains.keys());
        library.finish_non_exhaustive()
    }
}

impl<G: BrainTypes> Clone for Reload<G> {
    fn clone(&self) -> Self {
        match self {
            Self::Loaded(brain) => Self::Loaded(brain.clone()),
            Self::Failed(error) => Self::Failed(error.clone()),
        }
    }
}

impl<G: BrainTypes> fmt::Debug for Reload<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Loaded(brain) => f.debug_tuple("Loaded").field(brain).finish(),
            Self::Failed(error) => f.debug_tuple("Failed").field(error).finish(),
        }
    }
}

impl<G: BrainTypes> fmt::Display for Reload<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Loaded(brain) => {
                write!(f, "loaded `{}`", brain.name())?;
                brain.warnings().iter().try_for_each(|warning| write!(f, "\n{warning}"))
            }
            Self::Failed(error) => write!(f, "not loaded, so nothing changes\n{error}"),
        }
    }
}
