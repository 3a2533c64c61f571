//! An update: the clock, the global state, the active states, and what comes after them.

use core::time::Duration;

use super::{Call, Order};
use crate::chart::data::EdgeId;
use crate::chart::node::{Index, ROOT};
use crate::key::FsmKey;
use crate::observe::{Event, FsmObserver};
use crate::run::backlog::{Origin, Request, Verb, Via};
use crate::run::nanos;
use crate::set::FsmStateSet;
use crate::state::{HookType, Occasion};

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, E, S, O> {
    #[inline(always)]
    pub(crate) fn update<H: HookType>(&mut self, dt: Duration) {
        if !self.run().is_running() {
            return;
        }
        if H::HOOK == self.chart().clock() {
            self.machine.run.advance(nanos(dt));
            self.report(|_| Some(Event::Tick { dt }));
        }
        self.take_turn::<H>(ROOT, dt);

        self.machine.run.mark_all_old();
        let mut slot = 0;
        while let Some(&visit) = self.run().visits.as_ref().get(usize::from(slot))
            && !self.has_given_up()
        {
            if self.run().is_due_a_turn(visit) {
                self.take_turn::<H>(visit.state, dt);
            }
            slot = self.run().slot_after(slot);
        }

        if self.backlog.is_some() || self.run().has_work() {
            #[allow(
                clippy::redundant_closure_for_method_calls,
                reason = "a path would fix its lifetimes"
            )]
            self.cold(|call| call.after_pass());
        }
    }

    #[inline(always)]
    fn take_turn<H: HookType>(&mut self, owner: Index, dt: Duration) {
        let mut order = None;
        if owner != ROOT || self.has_global() {
            order = self.hook::<H>(owner, Occasion::Pass { dt }).1;
        }
        if order.is_none() && H::HOOK == self.chart().clock() {
            let rule = E::__when(&self.chart().handle, owner, self.ctx);
            order = rule.map(|rule| self.follow(rule, owner, Verb::Change));
        }
        self.settle(order, None);
    }

    #[inline(always)]
    pub(super) fn follow(&self, rule: EdgeId, owner: Index, verb: Verb) -> Order {
        (
            Request { verb, target: self.chart().edge(rule).to },
            Origin { owner, via: Via::Rule(rule) },
        )
    }

    fn after_pass(&mut self) {
        self.catch_up();
        self.retry_queued();
        let mut begun = false;
        while !self.has_given_up() {
            let run = &mut self.machine.run;
            let due = if begun { run.take_ripe_timer() } else { run.begin_firing() };
            let Some(timer) = due else { return };
            begun = true;
            let request = Request { verb: Verb::Set, target: timer.target };
            self.order(request, Origin { owner: timer.owner, via: Via::Timer });
        }
    }
}
