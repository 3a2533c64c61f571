//! The calls of the manager: updates, messages and the rest.

use std::collections::BTreeMap;
use std::time::Duration;

use super::hooks::Occasion;
use super::{CallState, Flow, Looped, Model, Move, Queued, Request, Visit, Way, nanos};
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
        let CallState { world, events, first_error, .. } = std::mem::take(&mut self.call);
        (first_error.map_or(answer, Err), world.unwrap().log.take(), events)
    }

    fn begin(&mut self, call: Call) -> Flow<Outcome> {
        // An update advances the clock first.
        if call.leaves_no_hook_owed() && !matches!(call, Call::Stop | Call::Update(..)) {
            self.resume_machine()?;
        }
        match call {
            Call::Edit(edit) => return Ok(self.edit(edit)),
            Call::Set(to) => self.perform(Request::Set(Move::to(to)), None)?,
            Call::Resume => {}
            Call::Start if self.is_running() => {}
            Call::Start => self.perform(Request::Set(Move::to(ROOT)), None)?,
            _ if !self.is_running() => {}
            Call::Stop => self.perform(Request::Stop, None)?,
            Call::Change(to) => self.perform(Request::Change(Move::to(to)), None)?,
            Call::Push(to) => self.perform(Request::Set(Move(Way::Push, to)), None)?,
            Call::Reset(to) => self.perform(Request::Set(Move(Way::Reset, to)), None)?,
            Call::Pop => {
                if let Some(pop) = self.aim(Target::Pop, ROOT) {
                    self.perform(Request::Set(pop), None)?;
                }
            }
            Call::Pause => self.pause_machine(),
            Call::Revert => {
                if let Some(to) = self.previous(ROOT) {
                    self.perform(Request::Permitted(Move::to(to)), None)?;
                }
            }
            Call::Queue(to, limit) => {
                let until = limit.map(|limit| self.queue_limit(limit, 0));
                self.queue(Queued { to, until }, None)?;
            }
            Call::CancelQueued => {
                let cancelled = std::mem::take(&mut self.run.queued);
                self.coverage.note_if(!cancelled.is_empty(), Case::CancelledQueuedFromOutside);
            }
            Call::CancelTimers => {
                let cancelled = std::mem::take(&mut self.run.timers);
                self.coverage.note_if(!cancelled.is_empty(), Case::CancelledTimersFromOutside);
            }
            Call::EnableGlobal(enable) => self.switch_global(enable)?,
            Call::Update(hook, dt) => self.update(hook, dt)?,
            Call::Send(message) => return self.deliver(message).map(Ok),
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

    fn update(&mut self, hook: Hook, dt: Duration) -> Flow {
        let advanced = if hook == self.chart.clock() { nanos(dt) } else { 0 };
        self.advance(advanced);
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

        for state in self.chart.states() {
            if let Some(&Queued { to, .. }) = self.run.queued.get(&state)
                && self.all_can_exit(to, None)
            {
                self.coverage.note(Case::QueuedWentLater);
                self.run.queued.remove(&state);
                self.perform(Request::Set(Move::to(to)), None)?;
                self.settle()?;
            }
        }

        self.fire_timers(advanced)
    }

    /// One state's update hook and then its `when` rules. A disabled global state has only rules.
    fn take_turn(&mut self, state: State, hook: Hook, dt: Duration) -> Flow {
        let occasion = Occasion { dt, ..Occasion::default() };
        let mut wishes = if self.is_in(state) {
            self.run_hook(state, hook, occasion).0
        } else {
            self.no_wishes(state, None)
        };
        if hook == self.chart.clock()
            && wishes.requests.is_empty()
            && let Some(request) = self.matching_rule(state, occasion)
        {
            self.coverage.note(Case::WhenRule);
            self.request(request, &mut wishes);
        }
        self.run.wishes.push_back(wishes);
        self.serve_wishes()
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
        if !handled && let Some(request) = self.matching_rule(state, occasion) {
            self.coverage.note(Case::OnRule);
            self.request(request, &mut wishes);
            handled = true;
        }
        self.run.wishes.push_back(wishes);
        self.serve_wishes()?;
        Ok(handled)
    }
}
