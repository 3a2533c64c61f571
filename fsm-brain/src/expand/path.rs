//! Where an `extends` or an `include` leads.

use std::path::{Path, PathBuf};

use crate::files::has_toml_extension;

pub(super) const LEAVES_FOLDER: &str =
    "this path leaves the folder of the brains: the game must load a folder that holds both files";

/// `written` is relative to the file at `from`. The error says what is wrong with it.
pub(super) fn resolve(from: &Path, written: &str) -> Result<PathBuf, &'static str> {
    if written.contains('\\') {
        return Err("a path has `/` between its folders, on Windows too");
    } else if written.starts_with('/') || written.contains(':') {
        return Err(
            "a path begins at this file's folder, as in `\"parts/combat\"`, and has no `:`",
        );
    } else if written.contains(char::is_control)
        || written.trim().is_empty()
        || written.ends_with(['/', '.'])
    {
        return Err("expected the path of a file, such as `\"parts/combat\"`");
    }
    let mut path = from.parent().map(PathBuf::from).unwrap_or_default();
    for part in written.split('/') {
        match part {
            "" | "." => {}
            ".." if path.pop() => {}
            ".." => return Err(LEAVES_FOLDER),
            _ => path.push(part),
        }
    }
    if !has_toml_extension(&path) {
        path.as_mut_os_string().push(".toml");
    }
    Ok(path)
}
