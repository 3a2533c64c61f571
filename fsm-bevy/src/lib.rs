#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![allow(clippy::needless_pass_by_value, reason = "Bevy passes system parameters by value")]

#[cfg(feature = "reflect")]
#[macro_use]
mod type_path;

mod active;
#[cfg(feature = "brain")]
mod brain;
mod commands;
mod context;
mod drive;
mod events;
#[cfg(feature = "inspector")]
mod inspector;
mod machine;
mod named;
mod plugin;
mod post;
mod save;
mod show;
mod watch;

pub use active::ActiveStates;
#[cfg(feature = "brain")]
pub use brain::{BrainAsset, BrainMachine, BrainManager, BrainOf, BrainPlugin};
pub use commands::FsmCommands;
pub use context::{Ctx, EcsEnum, EcsKey, EcsStates};
pub use events::{Entered, Exited, MachineError, Paused, Restored, Resumed};
pub use machine::{Machine, Manager};
pub use plugin::{FsmPlugin, FsmSystems, LateUpdate, MachineSystems, WhichState};
pub use save::Save;
pub use show::VisitChild;
pub use watch::Watch;
#[cfg(feature = "inspector")]
pub use {fsm_inspector::Inspector, inspector::InspectorPlugin};

/// What a game needs of this crate and of `fsm-core`. No name in it clashes with Bevy's prelude.
pub mod prelude {
    pub use fsm_core::prelude::*;

    pub use crate::{
        ActiveStates, Ctx, Entered, Exited, FsmCommands, FsmPlugin, FsmSystems, Machine,
        MachineSystems, Manager, Paused, Restored, Resumed, Save,
    };
    #[cfg(feature = "inspector")]
    pub use crate::{Inspector, InspectorPlugin};
    #[cfg(feature = "brain")]
    pub use {
        crate::{BrainAsset, BrainMachine, BrainManager, BrainOf, BrainPlugin},
        fsm_brain::BrainKey,
    };
}
