//! Saves. Each version of the format has types of its own, and one step up to the next.
//!
//! A format may put the version last, as sorted JSON does. So a field whose shape changes takes a
//! new name, and can be read before the version is known.

mod by_name;
mod manager;
mod read;
mod v1;
mod v2;
mod write;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

pub use self::manager::Fitted;
use super::Snapshot;
use crate::chart_data::Names;
use crate::record::{Record, Source};
use crate::versioned::{present, read_map};

/// A snapshot as it was read.
struct Read {
    version: u32,
    record: Record,
}

/// The fields of every version, for formats that name them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AnyVersion {
    version: Version,
    global_enabled: bool,
    #[serde(default, deserialize_with = "present")]
    active: Option<Vec<v1::SavedVisit>>,
    #[serde(default, deserialize_with = "present")]
    history: Option<Vec<String>>,
    #[serde(default, deserialize_with = "present")]
    timers: Option<Vec<v1::SavedTimer>>,
    #[serde(default, deserialize_with = "present")]
    queued: Option<Vec<String>>,
    #[serde(default, deserialize_with = "present")]
    bookmarks: Option<Vec<v1::SavedBookmark>>,
    #[serde(default, deserialize_with = "present")]
    visits: Option<Vec<v2::SavedVisit>>,
    #[serde(default, deserialize_with = "present")]
    remembered: Option<Vec<v2::SavedChild>>,
    #[serde(default, deserialize_with = "present")]
    plans: Option<Vec<v2::SavedPlan>>,
    #[serde(default, deserialize_with = "present")]
    paused: Option<Vec<v2::SavedPush>>,
    #[serde(default, deserialize_with = "present")]
    data: Option<Vec<v2::SavedValue>>,
    #[serde(default, deserialize_with = "present")]
    machines: Option<Vec<v2::SavedMachine>>,
}

#[rustfmt::skip]
const FIELDS: &[&str] = &[
    "version", "global_enabled", "active", "history", "timers", "queued", "bookmarks", "visits",
    "remembered", "plans", "paused", "data", "machines",
];

/// A version that this release reads.
#[derive(Deserialize)]
#[serde(try_from = "u32")]
struct Version(u32);

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        if (1..=v2::VERSION).contains(&version) {
            return Ok(Self(version));
        }
        Err(format!(
            "the snapshot has format version {version}, and this release reads versions 1 and 2"
        ))
    }
}

impl AnyVersion {
    fn into_newest<E: Error>(mut self) -> Result<v2::Saved, E> {
        macro_rules! fields {
            ($($saved:ident)::* { $($field:ident),*; $($rest:tt)* }) => {
                $($saved)::* {
                    global_enabled: self.global_enabled,
                    $($field: self.$field.take().ok_or_else(|| E::missing_field(stringify!($field)))?,)*
                    $($rest)*
                }
            };
        }
        let version = self.version.0;
        let saved = match version {
            1 => fields!(v1::Saved { active, history, timers, queued, bookmarks; }).into(),
            _ => fields!(v2::Saved { visits, remembered, plans, paused, data, machines; version }),
        };
        match self {
            Self {
                active: None,
                history: None,
                timers: None,
                queued: None,
                bookmarks: None,
                visits: None,
                remembered: None,
                plans: None,
                paused: None,
                data: None,
                machines: None,
                ..
            } => Ok(saved),
            _ => Err(E::custom(format_args!(
                "the snapshot of version {version} has a field of another version"
            ))),
        }
    }
}

struct SavedVisitor {
    /// A binary format may drop the text of an error. There an unknown version is left to `restore`,
    /// whose error keeps it.
    keeps_text: bool,
}

impl<'de> Visitor<'de> for SavedVisitor {
    type Value = Read;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a snapshot")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Read, A::Error> {
        let any = read_map::<AnyVersion, Version, _>(map, "version")?;
        Read::new(any.version.0, any.into_newest()?)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Read, A::Error> {
        let version = seq.next_element()?.ok_or_else(|| Error::missing_field("version"))?;
        let rest = SeqAccessDeserializer::new(seq);
        match Version::try_from(version) {
            Ok(Version(1)) => Read::new(version, v1::Saved::deserialize(rest)?.into()),
            Ok(_) => Read::new(version, v2::Saved::deserialize(rest)?),
            Err(reason) if self.keeps_text => Err(Error::custom(reason)),
            Err(_) => Ok(Read {
                version,
                record: Record::new(Names::build([]), Source::UnknownVersion(version)),
            }),
        }
    }
}

impl Read {
    fn new<E: Error>(version: u32, saved: v2::Saved) -> Result<Self, E> {
        Ok(Self { version, record: saved.try_into().map_err(E::custom)? })
    }
}

impl<'de> Deserialize<'de> for Read {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let keeps_text = deserializer.is_human_readable();
        deserializer.deserialize_struct("Saved", FIELDS, SavedVisitor { keeps_text })
    }
}

impl<E> Serialize for Snapshot<E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        v2::Saved::try_from(&self.record).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de, E> Deserialize<'de> for Snapshot<E> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { record: Read::deserialize(deserializer)?.record, key: PhantomData })
    }
}
