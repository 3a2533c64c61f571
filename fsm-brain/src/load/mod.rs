//! From text to a brain: parse, outline the tree of states, compile each, and look for warnings.

mod call;
mod compile;
mod document;
mod faults;
mod mistake;
mod outline;
mod parameters;
mod reader;
mod report;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub(crate) use self::document::Value;
pub(crate) use self::mistake::{A_TIME, in_plain_words};
pub(crate) use self::parameters::deserialize;
pub(crate) use self::report::Report;
use crate::brain::Loaded;
use crate::key::BrainTypes;
use crate::problem::{LoadError, Problem};
use crate::registry::Registry;

const MAX_MEBIBYTES: usize = 16;
const MAX_BYTES: usize = MAX_MEBIBYTES << 20;

pub(crate) fn read(file: &Path) -> Result<String, LoadError> {
    let mut bytes = Vec::new();
    File::open(file)
        .and_then(|opened| opened.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| LoadError::about(file, format_args!("cannot read it: {error}")))?;
    check_size(file, bytes.len())?;
    String::from_utf8(bytes).map_err(|error| {
        let at = error.utf8_error().valid_up_to();
        let problem = Problem::new(file, "this is not UTF-8 text: save the file as UTF-8".into());
        LoadError(vec![problem.at(&String::from_utf8_lossy(error.as_bytes()), at..at)])
    })
}

pub(crate) fn parse<G: BrainTypes>(
    registry: &Registry<G>,
    file: &Path,
    text: &str,
) -> Result<Loaded<G>, LoadError> {
    check_size(file, text.len())?;
    // Editors do not count a byte order mark as a column.
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut report = Report::new(file, text);
    let loaded = document::parse(text, &mut report).and_then(|document| {
        let outline = outline::outline(&document, &mut report)?;
        compile::compile(registry, &brain_name(file), &outline, &mut report)
    });
    match loaded {
        Some(loaded) => Ok(Loaded { warnings: report.into_warnings(), ..loaded }),
        None => Err(report.into_error()),
    }
}

pub(crate) fn brain_name(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn check_size(file: &Path, bytes: usize) -> Result<(), LoadError> {
    if bytes > MAX_BYTES {
        let message = format!("a brain file holds at most {MAX_MEBIBYTES} MiB: split it in two");
        return Err(LoadError::about(file, message));
    }
    Ok(())
}
