//! Notices that a library's files have changed, and waits for the writing to end.

use std::collections::{BTreeMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Config, Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::{Library, Reload};
use crate::files::{Folder, Listing, has_toml_extension, shown_whole};
use crate::key::BrainTypes;
use crate::problem::LoadError;

/// Saving takes several steps, and between them the file is missing or half written.
const QUIET: Duration = Duration::from_millis(100);
/// A folder that is never quiet is read this often all the same, as is one that cannot be watched.
const PATIENCE: Duration = Duration::from_secs(2);

pub(super) enum Watch {
    Events {
        folders: Folders,
        changes: Arc<Mutex<Option<Changes>>>,
        /// Its thread ends when it is dropped.
        _watcher: RecommendedWatcher,
    },
    Timer {
        period: Duration,
        last: Instant,
    },
    /// Watching has failed, and is tried again.
    Lost {
        since: Instant,
    },
}

type Folders = BTreeMap<PathBuf, RecursiveMode>;

#[derive(Clone, Copy)]
pub(super) struct Changes {
    first: Instant,
    last: Instant,
}

impl<G: BrainTypes> Library<G> {
    /// Begins to notice changes, for [`poll`](Self::poll). It needs the `watch` feature.
    ///
    /// It goes on if the folder is deleted and made again. The operating system tells of no change to the
    /// target of a link, on a network drive, or on a Windows drive under WSL: there, use
    /// [`watch_every`](Self::watch_every).
    ///
    /// # Errors
    ///
    /// If the files are not in a [`Folder`], or the operating system cannot watch it.
    pub fn watch(&mut self) -> Result<(), LoadError> {
        self.start_watching()?;
        // A file may have changed between loading and now.
        self.watch.iter().for_each(Watch::note_change);
        Ok(())
    }

    /// Has [`poll`](Self::poll) read all the files again once in each `period`, which works anywhere. A
    /// file that is read while it is being saved may fail once. It needs the `watch` feature.
    pub fn watch_every(&mut self, period: Duration) {
        self.watch = Some(Watch::Timer { period, last: Instant::now() });
    }

    /// Does a [`reload`](Self::reload) if files have changed and then been left alone for a tenth
    /// of a second. Otherwise it touches no file, so call it on every frame.
    #[must_use = "a designer needs to hear why a file did not load"]
    pub fn poll(&mut self) -> Vec<Reload<G>> {
        if !self.watch.as_mut().is_some_and(Watch::take_due) {
            return Vec::new();
        } else if matches!(self.watch, Some(Watch::Timer { .. })) {
            return self.reload();
        }
        // A watch ends with its folder, so each is made anew, and before the files are read.
        let was_lost = matches!(self.watch, Some(Watch::Lost { .. }));
        let failure = self.start_watching().err();
        let mut outcomes = self.reload();
        match &self.watch {
            _ if failure.is_some() => self.watch = Some(Watch::Lost { since: Instant::now() }),
            Some(watch @ Watch::Events { folders, .. })
                if Some(folders) != self.folders().as_ref() =>
            {
                watch.note_change();
            }
            _ => {}
        }
        outcomes.extend(failure.filter(|_| !was_lost).map(Reload::Failed));
        outcomes
    }

    fn start_watching(&mut self) -> Result<(), LoadError> {
        let refuse = |reason: &dyn std::fmt::Display| {
            LoadError::about(
                &shown_whole(&*self.files),
                format_args!("cannot watch for changes: {reason}"),
            )
        };
        let folders = self.folders().ok_or_else(|| refuse(&"these files are in no folder"))?;
        self.watch = Some(
            Watch::events(folders, self.files.folder().and_then(Folder::only))
                .map_err(|error| refuse(&error))?,
        );
        Ok(())
    }

    /// Those of every file in use, and all from there up to the one that holds the library's own. An editor
    /// that saves by renaming replaces the file, so it is folders that are watched.
    fn folders(&self) -> Option<Folders> {
        let folder = self.files.folder()?;
        let root = Path::new(".").join(&folder.path);
        let used = self
            .scanner
            .seen
            .values()
            .flat_map(|it| &it.used)
            .flat_map(|it| it.0.ancestors().skip(1));
        let mut folders: Folders =
            used.map(|it| (root.join(it), RecursiveMode::NonRecursive)).collect();
        if folder.listing == Listing::WithSubfolders {
            // Only those behind a link need a watch of their own.
            folders.retain(|path, _| {
                path.ancestors().take_while(|&it| it != root).any(Path::is_symlink)
            });
            folders.insert(root.clone(), RecursiveMode::Recursive);
        }
        folders.entry(root.clone()).or_insert(RecursiveMode::NonRecursive);
        // Where it is gone, the nearest that is left sees it come back.
        let outer = root.ancestors().skip(1).find(|it| it.is_dir());
        folders.extend(outer.map(|it| (it.into(), RecursiveMode::NonRecursive)));
        Some(folders)
    }
}

impl Watch {
    /// `only` is the file of a library that has only one, which may have any extension.
    fn events(folders: Folders, only: Option<&Path>) -> notify::Result<Self> {
        let changes = Arc::default();
        let names = folders.keys().flatten().chain(only.into_iter().flatten());
        let (shared, names) =
            (Arc::clone(&changes), names.map(OsStr::to_ascii_lowercase).collect());
        let is_recursive = folders.values().any(|&it| it == RecursiveMode::Recursive);
        let note = move |event: notify::Result<Event>| {
            // An error may hide a change, and looking is harmless.
            if event.ok().is_none_or(|event| matters(&event, &names, is_recursive)) {
                note_change(&shared);
            }
        };
        // The listing follows no link to a folder, and one may lead to thousands of others.
        let mut watcher =
            RecommendedWatcher::new(note, Config::default().with_follow_symlinks(false))?;
        // The outermost comes first, so it sees any other that appears meanwhile. It need not be readable.
        for (position, (folder, &mode)) in folders.iter().enumerate() {
            match watcher.watch(folder, mode) {
                Err(error) if folder.is_dir() && (position > 0 || folders.len() == 1) => {
                    return Err(error);
                }
                _ => {}
            }
        }
        Ok(Self::Events { folders, changes, _watcher: watcher })
    }

    fn note_change(&self) {
        if let Self::Events { changes, .. } = self {
            note_change(changes);
        }
    }

    fn take_due(&mut self) -> bool {
        match self {
            Self::Events { changes, .. } => {
                let is_settled =
                    |it: &mut Changes| it.last.elapsed() >= QUIET || it.first.elapsed() >= PATIENCE;
                changes.lock().is_ok_and(|mut changes| changes.take_if(is_settled).is_some())
            }
            Self::Timer { period, last } => {
                (last.elapsed() >= *period).then(|| *last = Instant::now()).is_some()
            }
            Self::Lost { since } => since.elapsed() >= PATIENCE,
        }
    }
}

fn note_change(changes: &Mutex<Option<Changes>>) {
    if let Ok(mut changes) = changes.lock() {
        let last = Instant::now();
        *changes = Some(Changes { first: changes.map_or(last, |it| it.first), last });
    }
}

/// A path may come back in another spelling, so only its last name is looked at, in any case. `names` are
/// those on the way to the watched folders.
fn matters(event: &Event, names: &HashSet<OsString>, is_recursive: bool) -> bool {
    // Reading the files is an event too, and must not lead to reading them again.
    let is_write = !event.kind.is_access()
        || event.kind == EventKind::Access(AccessKind::Close(AccessMode::Write));
    let is_move = matches!(
        event.kind,
        EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
    );
    let is_ours = |path: &PathBuf| {
        has_toml_extension(path)
            || path.file_name().is_none_or(|name| names.contains(&name.to_ascii_lowercase()))
            || (is_recursive && is_move && !path.is_file())
    };
    event.need_rescan() || (is_write && event.paths.iter().any(is_ours))
}
