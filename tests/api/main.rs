//! The public API by example, with a module for each topic. `docs/rules.md` states the rules.

#![allow(clippy::redundant_closure_for_method_calls, reason = "a path would fix its lifetimes")]

mod allocations;
mod boxes;
mod closed_charts;
mod closures;
mod contexts;
mod cooldowns;
mod crowds;
mod declared_rules;
mod dispatcher;
mod errors;
mod exact_time;
mod explain;
mod failures;
#[rustfmt::skip]
mod first_example;
mod flat;
mod fn_state;
mod formats;
mod fresh;
mod generic_code;
mod global_state;
mod history;
mod inspecting;
mod layers;
mod messages;
mod observer;
mod panics;
mod patched_managers;
mod patches;
mod paused_saves;
mod queued_states;
mod registry;
mod reply_limits;
mod rollback;
mod save_versions;
mod saves;
mod script;
mod sequence;
mod snapshots;
mod stack;
mod state_data;
mod state_struct;
mod step_limit;
mod sub_machine;
mod support;
mod test_kit;
mod timers;
mod trees;
mod unentered;
