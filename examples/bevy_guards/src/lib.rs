//! A corridor with a hero, guards from brain files, a pause and a save. `docs/bevy.md` explains the plugin.

mod guard;
mod hero;
mod save;
mod screen;
mod world;

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_state::app::StatesPlugin;
use bevy_state::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy, prelude::*};
use fsm_bevy::prelude::*;

pub use crate::guard::{Down, Guard, Seen, Torch};
pub use crate::hero::{Blade, Hero, HeroKey, Stick};
pub use crate::save::{load, save};
pub use crate::screen::Screen;
pub use crate::world::{Health, Journal, Position, Signal};

/// All that ties the machines to Bevy.
pub fn plugin(app: &mut App) {
    let playing = in_state(Screen::Play);
    app.init_resource::<Journal>().init_state::<Screen>().add_plugins((
        FsmPlugin::<Hero>::new().child(HeroKey::Attack, Blade).run_if(playing.clone()),
        BrainPlugin::new(guard::registry())
            .child("alert", Torch)
            .marker("down", Down)
            .run_if(playing),
    ));
    app.add_systems(Update, guard::look_around.before(FsmSystems));
    // The hero goes first, so that a guard answers within the frame.
    app.configure_sets(
        Update,
        MachineSystems::of::<Hero>().before(MachineSystems::of::<BrainKey<Guard>>()),
    );
}

/// The game with no window, in which each frame takes 250 ms.
#[derive(Debug)]
pub struct Corridor {
    /// Its app.
    pub app: App,
    /// The entity that takes a [`Signal`].
    pub hero: Entity,
}

impl Corridor {
    /// Waits behind the pause menu until the guards' brains have loaded.
    ///
    /// # Panics
    ///
    /// If they do not.
    #[must_use]
    pub fn load() -> Self {
        let (mut app, file_path) =
            (App::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/assets").into());
        app.add_plugins((
            TaskPoolPlugin::default(),
            TimePlugin,
            StatesPlugin,
            AssetPlugin { file_path, ..AssetPlugin::default() },
            plugin,
        ))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(250)))
        .insert_resource(Time::<Fixed>::from_hz(8.0));
        let world = app.world_mut();
        for (name, at) in [("guard", 6.0), ("captain", 14.0)] {
            let brain =
                BrainOf::<Guard>(world.resource::<AssetServer>().load(format!("{name}.toml")));
            world.spawn((Name::new(name), brain, Position(at), Seen(at), Health(2)));
        }
        let hero = world
            .spawn((
                Name::new("hero"),
                Machine::<Hero>::default(),
                Stick(0.0),
                Position(0.0),
                Health(3),
            ))
            .id();

        let mut game = Self { app, hero };
        let has_loaded = (0..6000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            let world = game.play(1).app.world_mut();
            world.query::<&BrainMachine<Guard>>().iter(world).all(|guard| guard.is_running())
        });
        assert!(has_loaded, "the guards' brains have not loaded");
        game.press_escape();
        game
    }

    /// Runs so many frames.
    pub fn play(&mut self, frames: u32) -> &mut Self {
        (0..frames).for_each(|_| self.app.update());
        self
    }

    /// Runs them with the stick held forward.
    pub fn walk(&mut self, frames: u32) -> &mut Self {
        self.app.world_mut().entity_mut(self.hero).insert(Stick(2.0));
        self.play(frames);
        self.app.world_mut().entity_mut(self.hero).insert(Stick(0.0));
        self
    }

    /// Presses the attack button.
    pub fn swing(&mut self) -> &mut Self {
        self.app.world_mut().commands().send(self.hero, Signal::Swing);
        self.app.world_mut().flush();
        self
    }

    /// Opens or closes the pause menu, from the next frame on.
    pub fn press_escape(&mut self) -> &mut Self {
        let world = self.app.world_mut();
        let is_playing = *world.resource::<State<Screen>>() == Screen::Play;
        world.resource_mut::<NextState<Screen>>().set(if is_playing {
            Screen::Pause
        } else {
            Screen::Play
        });
        self
    }

    /// What has happened since this was last asked.
    pub fn news(&mut self) -> Vec<String> {
        std::mem::take(&mut self.app.world_mut().resource_mut::<Journal>().0)
    }

    /// How many entities have a `C`.
    pub fn count<C: Component>(&mut self) -> usize {
        self.app.world_mut().query::<&C>().iter(self.app.world()).count()
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
mod manual {}
