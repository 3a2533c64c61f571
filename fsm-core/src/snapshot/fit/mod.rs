//! How a recorded run fits a chart, by the names of its states. A restore and a reload both ask.
//!
//! Fitting always gives a valid run. It lists what it had to change, and the first change that
//! would make a strict restore refuse.

mod data;
mod plans;
mod stack;
mod states;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::vec::Vec;
use core::fmt::Arguments;

use crate::chart::Chart;
use crate::chart_data::Target;
use crate::error::FsmError;
use crate::id::{Owner, StateId};
use crate::key::FsmKey;
use crate::record::{Excerpt, Record};
use crate::run::Run;
use crate::state_data::Change;

pub(super) struct Fit<'a, E: FsmKey> {
    saved: &'a Record,
    /// What is being fitted: the active visits of `saved`, or one of its pushes.
    part: &'a Excerpt,
    /// Only the states at and below this stand for `part`. Around a push, the rest is scaffolding.
    top: Owner,
    /// For a reload, the chart that `saved` was taken from. Declared timers then follow their rules.
    old_chart: Option<&'a Chart<E>>,
    pub(super) run: Run<E>,
    /// The active states whose visits go on. The others are unentered.
    kept: BTreeSet<StateId>,
    /// The same visits, by their states in the record.
    going_on: BTreeSet<StateId>,
    /// For each visit that goes on, active or paused: its state and depth in the record, and its depth now.
    depths: BTreeMap<(StateId, usize), usize>,
    pub(super) changes: Vec<Change>,
    pub(super) refusal: Option<FsmError<E>>,
}

impl<'a, E: FsmKey> Fit<'a, E> {
    pub(super) fn new(
        saved: &'a Record,
        chart: &Chart<E>,
        old_chart: Option<&'a Chart<E>>,
    ) -> Self {
        let mut fit = Self::of_part(saved, &saved.active, chart, old_chart);
        fit.place_states();
        if !fit.is_restarted() {
            fit.place_history();
            fit.place_timers();
            fit.place_plans();
        }
        fit.place_pushes();
        fit.run.debug_check();
        fit
    }

    fn of_part(
        saved: &'a Record,
        part: &'a Excerpt,
        chart: &Chart<E>,
        old_chart: Option<&'a Chart<E>>,
    ) -> Self {
        let (kept, going_on, depths, changes) = Default::default();
        let (top, run) = (Owner::Root, Run::new(chart.clone()));
        Self { saved, part, top, old_chart, run, kept, going_on, depths, changes, refusal: None }
    }

    pub(super) fn is_restarted(&self) -> bool {
        self.changes.first() == Some(&Change::Restarted)
    }

    /// The depth that a visit of the record has now, if it goes on.
    pub(super) fn depth(&self, saved: Owner, depth: usize) -> Option<usize> {
        match saved {
            Owner::Root => Some(depth).filter(|_| !self.is_restarted()),
            Owner::State(state) => self.depths.get(&(state, depth)).copied(),
        }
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

    fn find_target(&mut self, saved: Target<StateId>) -> Option<Target<StateId>> {
        saved.try_map(|state| self.find(state))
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
