//! Brains from files: the format, its errors, memory, reloading and the library.

mod errors;
mod explain;
mod format;
mod game;
mod library;
mod limits;
mod memory;
mod mutation;
mod parameters;
mod reload;
mod saves;
mod sharing;
mod stack;
