//! What a game would use in our place.

pub mod hand_match;
pub mod hash_map;
pub mod match_rules;
pub mod match_stack;
pub mod match_trees;
pub mod rust_fsm;
pub mod smlang;
pub mod statig;
pub mod statig_nested;
