//! Transitions that wait for `can_exit`.

use super::Call;
use crate::chart::node::{Index, ROOT};
use crate::key::FsmKey;
use crate::observe::{FsmEvent, FsmObserver};
use crate::run::agenda::Queued;
use crate::run::request::{Origin, Request, Verb, Via};
use crate::set::FsmStateSet;
use crate::state::hook;

impl<E: FsmKey, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Makes the transition now if it can, and otherwise keeps it for later.
    pub(super) fn queue(&mut self, target: Index, origin: Origin) {
        let request = Request { verb: Verb::Set, target };
        if !self.admits(self.run().outermost_entered(target), request, origin) {
            return;
        }
        let queued = Queued { owner: self.run().outermost_exited(target), target };
        if self.all_can_exit(queued) {
            self.carry_out(request, origin);
        } else {
            self.fsm.run.queue(queued);
            self.report(|chart| {
                Some(FsmEvent::Queued { state: chart.key(queued.owner)?, to: chart.key(target)? })
            });
        }
    }

    /// Tries each queued transition once, in chart order of their owners.
    pub(super) fn retry_queued(&mut self) {
        let mut tried = ROOT;
        while let Some(&queued) = self.run().queued().iter().find(|queued| queued.owner > tried)
            && !self.has_given_up()
        {
            tried = queued.owner;
            if self.all_can_exit(queued) {
                self.fsm.run.unqueue(queued.owner);
                let request = Request { verb: Verb::Set, target: queued.target };
                self.order(request, Origin { owner: queued.owner, via: Via::Queue });
            }
        }
    }

    fn all_can_exit(&mut self, queued: Queued) -> bool {
        let mut state = self.run().last_leaf(queued.owner);
        self.fsm.next = queued.target;
        while self.hook::<hook::CanExit>(state) {
            if state == queued.owner {
                return true;
            }
            state = self.run().before(state);
        }
        false
    }
}
