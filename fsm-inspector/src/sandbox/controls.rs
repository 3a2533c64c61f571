//! What the page is told of a sandbox's controls, and what it may ask.

use serde::{Deserialize, Serialize};

#[derive(Serialize)]
pub(super) struct Controls<'a> {
    /// How many inputs have been taken, so that the page can tell an answer that is out of date.
    pub inputs: u64,
    pub is_playing: bool,
    pub speed: f32,
    pub seed: u32,
    pub messages: Vec<Control<'a, ()>>,
    pub decisions: Vec<Control<'a, bool>>,
    pub values: Vec<Control<'a, f32>>,
    pub memories: Vec<Control<'a, f32>>,
    /// The active states that have a `done`.
    pub finishing: Vec<Control<'a, ()>>,
}

#[derive(Serialize)]
pub(super) struct Control<'a, T> {
    pub name: &'a str,
    pub value: T,
    pub description: Option<&'a str>,
    pub range: Option<[f32; 2]>,
}

impl<'a, T> Control<'a, T> {
    pub fn plain(name: &'a str, value: T) -> Self {
        Self { name, value, description: None, range: None }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Input {
    Value { name: String, value: f32 },
    Memory { name: String, value: f32 },
    Decision { name: String, value: bool },
    Message { name: String },
    Finish { name: String },
    Play(bool),
    Speed(f32),
    Step {},
    Restart { seed: u32 },
}
