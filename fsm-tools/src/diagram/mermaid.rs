//! A picture as a Mermaid state diagram.

use std::fmt::{self, Display, Formatter, Write};
use std::iter::successors;

use super::picture::{Id, Look, Picture};
use super::wrap::wrap;

const CLASSES: [(Look, &str, &str); 4] = [
    (Look::Highlighted, "active", "fill:#ffd866,stroke:#b07d00,stroke-width:2px,color:#1f2933"),
    (Look::HighlightedParent, "around", "stroke:#b07d00,stroke-width:2px"),
    (Look::Missed, "missed", "fill:#f5f5f5,stroke:#b8b8b8,color:#8c8c8c"),
    (Look::Sign, "sign", "fill:none,stroke:#8c8c8c,stroke-dasharray:3 3,font-style:italic"),
];

/// Mermaid's default `maxTextSize`, in UTF-16 units. A diagram cannot raise it for itself.
const MOST_TEXT: usize = 50_000;
/// A label of this many characters is never shortened.
const SHORT_LABEL: usize = 48;

/// Shortens the longest labels if that, and only that, lets Mermaid draw the picture.
pub(super) fn source(picture: &Picture) -> String {
    let with = |longest_label| Mermaid { picture, longest_label }.to_string();
    let limits = successors(Some(MOST_TEXT), |limit| Some(limit / 2));
    let mut attempts = limits.take_while(|&limit| limit >= SHORT_LABEL).map(with);
    attempts.find(|it| it.encode_utf16().count() <= MOST_TEXT).unwrap_or_else(|| with(usize::MAX))
}

struct Mermaid<'a> {
    picture: &'a Picture,
    /// In characters.
    longest_label: usize,
}

impl Display for Mermaid<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Picture { nodes, root, arrows, left_to_right } = self.picture;
        writeln!(f, "stateDiagram-v2")?;
        if *left_to_right {
            writeln!(f, "    direction LR")?;
        }
        // Only a state can be divided into layers, so a parallel machine gets a box of its own.
        if nodes[*root].parallel {
            self.state(*root, 1, f)?;
        } else {
            self.inside(*root, 1, f)?;
        }
        // An arrow written inside a state would pull both its ends into that state.
        for arrow in arrows {
            writeln!(
                f,
                "    s{} --> s{} : {}",
                arrow.from,
                arrow.to,
                Text(&self.fitted(&arrow.label))
            )?;
        }
        for (look, class, style) in CLASSES {
            let members = (0..nodes.len()).filter(|&id| nodes[id].look == look);
            let members: Vec<_> = members.map(|id| format!("s{id}")).collect();
            if !members.is_empty() {
                writeln!(f, "    classDef {class} {style}")?;
                writeln!(f, "    class {} {class}", members.join(","))?;
            }
        }
        Ok(())
    }
}

impl Mermaid<'_> {
    fn state(&self, id: Id, depth: usize, f: &mut Formatter<'_>) -> fmt::Result {
        let (node, pad) = (&self.picture.nodes[id], "    ".repeat(depth));
        write!(f, "{pad}state \"{}\" as s{id}", Text(&self.fitted(&node.label)))?;
        if node.children.is_empty() {
            return writeln!(f);
        }
        writeln!(f, " {{")?;
        self.inside(id, depth + 1, f)?;
        writeln!(f, "{pad}}}")
    }

    /// A label that is too long loses its middle, since the end holds the count.
    fn fitted(&self, label: &str) -> String {
        let starts = || label.char_indices().map(|(at, _)| at);
        let half = self.longest_label / 2;
        let label = match (starts().nth(half), starts().nth_back(half - 1)) {
            (Some(from), Some(to)) if from < to => &format!("{}…{}", &label[..from], &label[to..]),
            _ => label,
        };
        label.split('\n').map(with_long_words_broken).collect::<Vec<_>>().join("\n")
    }

    fn inside(&self, id: Id, depth: usize, f: &mut Formatter<'_>) -> fmt::Result {
        let (node, pad) = (&self.picture.nodes[id], "    ".repeat(depth));
        for (position, &child) in node.children.iter().enumerate() {
            if node.parallel && position > 0 {
                writeln!(f, "{pad}--")?;
            }
            self.state(child, depth, f)?;
        }
        node.initial.map_or(Ok(()), |initial| writeln!(f, "{pad}[*] --> s{initial}"))
    }
}

/// Mermaid wraps at spaces by itself. A `<br>` in a leaf would make version 11 undo the escapes.
fn with_long_words_broken(line: &str) -> String {
    let pieces = wrap(line).into_iter().map(|piece| piece.strip_suffix(' ').unwrap_or(piece));
    let trailing = if line.ends_with(' ') { " " } else { "" };
    pieces.collect::<Vec<_>>().join(" ") + trailing
}

/// Mermaid reads a label as its own syntax, then as Markdown, then as HTML. Only what is harmless in
/// all three is written as it is; the rest becomes numeric entities.
struct Text<'a>(&'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (at, character) in self.0.char_indices() {
            let (before, after) = (&self.0[..at], &self.0[at + character.len_utf8()..]);
            let between = |is: fn(char) -> bool| before.ends_with(is) && after.starts_with(is);
            let harmless = match character {
                '(' | '×' | ',' | '\'' => true,
                ')' => before.contains('('),
                '_' | '.' => between(char::is_alphanumeric),
                // `direction LR` is a statement wherever it stands on a line.
                ' ' => between(|it| !it.is_whitespace()) && !ends_with_direction(before),
                _ => character.is_alphanumeric(),
            };
            match character {
                '\n' => f.write_str("<br>")?,
                _ if harmless => f.write_char(character)?,
                _ => write!(f, "#{};", u32::from(character))?,
            }
        }
        Ok(())
    }
}

fn ends_with_direction(text: &str) -> bool {
    text.as_bytes().last_chunk::<9>().is_some_and(|end| end.eq_ignore_ascii_case(b"direction"))
}
