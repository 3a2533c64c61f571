//! How a save fits a chart, by the names of its states. A restore and a reload both ask.
//!
//! Fitting always gives a valid run. It lists what it had to change, and the first change that
//! would make a strict restore refuse.

mod data;
mod fields;
mod heirs;
mod plans;
mod stack;
mod states;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::vec::Vec;
use core::fmt::Arguments;

use self::fields::StoredFields;
use super::record::Change;
use super::record::saved::{Saved, SavedPlan, SavedVisit};
use crate::base::id::{Owner, StateId};
use crate::chart::Chart;
use crate::chart::key::FsmEnum;
use crate::error::FsmError;
use crate::run::Run;

pub(super) struct Fit<'a, E: FsmEnum> {
    saved: &'a Saved,
    is_version_1: bool,
    is_restarted: bool,
    /// What is being fitted: the active visits of `saved` and their plans, or those of one of its pushes.
    visits: &'a [SavedVisit],
    plans: &'a [SavedPlan],
    /// Only the states at and below this stand for those. Around a push, the rest is scaffolding.
    top: Owner,
    /// For a reload, the chart that `saved` was taken from. Declared timers then follow their rules.
    old_chart: Option<&'a Chart<E>>,
    pub(super) run: Run<E>,
    /// The active states whose visits go on. The others are unentered.
    kept: BTreeSet<StateId>,
    /// The same visits, by their names in the save.
    going_on: BTreeSet<&'a str>,
    /// For each visit that goes on, active or paused: its name and depth in the save, and its depth now.
    depths: BTreeMap<(&'a str, usize), usize>,
    /// The depth that each of `visits` has in the save.
    saved_depths: BTreeMap<&'a str, usize>,
    stored_fields: StoredFields<'a>,
    /// Those of `visits`.
    own_values: BTreeMap<StateId, E::__Value>,
    /// The values with which states were left, as far as they have been read.
    left_values: Vec<(StateId, Option<E::__Value>)>,
    pub(super) changes: Vec<Change>,
    pub(super) refusal: Option<FsmError<E>>,
}

impl<'a, E: FsmEnum> Fit<'a, E> {
    pub(super) fn new(saved: &'a Saved, chart: &Chart<E>, old_chart: Option<&'a Chart<E>>) -> Self {
        let mut fit = Self::blank(saved, chart, old_chart);
        fit.is_version_1 = saved.is_from_version_1();
        fit.stored_fields = StoredFields::of(saved);
        for visit in saved.paused.iter().flat_map(|push| &push.visits) {
            *fit.saved_depths.entry(&visit.state).or_insert(0) += 1;
        }
        fit.place_states();
        if !fit.is_restarted() {
            fit.place_history();
            fit.place_left_layers();
            fit.place_timers();
            fit.place_plans();
        }
        fit.place_pushes();
        fit.run.debug_check();
        fit
    }

    fn blank(saved: &'a Saved, chart: &Chart<E>, old_chart: Option<&'a Chart<E>>) -> Self {
        let (kept, going_on, depths, changes, refusal, is_version_1) = Default::default();
        let (saved_depths, stored_fields, own_values, left_values) = Default::default();
        let (visits, plans, top, run) =
            (&*saved.visits, &*saved.plans, Owner::Root, Run::new(chart.clone()));
        Self {
            saved,
            is_version_1,
            is_restarted: false,
            visits,
            plans,
            top,
            old_chart,
            run,
            kept,
            going_on,
            depths,
            saved_depths,
            stored_fields,
            own_values,
            left_values,
            changes,
            refusal,
        }
    }

    pub(super) fn is_restarted(&self) -> bool {
        self.is_restarted
    }

    /// The depth that a visit of the save has now, if it goes on. `None` is the global state.
    pub(super) fn depth(&self, name: Option<&str>, depth: usize) -> Option<usize> {
        match name {
            None => Some(depth).filter(|_| !self.is_restarted()),
            Some(name) => self.depths.get(&(name, depth)).copied(),
        }
    }

    /// The state of the chart that a state of the save has become.
    fn namesake(&self, name: &str) -> Option<StateId> {
        self.run.chart.id_once_named(name)
    }

    /// The same, where a strict restore needs there to be one.
    fn find(&mut self, name: &str) -> Option<StateId> {
        let found = self.namesake(name);
        if found.is_none() && self.refusal.is_none() {
            self.refusal =
                Some(FsmError::UnknownState { name: name.into(), chart: self.run.chart.clone() });
        }
        found
    }

    fn find_owner(&mut self, name: Option<&str>) -> Option<Owner> {
        name.map_or(Some(Owner::Root), |name| self.find(name).map(Owner::State))
    }

    /// Says whether something holds that a strict restore needs.
    fn require(&mut self, holds: bool, otherwise: Arguments<'_>) -> bool {
        if !holds && self.refusal.is_none() {
            self.refusal = Some(FsmError::ImpossibleSnapshot { reason: format!("{otherwise}") });
        }
        holds
    }
}
