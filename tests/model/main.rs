//! The engine against a second, naive model of the rules.
//!
//! `spec` is the model. `generate` draws charts and scripts, and `compare` plays them on both.
//!
//! Every run draws the same inputs. For a longer search, multiply the cases and change the seed:
//! `MODEL_SCALE=100 MODEL_SEED=7 cargo test --release --features long-tests --test model`.

mod chart;
mod clones;
mod closures;
mod compare;
mod coverage;
mod edits;
mod engine;
mod enums;
mod enums_with_a_stack;
mod enums_with_cooldowns;
mod enums_with_endings;
mod enums_with_fields;
mod generate;
mod ledger;
mod probe;
mod runtime_key;
mod sabotage;
mod saves;
mod script;
mod set_pieces;
mod spec;
mod written_charts;

mod crowds;
mod derived_charts;
mod explanations;
mod frame_rates;
mod limits;
mod panics;
mod patches;
mod random_charts;
mod reloads;
mod reported_charts;
mod smallest_cases;
mod snapshots;
