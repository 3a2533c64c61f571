//! The inspector through its public API and its socket. `tests/browser` drives the page.

mod arrows;
mod game;
mod inner;
mod recording;
mod reporting;
mod sandbox;
mod serving;
