//! serde's errors, with a place and in a designer's words.

use std::cell::Cell;
use std::fmt::{self, Display};

use serde::de::{Error, Expected, Unexpected};

use super::plain::in_plain_words;
use crate::expand::Span;
use crate::problem::unknown;

thread_local! {
    /// Set when a type refuses a value that no file can hold, even if it then drops the error. serde gives
    /// an error's constructor nothing else to tell us by.
    pub(super) static HAS_MET_DECOY: Cell<bool> = const { Cell::new(false) };
}

pub(super) struct Mistake<'a> {
    message: String,
    pub span: Option<Span<'a>>,
    /// Something was left out.
    pub is_omission: bool,
}

impl<'a> Mistake<'a> {
    /// Gives it a place, unless it has a closer one.
    pub fn at(mut self, span: &Span<'a>) -> Self {
        self.span.get_or_insert_with(|| span.clone());
        self
    }

    pub fn omission(message: impl Display) -> Self {
        Self { is_omission: true, ..Self::custom(message) }
    }
}

impl Error for Mistake<'_> {
    fn custom<T: Display>(message: T) -> Self {
        Self { message: message.to_string(), span: None, is_omission: false }
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Bool(value) => value.to_string(),
            Unexpected::Signed(value) => value.to_string(),
            Unexpected::Unsigned(value) => value.to_string(),
            Unexpected::Float(value) => format!("{value:?}"),
            Unexpected::Str(text) => format!("the text {text:?}"),
            Unexpected::Seq => "a list".into(),
            Unexpected::Map => "a table".into(),
            Unexpected::NewtypeStruct | Unexpected::Bytes(_) => {
                HAS_MET_DECOY.set(true);
                found.to_string()
            }
            _ => found.to_string(),
        };
        Self::custom(format_args!("expected {}, found {found}", in_plain_words(expected)))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Self::custom(format_args!("expected {}, found {length}", in_plain_words(expected)))
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self::custom(unknown("choice", name, known.iter().copied()))
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::custom(unknown("parameter", name, known.iter().copied()))
    }

    fn missing_field(name: &'static str) -> Self {
        Self::omission(format_args!("the parameter `{name}` is missing"))
    }
}

impl Display for Mistake<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl fmt::Debug for Mistake<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Mistake<'_> {}
