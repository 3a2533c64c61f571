//! An `after` that can never fire.

use std::collections::HashMap;
use std::time::Duration;

use fsm_core::__private::Target;

use super::super::model::{Outcome, Transition};
use super::{Judge, Placed};
use crate::expand::Report;
use crate::key::BrainTypes;

impl<G: BrainTypes> Judge<'_, G> {
    /// Returns the state's deadline. `above` is its parent's.
    pub(super) fn warn_of_afters(
        &self,
        transitions: &[Placed<'_, '_, G>],
        above: Option<Duration>,
        report: &mut Report,
    ) -> Option<Duration> {
        let timed = transitions
            .iter()
            .enumerate()
            .filter_map(|(at, &(it, span))| Some((at, it, span, it.times()?)));
        let ending = timed.clone().filter(|it| self.surely_ends_visit(it.1));
        // Of two with one time, the first that is written fires.
        let first = ending.map(|(at, _, _, [_, most])| (most, at)).min();
        let mut soonest = HashMap::new();
        for (at, transition, _, [_, most]) in timed.clone() {
            soonest
                .entry(transition.plain_target())
                .and_modify(|it| *it = (most, at).min(*it))
                .or_insert((most, at));
        }
        for (at, transition, span, [least, _]) in timed {
            let target = transition.plain_target();
            let own = first
                .filter(|&first| first < (least, at))
                .map(|it| ("another `after` leaves this state", it.0));
            let parents = above
                .filter(|&time| time < least)
                .map(|time| ("an `after` of a parent leaves it", time));
            if let Some((reason, time)) = own.or(parents) {
                report.warn(
                    span,
                    format_args!("this can never fire, since {reason} within {time:?}"),
                );
            } else if target.is_some() && soonest[&target] < (least, at) {
                report.warn(span, "this can never fire, since only the soonest `after` to one target does: give it a `do`, or a state of its own");
            } else if let Outcome::One(Target::State(target)) = transition.outcome
                && !self.is_always_ready(Target::State(target))
                && self.lineage(self.owner).any(|it| it == target.owner())
            {
                report.warn(span, "this can never go there, since a state with a `cooldown` is not entered again while it is active");
            }
        }
        above.into_iter().chain(first.map(|it| it.0)).min()
    }

    pub(super) fn surely_ends_visit(&self, transition: &Transition<G>) -> bool {
        let leaves = |target| {
            let (Target::State(state) | Target::Reset(state)) = target else { return false };
            self.is_always_ready(target) && self.is_left_for(state)
        };
        let is_sure = transition.when.is_none() && transition.options.chance.is_none();
        let is_decided = is_sure || transition.otherwise.is_some();
        let is_open = match &transition.outcome {
            Outcome::None => true,
            Outcome::One(_) => false,
            Outcome::Choice(choices) => {
                choices.iter().all(|it| it.when.is_some() || it.weight <= 0.0)
            }
        };
        is_decided && !is_open && transition.targets().all(leaves)
    }
}
