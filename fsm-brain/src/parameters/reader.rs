//! One reading of a value. Unlike toml's own deserializer, it replaces vars, never ignores a key or an item,
//! and reads a `Duration`, a `StateRef` and a `MemoryRef` from text.

use std::cell::Cell;
use std::time::Duration;

use fsm_core::__private::Owner;
use serde::de::value::{BytesDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{
    DeserializeSeed, Deserializer, Error, IntoDeserializer, MapAccess, Unexpected, Visitor,
};
use serde_spanned::de::{SpannedDeserializer, is_spanned};
use toml_datetime::de::{DatetimeDeserializer, is_datetime};

use super::hidden::Watch;
use super::key::{Asked, Key};
use super::mistake::Mistake;
use super::plain::{A_TIME, in_plain_words, is_buffer, is_duration};
use super::variant::Variant;
use super::{memory_ref, state_ref};
use crate::expand::{Node, Span};
use crate::memory::Slot;
use crate::syntax::Kind;
use crate::syntax::time::{self, NoTime};

type Result<'a, T> = std::result::Result<T, Mistake<'a>>;

/// What a value's meaning depends on, beside the value.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'s, 'a> {
    pub brain: &'s str,
    pub fps: Option<f64>,
    /// The full name and the place of the state that a node names, or why it names none.
    #[allow(clippy::type_complexity, reason = "it is named once")]
    pub find_state: &'s dyn Fn(&Node<'a>) -> std::result::Result<(String, Owner), String>,
    /// The same for a memory.
    pub find_memory: &'s dyn Fn(&Node<'a>) -> std::result::Result<Slot, String>,
}

#[derive(Clone)]
pub(super) struct Reader<'r, 'a> {
    pub node: Node<'a>,
    setting: &'r Setting<'r, 'a>,
    watch: &'r Watch<'a>,
    /// It lies in a table whose keys serde does not check.
    is_hidden: bool,
    key: Option<(&'a str, Span<'a>)>,
}

/// The error is for a designer.
pub(crate) fn time(
    node: &Node<'_>,
    fps: Option<f64>,
) -> std::result::Result<Duration, &'static str> {
    time::parse(node.text().unwrap_or_default(), fps).map_err(|fault| match fault {
        NoTime::Malformed => {
            "this is not a time: write a number and its unit in quotes, such as \"1.5s\", \"250ms\" or \"2min\""
        }
        NoTime::TooLong => "this is not a time: it is longer than a game can count",
        NoTime::NoFps if node.is_modern() => "a time in frames needs their rate: write `fps = 60` at the top of the brain",
        NoTime::NoFps => "a time in frames needs a newer format: write `version = 3` and `fps = 60`",
    })
}

impl<'r, 'a> Reader<'r, 'a> {
    pub fn new(node: Node<'a>, setting: &'r Setting<'r, 'a>, watch: &'r Watch<'a>) -> Self {
        Self { node, setting, watch, is_hidden: false, key: None }
    }

    pub fn with(&self, node: Node<'a>) -> Self {
        Self::new(node, self.setting, self.watch)
    }

    /// An empty table stands for a name with nothing after it.
    pub fn is_nothing(&self) -> bool {
        self.node.is_table() && self.node.kind.entries().is_empty()
    }

    fn place<T>(&self, result: Result<'a, T>) -> Result<'a, T> {
        result.map_err(|mistake| mistake.at(&self.node.span))
    }

    fn float(&self) -> Option<f64> {
        self.node.kind.number().filter(|_| matches!(self.node.kind, Kind::Float(_)))
    }

    /// A table's values are hidden if it is, or if the visitor asks for its keys as `hiding` says.
    pub fn visit<V: Visitor<'a>>(
        &self,
        visitor: V,
        hiding: Option<Asked>,
        is_hidden: bool,
    ) -> Result<'a, V::Value> {
        self.place(match self.node.kind {
            Kind::Text(_) => visitor.visit_str(self.node.text().unwrap_or_default()),
            Kind::Boolean(value) => visitor.visit_bool(*value),
            Kind::Integer { digits, radix } => visit_integer(digits, *radix, visitor),
            Kind::Float(_) => match self.float().filter(|number| number.is_finite()) {
                Some(number) => visitor.visit_f64(number),
                None => Err(Mistake::custom("expected an ordinary number")),
            },
            Kind::Date(_) => {
                Err(Mistake::invalid_type(Unexpected::Other("a date or a time of day"), &visitor))
            }
            Kind::List(_) => {
                let items = self.node.elements().map(|node| Self { is_hidden, ..self.with(node) });
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            Kind::Table(_) => visitor.visit_map(self.entries(None, hiding, is_hidden)),
        })
    }

