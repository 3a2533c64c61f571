//! Reading and writing saves with serde, in every version of the format.
//!
//! A format may put the version last, as sorted JSON does. So a field whose shape changes takes a
//! new name, and can be read before the version is known.

mod by_name;
mod check;
mod manager;
mod v1;

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

pub use self::manager::Fitted;
use super::record::saved::{self, Name, Saved, VERSION};
use super::record::{Record, SavedFields};
use super::snapshot::Snapshot;
use crate::chart::erased_key::ErasedKey;
use crate::save::versioned::{present, read_map};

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
    history: Option<Vec<Name>>,
    #[serde(default, deserialize_with = "present")]
    timers: Option<Vec<v1::SavedTimer>>,
    #[serde(default, deserialize_with = "present")]
    queued: Option<Vec<Name>>,
    #[serde(default, deserialize_with = "present")]
    bookmarks: Option<Vec<v1::SavedBookmark>>,
    #[serde(default, deserialize_with = "present")]
    visits: Option<Vec<saved::SavedVisit>>,
    #[serde(default, deserialize_with = "present")]
    remembered: Option<Vec<saved::SavedChild>>,
    #[serde(default, deserialize_with = "present")]
    plans: Option<Vec<saved::SavedPlan>>,
    #[serde(default, deserialize_with = "present")]
    paused: Option<Vec<saved::SavedPush>>,
    #[serde(default, deserialize_with = "present")]
    data: Option<Vec<saved::SavedValue>>,
    #[serde(default, deserialize_with = "present")]
    machines: Option<Vec<saved::SavedMachine>>,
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
        if (1..=VERSION).contains(&version) {
            return Ok(Self(version));
        }
        Err(format!(
            "the snapshot has format version {version}, and this release reads versions 1 to {VERSION}"
        ))
    }
}

impl AnyVersion {
    fn into_newest<E: Error>(mut self) -> Result<Saved, E> {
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
            _ => fields!(Saved { visits, remembered, plans, paused, data, machines; version }),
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
            Ok(_) => Read::new(version, Saved::deserialize(rest)?),
            Err(reason) if self.keeps_text => Err(Error::custom(reason)),
            Err(_) => {
                Ok(Read { version, record: Record::Read(Saved { version, ..Saved::default() }) })
            }
        }
    }
}

impl Read {
    fn new<E: Error>(version: u32, saved: Saved) -> Result<Self, E> {
        check::check(&saved).map_err(E::custom)?;
        Ok(Self { version, record: Record::Read(Saved { version: VERSION, ..saved }) })
    }
}

impl<'de> Deserialize<'de> for Read {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let keeps_text = deserializer.is_human_readable();
        deserializer.deserialize_struct("Saved", FIELDS, SavedVisitor { keeps_text })
    }
}

impl<E: SavedFields> Serialize for Snapshot<E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.record.check::<ErasedKey>().map_err(ser::Error::custom)?;
        if let Some(reason) = self.record.unwritable_field() {
            return Err(ser::Error::custom(reason));
        }
        match &*self.record.saved(false) {
            saved @ Saved { version: VERSION, .. } => saved.serialize(serializer),
            Saved { version, .. } => Err(ser::Error::custom(format_args!(
                "a snapshot of format version {version} cannot be written again"
            ))),
        }
    }
}

impl<'de, E: SavedFields> Deserialize<'de> for Snapshot<E> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { record: Read::deserialize(deserializer)?.record, key: PhantomData })
    }
}
