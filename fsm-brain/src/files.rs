//! The one seam through which files come.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

pub(crate) const MAX_MEBIBYTES: usize = 16;
pub(crate) const MAX_BYTES: usize = MAX_MEBIBYTES << 20;

/// Where brain files come from: a [`Folder`], an array or a map of paths and texts, or your own archive.
///
/// Paths are relative, and never hold `..`.
///
/// ```
/// # struct Enemy;
/// # impl fsm_brain::BrainTypes for Enemy { type Context<'a> = (); type Message = (); }
/// // In a game for the web, each text would be an `include_str!`.
/// let files = [
///     ("parts/base.toml", "version = 3 \n part = true \n state = [{ name = 'idle' }]"),
///     ("bat.toml", "version = 3 \n extends = 'parts/base'"),
/// ];
/// let (library, _) = fsm_brain::Library::open(fsm_brain::Registry::<Enemy>::new(), files);
/// assert!(library.get("bat")?.state("idle").is_some());
/// # Ok::<(), fsm_brain::LoadError>(())
/// ```
pub trait Files {
    /// The bytes of a file.
    ///
    /// # Errors
    ///
    /// If it cannot be read; of the kind [`NotFound`](ErrorKind::NotFound) if there is none.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The files that a library is to load, in any order. It passes over the parts, those that are
    /// hidden, and those that do not end in `.toml`.
    ///
    /// # Errors
    ///
    /// If they cannot be listed.
    fn list(&self) -> io::Result<Vec<PathBuf>>;

    /// The folder on disk that holds them, if any. Messages name it, and a library can watch it. A type that wraps a
    /// [`Folder`], to decrypt its files say, gives that one.
    fn folder(&self) -> Option<&Folder> {
        None
    }
}

/// The brain files of a folder on disk. Bases and parts may lie in any folder below it.
#[derive(Clone, Debug)]
pub struct Folder {
    pub(crate) path: PathBuf,
    pub(crate) listing: Listing,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Listing {
    Only(PathBuf),
    Own,
    WithSubfolders,
}

impl Folder {
    /// The brains directly in the folder at `path`. If that is a file, it is the only one.
    #[must_use]
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        if path.is_dir() { Self { path, listing: Listing::Own } } else { Self::around(&path) }
    }

    /// Takes in the brains of the folders below it, which get names such as `forest/guard`. It does
    /// not follow links to folders.
    #[must_use]
    pub fn with_subfolders(mut self) -> Self {
        if self.listing == Listing::Own {
            self.listing = Listing::WithSubfolders;
        }
        self
    }

    /// Takes in only the brain at this path within it. Unlike a file that is loaded by itself, that one can
    /// have its bases and parts anywhere in the folder: `Folder::new("brains").with_only("forest/wolf.toml")`.
    #[must_use]
    pub fn with_only(self, file: impl Into<PathBuf>) -> Self {
        Self { listing: Listing::Only(file.into()), ..self }
    }

    /// Whether the way to a file in it leads out of it, by a link.
    pub(crate) fn leads_out(&self, path: &Path) -> bool {
        let [folder, file] = [Path::new("."), path].map(|it| self.path.join(it).canonicalize());
        matches!((folder, file), (Ok(folder), Ok(file)) if !file.starts_with(&folder))
    }

    /// The names in a folder within it, as they are spelt on disk.
    pub(crate) fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let entries = fs::read_dir(Path::new(".").join(&self.path).join(folder));
        entries.into_iter().flatten().flatten().map(|it| it.file_name()).collect()
    }

    pub(crate) fn around(file: &Path) -> Self {
        let (folder, name) = match file.parent().zip(file.file_name()) {
            Some((folder, name)) => (folder, Path::new(name)),
            None => (Path::new(""), file),
        };
        Self { path: folder.into(), listing: Listing::Only(name.into()) }
    }

    /// The file, if it has only one.
    pub(crate) fn only(&self) -> Option<&Path> {
        if let Listing::Only(file) = &self.listing { Some(file) } else { None }
    }
}

impl Files for Folder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = self.path.join(path);
        // Opening a named pipe would wait for a writer.
        if !fs::metadata(&path)?.is_file() {
            return Err(io::Error::new(ErrorKind::InvalidInput, "it is not an ordinary file"));
        }
        // One byte more shows that it is too large.
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self) -> io::Result<Vec<PathBuf>> {
        let depth = match &self.listing {
            Listing::Only(file) => return Ok(vec![file.clone()]),
            Listing::Own => 1,
            Listing::WithSubfolders => usize::MAX,
        };
        let (entries, mut files) =
            (WalkDir::new(&self.path).min_depth(1).max_depth(depth), Vec::new());
        for entry in entries.into_iter().filter_entry(|it| !is_hidden(it.path())) {
            let path = entry?.into_path();
            // A broken link is listed, so that it is told of.
            if is_brain_file(&path) && fs::metadata(&path).ok().is_none_or(|it| it.is_file()) {
                files.extend(path.strip_prefix(&self.path).map(PathBuf::from));
            }
        }
        Ok(files)
    }

    fn folder(&self) -> Option<&Folder> {
        Some(self)
    }
}

impl<P: AsRef<Path>, T: AsRef<[u8]>, const N: usize> Files for [(P, T); N] {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        bytes_of(self.iter().find(|(own, _)| own.as_ref() == path).map(|(_, text)| text))
    }

    fn list(&self) -> io::Result<Vec<PathBuf>> {
        Ok(self.iter().map(|(path, _)| path.as_ref().into()).collect())
    }
}

impl<T: AsRef<[u8]>, S: BuildHasher> Files for HashMap<PathBuf, T, S> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        bytes_of(self.get(path))
    }

    fn list(&self) -> io::Result<Vec<PathBuf>> {
        Ok(self.keys().cloned().collect())
    }
}

fn bytes_of(text: Option<impl AsRef<[u8]>>) -> io::Result<Vec<u8>> {
    Ok(text
        .ok_or_else(|| io::Error::new(ErrorKind::NotFound, "there is no such file"))?
        .as_ref()
        .into())
}

/// A path of `files` as a message names it.
pub(crate) fn shown(files: &dyn Files, path: &Path) -> PathBuf {
    files.folder().map_or_else(|| path.into(), |folder| folder.path.join(path))
}

/// What a message about `files` as a whole names.
pub(crate) fn shown_whole(files: &dyn Files) -> PathBuf {
    match files.folder() {
        Some(Folder { path, listing: Listing::Only(file) }) => path.join(file),
        Some(Folder { path, .. }) => path.clone(),
        None => ".".into(),
    }
}

/// Its path with `/`, less the extension.
pub(crate) fn brain_name(path: &Path) -> String {
    let folders = path.parent().into_iter().flatten();
    let parts: Vec<_> = folders.chain(path.file_stem()).map(|it| it.to_string_lossy()).collect();
    parts.join("/")
}

/// Editors and operating systems leave hidden files with the same extension beside the real ones.
pub(crate) fn is_brain_file(path: &Path) -> bool {
    has_toml_extension(path) && !is_hidden(path)
}

pub(crate) fn has_toml_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
