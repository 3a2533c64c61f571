//! A table's key, which a map may want as a number, a boolean or a newtype.

use std::cell::Cell;

use serde::de::value::StrDeserializer;
use serde::de::{Deserializer, Error, Unexpected, Visitor};

use super::mistake::Mistake;

/// How a type asks for a key, which shows what kind of type it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Asked {
    /// As a map does.
    ByType,
    /// As a struct does.
    AsField,
    /// As serde does where it copies a table.
    AsAnything,
}

pub(super) struct Key<'r, 'a> {
    pub name: &'a str,
    pub asked: &'r Cell<Asked>,
}

macro_rules! parsed {
    ($($method:ident $visit:ident)*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake<'a>> {
            match self.name.parse() {
                Ok(parsed) => visitor.$visit(parsed),
                Err(_) => Err(Mistake::invalid_value(Unexpected::Str(self.name), &visitor)),
            }
        }
    )*};
}

impl<'a> Deserializer<'a> for Key<'_, 'a> {
    type Error = Mistake<'a>;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake<'a>> {
        self.asked.set(Asked::AsAnything);
        visitor.visit_str(self.name)
    }

    fn deserialize_identifier<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake<'a>> {
        self.asked.set(Asked::AsField);
        visitor.visit_str(self.name)
    }

    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake<'a>> {
        visitor.visit_borrowed_str(self.name)
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Mistake<'a>> {
        self.deserialize_str(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Mistake<'a>> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake<'a>> {
        visitor.visit_enum(StrDeserializer::new(self.name))
    }

    parsed! {
        deserialize_bool visit_bool
        deserialize_i8 visit_i8 deserialize_i16 visit_i16 deserialize_i32 visit_i32 deserialize_i64 visit_i64
        deserialize_u8 visit_u8 deserialize_u16 visit_u16 deserialize_u32 visit_u32 deserialize_u64 visit_u64
        deserialize_i128 visit_i128 deserialize_u128 visit_u128
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>> f32 f64 char bytes byte_buf option unit unit_struct seq tuple tuple_struct map struct ignored_any
    }
}
