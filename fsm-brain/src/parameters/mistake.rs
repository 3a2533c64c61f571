//! serde's errors, with a place and in a designer's words.

use std::cell::RefCell;
use std::fmt::{self, Display};

use serde::de::{Error, Expected, Unexpected};

use super::plain::in_plain_words;
use crate::expand::Span;
use crate::problem::unknown;

thread_local! {
    /// serde gives an error's constructor nothing else to tell us by.
    static RAISED: RefCell<Raised> = RefCell::default();
}

/// The errors of one reading, even those that the type has dropped, as a flattened `Option` does.
#[derive(Default)]
pub(super) struct Raised {
    pub refusals: Vec<Refusal>,
    /// One is about a value that no file can hold.
    pub has_met_decoy: bool,
}

#[derive(PartialEq)]
pub(super) struct Refusal {
    pub message: String,
    pub is_omission: bool,
}

impl Raised {
    pub fn during<T>(read: impl FnOnce() -> T) -> (T, Self) {
        RAISED.take();
        (read(), RAISED.take())
    }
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
        Self::raise(message.to_string(), true)
    }

    fn raise(message: String, is_omission: bool) -> Self {
        let refusal = Refusal { message: message.clone(), is_omission };
        RAISED.with_borrow_mut(|raised| raised.refusals.push(refusal));
        Self { message, span: None, is_omission }
    }
}

impl Error for Mistake<'_> {
    fn custom<T: Display>(message: T) -> Self {
        Self::raise(message.to_string(), false)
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
                RAISED.with_borrow_mut(|raised| raised.has_met_decoy = true);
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