    fn entries(
        &self,
        fields: Option<&'static [&'static str]>,
        hiding: Option<Asked>,
        is_hidden: bool,
    ) -> impl MapAccess<'a, Error = Mistake<'a>> {
        Entries { rest: self.node.entries(), fields, hiding, is_hidden, next: None, table: self }
    }

    fn typed<V: Visitor<'a>>(self, visitor: V) -> Result<'a, V::Value> {
        self.visit(visitor, None, false)
    }

    /// Reads a value that cannot be left out.
    fn required<V: Visitor<'a>>(self, visitor: V) -> Result<'a, V::Value> {
        if self.is_nothing() {
            let message = format!("expected {}", in_plain_words(&visitor));
            return self.place(Err(Mistake::omission(message)));
        }
        self.typed(visitor)
    }

    /// Reads `3.0` as well as `3`.
    #[allow(clippy::cast_possible_truncation, reason = "it is whole and in range")]
    fn whole<V: Visitor<'a>>(self, visitor: V) -> Result<'a, V::Value> {
        match self.float().filter(|number| number.fract() == 0.0 && number.abs() < 1e15) {
            Some(number) => self.place(visitor.visit_i64(number as i64)),
            None => self.required(visitor),
        }
    }

    fn duration<V: Visitor<'a>>(&self, visitor: V) -> Result<'a, V::Value> {
        if self.is_nothing() {
            return Err(Mistake::omission(format_args!("expected {A_TIME}")));
        }
        let time = time(&self.node, self.setting.fps).map_err(Mistake::custom)?;
        visitor.visit_seq(SeqDeserializer::new(
            [time.as_secs(), time.subsec_nanos().into()].into_iter(),
        ))
    }

    fn state<V: Visitor<'a>>(&self, visitor: V) -> Result<'a, V::Value> {
        let (name, owner) = (self.setting.find_state)(&self.node).map_err(Mistake::custom)?;
        let parts = [self.setting.brain.into(), name, owner.number().to_string()];
        visitor.visit_seq(SeqDeserializer::new(parts.into_iter()))
    }

    fn memory<V: Visitor<'a>>(&self, visitor: V) -> Result<'a, V::Value> {
        let slot = (self.setting.find_memory)(&self.node).map_err(Mistake::custom)?;
        visitor.visit_seq(SeqDeserializer::new(memory_ref::parts(slot).into_iter()))
    }
}

/// As the narrowest type that holds it, since not every visitor takes the wider ones.
fn visit_integer<'a, V: Visitor<'a>>(digits: &str, radix: u32, visitor: V) -> Result<'a, V::Value> {
    if let Ok(number) = i64::from_str_radix(digits, radix) {
        visitor.visit_i64(number)
    } else if let Ok(number) = u64::from_str_radix(digits, radix) {
        visitor.visit_u64(number)
    } else {
        let wide = match (i128::from_str_radix(digits, radix), u128::from_str_radix(digits, radix))
        {
            (Ok(number), _) => visitor.visit_i128::<Mistake<'_>>(number).ok(),
            (_, number) => number.ok().and_then(|it| visitor.visit_u128::<Mistake<'_>>(it).ok()),
        };
        wide.ok_or_else(too_large)
    }
}

fn too_large<'a>() -> Mistake<'a> {
    Mistake::custom("this number is too large")
}

macro_rules! forward {
    ($to:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<'a, V::Value> {
            self.$to(visitor)
        }
    )*};
}

impl<'a> Deserializer<'a> for Reader<'_, 'a> {
    type Error = Mistake<'a>;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<'a, V::Value> {
        let is_copied = is_buffer(&visitor);
        let is_hidden = is_copied && self.is_hidden;
        if is_hidden && self.key.as_ref().is_some_and(|key| self.watch.is_tried(key)) {
            // The decoy: bytes that are not text, which no parameter accepts.
            return visitor.visit_newtype_struct(BytesDeserializer::new(&[0xff]));
        } else if let Kind::Date(moment) = self.node.kind {
            return self.place(visitor.visit_map(DatetimeDeserializer::new(**moment)));
        }
        // An untagged enum copies the table itself, and is left to its own `deny_unknown_fields`.
        self.visit(visitor, (!is_copied).then_some(Asked::AsAnything), is_hidden)
    }

