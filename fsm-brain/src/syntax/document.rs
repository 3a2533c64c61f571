//! One file, parsed.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::tree::{Value, is_in_var_name};
use crate::files::{MAX_BYTES, MAX_MEBIBYTES};
use crate::problem::Problem;

/// How deep lists and tables may nest, which bounds the recursion of all that reads them.
pub(crate) const MAX_NESTING: usize = 64;
pub(crate) const NEWEST_VERSION: u32 = 3;

pub(crate) struct Document {
    /// Where it is among its files.
    pub path: PathBuf,
    /// The same, for a message.
    pub shown: PathBuf,
    pub text: String,
    pub root: Value,
    /// A file that does not say is read as the newest, to find its other mistakes.
    pub version: u32,
    mentions: OnceCell<HashSet<Box<str>>>,
    /// Its name as text, and where each line ends.
    lines: OnceCell<(Arc<str>, Vec<usize>)>,
}

/// The name of a file, and a line counted from 1.
pub(crate) type SourceLine = (Arc<str>, usize);

impl Document {
    pub fn source(&self, offset: usize) -> SourceLine {
        let (name, ends) = self.lines.get_or_init(|| {
            (
                self.shown.to_string_lossy().into(),
                self.text.match_indices('\n').map(|it| it.0).collect(),
            )
        });
        (Arc::clone(name), ends.partition_point(|&end| end < offset) + 1)
    }

    /// Only the first syntax error is reported, since it may change the meaning of all that follows.
    /// `is_outside` says whether a link has led to it from the folder of the brains.
    pub fn parse(
        path: &Path,
        shown: &Path,
        bytes: &[u8],
        is_outside: impl FnOnce() -> bool,
    ) -> Result<Self, Box<Problem>> {
        if bytes.len() > MAX_BYTES {
            let message =
                format!("a brain file holds at most {MAX_MEBIBYTES} MiB: split it in two");
            return Err(Problem::new(shown, message).into());
        }
        // This drops a byte order mark, and follows one of UTF-16.
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(bytes);
        let text = text.replace("\r\n", "\n");
        // An error would quote it, and it could be any file that the game may read.
        if !looks_like_brain(&text) && is_outside() {
            let message = "this is a link out of the folder, to a file that is no brain";
            return Err(Problem::new(shown, message).into());
        }
        let refuse =
            |span, message: &dyn Display| Err(Problem::new(shown, message).at(&text, span).into());
        if let Some(at) = text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_garbled) {
            return refuse(at..at, &"this is not UTF-8 text: save the file as UTF-8");
        }
        if let Some(span) = too_deep(&text) {
            return refuse(
                span,
                &format_args!("brackets and dots nest at most {MAX_NESTING} deep"),
            );
        }
        let root = match DeTable::parse(&text) {
            Ok(table) => Value::new(Spanned::new(0..0, DeValue::Table(table.into_inner()))),
            Err(error) => {
                let span = error.span().unwrap_or_default();
                return refuse(span.clone(), &explain(&text, span).unwrap_or(error.message()));
            }
        };
        let written =
            root.kind.entry("version").and_then(|it| Some((it.value.kind.number()?, &it.value)));
        let version = match written {
            None => NEWEST_VERSION,
            Some((number, value)) => {
                match (1..=NEWEST_VERSION).find(|&it| f64::from(it).total_cmp(&number).is_eq()) {
                    Some(version) => version,
                    // Another version may mean anything by the rest, so nothing more is said about it.
                    None => {
                        return refuse(
                            value.range.clone(),
                            &format_args!(
                                "the file has format version {number}, and this game reads 1 to {NEWEST_VERSION}"
                            ),
                        );
                    }
                }
            }
        };
        Ok(Self {
            path: path.into(),
            shown: shown.into(),
            text,
            root,
            version,
            mentions: OnceCell::new(),
            lines: OnceCell::new(),
        })
    }

    /// Whether any of its texts has `$name`.
    pub fn mentions(&self, name: &str) -> bool {
        let gather = || {
            let mut names = HashSet::new();
            self.root.kind.each_text(&mut |text| {
                let after_dollars = text.split('$').skip(1).filter(|_| !text.starts_with("$$"));
                let first_words =
                    after_dollars.filter_map(|it| it.split(|it| !is_in_var_name(it)).next());
                names.extend(first_words.map(Box::from));
            });
            names
        };
        self.mentions.get_or_init(gather).contains(name)
    }
}

/// Whether it has a version as a brain writes it, and a key that only a brain has.
fn looks_like_brain(text: &str) -> bool {
    let is_version = |line: &str| {
        let value = line.trim_start().strip_prefix("version").and_then(|it| it.split_once('='));
        value.is_some_and(|(gap, value)| {
            gap.trim().is_empty() && value.trim_start().starts_with(|it: char| it.is_ascii_digit())
        })
    };
    let has_brain_key = |line: &str| {
        let key = line.trim_start_matches([' ', '\t', '[']).split(|it| !is_in_var_name(it)).next();
        matches!(key, Some("state" | "extends" | "part"))
    };
    text.lines().any(is_version) && text.lines().any(has_brain_key)
}

/// The cause of a syntax error, for the slips where toml's own message does not lead to it.
fn explain(text: &str, span: Range<usize>) -> Option<&'static str> {
    // The error is at the comma, or just after the digits that follow it.
    let (before, after) = text.split_at_checked(span.start)?;
    let comma = if after.starts_with(',') {
        Some(span.start)
    } else {
        before.trim_end().trim_end_matches(char::is_numeric).len().checked_sub(1)
    };
    let is_decimal_comma = comma
        .and_then(|at| text.as_bytes().get(at.checked_sub(1)?..at + 2))
        .is_some_and(|it| matches!(it, [b'0'..=b'9', b',', b'0'..=b'9']));
    let found = after.get(..span.len().max(after.chars().next()?.len_utf8()))?;
    if before.rsplit('\n').next()?.trim().chars().chain(after.chars()).take(3).eq(['`'; 3]) {
        Some(
            "this is the fence around a block of code, as on a web page: delete this line, and the one that closes it",
        )
    } else if found.contains(|it: char| it.is_whitespace() && !it.is_ascii()) {
        Some("this is a special space, as from a word processor: type a plain one in its place")
    } else if found.contains(['“', '”', '„', '‘', '’', '«', '»']) {
        Some("these are curly quotes, as from a word processor: use straight ones, `\"`")
    } else if found.starts_with('$') {
        Some("a var goes in quotes, as in `\"$speed\"`")
    } else if is_decimal_comma {
        Some("a number has a point for its decimals, as in `1.5`")
    } else {
        None
    }
}

/// Looks at the tokens, because toml limits brackets and dots only one by one, and can build a tree
/// so deep that dropping it overflows the stack.
fn too_deep(text: &str) -> Option<Range<usize>> {
    let (mut depth, mut open) = (0, Vec::new());
    let too_deep = Source::new(text).lex().find(|token| {
        match token.kind() {
            TokenKind::Dot => depth += 1,
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                depth += 1;
                open.push(depth);
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                depth = open.pop().map_or(0, |inside| inside - 1);
            }
            TokenKind::Comma => depth = open.last().copied().unwrap_or(0),
            TokenKind::Newline if open.is_empty() => depth = 0,
            _ => {}
        }
        depth > MAX_NESTING
    });
    too_deep.map(|token| token.span().start()..token.span().end())
}
