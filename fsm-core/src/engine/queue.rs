//! Transitions that wait for `can_exit` and for a cooldown, and the `finish` that lets them go first.

use super::Call;
use crate::base::id::{Owner, StateId};
use crate::base::time::Moment;
use crate::chart::fields::Fields;
use crate::chart::key::FsmEnum;
use crate::observe::{FsmEvent, FsmObserver};
use crate::run::request::{Origin, Timing, Transition, Verb, WaitingRequest};
use crate::run::visit::Queued;
use crate::run::waiting::Waiting;
use crate::state::hook_type;
use crate::state_set::FsmStateSet;

impl<E: FsmEnum, S: FsmStateSet<Key = E>, O: FsmObserver<E>> Call<'_, '_, '_, E, S, O> {
    /// Makes the transition now if it can, and otherwise keeps it.
    pub(super) fn queue(
        &mut self,
        queued: Queued,
        fields: Fields<E>,
        origin: Origin,
        overdue: u64,
    ) {
        let transition = Transition { verb: Verb::Set, target: queued.target, fields };
        let Some(holder) = self.admit_to_queue(transition, origin) else { return };
        if self.can_go(holder, transition, queued.until.min(Moment::ZERO)) {
            self.transition(transition, origin, overdue);
        } else {
            self.keep_queued(holder, queued, fields, origin);
        }
    }

    /// Goes to the state that is queued for the one that finishes. Failing that it goes to `done`, and
    /// hands the queued state on.
    pub(super) fn finish(
        &mut self,
        done: StateId,
        fields: Fields<E>,
        origin: Origin,
        overdue: u64,
    ) {
        self.queue_ahead_of_finish();
        let mut waiting = self.run().queued_exit(origin.owner, overdue);
        let tried = waiting.take_if(|&mut (holder, queued)| {
            self.with_message(None, |call| call.queued_can_go(holder, queued))
        });
        if let Some((holder, queued)) = tried
            && self.with_message(None, |call| call.go_queued(holder, queued, overdue))
        {
            return;
        }
        let Some(route) = self.run().route(done) else { return };
        let queued_fields = waiting.and_then(|(holder, _)| self.run().queued_fields(holder));
        let fields = fields.or_else(|| self.done_fields(origin.owner, done));
        if self.transition(Transition { verb: Verb::Finish, target: done, fields }, origin, overdue)
            && let Some((holder, queued)) = waiting
            && self.run().hands_on_queued(route, holder)
        {
            self.with_message(None, |call| {
                call.queue(queued, queued_fields, Origin::queue(holder, queued), overdue);
            });
        }
    }

    /// Drops those whose time has passed. It comes last in a call, since a finish may have been due in time.
    #[cold]
    pub(super) fn drop_expired(&mut self) {
        while let Some((state, target)) = self.fsm.run.take_expired() {
            self.report_expired(state, target, self.run().queued_fields(state));
        }
    }

    fn report_expired(&mut self, holder: StateId, target: StateId, fields: Fields<E>) {
        self.report(|run| {
            Some(FsmEvent::Expired {
                state: run.value(holder)?,
                to: run.chart.value(target, fields)?,
            })
        });
    }

    /// Tries each that had time left `ago` nanoseconds ago, in chart order of the states waited for.
    pub(crate) fn retry_queued(&mut self, ago: u64) {
        let mut tried = None;
        while let Some((holder, queued)) = self.first_queued_after(tried, ago)
            && !self.has_given_up()
        {
            tried = Some(holder);
            if self.queued_can_go(holder, queued) {
                self.go_queued(holder, queued, 0);
                self.run_waiting();
            }
        }
    }

    /// Tries what is queued for `owner` as of `early` nanoseconds from now, when its timer was to fire. A
    /// `can_exit` that waits as long as the timer would otherwise lose to it at some frame rates.
    #[cold]
    pub(super) fn try_queued_ahead(&mut self, owner: Owner, early: u64) -> bool {
        let Some((holder, queued)) = self.run().queued_exit(owner, 0) else { return false };
        let transition = self.run().queued_transition(holder, queued);
        let can_go = self.can_go(holder, transition, Moment::ZERO.plus(early));
        if can_go {
            self.go_queued(holder, queued, 0);
            self.run_waiting();
        }
        can_go
    }

    /// What a request to queue `target` leaves waiting.
    pub(super) fn to_queue(&self, target: StateId, origin: Origin, timing: Timing) -> Queued {
        let lasts = |within: u64| {
            within.saturating_sub(timing.overdue).saturating_add(self.chart().slack())
        };
        Queued::new(target, timing.within.map(lasts), origin.rule())
    }

    /// What the finishing hook has queued would otherwise come after the finish, and lapse.
    fn queue_ahead_of_finish(&mut self) {
        while let Some(WaitingRequest { request, fields, origin, timing, .. }) =
            self.fsm.waiting.as_mut().and_then(Waiting::take_queued_by_running_hook)
        {
            if let Some(target) = request.target()
                && let Some(holder) =
                    self.admit_to_queue(Transition { verb: Verb::Set, target, fields }, origin)
            {
                self.keep_queued(holder, self.to_queue(target, origin, timing), fields, origin);
            }
        }
    }

    /// The outermost state that the transition would wait for, unless it is refused.
    fn admit_to_queue(
        &mut self,
        transition: Transition<E::__Value>,
        origin: Origin,
    ) -> Option<StateId> {
        let route = self.run().route(transition.target)?;
        self.admit(route, transition, origin).and(Some(route.exited))
    }

    /// One that will run out before its cooldown does would only cost the player the press that it replaced.
    fn keep_queued(&mut self, holder: StateId, queued: Queued, fields: Fields<E>, origin: Origin) {
        let ready = Moment::ZERO.plus(self.run().cooldown_left(queued.target));
        if ready > queued.until.plus(self.chart().slack())
            && self.run().queued_on(holder, 0).is_some()
        {
            return self.report_expired(holder, queued.target, fields);
        }
        self.fsm.run.queue(holder, queued, fields);
        self.report_queued(holder, queued.target, origin);
    }

    fn go_queued(&mut self, holder: StateId, queued: Queued, overdue: u64) -> bool {
        self.fsm.run.unqueue(holder);
        self.transition(
            self.run().queued_transition(holder, queued),
            Origin::queue(holder, queued),
            overdue,
        )
    }

    /// One whose time has passed is judged as of its last moment, so that the length of a frame does not matter.
    fn queued_can_go(&mut self, holder: StateId, queued: Queued) -> bool {
        let transition = self.run().queued_transition(holder, queued);
        self.can_go(holder, transition, queued.until.min(Moment::ZERO))
    }

    fn first_queued_after(&self, tried: Option<StateId>, ago: u64) -> Option<(StateId, Queued)> {
        self.run().queued(ago).find(|&(state, _)| Some(state) > tried)
    }

    /// Looks at the cooldown of the target, and then asks `holder` and the active states below it,
    /// innermost first. It does so as of `at`, which is counted from now.
    fn can_go(
        &mut self,
        holder: StateId,
        Transition { target, fields, .. }: Transition<E::__Value>,
        at: Moment,
    ) -> bool {
        let (late, early) = (Moment::ZERO.since(at), at.since(Moment::ZERO));
        if self.run().waits_for_cooldown(target) || self.run().was_cooling(target, late) {
            return false;
        }
        (self.fsm.target, self.fsm.target_fields) = (Some(target), fields);
        let mut next = self.run().last_within(holder.owner());
        while let Some(state) = next {
            let visit = self.fsm.run.visit_mut(state);
            let now = visit.nanos;
            visit.nanos = now.saturating_sub(late).saturating_add(early);
            let can_exit = self.hook::<hook_type::CanExit>(state.owner());
            self.fsm.run.visit_mut(state).nanos = now;
            if !can_exit {
                return false;
            }
            next = self.run().prior_within(holder.owner(), state);
        }
        true
    }
}
