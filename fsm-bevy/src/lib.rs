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
mod clocks;
mod commands;
mod context;
mod drive;
mod events;
#[cfg(feature = "inspector")]
mod inspector;
mod machine;
mod mailbox;
mod mapping;
mod plugin;
mod post;
mod report;
mod save;
mod show;
mod visit_child;
mod watch;

pub use active::ActiveStates;
#[cfg(feature = "brain")]
pub use brain::{BrainAsset, BrainMachine, BrainManager, BrainOf, BrainPlugin};
pub use clocks::SavedClocks;
pub use commands::FsmCommands;
pub use context::{Ctx, EcsEnum, EcsKey, EcsStates};
pub use events::{Activated, Entered, Exited, MachineError, Paused, Restored, Resumed};
#[cfg(all(feature = "reflect", feature = "serde"))]
pub use machine::ReflectedEnum;
pub use machine::{Machine, Manager};
#[cfg(all(feature = "brain", feature = "serde"))]
pub use mapping::values::SaveMappedMemory;
#[cfg(feature = "serde")]
pub use mapping::values::{GetMapped, PutMapped};
pub use mapping::{MappedEnum, MappedSubMachine};
pub use plugin::{FsmPlugin, FsmSystems, LateUpdate, MachineSystems, UpdateKind, WhichState};
pub use save::Save;
pub use visit_child::VisitChild;
pub use watch::Watch;
#[cfg(feature = "inspector")]
pub use {fsm_inspector::Inspector, inspector::InspectorPlugin};

/// What a game needs of this crate and of `fsm-core`. No name in it clashes with Bevy's prelude.
pub mod prelude {
    pub use fsm_core::prelude::*;

    #[cfg(all(feature = "brain", feature = "serde"))]
    pub use crate::SaveMappedMemory;
    pub use crate::{
        Activated, ActiveStates, Ctx, Entered, Exited, FsmCommands, FsmPlugin, FsmSystems, Machine,
        MachineSystems, Manager, MappedSubMachine, Paused, Restored, Resumed, Save, SavedClocks,
        UpdateKind,
    };
    #[cfg(feature = "serde")]
    pub use crate::{GetMapped, PutMapped};
    #[cfg(feature = "inspector")]
    pub use crate::{Inspector, InspectorPlugin};
    #[cfg(feature = "brain")]
    pub use {
        crate::{BrainAsset, BrainMachine, BrainManager, BrainOf, BrainPlugin},
        fsm_brain::BrainKey,
    };
}
