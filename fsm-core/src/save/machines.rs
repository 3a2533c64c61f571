//! A whole machine as one of a state's own values.

use core::mem::take;

use super::record::{Lack, Record, Restorer, Round, Saver, Value};
use crate::chart::key::FsmEnum;
use crate::manager::FsmManager;
use crate::state_set::FsmStateSet;

impl Saver<'_> {
    /// Saves a snapshot of a machine that this state runs. It needs no `serde`. A stopped machine whose
    /// states save nothing is left out. If that snapshot is partial, so is this one.
    pub fn put_machine<I: FsmEnum, S: FsmStateSet<Key = I>, O>(
        &mut self,
        name: &str,
        manager: &FsmManager<I, S, O>,
    ) {
        let (machine, chart, count) = (&manager.machine, manager.chart(), self.data.machines.len());
        let data = self.data.machines.add(|| Record::stopped(chart)).take(&machine.run);
        machine.save_data(data, false);
        let (lacks, failure) = (take(&mut data.lacks), data.failure.take());
        if manager.is_running() || !data.is_empty() {
            self.data.label_last_machine(self.label(name));
        } else {
            self.data.machines.truncate(count);
        }
        self.data.failure = self.data.failure.take().or(failure);
        for lack in lacks {
            self.note_lack(Some(Lack::name(&lack, chart)), &lack.reason);
        }
    }
}

impl Restorer<'_> {
    /// Restores what [`Saver::put_machine`] saved, as strictly as the machine around it is restored. If
    /// there is nothing, or it is refused and that machine goes on, `manager` is left stopped, with no hook
    /// run. Says whether it was restored.
    pub fn get_machine<I: FsmEnum, S: FsmStateSet<Key = I>, O>(
        &mut self,
        name: &str,
        manager: &mut FsmManager<I, S, O>,
    ) -> bool {
        // One that has itself refused is as it was, and a restore would start its scripts again.
        if self.outcome.round == Round::Undo
            && let Some(Value::Machine(backup)) = self.value(name)
            && backup.facts() == manager.snapshot().record.facts()
        {
            return true;
        }
        let (label, misfit, machine) =
            (self.label(name), self.outcome.policy.misfit, &mut manager.machine);
        let restored = match self.value(name) {
            Some(Value::Machine(record)) => machine
                .restore(record, misfit.into())
                .map_err(|error| self.refuse(name, error))
                .ok(),
            Some(_) => {
                self.refuse(name, "it is not a machine");
                None
            }
            None => None,
        };
        let Some(changes) = restored else {
            if !self.outcome.is_refused() {
                machine.restore_as_stopped();
            }
            return false;
        };
        self.outcome.changes.extend(changes.into_iter().map(|change| (label.owner, change)));
        machine.run.show(label.owner, label.visit.unwrap_or(0), &mut self.outcome.shown);
        true
    }
}
