//! The public API by example, with a module for each topic. `docs/rules.md` states the rules.

#![allow(clippy::redundant_closure_for_method_calls, reason = "a path would fix its lifetimes")]

#[allow(dead_code, reason = "`tests/saves` uses the rest")]
#[path = "../shared/formats.rs"]
mod formats;
#[allow(unused, reason = "`tests/saves` uses the rest")]
#[path = "../shared/support.rs"]
mod support;

mod allocations;
mod boxes;
mod closed_charts;
mod closures;
mod contexts;
mod cooldowns;
mod crowds;
mod declared_rules;
mod dispatcher;
mod endings;
mod errors;
mod exact_time;
mod explain;
mod failures;
mod fields;
#[rustfmt::skip]
mod first_example;
mod flat;
mod fn_state;
mod fresh;
mod generic_code;
mod global_state;
mod guarded_timers;
mod history;
mod input_buffers;
mod inspecting;
mod layers;
mod long_frames;
mod messages;
mod not_started;
mod observer;
mod panics;
mod queued_states;
mod registry;
mod reply_limits;
mod script;
mod sequence;
mod settling;
mod several_moves;
mod stack;
mod state_struct;
mod step_limit;
mod sub_machine;
mod test_kit;
mod timers;
mod trees;
mod unentered;
mod visit_time;
