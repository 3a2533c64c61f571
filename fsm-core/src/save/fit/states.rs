//! Fitting the active states, their previous states, and history.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::vec::Vec;

use super::Fit;
use crate::base::id::{Owner, StateId};
use crate::chart::Chart;
use crate::chart::fields::Value;
use crate::chart::key::FsmEnum;
use crate::run::visit::Owed;
use crate::run::{Course, Global, Run};
use crate::save::record::saved::{SavedChild, SavedVisit};
use crate::save::record::{Change, Role};

/// The child that each parent must enter, so that the kept states are active.
#[derive(Default)]
struct Wanted(BTreeMap<Owner, StateId>);

impl Course for &Wanted {
    fn child_of<E: FsmEnum>(self, parent: Owner, _: &Chart<E>) -> Option<StateId> {
        self.0.get(&parent).copied()
    }

    fn is_registered(self, _: StateId) -> bool {
        true
    }
}

impl Wanted {
    /// Adds `state` and its ancestors, or returns the state that is in their way.
    fn add<E: FsmEnum>(&mut self, state: StateId, chart: &Chart<E>) -> Result<(), StateId> {
        let steps = || chart.lineage(state.owner()).map(|child| (chart.node(child).parent, child));
        let rival = |(parent, child)| self.0.get(&parent).copied().filter(|&other| other != child);
        steps().find_map(rival).map_or(Ok(()), Err)?;
        self.0.extend(steps().filter(|&(parent, _)| !chart.node_of(parent).parallel));
        Ok(())
    }
}

impl<'a, E: FsmEnum> Fit<'a, E> {
    /// Keeps what can be kept, and enters initial states wherever that leaves the choice open.
    pub(super) fn place_states(&mut self) {
        let saved = self.saved;
        if self.visits.is_empty() {
            let reason = format_args!("the global state is enabled and nothing is active");
            self.require(!saved.global_enabled, reason);
            return;
        }
        let candidates = self.candidates(|_| false);
        if candidates.is_none() {
            self.is_restarted = true;
            self.changes.insert(0, Change::Restarted);
            self.run.owe(Owner::Root, Owed::Enter);
        }
        if saved.global_enabled || self.is_restarted() {
            self.run.global = Global::On;
        }
        let (wanted, kept) = self.choose_visits(candidates.unwrap_or_default());
        self.note_kept(&kept);
        for visit in self.visits.iter().filter(|it| !self.going_on.contains(&*it.state)) {
            self.changes.push(Change::Left { state: visit.state.as_ref().into() });
        }
        self.activate(&wanted, &kept);
    }

    /// The same for a push, which keeps the branch of its first leaf. Returns its top state, whose parent
    /// is active in `unwound`.
    pub(super) fn place_paused_states(&mut self, unwound: &Run<E>) -> Option<StateId> {
        let (candidates, chart) =
            (self.candidates(|state| unwound.is_active(state))?, &unwound.chart);
        let (first, _) = *candidates.first()?;
        let (wanted, mut kept) = self.choose_visits(candidates);
        let outermost = chart.lineage(first.owner()).filter(|it| kept.contains_key(it)).last()?;
        let top = unwound.route(outermost)?.entered;
        for (_, visit) in kept.iter().filter(|&(&state, _)| !chart.contains(top, state)) {
            let (name, first) = (&visit.state, chart.name_of(first));
            self.require(false, format_args!("`{first}` and `{name}` cannot be paused together"));
        }
        kept.retain(|&state, _| chart.contains(top, state));
        self.top = top.owner();
        self.note_kept(&kept);
        self.activate(&wanted, &kept);
        Some(top)
    }

    fn note_kept(&mut self, kept: &BTreeMap<StateId, &'a SavedVisit>) {
        self.kept = kept.keys().copied().collect();
        self.going_on = kept.values().map(|visit| &*visit.state).collect();
    }

    fn activate(&mut self, wanted: &Wanted, kept: &BTreeMap<StateId, &'a SavedVisit>) {
        self.run.switch_on(wanted);
        for state in self.run.within(self.top).collect::<Vec<_>>() {
            self.run.give_default(state, false);
            self.run.values.put(state, self.own_values.get(&state).copied());
        }
        for state in self.run.within(self.top).collect::<Vec<_>>() {
            match kept.get(&state) {
                Some(visit) => self.keep(state, visit),
                None => self.enter(state),
            }
        }
    }

