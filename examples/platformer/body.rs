//! The hero's physics, and the numbers that a designer tunes. Only the vertical is simulated.

use std::time::Duration;

/// Lengths are in metres, and stamina is in dashes.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub coyote_time: Duration,
    /// How long a press that comes too early is kept.
    pub input_buffer: Duration,
    pub dash: Duration,
    pub dash_cooldown: Duration,
    pub slash: Duration,
    pub spin: Duration,
    pub jump_speed: f32,
    pub gravity: f32,
    pub full_stamina: f32,
    pub stamina_per_second: f32,
}

pub const TUNING: Tuning = Tuning {
    coyote_time: Duration::from_millis(125),
    input_buffer: Duration::from_millis(125),
    dash: Duration::from_millis(250),
    dash_cooldown: Duration::from_millis(500),
    slash: Duration::from_millis(250),
    spin: Duration::from_millis(375),
    jump_speed: 12.0,
    gravity: 32.0,
    full_stamina: 2.0,
    stamina_per_second: 0.5,
};

#[derive(Clone, Debug)]
pub struct Body {
    pub tuning: Tuning,
    /// Above the floor that is underfoot, so running off a ledge adds to it.
    pub height: f32,
    pub upward_speed: f32,
    pub stamina: f32,
}

impl Body {
    pub fn new(tuning: Tuning) -> Self {
        Self { tuning, height: 0.0, upward_speed: 0.0, stamina: tuning.full_stamina }
    }

    pub fn is_on_floor(&self) -> bool {
        self.height <= 0.0 && self.upward_speed <= 0.0
    }

    pub fn run_off_ledge(&mut self) {
        self.height += 3.0;
    }

    pub fn fly(&mut self, seconds: f32) {
        // The mean speed gives the same arc at any frame rate.
        let speed_lost = self.tuning.gravity * seconds;
        self.height += (self.upward_speed - speed_lost / 2.0) * seconds;
        self.upward_speed -= speed_lost;
        if self.is_on_floor() {
            (self.height, self.upward_speed) = (0.0, 0.0);
        }
    }

    pub fn rest(&mut self, seconds: f32) {
        let rested = self.stamina + self.tuning.stamina_per_second * seconds;
        self.stamina = rested.min(self.tuning.full_stamina);
    }
}
