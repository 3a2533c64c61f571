//! Fitting what is paused. Each push is fitted as a run of its own, into the place where a pop would
//! find it.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::mem::take;

use super::Fit;
use crate::chart::key::FsmEnum;
use crate::run::Run;
use crate::run::fields::Values;
use crate::run::paused::Push;
use crate::save::record::Change;
use crate::save::record::saved::{SavedPush, SavedVisit};

impl<'a, E: FsmEnum> Fit<'a, E> {
    pub(super) fn place_pushes(&mut self) {
        let (saved, mut before) = (self.saved, BTreeMap::new());
        let is_possible = saved.paused.is_empty() || self.run.is_running();
        self.require(is_possible, format_args!("something is paused and nothing is active"));
        let mut unwound = self.run.clone();
        // The depths of the active visits are known only once the pushes are in place.
        let mut of_active = self.run.values.clone();
        self.run.values.drain_held().for_each(drop);
        let fitted: Vec<_> =
            saved.paused.iter().rev().map(|push| self.fit_push(push, &mut unwound)).collect();
        for (saved, (push, going_on, mut values)) in
            saved.paused.iter().zip(fitted.into_iter().rev())
        {
            self.number_visits(&saved.visits, &going_on, &mut before);
            if !push.is_empty() {
                self.take_held(&mut values);
                self.run.add_push(&push);
            }
        }
        self.take_held(&mut of_active);
        self.number_visits(&saved.visits, &self.going_on.clone(), &mut before);
    }

    /// What is left of a push, which of its saved visits go on, and their values. `unwound` is the run with every later
    /// push popped, and then with this one too.
    fn fit_push(
        &mut self,
        saved: &'a SavedPush,
        unwound: &mut Run<E>,
    ) -> (Push, BTreeSet<&'a str>, Values<E::__Value>) {
        let blank = Self::blank(self.saved, &self.run.chart, self.old_chart);
        let mut fit = Self { visits: &saved.visits, plans: &saved.plans, ..blank };
        for visit in &saved.visits {
            let depth = self.saved_depths.entry(&visit.state).or_insert(0);
            *depth = depth.saturating_sub(1);
            fit.saved_depths.insert(&visit.state, *depth);
        }
        fit.run.values.clone_from(&self.run.values);
        fit.stored_fields = take(&mut self.stored_fields);
        let mut push = Push::default();
        if unwound.is_running()
            && !self.is_restarted()
            && let Some(top) = fit.place_paused_states(unwound)
        {
            fit.place_timers();
            fit.place_plans();
            fit.run.put_aside(top, 0);
            push.clone_from(&fit.run.pushes()[0]);
            unwound.add_push(&push);
            unwound.bring_back(0);
        }
        let dropped =
            saved.visits.iter().map(|it| &*it.state).filter(|it| !fit.going_on.contains(it));
        self.changes
            .extend(dropped.clone().map(|name| Change::PausedDropped { state: name.into() }));
        self.changes.append(&mut fit.changes);
        self.stored_fields = fit.stored_fields;
        fit.left_values.into_iter().for_each(|(state, fields)| self.run.values.put(state, fields));
        self.refusal = self.refusal.take().or(fit.refusal);
        for name in dropped.take(1) {
            self.require(
                false,
                format_args!("`{name}` cannot stay paused with the rest of its push"),
            );
        }
        (push, fit.going_on, fit.run.values)
    }

    /// Comes before these visits are added to the stack. `before` counts the earlier ones in the save.
    fn number_visits(
        &mut self,
        saved: &'a [SavedVisit],
        going_on: &BTreeSet<&str>,
        before: &mut BTreeMap<&'a str, usize>,
    ) {
        for name in saved.iter().map(|it| &*it.state).collect::<BTreeSet<_>>() {
            let depth = before.entry(name).or_insert(0);
            if let Some(state) = self.namesake(name).filter(|_| going_on.contains(name)) {
                self.depths.insert((name, *depth), self.run.paused_visits(state.owner()));
            }
            *depth += 1;
        }
    }
}
