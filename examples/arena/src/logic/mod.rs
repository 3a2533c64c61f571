//! The rules of the game. Nothing here draws or reads a key, so all of it runs in unit tests.

pub mod enemy;
pub mod game;
pub mod hero;
pub mod inspect;
pub mod screen;
#[cfg(test)]
mod tests;
pub mod world;

use fsm_inspector::Tap;
use fsm_tools::{RecordKind, Recorder};
use macroquad::math::Vec2;

pub const ARENA_SIZE: Vec2 = Vec2::new(860.0, 720.0);
pub const BODY_RADIUS: f32 = 16.0;

/// Three machines with three keys can fail, so their errors travel boxed.
pub type Fallible<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// What the hero and the enemies have in common.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub position: Vec2,
    /// Of length one.
    pub facing: Vec2,
    pub health: u32,
}

impl Body {
    fn new(position: Vec2, health: u32) -> Self {
        Self { position, facing: Vec2::X, health }
    }

    fn face(&mut self, direction: Vec2) {
        self.facing = direction.try_normalize().unwrap_or(self.facing);
    }

    fn walk(&mut self, direction: Vec2, distance: f32) {
        self.face(direction);
        self.shift(self.facing * distance);
    }

    fn shift(&mut self, offset: Vec2) {
        let margin = Vec2::splat(2.0 * BODY_RADIUS);
        self.position = (self.position + offset).clamp(margin, ARENA_SIZE - margin);
    }
}

/// One for the panel in the game, and one for the browser, which comes with `--inspect`.
pub type Observers = (Recorder, Option<Tap>);

/// Keeps as many transitions as the panel has room for.
fn observers() -> Observers {
    (Recorder::new(12).only([RecordKind::Transition, RecordKind::Refused]), None)
}
