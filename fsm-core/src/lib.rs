//! State machines for games. Derive on an enum, register its states, and call `update` from the game
//! loop.
//!
//! ```
//! use fsm_core::prelude::*;
//! use std::time::Duration;
//!
//! struct Guard { sees_player: bool }
//!
//! #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
//! #[fsm(context = Guard, state = ())]
//! enum Duty {
//!     #[fsm(when(|guard| guard.sees_player => Chase))]
//!     Patrol,
//!     #[fsm(after(Duration::from_secs(5) => Patrol))]
//!     Chase,
//! }
//!
//! let (mut fsm, mut guard) = (FsmManager::<Duty>::new(), Guard { sees_player: true });
//! fsm.start(&mut guard)?;
//! fsm.update(&mut guard, Duration::from_millis(16))?;
//! assert_eq!(fsm.current_state(), Some(Duty::Chase));
//! # Ok::<(), FsmError<Duty>>(())
//! ```
//!
//! | to | see |
//! | --- | --- |
//! | name states, give them fields, nest them and declare rules | [`#[derive(FsmKey)]`](macro@FsmKey) |
//! | run a machine | [`FsmManager`] |
//! | write a state | [`FsmState`] and [`FsmControl`]; [`FnState`], [`Sequence`], `Script`, [`SubMachine`], [`Fresh`] |
//! | do without boxes | [`#[derive(FsmStateSet)]`](macro@FsmStateSet) |
//! | send messages between agents | [`Dispatcher`] |
//! | save and rewind | [`Snapshot`], [`save`] |
//! | test, watch and inspect | [`testing`], [`observe`], [`explain`], [`chart`] |
//!
//! # Features
//!
//! - `std`, on by default, adds `Script`, and turns on the `std` features of the two below. All the rest
//!   needs only `alloc`.
//! - `serde` saves snapshots, dispatchers, managers with a struct of states, and values in `on_save`.
//!   The `serde` crate does not build for 16-bit targets; without it, this one does.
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

mod base;
pub mod chart;
mod crowd;
mod dispatcher;
mod engine;
mod error;
pub mod explain;
mod manager;
pub mod observe;
mod ready_made;
mod run;
pub mod save;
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
