//! The public API by example, with a module for each topic. `docs/rules.md` states the rules.

#![allow(clippy::redundant_closure_for_method_calls, reason = "a path would fix its lifetimes")]

#[allow(dead_code, reason = "`tests/saves` uses the rest")]
#[path = "../shared/formats.rs"]
mod formats;
#[allow(unused, reason = "`tests/saves` uses the rest")]
#[path = "../shared/support.rs"]
mod support;

mod closed_charts;
mod closures;
mod cooldowns;
mod declared_rules;
mod dispatcher;
mod endings;
mod errors;
mod explain;
mod failures;
mod fields;
#[rustfmt::skip]
mod first_example;
mod flat;
mod fn_state;
mod fresh;
mod global_state;
mod guarded_timers;
mod history;
mod input_buffers;
mod layers;
mod messages;
mod not_started;
mod queued_states;
mod registry;
mod script;
mod sequence;
mod settling;
mod stack;
mod state_struct;
mod test_kit;
mod timers;
mod trees;

// These take long to build.
#[cfg(feature = "long-tests")]
mod allocations;
#[cfg(feature = "long-tests")]
mod boxes;
#[cfg(feature = "long-tests")]
mod contexts;
#[cfg(feature = "long-tests")]
mod crowds;
#[cfg(feature = "long-tests")]
mod exact_time;
#[cfg(feature = "long-tests")]
mod generic_code;
#[cfg(feature = "long-tests")]
mod inspecting;
#[cfg(feature = "long-tests")]
mod long_frames;
#[cfg(feature = "long-tests")]
mod observer;
#[cfg(feature = "long-tests")]
mod panics;
#[cfg(feature = "long-tests")]
mod reply_limits;
#[cfg(feature = "long-tests")]
mod several_moves;
#[cfg(feature = "long-tests")]
mod step_limit;
#[cfg(feature = "long-tests")]
mod sub_machine;
#[cfg(feature = "long-tests")]
mod unentered;
#[cfg(feature = "long-tests")]
mod visit_time;
