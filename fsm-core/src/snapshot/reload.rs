//! Moves a running machine onto another chart, as brains do when their files change.

use super::fit::Fit;
use super::record::Record;
use crate::chart::Chart;
use crate::error::FsmError;
use crate::key::FsmKey;
use crate::manager::FsmManager;
use crate::observe::FsmObserver;
use crate::run::Run;
use crate::state_set::FsmStateSet;

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> FsmManager<E, S, O> {
    /// Moves onto `chart`, and says whether the machine had to start again for want of any of its
    /// leaves. Otherwise only the states that it loses are exited, and only those it gains entered.
    ///
    /// `replace` runs between the exits and the entries. It must leave a state set of `chart` with
    /// every leaf registered.
    #[doc(hidden)]
    pub fn __reload(
        &mut self,
        ctx: &mut E::Context<'_>,
        chart: &Chart<E>,
        replace: impl FnOnce(&mut S),
    ) -> Result<bool, FsmError<E>> {
        self.machine.call(ctx, |call| {
            let (run, old_chart) = (call.run(), call.run().chart.clone());
            let mut record = Record::of(run);
            // The new chart may have history where the old had no use for it, or exit a parent.
            record.copy_history(run, |_| true);
            let fit = Fit::new(&record, chart, Some(&old_chart));
            if fit.is_restarted() {
                call.restart(Run::new(chart.clone()), replace);
            } else {
                call.reload(|state| !fit.keeps(state), fit.run.clone(), replace);
            }
            fit.is_restarted()
        })
    }
}
