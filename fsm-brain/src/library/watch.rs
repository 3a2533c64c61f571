//! Notices that a folder's brain files have changed, and waits for the writing to end.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::library::is_brain_file;

/// Saving takes several steps, and between them the file is missing or half written.
const QUIET: Duration = Duration::from_millis(100);

pub(crate) struct Watch {
    last_change: Arc<Mutex<Option<Instant>>>,
    /// Its thread ends when it is dropped.
    _watcher: RecommendedWatcher,
}

impl Watch {
    /// Watches the brain files in `folder`, or only `file`.
    pub fn new(folder: &Path, file: Option<&Path>) -> notify::Result<Self> {
        // A file may have changed between loading and now.
        let last_change = Arc::new(Mutex::new(Some(Instant::now())));
        let (shared, only) = (Arc::clone(&last_change), file.and_then(Path::file_name));
        let only = only.map(OsString::from);
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // An error may hide a change, and looking is harmless.
            if event.ok().is_none_or(|event| matters(&event, only.as_ref()))
                && let Ok(mut last_change) = shared.lock()
            {
                *last_change = Some(Instant::now());
            }
        })?;
        watcher.watch(folder, RecursiveMode::NonRecursive)?;
        Ok(Self { last_change, _watcher: watcher })
    }

    pub fn take_settled_change(&self) -> bool {
        let last_change = self.last_change.lock();
        last_change.is_ok_and(|mut last| last.take_if(|at| at.elapsed() >= QUIET).is_some())
    }
}

fn matters(event: &Event, only: Option<&OsString>) -> bool {
    let is_ours = |path: &PathBuf| match only {
        Some(name) => path.file_name() == Some(name),
        None => is_brain_file(path),
    };
    // Reading the files is an event too, and must not lead to reading them again.
    let is_write = !event.kind.is_access()
        || event.kind == EventKind::Access(AccessKind::Close(AccessMode::Write));
    event.need_rescan() || (is_write && event.paths.iter().any(is_ours))
}
