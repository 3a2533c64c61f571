//! Snapshots and saves by example, in six formats. `docs/saving.md` states the rules.

#![allow(clippy::redundant_closure_for_method_calls, reason = "a path would fix its lifetimes")]

#[allow(dead_code, reason = "`tests/api` uses the rest")]
#[path = "../shared/formats.rs"]
mod formats;
#[allow(unused, reason = "`tests/api` uses the rest")]
#[path = "../shared/support.rs"]
mod support;

mod patched_managers;
mod patches;
mod paused_saves;
mod rollback;
mod save_versions;
mod saved_fields;
mod saves;
mod snapshots;
mod state_data;
mod values;
mod whole_saves;
