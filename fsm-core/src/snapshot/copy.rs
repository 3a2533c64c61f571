//! Copying a record from and to a run of the same chart.

use crate::chart_data::History;
use crate::id::{Owner, StateId};
use crate::key::FsmKey;
use crate::record::{Plan, Record, Remembered, Source};
use crate::run::{Global, Run};

impl Record {
    pub(super) fn of<E: FsmKey>(run: &Run<E>) -> Self {
        let mut record = Self::new(run.chart.data().names.clone(), Source::Current);
        record.active.visits.reserve_exact(run.active().count());
        record.copy_from(run);
        record
    }

    /// Replaces all but the states' own data.
    #[inline]
    pub(super) fn copy_from<E: FsmKey>(&mut self, run: &Run<E>) {
        self.names.clone_from(&run.chart.data().names);
        (self.source, self.global_enabled) = (Source::Current, run.global != Global::Off);
        self.copy_history(run, |child| !run.is_active(child) && can_resume(run, child));
        run.copy_out(Owner::Root, &mut self.active);
        for (state, nanos_left) in run.cooldowns() {
            self.active.plans.push(Plan::Cooldown { state, nanos_left });
        }
        self.paused.overwrite(run.pushes());
    }

    #[inline]
    pub(super) fn copy_history<E: FsmKey>(
        &mut self,
        run: &Run<E>,
        matters: impl Fn(StateId) -> bool,
    ) {
        self.history.clear();
        for &child in run.history.as_ref().iter().flatten() {
            if matters(child) {
                self.history
                    .push(Remembered { parent: run.chart.node(child).parent.state(), child });
            }
        }
    }

    /// Overwrites a run of the record's own chart, in the space that it has.
    #[inline]
    pub(super) fn copy_to<E: FsmKey>(&self, run: &mut Run<E>) {
        debug_assert!(self.names.are_of_one_chart(&run.chart.data().names));
        run.reset();
        run.global = if self.global_enabled { Global::On } else { Global::Off };
        run.copy_in(&self.active);
        for child in self.active.states().chain(self.history.iter().map(|it| it.child)) {
            run.remember(child);
        }
        if !self.paused.is_empty() {
            run.set_pushes(&self.paused);
        }
        run.debug_check();
    }
}

/// Whether some history can still ask for this remembered child.
fn can_resume<E: FsmKey>(run: &Run<E>, child: StateId) -> bool {
    let Owner::State(parent) = run.chart.node(child).parent else { return false };
    if run.chart.node(parent).history.is_some() {
        return true;
    }
    // Otherwise it counts only on the path that a deep history remembers.
    for state in run.chart.lineage(parent.owner()) {
        let above = run.chart.node_of(run.chart.node(state).parent);
        if !above.parallel && run.remembered(above) != Some(state) {
            return false;
        } else if above.history == Some(History::Deep) {
            return true;
        }
    }
    false
}
