//! Reading what `write` wrote. All of it must be taken.

use ciborium_ll::{Decoder, Header, simple, tag};
use serde::de::value::{Error, MapAccessDeserializer};
use serde::de::{DeserializeSeed, Error as _, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

use super::{MARK, MOST_NESTING, SOME, too_deep};

pub(crate) fn read_exact<'de, T: Deserialize<'de>>(bytes: &[u8]) -> Result<T, Error> {
    let mut reader = Reader { bytes: bytes.strip_prefix(&MARK).ok_or_else(damaged)?, nesting: 0 };
    let value = T::deserialize(&mut reader)?;
    if reader.bytes.is_empty() { Ok(value) } else { Err(damaged()) }
}

fn damaged() -> Error {
    Error::custom("it is not CBOR")
}

struct Reader<'a> {
    bytes: &'a [u8],
    nesting: usize,
}

/// The items of a list, or the entries of a map.
struct Items<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// `None` until the break that ends them.
    left: Option<usize>,
}

impl<'a> Reader<'a> {
    fn header(&mut self) -> Result<Header, Error> {
        Decoder::from(&mut self.bytes).pull().map_err(|_| damaged())
    }

    fn peek(&self) -> Result<Header, Error> {
        Self { ..*self }.header()
    }

    /// Takes the next header only if it is this one.
    fn eat(&mut self, header: Header) -> Result<bool, Error> {
        Ok(self.peek()? == header && self.header().is_ok())
    }

    fn take(&mut self, len: usize) -> Result<&'a [u8], Error> {
        self.bytes.split_off(..len).ok_or_else(damaged)
    }

    fn text(&mut self, len: usize) -> Result<&'a str, Error> {
        str::from_utf8(self.take(len)?).map_err(|_| damaged())
    }

    fn big_number(&mut self) -> Result<u128, Error> {
        let Header::Bytes(Some(len)) = self.header()? else { return Err(damaged()) };
        self.take(len)?.try_into().map(u128::from_be_bytes).map_err(|_| damaged())
    }

    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        self.nesting += 1;
        let value = if self.nesting > MOST_NESTING { Err(too_deep()) } else { read(self) };
        self.nesting -= 1;
        value
    }

    fn items<T>(
        &mut self,
        left: Option<usize>,
        read: impl FnOnce(&mut Items<'_, 'a>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.deeper(|reader| {
            let mut items = Items { reader, left };
            let value = read(&mut items)?;
            if items.has_next()? {
                Err(Error::custom("it has more items than its type takes"))
            } else {
                Ok(value)
            }
        })
    }
}

fn visit_negative<'de, V: Visitor<'de>>(size: u128, visitor: V) -> Result<V::Value, Error> {
    let number = !i128::try_from(size).map_err(|_| damaged())?;
    match i64::try_from(number) {
        Ok(number) => visitor.visit_i64(number),
        Err(_) => visitor.visit_i128(number),
    }
}

impl<'de> Deserializer<'de> for &mut Reader<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.header()? {
            Header::Positive(number) => visitor.visit_u64(number),
            Header::Negative(size) => visit_negative(size.into(), visitor),
            Header::Tag(tag::BIGPOS) => visitor.visit_u128(self.big_number()?),
            Header::Tag(tag::BIGNEG) => visit_negative(self.big_number()?, visitor),
            Header::Tag(tag) if tag == SOME.into() => self.deeper(|it| visitor.visit_some(it)),
            Header::Float(number) => visitor.visit_f64(number),
            Header::Simple(it @ (simple::FALSE | simple::TRUE)) => {
                visitor.visit_bool(it == simple::TRUE)
            }
            Header::Simple(simple::NULL) => visitor.visit_unit(),
            Header::Text(Some(len)) => visitor.visit_str(self.text(len)?),
            Header::Bytes(Some(len)) => visitor.visit_bytes(self.take(len)?),
            Header::Array(left) => self.items(left, |items| visitor.visit_seq(items)),
            Header::Map(left) => self.items(left, |entries| visitor.visit_map(entries)),
            _ => Err(damaged()),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.eat(Header::Simple(simple::NULL))? {
            return visitor.visit_none();
        }
        self.eat(Header::Tag(SOME.into()))?;
        self.deeper(|it| visitor.visit_some(it))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        if self.eat(Header::Map(Some(1)))? {
            return self
                .items(Some(1), |entry| visitor.visit_enum(MapAccessDeserializer::new(entry)));
        }
        let Header::Text(Some(len)) = self.peek()? else { return self.deserialize_any(visitor) };
        self.header()?;
        visitor.visit_enum(self.text(len)?.into_deserializer())
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl Items<'_, '_> {
    fn has_next(&mut self) -> Result<bool, Error> {
        if self.left.is_none() && self.reader.eat(Header::Break)? {
            self.left = Some(0);
        }
        Ok(self.left != Some(0))
    }
}

impl<'de> SeqAccess<'de> for Items<'_, '_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        if !self.has_next()? {
            return Ok(None);
        }
        self.left = self.left.map(|left| left - 1);
        seed.deserialize(&mut *self.reader).map(Some)
    }
}

impl<'de> MapAccess<'de> for Items<'_, '_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(&mut *self.reader)
    }
}
