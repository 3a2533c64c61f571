//! Moves a running machine onto another chart, as brains do when their files change.

use super::fit::Fit;
use crate::base::id::Owner;
use crate::chart::Chart;
use crate::chart::key::FsmEnum;
use crate::error::FsmError;
use crate::manager::FsmManager;
use crate::observe::FsmObserver;
use crate::run::Run;
use crate::state_set::FsmStateSet;

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> FsmManager<E, S, O> {
    /// Moves onto `chart`, and says whether the machine had to start again for want of any of its
    /// active states. Otherwise only the states that it loses are exited, and only those it gains entered.
    ///
    /// `replace` runs between the exits and the entries. It must leave a state set of `chart` with
    /// every leaf registered. It is given the new depth of each old visit that goes on.
    #[doc(hidden)]
    pub fn __reload(
        &mut self,
        ctx: &mut E::Context<'_>,
        chart: &Chart<E>,
        replace: impl FnOnce(&mut S, &dyn Fn(Owner, usize) -> Option<usize>),
    ) -> Result<bool, FsmError<E>> {
        self.machine.call(ctx, |call| {
            let (run, old_chart) = (call.run(), call.run().chart.clone());
            // The new chart may have history where the old had no use for it, or exit a parent.
            let saved = run.describe(|_| true);
            let fit = Fit::new(&saved, chart, Some(&old_chart));
            let depth = |owner: Owner, depth| {
                fit.depth(owner.state().map(|it| old_chart.name_of(it)), depth)
            };
            let replace = |states: &mut S| replace(states, &depth);
            if fit.is_restarted() {
                call.restart(Run::new(chart.clone()), replace);
            } else {
                call.reload(
                    &|state, at| depth(state.owner(), at).is_none(),
                    fit.run.clone(),
                    replace,
                );
            }
            fit.is_restarted()
        })
    }
}
