//! The key of a chart that is built at run time, and what ties it to a game's types.

use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};
use std::marker::PhantomData;

use fsm_core::__private::Owner;
use fsm_core::FsmControl;

/// Names the types that a game's actions and decisions work on. Any type can carry it.
///
/// ```
/// struct Level;
/// struct Enemy;
/// enum Event { Noise }
///
/// struct Turn<'a> { me: &'a mut Enemy, level: &'a Level }
///
/// impl fsm_brain::BrainTypes for Enemy {
///     type Context<'a> = Turn<'a>;
///     type Message = Event;
/// }
/// ```
pub trait BrainTypes: 'static {
    /// What each action and decision borrows.
    type Context<'a>: ?Sized;
    /// What an agent's `send` takes; `()` if there are no messages.
    type Message: 'static;
}

/// An action's view of its agent: `dt`, `time_in_state`, `message`, `finish` and the rest.
pub type BrainControl<'a, G> = FsmControl<'a, BrainKey<G>>;

/// How much of its name a key can show: what is left of 32 bytes.
const SHOWN_BYTES: usize = 21;

/// A state of a brain, from [`Brain::state`](crate::Brain::state) or from an agent.
///
/// It stands for the two names, the brain's and the state's. So it stays valid across reloads for
/// as long as the state exists, and a brain of another name refuses it as
/// [`ForeignKey`](fsm_core::FsmError::ForeignKey). `Debug` shortens a long name;
/// [`Chart::name`](fsm_core::chart::Chart::name) gives all of it.
pub struct BrainKey<G> {
    pub(crate) fingerprint: u64,
    /// Where the state was in the chart that gave out the key, which spares a search.
    pub(crate) hint: Owner,
    shown: [u8; SHOWN_BYTES],
    is_shortened: bool,
    game: PhantomData<fn() -> G>,
}

impl<G> BrainKey<G> {
    pub(crate) fn new(brain: &str, state: &str, hint: Owner) -> Self {
        let mut shown = [0; SHOWN_BYTES];
        let fits = (0..=SHOWN_BYTES).rev().find_map(|end| state.get(..end)).unwrap_or_default();
        shown[..fits.len()].copy_from_slice(fits.as_bytes());
        let is_shortened = fits.len() < state.len();
        Self {
            fingerprint: fingerprint((brain, state)),
            hint,
            shown,
            is_shortened,
            game: PhantomData,
        }
    }

    pub(crate) fn cast<H>(self) -> BrainKey<H> {
        let Self { fingerprint, hint, shown, is_shortened, .. } = self;
        BrainKey { fingerprint, hint, shown, is_shortened, game: PhantomData }
    }
}

/// Equal for equal values, within one run of the program.
pub(crate) fn fingerprint(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

impl<G> Clone for BrainKey<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G> Copy for BrainKey<G> {}

impl<G> PartialEq for BrainKey<G> {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
    }
}

impl<G> Eq for BrainKey<G> {}

impl<G> Hash for BrainKey<G> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fingerprint.hash(state);
    }
}

impl<G> fmt::Debug for BrainKey<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ellipsis = if self.is_shortened { "…" } else { "" };
        let shown = String::from_utf8_lossy(&self.shown);
        f.pad(&format!("{}{ellipsis}", shown.trim_end_matches('\0')))
    }
}
