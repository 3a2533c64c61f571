//! Puts a record into a machine: its run, and its states' own data.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::mem::take;

use super::fit::Fit;
use super::record::saved::VERSION;
use super::record::{
    Change, Misfit, Outcome, Policy, Record, Restorer, Round, Saver, StateData, VisitTable,
    without_a_state,
};
use crate::base::id::Owner;
use crate::chart::key::FsmEnum;
use crate::engine::Machine;
use crate::error::FsmError;
use crate::run::paused::Push;
use crate::run::visit::Place;
use crate::run::{Run, Usage};
use crate::state_set::FsmStateSet;

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O> Machine<E, S, O> {
    /// Replaces `data` with what the states save now. `with_fields` says that serde saves their fields beside it.
    #[inline]
    pub(super) fn save_data(&self, data: &mut StateData, with_fields: bool) {
        data.clear();
        match self.check_states() {
            Ok(()) => self.states.__save(&mut Saver::new(data, &self.run, with_fields)),
            Err(error) => data.failure = Some(format!("{error}")),
        }
        data.sort();
    }

    #[inline]
    pub(super) fn restore(
        &mut self,
        record: &Record,
        policy: Policy,
    ) -> Result<Vec<Change>, FsmError<E>> {
        self.check_states()?;
        record.check()?;
        match record.of(&self.run.chart) {
            Some(taken) => {
                let changes = self.restore_run(&taken.run, &taken.data, policy)?;
                if let Some(values) = taken.values_of::<E>() {
                    self.run.values.clone_from(values);
                }
                Ok(changes)
            }
            None => self.restore_foreign(record, policy),
        }
    }

    /// Stops it with no hook run, and tells its states.
    pub(super) fn restore_as_stopped(&mut self) {
        self.run.reset();
        self.run.usage = Usage::RestoredUntold;
        let (data, outcome) = (&StateData::default(), &mut Outcome::default());
        self.states.__restore(&mut Restorer::new(data, &self.run, &|_| true, outcome));
    }

    fn restore_foreign(
        &mut self,
        record: &Record,
        policy: Policy,
    ) -> Result<Vec<Change>, FsmError<E>> {
        let saved = &*record.saved(false);
        if saved.version != VERSION {
            return Err(FsmError::SnapshotVersion { version: saved.version });
        }
        let mut fit = Fit::new(saved, &self.run.chart, None);
        let data = fit.data();
        match fit.refusal {
            Some(refusal) if policy.misfit == Misfit::Refuse => return Err(refusal),
            Some(FsmError::ImpossibleSnapshot { reason }) if fit.changes.is_empty() => {
                fit.changes.push(Change::Repaired { reason });
            }
            _ => {}
        }
        fit.changes.extend(self.restore_run(&fit.run, &data, policy)?);
        self.run.values.clone_from(&fit.run.values);
        Ok(fit.changes)
    }

    /// Restores a run of the machine's own chart, but for its values.
    #[inline]
    fn restore_run<K: FsmEnum>(
        &mut self,
        run: &Run<K>,
        data: &StateData,
        policy: Policy,
    ) -> Result<Vec<Change>, FsmError<E>> {
        if !S::__COMPLETE {
            let (chart, active) =
                (&self.run.chart, run.visits.as_ref().iter().filter_map(|it| it.state));
            let mut states = run.pushes().iter().flat_map(Push::states).chain(active);
            let missing =
                states.find(|&it| chart.node(it).is_leaf() && !self.states.__has(it.owner()));
            if let Some(state) = chart.key_of(missing) {
                return Err(FsmError::NotRegistered { state, chart: chart.clone() });
            }
        }
        if !data.is_empty() {
            return self.restore_with_data(run, data, policy);
        }
        tell(&mut self.states, run, data, &|_| true, &mut Outcome::default());
        self.take_run(run);
        Ok(Vec::new())
    }

    /// States with data go first: only they can fail, and then the others need never know.
    fn restore_with_data<K: FsmEnum>(
        &mut self,
        run: &Run<K>,
        data: &StateData,
        policy: Policy,
    ) -> Result<Vec<Change>, FsmError<E>> {
        let (mut backup, mut shown) = take(self.run.spare_for_restore());
        self.save_data(&mut backup, false);
        shown.clear();
        let mut outcome = Outcome { policy, round: Round::Trial, shown, ..Outcome::default() };

        // A brain keeps values where it has no state, and tells of its own losses.
        if !S::__HAS_TERMS {
            let labels = data.values().map(|(label, _)| label);
            let homeless =
                labels.filter(|it| !self.states.__has(it.owner) && it.name != Place::LIST);
            outcome.failures.extend(homeless.map(|it| (it.owner, without_a_state(it.name))));
        }

        // No backup can put back what a state could not save, so such a state is risked last.
        let (fragile, states): (Vec<_>, _) = (backup.fragile_owners().collect(), &mut self.states);
        let is_fragile = |owner| fragile.binary_search(&owner).is_ok();
        tell(states, run, data, &|owner| data.has(owner) && !is_fragile(owner), &mut outcome);
        let risks_all = !outcome.is_refused();
        if risks_all && !fragile.is_empty() {
            tell(states, run, data, &|owner| data.has(owner) && is_fragile(owner), &mut outcome);
        }

        let result = if outcome.is_refused() {
            // States may share room, as a brain's do, so all that had data get it back.
            let was_told = |owner| match (data.has(owner), is_fragile(owner)) {
                (has_data, true) => has_data && risks_all,
                (has_data, false) => has_data || backup.has(owner),
            };
            tell(
                states,
                &self.run,
                &backup,
                &was_told,
                &mut Outcome { round: Round::Undo, ..Outcome::default() },
            );
            let ((owner, reason), chart) =
                (outcome.failures.swap_remove(0), self.run.chart.clone());
            Err(FsmError::UnreadableData { state: chart.key_of(owner), reason, chart })
        } else {
            outcome.round = Round::Final;
            tell(states, run, data, &|owner| !data.has(owner), &mut outcome);
            self.take_run(run);
            self.run.swap_shown(&mut outcome.shown);
            Ok(self.changes_to_data(&mut outcome))
        };
        *self.run.spare_for_restore() = (backup, outcome.shown);
        result
    }

    #[inline]
    fn take_run<K: FsmEnum>(&mut self, run: &Run<K>) {
        self.run.copy_without_values(run);
        self.run.usage = Usage::RestoredUntold;
        self.run.debug_check();
    }

    fn changes_to_data(&self, outcome: &mut Outcome) -> Vec<Change> {
        let name = |owner: Owner| owner.state().map(|it| String::from(self.run.chart.name_of(it)));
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

#[inline]
fn tell(
    states: &mut impl FsmStateSet,
    run: &dyn VisitTable,
    data: &StateData,
    is_told: &dyn Fn(Owner) -> bool,
    outcome: &mut Outcome,
) {
    states.__restore(&mut Restorer::new(data, run, is_told, outcome));
}
