//! TOML values, with the place of every key and value.

use std::ops::Range;

use toml::Spanned;
use toml::de::DeValue;
use toml_datetime::Datetime;

pub(crate) struct Value {
    pub range: Range<usize>,
    pub kind: Kind,
}

/// Numbers keep their digits, since only the type that reads one knows how large it may be.
pub(crate) enum Kind {
    Text(Box<str>),
    Integer { digits: Box<str>, radix: u32 },
    Float(Box<str>),
    Boolean(bool),
    Date(Box<Datetime>),
    List(Box<[Value]>),
    Table(Vec<Entry>),
}

pub(crate) struct Entry {
    pub key: Box<str>,
    pub key_range: Range<usize>,
    pub value: Value,
}

impl Value {
    pub(super) fn new(parsed: Spanned<DeValue<'_>>) -> Self {
        let range = parsed.span();
        let kind = match parsed.into_inner() {
            DeValue::String(text) => Kind::Text(text.into()),
            DeValue::Integer(it) => Kind::Integer { digits: it.as_str().into(), radix: it.radix() },
            DeValue::Float(it) => Kind::Float(it.as_str().into()),
            DeValue::Boolean(value) => Kind::Boolean(value),
            DeValue::Datetime(moment) => Kind::Date(moment.into()),
            DeValue::Array(items) => {
                // `collect` would use toml's larger list again, and then shrink it.
                let mut values = Vec::with_capacity(items.len());
                values.extend(items.into_iter().map(Self::new));
                Kind::List(values.into())
            }
            DeValue::Table(table) => {
                let mut entries = Vec::with_capacity(table.len());
                entries.extend(table.into_iter().map(|(key, value)| Entry {
                    key_range: key.span(),
                    key: key.into_inner().into(),
                    value: Self::new(value),
                }));
                Kind::Table(entries)
            }
        };
        Self { range, kind }
    }
}

impl Kind {
    /// None unless it is a table.
    pub fn entries(&self) -> &[Entry] {
        if let Self::Table(entries) = self { entries } else { &[] }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| *entry.key == *key)
    }

    /// An integer or a float, as nearly as it can be held.
    #[allow(clippy::cast_precision_loss, reason = "the nearest is wanted")]
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Integer { digits, radix } => {
                Some(i128::from_str_radix(digits, *radix).ok()? as f64)
            }
            Self::Float(digits) => digits.parse().ok(),
            _ => None,
        }
    }

    /// Calls `visit` with each text at any depth.
    pub(super) fn each_text(&self, visit: &mut impl FnMut(&str)) {
        match self {
            Self::Text(text) => visit(text),
            Self::List(items) => items.iter().for_each(|item| item.kind.each_text(visit)),
            _ => self.entries().iter().for_each(|entry| entry.value.kind.each_text(visit)),
        }
    }
}

pub(crate) fn is_in_var_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
