//! Fitting the states' own data.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;

use super::Fit;
use crate::id::Owner;
use crate::key::FsmKey;
use crate::record::{Label, StateData, Value};
use crate::state_data::{Change, Who, without_a_state};

impl<E: FsmKey> Fit<'_, E> {
    /// Each value under its owner's id in the chart, and its visit's depth there.
    pub(in crate::snapshot) fn data(&mut self) -> StateData {
        let (saved, sources, mut data) = (self.saved, self.sources(), StateData::default());
        data.failure.clone_from(&saved.data.failure);
        for (label, value) in saved.data.values().filter(|(_, it)| !matches!(it, Value::Clue(_))) {
            let Label { owner, visit, name } = label;
            let found = self.find_owner(owner).filter(|found| sources[found] == owner);
            let reason = match (found, visit.map(|depth| self.depth(owner, depth))) {
                (None, _) => without_a_state(name),
                (_, Some(None)) => format!("its value {name:?} belongs to a visit that is gone"),
                (Some(owner), visit) => {
                    data.push(Label { owner, visit: visit.flatten(), name }, value);
                    continue;
                }
            };
            let owner = saved.name_of(owner).map(String::from);
            self.changes.push(Change::DataDropped { owner, reason });
        }
        data.sort();
        data
    }

    /// Aliases can make two states one. It gets the data of one that had a visit, or else of the first.
    fn sources(&mut self) -> BTreeMap<Owner, Owner> {
        let (saved, mut sources) = (self.saved, BTreeMap::new());
        let had_visit =
            |owner: Owner| saved.excerpts().any(|part| part.states().any(|it| it.owner() == owner));
        for (Label { owner, .. }, _) in saved.data.values() {
            let Some(found) = self.find_owner(owner) else { continue };
            let source = sources.entry(found).or_insert(owner);
            if *source != owner {
                let [a, b] = [*source, owner].map(|it| Who(saved.name_of(it)));
                self.require(
                    false,
                    format_args!("{a} and {b} both have data, and are now one state"),
                );
                *source = if had_visit(owner) { owner } else { *source };
            }
        }
        sources
    }
}
