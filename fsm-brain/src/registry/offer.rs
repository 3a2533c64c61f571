//! What a registry tells designers about each name.

use std::cell::Cell;
use std::fmt;

use serde::de::value::{Error, MapDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Visitor};

use crate::load::{A_TIME, in_plain_words};

/// One name in a [`Registry`](crate::Registry). It displays as a designer would write it, such as
/// `{ walk = { speed = <a number> } }`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    kind: OfferKind,
    name: String,
    parameters: &'static [&'static str],
    shape: String,
}

/// Where in a file an [`Offer`] can be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OfferKind {
    /// In `enter`, `update` and the other lists.
    Action,
    /// After `when`.
    Decision,
    /// After `on`.
    Message,
}

impl Offer {
    pub(crate) fn new<P: DeserializeOwned>(kind: OfferKind, name: &str) -> Self {
        let (shape, parameters) = probe::<P>(None);
        let field = |&field: &_| format!("{field} = <{}>", probe::<P>(Some(field)).0);
        let shape = match parameters {
            [] if shape.is_empty() => shape,
            [] => format!("<{shape}>"),
            _ => format!("{{ {} }}", parameters.iter().map(field).collect::<Vec<_>>().join(", ")),
        };
        Self { kind, name: name.into(), parameters, shape }
    }

    /// Whether it is an action, a decision or a message test.
    #[must_use]
    pub fn kind(&self) -> OfferKind {
        self.kind
    }

    /// Its name in a file.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The names of its parameters; none if it takes nothing, or a single value.
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().copied()
    }
}

impl fmt::Display for Offer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, shape, .. } = self;
        if shape.is_empty() { write!(f, "{name:?}") } else { write!(f, "{{ {name} = {shape} }}") }
    }
}

impl fmt::Display for OfferKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Action => "action",
            Self::Decision => "decision",
            Self::Message => "message",
        })
    }
}

/// What `P` expects, or that field of it, and the names of its fields.
fn probe<P: DeserializeOwned>(field: Option<&'static str>) -> (String, &'static [&'static str]) {
    let fields = Cell::default();
    let answer = P::deserialize(Probe { field, fields: &fields });
    (answer.err().map(|error| error.to_string()).unwrap_or_default(), fields.get())
}

/// A deserializer with no data, whose error is what it was asked for.
#[derive(Clone, Copy)]
struct Probe<'a> {
    field: Option<&'static str>,
    fields: &'a Cell<&'static [&'static str]>,
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        Err(Error::custom(in_plain_words(&visitor)))
    }

    fn deserialize_unit<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom(""))
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, v: V) -> Result<V::Value, Error> {
        self.deserialize_unit(v)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, v: V) -> Result<V::Value, Error> {
        v.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if (name, fields) == ("Duration", &["secs", "nanos"]) {
            return Err(Error::custom(A_TIME));
        }
        self.fields.set(fields);
        match self.field {
            Some(field) => {
                let entry = (field, Self { field: None, ..self });
                visitor.visit_map(MapDeserializer::new([entry].into_iter()))
            }
            None => Err(Error::custom(fields.join(", "))),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        _: V,
    ) -> Result<V::Value, Error> {
        Err(Error::custom(format_args!("\"{}\"", variants.join("\" or \""))))
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        seq tuple tuple_struct map identifier ignored_any
    }
}

impl IntoDeserializer<'_, Error> for Probe<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
