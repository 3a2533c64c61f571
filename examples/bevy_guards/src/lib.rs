//! Guards whose state machines live in Bevy components. `guard.rs` is the behaviour, and
//! `plugin.rs` is all that ties it to Bevy; `docs/bevy.md` explains the recipe.

mod guard;
mod plugin;

pub use guard::{Duty, Frame, Journal, Noise, Position, Torch};
pub use plugin::{Guard, GuardsPlugin};

use bevy_app::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy, prelude::*};
use std::time::Duration;

/// An app with no window, in which each `update` is a frame of 250 ms with two fixed steps.
pub fn headless_app() -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, GuardsPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(250)))
        .insert_resource(Time::<Fixed>::from_hz(8.0));
    // Bevy's first frame takes no time.
    app.update();
    app
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
mod recipe {}
