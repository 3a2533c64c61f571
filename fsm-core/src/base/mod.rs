//! Small types that know nothing of charts.

pub(crate) mod hook;
pub(crate) mod id;
pub(crate) mod per_visit;
pub(crate) mod pool;
pub(crate) mod table;
pub(crate) mod time;
pub(crate) mod tuning;
