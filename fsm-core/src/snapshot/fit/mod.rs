//! How a recorded run fits a chart, by the names of its states. A restore and a reload both ask.
//!
//! Fitting always gives a valid run. It lists what it had to change, and the first change that
//! would make a strict restore refuse.

mod plans;
mod states;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Arguments;

use super::change::{Change, Who, without_a_state};
use super::record::Record;
use crate::chart::Chart;
use crate::error::FsmError;
use crate::id::{Owner, StateId};
use crate::key::FsmKey;
use crate::run::Run;
use crate::state_data::StateData;

pub(super) struct Fit<'a, E: FsmKey> {
    saved: &'a Record,
    /// For a reload, the chart that `saved` was taken from. Declared timers then follow their rules.
    old_chart: Option<&'a Chart<E>>,
    pub(super) run: Run<E>,
    /// The active states whose visits go on. The others are unentered.
    kept: BTreeSet<StateId>,
    pub(super) changes: Vec<Change>,
    pub(super) refusal: Option<FsmError<E>>,
}

impl<'a, E: FsmKey> Fit<'a, E> {
    pub(super) fn new(
        saved: &'a Record,
        chart: &Chart<E>,
        old_chart: Option<&'a Chart<E>>,
    ) -> Self {
        let (run, kept) = (Run::new(chart.clone()), BTreeSet::new());
        let mut fit = Self { saved, old_chart, run, kept, changes: Vec::new(), refusal: None };
        fit.place_states();
        if !fit.is_restarted() {
            fit.place_history();
            fit.place_timers();
            fit.place_plans();
        }
        fit.run.debug_check();
        fit
    }

    pub(super) fn is_restarted(&self) -> bool {
        self.changes.first() == Some(&Change::Restarted)
    }

    /// Whether the visit of a state of the record goes on.
    pub(super) fn keeps(&self, saved: StateId) -> bool {
        self.namesake(saved).is_some_and(|state| self.kept.contains(&state))
    }

    /// The states' own data, each under its owner's id in the chart.
    pub(super) fn data(&mut self) -> StateData {
        let (saved, mut data) = (self.saved, StateData::default());
        data.failure.clone_from(&saved.data.failure);
        // Aliases can make two states one. It gets the data of one that was active, or else the first.
        let was_active = |owner: Owner| saved.visits.iter().any(|it| it.state.owner() == owner);
        let mut sources = BTreeMap::new();
        for (owner, ..) in saved.data.values() {
            if let Some(found) = self.find_owner(owner) {
                let source = sources.entry(found).or_insert(owner);
                if *source != owner {
                    let [a, b] = [*source, owner].map(|it| Who(saved.name_of(it)));
                    self.require(
                        false,
                        format_args!("{a} and {b} both have data, and are now one state"),
                    );
                    *source = if was_active(owner) { owner } else { *source };
                }
            }
        }
        for (owner, name, bytes) in saved.data.values() {
            if let Some(found) = self.find_owner(owner).filter(|found| sources[found] == owner) {
                data.push(found, name, |buffer| buffer.extend_from_slice(bytes));
            } else {
                let reason = without_a_state(name);
                let owner = saved.name_of(owner).map(String::from);
                self.changes.push(Change::DataDropped { owner, reason });
            }
        }
        data.sort();
        data
    }

    /// The state of the chart that a state of the record has become.
    fn namesake(&self, saved: StateId) -> Option<StateId> {
        self.run.chart.id_once_named(self.saved.name(saved))
    }

    /// The same, where a strict restore needs there to be one.
    fn find(&mut self, saved: StateId) -> Option<StateId> {
        let found = self.namesake(saved);
        if found.is_none() && self.refusal.is_none() {
            let (name, chart) = (self.saved.name(saved).into(), self.run.chart.clone());
            self.refusal = Some(FsmError::UnknownState { name, chart });
        }
        found
    }

    fn find_owner(&mut self, saved: Owner) -> Option<Owner> {
        saved.state().map_or(Some(Owner::Root), |state| self.find(state).map(Owner::State))
    }

    /// Says whether something holds that a strict restore needs.
    fn require(&mut self, holds: bool, otherwise: Arguments<'_>) -> bool {
        if !holds && self.refusal.is_none() {
            self.refusal = Some(FsmError::ImpossibleSnapshot { reason: format!("{otherwise}") });
        }
        holds
    }
}