    forward!(whole: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);
    forward!(whole: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    forward!(whole: deserialize_i128 deserialize_u128);
    forward!(required: deserialize_bool deserialize_f64 deserialize_char deserialize_str);
    forward!(required: deserialize_string deserialize_seq);
    forward!(typed: deserialize_bytes deserialize_byte_buf deserialize_identifier);

    fn deserialize_f32<V: Visitor<'a>>(self, visitor: V) -> Result<'a, V::Value> {
        if self.float().is_some_and(|number| number.abs() > f32::MAX.into()) {
            return self.place(Err(too_large()));
        }
        self.required(visitor)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<'a, V::Value> {
        if self.is_nothing() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit<V: Visitor<'a>>(self, visitor: V) -> Result<'a, V::Value> {
        if self.is_nothing() { visitor.visit_unit() } else { self.typed(visitor) }
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(self, _: &str, visitor: V) -> Result<'a, V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        name: &str,
        visitor: V,
    ) -> Result<'a, V::Value> {
        if name == state_ref::TYPE_NAME {
            return self.place(self.state(visitor));
        } else if name == memory_ref::TYPE_NAME {
            return self.place(self.memory(visitor));
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<'a, V::Value> {
        self.typed(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'a>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Result<'a, V::Value> {
        self.typed(visitor)
    }

    /// A struct with a `flatten` field comes here.
    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<'a, V::Value> {
        self.visit(visitor, Some(Asked::AsField), false)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<'a, V::Value> {
        self.place(match self.node.kind {
            _ if is_spanned(name) => visitor
                .visit_map(SpannedDeserializer::new(self.clone(), self.node.span.range.clone())),
            Kind::Date(moment) if is_datetime(name) => {
                visitor.visit_map(DatetimeDeserializer::new(**moment))
            }
            kind if is_duration(name, fields) && kind.entry("secs").is_none() => {
                self.duration(visitor)
            }
            Kind::Table(_) => visitor.visit_map(self.entries(Some(fields), None, false)),
            _ => self.visit(visitor, None, false),
        })
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<'a, V::Value> {
        let mut entries = self.node.entries();
        self.place(match (self.node.text(), entries.next(), entries.next()) {
            (Some(name), ..) => visitor.visit_enum(StrDeserializer::new(name)),
            (_, Some((name, span, contents)), None) => {
                visitor.visit_enum(Variant(name, self.with(contents))).map_err(|it| it.at(&span))
            }
            _ => Err(Mistake::custom(format_args!("expected \"{}\"", variants.join("\" or \"")))),
        })
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<'a, V::Value> {
        visitor.visit_unit()
    }
}

impl<'a> IntoDeserializer<'a, Mistake<'a>> for Reader<'_, 'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

struct Entries<'t, 'r, 'a, I> {
    rest: I,
    /// The keys that are allowed, if the type lists them.
    fields: Option<&'static [&'static str]>,
    hiding: Option<Asked>,
    is_hidden: bool,
    next: Option<Reader<'r, 'a>>,
    table: &'t Reader<'r, 'a>,
}

impl<'a, I: Iterator<Item = (&'a str, Span<'a>, Node<'a>)>> MapAccess<'a>
    for Entries<'_, '_, 'a, I>
{
    type Error = Mistake<'a>;

    fn next_key_seed<K: DeserializeSeed<'a>>(&mut self, seed: K) -> Result<'a, Option<K::Value>> {
        let Some((name, span, value)) = self.rest.next() else { return Ok(None) };
        let asked = &Cell::new(Asked::ByType);
        let key = match self.fields {
            Some(fields) if !fields.contains(&name) => Err(Mistake::unknown_field(name, fields)),
            _ => seed.deserialize(Key { name, asked }),
        };
        let key = key.map_err(|mistake| mistake.at(&span))?;
        let is_hidden = self.is_hidden || self.hiding == Some(asked.get());
        self.next = Some(Reader { is_hidden, key: Some((name, span)), ..self.table.with(value) });
        Ok(Some(key))
    }

    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Result<'a, V::Value> {
        let value = self.next.take().ok_or_else(|| Mistake::custom("expected a key"))?;
        let span = value.node.span.clone();
        seed.deserialize(value).map_err(|mistake| mistake.at(&span))
    }
}
