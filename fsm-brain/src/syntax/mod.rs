//! The first stage: bytes become a tree of values, each with its place in its file. It also parses the
//! two small languages inside texts, times and conditions.

pub(crate) mod condition;
mod document;
mod limits;
mod shelf;
pub(crate) mod time;
mod tree;

pub(crate) use self::document::{Document, NEWEST_VERSION, SourceLine};
pub(crate) use self::limits::MAX_NESTING;
pub(crate) use self::shelf::{Shelf, Unread};
pub(crate) use self::tree::{Entry, Kind, Value, is_in_var_name};
