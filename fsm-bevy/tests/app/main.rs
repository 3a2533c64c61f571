//! The plugin on a real, headless `App`.

mod brains;
mod brains_in_the_world;
mod copies;
mod driving;
mod game;
mod inspecting;
mod mapping;
mod messages;
mod mistakes;
mod order;
mod random;
mod replay;
mod saves;
mod scene;
mod scheduling;
mod showing;
