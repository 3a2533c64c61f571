//! Brains from files: the format, its errors, memory, reloading and the library.

mod conditions;
mod errors;
mod explain;
mod files;
mod format;
mod game;
mod library;
mod limits;
mod memory;
mod mutation;
mod parameters;
mod random_brains;
mod random_files;
mod reload;
mod reuse;
mod roster;
mod saves;
mod schema;
mod sharing;
mod stack;
mod terms;
mod warnings;
mod whole_or_refused;
