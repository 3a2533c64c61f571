//! The values of states whose variants have fields.

use super::{Model, Move, Way};
use crate::chart::{DEFAULT, ROOT, State, States, Target, Value, Values};
use crate::coverage::Case;
use crate::script::Error;

impl Model<'_> {
    /// The value that the script gives to `state` now. `nth` tells apart the actions of one hook.
    pub(super) fn stamp(&self, state: State, nth: usize) -> Option<Value> {
        self.chart.nodes[state].has_fields.then(|| self.world().stamp(nth))
    }

    /// That of an active state, or else the one with which it was left.
    pub(super) fn value(&self, state: State) -> Option<Value> {
        self.run.values.get(&state).or(self.run.left.get(&state)).copied()
    }

    /// The value of each of `entries`. `remembered` are those that history has chosen.
    pub(super) fn values_on_entry(
        &mut self,
        Move(way, to, given): Move,
        entries: &States,
        remembered: &States,
    ) -> Values {
        let mut values = Values::new();
        for &state in entries.iter().filter(|&&it| self.chart.nodes[it].has_fields) {
            let is_ancestor = state != to && self.chart.contains(state, to);
            let kept = self.value(state).filter(|_| is_ancestor || remembered.contains(&state));
            self.coverage
                .note_if(kept.is_some() && state != to && !is_ancestor, Case::FieldsRemembered);
            self.coverage
                .note_if(is_ancestor && way == Way::Revert, Case::FieldsOfAncestorCameBack);
            self.coverage.note_if(state != to && kept.is_none(), Case::FieldsByDefault);
            values
                .insert(state, if state == to { given.unwrap() } else { kept.unwrap_or(DEFAULT) });
        }
        values
    }

    pub(super) fn check_ancestors(&mut self, Move(way, to, _): Move) -> Result<(), Error> {
        let mut ancestors = self.chart.lineage(to).skip(1);
        let lacking = ancestors.find(|&it| self.chart.nodes[it].has_fields && !self.is_in(it));
        let lacking = lacking.filter(|_| way != Way::Revert);
        self.coverage.note_if(lacking.is_some(), Case::NeedsFields);
        lacking.map_or(Ok(()), |state| Err(Error::NeedsFields { state, to }))
    }

    /// Follows the exits, or the pauses, of a transition.
    pub(super) fn leave_values(&mut self, states: &States) -> Values {
        let left: Values =
            states.iter().filter_map(|it| self.run.values.remove_entry(it)).collect();
        self.run.left.extend(&left);
        left
    }

    pub(super) fn set_fields(&mut self, state: State, nth: usize) -> Result<(), Error> {
        if !self.is_in(state) {
            return Err(Error::NotActive(state));
        }
        if let Some(value) = self.stamp(state, nth) {
            self.coverage.note(Case::FieldsSet);
            self.run.values.insert(state, value);
        }
        Ok(())
    }

    pub(super) fn has_other_timer(
        &mut self,
        owner: State,
        to: State,
        value: Option<Value>,
    ) -> bool {
        let mut rivals = self
            .run
            .timers
            .iter()
            .filter(|it| (it.owner, it.to, it.guard) == (owner, Target::State(to), None));
        let has_other = value.is_some() && rivals.any(|it| it.value != value);
        self.coverage.note_if(has_other, Case::TimersConflicted);
        has_other
    }

    /// The values of inactive states that a revert or history can bring back.
    pub(super) fn values_to_come_back(&self) -> Values {
        let paused = self.all_pushes().into_iter().flat_map(|push| &push.visits);
        let previous = self.run.visits.iter().chain(paused).flat_map(|(&state, visit)| {
            let is_above = move |it| self.chart.lineage(state).any(|above| above == it);
            self.chart.lineage(visit.previous.unwrap_or(ROOT)).filter(move |&it| !is_above(it))
        });
        let memories = self
            .run
            .memories
            .iter()
            .filter(|it| !self.is_in(*it.0))
            .flat_map(|it| it.1.iter().copied());
        let inactive = previous.chain(memories).filter(|&it| !self.is_in(it));
        inactive.filter_map(|it| Some((it, self.value(it)?))).collect()
    }
}
