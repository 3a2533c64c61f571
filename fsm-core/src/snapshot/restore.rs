//! Puts a record into a machine: its run, and its states' own data.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem::take;

use super::fit::Fit;
use crate::engine::Machine;
use crate::error::FsmError;
use crate::id::Owner;
use crate::key::FsmKey;
use crate::record::{Excerpt, Record, Source, StateData};
use crate::run::Usage;
use crate::state_data::{Change, Misfit, Outcome, Restorer, Round, Saver, without_a_state};
use crate::state_set::FsmStateSet;

impl<E: FsmKey, S: FsmStateSet<Key = E>, O> Machine<E, S, O> {
    /// Replaces `data` with what the states save now.
    #[inline]
    pub(super) fn save_data(&self, data: &mut StateData) {
        data.clear();
        match self.check_states() {
            Ok(()) => self.states.__save(&mut Saver::new(data, &|owner| self.run.visits_of(owner))),
            Err(error) => data.failure = Some(format!("{error}")),
        }
        data.sort();
    }

    #[inline]
    pub(super) fn restore(
        &mut self,
        saved: &Record,
        misfit: Misfit,
    ) -> Result<Vec<Change>, FsmError<E>> {
        self.check_states()?;
        if saved.names.are_of_one_chart(&self.run.chart.data().names) {
            self.restore_own(saved, misfit)
        } else {
            self.restore_foreign(saved, misfit)
        }
    }

    fn restore_foreign(
        &mut self,
        saved: &Record,
        misfit: Misfit,
    ) -> Result<Vec<Change>, FsmError<E>> {
        if let Source::UnknownVersion(version) = saved.source {
            return Err(FsmError::SnapshotVersion { version });
        }
        let mut fit = Fit::new(saved, &self.run.chart, None);
        let fitted = Record { data: fit.data(), ..Record::of(&fit.run) };
        match fit.refusal {
            Some(refusal) if misfit == Misfit::Refuse => return Err(refusal),
            Some(FsmError::ImpossibleSnapshot { reason }) if fit.changes.is_empty() => {
                fit.changes.push(Change::Repaired { reason });
            }
            _ => {}
        }
        fit.changes.extend(self.restore_own(&fitted, misfit)?);
        Ok(fit.changes)
    }

    /// Restores a record of the machine's own chart.
    #[inline]
    fn restore_own(&mut self, saved: &Record, misfit: Misfit) -> Result<Vec<Change>, FsmError<E>> {
        let chart = &self.run.chart;
        let mut leaves = saved.excerpts().flat_map(Excerpt::leaves);
        let missing =
            if S::__COMPLETE { None } else { leaves.find(|it| !self.states.__has(it.owner())) };
        if let Some(state) = missing.and_then(|leaf| chart.key_of(leaf)) {
            return Err(FsmError::NotRegistered { state, chart: chart.clone() });
        } else if let Some(reason) = saved.data.failure.clone() {
            return Err(FsmError::ImpossibleSnapshot { reason });
        } else if !saved.data.is_empty() {
            return self.restore_with_data(saved, misfit);
        }
        self.tell(saved, &|_| true, &mut Outcome::default());
        self.take_run(saved);
        Ok(Vec::new())
    }

    /// States with data go first: only they can fail, and then the others need never know.
    fn restore_with_data(
        &mut self,
        saved: &Record,
        misfit: Misfit,
    ) -> Result<Vec<Change>, FsmError<E>> {
        let mut backup = take(self.run.spare_data());
        self.save_data(&mut backup);
        // What is shown now stays in front, until it is known which half to keep.
        let mut outcome = Outcome {
            misfit,
            round: Round::Trial,
            shown: self.run.take_shown(),
            ..Outcome::default()
        };
        let shown_before = outcome.shown.len();

        // No backup can put back what a state could not save, so such a state is risked last.
        let is_fragile = |owner| backup.values_of(owner).any(|(_, value)| value.is_unsaved());
        self.tell(saved, &|owner| saved.data.has(owner) && !is_fragile(owner), &mut outcome);
        let risks_all = !outcome.is_refused();
        if risks_all && backup.values().any(|(_, value)| value.is_unsaved()) {
            self.tell(saved, &|owner| saved.data.has(owner) && is_fragile(owner), &mut outcome);
        }

        let result = if outcome.is_refused() {
            // States may share room, as a brain's do, so all that had data get it back.
            let was_told = |owner| match (saved.data.has(owner), is_fragile(owner)) {
                (has_data, true) => has_data && risks_all,
                (has_data, false) => has_data || backup.has(owner),
            };
            let (Self { run, states, .. }, ignored) =
                (&mut *self, &mut Outcome { round: Round::Undo, ..Outcome::default() });
            states.__restore(&mut Restorer::new(
                &backup,
                &|it| run.visits_of(it),
                &was_told,
                ignored,
            ));
            outcome.shown.truncate(shown_before);
            let (owner, reason) = outcome.failures.swap_remove(0);
            Err(FsmError::UnreadableData {
                state: run.chart.key_of(owner),
                reason,
                chart: run.chart.clone(),
            })
        } else {
            outcome.round = Round::Final;
            self.tell(saved, &|owner| !saved.data.has(owner), &mut outcome);
            self.take_run(saved);
            outcome.shown.drain(..shown_before);
            Ok(self.changes_to_data(saved, &mut outcome))
        };
        if outcome.shown.capacity() > 0 {
            *self.run.shown_mut() = outcome.shown;
        }
        *self.run.spare_data() = backup;
        result
    }

    #[inline]
    fn tell(&mut self, saved: &Record, is_told: &dyn Fn(Owner) -> bool, outcome: &mut Outcome) {
        let visits_of = |owner| saved.visits_of(owner);
        self.states.__restore(&mut Restorer::new(&saved.data, &visits_of, is_told, outcome));
    }

    #[inline]
    fn take_run(&mut self, saved: &Record) {
        saved.copy_to(&mut self.run);
        self.run.usage = Usage::RestoredUntold;
    }

    fn changes_to_data(&self, saved: &Record, outcome: &mut Outcome) -> Vec<Change> {
        if outcome.misfit == Misfit::Report {
            let labels = saved.data.values().map(|(label, _)| label);
            let homeless = labels.filter(|label| !self.states.__has(label.owner));
            outcome.failures.extend(homeless.map(|it| (it.owner, without_a_state(it.name))));
        }
        let name = |owner: Owner| saved.name_of(owner).map(String::from);
        let inner =
            |(owner, change)| Change::InSubMachine { owner: name(owner), change: Box::new(change) };
        let dropped = |(owner, reason)| Change::DataDropped { owner: name(owner), reason };
        outcome
            .changes
            .drain(..)
            .map(inner)
            .chain(outcome.failures.drain(..).map(dropped))
            .collect()
    }
}
