//! A dispatcher's save format.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;
use core::time::Duration;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Dispatcher, Telegram, Ticket};
use crate::save::versioned::read_map;

const VERSION: u32 = 1;
const FIELDS: &[&str] = &["version", "now", "next_number", "waiting", "undelivered"];

/// `T` is a telegram or a reference to one. The map is a list, since JSON's keys are only strings.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedDispatcher<T> {
    version: Version,
    now: Duration,
    next_number: u64,
    waiting: Vec<(Ticket, T)>,
    undelivered: Vec<T>,
}

/// The one version that this release reads.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Version(#[serde(deserialize_with = "version")] u32);

fn version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(D::Error::custom(format_args!(
            "the dispatcher has format version {other}, and this release reads version {VERSION}"
        ))),
    }
}

struct SavedVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for SavedVisitor<T> {
    type Value = SavedDispatcher<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a dispatcher")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        read_map::<_, Version, A>(map, "version")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Self::Value, A::Error> {
        Deserialize::deserialize(SeqAccessDeserializer::new(seq))
    }
}

impl<Id: Serialize, M: Serialize> Serialize for Dispatcher<Id, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = SavedDispatcher {
            version: Version(VERSION),
            now: self.now,
            next_number: self.next_number,
            waiting: self.waiting.iter().map(|(&ticket, telegram)| (ticket, telegram)).collect(),
            undelivered: self.undelivered.iter().collect(),
        };
        saved.serialize(serializer)
    }
}

impl<'de, Id: Deserialize<'de>, M: Deserialize<'de>> Deserialize<'de> for Dispatcher<Id, M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedDispatcher { now, next_number, waiting: listed, undelivered, .. } = deserializer
            .deserialize_struct(
            "SavedDispatcher",
            FIELDS,
            SavedVisitor::<Telegram<Id, M>>(PhantomData),
        )?;
        // No game sends this many, and it leaves the counter room for as many again.
        if next_number > u64::MAX / 2 {
            return Err(D::Error::custom("the dispatcher claims more telegrams than can be sent"));
        }
        let mut waiting = BTreeMap::new();
        for (ticket, telegram) in listed {
            if ticket.number >= next_number || waiting.insert(ticket, telegram).is_some() {
                return Err(D::Error::custom(format_args!(
                    "the dispatcher's ticket {} is repeated, or was never issued",
                    ticket.number
                )));
            }
        }
        Ok(Self { now, next_number, waiting, undelivered, ..Self::new() })
    }
}
