//! A machine as a save holds it.

use std::fmt;
use std::time::Duration;

use fsm_core::{FsmEnum, Snapshot};

/// A machine's snapshot, and the messages that wait for it. With the `serde` feature it can be written and read.
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound(
        serialize = "E: fsm_core::save::SavedFields, E::Message: serde::Serialize",
        deserialize = "E: fsm_core::save::SavedFields, E::Message: serde::Deserialize<'de>"
    ))
)]
pub struct Save<E: FsmEnum> {
    pub(crate) snapshot: Snapshot<E>,
    /// Soonest first, each with the time that it has left.
    pub(crate) messages: Vec<(Duration, E::Message)>,
    /// It had yet to start, which a snapshot cannot tell from having stopped.
    pub(crate) is_new: bool,
}

/// One with no messages.
impl<E: FsmEnum> From<Snapshot<E>> for Save<E> {
    fn from(snapshot: Snapshot<E>) -> Self {
        Self { snapshot, messages: Vec::new(), is_new: false }
    }
}

impl<E: FsmEnum<Message: Clone>> Clone for Save<E> {
    fn clone(&self) -> Self {
        Self {
            snapshot: self.snapshot.clone(),
            messages: self.messages.clone(),
            is_new: self.is_new,
        }
    }
}

impl<E: FsmEnum> fmt::Debug for Save<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Save")
            .field("snapshot", &self.snapshot)
            .field("messages", &self.messages.len())
            .field("is_new", &self.is_new)
            .finish()
    }
}
