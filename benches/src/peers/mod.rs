//! What a game would use in our place.

pub mod hand_match;
pub mod hash_map;
pub mod match_hero;
pub mod match_rules;
pub mod match_trees;
pub mod match_verbs;
pub mod match_waiting;
pub mod rust_fsm;
pub mod smlang;
pub mod statig;
pub mod statig_messages;
pub mod statig_nested;
