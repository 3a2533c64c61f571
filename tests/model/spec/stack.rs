//! Pausing visits, resuming them and ending them.

use std::collections::BTreeMap;
use std::mem::take;

use super::hooks::Occasion;
use super::{Flow, Id, Model, Move, Nanos, Queued, Timer, Visit, Way};
use crate::chart::{ROOT, State, States, Target, Values};
use crate::coverage::Case;
use crate::script::Hook;

/// The visits that one push has paused, with all that belongs to them.
pub(super) struct Push {
    id: Id,
    /// The moment at which the times below stand still.
    pub paused_at: Nanos,
    pub visits: BTreeMap<State, Visit>,
    /// In the order they would fire.
    pub timers: Vec<Timer>,
    pub queued: BTreeMap<State, Queued>,
    pub values: Values,
    /// The pushes that are kept under these visits, and so are out of reach.
    kept: Vec<Push>,
}

impl Push {
    pub(super) fn outermost(&self) -> State {
        *self.visits.keys().next().unwrap()
    }

    pub fn states(&self) -> States {
        self.visits.keys().copied().collect()
    }

    /// Whether it pauses `state`, or keeps a push that does.
    fn holds(&self, state: State) -> bool {
        self.visits.contains_key(&state) || self.kept.iter().any(|push| push.holds(state))
    }
}

