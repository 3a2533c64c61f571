//! Puts a record into a machine: its run, and its states' own data.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem::take;

use super::change::{Change, without_a_state};
use super::fit::Fit;
use super::record::{Record, Source};
use crate::engine::Machine;
use crate::error::FsmError;
use crate::id::Owner;
use crate::key::FsmKey;
use crate::state_data::{Restorer, Saver, StateData};
use crate::state_set::FsmStateSet;

/// What a restore does about a save that does not fit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Misfit {
    Refuse,
    Report,
}

impl<E: FsmKey, S: FsmStateSet<Key = E>, O> Machine<E, S, O> {
    /// Replaces `data` with what the states save now.
    #[inline]
    pub(super) fn save_data(&self, data: &mut StateData) {
        data.clear();
        match self.check_states() {
            Ok(()) => self.states.__save(&mut Saver::new(data, &|owner| self.run.has_visit(owner))),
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
        let mut leaves = saved.visits.iter().filter(|it| it.is_leaf).map(|it| it.state.owner());
        let missing = leaves.find(|&leaf| !S::__COMPLETE && !self.states.__has(leaf));
        if let Some(state) = missing.and_then(|leaf| chart.key_of(leaf)) {
            return Err(FsmError::NotRegistered { state, chart: chart.clone() });
        } else if let Some(reason) = saved.data.failure.clone() {
            return Err(FsmError::ImpossibleSnapshot { reason });
        }
        // States with data go first: only they can fail, and then the others need never know.
        let changes =
            if saved.data.is_empty() { Vec::new() } else { self.give_data(saved, misfit)? };
        let (is_active, has_none) =
            (|owner| saved.is_active(owner), |owner| !saved.data.has(owner));
        self.states.__restore(&mut Restorer::new(&saved.data, &is_active, &has_none));
        saved.copy_to(&mut self.run);
        self.run.is_restore_untold = true;
        Ok(changes)
    }

    /// Tells the states that have data in `saved`. If it is refused, they get their own back.
    fn give_data(&mut self, saved: &Record, misfit: Misfit) -> Result<Vec<Change>, FsmError<E>> {
        let mut backup = take(self.run.spare_data());
        self.save_data(&mut backup);
        let (is_active, has_data) = (|owner| saved.is_active(owner), |owner| saved.data.has(owner));
        let mut restorer = Restorer::new(&saved.data, &is_active, &has_data);
        self.states.__restore(&mut restorer);

        let (Self { run, states, .. }, mut failures) = (&mut *self, restorer.failures);
        let result = if misfit == Misfit::Report {
            let homeless = saved.data.values().filter(|&(owner, ..)| !states.__has(owner));
            failures.extend(homeless.map(|(owner, name, _)| (owner, without_a_state(name))));
            let name = |owner: Owner| saved.name_of(owner).map(String::from);
            let dropped = |(owner, reason)| Change::DataDropped { owner: name(owner), reason };
            Ok(failures.into_iter().map(dropped).collect())
        } else if let Some((owner, reason)) = failures.into_iter().next() {
            // States may share room, as a brain's do, so all that had data get it back.
            let is_told = |owner| has_data(owner) || backup.has(owner);
            states.__restore(&mut Restorer::new(&backup, &|owner| run.has_visit(owner), &is_told));
            let (state, chart) = (run.chart.key_of(owner), run.chart.clone());
            Err(FsmError::UnreadableData { state, reason, chart })
        } else {
            Ok(Vec::new())
        };
        *self.run.spare_data() = backup;
        result
    }
}
