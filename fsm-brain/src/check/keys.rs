//! Whether a table has only the keys of its kind and its version.

use crate::expand::{Node, Report, Section};
use crate::format::Keys;
use crate::syntax::NEWEST_VERSION;

/// What is known of a table once its keys have been checked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Table {
    Sound,
    /// It has an unknown key, which may be a slip for one that seems to be missing.
    HasStrayKey,
    /// Something else stands in its place.
    Absent,
}

/// `example` shows how to write it, should it be no table.
pub(super) fn check(node: &Node<'_>, keys: Keys, example: &str, report: &mut Report) -> Table {
    if !node.is_table() {
        report.error(&node.span, format_args!("expected {example}"));
        return Table::Absent;
    }
    let (version, mut table) = (node.version(), Table::Sound);
    for entry in node.kind.entries() {
        let (name, all) = (&*entry.key, || keys.iter().copied().flatten());
        let span = || node.span.at(entry.key_range.clone());
        match all().find(|key| key.name == name) {
            Some(key) if key.since <= version => continue,
            Some(_) => report.error(&span(), needs_newer(&format!("`{name}`"))),
            None if name == "once" => report.error(
                &span(),
                "there is no key `once`: declare a memory, and `set` it in the transition that tests it",
            ),
            None => report.unknown(
                &span(),
                "key",
                name,
                all().filter(|it| it.since <= version).map(|it| it.name),
            ),
        }
        table = Table::HasStrayKey;
    }
    table
}

/// The same for each file's share of a section. It gives the worst.
pub(super) fn check_all(
    section: &Section<'_>,
    keys: Keys,
    example: &str,
    report: &mut Report,
) -> Table {
    section
        .layers
        .iter()
        .map(|layer| check(layer, keys, example, report))
        .max()
        .unwrap_or(Table::Sound)
}

pub(super) fn needs_newer(what: &str) -> String {
    format!(
        "{what} needs a newer format: write `version = {NEWEST_VERSION}` at the top of the file"
    )
}
