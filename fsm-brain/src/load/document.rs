//! The TOML of a file, with the place of every key and value.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::Report;

/// How deep lists and tables may nest, which bounds the recursion of all that reads them.
const MAX_NESTING: usize = 64;

pub(crate) type Value<'a> = Spanned<DeValue<'a>>;
pub(super) type Key<'a> = Spanned<DeString<'a>>;

/// Only the first syntax error is reported, since it may change the meaning of all that follows.
pub(super) fn parse<'a>(text: &'a str, report: &mut Report<'_>) -> Option<Value<'a>> {
    if let Some(span) = too_deep(text) {
        return report.refuse(span, format!("brackets and dots nest at most {MAX_NESTING} deep"));
    }
    match DeTable::parse(text) {
        Ok(table) => Some(Spanned::new(0..0, DeValue::Table(table.into_inner()))),
        Err(error) => {
            let span = error.span().unwrap_or_default();
            report.refuse(span.clone(), explain(text, span).unwrap_or(error.message()))
        }
    }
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
    if found.contains(|it: char| it.is_whitespace() && !it.is_ascii()) {
        Some("this is a special space, as from a word processor: type a plain one in its place")
    } else if found.contains(['“', '”', '„', '‘', '’', '«', '»']) {
        Some("these are curly quotes, as from a word processor: use straight ones, `\"`")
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

/// The items of a list. One item may be written without the brackets.
pub(super) fn items<'a>(value: Option<&'a Value<'a>>) -> &'a [Value<'a>] {
    match value.map(|value| (value, value.get_ref())) {
        Some((_, DeValue::Array(items))) => items,
        Some((value, _)) => std::slice::from_ref(value),
        None => &[],
    }
}

/// A table of the format, whose keys have been checked.
#[derive(Clone, Copy, Default)]
pub(super) struct Table<'a> {
    entries: Option<&'a DeTable<'a>>,
    /// It has an unknown key, which may be a slip for one that seems to be missing.
    pub has_stray_key: bool,
}

impl<'a> Table<'a> {
    /// `example` shows how to write it, should `value` be no table.
    pub fn open(
        value: &'a Value<'a>,
        keys: &[&[&str]],
        example: &str,
        report: &mut Report<'_>,
    ) -> Option<Self> {
        let Some(entries) = value.get_ref().as_table() else {
            return report.refuse(value.span(), format_args!("expected {example}"));
        };
        let known = || keys.iter().copied().flatten().copied();
        let mut has_stray_key = false;
        for key in entries.keys().filter(|key| known().all(|it| it != key.get_ref())) {
            report.unknown(key.span(), "key", key.get_ref(), known());
            has_stray_key = true;
        }
        Some(Self { entries: Some(entries), has_stray_key })
    }

    pub fn get(self, key: &str) -> Option<&'a Value<'a>> {
        self.entries?.get(key)
    }
}
