//! Queued states, and the `finish` that lets them go first.

use super::hooks::Occasion;
use super::{Asker, Flow, Model, Move, Nanos, Queued, Request, Way, nanos};
use crate::chart::{State, States};
use crate::coverage::Case;
use crate::script::{Event, Hook};

impl Model<'_> {
    /// The outermost state that going to `to` would exit.
    pub(super) fn waited_for(&self, to: State) -> State {
        *self.exits(to).first().unwrap()
    }

    /// Goes now if it can, and otherwise waits.
    pub(super) fn queue(&mut self, queued: Queued, asker: Asker) -> Flow {
        if !self.admits(queued) {
            return Ok(());
        } else if !self.can_go(queued) {
            self.keep_queued(queued);
            return Ok(());
        }
        self.perform(Request::Permitted(queued.aim()), Asker { message: None, ..asker })
    }

    /// Whether it is declared and registered. If not, it is refused.
    pub(super) fn admits(&mut self, queued: Queued) -> bool {
        let plan =
            if queued.by_rule { self.plan(queued.aim()) } else { self.plan_declared(queued.aim()) };
        plan.map_err(|error| self.refuse(error)).is_ok()
    }

    pub(super) fn keep_queued(&mut self, queued: Queued) {
        let (state, to) = (self.waited_for(queued.to), queued.to);
        let ready = if self.is_cooling(to) { self.run.cooldowns[&to] } else { self.run.now };
        let is_hopeless = queued.until.is_some_and(|until| ready > until + 2 * self.slack());
        if is_hopeless && self.queued_on(state, 0).is_some() {
            return self.call.events.push(Event::Expired { state, to });
        }
        let replaced = self.run.queued.insert(state, Queued { by_rule: false, ..queued });
        self.coverage.note_if(replaced.is_some(), Case::QueuedReplaced);
    }

    /// What is queued on `state`, if it had time left `ago`.
    pub(super) fn queued_on(&self, state: State, ago: Nanos) -> Option<Queued> {
        let is_in_time = |until| self.run.now <= until + self.slack() + ago;
        self.run.queued.get(&state).copied().filter(|it| it.until.is_none_or(is_in_time))
    }

    pub(super) fn retry_queued(&mut self, case: Case, ago: Nanos) -> Flow {
        for state in self.chart.states() {
            if let Some(queued) = self.queued_on(state, ago)
                && self.can_go(queued)
            {
                self.coverage.note(case);
                self.run.queued.remove(&state);
                self.perform(Request::Set(queued.aim()), Asker::OUTSIDE)?;
                self.settle()?;
            }
        }
        Ok(())
    }

    /// Tries what is queued for `owner` as if its visits were `early` older, and says whether it could go.
    pub(super) fn try_queued_ahead(&mut self, owner: State, early: Nanos) -> Flow<bool> {
        let Some(holder) = self.holder_for(owner, 0).filter(|_| early > 0) else {
            return Ok(false);
        };
        let queued = self.run.queued[&holder];
        let can_go = self.can_go_at(queued, self.run.now + early);
        if can_go {
            self.coverage.note(Case::QueuedWentBeforeEarlyTimer);
            self.run.queued.remove(&holder);
            self.perform(Request::Set(queued.aim()), Asker::OUTSIDE)?;
            self.settle()?;
        }
        Ok(can_go)
    }

    /// The innermost state at or above `state` that has a queued one.
    pub(super) fn holder_for(&self, state: State, ago: Nanos) -> Option<State> {
        self.chart.lineage(state).find(|&it| self.queued_on(it, ago).is_some())
    }

    /// If no queued state goes, it makes this `request` of a transition to `done`.
    pub(super) fn finish(
        &mut self,
        request: fn(Move) -> Request,
        done: State,
        asker: Asker,
    ) -> Flow {
        let mut holder = self.holder_for(asker.owner, asker.overdue);
        if let Some(able) = holder.take_if(|it| self.can_go(self.run.queued[it])) {
            let (queued, steps) = (self.run.queued.remove(&able).unwrap(), self.call.steps);
            self.perform(Request::Set(queued.aim()), Asker { message: None, ..asker })?;
            if self.call.steps > steps {
                self.coverage.note(Case::QueuedWentAtFinish);
                return Ok(());
            }
        }
        let (queued, before) = (holder.map(|it| self.run.queued[&it]), self.run.visits.clone());
        self.perform(request(Move(Way::Plain, done, self.stamp(done, 0))), asker)?;
        let is_same_visit = |state: State| self.visit(state) == before.get(&state).copied();
        let Some((_, queued)) = holder.zip(queued).filter(|&(it, _)| !is_same_visit(it)) else {
            return Ok(());
        };
        let entered: States = self.active().filter(|&it| !is_same_visit(it)).collect();
        if entered.iter().any(|&it| self.chart.nodes[it].is_final) {
            return Ok(());
        }
        self.coverage.note(Case::QueuedOutlivedFinish);
        self.queue(queued, asker)
    }

    /// One that has run out is judged as of its last moment.
    fn can_go(&mut self, queued: Queued) -> bool {
        let now = self.run.now;
        let at = queued.until.map_or(now, |until| now.min(until + self.slack()));
        let can_go = self.can_go_at(queued, at);
        self.coverage.note_if(can_go && at < now, Case::QueuedWentAsOfItsLastMoment);
        can_go
    }

    /// After the cooldown, it asks innermost first, and no further than the first that objects.
    fn can_go_at(&mut self, Queued { to, value, .. }: Queued, at: Nanos) -> bool {
        let now = self.run.now;
        let was_cooling = self.run.cooldowns.get(&to).is_some_and(|&end| end > at + self.slack());
        if self.is_held_back(Move::to(to)) || was_cooling {
            self.coverage.note(Case::QueuedWaitedForCooldown);
            return false;
        }
        let occasion = Occasion { next: Some(to), next_value: value, ..Occasion::default() };
        self.exits(to).into_iter().rev().all(|state| {
            let (visit, queued) = (self.run.visits[&state], self.run.queued.clone());
            if let Some(Queued { until: Some(until), .. }) = self.run.queued.get_mut(&state) {
                *until = *until + now - at;
            }
            let time = (nanos(self.time_in(state)) + at).saturating_sub(now);
            self.run.visits.get_mut(&state).unwrap().since = now - time;
            let objects = self.run_hook(state, Hook::CanExit, occasion).1;
            self.run.visits.insert(state, visit);
            self.run.queued = queued;
            !objects
        })
    }
}
