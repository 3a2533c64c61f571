//! What a type of parameters looks like in a file, as far as serde tells.

use std::fmt;
use std::time::Duration;

use serde::Deserialize;
use serde::de::{Error, Visitor};

use super::mistake::Mistake;
use super::plain::{A_TIME, NO_PARAMETERS, Plain, Range};
use super::reader::Reader;
use super::{MemoryRef, StateRef};
use crate::expand::Span;
use crate::problem::unknown;
use crate::syntax::Kind;

/// Its parts, each by name.
pub(crate) type Named = Vec<(&'static str, Shape)>;

/// It displays in a designer's words, such as `a number`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Nothing,
    Plain(Plain),
    Time,
    State,
    Memory,
    Optional(Box<Self>),
    List(Box<Self>),
    Tuple(usize),
    Table(Box<Self>),
    Struct(Named),
    Enum {
        variants: Named,
        takes_others: bool,
    },
    /// Only the type knows, and these are its words for it.
    Unknown(String),
}

impl Shape {
    /// The same, with no regard for whether it can be left out.
    pub fn required(&self) -> &Self {
        if let Self::Optional(inner) = self { inner.required() } else { self }
    }

    /// Adds each place where a value does not fit, except for what is left out.
    pub(super) fn check<'a>(&self, value: Reader<'_, 'a>, found: &mut Vec<(Span<'a>, String)>) {
        if value.is_nothing() || found.len() > fsm_check::MOST_SUGGESTIONS {
            return;
        }
        let node = value.node.clone();
        let mistake = match (self, node.kind) {
            (Self::Optional(inner), _) => return inner.check(value, found),
            (Self::List(item), Kind::List(_)) => {
                return node.elements().for_each(|it| item.check(value.with(it), found));
            }
            (Self::Table(item), Kind::Table(_)) => {
                return node.entries().for_each(|(.., it)| item.check(value.with(it), found));
            }
            (Self::Struct(fields), Kind::Table(_)) => {
                return check_named("parameter", fields, &value, found);
            }
            (Self::Enum { takes_others: false, variants }, Kind::Table(only))
                if only.len() == 1 =>
            {
                return check_named("choice", variants, &value, found);
            }
            (Self::Enum { takes_others: false, variants }, Kind::Text(_)) => {
                let (name, known) =
                    (node.text().unwrap_or_default(), variants.iter().map(|it| it.0));
                known
                    .clone()
                    .all(|it| it != name)
                    .then(|| Mistake::custom(unknown("choice", name, known)))
            }
            (&Self::Tuple(length), Kind::List(items)) => (items.len() != length)
                .then(|| Mistake::invalid_length(items.len(), &Expecting(self))),
            // serde reads a struct from a list of its fields too.
            (Self::Struct(fields), Kind::List(items))
                if (1..=fields.len()).contains(&items.len()) =>
            {
                None
            }
            (Self::Enum { .. } | Self::Unknown(_), _) => None,
            (Self::Time, _) => Duration::deserialize(value).err(),
            (Self::State, _) => StateRef::deserialize(value).err(),
            (Self::Memory, _) => MemoryRef::deserialize(value).err(),
            (Self::Plain(Plain::Boolean), _) => bool::deserialize(value).err(),
            (Self::Plain(Plain::Text), _) => String::deserialize(value).err(),
            (Self::Plain(Plain::F32), _) => f32::deserialize(value).err(),
            (Self::Plain(Plain::F64), _) => f64::deserialize(value).err(),
            (Self::Plain(Plain::Whole(_)), _) => {
                serde::Deserializer::deserialize_i64(value, Expecting(self)).err()
            }
            _ => value.visit(Expecting(self), None, false).err(),
        };
        found.extend(mistake.map(|it| (it.span.clone().unwrap_or(node.span), it.to_string())));
    }
}

fn check_named<'a>(
    kind: &str,
    named: &Named,
    table: &Reader<'_, 'a>,
    found: &mut Vec<(Span<'a>, String)>,
) {
    for (key, span, value) in table.node.entries() {
        match named.iter().find(|it| it.0 == key) {
            Some((_, shape)) => shape.check(table.with(value), found),
            None if found.len() > fsm_check::MOST_SUGGESTIONS => return,
            None => found.push((span, unknown(kind, key, named.iter().map(|it| it.0)))),
        }
    }
}

/// Takes only a whole number that fits the shape. For all else, serde words what it has found.
struct Expecting<'s>(&'s Shape);

impl Visitor<'_> for Expecting<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Shape::Struct(fields) => {
                let fields: Vec<_> = fields.iter().map(|it| format!("{} = ...", it.0)).collect();
                write!(f, "parameters by name, as `{{ {} }}`", fields.join(", "))
            }
            shape => fmt::Display::fmt(shape, f),
        }
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<(), E> {
        self.visit_i128(number.into())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<(), E> {
        self.visit_i128(number.into())
    }

    fn visit_u128<E: Error>(self, _: u128) -> Result<(), E> {
        self.visit_i128(i128::MAX)
    }

    fn visit_i128<E: Error>(self, number: i128) -> Result<(), E> {
        match self.0 {
            &Shape::Plain(Plain::Whole(Range(least, most))) if (least..=most).contains(&number) => {
                Ok(())
            }
            _ => Err(E::invalid_value(serde::de::Unexpected::Other(&number.to_string()), &self)),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names =
            |named: &Named, between| named.iter().map(|it| it.0).collect::<Vec<_>>().join(between);
        match self {
            Self::Nothing => f.write_str(NO_PARAMETERS),
            Self::Plain(plain) => f.write_str(&plain.words()),
            Self::Time => f.write_str(A_TIME),
            Self::State => f.write_str("the name of a state"),
            Self::Memory => f.write_str("the name of a memory"),
            Self::Optional(inner) => inner.fmt(f),
            Self::List(_) => f.write_str("a list"),
            Self::Tuple(length) => write!(f, "a list of {length}"),
            Self::Table(_) => f.write_str("a table"),
            Self::Struct(fields) => f.write_str(&names(fields, ", ")),
            Self::Enum { variants, .. } => write!(f, "\"{}\"", names(variants, "\" or \"")),
            Self::Unknown(words) => f.write_str(words),
        }
    }
}
