//! Showing a manager to the machine whose state runs it.

use core::mem::take;

use super::FsmManager;
use crate::key::FsmKey;
use crate::observe::Relay;
use crate::run::waiting::Waiting;
use crate::state::FsmControl;

impl<E: FsmKey> FsmControl<'_, E> {
    /// Shows this machine's view and observer a machine that this state runs, as a
    /// [`SubMachine`](crate::SubMachine) does. Call it after each call of that machine, the stop included.
    #[inline]
    pub(crate) fn relay<I: FsmKey, S, O>(&mut self, inner: &mut FsmManager<I, S, (O, Relay)>) {
        let (run, (_, relay)) = (&inner.machine.run, &mut inner.machine.observer);
        if take(&mut relay.has_news) {
            let (holder, visit) = (self.owner, self.visit_depth());
            let shown = self.run.shown_mut();
            shown.retain(|it| (it.holder, it.visit) != (holder, visit));
            run.show(holder, visit, shown);
            self.run.relayed_mut().append(&mut relay.events);
            // The engine looks for these only once something waits.
            self.requests.note_more();
            Waiting::open(self.waiting, self.run);
        }
    }
}
