//! The calls of the manager: updates, messages and the rest.

use std::collections::BTreeMap;
use std::time::Duration;

use super::hooks::Occasion;
use super::{Asker, CallState, Flow, Looped, Model, Move, Queued, Request, Visit, Way, nanos};
use crate::chart::{Message, ROOT, State, Target};
use crate::coverage::Case;
use crate::script::{Call, Edit, Error, Event, Hook, Outcome, Sight, Step, World};

impl Model<'_> {
    pub fn call(&mut self, step: &Step) -> (Outcome, Vec<Sight>, Vec<Event>) {
        self.call.world = Some(World::new(step));
        let answer = self.begin(step.call).and_then(|answer| self.settle().map(|()| answer));
        let answer = answer.unwrap_or_else(|Looped| {
            self.coverage.note(Case::Looped);
            self.refuse(Error::TransitionLoop);
            self.run.wishes.clear();
            self.run.messages.clear();
            Ok(false)
        });
        self.drop_expired();
        let CallState { world, events, first_error, .. } = std::mem::take(&mut self.call);
        (first_error.map_or(answer, Err), world.unwrap().log.take(), events)
    }

    fn begin(&mut self, call: Call) -> Flow<Outcome> {
        let (stamp, chart) = (self.world().stamp(0), self.chart);
        let value = |to: State| chart.nodes[to].has_fields.then_some(stamp);
        let aim = |way, to| Move(way, to, value(to));
        // An update advances the clock first.
        if call.leaves_no_hook_owed()
            && !matches!(call, Call::Stop | Call::Update(..) | Call::Settle)
        {
            self.resume_machine()?;
        }
        match call {
            Call::Edit(edit) => return Ok(self.edit(edit)),
            Call::SetFields(state) => return Ok(self.set_fields(state, 0).map(|()| false)),
            Call::Set(to) => self.perform(Request::Set(aim(Way::Plain, to)), Asker::OUTSIDE)?,
            Call::Resume => {}
            Call::Start if self.is_running() => {}
            Call::Start => self.perform(Request::Set(Move::to(ROOT)), Asker::OUTSIDE)?,
            Call::Stop if !self.is_running() => self.is_used = true,
            Call::Pause | Call::EnableGlobal(_) if !self.is_running() => {}
            _ if !self.is_running() && call.leaves_no_hook_owed() && !self.is_used => {
                self.coverage.note(Case::NotStarted);
                self.refuse(Error::NotStarted);
            }
            _ if !self.is_running() => {}
            Call::Stop => self.perform(Request::Stop, Asker::OUTSIDE)?,
            Call::Change(to) => {
                self.perform(Request::Change(aim(Way::Plain, to)), Asker::OUTSIDE)?;
            }
            Call::Push(to) => self.perform(Request::Set(aim(Way::Push, to)), Asker::OUTSIDE)?,
            Call::Reset(to) => self.perform(Request::Set(aim(Way::Reset, to)), Asker::OUTSIDE)?,
            Call::Pop => {
                if let Some(pop) = self.aim(Target::Pop, ROOT) {
                    self.perform(Request::Set(pop), Asker::OUTSIDE)?;
                }
            }
            Call::Pause => self.pause_machine(),
            Call::Revert => {
                if let Some(to) = self.previous(ROOT) {
                    self.perform(
                        Request::Permitted(Move(Way::Revert, to, self.value(to))),
                        Asker::OUTSIDE,
                    )?;
                }
            }
            Call::Queue(to, limit) => {
                let until = limit.map(|limit| self.queue_limit(limit, 0));
                self.queue(
                    Queued { to, value: value(to), until, by_rule: false, follows_a_move: false },
                    Asker::OUTSIDE,
                )?;
            }
            Call::CancelQueued => {
                let cancelled = std::mem::take(&mut self.run.queued);
                self.coverage.note_if(!cancelled.is_empty(), Case::CancelledQueuedFromOutside);
            }
            Call::CancelTimers => {
                let cancelled = std::mem::take(&mut self.run.timers);
                self.coverage.note_if(!cancelled.is_empty(), Case::CancelledTimersFromOutside);
            }
            Call::CancelTimer(to) => self.cancel_timer(to, |_| true),
            Call::ClearCooldown(state) => self.clear_cooldown(state),
            Call::Settle => self.come_to_rest()?,
            Call::EnableGlobal(enable) => self.switch_global(enable)?,
            Call::Update(hook, dt) => self.update(hook, dt)?,
            Call::Send(message) => {
                let handled = self.deliver(message)?;
                self.settle()?;
                self.retry_queued(Case::QueuedWentAfterSend, 0)?;
                return Ok(Ok(handled));
            }
        }
        Ok(Ok(false))
    }

    fn edit(&mut self, edit: Edit) -> Outcome {
        match edit {
            Edit::Add(state) if self.registered.contains(&state) => {
                Err(Error::AlreadyRegistered(state))
            }
            Edit::Add(state) | Edit::Replace(state) | Edit::Remove(state) if self.is_in(state) => {
                Err(Error::StateActive(state))
            }
            Edit::Add(state) | Edit::Replace(state) | Edit::Remove(state)
                if self.is_paused(state) =>
            {
                self.coverage.note(Case::StatePaused);
                Err(Error::StatePaused(state))
            }
            Edit::Add(state) | Edit::Replace(state) => Ok(!self.registered.insert(state)),
            Edit::Remove(state) if self.registered.remove(&state) => Ok(false),
            Edit::Remove(state) => Err(Error::NotRegistered(state)),
            Edit::SetGlobal => {
                if self.is_in(ROOT) {
                    self.exit_global();
                }
                self.registered.insert(ROOT);
                if self.is_running() {
                    self.enter_global();
                }
                Ok(false)
            }
        }
    }

    /// Leaves nothing waiting. A message goes only when no request does.
    pub(super) fn settle(&mut self) -> Flow {
        self.serve_wishes()?;
        while let Some(message) = self.run.messages.pop_front() {
            self.coverage.note(Case::SentFromHook);
            self.deliver(message)?;
        }
        Ok(())
    }

    /// The manager's `settle`.
    fn come_to_rest(&mut self) -> Flow {
        let mut was_quiet = false;
        loop {
            let before = self.call.transitions;
            self.update(self.chart.clock(), Duration::ZERO)?;
            let is_quiet = self.call.transitions == before;
            if !self.is_running() || is_quiet && (was_quiet || !self.has_a_when_to_take()) {
                return Ok(());
            }
            was_quiet = is_quiet;
            self.coverage.note_if(before > 0, Case::SettledInSeveralRounds);
            self.count_step()?;
        }
    }

    fn update(&mut self, hook: Hook, dt: Duration) -> Flow {
        self.advance(if hook == self.chart.clock() { nanos(dt) } else { 0 });
        self.resume_machine()?;
        if !self.is_running() {
            return Ok(());
        }

        self.take_turn(ROOT, hook, dt)?;
        for (state, visit) in self.run.visits.clone().split_off(&(ROOT + 1)) {
            if self.visit(state) == Some(visit) {
                self.take_turn(state, hook, dt)?;
            } else {
                self.coverage.note(Case::SkippedInPass);
            }
        }
        self.settle()?;
        let ago = if self.chart.exact_time { nanos(Duration::MAX) } else { 0 };
        self.retry_queued(Case::QueuedWentLater, ago)?;
        self.fire_timers(hook, dt)
    }

    /// One state's update hook and then its `when` rules. A disabled global state has only rules.
    pub(super) fn take_turn(&mut self, state: State, hook: Hook, dt: Duration) -> Flow {
        let occasion = Occasion { dt, ..Occasion::default() };
        let mut wishes = if self.is_in(state) {
            self.run_hook(state, hook, occasion).0
        } else {
            self.no_wishes(state, None)
        };
        let mut first = 0;
        loop {
            let tries_rules = hook == self.chart.clock() && wishes.requests.is_empty();
            let taken = tries_rules.then(|| self.take_rule(first, occasion, &mut wishes)).flatten();
            self.coverage.note_if(taken.is_some(), Case::WhenRule);
            let (has_queued, steps) = (wishes.requests.is_empty(), self.call.steps);
            self.run.wishes.push_back(wishes);
            self.serve_wishes()?;
            let Some(position) = taken.filter(|_| has_queued && self.call.steps == steps) else {
                return Ok(());
            };
            self.coverage.note(Case::SearchWentOnAfterQueue);
            (first, wishes) = (position + 1, self.no_wishes(state, None));
        }
    }

    fn deliver(&mut self, message: Message) -> Flow<bool> {
        self.count_step()?;
        self.call.events.push(Event::Message(message));
        self.offer(ROOT, message, &self.run.visits.clone())
    }

    /// Offers a message below `state`, and then to it. `audience` is who was active at the outset.
    fn offer(
        &mut self,
        state: State,
        message: Message,
        audience: &BTreeMap<State, Visit>,
    ) -> Flow<bool> {
        let mut handled = false;
        for child in self.chart.children(state).filter(|child| audience.contains_key(child)) {
            handled |= self.offer(child, message, audience)?;
        }
        let is_present = self.is_in(state) && self.visit(state) == audience.get(&state).copied();
        let has_turn = is_present || state == ROOT && self.is_running();
        if handled || !has_turn {
            self.coverage.note_if(!handled, Case::SkippedByMessage);
            return Ok(handled);
        }

        let occasion = Occasion { message: Some(message), ..Occasion::default() };
        let (mut wishes, mut handled) = if is_present {
            self.run_hook(state, Hook::Message, occasion)
        } else {
            (self.no_wishes(state, Some(message)), false)
        };
        if !handled && self.take_rule(0, occasion, &mut wishes).is_some() {
            self.coverage.note(Case::OnRule);
            handled = true;
        }
        self.run.wishes.push_back(wishes);
        self.serve_wishes()?;
        Ok(handled)
    }
}
