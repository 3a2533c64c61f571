//! One pass over a value. Unlike toml's own deserializer, it never ignores a key or an item, and it
//! reads a `Duration` from text.

use serde::de::value::{
    BytesDeserializer, MapAccessDeserializer, SeqDeserializer, StrDeserializer,
};
use serde::de::{
    DeserializeSeed, Deserializer, Error, Expected, IntoDeserializer, MapAccess, Unexpected,
    Visitor,
};
use toml::de::{DeTable, DeValue};

use super::Value;
use super::document::Key;
use super::mistake::{A_TIME, Mistake, in_plain_words};
use super::parameters::Pass;

type Result<T> = std::result::Result<T, Mistake>;

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    value: &'a Value<'a>,
    pass: &'a Pass,
    /// serde is copying the value, and will not say which of its keys it then uses.
    is_hidden: bool,
}

impl<'a> Reader<'a> {
    pub fn new(value: &'a Value<'a>, pass: &'a Pass) -> Self {
        Self { value, pass, is_hidden: false }
    }

    fn place<T>(self, result: Result<T>) -> Result<T> {
        result.map_err(|mistake| mistake.at(self.value.span()))
    }

    fn entries(
        self,
        table: &'a DeTable<'a>,
        fields: Option<&'static [&'static str]>,
    ) -> impl MapAccess<'a, Error = Mistake> {
        let rest =
            table.iter().filter(move |(key, _)| !self.pass.skipped.contains(&key.span().start));
        Entries { rest, fields, current: None, table: self }
    }

    /// An empty table stands for a name with nothing after it.
    fn is_nothing(self) -> bool {
        self.value.get_ref().as_table().is_some_and(DeTable::is_empty)
    }

    fn float(self) -> Option<f64> {
        self.value.get_ref().as_float()?.as_str().parse().ok()
    }

    fn visit<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        let too_large = || Mistake::custom("this number is too large");
        match self.value.get_ref() {
            DeValue::String(text) => visitor.visit_str(text),
            DeValue::Boolean(value) => visitor.visit_bool(*value),
            DeValue::Integer(number) => {
                let (digits, radix) = (number.as_str(), number.radix());
                match i64::from_str_radix(digits, radix) {
                    Ok(number) => visitor.visit_i64(number),
                    _ => {
                        visitor.visit_u64(u64::from_str_radix(digits, radix).or(Err(too_large()))?)
                    }
                }
            }
            DeValue::Float(_) => match self.float().filter(|number| number.is_finite()) {
                Some(number) => visitor.visit_f64(number),
                None => Err(Mistake::custom("expected an ordinary number")),
            },
            DeValue::Datetime(_) => {
                Err(Mistake::invalid_type(Unexpected::Other("a date or a time of day"), &visitor))
            }
            DeValue::Array(items) => {
                let items = items.iter().map(|value| Self { value, ..self });
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            DeValue::Table(table) => {
                let is_hidden = self.is_hidden || hides_names(&visitor);
                visitor.visit_map(Self { is_hidden, ..self }.entries(table, None))
            }
        }
    }

    /// Reads a value that cannot be left out.
    fn required<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        if self.is_nothing() {
            let message = format!("expected {}", in_plain_words(&visitor));
            return self.place(Err(Mistake::omission(message)));
        }
        self.deserialize_any(visitor)
    }

    /// Reads `3.0` as well as `3`.
    #[allow(clippy::cast_possible_truncation, reason = "it is whole and in range")]
    fn whole<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match self.float().filter(|number| number.fract() == 0.0 && number.abs() < 1e15) {
            Some(number) => self.place(visitor.visit_i64(number as i64)),
            None => self.required(visitor),
        }
    }

    fn duration<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        let advice =
            "write a number and its unit in quotes, such as \"1.5s\", \"250ms\" or \"2min\"";
        // In lower case, because `M` would be months.
        let text = self.value.get_ref().as_str().unwrap_or_default().to_lowercase();
        match humantime::parse_duration(&text) {
            Ok(time) => {
                let parts = [time.as_secs(), time.subsec_nanos().into()];
                visitor.visit_seq(SeqDeserializer::new(parts.into_iter()))
            }
            Err(_) if self.is_nothing() => Err(Mistake::omission(format!("expected {A_TIME}"))),
            Err(_) => Err(Mistake::custom(format_args!("this is not a time: {advice}"))),
        }
    }
}

