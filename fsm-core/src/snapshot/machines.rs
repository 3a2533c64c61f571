//! A whole machine as one of a state's own values.

use crate::key::FsmKey;
use crate::manager::FsmManager;
use crate::record::{Record, Source, Value};
use crate::state_data::{Restorer, Round, Saver};
use crate::state_set::FsmStateSet;

impl Saver<'_> {
    /// Saves a snapshot of a machine that this state runs. It needs no `serde`. A stopped machine whose
    /// states save nothing is left out.
    pub fn put_machine<I: FsmKey, S: FsmStateSet<Key = I>, O>(
        &mut self,
        name: &str,
        manager: &FsmManager<I, S, O>,
    ) {
        let machine = &manager.machine;
        let blank = || Record::new(machine.run.chart.data().names.clone(), Source::Current);
        let mut record = self.data.spare_machines().take_spare().unwrap_or_else(blank);
        record.copy_from(&machine.run);
        machine.save_data(&mut record.data);
        if manager.is_running() || !record.data.is_empty() || record.data.failure.is_some() {
            self.data.push_machine(self.label(name), record);
        } else {
            self.data.spare_machines().recycle(record);
        }
    }
}

impl Restorer<'_> {
    /// Restores what [`Saver::put_machine`] saved, as strictly as the machine around it is restored. If
    /// there is nothing, or it is refused and that machine goes on, `manager` is left stopped, with no hook
    /// run. Says whether it was restored.
    pub fn get_machine<I: FsmKey, S: FsmStateSet<Key = I>, O>(
        &mut self,
        name: &str,
        manager: &mut FsmManager<I, S, O>,
    ) -> bool {
        // One that has itself refused is as it was, and a restore would start its scripts again.
        if self.outcome.round == Round::Undo
            && let Some(Value::Machine(backup)) = self.value(name)
            && let now = manager.snapshot()
            && backup.facts().eq(now.record.facts())
        {
            return true;
        }
        let (label, misfit, machine) =
            (self.label(name), self.outcome.misfit, &mut manager.machine);
        let restored = match self.value(name) {
            Some(Value::Machine(record)) => {
                machine.restore(record, misfit).map_err(|error| self.refuse(name, error)).ok()
            }
            Some(_) => {
                self.refuse(name, "it is not a machine");
                None
            }
            None => None,
        };
        let Some(changes) = restored else {
            if !self.outcome.is_refused() {
                // It fails only if the machine's own states are foreign, and then each call says so.
                let stopped = Record::new(machine.run.chart.data().names.clone(), Source::Current);
                _ = machine.restore(&stopped, misfit);
            }
            return false;
        };
        self.outcome.changes.extend(changes.into_iter().map(|change| (label.owner, change)));
        machine.run.show(label.owner, label.visit.unwrap_or(0), &mut self.outcome.shown);
        true
    }
}
