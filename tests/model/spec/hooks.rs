//! Running one hook, and serving what hooks ask for.

use std::time::Duration;

use super::{Flow, Model, Move, Nanos, Queued, Request, Way, Wishes, duration, nanos};
use crate::chart::{Message, ROOT, State, Target, Trigger};
use crate::coverage::Case;
use crate::script::{Action, Error, Hook, Reaction, Sight};

/// What a hook is called about.
#[derive(Clone, Copy, Default)]
pub(super) struct Occasion {
    pub next: Option<State>,
    pub message: Option<Message>,
    pub dt: Duration,
    /// The time that the transition under way carries.
    pub overdue: Nanos,
}

impl Model<'_> {
    /// Returns what the hook asked for, and whether it handled the message or refused to exit.
    pub(super) fn run_hook(
        &mut self,
        own: State,
        hook: Hook,
        occasion: Occasion,
    ) -> (Wishes, bool) {
        let mut wishes = self.no_wishes(own, occasion.message.filter(|_| hook == Hook::Message));
        if !self.registered.contains(&own) {
            return (wishes, false);
        }
        let sight = self.sight(own, hook, occasion);
        let Reaction { mut actions, objects, .. } = self.world().react(sight);
        if hook == Hook::CanExit {
            actions.clear();
        }
        for _ in actions.iter().filter(|&&action| action == Action::Fail) {
            self.fail(Error::Failed(own, hook));
        }
        let refusal = match hook {
            Hook::Exit => Some((Error::RequestInExit(own), Case::RequestInExit)),
            Hook::Pause => Some((Error::RequestInPause(own), Case::RequestInPause)),
            _ => None,
        };
        if let Some((error, case)) = refusal
            && actions.iter().any(asks_for_transition)
        {
            self.coverage.note(case);
            self.refuse(error);
            actions.retain(|action| !asks_for_transition(action));
        }
        let overdue = if hook == Hook::Enter { occasion.overdue } else { 0 };
        for action in actions {
            self.act(action, overdue, &mut wishes);
        }
        (wishes, objects)
    }

    pub(super) fn sight(&self, own: State, hook: Hook, occasion: Occasion) -> Sight {
        let Occasion { next, message, dt, .. } = occasion;
        let (place, queued) = (self.place(own), self.queued_for(own));
        let depth = place.paused.iter().filter(|&&state| state == own).count();
        Sight { hook, own, depth, place, next, queued, message, dt: duration(nanos(dt)) }
    }

    pub(super) fn no_wishes(&self, owner: State, message: Option<Message>) -> Wishes {
        let visit = self.visit(owner);
        Wishes { owner, visit, requests: vec![], enable_global: None, queue: vec![], message }
    }

    /// The times that the action gives count from `overdue` ago.
    fn act(&mut self, action: Action, overdue: Nanos, wishes: &mut Wishes) {
        let (chart, own) = (self.chart, wishes.owner);
        match action {
            Action::Set(to) => self.request(Request::Set(Move::to(to)), wishes),
            Action::Change(to) => self.request(Request::Change(Move::to(to)), wishes),
            Action::Push(to) => self.request(Request::Set(Move(Way::Push, to)), wishes),
            Action::Reset(to) => self.request(Request::Set(Move(Way::Reset, to)), wishes),
            Action::Pop => {
                if let Some(pop) = self.aim(Target::Pop, own) {
                    self.request(Request::Set(pop), wishes);
                }
            }
            Action::Revert => {
                if let Some(to) = self.previous(own) {
                    self.coverage.note(Case::Reverted);
                    self.request(Request::Permitted(Move::to(to)), wishes);
                }
            }
            Action::Stop => self.request(Request::Stop, wishes),
            Action::Finish => {
                let done = |state| chart.first_rule(state, |it| it == Trigger::Done);
                let to = chart.lineage(own).find_map(done).map(Move::to);
                self.coverage.note_if(to.is_some(), Case::Finished);
                self.request(to.map_or(Request::FinishNowhere(own), Request::Set), wishes);
            }
            Action::SetAfter(to, delay) => {
                self.coverage.note_if(overdue > 0, Case::CarriedIntoHookTimer);
                self.set_timer(own, Target::State(to), delay, overdue);
            }
            Action::CancelTimers => self.run.timers.retain(|timer| timer.owner != own),
            Action::Queue(to, limit) => {
                let until = limit.map(|limit| self.queue_limit(limit, overdue));
                wishes.queue.retain(|earlier| chart.are_in_different_layers(earlier.to, to));
                wishes.queue.push(Queued { to, until });
            }
            Action::CancelQueued => {
                let before = self.run.queued.len();
                self.run.queued.retain(|&state, _| !chart.are_in_line(state, own));
                self.coverage.note_if(self.run.queued.len() < before, Case::QueuedCancelled);
                wishes.queue.retain(|it| !chart.are_in_line(self.waited_for(it.to), own));
            }
            Action::Send(message) => self.run.messages.push_back(message),
            Action::EnableGlobal(enable) => wishes.enable_global = Some(enable),
            Action::Fail => {}
        }
    }

    /// The last request wins, except over those that go to another layer.
    pub(super) fn request(&mut self, request: Request, wishes: &mut Wishes) {
        let target = |request| match request {
            Request::Set(to)
            | Request::Change(to)
            | Request::Permitted(to)
            | Request::Overdue(to, _) => Some(to.1),
            Request::Stop | Request::FinishNowhere(_) => None,
        };
        let before = wishes.requests.len();
        wishes.requests.retain(|&earlier| match (target(earlier), target(request)) {
            (Some(a), Some(b)) => self.chart.are_in_different_layers(a, b),
            _ => false,
        });
        self.coverage.note_if(wishes.requests.len() < before, Case::RequestOverridden);
        self.coverage.note_if(!wishes.requests.is_empty(), Case::RequestsInTwoLayers);
        wishes.requests.push(request);
    }

    /// Serves hooks in the order they ran, until none is waiting.
    pub(super) fn serve_wishes(&mut self) -> Flow {
        while let Some(wishes) = self.run.wishes.pop_front() {
            let Wishes { owner, visit, requests, enable_global, queue, message } = wishes;
            if self.visit(owner) == visit {
                for request in requests {
                    self.perform(request, message)?;
                }
            } else {
                self.coverage.note_if(!requests.is_empty(), Case::RequestLapsed);
            }
            if let Some(enable) = enable_global {
                self.coverage.note_if(enable != self.is_in(ROOT), Case::HookSwitchedGlobal);
                self.switch_global(enable)?;
            }
            if self.visit(owner) == visit {
                for queued in queue {
                    self.queue(queued, message)?;
                }
            }
        }
        Ok(())
    }
}

fn asks_for_transition(action: &Action) -> bool {
    use Action::{Change, Finish, Pop, Push, Queue, Reset, Revert, Set, Stop};
    matches!(
        action,
        Set(_) | Change(_) | Push(_) | Pop | Reset(_) | Revert | Finish | Stop | Queue(..)
    )
}
