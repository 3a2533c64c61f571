//! What a rule's request would do to a rehearsal's run.

use alloc::vec::Vec;

use super::Verdict;
use super::rehearsal::Rehearsal;
use super::waits::objector;
use crate::error::{STACK_LIMIT, STEP_LIMIT};
use crate::hook::Hook;
use crate::id::{Owner, StateId};
use crate::key::FsmKey;
use crate::run::request::{Request, Verb};
use crate::state_set::{FsmStateSet, toward};

impl<E: FsmKey, S: FsmStateSet<Key = E>> Rehearsal<'_, '_, '_, '_, E, S> {
    /// Carries out a request of `asker`, and the endings that follow from it.
    pub(super) fn make(&mut self, asker: Owner, request: Request) -> Verdict<E> {
        let verdict = match request {
            Request::Go(Verb::Finish, done) => self.finish(asker, done),
            Request::Queue(target) => self.queue(target),
            _ => self.go(request),
        };
        for _ in 0..STEP_LIMIT {
            let Some(last) = self.finals.pop_front() else { break };
            if let Some((over, done)) = self.fsm.run.finished_by(last) {
                self.without_message(|this| this.finish(over.owner(), done));
            }
        }
        verdict
    }

    pub(super) fn retry_queued(&mut self) {
        for state in self.chart.owners().filter_map(Owner::state) {
            let queued = self.fsm.run.queued_exit(state.owner(), 0).filter(|it| it.0 == state);
            if let Some((_, queued)) = queued.filter(|it| self.can_go(state, it.1.target)) {
                self.fsm.run.unqueue(state);
                self.make(state.owner(), Request::Go(Verb::Set, queued.target));
            }
        }
    }

    fn finish(&mut self, asker: Owner, done: StateId) -> Verdict<E> {
        let mut waiting = self.fsm.run.queued_exit(asker, 0);
        if let Some((holder, queued)) = waiting.take_if(|it| self.can_go(it.0, it.1.target)) {
            self.fsm.run.unqueue(holder);
            if self.go_queued(queued.target) == Verdict::Fires {
                return Verdict::Fires;
            }
        }
        let route = self.fsm.run.route(done);
        let verdict = self.go(Request::Go(Verb::Set, done));
        if let (Verdict::Fires, Some(route), Some((holder, queued))) = (verdict, route, waiting)
            && self.fsm.run.hands_on_queued(route, holder)
        {
            self.queue(queued.target);
        }
        verdict
    }

    fn queue(&mut self, target: StateId) -> Verdict<E> {
        let Some(route) = self.fsm.run.route(target) else { return Verdict::Queues };
        let missing = self.fsm.run.missing_leaf(route, toward(target.owner(), self.states));
        if missing.is_some() || self.can_go(route.exited, target) {
            return self.go_queued(target);
        }
        self.fsm.run.queue(route.exited, self.fsm.run.to_queue(target, None, None));
        Verdict::Queues
    }

    fn can_go(&mut self, holder: StateId, target: StateId) -> bool {
        self.fsm.target = Some(target);
        !self.fsm.run.waits_for_cooldown(target)
            && self.without_message(|it| objector(holder, it.states, it.ctx, it.fsm)).is_none()
    }

    fn go_queued(&mut self, target: StateId) -> Verdict<E> {
        self.without_message(|this| this.go(Request::Go(Verb::Set, target)))
    }

    fn without_message<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let message = self.fsm.message.take();
        let result = work(self);
        self.fsm.message = message;
        result
    }

    fn go(&mut self, request: Request) -> Verdict<E> {
        let run = &*self.fsm.run;
        let Some((target, route)) = request.target().zip(run.route_of(request)) else {
            return Verdict::NothingToPop;
        };
        let course = toward(target.owner(), self.states);
        if let Request::Pop(_) = request {
            return self.pop(route.exited).map_or(Verdict::NothingToPop, |()| Verdict::Fires);
        } else if run.is_idle(request) {
            return Verdict::TargetActive;
        } else if let Some(leaf) = self.chart.key_of(run.missing_leaf(route, course)) {
            return Verdict::NotRegistered(leaf);
        } else if matches!(request, Request::Push(..)) && run.pushes().len() >= STACK_LIMIT {
            return Verdict::StackFull;
        }
        self.leave(route.exited, Some(target));
        match request {
            Request::Push(..) => self.fsm.run.put_aside(route.exited, 0),
            _ => self.exit(route.exited),
        }
        match (request, self.fsm.run.push_ended_by(route)) {
            (Request::Reset(..), _) => self.end_paused(route.exited, 0),
            (Request::Go(..), Some(earliest)) => self.end_paused(route.exited, earliest),
            _ => {}
        }
        self.fsm.run.switch(route, course);
        self.arrive(route.entered);
        Verdict::Fires
    }

    fn pop(&mut self, exited: StateId) -> Option<()> {
        let index = self.fsm.run.push_in_place_of(exited)?;
        let push = &self.fsm.run.pushes()[index];
        let (top, target) = (push.top()?, push.first_leaf());
        self.leave(exited, target);
        self.exit(exited);
        self.fsm.run.switch_back(index, exited, 0);
        self.arrive(top);
        Some(())
    }

    fn leave(&mut self, top: StateId, target: Option<StateId>) {
        self.fsm.target = target;
        self.exited.extend(self.innermost_first(top));
        self.finals.retain(|&state| !self.chart.contains(top, state));
    }

    fn arrive(&mut self, top: StateId) {
        let arrived = self.fsm.run.within(top.owner());
        self.finals.extend(arrived.filter(|&state| self.chart.is_final_state(state)));
    }

    fn exit(&mut self, top: StateId) {
        for state in self.innermost_first(top) {
            self.fsm.begin(state.owner(), Hook::Exit);
            self.fsm.start_cooldown(state, self.ctx, 0);
            self.fsm.run.end_visit(state.owner());
            if state != top {
                self.end_paused(state, 0);
            }
        }
    }

    fn end_paused(&mut self, exited: StateId, earliest: usize) {
        let ended = self.fsm.run.ended_within(exited);
        while let Some(index) = self.fsm.run.push_in_place_of(exited).filter(|&it| it >= earliest)
            && let Some(paused) = self.fsm.run.bring_back(index)
        {
            self.exit(paused);
            self.fsm.run.put_back(exited, &ended);
        }
    }

    /// The active states at and below `top`, in the order in which they would exit.
    fn innermost_first(&self, top: StateId) -> Vec<StateId> {
        let mut states: Vec<_> = self.fsm.run.within(top.owner()).collect();
        states.reverse();
        states
    }
}