    /// The visits that go on, by state. Of two that cannot be active together, the first does.
    fn choose_visits(
        &mut self,
        candidates: Vec<(StateId, &'a SavedVisit)>,
    ) -> (Wanted, BTreeMap<StateId, &'a SavedVisit>) {
        let (mut wanted, mut kept) = (Wanted::default(), BTreeMap::new());
        let named: BTreeSet<_> = candidates.iter().map(|&(state, _)| state).collect();
        for (state, visit) in candidates {
            let name = &visit.state;
            if let Err(rival) = wanted.add(state, &self.run.chart) {
                // A rival that the save does not name is refused for being new.
                let reason = format!("`{}` and `{name}` cannot both be active", self.name(rival));
                self.require(!named.contains(&rival), format_args!("{reason}"));
            } else {
                self.require(!kept.contains_key(&state), format_args!("`{name}` is active twice"));
                kept.entry(state).or_insert(visit);
            }
        }
        (wanted, kept)
    }

    /// The saved visits whose states still exist: leaves first, and then in chart order. `None` if none
    /// is left. A state counts as gone if it, or an ancestor that is not `outside` them, cannot be given its fields.
    fn candidates(
        &mut self,
        is_outside: impl Fn(StateId) -> bool,
    ) -> Option<Vec<(StateId, &'a SavedVisit)>> {
        let (all, mut visits) = (self.visits, Vec::new());
        for (position, visit) in all.iter().enumerate() {
            let state = self.find(&visit.state);
            let looks_like_one = position + 1 == all.len()
                || state.is_some_and(|it| self.run.chart.node(it).is_leaf());
            let is_leaf = if self.is_version_1 { looks_like_one } else { visit.leaf };
            if let Some(state) = state
                && let Some(fields) = self.fields_of(state, Some(&visit.state), Role::Own)
            {
                fields.map(|it| self.own_values.entry(state).or_insert(it));
                visits.push((is_leaf, state, visit));
            }
        }
        let has_value = |state| {
            E::__Value::cell(state).is_none()
                || self.own_values.contains_key(&state)
                || E::__Value::default_of(state).is_some()
                || is_outside(state)
        };
        let lacking =
            visits.extract_if(.., |it| !self.run.chart.lineage(it.1.owner()).all(has_value));
        for (.., visit) in lacking.collect::<Vec<_>>() {
            self.require(
                false,
                format_args!("`{}` now lies inside a state with fields", visit.state),
            );
        }
        visits.sort_by_key(|&(is_leaf, ..)| !is_leaf);
        (!visits.is_empty())
            .then(|| visits.into_iter().map(|(_, state, visit)| (state, visit)).collect())
    }

    fn keep(&mut self, state: StateId, visit: &SavedVisit) {
        self.run.visit_mut(state).nanos = visit.nanos;
        let Some(saved_previous) = visit.previous.as_deref() else { return };
        let (name, previous) = (&*visit.state, self.find(saved_previous));
        self.require(saved_previous != name, format_args!("`{name}` comes after itself"));
        // Reverting has to leave the state. Version 1 never asked about layers.
        let (chart, is_version_1) = (self.run.chart.clone(), self.is_version_1);
        let previous = previous.filter(|&it| {
            !chart.contains(state, it) && (is_version_1 || !chart.in_different_layers(state, it))
        });
        let previous =
            previous.filter(|&it| chart.lineage(it.owner()).all(|it| self.place_left_fields(it)));
        self.run.visit_mut(state).previous = previous;
        if previous.is_none() {
            let (state, previous) = (name.into(), saved_previous.into());
            self.changes.push(Change::PreviousForgotten { state, previous });
        }
    }

    fn enter(&mut self, state: StateId) {
        let (chart, name) = (&self.run.chart, self.name(state));
        let parent = chart.name_of(chart.node(state).parent);
        let reason = match self.kept.range(state..chart.node(state).end).next() {
            Some(&inner) => format!("`{}` is active without its parent `{name}`", self.name(inner)),
            None if chart.is_layer(state) => format!("`{parent}` lacks its layer `{name}`"),
            None => format!("`{parent}` has no active child"),
        };
        self.changes.push(Change::Entered { state: name.into() });
        self.require(false, format_args!("{reason}"));
        self.run.owe(state.owner(), Owed::Enter);
    }

    /// A child that has moved, or whose parent no longer has history, is forgotten.
    pub(super) fn place_history(&mut self) {
        for SavedChild { parent, child: name } in &self.saved.remembered {
            let (parent, name) = (parent.as_deref(), &**name);
            let (child, is_running) = (self.find(name), self.run.is_running());
            self.require(is_running, format_args!("`{name}` is remembered and nothing is active"));
            match child.filter(|&child| {
                is_running && self.has_room_for(child, parent) && self.place_left_fields(child)
            }) {
                Some(child) => self.run.remember(child),
                None => self.changes.push(Change::HistoryForgotten { state: name.into() }),
            }
        }
    }

    fn has_room_for(&mut self, child: StateId, saved_parent: Option<&str>) -> bool {
        let Owner::State(parent) = self.run.chart.node(child).parent else { return false };
        let node = self.run.chart.node(parent);
        let has_moved = saved_parent.is_some_and(|saved| self.namesake(saved) != Some(parent));
        let is_resumable = node.history_cell.is_some() && !self.run.chart.is_final_state(child);
        if has_moved || !is_resumable || self.run.is_active(parent) {
            return false;
        }
        let Some(rival) = self.run.remembered(&node) else { return true };
        let reason = format!("`{}` is remembered beside `{}`", self.name(child), self.name(rival));
        self.require(false, format_args!("{reason}"))
    }

    fn name(&self, state: StateId) -> &str {
        self.run.chart.name_of(state)
    }
}
