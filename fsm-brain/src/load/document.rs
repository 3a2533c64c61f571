//! The TOML of a file, with the place of every key and value.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::Report;

/// How deep lists and tables may nest, which bounds the recursion of all that reads them.
const MAX_NESTING: usize = 64;

pub(crate) type Value<'a> = Spanned<DeValue<'a>>;
pub(super) type Key<'a> = Spanned<DeString<'a>>;

/// Only the first syntax error is reported, since it may change the meaning of all that follows.
pub(super) fn parse<'a>(text: &'a str, report: &mut Report<'_>) -> Option<Value<'a>> {
    let document = match DeTable::parse(text) {
        Ok(table) => Spanned::new(0..0, DeValue::Table(table.into_inner())),
        Err(error) => return report.refuse(error.span().unwrap_or_default(), error.message()),
    };
    match too_deep(&document, MAX_NESTING) {
        Some(span) => report.refuse(span, format!("brackets nest at most {MAX_NESTING} deep")),
        None => Some(document),
    }
}

fn too_deep(value: &Value<'_>, room: usize) -> Option<Range<usize>> {
    let within = |inner| if room == 0 { Some(value.span()) } else { too_deep(inner, room - 1) };
    match value.get_ref() {
        DeValue::Array(items) => items.iter().find_map(within),
        DeValue::Table(table) => table.values().find_map(within),
        _ => None,
    }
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
