//! A parameter that names a memory.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};

use crate::key::{BrainControl, BrainTypes};
use crate::memory::Slot;

/// By this name the reader knows the type. It answers with the memory's place and range.
pub(super) const TYPE_NAME: &str = "$fsm_brain::MemoryRef";

/// A parameter of an action that names a number in the brain's `[memory]`, as in `{ count_allies = "allies" }`.
///
/// It is checked on loading. It works while its action runs, and so it cannot be copied out of the parameters. It cannot
/// be under `flatten`, or in a tagged or untagged enum.
///
/// ```
/// # struct Enemy { allies: Vec<u32> }
/// # impl fsm_brain::BrainTypes for Enemy { type Context<'a> = Enemy; type Message = (); }
/// use fsm_brain::{MemoryRef, Registry};
///
/// Registry::<Enemy>::new().action_with("count_allies", |into: &MemoryRef, enemy, fsm| {
///     into.set(fsm, enemy.allies.len() as f32);
/// });
/// ```
#[derive(Debug, PartialEq)]
pub struct MemoryRef(Slot);

impl MemoryRef {
    /// The number that this agent remembers.
    #[must_use]
    pub fn get<G: BrainTypes>(&self, fsm: &BrainControl<'_, G>) -> f32 {
        self.0.get(fsm.__lent())
    }

    /// Changes it at once, within its `min` and `max`. As in a file, a value that is not finite changes nothing.
    pub fn set<G: BrainTypes>(&self, fsm: &mut BrainControl<'_, G>, value: f32) {
        self.0.set(fsm.__lent_mut(), value);
    }

    /// Adds to it, in the same way.
    pub fn add<G: BrainTypes>(&self, fsm: &mut BrainControl<'_, G>, more: f32) {
        self.set(fsm, self.get(fsm) + more);
    }
}

impl<'de> Deserialize<'de> for MemoryRef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(TYPE_NAME, Resolved)
    }
}

/// What the reader answers with.
pub(super) fn parts(Slot { index, least, most }: Slot) -> [usize; 3] {
    [index, least.to_bits() as usize, most.to_bits() as usize]
}

struct Resolved;

impl<'de> Visitor<'de> for Resolved {
    type Value = MemoryRef;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a memory")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<MemoryRef, A::Error> {
        let mut next =
            || parts.next_element::<u32>()?.ok_or_else(|| Error::invalid_length(0, &self));
        let (index, least, most): (u32, u32, u32) = (next()?, next()?, next()?);
        let [least, most] = [least, most].map(f32::from_bits);
        Ok(MemoryRef(Slot { index: index as usize, least, most }))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, _: D) -> Result<MemoryRef, D::Error> {
        Err(Error::custom(
            "the game's `MemoryRef` cannot be under `flatten`, or in a tagged or untagged enum",
        ))
    }
}
