//! Bevy's clocks in a save, and the wait between a load and the frame that goes on from it.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Real, Time, Virtual};

/// Where `Time<Virtual>` and `Time<Fixed>` stand, for a game that must go on from a save exactly, frame for frame.
///
/// Take it between two frames or in `Last`, along with the machines' saves. Load it along with them, in any schedule.
/// With the `serde` feature it can be written and read.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SavedClocks {
    elapsed: Duration,
    is_paused: bool,
    speed: f64,
    fixed_elapsed: Duration,
    timestep: Duration,
    overstep: Duration,
}

#[derive(Resource, Default)]
pub(crate) struct Loading {
    /// While they are here, no time passes and no machine takes a turn.
    clocks: Option<SavedClocks>,
    /// Each says whether some machine waits for a file that is on its way.
    pub waits: Vec<fn(&World) -> bool>,
}

impl SavedClocks {
    /// Those of a world with Bevy's `TimePlugin`.
    #[must_use]
    pub fn of(world: &World) -> Self {
        let (game, fixed) = (world.resource::<Time<Virtual>>(), world.resource::<Time<Fixed>>());
        world.get_resource::<Loading>().and_then(|it| it.clocks).unwrap_or(Self {
            elapsed: game.elapsed(),
            is_paused: game.is_paused(),
            speed: game.relative_speed_f64(),
            fixed_elapsed: fixed.elapsed(),
            timestep: fixed.timestep(),
            overstep: fixed.overstep(),
        })
    }

    /// Sets the clocks, and stops them and all machines until a whole frame can go on from the save. That is the
    /// next frame, unless a machine's brain is still loading, or it is the app's first, which lasts no time.
    ///
    /// # Errors
    ///
    /// If no plugin of this crate is in the app, or the save is damaged. Nothing has then changed.
    pub fn load(self, world: &mut World) -> Result {
        if self.timestep.is_zero() || !(self.speed.is_finite() && self.speed >= 0.0) {
            let Self { timestep, speed, .. } = self;
            return Err(BevyError::error(format!(
                "the saved clocks are damaged: no game has a timestep of {timestep:?} and a speed of {speed}"
            )));
        }
        let no_plugin = || BevyError::error("saved clocks need an `FsmPlugin` or a `BrainPlugin`");
        world.get_resource_mut::<Loading>().ok_or_else(no_plugin)?.clocks = Some(self);
        self.set(world, true);
        Ok(())
    }

    /// Whether the game still waits after a [`load`](Self::load). It is also a run condition.
    #[must_use]
    pub fn is_loading(world: &World) -> bool {
        world.get_resource::<Loading>().is_some_and(Loading::is_under_way)
    }

    fn set(self, world: &mut World, is_held: bool) {
        let mut game = world.resource_mut::<Time<Virtual>>();
        wind(&mut game, self.elapsed);
        game.set_relative_speed_f64(self.speed);
        if is_held || self.is_paused {
            game.pause();
        } else {
            game.unpause();
        }
        let generic = game.as_generic();
        *world.resource_mut::<Time>() = generic;

        let mut fixed = world.resource_mut::<Time<Fixed>>();
        wind(&mut fixed, self.fixed_elapsed);
        fixed.set_timestep(self.timestep);
        fixed.discard_overstep(Duration::MAX);
        fixed.accumulate_overstep(if is_held { Duration::ZERO } else { self.overstep });
    }
}

/// A clock cannot go back, so it gives way to a new one with the same settings.
fn wind<T: Default + Copy>(clock: &mut Time<T>, elapsed: Duration) {
    let mut new = Time::new_with(*clock.context());
    new.set_wrap_period(clock.wrap_period());
    new.advance_to(elapsed);
    new.advance_by(Duration::ZERO);
    *clock = new;
}

impl Loading {
    pub fn is_under_way(&self) -> bool {
        self.clocks.is_some()
    }

    /// It comes before Bevy measures the frame.
    pub fn go_on(world: &mut World) {
        let Self { clocks: Some(clocks), waits } = world.resource() else { return };
        let is_first_frame = world.resource::<Time<Real>>().first_update().is_none();
        let (clocks, is_held) = (*clocks, is_first_frame || waits.iter().any(|it| it(world)));
        clocks.set(world, is_held);
        world.resource_mut::<Self>().clocks = is_held.then_some(clocks);
    }
}
