//! What hooks and the manager can read.

use std::collections::BTreeMap;
use std::time::Duration;

use super::stack::Push;
use super::{Model, Nanos, Queued, Timer, Visit, duration};
use crate::chart::{ROOT, State, States, Target, Value, Values};
use crate::script::{Place, Report, Standing};

/// All that decides what a machine does next, and nothing of how it came there.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Situation {
    standing: Standing,
    memories: BTreeMap<State, States>,
    /// How long each queued state with a limit lasts. The view leaves out the slack.
    lifetimes: Vec<Nanos>,
    /// For each timer, active or paused: the rule whose guard it has, and whether it has waited.
    guards: Vec<(Option<usize>, bool)>,
    pushes: Vec<PushSituation>,
    unresumed: States,
    /// Those of the active states, of each push, and of the states that may come back.
    values: Vec<Values>,
    /// Those of the timers and the queued states, active and paused.
    coming_values: Vec<Option<Value>>,
}

/// What a pop brings back, beside the states and their times.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct PushSituation {
    previous: Vec<Option<State>>,
    timers: Vec<(State, Target, Nanos)>,
    queued: Vec<(State, Option<Nanos>)>,
}

impl Model<'_> {
    pub(super) fn active(&self) -> impl DoubleEndedIterator<Item = State> {
        self.run.visits.keys().copied().filter(|&state| state != ROOT)
    }

    pub(super) fn is_running(&self) -> bool {
        self.active().next().is_some()
    }

    /// Whether the manager's `pause` is in force.
    pub fn is_unresumed(&self) -> bool {
        !self.run.unresumed.is_empty()
    }

    pub(super) fn visit(&self, state: State) -> Option<Visit> {
        self.run.visits.get(&state).copied()
    }

    pub(super) fn is_in(&self, state: State) -> bool {
        self.visit(state).is_some()
    }

    /// The first active leaf at or below `state`.
    pub(super) fn current_in(&self, state: State) -> Option<State> {
        self.active().find(|&leaf| self.chart.is_leaf(leaf) && self.chart.contains(state, leaf))
    }

    /// Where reverting leads from a hook of `state`: the last leaf of its layer that lies outside
    /// it. A layer answers for the leaf or parallel state that it rests in.
    pub(super) fn previous(&self, state: State) -> Option<State> {
        let chart = self.chart;
        let subject = if state == ROOT {
            self.current_in(ROOT)?
        } else if chart.is_layer(state) {
            let is_rest = |it: State| chart.is_leaf(it) || chart.nodes[it].parallel;
            self.active().find(|&it| chart.contains(state, it) && is_rest(it))?
        } else {
            state
        };
        self.visit(subject)?.previous
    }

    /// The target of the innermost queued transition that would exit `state`.
    pub(super) fn queued_for(&self, state: State) -> Option<State> {
        self.holder_for(state, 0).map(|holder| self.run.queued[&holder].to)
    }

    /// In the order they would fire.
    pub(super) fn timers(&self) -> Vec<Timer> {
        let mut timers = self.run.timers.clone();
        timers.sort_by_key(|timer| (timer.due, timer.id));
        timers
    }

    pub(super) fn time_in(&self, state: State) -> Duration {
        self.visit(state).map_or(Duration::ZERO, |visit| duration(self.run.now - visit.since))
    }

    fn time_until(&self, moment: Nanos) -> Duration {
        duration(moment.saturating_sub(self.run.now))
    }

    fn cooling(&self) -> Vec<(State, Duration)> {
        let running = self.run.cooldowns.iter().filter(|&(_, &end)| !self.is_over(end));
        running.map(|(&state, &end)| (state, self.time_until(end))).collect()
    }

    /// As a hook of `state` sees it. The manager sees what the global state does.
    pub(super) fn place(&self, state: State) -> Place {
        let current = self.current_in(self.chart.layer_of(state));
        let timed = if state == ROOT { current } else { Some(state) };
        Place {
            current,
            previous: self.previous(state),
            time: timed.map_or(Duration::ZERO, |state| self.time_in(state)),
            active: self.active().map(|it| (it, self.current_in(it).unwrap())).collect(),
            values: self.run.values.clone(),
            paused_values: self
                .all_pushes()
                .iter()
                .flat_map(|push| push.values.values())
                .copied()
                .collect(),
            previous_value: self.previous(state).and_then(|it| self.value(it)),
            cooling: self.cooling(),
            paused: self.all_pushes().iter().flat_map(|push| push.visits.keys()).copied().collect(),
        }
    }

    fn paused_visits(&self) -> Vec<(usize, State, Duration)> {
        let mut paused = vec![];
        for (position, push) in self.all_pushes().into_iter().enumerate() {
            for (&state, visit) in &push.visits {
                paused.push((position, state, duration(push.paused_at - visit.since)));
            }
        }
        paused
    }

    fn standing(&self) -> Standing {
        let left = |moment| self.time_until(moment);
        Standing {
            visits: self.active().map(|it| (it, self.time_in(it), self.previous(it))).collect(),
            timers: self.timers().iter().map(|it| (it.owner, it.to, left(it.due))).collect(),
            queued: self
                .run
                .queued
                .iter()
                .map(|(&state, it)| (state, it.to, it.until.map(left)))
                .collect(),
            cooldowns: self.cooling(),
            paused: self.paused_visits(),
            global_enabled: self.is_in(ROOT),
        }
    }

    pub fn report(&self) -> Report {
        Report { place: self.place(ROOT), standing: self.standing() }
    }

    pub fn situation(&self) -> Situation {
        // An active state's memory is overwritten before it is next read, and a layer is entered
        // whether or not it is remembered.
        let is_choice = |&state: &State| !self.chart.is_layer(state);
        let mut memories = self.run.memories.clone();
        memories.retain(|&state, memory| {
            memory.retain(is_choice);
            !self.is_in(state) && !memory.is_empty()
        });
        let limits = self.run.queued.values().filter_map(|it| it.until);
        let lifetimes = limits.map(|until| until + self.slack() - self.run.now).collect();
        let pushes = self.all_pushes().into_iter().map(|it| self.push_situation(it)).collect();
        let unresumed = self.run.unresumed.clone();
        let paused = self.all_pushes().into_iter().flat_map(|it| it.timers.clone());
        let guards = self
            .timers()
            .into_iter()
            .chain(paused)
            .map(|it| (it.guard.map(|it| it.0), it.has_waited));
        let paused = self.all_pushes().into_iter().map(|it| it.values.clone());
        let values = [self.run.values.clone(), self.values_to_come_back()]
            .into_iter()
            .chain(paused)
            .collect();
        let of_plans = |timers: &[Timer], queued: &BTreeMap<State, Queued>| -> Vec<_> {
            timers.iter().map(|it| it.value).chain(queued.values().map(|it| it.value)).collect()
        };
        let mut coming_values = of_plans(&self.timers(), &self.run.queued);
        coming_values
            .extend(self.all_pushes().iter().flat_map(|it| of_plans(&it.timers, &it.queued)));
        Situation {
            values,
            coming_values,
            standing: self.standing(),
            memories,
            lifetimes,
            guards: guards.collect(),
            pushes,
            unresumed,
        }
    }

    fn push_situation(&self, push: &Push) -> PushSituation {
        let lifetime = |until| until + self.slack() - push.paused_at;
        PushSituation {
            previous: push.visits.values().map(|visit| visit.previous).collect(),
            timers: push
                .timers
                .iter()
                .map(|it| (it.owner, it.to, it.due - push.paused_at))
                .collect(),
            queued: push.queued.values().map(|it| (it.to, it.until.map(lifetime))).collect(),
        }
    }
}
