//! The calls of the manager: updates, messages and the rest.

use std::collections::BTreeMap;
use std::time::Duration;

use super::hooks::Occasion;
use super::{CallState, Flow, Looped, Model, Request, Visit, nanos};
use crate::chart::{Message, ROOT, State, Trigger};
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
        match call {
            Call::Edit(edit) => return Ok(self.edit(edit)),
            Call::Set(to) => self.perform(Request::Set(to), None)?,
            Call::Start if self.is_running() => {}
            Call::Start => self.perform(Request::Set(ROOT), None)?,
            _ if !self.is_running() => {}
            Call::Stop => self.perform(Request::Stop, None)?,
            Call::Change(to) => self.perform(Request::Change(to), None)?,
            Call::Revert => {
                if let Some(to) = self.previous(ROOT) {
                    self.perform(Request::Permitted(to), None)?;
                }
            }
            Call::Queue(to) => self.queue(to, None)?,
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
    fn settle(&mut self) -> Flow {
        self.serve_wishes()?;
        while let Some(message) = self.run.messages.pop_front() {
            self.coverage.note(Case::SentFromHook);
            self.deliver(message)?;
        }
        Ok(())
    }

    fn update(&mut self, hook: Hook, dt: Duration) -> Flow {
        if hook == self.clock() {
            self.run.now += nanos(dt);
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
            if let Some(&to) = self.run.queued.get(&state)
                && self.all_can_exit(to, None)
            {
                self.coverage.note(Case::QueuedWentLater);
                self.run.queued.remove(&state);
                self.perform(Request::Set(to), None)?;
                self.settle()?;
            }
        }

        let mut due = self.timers();
        due.retain(|timer| timer.due <= self.run.now);
        self.coverage.note_if(due.windows(2).any(|it| it[0].due == it[1].due), Case::TimersTied);
        for timer in due {
            if self.run.timers.contains(&timer) {
                self.coverage.note(Case::TimerFired);
                self.run.timers.retain(|&other| other != timer);
                self.perform(Request::Set(timer.to), None)?;
                self.settle()?;
            }
        }
        Ok(())
    }

    fn clock(&self) -> Hook {
        if self.chart.fixed_clock { Hook::FixedUpdate } else { Hook::Update }
    }

    /// One state's update hook and then its `when` rules. A disabled global state has only rules.
    fn take_turn(&mut self, state: State, hook: Hook, dt: Duration) -> Flow {
        let mut wishes = if self.is_in(state) {
            self.run_hook(state, hook, Occasion { dt, ..Occasion::default() }).0
        } else {
            self.no_wishes(state, None)
        };
        if hook == self.clock() && wishes.requests.is_empty() {
            let flags = self.world().step.flags;
            let holds = |trigger| matches!(trigger, Trigger::When(flag) if flags[flag]);
            if let Some(to) = self.chart.first_rule(state, holds) {
                self.coverage.note(Case::WhenRule);
                self.request(Request::Change(to), &mut wishes);
            }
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
        let rule = self.chart.first_rule(state, |trigger| trigger == Trigger::On(message));
        if let Some(to) = rule.filter(|_| !handled) {
            self.coverage.note(Case::OnRule);
            let request = if state == ROOT { Request::Change(to) } else { Request::Permitted(to) };
            self.request(request, &mut wishes);
            handled = true;
        }
        self.run.wishes.push_back(wishes);
        self.serve_wishes()?;
        Ok(handled)
    }
}
