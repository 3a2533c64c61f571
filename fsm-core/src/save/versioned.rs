//! Reading a stored struct so that a later version is refused as such, wherever its number stands.

use alloc::string::String;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, IgnoredAny, IntoDeserializer, MapAccess};
use serde::{Deserialize, Deserializer};

/// The most fields that are passed over in search of the version.
const MOST_FIELDS: usize = 64;

/// Reads a `T`. Should that fail before the field `name`, and that field be no `V` either, the
/// field's error is the one returned: it is the cause.
pub(crate) fn read_map<'de, T, V, A>(map: A, name: &str) -> Result<T, A::Error>
where
    T: Deserialize<'de>,
    V: Deserialize<'de>,
    A: MapAccess<'de>,
{
    let mut fields = Fields { map, name, may_follow: true, is_at_value: false };
    let read = T::deserialize(MapAccessDeserializer::new(&mut fields));
    if read.is_err() && fields.skip_to_named().unwrap_or(false) {
        fields.map.next_value::<V>()?;
    }
    read
}

/// For a field of which only some versions have one. RON would want `Some(..)` around it.
pub(crate) fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// A map that knows where its reader stopped.
struct Fields<'n, A> {
    map: A,
    name: &'n str,
    /// Neither the named field nor the end has come yet.
    may_follow: bool,
    is_at_value: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "the name of a field")]
enum Key {
    Name(String),
    Number(u64),
}

impl<'de, A: MapAccess<'de>> Fields<'_, A> {
    fn next(&mut self) -> Result<Option<Key>, A::Error> {
        let key = self.map.next_key()?;
        let is_named = matches!(&key, Some(Key::Name(name)) if name == self.name);
        self.is_at_value = key.is_some();
        self.may_follow &= self.is_at_value && !is_named;
        Ok(key)
    }

    /// Says whether the named field was still to come. If so, its value is next.
    fn skip_to_named(&mut self) -> Result<bool, A::Error> {
        for _ in 0..if self.may_follow { MOST_FIELDS } else { 0 } {
            if self.is_at_value {
                self.map.next_value::<IgnoredAny>()?;
            }
            self.next()?;
            if !self.may_follow {
                return Ok(self.is_at_value);
            }
        }
        Ok(false)
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Fields<'_, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        let read = |key| match key {
            Key::Name(name) => seed.deserialize(name.into_deserializer()),
            Key::Number(number) => seed.deserialize(number.into_deserializer()),
        };
        self.next()?.map(read).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.is_at_value = false;
        self.map.next_value_seed(seed)
    }
}
