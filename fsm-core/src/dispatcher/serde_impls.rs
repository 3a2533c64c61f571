//! A dispatcher's save format.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::time::Duration;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Dispatcher, Telegram, Ticket};

const VERSION: u32 = 1;

/// `T` is a telegram or a reference to one. The map is a list, since JSON's keys are only strings.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedDispatcher<T> {
    #[serde(deserialize_with = "version")]
    version: u32,
    now: Duration,
    next_number: u64,
    waiting: Vec<(Ticket, T)>,
    undelivered: Vec<T>,
}

fn version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(D::Error::custom(format_args!(
            "the dispatcher has format version {other}, and this release reads version {VERSION}"
        ))),
    }
}

impl<Id: Serialize, M: Serialize> Serialize for Dispatcher<Id, M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = SavedDispatcher {
            version: VERSION,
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
        let SavedDispatcher { now, next_number, waiting: listed, undelivered, .. } =
            SavedDispatcher::<Telegram<Id, M>>::deserialize(deserializer)?;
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
        Ok(Self { now, next_number, waiting, undelivered })
    }
}
