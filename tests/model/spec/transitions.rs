//! Starting, stopping, transitions and history.

use std::collections::BTreeMap;

use super::hooks::Occasion;
use super::{Asker, EPOCH, Flow, MOST_PUSHES, Model, Move, Nanos, Request, Run, Visit, Way};
use crate::chart::{History, Message, ROOT, State, States, Target, Value};
use crate::coverage::Case;
use crate::script::{Error, Event, Hook};

/// A transition that is allowed, and all that it will do.
pub(super) struct Plan {
    way: Way,
    /// For a pop, the first leaf that it resumes.
    to: State,
    /// That of the target.
    value: Option<Value>,
    exits: States,
    entries: States,
    /// As they are after the exits.
    memories: BTreeMap<State, States>,
    /// How long ago it counts as made.
    overdue: Nanos,
}

impl Model<'_> {
    pub(super) fn perform(&mut self, request: Request, asker: Asker) -> Flow {
        let Asker { owner, message, overdue } = asker;
        let plan = match request {
            Request::Finish { done, by_rule } => {
                self.coverage.note(Case::Finished);
                let request = if by_rule { Request::Permitted } else { Request::Set };
                return self.finish(request, done, asker);
            }
            Request::Conclude => {
                let Some((owner, done)) = self.finished_by(owner) else { return Ok(()) };
                return self.finish(Request::Set, done, Asker { owner, ..asker });
            }
            Request::Stop => {
                self.stop(message);
                return Ok(());
            }
            Request::FinishNowhere(state) => Err(Error::NoDone(state)),
            Request::Set(Move(Way::Pop, place, _))
            | Request::Permitted(Move(Way::Pop, place, _))
                if self.push_in_place_of(place).is_none() =>
            {
                let Some(latest) = self.aim(Target::Pop, owner) else {
                    self.coverage.note(Case::PopFoundNothing);
                    return Ok(());
                };
                self.coverage.note(Case::PopLookedElsewhere);
                self.plan(latest)
            }
            Request::Change(Move(_, to, _)) if self.is_in(to) => {
                self.coverage.note(Case::ChangeSkipped);
                return Ok(());
            }
            Request::Set(to) | Request::Change(to) => self.plan_declared(to),
            Request::Permitted(to) => self.plan(to),
        };
        match plan {
            Ok(plan) => self.carry_out(Plan { overdue, ..plan }, message)?,
            Err(error) => self.refuse(error),
        }
        Ok(())
    }

    pub(super) fn plan_declared(&mut self, aim @ Move(way, to, _): Move) -> Result<Plan, Error> {
        let declares =
            |state: State| self.chart.nodes[state].rules.iter().any(|it| it.1.state() == Some(to));
        let is_declared = way == Way::Pop || declares(ROOT) || self.active().any(declares);
        if self.is_running() && self.chart.is_closed() && !is_declared {
            self.coverage.note(Case::Undeclared);
            return Err(Error::Undeclared { from: self.first_leaf(&self.exits(to)).unwrap(), to });
        }
        self.plan(aim)
    }

    /// A plan to go to the root is a plan to start.
    pub(super) fn plan(&mut self, aim @ Move(way, to, value): Move) -> Result<Plan, Error> {
        let from = if way == Way::Reset { self.reset_from(to) } else { to };
        let exits = self.exits(from);
        let mut memories = self.run.memories.clone();
        for &state in &exits {
            let Some(history) = self.chart.nodes[state].history else { continue };
            let is_kept = |&below: &State| match history {
                History::Shallow => self.chart.nodes[below].parent == Some(state),
                History::Deep => below != state && self.chart.contains(state, below),
            };
            let is_over = |&below: &State| {
                let mut between = self.chart.lineage(below).take_while(|&it| it != state);
                between.any(|it| self.chart.nodes[it].is_final)
            };
            memories.insert(
                state,
                exits.iter().copied().filter(|it| is_kept(it) && !is_over(it)).collect(),
            );
        }
        let mut plan = Plan { way, to, value, exits, entries: States::new(), memories, overdue: 0 };
        if way == Way::Pop {
            let push = &self.run.pushes[self.push_in_place_of(to).unwrap()];
            let to = self.first_leaf(&push.states()).unwrap();
            return Ok(Plan { to, value: push.values.get(&to).copied(), ..plan });
        }
        let outermost = self.chart.lineage(to).filter(|&it| !self.stays(it, &plan)).last().unwrap();
        plan.entries = self.entries(outermost, &plan)?;
        self.check_ancestors(aim)?;
        if way == Way::Push && self.all_pushes().len() >= MOST_PUSHES {
            self.coverage.note(Case::StackFull);
            return Err(Error::StackFull(to));
        }
        Ok(plan)
    }

    /// The states that cannot stay active beside `to`, and `to` itself with all below it.
    pub(super) fn exits(&self, to: State) -> States {
        let must_go = |&state: &State| {
            self.chart.contains(to, state) || !self.chart.can_be_active_together(state, to)
        };
        self.active().filter(must_go).collect()
    }

    fn stays(&self, state: State, plan: &Plan) -> bool {
        if state == ROOT {
            self.is_running()
        } else {
            self.is_in(state) && !plan.exits.contains(&state)
        }
    }

    /// `state` and all that is entered below it.
    fn entries(&mut self, state: State, plan: &Plan) -> Result<States, Error> {
        let chart = self.chart;
        let mut entries = States::from([state]);
        if chart.nodes[state].parallel {
            for layer in chart.children(state) {
                entries.extend(self.entries(layer, plan)?);
            }
        } else if let Some(initial) = chart.nodes[state].initial {
            entries.extend(self.entries_of_one_child(state, initial, plan)?);
        } else if !self.registered.contains(&state) {
            self.coverage.note(Case::NotRegistered);
            return Err(Error::NotRegistered(state));
        }
        Ok(entries)
    }

    /// The target decides, then the history of a state that is being entered, then `initial`.
    fn entries_of_one_child(
        &mut self,
        parent: State,
        initial: State,
        plan: &Plan,
    ) -> Result<States, Error> {
        let chart = self.chart;
        if let Some(child) = chart.children(parent).find(|&child| chart.contains(child, plan.to)) {
            return self.entries(child, plan);
        }
        let remembered = chart.lineage(parent).filter(|&it| !self.stays(it, plan)).find_map(|it| {
            let memory = plan.memories.get(&it)?;
            Some((it, chart.children(parent).find(|child| memory.contains(child))?))
        });
        if let Some((keeper, child)) = remembered.filter(|&(_, child)| child != initial) {
            if let Ok(entries) = self.entries(child, plan) {
                self.coverage.note(if keeper == parent {
                    Case::Resumed
                } else {
                    Case::ResumedDeep
                });
                return Ok(entries);
            }
            self.coverage.note(Case::HistoryIgnored);
        }
        self.entries(initial, plan)
    }

    /// The entries that the history of another entry holds.
    fn remembered(plan: &Plan) -> States {
        let memories = plan.entries.iter().filter_map(|it| plan.memories.get(it));
        &memories.flatten().copied().collect() & &plan.entries
    }

    fn first_leaf(&self, states: &States) -> Option<State> {
        states.iter().copied().find(|&state| self.chart.is_leaf(state))
    }

    fn carry_out(&mut self, plan: Plan, message: Option<Message>) -> Flow {
        self.count_step()?;
        let remembered = Self::remembered(&plan);
        let Plan { way, to, value, exits, entries, memories, overdue } = plan;
        let occasion = Occasion { message, overdue, ..Occasion::default() };
        let from = self.first_leaf(&exits);
        if let Some(from) = from {
            self.call.transitions += 1;
            self.leave(Move(way, to, value), from, &exits, occasion);
        } else {
            self.is_used = true;
            self.call.events.push(Event::Start);
            self.run.now = EPOCH;
        }

        // What hooks see switches here, all at once.
        let previous: Vec<_> =
            entries.iter().map(|&it| self.previous_on_entry(it, &exits)).collect();
        let left = self.leave_values(&exits);
        let values = self.values_on_entry(Move(way, to, value), &entries, &remembered);
        self.run.values.extend(values);
        if way == Way::Push {
            self.coverage.note_if(exits.contains(&to), Case::PushedOverItself);
            self.put_aside(&exits, left, overdue);
        }
        self.run.visits.retain(|state, _| !exits.contains(state));
        self.run.memories = memories;
        for (&state, previous) in entries.iter().zip(previous) {
            self.begin_visit(state, previous, overdue);
        }

        if way == Way::Pop {
            self.resume_in_place_of(*exits.first().unwrap(), from.unwrap(), occasion);
        }
        for state in entries {
            self.enter(state, occasion);
        }
        Ok(())
    }

    /// The first half of a transition.
    fn leave(
        &mut self,
        Move(way, to, value): Move,
        from: State,
        exits: &States,
        occasion: Occasion,
    ) {
        let target = Some(match way {
            Way::Plain | Way::Revert => Target::State(to),
            Way::Push => Target::Push(to),
            Way::Reset => Target::Reset(to),
            Way::Pop => Target::Pop,
        });
        self.call.events.push(Event::Transition {
            from,
            to: Some(to),
            target,
            values: [self.value(from), value],
        });
        let (outermost, occasion) =
            (*exits.first().unwrap(), Occasion { next: Some(to), next_value: value, ..occasion });
        self.coverage.note_if(self.chart.layer_of(outermost) != ROOT, Case::MovedInLayer);
        if way == Way::Push {
            self.pause_all(exits, occasion);
        } else {
            self.exit_all(exits, occasion);
        }
        if way == Way::Reset {
            self.end_paused(outermost, 0, occasion);
        } else if let Some(earliest) =
            self.push_ended_on_the_way_to(to).filter(|_| matches!(way, Way::Plain | Way::Revert))
        {
            self.coverage.note(Case::TransitionEndedPausedVisit);
            self.end_paused(outermost, earliest, occasion);
        }
    }

    /// A layer that is entered has none, and a state that is entered again keeps its own.
    fn previous_on_entry(&self, state: State, exits: &States) -> Option<State> {
        let layer = self.chart.layer_of(state);
        if layer != self.chart.layer_of(*exits.first()?) || exits.contains(&layer) {
            None
        } else if exits.contains(&state) {
            self.visit(state)?.previous
        } else {
            self.first_leaf(exits)
        }
    }

    fn stop(&mut self, message: Option<Message>) {
        let (from, occasion) =
            (self.current_in(ROOT).unwrap(), Occasion { message, ..Occasion::default() });
        self.call.events.push(Event::Transition {
            from,
            to: None,
            target: None,
            values: [self.value(from), None],
        });
        self.coverage.note_if(self.is_unresumed(), Case::StoppedUnresumed);
        for state in self.run.visits.clone().into_keys().rev() {
            self.exit(state, occasion);
            self.end_paused(state, 0, occasion);
        }
        self.coverage.note_if(!self.run.messages.is_empty(), Case::StopDroppedMessages);
        self.run = Run::default();
    }

    pub(super) fn switch_global(&mut self, enable: bool) -> Flow {
        if self.is_running() && enable != self.is_in(ROOT) {
            self.count_step()?;
            if enable { self.enter_global() } else { self.exit_global() }
        }
        Ok(())
    }

    pub(super) fn enter_global(&mut self) {
        self.begin_visit(ROOT, None, 0);
        self.enter(ROOT, Occasion::default());
    }

    pub(super) fn exit_global(&mut self) {
        self.exit(ROOT, Occasion::default());
        self.run.visits.remove(&ROOT);
    }

    fn begin_visit(&mut self, state: State, previous: Option<State>, overdue: Nanos) {
        self.coverage.note_if(overdue > 0, Case::CarriedIntoVisit);
        self.coverage.note_if(self.is_cooling(state), Case::EnteredWhileCooling);
        let visit = Visit { id: self.new_id(), since: self.run.now - overdue, previous };
        self.call.begun.push(visit.id);
        self.run.visits.insert(state, visit);
    }

    fn enter(&mut self, state: State, occasion: Occasion) {
        self.set_declared_timers(state, occasion);
        let (wishes, _) = self.run_hook(state, Hook::Enter, occasion);
        self.run.wishes.push_back(wishes);
        self.note_if_final(state, occasion.overdue);
    }

    /// Exits a state and those below it. What is kept under them ends on the way.
    pub(super) fn exit_all(&mut self, states: &States, occasion: Occasion) {
        for &state in states.iter().rev() {
            self.exit(state, occasion);
            if self.chart.nodes[state].parent.is_some_and(|keeper| states.contains(&keeper)) {
                self.end_paused(state, 0, occasion);
            }
        }
    }

    fn exit(&mut self, state: State, occasion: Occasion) {
        let (wishes, _) = self.run_hook(state, Hook::Exit, occasion);
        self.run.wishes.push_back(wishes);
        self.start_cooldown(state, occasion);
        self.run.timers.retain(|timer| timer.owner != state);
        let dropped = self.run.queued.remove(&state);
        self.coverage.note_if(dropped.is_some(), Case::QueuedEndedWithVisit);
    }
}
