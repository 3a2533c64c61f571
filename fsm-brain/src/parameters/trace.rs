//! Finds the shape of a type by asking it to deserialize, once for each of its parts.

use std::cell::Cell;

use serde::de::value::{Error, MapDeserializer, SeqDeserializer};
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, Error as _, IntoDeserializer, MapAccess,
    Visitor,
};

use super::key::{Asked, Key};
use super::plain::{Plain, in_plain_words, is_duration};
use super::shape::{Named, Shape};
use super::variant::Variant;
use super::{memory_ref, state_ref};

/// A type may hold itself, so there are limits on how deep the search goes, and on its size.
const DEEPEST: usize = 12;
const MOST_PARTS: usize = 1000;

/// What a type asks for. Each but the first has parts to look into.
#[derive(Clone)]
enum Answer {
    Whole(Shape),
    Newtype,
    Optional,
    List,
    Table,
    Struct(&'static [&'static str]),
    Enum(&'static [&'static str]),
}

impl Shape {
    pub fn of<T: DeserializeOwned>() -> Self {
        let ask = |path: &[&'static str]| {
            let answer = &Cell::new(None);
            _ = T::deserialize(Probe { path, answer });
            answer.take()
        };
        Tracer { ask: &ask, path: Vec::new(), within: Vec::new(), parts: 0 }.shape()
    }
}

struct Tracer<'t> {
    ask: &'t dyn Fn(&[&'static str]) -> Option<Answer>,
    /// The fields and variants on the way here, with `""` for the inside of anything else.
    path: Vec<&'static str>,
    /// The names of the structs and enums on that way.
    within: Vec<&'static [&'static str]>,
    parts: usize,
}

impl Tracer<'_> {
    fn shape(&mut self) -> Shape {
        self.parts += 1;
        let answer =
            (self.ask)(&self.path).filter(|_| self.path.len() < DEEPEST && self.parts < MOST_PARTS);
        match answer {
            Some(Answer::Whole(shape)) => shape,
            Some(Answer::Newtype) => self.part(""),
            Some(Answer::Optional) => Shape::Optional(self.part("").into()),
            Some(Answer::List) => Shape::List(self.part("").into()),
            Some(Answer::Table) => self.table(),
            Some(Answer::Struct(fields)) if !self.is_within(fields) => {
                Shape::Struct(self.named(fields))
            }
            Some(Answer::Enum(variants)) if !self.is_within(variants) => {
                let takes_others = (self.ask)(&[&self.path[..], &["\0"]].concat()).is_some();
                Shape::Enum { variants: self.named(variants), takes_others }
            }
            _ => Shape::Unknown("a value".into()),
        }
    }

    fn is_within(&self, names: &'static [&'static str]) -> bool {
        self.within.iter().any(|&it| std::ptr::eq(it, names))
    }

    fn table(&mut self) -> Shape {
        match self.part("") {
            Shape::Struct(fields) if fields.is_empty() => {
                Shape::Unknown("parameters by name".into())
            }
            item => Shape::Table(item.into()),
        }
    }

    fn named(&mut self, names: &'static [&'static str]) -> Named {
        self.within.push(names);
        let parts = names.iter().map(|&name| (name, self.part(name))).collect();
        self.within.pop();
        parts
    }

    fn part(&mut self, name: &'static str) -> Shape {
        self.path.push(name);
        let shape = self.shape();
        self.path.pop();
        shape
    }
}

/// A deserializer with no data. It leads down `path`, notes what it is asked for there, and fails.
#[derive(Clone, Copy)]
struct Probe<'p> {
    path: &'p [&'static str],
    answer: &'p Cell<Option<Answer>>,
}

impl Probe<'_> {
    /// Answers here, or goes on with the next step and the probe beyond it.
    fn step<T>(
        self,
        answer: Answer,
        go_on: impl FnOnce(&'static str, Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match self.path {
            [step, path @ ..] => go_on(step, Self { path, ..self }),
            [] => self.end(answer),
        }
    }

    fn end<T>(self, answer: Answer) -> Result<T, Error> {
        self.answer.set(Some(answer));
        Err(Error::custom("it has answered"))
    }
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let unknown = || Shape::Unknown(in_plain_words(&visitor));
        self.end(Answer::Whole(Plain::expected_by(&visitor).map_or_else(unknown, Shape::Plain)))
    }

    fn deserialize_unit<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        self.end(Answer::Whole(Shape::Nothing))
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.step(Answer::Optional, |_, inner| visitor.visit_some(inner))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let answer = match name {
            state_ref::TYPE_NAME => Answer::Whole(Shape::State),
            memory_ref::TYPE_NAME => Answer::Whole(Shape::Memory),
            _ => Answer::Newtype,
        };
        self.step(answer, |_, inner| visitor.visit_newtype_struct(inner))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.step(Answer::List, |_, item| {
            visitor.visit_seq(SeqDeserializer::new([item].into_iter()))
        })
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, _: V) -> Result<V::Value, Error> {
        self.end(Answer::Whole(Shape::Tuple(length)))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.step(Answer::Table, |_, item| visitor.visit_map(OneEntry(item)))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let answer = if is_duration(name, fields) {
            Answer::Whole(Shape::Time)
        } else if serde_spanned::de::is_spanned(name) || toml_datetime::de::is_datetime(name) {
            Answer::Whole(Shape::Unknown(in_plain_words(&visitor)))
        } else {
            Answer::Struct(fields)
        };
        self.step(answer, |field, value| {
            visitor.visit_map(MapDeserializer::new([(field, value)].into_iter()))
        })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.step(Answer::Enum(variants), |name, contents| {
            visitor.visit_enum(Variant(name, contents))
        })
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf identifier ignored_any
    }
}

impl IntoDeserializer<'_, Error> for Probe<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// A map's only entry, under a key that most types of key can read.
struct OneEntry<'p>(Probe<'p>);

impl<'de> MapAccess<'de> for OneEntry<'_> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Error> {
        let asked = &Cell::new(Asked::ByType);
        let key = seed.deserialize(Key { name: "1", asked }).map_err(Error::custom);
        // A struct with a `flatten` field, which does not list its fields.
        if asked.get() == Asked::AsField { self.0.end(Answer::Struct(&[])) } else { key.map(Some) }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        seed.deserialize(self.0)?;
        Err(Error::custom("a map has no end"))
    }
}
