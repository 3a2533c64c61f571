//! The types that serde itself can read, in a designer's words.
//!
//! A visitor is known by comparing what it expects with what serde's own says when asked, so the wording
//! is serde's to change.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::value::Error;
use serde::de::{DeserializeOwned, Deserializer, Error as _, Expected, Visitor};

pub(super) const A_TIME: &str = "a time such as \"1.5s\"";
pub(super) const NO_PARAMETERS: &str = "no parameters";

/// A type with no parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Plain {
    Boolean,
    Text,
    F32,
    F64,
    Whole(Range),
}

/// The least and the most that a type of whole number holds, as far as TOML goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range(pub i128, pub i128);

impl Plain {
    /// `None` for a visitor of the game's own, which may take anything.
    pub(super) fn expected_by(visitor: &dyn Expected) -> Option<Self> {
        macro_rules! whole {
            ($($type:ty)*) => {[$(
                (expectation::<$type>(), Plain::Whole(Range(
                    <$type>::MIN.try_into().unwrap_or(i128::MIN),
                    <$type>::MAX.try_into().unwrap_or(i128::MAX),
                )))
            ),*]};
        }
        #[allow(
            clippy::unnecessary_fallible_conversions,
            clippy::useless_conversion,
            reason = "one macro serves all"
        )]
        static KNOWN: LazyLock<BTreeMap<String, Plain>> = LazyLock::new(|| {
            let others = [
                (expectation::<bool>(), Plain::Boolean),
                (expectation::<String>(), Plain::Text),
                (expectation::<f32>(), Plain::F32),
                (expectation::<f64>(), Plain::F64),
            ];
            others
                .into_iter()
                .chain(whole!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize))
                .collect()
        });
        KNOWN.get(&visitor.to_string()).copied()
    }

    pub(super) fn words(self) -> String {
        match self {
            Self::Boolean => "true or false".into(),
            Self::Text => "text in quotes".into(),
            Self::F32 | Self::F64 => "a number".into(),
            Self::Whole(Range(least, most @ ..=0xffff)) => {
                format!("a whole number from {least} to {most}")
            }
            Self::Whole(Range(0, _)) => "a whole number from 0 up".into(),
            Self::Whole(_) => "a whole number".into(),
        }
    }
}

/// What a visitor expects, without Rust's names for it.
pub(super) fn in_plain_words(visitor: &dyn Expected) -> String {
    static OTHERS: LazyLock<[(String, &str); 3]> = LazyLock::new(|| {
        [
            (expectation::<Vec<u8>>(), "a list"),
            (expectation::<BTreeMap<u8, u8>>(), "a table"),
            (expectation::<()>(), NO_PARAMETERS),
        ]
    });
    let own = visitor.to_string();
    let other =
        OTHERS.iter().find(|(expected, _)| *expected == own).map(|&(_, words)| words.into());
    Plain::expected_by(visitor).map(Plain::words).or(other).unwrap_or(own)
}

/// Whether this is the visitor with which serde copies a value, to read it later without us.
pub(super) fn is_buffer(visitor: &dyn Expected) -> bool {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Buffered {
        Nothing,
    }
    static BUFFER: LazyLock<String> = LazyLock::new(expectation::<Buffered>);
    visitor.to_string() == *BUFFER
}

pub(super) fn is_duration(name: &str, fields: &[&str]) -> bool {
    (name, fields) == ("Duration", &["secs", "nanos"])
}

fn expectation<T: DeserializeOwned>() -> String {
    /// Its error is what the visitor expects.
    struct Asker;

    impl<'de> Deserializer<'de> for Asker {
        type Error = Error;

        fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            Err(Error::custom(&visitor as &dyn Expected))
        }

        serde::forward_to_deserialize_any! {
            bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
            unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
        }
    }
    T::deserialize(Asker).err().map(|error| error.to_string()).unwrap_or_default()
}