macro_rules! forward {
    ($to:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
            self.$to(visitor)
        }
    )*};
}

impl<'a> Deserializer<'a> for Reader<'a> {
    type Error = Mistake;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.place(self.visit(visitor))
    }

    forward!(whole: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);
    forward!(whole: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    forward!(whole: deserialize_i128 deserialize_u128);
    forward!(required: deserialize_bool deserialize_f64 deserialize_char deserialize_str);
    forward!(required: deserialize_string deserialize_seq);

    fn deserialize_f32<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        if self.float().is_some_and(|number| number.abs() > f32::MAX.into()) {
            return self.place(Err(Mistake::custom("this number is too large")));
        }
        self.required(visitor)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        if self.is_nothing() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        if self.is_nothing() { visitor.visit_unit() } else { self.deserialize_any(visitor) }
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.place(match self.value.get_ref() {
            _ if (name, fields) == ("Duration", &["secs", "nanos"]) => self.duration(visitor),
            DeValue::Table(table) => visitor.visit_map(self.entries(table, Some(fields))),
            _ => self.visit(visitor),
        })
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.place(match self.value.get_ref() {
            DeValue::String(name) => visitor.visit_enum(StrDeserializer::new(name)),
            DeValue::Table(table) if table.len() == 1 => {
                // Without its one key nothing is left to read, so that key is never skipped.
                let entries = self.entries(table, None);
                let only = table.keys().next().map(|key| key.span().start);
                visitor.visit_enum(MapAccessDeserializer::new(entries)).map_err(|mistake| Mistake {
                    key: mistake.key.filter(|_| mistake.key != only),
                    ..mistake
                })
            }
            _ => Err(Mistake::custom(format_args!("expected \"{}\"", variants.join("\" or \"")))),
        })
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>> bytes byte_buf tuple tuple_struct map identifier ignored_any
    }
}

impl<'a> IntoDeserializer<'a, Mistake> for Reader<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

struct Entries<'a, I> {
    rest: I,
    /// The keys that are allowed, if the type lists them.
    fields: Option<&'static [&'static str]>,
    current: Option<(&'a Key<'a>, &'a Value<'a>)>,
    table: Reader<'a>,
}

impl<'a, I: Iterator<Item = (&'a Key<'a>, &'a Value<'a>)>> MapAccess<'a> for Entries<'a, I> {
    type Error = Mistake;

    fn next_key_seed<K: DeserializeSeed<'a>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        self.current = self.rest.next();
        let Some((key, _)) = self.current else { return Ok(None) };
        let name: &str = key.get_ref();
        let read = match self.fields {
            Some(fields) if !fields.contains(&name) => Err(Mistake::unknown_field(name, fields)),
            _ => seed.deserialize(StrDeserializer::new(name)),
        };
        read.map(Some).map_err(|mistake| under(key, mistake.at(key.span())))
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Result<V::Value> {
        let (key, value) = self.current.ok_or_else(|| Mistake::custom("expected a key"))?;
        let Reader { pass, is_hidden, .. } = self.table;
        if is_hidden {
            pass.hidden.borrow_mut().push((key.span(), key.to_string()));
        }
        let read = if pass.spoiled == Some(key.span().start) {
            // Bytes that are not text, which no parameter accepts.
            seed.deserialize(BytesDeserializer::new(&[0xff]))
        } else {
            seed.deserialize(Reader { value, ..self.table })
        };
        read.map_err(|mistake| under(key, mistake.at(value.span())))
    }
}

fn under(key: &Key<'_>, mistake: Mistake) -> Mistake {
    Mistake { key: mistake.key.or(Some(key.span().start)), ..mistake }
}

/// Whether this is a struct with a `flatten` field, or an enum with a `tag`.
fn hides_names(visitor: &dyn Expected) -> bool {
    let expected = visitor.to_string();
    expected.starts_with("struct ") || expected.starts_with("internally tagged enum ")
}
