//! The inspector through its public API and its socket. `tests/browser` drives the page.

mod arrows;
mod game;
mod recording;
mod serving;
