//! Fitting the states' own data.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Fit;
use crate::base::id::Owner;
use crate::chart::key::FsmEnum;
use crate::run::visit::Place;
use crate::save::record::{Change, Label, Record, Role, StateData, Value, Who, without_a_state};

impl<'a, E: FsmEnum> Fit<'a, E> {
    /// Each value under its owner's id in the chart, and its visit's depth there.
    pub(in crate::save) fn data(&mut self) -> StateData {
        let (saved, mut data) = (self.saved, StateData::default());
        let records: Vec<_> =
            saved.inner_machines().map(|(it, inner)| (it, Record::Read(inner))).collect();
        let own = || saved.data.iter().filter(|it| Role::split(&it.name).is_none());
        let values =
            own().map(|it| (it.owner.as_deref(), it.visit, &*it.name, Value::Bytes(&it.bytes)));
        let machines = records
            .iter()
            .map(|(it, inner)| (it.owner.as_deref(), it.visit, &*it.name, Value::Machine(inner)));
        let owners = own().map(|it| it.owner.as_deref());
        let sources = self.sources(owners.chain(records.iter().map(|it| it.0.owner.as_deref())));
        for (owner, visit, name, value) in values.chain(machines) {
            let found = self.find_owner(owner).filter(|found| sources[found] == owner);
            let reason = match (found, visit.map(|depth| self.depth(owner, depth))) {
                (None, _) => without_a_state(name),
                (_, Some(None)) => format!("its value {name:?} belongs to a visit that is gone"),
                (Some(owner), visit) => {
                    data.push(Label { owner, visit: visit.flatten(), name }, value);
                    continue;
                }
            };
            self.changes.push(Change::DataDropped { owner: owner.map(String::from), reason });
        }
        self.add_lists_of_steps(&mut data);
        data.sort();
        data
    }

    /// Only a `Sequence` itself can tell whether its steps are those that its place counts in.
    fn add_lists_of_steps(&self, data: &mut StateData) {
        let paused = self.run.pushes().iter().flat_map(|push| push.iter());
        let paused = paused.map(|it| (it.state.owner(), it.plans.place));
        let active = self.run.active_owners().map(|owner| (owner, self.run.place(owner)));
        let mut depths = BTreeMap::new();
        for (owner, place) in paused.chain(active) {
            let depth = *depths.entry(owner).and_modify(|it| *it += 1).or_insert(0);
            if let Some(Place { list: list @ 1.., .. }) = place {
                let label = Label { owner, visit: Some(depth), name: Place::LIST };
                data.push(label, Value::Bytes(&list.to_le_bytes()));
            }
        }
    }

    /// Aliases can make two states one. It gets the data of one that had a visit, or else of the first.
    fn sources(
        &mut self,
        owners: impl Iterator<Item = Option<&'a str>>,
    ) -> BTreeMap<Owner, Option<&'a str>> {
        let (saved, mut sources) = (self.saved, BTreeMap::new());
        let visits = || saved.paused.iter().flat_map(|push| &push.visits).chain(&saved.visits);
        for owner in owners {
            let Some(found) = self.find_owner(owner) else { continue };
            let source = sources.entry(found).or_insert(owner);
            if *source != owner {
                let [a, b] = [*source, owner].map(Who);
                self.require(
                    false,
                    format_args!("{a} and {b} both have data, and are now one state"),
                );
                *source =
                    if visits().any(|it| Some(&*it.state) == owner) { owner } else { *source };
            }
        }
        sources
    }
}
