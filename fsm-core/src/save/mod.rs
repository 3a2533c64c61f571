//! Beside a [`Snapshot`](crate::Snapshot): the data that states put in one, and what fitting an old one changes.

mod describe;
mod edit;
mod fields;
mod fit;
#[cfg(feature = "serde")]
mod formats;
mod machines;
pub(crate) mod record;
mod reload;
mod restore;
pub(crate) mod snapshot;
#[cfg(feature = "serde")]
pub(crate) mod versioned;

#[cfg(feature = "serde")]
pub use self::formats::Fitted;
pub use self::record::{Change, Restorer, SavedFields, Saver};
