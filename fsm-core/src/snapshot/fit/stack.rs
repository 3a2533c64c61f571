//! Fitting what is paused. Each push is fitted as a run of its own, into the place where a pop would
//! find it.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::Fit;
use crate::id::StateId;
use crate::key::FsmKey;
use crate::record::Excerpt;
use crate::run::Run;
use crate::state_data::Change;

impl<'a, E: FsmKey> Fit<'a, E> {
    pub(super) fn place_pushes(&mut self) {
        let saved = self.saved;
        let mut parts = Vec::new();
        if !saved.paused.is_empty() {
            let is_running = self.run.is_running();
            self.require(is_running, format_args!("something is paused and nothing is active"));
            let mut unwound = self.run.clone();
            parts.extend(saved.paused.iter().rev().map(|push| self.fit_push(push, &mut unwound)));
            parts.reverse();
            let pushes = parts.iter().map(|(push, _)| push).filter(|push| push.top().is_some());
            self.run.set_pushes(&pushes.cloned().collect::<Vec<_>>());
        }
        let mut active = Excerpt::default();
        self.run.copy_out(self.top, &mut active);
        parts.push((active, self.going_on.clone()));
        self.number_visits(&parts);
    }

    /// What is left of a push, and which of its saved visits go on. `unwound` is the run with every later
    /// push popped, and then with this one too.
    fn fit_push(
        &mut self,
        saved: &'a Excerpt,
        unwound: &mut Run<E>,
    ) -> (Excerpt, BTreeSet<StateId>) {
        let mut fit = Self::of_part(self.saved, saved, &self.run.chart, self.old_chart);
        let mut push = Excerpt::default();
        if unwound.is_running()
            && !self.is_restarted()
            && let Some(top) = fit.place_paused_states(unwound)
        {
            fit.place_timers();
            fit.place_plans();
            fit.run.copy_push(top, &mut push);
            unwound.uncover(&push);
        }
        let dropped = saved.states().filter(|state| !fit.going_on.contains(state));
        self.changes
            .extend(dropped.map(|it| Change::PausedDropped { state: self.saved.name(it).into() }));
        self.changes.append(&mut fit.changes);
        self.refusal = self.refusal.take().or(fit.refusal);
        if let Some(lost) = saved.states().find(|state| !fit.going_on.contains(state)) {
            let name = self.saved.name(lost);
            self.require(
                false,
                format_args!("`{name}` cannot stay paused with the rest of its push"),
            );
        }
        (push, fit.going_on)
    }

    /// `parts` are what has become of the record's excerpts.
    fn number_visits(&mut self, parts: &[(Excerpt, BTreeSet<StateId>)]) {
        let (mut before, mut now) = (BTreeMap::new(), BTreeMap::new());
        for (saved, (fitted, going_on)) in self.saved.excerpts().zip(parts) {
            for state in saved.states().collect::<BTreeSet<_>>() {
                let depth = before.entry(state).or_insert(0);
                if let Some(found) = self.namesake(state).filter(|_| going_on.contains(&state)) {
                    self.depths.insert((state, *depth), now.get(&found).copied().unwrap_or(0));
                }
                *depth += 1;
            }
            fitted.states().for_each(|state| *now.entry(state).or_insert(0) += 1);
        }
    }
}
