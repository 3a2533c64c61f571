//! Which of a record's field values bear on what the machine does next, and their stored form.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::vec::Vec;

use super::record::saved::SavedValue;
use super::record::{AnyValue, FieldValues, Record, Role, Spot, Taken, Value};
use crate::base::id::{Holder, Owner, Purpose};
use crate::base::time::Moment;
use crate::run::visit::Plans;

struct Listed<'a> {
    owner: Owner,
    depth: Option<usize>,
    role: Role<'a>,
    value: Box<dyn AnyValue>,
}

impl Taken {
    /// In an order that depends only on the situation.
    fn listed_values(&self) -> Vec<Listed<'_>> {
        let (run, chart, Some(values)) = (&self.run, &self.run.chart, &self.values) else {
            return Vec::new();
        };
        let mut spots = BTreeMap::new();
        let mut add_visit =
            |owner, depth, own: Option<Spot>, plans: Option<&Plans>, now: Moment| {
                let held = |purpose| Spot::Held(Holder { owner, depth, purpose });
                let mut add = |role, spot| spots.insert((owner, Some(depth), role), spot);
                add(Role::Own, own.unwrap_or(held(Purpose::Own)));
                let Some(plans) = plans else { return };
                if let Some(queued) = plans.queued.filter(|it| it.until >= now) {
                    add(Role::Queued(chart.name_of(queued.target)), held(Purpose::Queued));
                }
                for to in plans
                    .timers
                    .iter()
                    .filter(|it| it.rule.is_none())
                    .filter_map(|it| it.target.state())
                {
                    add(Role::Timer(chart.name_of(to)), held(Purpose::Timer(to)));
                }
            };
        let (mut depths, mut previous) = (BTreeMap::new(), BTreeSet::new());
        for paused in run.pushes().iter().flat_map(|push| push.iter()) {
            let depth = depths.entry(paused.state).or_insert(0);
            add_visit(paused.state.owner(), *depth, None, Some(&paused.plans), paused.now());
            *depth += 1;
            // Its own ancestors get their values back from their visits, before any revert.
            let lineage = chart.lineage(paused.visit.previous.into());
            previous.extend(lineage.filter(|&it| !chart.contains(it, paused.state)));
        }
        for owner in run.active_owners() {
            let (depth, own) = (run.paused_visits(owner), owner.state().map(Spot::Cell));
            add_visit(owner, depth, own, run.plans(owner), run.now_of(owner));
            previous
                .extend(chart.lineage(owner.state().and_then(|it| run.visit(it).previous).into()));
        }
        for state in chart.owners().filter_map(Owner::state).filter(|&it| !run.is_active(it)) {
            if previous.contains(&state) || run.may_come_back(state) {
                spots.insert((state.owner(), None, Role::Left), Spot::Cell(state));
            }
        }
        let listed = |((owner, depth, role), spot)| {
            Some(Listed { owner, depth, role, value: values.get(spot)? })
        };
        spots.into_iter().filter_map(listed).collect()
    }

    /// A field that no save can hold stands as its value's `Debug`, which serves to compare and to hash.
    pub(super) fn stored_fields(&self) -> Vec<SavedValue> {
        let mut stored = Vec::new();
        for Listed { owner, depth, role, value } in self.listed_values() {
            stored.extend(value.encoded().into_iter().map(|(field, bytes)| SavedValue {
                owner: self.run.chart.stored_name(owner),
                visit: depth,
                name: format!("{role} {field}").into(),
                bytes: bytes.unwrap_or_else(|_| format!("{value:?}").into()),
            }));
        }
        stored
    }
}

impl Record {
    /// Those of the machine, and then of the machines that its states run. A save that was read has none.
    pub(super) fn field_values(&self) -> FieldValues {
        let Some(taken) = self.taken() else { return FieldValues::default() };
        let mut values: Vec<_> = taken.listed_values().into_iter().map(|it| it.value).collect();
        for (_, value) in taken.data.values() {
            if let Value::Machine(inner) = value {
                values.append(&mut inner.field_values().0);
            }
        }
        FieldValues(values)
    }

    /// Why it cannot be written, if a field is the reason.
    #[cfg(feature = "serde")]
    pub(super) fn unwritable_field(&self) -> Option<alloc::string::String> {
        self.field_values().0.iter().find_map(|value| {
            let (field, reason) =
                value.encoded().into_iter().find_map(|(field, it)| Some((field, it.err()?)))?;
            Some(format!("the field `{field}` of `{value:?}` cannot be saved, since {reason}"))
        })
    }
}
