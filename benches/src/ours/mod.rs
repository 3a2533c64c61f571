//! Our machines.

pub mod boxed;
pub mod brain;
pub mod changes;
pub mod chart_size;
pub mod dispatcher;
pub mod explorer;
pub mod fields;
pub mod hero;
pub mod rollback;
pub mod roster;
pub mod rules;
pub mod scaling;
pub mod state_struct;
mod states;
pub mod trees;
pub mod verb_brains;
pub mod verb_charts;
mod verbs;
pub mod waiting;

pub const STRUCT: &str = "ours-struct";
pub const STRUCT_CROWD: &str = "ours-struct-crowd";
pub const BOXED: &str = "ours-boxed";
pub const BOXED_CROWD: &str = "ours-boxed-crowd";
pub const BRAIN: &str = "ours-brain";
