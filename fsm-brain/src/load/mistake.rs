//! serde's errors, with a place and in a designer's words.

use std::fmt::{self, Display};
use std::ops::Range;

use serde::de::{Error, Expected, Unexpected};

use crate::problem::unknown;

pub(crate) const A_TIME: &str = "a time such as \"1.5s\"";

#[derive(Debug)]
pub(super) struct Mistake {
    pub message: String,
    pub span: Option<Range<usize>>,
    /// Where the innermost key that holds it begins.
    pub key: Option<usize>,
    /// Something was left out.
    pub is_omission: bool,
}

impl Mistake {
    /// Gives it a place, unless it has a closer one.
    pub fn at(mut self, span: Range<usize>) -> Self {
        self.span.get_or_insert(span);
        self
    }

    pub fn omission(message: impl Display) -> Self {
        Self { is_omission: true, ..Self::custom(message) }
    }
}

impl Error for Mistake {
    fn custom<T: Display>(message: T) -> Self {
        Self { message: message.to_string(), span: None, key: None, is_omission: false }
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
            other => other.to_string(),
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

impl Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Mistake {}

/// What serde expects, without Rust's names for it.
pub(crate) fn in_plain_words(expected: &dyn Expected) -> String {
    let expected = expected.to_string();
    let words = match expected.as_str() {
        "f32" | "f64" => "a number",
        "u8" => "a whole number from 0 to 255",
        "u16" => "a whole number from 0 to 65535",
        "u32" | "u64" | "u128" | "usize" => "a whole number from 0 up",
        "i8" => "a whole number from -128 to 127",
        "i16" => "a whole number from -32768 to 32767",
        "i32" | "i64" | "i128" | "isize" => "a whole number",
        "a boolean" => "true or false",
        "a string" => "text in quotes",
        "a sequence" => "a list",
        "a map" => "a table",
        "unit" => "no parameters",
        other if other.starts_with("unit struct ") => "no parameters",
        other if other.starts_with("struct ") => "parameters by name",
        other => {
            let list = other.strip_prefix("an array of length ");
            let list = list.or(other.strip_prefix("a tuple of size "));
            let list = list.or(other.strip_suffix(" elements in sequence"));
            return list.map_or(other.into(), |length| format!("a list of {length}"));
        }
    };
    words.into()
}
