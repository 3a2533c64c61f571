//! A parameter that names a state.

use std::fmt;

use fsm_core::__private::Owner;
use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};

use crate::key::BrainKey;

/// By this name the reader knows the type. It answers with the state's names and number.
pub(super) const TYPE_NAME: &str = "$fsm_brain::StateRef";

/// A parameter that names a state, as in `{ flee_if_hurt = { to = "hide" } }`.
///
/// It is checked on loading, and counts as leading to that state. It cannot be under `flatten`, or in a
/// tagged or untagged enum.
///
/// ```
/// # struct Enemy { health: f32 }
/// # impl fsm_brain::BrainTypes for Enemy { type Context<'a> = Enemy; type Message = (); }
/// use fsm_brain::{Registry, StateRef};
///
/// #[derive(serde::Deserialize)]
/// struct Flee { below: f32, to: StateRef }
///
/// Registry::<Enemy>::new().action_with("flee_if_hurt", |flee: &Flee, enemy, fsm| {
///     if enemy.health < flee.below {
///         fsm.change_state(flee.to.key());
///     }
/// });
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StateRef(BrainKey<()>);

impl StateRef {
    /// The state, as a control or an agent takes it.
    #[must_use]
    pub fn key<G>(self) -> BrainKey<G> {
        self.0.cast()
    }
}

impl fmt::Debug for StateRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<'de> Deserialize<'de> for StateRef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(TYPE_NAME, Resolved)
    }
}

struct Resolved;

impl<'de> Visitor<'de> for Resolved {
    type Value = StateRef;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a state")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut parts: A) -> Result<StateRef, A::Error> {
        let mut next =
            || parts.next_element::<String>()?.ok_or_else(|| Error::invalid_length(0, &self));
        let (brain, state, number): (String, String, String) = (next()?, next()?, next()?);
        let owner = Owner::new(number.parse().map_err(Error::custom)?);
        Ok(StateRef(BrainKey::new(&brain, &state, owner)))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, _: D) -> Result<StateRef, D::Error> {
        Err(Error::custom(
            "the game's `StateRef` cannot be under `flatten`, or in a tagged or untagged enum",
        ))
    }
}
