//! A struct of states as a map from each state's name to its fields.
//!
//! A positional format such as postcard does not name a struct's fields, so reordering them would
//! hand one state another's data. These adapters turn the struct's own serde impls, attributes and
//! all, into those of a map.

mod read;
mod write;

use alloc::borrow::Cow;
use alloc::format;

use crate::base::id::Owner;
use crate::chart::Chart;
use crate::state_set::FsmStateSet;

/// A set as it is stored since version 2.
pub(super) struct ByName<S>(pub(super) S);

/// A set as version 1 stored it in a format that names fields: the struct itself.
pub(super) struct ByField<S>(pub(super) S);

// No state's name looks like any of these.
const GLOBAL: &str = "(global)";
/// The only key of a set that does not serialize as a struct, and is stored as it is.
const WHOLE: &str = "(whole)";
/// Begins the key of a field that is no state.
const OTHER: char = '.';

fn key_of<'c, S: FsmStateSet>(field: &str, chart: &'c Chart<S::Key>) -> Cow<'c, str> {
    match S::__FIELDS.iter().find(|it| it.written_as == field).map(|it| it.owner) {
        Some(Owner::State(state)) => chart.name_of(state).into(),
        Some(Owner::Root) => GLOBAL.into(),
        None => format!("{OTHER}{field}").into(),
    }
}

/// `None` if the key's state is gone, or has no field.
fn field_of<'k, S: FsmStateSet>(key: &'k str, chart: &Chart<S::Key>) -> Option<&'k str> {
    key.strip_prefix(OTHER).or_else(|| {
        let owner = if key == GLOBAL { Owner::Root } else { chart.id_once_named(key)?.owner() };
        S::__FIELDS.iter().find(|it| it.owner == owner).map(|it| it.read_as)
    })
}
