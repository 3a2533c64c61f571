//! Running one hook, and serving what hooks ask for.

use std::mem::take;
use std::time::Duration;

use super::{
    Asker, Flow, Model, Move, Nanos, Queued, Request, Timer, Way, Wishes, duration, nanos,
};
use crate::chart::{Message, ROOT, State, Target, Value};
use crate::coverage::Case;
use crate::script::{Action, Error, Hook, Reaction, Sight};

/// What a hook is called about.
#[derive(Clone, Copy, Default)]
pub(super) struct Occasion {
    pub next: Option<State>,
    pub next_value: Option<Value>,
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
        let refusal = match hook {
            Hook::Exit => Some((Error::RequestInExit(own), Case::RequestInExit)),
            Hook::Pause => Some((Error::RequestInPause(own), Case::RequestInPause)),
            _ => None,
        };
        let overdue = if hook == Hook::Enter { occasion.overdue } else { 0 };
        for (nth, &action) in actions.iter().enumerate() {
            if action == Action::Fail {
                self.fail(Error::Failed(own, hook));
            } else if refusal.is_none() || !asks_for_transition(&action) {
                self.act(action, nth, overdue, &mut wishes);
            }
        }
        if let Some((error, case)) = refusal.filter(|_| actions.iter().any(asks_for_transition)) {
            self.coverage.note(case);
            self.refuse(error);
        }
        (wishes, objects)
    }

    pub(super) fn sight(&self, own: State, hook: Hook, occasion: Occasion) -> Sight {
        let Occasion { next, message, dt, .. } = occasion;
        let (place, queued) = (self.place(own), self.queued_for(own));
        let depth = place.paused.iter().filter(|&&state| state == own).count();
        let coming_values = [
            occasion.next_value,
            self.holder_for(own, 0).and_then(|it| self.run.queued[&it].value),
        ];
        Sight {
            hook,
            own,
            depth,
            place,
            next,
            queued,
            coming_values,
            message,
            dt: duration(nanos(dt)),
        }
    }

    pub(super) fn no_wishes(&self, owner: State, message: Option<Message>) -> Wishes {
        let visit = self.visit(owner);
        Wishes {
            owner,
            visit,
            requests: vec![],
            enable_global: None,
            queue: vec![],
            message,
            overdue: 0,
        }
    }

    /// The times that the action gives count from `overdue` ago.
    fn act(&mut self, action: Action, nth: usize, overdue: Nanos, wishes: &mut Wishes) {
        let (chart, own) = (self.chart, wishes.owner);
        let stamp = self.world().stamp(nth);
        let value = |to: State| chart.nodes[to].has_fields.then_some(stamp);
        match action {
            Action::Set(to) => self.request(Request::Set(Move(Way::Plain, to, value(to))), wishes),
            Action::Change(to) => {
                self.request(Request::Change(Move(Way::Plain, to, value(to))), wishes);
            }
            Action::Push(to) => self.request(Request::Set(Move(Way::Push, to, value(to))), wishes),
            Action::Reset(to) => {
                self.request(Request::Set(Move(Way::Reset, to, value(to))), wishes);
            }
            Action::SetFields(state) => {
                self.set_fields(state, nth).unwrap_or_else(|it| self.refuse(it));
            }
            Action::SetAfter(to, _) if self.has_other_timer(own, to, value(to)) => {
                self.refuse(Error::ConflictingTimers { state: own, to });
            }
            Action::Pop if wishes.requests.last().is_some_and(|&it| it != Request::Stop) => {
                self.request(Request::Set(Move(Way::Pop, ROOT, None)), wishes);
            }
            Action::Pop => {
                if let Some(pop) = self.aim(Target::Pop, own) {
                    self.request(Request::Set(pop), wishes);
                }
            }
            Action::Revert => {
                if let Some(to) = self.previous(own) {
                    self.coverage.note(Case::Reverted);
                    self.request(Request::Permitted(Move(Way::Revert, to, self.value(to))), wishes);
                }
            }
            Action::Stop => self.request(Request::Stop, wishes),
            Action::Finish => {
                let finish = |done| Request::Finish { done, by_rule: false };
                self.request(chart.done(own).map_or(Request::FinishNowhere(own), finish), wishes);
            }
            Action::SetAfter(to, delay) => {
                self.coverage.note_if(overdue > 0, Case::CarriedIntoHookTimer);
                let timer = self.timer(own, Target::State(to), delay, overdue);
                self.set_timer(Timer { value: value(to), ..timer });
            }
            Action::CancelTimers => self.run.timers.retain(|timer| timer.owner != own),
            Action::Queue(to, limit) => {
                let until = limit.map(|limit| self.queue_limit(limit, overdue));
                let follows_a_move = wishes.requests.last().is_some_and(|it| it.uses_the_stack());
                self.wish_queued(
                    Queued { to, value: value(to), until, by_rule: false, follows_a_move },
                    wishes,
                );
            }
            Action::CancelTimer(to) => self.cancel_timer(to, |owner| owner == own),
            Action::ClearCooldown(state) => self.clear_cooldown(state),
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

    pub(super) fn wish_queued(&self, queued: Queued, wishes: &mut Wishes) {
        wishes.queue.retain(|earlier| self.chart.are_in_different_layers(earlier.to, queued.to));
        wishes.queue.push(queued);
    }

    /// A plain transition replaces those in its layer since the last use of the stack. A stop replaces all,
    /// and all replace it.
    pub(super) fn request(&mut self, request: Request, wishes: &mut Wishes) {
        let (requests, before) = (&mut wishes.requests.clone(), wishes.requests.len());
        if request == Request::Stop || requests[..] == [Request::Stop] {
            requests.clear();
        } else if !request.uses_the_stack() {
            let first_plain =
                requests.iter().rposition(|it| it.uses_the_stack()).map_or(0, |at| at + 1);
            let mut plain = requests.split_off(first_plain);
            plain.retain(|earlier| {
                earlier
                    .aim()
                    .zip(request.aim())
                    .is_some_and(|(a, b)| self.chart.are_in_different_layers(a.1, b.1))
            });
            self.coverage.note_if(!plain.is_empty(), Case::RequestsInTwoLayers);
            requests.extend(plain);
        }
        self.coverage.note_if(requests.len() < before, Case::RequestOverridden);
        wishes.requests = [&requests[..], &[request]].concat();
    }

    /// Serves hooks in the order they ran, until none is waiting.
    pub(super) fn serve_wishes(&mut self) -> Flow {
        while let Some(mut wishes) = self.run.wishes.pop_front() {
            let Wishes { owner, visit, enable_global, message, overdue, .. } = wishes;
            let asker = Asker { owner, message, overdue };
            if self.visit(owner) == visit {
                self.serve_requests(&mut wishes, asker)?;
            } else {
                self.coverage.note_if(!wishes.requests.is_empty(), Case::RequestLapsed);
            }
            if let Some(enable) = enable_global {
                self.coverage.note_if(enable != self.is_in(ROOT), Case::HookSwitchedGlobal);
                self.switch_global(enable)?;
            }
            let has_lasted = self.visit(owner) == visit;
            if self.is_running() {
                for queued in wishes.queue.into_iter().filter(|it| has_lasted || it.follows_a_move)
                {
                    self.coverage.note_if(!has_lasted, Case::QueuedAfterMove);
                    self.queue(queued, asker)?;
                }
            }
        }
        Ok(())
    }

    fn serve_requests(&mut self, wishes: &mut Wishes, asker: Asker) -> Flow {
        let mut requests = take(&mut wishes.requests).into_iter().peekable();
        while let Some(request) = requests.next().filter(|_| self.is_running()) {
            if matches!(request, Request::Finish { .. }) {
                let has_lasted = self.visit(wishes.owner) == wishes.visit;
                for queued in
                    take(&mut wishes.queue).into_iter().filter(|it| has_lasted || it.follows_a_move)
                {
                    self.coverage.note(Case::QueuedAheadOfFinish);
                    if self.admits(queued) {
                        self.keep_queued(queued);
                    }
                }
            }
            if !requests
                .peek()
                .is_some_and(|next| next.uses_the_stack() || request.uses_the_stack())
            {
                self.perform(request, asker)?;
                continue;
            }
            // All that it leads to comes before the next.
            self.coverage.note(Case::SeveralMoves);
            let others = take(&mut self.run.wishes);
            self.perform(request, asker)?;
            self.serve_wishes()?;
            if self.is_running() {
                self.run.wishes = others;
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
