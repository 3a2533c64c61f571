//! Which brains have changed since their files were last read.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use crate::brain::Brain;
use crate::files::{Files, brain_name, is_brain_file, shown, shown_whole};
use crate::key::BrainTypes;
use crate::load::{is_no_brain, load};
use crate::problem::{LoadError, Printable};
use crate::registry::Registry;
use crate::syntax::{Shelf, Unread};

#[derive(Default)]
pub(super) struct Scanner {
    /// By the name of the brain.
    pub seen: BTreeMap<String, Seen>,
    /// Why the files could not be listed, the last time.
    listing_error: Option<LoadError>,
}

pub(super) struct Seen {
    /// The files that give this name. More than one is a mistake.
    pub own: Vec<PathBuf>,
    /// Those, and the bases and parts, each with a fingerprint of what it held.
    pub used: Vec<(PathBuf, u64)>,
    pub is_part: bool,
}

impl Scanner {
    pub fn scan<G: BrainTypes>(
        &mut self,
        registry: &Registry<G>,
        source: &Shelf<'_>,
    ) -> Vec<Result<Brain<G>, LoadError>> {
        let listed = list(source.files);
        let before = std::mem::replace(&mut self.listing_error, listed.as_ref().err().cloned());
        let mut listed = match listed {
            Ok(listed) => listed,
            Err(_) if before == self.listing_error => return Vec::new(),
            Err(error) => return vec![Err(error)],
        };
        // A brain whose file is gone is tried all the same, so that its loss is told.
        self.seen.retain(|name, seen| !seen.is_part || listed.contains_key(name));
        for (name, seen) in &self.seen {
            listed.entry(name.clone()).or_insert_with(|| seen.own[..1].into());
        }
        // For each mistake, the outcome that tells of it.
        let (mut outcomes, mut told) = (Vec::<Result<_, LoadError>>::new(), HashMap::new());
        for (name, own) in listed {
            let mut error = match self.scan_one(registry, source, name.clone(), own) {
                Some(Err(error)) => error,
                loaded => {
                    outcomes.extend(loaded);
                    continue;
                }
            };
            let (own, mut earlier) = (outcomes.len(), BTreeSet::new());
            error.problems.retain(|problem| {
                let teller = told.get(&problem.identity()).copied();
                earlier.extend(teller);
                told.entry(problem.identity()).or_insert(own);
                teller.is_none()
            });
            for teller in earlier {
                if let Some(Err(shared)) = outcomes.get_mut(teller) {
                    shared.brains.push(name.clone());
                }
            }
            if !error.problems.is_empty() {
                outcomes.push(Err(error.of_brain(name)));
            }
        }
        outcomes
    }

    fn scan_one<G: BrainTypes>(
        &mut self,
        registry: &Registry<G>,
        source: &Shelf<'_>,
        name: String,
        own: Vec<PathBuf>,
    ) -> Option<Result<Brain<G>, LoadError>> {
        let before = self.seen.get(&name);
        let is_as_it_was = |(path, held): &(PathBuf, u64)| source.fingerprint(path) == *held;
        if before.is_some_and(|seen| seen.own == own && seen.used.iter().all(is_as_it_was)) {
            return None;
        }
        let mut used = BTreeSet::from_iter(own.clone());
        let outcome = match &own[..] {
            [path] => load(registry, source, path, &mut used),
            _ => Err(twins(source.files, &own)),
        };
        // A part that does not parse is still a part, whose loss is told only by the brains that use it.
        let is_part = match outcome {
            Ok(ref brain) => brain.is_none(),
            Err(_) => {
                before.is_some_and(|it| it.is_part)
                    && matches!(source.document(&own[0]), Err(Unread::Malformed(_)))
            }
        };
        let used = used.into_iter().map(|path| (path.clone(), source.fingerprint(&path)));
        self.seen.insert(name, Seen { own, used: used.collect(), is_part });
        match (outcome, only(source.files)) {
            (Ok(None), Some(file)) => Some(Err(is_no_brain(&shown(source.files, file)))),
            (outcome, _) => outcome.transpose(),
        }
    }
}

/// The file of a library that has only one.
fn only(files: &dyn Files) -> Option<&Path> {
    files.folder()?.only()
}

/// The files of each name.
fn list(files: &dyn Files) -> Result<BTreeMap<String, Vec<PathBuf>>, LoadError> {
    let refuse = |error| {
        LoadError::about(&shown_whole(files), format_args!("cannot read the folder: {error}"))
    };
    let (mut paths, mut named) = (files.list().map_err(refuse)?, BTreeMap::<_, Vec<_>>::new());
    paths.sort();
    for path in paths.into_iter().filter(|it| is_brain_file(it) || only(files).is_some()) {
        named.entry(brain_name(&path)).or_default().push(path);
    }
    Ok(named)
}

fn twins(files: &dyn Files, paths: &[PathBuf]) -> LoadError {
    let names: Vec<_> = paths.iter().map(|it| Printable::path(it).to_string()).collect();
    let message = format!("{} give a brain the same name: rename one", names.join(" and "));
    LoadError::about(&shown(files, &paths[paths.len() - 1]), message)
}
