//! The pause menu, which is one of Bevy's `States`.

use bevy_state::prelude::*;

/// What the player sees. Machines run only in `Play`.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    /// The game.
    Play,
    /// The menu over it, behind which it also loads.
    #[default]
    Pause,
}
