//! Firing the timers that are due.

use super::Call;
use crate::error::STEP_LIMIT;
use crate::key::FsmKey;
use crate::observe::FsmObserver;
use crate::run::request::{Origin, Timing, Verb, Via};
use crate::state_set::FsmStateSet;

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Fires them soonest first. Each carries the time by which it is overdue, up to as much as this
    /// update has advanced the clock.
    #[inline]
    pub(super) fn fire_timers(&mut self, is_clock: bool) {
        let most_overdue = if self.chart().has_exact_time() && is_clock { self.fsm.dt } else { 0 };
        let mut due = self.run().due_timers();
        while !self.has_given_up()
            && let Some((owner, timer)) = self.run().next_due(&mut due)
        {
            let origin = Origin { owner, via: timer.rule.map_or(Via::Timer, Via::Rule) };
            // A long frame must not end a timer that repeats, so one that meets the limit stays.
            if self.chart().has_exact_time() && self.steps == STEP_LIMIT {
                self.count_step(owner, timer.target.state(), origin);
                return;
            }
            if S::__HAS_TERMS
                && let Some(rule) =
                    timer.rule.filter(|&rule| self.chart().is_settled_when_due(rule))
            {
                // Conditions are asked only on the clock.
                if !(is_clock && self.settle(owner, timer, rule)) {
                    due.pass_over(timer);
                }
                continue;
            }
            let timing = Timing::Overdue(self.fsm.run.spend(owner, timer).min(most_overdue));
            let request = self.run().request_for(owner, Verb::Set, timer.target);
            self.perform_timed(request, origin, timing);
        }
    }
}
