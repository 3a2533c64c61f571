//! A folder of brains, loaded at start-up and again when files change.

mod findings;
mod scan;
#[cfg(feature = "watch")]
mod watch;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use fsm_core::FsmError;
use fsm_core::observe::FsmObserver;

pub use self::findings::Findings;
use self::scan::Scanner;
use crate::agent::{Adoption, Agent};
use crate::brain::Brain;
use crate::files::{Files, Folder, shown_whole};
use crate::key::{BrainKey, BrainTypes};
use crate::problem::{LoadError, Printable, unknown};
use crate::registry::Registry;
use crate::syntax::Shelf;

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
    files: Box<dyn Files + Send + Sync>,
    brains: BTreeMap<String, Brain<G>>,
    scanner: Scanner,
    #[cfg(feature = "watch")]
    watch: Option<watch::Watch>,
}

/// What became of a brain whose files changed. It displays as a line for a log, with any problems below.
#[non_exhaustive]
pub enum Reload<G: BrainTypes> {
    /// The library now hands out this brain. [`Library::refresh`] moves running agents onto it.
    Loaded(Brain<G>),
    /// The file is broken or gone. The library keeps the last brain that it gave.
    Failed(LoadError),
}

impl<G: BrainTypes> Library<G> {
    /// Loads every `.toml` file in a folder, hidden files, parts and subfolders aside; or a single file.
    ///
    /// # Errors
    ///
    /// If anything cannot be read, or has mistakes. The error lists those of all the files.
    pub fn load(registry: Registry<G>, path: impl Into<PathBuf>) -> Result<Self, LoadError> {
        Self::from_files(registry, Folder::new(path))
    }

    /// The same for any `files`, such as a folder with its subfolders.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load).
    pub fn from_files(
        registry: Registry<G>,
        files: impl Files + Send + Sync + 'static,
    ) -> Result<Self, LoadError> {
        let (library, outcomes) = Self::open(registry, files);
        let errors = outcomes.into_iter().filter_map(|outcome| match outcome {
            Reload::Loaded(_) => None,
            Reload::Failed(error) => Some(error),
        });
        errors.reduce(LoadError::and).map_or(Ok(library), Err)
    }

    /// Loads those of `files` that it can, and says what became of each, as [`reload`](Self::reload) does.
    ///
    /// ```no_run
    /// # struct Enemy;
    /// # impl fsm_brain::BrainTypes for Enemy { type Context<'a> = Enemy; type Message = (); }
    /// # let registry = fsm_brain::Registry::<Enemy>::new();
    /// use fsm_brain::{Folder, Library};
    ///
    /// let (library, outcomes) = Library::open(registry, Folder::new("brains").with_subfolders());
    /// outcomes.iter().for_each(|outcome| println!("{outcome}"));
    /// ```
    #[must_use = "a designer needs to hear why a file did not load"]
    pub fn open(
        registry: Registry<G>,
        files: impl Files + Send + Sync + 'static,
    ) -> (Self, Vec<Reload<G>>) {
        let mut library = Self {
            registry,
            files: Box::new(files),
            brains: BTreeMap::new(),
            scanner: Scanner::default(),
            #[cfg(feature = "watch")]
            watch: None,
        };
        let outcomes = library.reload();
        (library, outcomes)
    }

    /// The brain of the file with this name, less its extension.
    ///
    /// # Errors
    ///
    /// If there is none. The error suggests the nearest name.
    pub fn get(&self, name: &str) -> Result<&Brain<G>, LoadError> {
        self.brains.get(name).ok_or_else(|| {
            let known = self.brains.keys().map(String::as_str);
            LoadError::about(&shown_whole(&*self.files), unknown("brain", name, known))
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

    /// Reads the files again, and loads each brain that is new, or whose file, base or part has changed.
    /// Each change is told once, and so is a mistake that several brains meet.
    #[must_use = "a designer needs to hear why a file did not load"]
    pub fn reload(&mut self) -> Vec<Reload<G>> {
        let outcomes = self.scanner.scan(&self.registry, &Shelf::new(&*self.files));
        let mut keep = |brain: Brain<G>| {
            self.brains.insert(brain.name().into(), brain.clone());
            Reload::Loaded(brain)
        };
        outcomes.into_iter().map(|outcome| outcome.map_or_else(Reload::Failed, &mut keep)).collect()
    }

    /// Moves an agent onto the library's brain of the same name, as [`Brain::adopt`] does. An agent
    /// that is up to date, or whose brain is not in the library, is left as it is. A name is only
    /// its path within the library, so with several libraries, ask the one that the agent came from.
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
}

impl<G: BrainTypes> fmt::Debug for Library<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut library = f.debug_struct("Library");
        library.field("path", &shown_whole(&*self.files)).field("brains", &self.brains.keys());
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
                write!(f, "loaded `{}`", Printable(brain.name().as_bytes()))?;
                brain.warnings().iter().try_for_each(|warning| write!(f, "\n{warning}"))
            }
            Self::Failed(error) => write!(f, "not loaded, so nothing changes\n{error}"),
        }
    }
}