impl Model<'_> {
    /// Within reach or not, the earliest first.
    pub(super) fn all_pushes(&self) -> Vec<&Push> {
        let (mut all, mut unopened) = (vec![], self.run.pushes.iter().collect::<Vec<_>>());
        while let Some(push) = unopened.pop() {
            all.push(push);
            unopened.extend(&push.kept);
        }
        all.sort_by_key(|push| push.id);
        all
    }

    pub(super) fn is_paused(&self, state: State) -> bool {
        self.run.pushes.iter().any(|push| push.holds(state))
    }

    fn keeper(&self, push: &Push) -> State {
        self.chart.nodes[push.outermost()].parent.unwrap()
    }

    /// The position of the latest push within reach there.
    pub(super) fn push_in_place_of(&self, state: State) -> Option<usize> {
        self.run.pushes.iter().rposition(|push| self.chart.share_a_place(push.outermost(), state))
    }

    /// What `asker` means by `target`. A pop with nothing to undo means nothing.
    pub(super) fn aim(&mut self, target: Target, asker: State) -> Option<Move> {
        Some(match target {
            Target::State(to) | Target::Restart(to) | Target::Queue(to) => {
                Move(Way::Plain, to, self.stamp(to, 0))
            }
            Target::Finish => Move::to(self.chart.done(asker)?),
            Target::Push(to) => Move(Way::Push, to, self.stamp(to, 0)),
            Target::Reset(to) => Move(Way::Reset, to, self.stamp(to, 0)),
            Target::Pop => {
                let pushes = &self.run.pushes;
                let around = self.active().rfind(|&it| self.chart.contains(it, asker));
                let asker = around.unwrap_or(ROOT);
                let near =
                    pushes.iter().rposition(|it| self.chart.are_in_line(self.keeper(it), asker));
                self.coverage.note_if(near != pushes.len().checked_sub(1), Case::PopLeftOtherLayer);
                Move(Way::Pop, pushes[near?].outermost(), None)
            }
        })
    }

    /// The state that a reset to `to` exits as a transition to it would: `to`, or an ancestor.
    pub(super) fn reset_from(&mut self, to: State) -> State {
        let chart = self.chart;
        let lineage = || chart.lineage(to).filter(|&it| it != ROOT);
        let entered = lineage().filter(|&it| !self.is_in(it)).last().unwrap_or(to);
        let (in_layer, further_out): (Vec<_>, Vec<_>) = lineage()
            .filter(|&it| it < entered && self.push_in_place_of(it).is_some())
            .partition(|&it| chart.layer_of(it) == chart.layer_of(entered));
        self.coverage.note_if(!in_layer.is_empty(), Case::ResetClimbed);
        self.coverage.note_if(!further_out.is_empty(), Case::ResetStayedInLayer);
        in_layer.last().copied().unwrap_or(to)
    }

    pub(super) fn reset_ends_a_visit_of(&mut self, to: State) -> bool {
        let from = self.reset_from(to);
        let exits = self.exits(from);
        let ends =
            |push: &Push| exits.iter().any(|&it| self.chart.share_a_place(it, push.outermost()));
        self.run.pushes.iter().any(|push| ends(push) && push.holds(to))
    }

    /// The latest push that has paused the outermost state which a plain transition to `to` enters anew.
    /// If that state is final, the earliest push in its place.
    pub(super) fn push_ended_on_the_way_to(&self, to: State) -> Option<Id> {
        let entered = self.chart.lineage(to).filter(|&it| it != ROOT && !self.is_in(it)).last()?;
        let mut there =
            self.run.pushes.iter().filter(|it| self.chart.share_a_place(it.outermost(), entered));
        let ended = if self.chart.nodes[entered].is_final {
            there.next()
        } else {
            there.rfind(|push| push.outermost() == entered)
        };
        ended.map(|push| push.id)
    }

    pub(super) fn transition_ends_a_visit_of(&self, to: State) -> bool {
        let Some(earliest) = self.push_ended_on_the_way_to(to) else { return false };
        self.run.pushes.iter().any(|push| push.id >= earliest && push.holds(to))
    }

    pub(super) fn pause_all(&mut self, states: &States, occasion: Occasion) {
        for &state in states.iter().rev() {
            let (wishes, _) = self.run_hook(state, Hook::Pause, occasion);
            self.run.wishes.push_back(wishes);
        }
    }

    /// Makes a push of these active states, as they stood `overdue` ago.
    pub(super) fn put_aside(&mut self, states: &States, values: Values, overdue: Nanos) {
        let (chart, now, outermost) = (self.chart, self.run.now, *states.first().unwrap());
        let is_in_a_layer = chart.layer_of(outermost) != ROOT;
        self.coverage.note_if(is_in_a_layer && !chart.is_layer(outermost), Case::PushedInLayer);
        self.coverage.note_if(chart.is_layer(outermost), Case::PushedWholeLayer);
        self.coverage.note_if(self.push_in_place_of(outermost).is_some(), Case::PushedOnAPush);

        let (mut visits, mut queued) = (BTreeMap::new(), BTreeMap::new());
        for &state in states {
            let visit = self.run.visits.remove(&state).unwrap();
            let given_back = overdue.min(now - visit.since);
            self.coverage.note_if(given_back > 0, Case::PushGaveTimeBack);
            self.coverage.note_if(given_back < overdue, Case::PushHadTooLittleTime);
            visits.insert(state, Visit { since: visit.since + given_back, ..visit });
            for timer in self.run.timers.iter_mut().filter(|timer| timer.owner == state) {
                timer.due += given_back;
            }
            let in_time = self.queued_on(state, given_back);
            self.run.queued.remove(&state);
            if let Some(old) = in_time {
                queued.insert(state, Queued { until: old.until.map(|it| it + given_back), ..old });
            }
        }
        let timers = self.timers().into_iter().filter(|timer| states.contains(&timer.owner));
        let timers = timers.map(|timer| Timer { due: timer.due.max(now), ..timer }).collect();
        self.run.timers.retain(|timer| !states.contains(&timer.owner));

        let within_reach = take(&mut self.run.pushes).into_iter();
        let (kept, others): (Vec<_>, _) =
            within_reach.partition(|it| states.contains(&self.keeper(it)));
        self.coverage.note_if(!kept.is_empty(), Case::PushWentOutOfReach);
        self.run.pushes = others;
        let id = self.new_id();
        self.run.pushes.push(Push { id, paused_at: now, visits, timers, queued, values, kept });
    }

    /// Makes the visits of the latest push in the place of `state` active, as of `overdue` ago. Their
    /// new ids keep them out of a pass that is under way, and make their old requests lapse.
    fn bring_back(&mut self, state: State, overdue: Nanos) -> States {
        let push = self.run.pushes.remove(self.push_in_place_of(state).unwrap());
        let (states, resumed_at) = (push.states(), self.run.now - overdue);
        let moved = |moment: Nanos| moment + resumed_at - push.paused_at;
        for (state, visit) in push.visits {
            let id = self.new_id();
            self.run.visits.insert(state, Visit { id, since: moved(visit.since), ..visit });
        }
        for timer in push.timers {
            let id = self.new_id();
            self.run.timers.push(Timer { id, due: moved(timer.due), ..timer });
        }
        for (state, old) in push.queued {
            self.run.queued.insert(state, Queued { until: old.until.map(moved), ..old });
        }
        self.run.values.extend(push.values);
        self.run.pushes.extend(push.kept);
        self.run.pushes.sort_by_key(|push| push.id);
        states
    }

    /// The second half of a pop, whose first exited leaf was `popped`.
    pub(super) fn resume_in_place_of(&mut self, place: State, popped: State, occasion: Occasion) {
        let (chart, states) = (self.chart, self.bring_back(place, occasion.overdue));
        let has_timer = self.run.timers.iter().any(|timer| states.contains(&timer.owner));
        let has_queued = self.run.queued.keys().any(|state| states.contains(state));
        self.coverage.note_if(has_timer, Case::PopResumedTimer);
        self.coverage.note_if(has_queued, Case::PopResumedQueued);
        self.coverage.note_if(occasion.overdue > 0, Case::PopCarriedTime);
        for &state in states.iter().filter(|&&it| chart.layer_of(it) == chart.layer_of(place)) {
            if chart.contains(state, popped) {
                self.coverage.note(Case::PopKeptPrevious);
            } else {
                self.run.visits.get_mut(&state).unwrap().previous = Some(popped);
            }
        }
        self.resume_all(&states, occasion);
        for state in states {
            self.note_if_final(state, occasion.overdue);
        }
    }

    fn resume_all(&mut self, states: &States, occasion: Occasion) {
        for &state in states {
            let (wishes, _) = self.run_hook(state, Hook::Resume, occasion);
            self.run.wishes.push_back(wishes);
        }
    }

    /// Ends what is paused in the place of `exited`, back to the `earliest`. Each push stands in for it meanwhile.
    pub(super) fn end_paused(&mut self, exited: State, earliest: Id, occasion: Occasion) {
        while self.push_in_place_of(exited).is_some_and(|it| self.run.pushes[it].id >= earliest) {
            self.coverage.note(Case::PausedVisitEnded);
            let visits = self.run.visits.clone();
            self.run.visits.retain(|&state, _| !self.chart.contains(exited, state));
            let values: Values;
            (values, self.run.values) = take(&mut self.run.values)
                .into_iter()
                .partition(|it| self.chart.contains(exited, it.0));
            let left = self.run.left.clone();
            self.run.left.extend(&values);
            let states = self.bring_back(exited, 0);
            self.exit_all(&states, occasion);
            (self.run.visits, self.run.left) = (visits, left);
            self.run.values.retain(|state, _| !states.contains(state));
            self.run.values.extend(values);
        }
    }

    /// The manager's `pause`.
    pub(super) fn pause_machine(&mut self) {
        if !self.is_unresumed() {
            self.coverage.note(Case::MachinePaused);
            let has_hooks = |&state: &State| state != ROOT || self.registered.contains(&ROOT);
            let states = self.run.visits.keys().copied().filter(has_hooks).collect();
            self.pause_all(&states, Occasion::default());
            self.run.unresumed = states;
            self.run.wishes.clear();
            self.run.messages.clear();
        }
    }

    pub(super) fn resume_machine(&mut self) -> Flow {
        let states = take(&mut self.run.unresumed);
        self.resume_all(&states, Occasion::default());
        self.settle()
    }
}
