//! Breaking a label into lines, before it is escaped, so that no break falls inside an escape.

/// Escaped, this many characters stay well below the 16,384 bytes that Graphviz reads of a line.
const MOST_COLUMNS: usize = 200;

/// A line that is too long breaks after its last space that fits, or else between two characters.
pub(super) fn wrap(label: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    for mut rest in label.split('\n') {
        while let Some((end, _)) = rest.char_indices().nth(MOST_COLUMNS) {
            let end = rest[..end].rfind(' ').map_or(end, |space| space + 1);
            lines.push(&rest[..end]);
            rest = &rest[end..];
        }
        lines.push(rest);
    }
    lines
}
