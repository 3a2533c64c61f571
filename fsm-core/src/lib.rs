//! State machines for games, for any engine.
//!
//! A state machine keeps track of what a character, a menu or a level is doing now, such as
//! patrolling or chasing, and runs the code for that state alone. To make one:
//!
//! 1. Name the states in an enum, and derive [`FsmKey`](macro@FsmKey) on it. The enum also names
//!    the **context**: the game data that the states read and change.
//! 2. Write each state as a type that implements [`FsmState`]. Its methods, such as `on_enter` and
//!    `on_update`, are called **hooks**.
//! 3. Register the states with an [`FsmManager`], start it, and call `update` from the game loop.
//!
//! ```
//! use fsm_core::prelude::*;
//! use std::time::Duration;
//!
//! struct Guard { x: f32, sees_player: bool }
//!
//! #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
//! #[fsm(context = Guard)]
//! enum Duty {
//!     Patrol,
//!     #[fsm(after(Duration::from_secs(5) => Patrol))] // a declared rule needs no code
//!     Chase,
//! }
//!
//! struct Patrol;
//!
//! impl FsmState<Duty> for Patrol {
//!     fn on_update(&mut self, guard: &mut Guard, fsm: &mut FsmControl<Duty>) {
//!         guard.x += 2.0 * fsm.dt_secs();
//!         if guard.sees_player {
//!             fsm.set_current_state(Duty::Chase); // happens once this hook has returned
//!         }
//!     }
//! }
//!
//! let mut fsm = FsmManager::<Duty>::new();
//! fsm.add_state(Duty::Patrol, Patrol)?;
//! fsm.add_state(Duty::Chase, ())?; // `()` is the state that does nothing
//!
//! let mut guard = Guard { x: 0.0, sees_player: true };
//! fsm.start(&mut guard)?; // enters the first variant
//! fsm.update(&mut guard, Duration::from_millis(500))?;
//! assert_eq!((fsm.current_state(), guard.x), (Some(Duty::Chase), 1.0));
//!
//! fsm.update(&mut guard, Duration::from_secs(5))?;
//! assert_eq!(fsm.current_state(), Some(Duty::Patrol));
//! # Ok::<(), FsmError<Duty>>(())
//! ```
//!
//! # Where to look
//!
//! | to | see |
//! | --- | --- |
//! | name states, give them fields, nest them and declare rules | [`#[derive(FsmKey)]`](macro@FsmKey) |
//! | run a machine | [`FsmManager`] |
//! | write a state | [`FsmState`] for its hooks, and [`FsmControl`] for what a hook can ask of the machine |
//! | write a state as closures, as a list of steps, or as an `async` block | [`FnState`], [`Sequence`], `Script` |
//! | run a machine inside a state | [`SubMachine`] |
//! | build a state anew each time it is entered | [`Fresh`] |
//! | keep the states in a struct, with no boxes | [`#[derive(FsmStateSet)]`](macro@FsmStateSet) |
//! | send messages between agents | [`Dispatcher`] |
//! | save and rewind | [`Snapshot`], [`save`] |
//! | test, watch and inspect | [`testing`], [`observe`], [`explain`], [`chart`] |
//!
//! # Features
//!
//! - `std` is on by default. It adds `Script`, and turns on the `std` features of `serde` and
//!   `tracing`. Everything else in this crate needs only `alloc`.
//! - `serde` lets you serialize snapshots, dispatchers, managers with a struct of states, and values
//!   in `on_save`. The `serde` crate does not build for 16-bit targets, so leave the feature off there.
//! - `tracing` adds the observer `observe::Tracer`. It needs atomic compare-and-swap, which a
//!   Cortex-M0 lacks.

#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(all(feature = "tracing", not(target_has_atomic = "ptr")))]
compile_error!("the `tracing` feature of fsm-core needs atomic compare-and-swap: turn it off");

extern crate alloc;
// Bare metal has no `std`, and builds there need not have turned the feature off.
#[cfg(all(feature = "std", not(target_os = "none")))]
extern crate std;

// These two come first, since the reference lists the manager's methods in the order of the modules.
mod manager;
pub mod save;

mod base;
pub mod chart;
mod crowd;
mod dispatcher;
mod engine;
mod error;
pub mod explain;
pub mod observe;
mod ready_made;
mod run;
mod state;
mod state_set;
pub mod testing;

pub use base::hook::{Handled, Hook};
pub use chart::key::{FsmEnum, FsmKey, FsmSendEnum, FsmSendKey, NamedBy, StateOf};
pub use crowd::{CrowdErrors, CrowdTurn};
pub use dispatcher::{DeliveryReport, DispatchError, Dispatcher, Telegram, Ticket};
pub use error::{FsmError, HookError};
pub use fsm_derive::{FsmKey, FsmStateSet};
pub use manager::FsmManager;
#[cfg(all(feature = "std", not(target_os = "none")))]
pub use ready_made::{Cue, CueStep, Script};
pub use ready_made::{FnState, Fresh, Sequence, StateClosure, SubMachine};
pub use save::snapshot::Snapshot;
pub use state::{FsmControl, FsmState};
pub use state_set::{BoxedState, BoxedStates, FsmStateSet, IntoBoxedState};

/// What most games need. It imports beside Bevy's and macroquad's preludes without a clash.
pub mod prelude {
    #[cfg(all(feature = "std", not(target_os = "none")))]
    pub use crate::Script;
    pub use crate::{
        BoxedState, BoxedStates, Dispatcher, FnState, Fresh, FsmControl, FsmEnum, FsmError, FsmKey,
        FsmManager, FsmSendEnum, FsmSendKey, FsmState, FsmStateSet, Handled, Sequence, Snapshot,
        SubMachine, Telegram,
    };
}

/// For the derives and `fsm-brain`, which pin this crate's exact version. Not a public API.
#[doc(hidden)]
pub mod __private {
    pub use crate::base::id::{DelayId, Owner, RuleId, StateId};
    pub use crate::base::per_visit::PerVisit;
    pub use crate::base::table::Table;
    pub use crate::base::time::SLACK;
    pub use crate::chart::data::{
        ChartData, CooldownData, Describe, ErasedChart, Fate, Gist, MAX_DEPTH, MAX_STATES, Node,
        RuleData, RuleKind, Target, Terms, TimeOptions, Turn, link,
    };
    pub use crate::chart::declared::{Declared, Step, step_at};
    pub use crate::chart::erased_key::ErasedKey;
    pub use crate::chart::facts::{Deed, Fact, InnerEvent};
    pub use crate::chart::fields::{FieldReader, FieldWriter, Fields, HeldValues, NoFields, Value};
    pub use crate::chart::key::KeyBounds;
    pub use crate::chart::rules::{
        ActionList, Match, NoteClause, RuleSearch, Rules, ask, ask_with_control, own_fields,
    };
    pub use crate::ready_made::{AnyField, StateField};
    pub use crate::run::visit::{InlineTimer, Visit};
    pub use crate::save::record::{AnyType, FieldType, FieldValues, SavedField};
    pub use crate::state::HookType;
    pub use crate::state_set::{Field, Local, Need, ThreadSafe, field_number, require_states};
    pub use alloc::borrow::Cow;
    pub use core::option::Option::{self, None, Some};
    pub use core::primitive::{bool, str, u16, usize};
    pub use core::time::Duration;
}
