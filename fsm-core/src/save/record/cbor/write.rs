//! Writing a value. A struct is a map by name, and a variant its name, or a map of that to its fields.

use alloc::vec::Vec;

use ciborium_ll::{Encoder, Header, simple, tag};
use serde::de::value::Error;
use serde::{Serialize, Serializer, ser};

use super::{MARK, MOST_NESTING, SOME, too_deep};

pub(crate) fn write(value: &(impl Serialize + ?Sized), bytes: &mut Vec<u8>) -> Result<(), Error> {
    bytes.extend(MARK);
    value.serialize(Writer { bytes, nesting: 0 })
}

/// It is also the writer of the items of a list or a map.
struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    nesting: usize,
}

type Name = &'static str;

impl Writer<'_> {
    #[allow(clippy::unnecessary_wraps, reason = "it is what serde's methods return")]
    fn header(&mut self, header: Header) -> Result<(), Error> {
        // A `Vec` cannot fail.
        _ = Encoder::from(&mut *self.bytes).push(header);
        Ok(())
    }

    fn deeper(self) -> Result<Self, Error> {
        if self.nesting < MOST_NESTING {
            Ok(Self { nesting: self.nesting + 1, ..self })
        } else {
            Err(too_deep())
        }
    }

    fn open(mut self, header: Header) -> Result<Self, Error> {
        self.header(header)?;
        self.deeper()
    }

    fn item(&mut self, value: &(impl Serialize + ?Sized)) -> Result<(), Error> {
        value.serialize(Writer { bytes: self.bytes, nesting: self.nesting })
    }

    fn variant(self, name: Name) -> Result<Self, Error> {
        let mut fields = self.open(Header::Map(Some(1)))?;
        fields.item(name).map(|()| fields)
    }

    /// For a negative number, `size` is that of the next one up.
    fn integer(mut self, is_negative: bool, size: u128) -> Result<(), Error> {
        if let Ok(size) = size.try_into() {
            return self.header(if is_negative {
                Header::Negative(size)
            } else {
                Header::Positive(size)
            });
        }
        self.header(Header::Tag(if is_negative { tag::BIGNEG } else { tag::BIGPOS }))?;
        self.serialize_bytes(&size.to_be_bytes())
    }
}

/// Methods that another one can do, each with what it takes and what it gives.
macro_rules! by_another {
    ($output:ty; $($method:ident($writer:ident $(, $name:tt: $type:ty)*) => $body:expr;)*) => {$(
        fn $method(self $(, $name: $type)*) -> Result<$output, Error> {
            let $writer = self;
            $body
        }
    )*};
}

impl Serializer for Writer<'_> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    by_another! { ();
        serialize_i8(to, it: i8) => to.serialize_i128(it.into());
        serialize_i16(to, it: i16) => to.serialize_i128(it.into());
        serialize_i32(to, it: i32) => to.serialize_i128(it.into());
        serialize_i64(to, it: i64) => to.serialize_i128(it.into());
        serialize_i128(to, it: i128) => to.integer(it < 0, it.max(!it).cast_unsigned());
        serialize_u8(to, it: u8) => to.integer(false, it.into());
        serialize_u16(to, it: u16) => to.integer(false, it.into());
        serialize_u32(to, it: u32) => to.integer(false, it.into());
        serialize_u64(to, it: u64) => to.integer(false, it.into());
        serialize_u128(to, it: u128) => to.integer(false, it);
        serialize_f32(to, it: f32) => to.serialize_f64(it.into());
        serialize_f64(to, it: f64) => { to }.header(Header::Float(it));
        serialize_bool(to, it: bool) => { to }.header(Header::Simple(if it { simple::TRUE } else { simple::FALSE }));
        serialize_char(to, it: char) => to.serialize_str(it.encode_utf8(&mut [0; 4]));
        serialize_unit(to) => { to }.header(Header::Simple(simple::NULL));
        serialize_none(to) => to.serialize_unit();
        serialize_unit_struct(to, _: Name) => to.serialize_unit();
        serialize_unit_variant(to, _: Name, _: u32, name: Name) => to.serialize_str(name);
    }

    by_another! { Self;
        serialize_seq(to, _: Option<usize>) => to.open(Header::Array(None));
        serialize_tuple(to, _: usize) => to.serialize_seq(None);
        serialize_tuple_struct(to, _: Name, _: usize) => to.serialize_seq(None);
        serialize_tuple_variant(to, _: Name, _: u32, name: Name, _: usize) => to.variant(name)?.serialize_seq(None);
        serialize_map(to, _: Option<usize>) => to.open(Header::Map(None));
        serialize_struct(to, _: Name, len: usize) => to.open(Header::Map(Some(len)));
        serialize_struct_variant(to, _: Name, _: u32, name: Name, len: usize) => to.variant(name)?.serialize_struct(name, len);
    }

    fn serialize_str(mut self, text: &str) -> Result<(), Error> {
        self.header(Header::Text(Some(text.len())))
            .map(|()| self.bytes.extend_from_slice(text.as_bytes()))
    }

    fn serialize_bytes(mut self, bytes: &[u8]) -> Result<(), Error> {
        self.header(Header::Bytes(Some(bytes.len()))).map(|()| self.bytes.extend_from_slice(bytes))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        const TAG: u8 = 0xc0 | SOME;
        const NULL: u8 = 0xe0 | simple::NULL;
        let (start, mut inner) = (self.bytes.len(), self.deeper()?);
        inner.item(value)?;
        if let Some(&(TAG | NULL)) = inner.bytes.get(start) {
            inner.bytes.insert(start, TAG);
        }
        Ok(())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: Name,
        value: &T,
    ) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        name: Name,
        value: &T,
    ) -> Result<(), Error> {
        self.variant(name)?.item(value)
    }
}

/// Each of a kind's methods writes its arguments as items. Only a struct says its length first.
macro_rules! items {
    ($($kind:ident { $($method:ident($($key:ident)?))* } $end:expr;)*) => {$(
        impl ser::$kind for Writer<'_> {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($key: Name,)? value: &T) -> Result<(), Error> {
                $(self.item($key)?;)?
                self.item(value)
            })*

            fn end(mut self) -> Result<(), Error> {
                Option::map_or($end, Ok(()), |end| self.header(end))
            }
        }
    )*};
}

items! {
    SerializeSeq { serialize_element() } Some(Header::Break);
    SerializeTuple { serialize_element() } Some(Header::Break);
    SerializeTupleStruct { serialize_field() } Some(Header::Break);
    SerializeTupleVariant { serialize_field() } Some(Header::Break);
    SerializeMap { serialize_key() serialize_value() } Some(Header::Break);
    SerializeStruct { serialize_field(name) } None;
    SerializeStructVariant { serialize_field(name) } None;
}
