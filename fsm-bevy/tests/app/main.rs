//! The plugin on a real, headless `App`.

mod brains;
mod driving;
mod game;
mod inspecting;
mod messages;
mod saves;
mod showing;
