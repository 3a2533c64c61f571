//! Reads a struct of states, from a map or as version 1 wrote it.

use alloc::string::String;
use core::fmt;
use core::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, Error, IgnoredAny, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{ByField, ByName, WHOLE, field_of};
use crate::chart::Chart;
use crate::state_set::FsmStateSet;

fn with_advice<E: Error>(error: &E) -> E {
    E::custom(format_args!("{error} (the field of a new state needs `#[serde(default)]`)"))
}

impl<'de, S: Deserialize<'de>> Deserialize<'de> for ByField<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        S::deserialize(deserializer).map(Self).map_err(|error| with_advice(&error))
    }
}

impl<'de, S: FsmStateSet + Deserialize<'de>> Deserialize<'de> for ByName<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(SetVisitor(PhantomData)).map(Self)
    }
}

struct SetVisitor<S>(PhantomData<S>);

impl<'de, S: FsmStateSet + Deserialize<'de>> Visitor<'de> for SetVisitor<S> {
    type Value = S;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from the names of states to their data")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<S, A::Error> {
        let first = map.next_key::<String>()?;
        if first.as_deref() == Some(WHOLE) {
            return map.next_value();
        }
        let mut fields =
            Fields::<S, A> { map, is_over: first.is_none(), first, chart: Chart::new() };
        // Once every entry has been read, only a missing field can be wrong.
        S::deserialize(MapAccessDeserializer::new(&mut fields))
            .map_err(|error| if fields.is_over { with_advice(&error) } else { error })
    }
}

/// The map, with the names of fields for keys.
struct Fields<S: FsmStateSet, A> {
    map: A,
    /// A key that has been read already.
    first: Option<String>,
    is_over: bool,
    chart: Chart<S::Key>,
}

impl<'de, S: FsmStateSet, A: MapAccess<'de>> MapAccess<'de> for Fields<S, A> {
    type Error = A::Error;

    /// Passes over the entries of states that are gone, if the format can.
    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        while !self.is_over
            && let Some(key) =
                self.first.take().map_or_else(|| self.map.next_key(), |it| Ok(Some(it)))?
        {
            if let Some(field) = field_of::<S>(&key, &self.chart) {
                return seed.deserialize(field.into_deserializer()).map(Some);
            }
            self.map.next_value::<IgnoredAny>().map_err(|error| {
                A::Error::custom(format_args!("cannot pass over {key:?}, which is gone: {error}"))
            })?;
        }
        self.is_over = true;
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.map.next_value_seed(seed)
    }
}
