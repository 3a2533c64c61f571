//! The files of one load, each read and parsed at most once.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use elsa::FrozenMap;

use super::Document;
use crate::files::{Files, shown};
use crate::key::fingerprint;
use crate::problem::Problem;

pub(crate) struct Shelf<'f> {
    pub files: &'f dyn Files,
    opened: FrozenMap<PathBuf, Box<Opened>>,
    /// The names in each folder, by their lower case.
    #[expect(clippy::box_collection, reason = "a frozen map lends what has a fixed address")]
    listed: FrozenMap<PathBuf, Box<HashMap<String, Vec<OsString>>>>,
}

struct Opened {
    bytes: io::Result<Vec<u8>>,
    fingerprint: OnceCell<u64>,
    document: OnceCell<Result<Document, Box<Problem>>>,
}

/// Why a file gives no document.
#[derive(Clone, Copy)]
pub(crate) enum Unread<'a> {
    Unreadable(&'a io::Error),
    Malformed(&'a Problem),
}

impl<'f> Shelf<'f> {
    pub fn new(files: &'f dyn Files) -> Self {
        Self { files, opened: FrozenMap::new(), listed: FrozenMap::new() }
    }

    pub fn document(&self, path: &Path) -> Result<&Document, Unread<'_>> {
        let Opened { bytes, document, .. } = self.open(path);
        let bytes = bytes.as_ref().map_err(Unread::Unreadable)?;
        let is_outside = || self.files.folder().is_some_and(|it| it.leads_out(path));
        let parsed = document
            .get_or_init(|| Document::parse(path, &shown(self.files, path), bytes, is_outside));
        parsed.as_ref().map_err(|problem| Unread::Malformed(problem))
    }

    /// In bytes. It is read, and not parsed.
    pub fn size(&self, path: &Path) -> usize {
        self.open(path).bytes.as_ref().map_or(0, Vec::len)
    }

    /// The path as it is spelt on disk, if that has other capitals. Only some systems would mind.
    pub fn respelled(&self, path: &Path) -> Option<PathBuf> {
        let (folder, mut spelt) = (self.files.folder()?, PathBuf::new());
        let lower = |name: &std::ffi::OsStr| name.to_string_lossy().to_lowercase();
        for name in path {
            let listed = self.listed.get(&spelt).unwrap_or_else(|| {
                let mut names = HashMap::<_, Vec<_>>::new();
                for name in folder.names_in(&spelt) {
                    names.entry(lower(&name)).or_default().push(name);
                }
                self.listed.insert(spelt.clone(), names.into())
            });
            let alike = listed.get(&lower(name))?;
            spelt.push(alike.iter().find(|it| *it == name).or(alike.first())?);
        }
        (spelt != path).then_some(spelt)
    }

    /// Stands for what the file holds, or for why it cannot be read.
    pub fn fingerprint(&self, path: &Path) -> u64 {
        let opened = self.open(path);
        *opened
            .fingerprint
            .get_or_init(|| fingerprint(opened.bytes.as_ref().map_err(io::Error::kind)))
    }

    fn open(&self, path: &Path) -> &Opened {
        self.opened.get(path).unwrap_or_else(|| {
            let (fingerprint, document) = Default::default();
            let opened = Opened { bytes: self.files.read(path), fingerprint, document };
            self.opened.insert(path.into(), Box::new(opened))
        })
    }
}

impl Unread<'_> {
    pub fn is_missing(self) -> bool {
        matches!(self, Self::Unreadable(error) if error.kind() == ErrorKind::NotFound)
    }
}
