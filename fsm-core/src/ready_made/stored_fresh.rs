//! A `Fresh` in the save of a whole manager.
//!
//! serde writes it as the `Option` of its latest visit, as every version has. The earlier visits are values in the
//! snapshot. Only the derive can tell that a field is a `Fresh` whose state serde can write, so it asks each field.

use crate::save::{Restorer, Saver};

/// A field of a struct of states. For a `Fresh` it has methods that hide those of [`AnyField`].
#[derive(Debug)]
pub struct StateField<T>(pub T);

/// What any other field does about earlier visits: nothing.
pub trait AnyField: Sized {
    /// Comes before `on_save`.
    #[inline(always)]
    fn save_earlier_visits(self, _: &mut Saver<'_>) {}

    /// Comes before `on_restore`.
    #[inline(always)]
    fn restore_earlier_visits(self, _: &mut Restorer<'_>) {}
}

impl<T> AnyField for StateField<T> {}

#[cfg(feature = "serde")]
mod serde_impls {
    use serde::de::DeserializeOwned;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Restorer, Saver, StateField};
    use crate::ready_made::Fresh;

    const STATE: &str = "(fresh)";

    impl<T: Serialize, F> Serialize for Fresh<T, F> {
        fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
            self.get().serialize(serializer)
        }
    }

    impl<'de, T: Deserialize<'de>, F: Default> Deserialize<'de> for Fresh<T, F> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let mut fresh = Self::new(F::default());
            (fresh.visits.latest_mut().state, fresh.is_loaded) =
                (Option::deserialize(deserializer)?, true);
            Ok(fresh)
        }
    }

    impl<T: Serialize, F> StateField<&Fresh<T, F>> {
        /// As [`AnyField`](super::AnyField) has it.
        #[inline]
        pub fn save_earlier_visits(self, save: &mut Saver<'_>) {
            save.with_earlier_visits = save.with_fields;
            let count = if save.with_fields { save.visits().len().saturating_sub(1) } else { 0 };
            for depth in 0..count {
                if let Some(state) = self.0.visits.get(depth).and_then(|held| held.state.as_ref()) {
                    save.of_visit(depth).put(STATE, state);
                }
            }
        }
    }

    impl<T: DeserializeOwned, F> StateField<&mut Fresh<T, F>> {
        /// As [`AnyField`](super::AnyField) has it.
        #[inline]
        pub fn restore_earlier_visits(self, save: &mut Restorer<'_>) {
            let visits = if self.0.is_loaded { save.visits() } else { 0..0 };
            for depth in visits.rev() {
                let held = self.0.turn_to(depth);
                // Fitting may have dropped the latest visit, whose state is then another's no longer.
                if let Some(state) = save.of_visit(depth).get(STATE) {
                    held.state = Some(state);
                }
            }
        }
    }
}
